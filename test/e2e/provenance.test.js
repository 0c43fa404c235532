import { hash } from "node:crypto";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attribute, count, distances, Engine, evaluate, train } from "burrows";
import { zipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { omitProvenance } from "../support/results.js";
import { createTempDirectory, runBurrows } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";

const texts = generateTexts({ authorCount: 3, textsPerAuthor: 3, wordCount: 600, vocabularySize: 100 });
const unknownTexts = [{ name: "letter", text: texts[0].text.slice(0, 900) }];
const files = toFiles(texts);

const getDigest = (content) => ({ bytes: Buffer.byteLength(content), sha256: hash("sha256", content) });
const listRecords = (directory, contents, input = "corpus") =>
  Object.entries(contents).map(([name, content]) => ({ input, name: join(directory, name), ...getDigest(content) }));

describe("inputs", () => {
  test("concurrent runs on workers each record their own files", async () => {
    const engine = new Engine({ threads: 2, inlineBelowMs: 0 });
    onTestFinished(() => engine.close());
    const directories = [createTempDirectory(files), createTempDirectory(files)];
    const results = await Promise.all(directories.map((directory) => count(directory, { engine })));
    expect(results.map(({ provenance }) => provenance.inputs)).toEqual(
      directories.map((directory) => listRecords(directory, files)),
    );
  });

  test("a file that is truncated after it was listed has the hash of the bytes that were counted", async () => {
    const directory = createTempDirectory({ "a_one.txt": "mill owl fell", "b_two.txt": "owl" });
    const onProgress = ({ stage, done }) =>
      writeFileSync(join(directory, "a_one.txt"), stage === "counting" && done === 0 ? "mill" : "written later");
    const { features, provenance } = await count(directory, { onProgress });
    expect(features.toSorted()).toEqual(["mill", "owl"]);
    expect(provenance.inputs[0]).toMatchObject(getDigest("mill"));
  });

  test("a file that is read in parts has the hash of the whole, unless it changes meanwhile", async () => {
    const contents = {
      "a_long.txt": "mill owl ".repeat(500_000),
      "b.zip": zipSync({ "b_two.txt": Buffer.from("owl fell") }),
    };
    const directory = createTempDirectory(contents);
    expect((await count(directory)).provenance.inputs).toEqual(listRecords(directory, contents));
    const onProgress = ({ stage }) => stage === "ranking" && appendFileSync(join(directory, "a_long.txt"), "x");
    await expect(count(directory, { onProgress })).rejects.toThrow("a_long.txt changed while it was read");
  });

  test("a pipe, an index and a text in memory are hashed", async () => {
    const { stdout } = runBurrows("count", "-", "--format", "json", { input: "mill owl" });
    expect(JSON.parse(stdout).provenance.inputs).toEqual([{ input: "corpus", name: "-", ...getDigest("mill owl") }]);
    const indexPath = join(createTempDirectory(), "corpus.burrows");
    runBurrows("count", createTempDirectory(files), "--keep-case", "-o", indexPath);
    const { inputs, settings } = (await attribute(indexPath, unknownTexts, { classifier: "delta" })).provenance;
    expect(inputs).toEqual([
      { input: "known", name: indexPath, ...getDigest(readFileSync(indexPath)) },
      { input: "unknown", name: "letter", ...getDigest(unknownTexts[0].text) },
    ]);
    expect(settings.keepCase).toBe(true);
    expect((await distances(indexPath)).provenance.settings.keepCase).toBe(true);
  });

  test("merged parts have the hashes that their shards recorded", () => {
    const [directory, cwd] = [createTempDirectory(files), createTempDirectory()];
    for (const index of [1, 2]) runBurrows("count", directory, "--shard", `${index}/2`, "-o", `${index}.part`, { cwd });
    rmSync(directory, { recursive: true });
    const { stdout } = runBurrows("merge", "1.part", "2.part", "--format", "json", { cwd });
    expect(JSON.parse(stdout).provenance.inputs).toEqual(listRecords(directory, files));
  });
});

describe("settings", () => {
  test.each([
    ["ridge", { keepCase: true, mfw: 5000, features: expect.stringContaining("chars:3") }, "k"],
    ["knn", { keepCase: false, mfw: 500, features: "words", k: 1 }, "lambda"],
  ])("those of %s are resolved, and repeat the run", async (classifier, expected, unusedKey) => {
    const result = await attribute(texts, unknownTexts, { classifier });
    const { settings } = result.provenance;
    expect(settings).toMatchObject(expected);
    expect(settings).not.toHaveProperty(unusedKey);
    expect(await attribute(texts, unknownTexts, settings)).toEqual(result);
  });

  test("those of a model are the model's, and repeat the run", async () => {
    const model = await train(texts, { classifier: "centroid", features: "chars:2", keepCase: true });
    const result = await attribute(model, unknownTexts);
    const { settings } = result.provenance;
    expect(settings).toMatchObject({ classifier: "centroid", features: "chars:2", keepCase: true });
    expect(omitProvenance(await attribute(model, unknownTexts, settings))).toEqual(omitProvenance(result));
  });

  test("a comparison of classifiers has a variant for each", async () => {
    const { provenance } = await evaluate(texts, { classifier: ["delta", "knn"], folds: 2 });
    expect(provenance.settings.classifier).toEqual(["delta", "knn"]);
    expect(provenance.variants).toMatchObject([
      { classifier: "delta", mfw: 2000 },
      { classifier: "knn", mfw: 500 },
    ]);
  });
});
