import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadAnalysis } from "../../../src/analyses/registry.ts";
import { parseShard } from "../../../src/analyses/shared/sharding.ts";
import { buildPartFile, loadShardedAnalysis, readParts } from "../../../src/cli/parts.ts";
import { serializeIndex } from "../../../src/features/tables/saved-index.ts";
import { resolveOptions } from "../../../src/options/options.ts";
import { encodeResult, formatResult } from "../../support/encode-result.js";
import { createTempDirectory, PROJECT_ROOT } from "../../support/run.js";
import { generateTexts, toFiles } from "../../support/synthetic.js";
import { job } from "../features/support.js";

const texts = generateTexts({ wordCount: 600 });
const getFixturePath = (name) => join(PROJECT_ROOT, "test/fixtures/stored", name);

async function createCall(analysisName, corpus, options) {
  const analysis = await loadAnalysis(analysisName);
  return { analysis, inputs: [corpus], settings: resolveOptions(analysis.options, options) };
}

/** Runs one shard, such as "2/3", and returns the path of its part. */
async function writePart(call, shard, path = join(createTempDirectory(), "a.part")) {
  writeFileSync(path, Buffer.concat(await buildPartFile(call, parseShard(shard), job)));
  return path;
}

const writeParts = (call, shardCount) =>
  Array.fromAsync({ length: shardCount }, (_, index) => writePart(call, `${index + 1}/${shardCount}`));

/** `method` is "merge" or "mergeIndex". */
async function mergeParts(paths, method = "merge") {
  const parts = readParts(paths.toReversed());
  const { sharding } = await loadShardedAnalysis(parts[0].analysis);
  const contents = parts.map(({ content }) => content);
  return sharding[method](contents, parts[0].settings, job);
}

async function expectSameAsSingleRun(paths, { analysis, inputs, settings }) {
  const results = [await mergeParts(paths), await analysis.run(inputs, settings, job)];
  for (const format of ["csv", "json"]) {
    const [actual, expected] = await Array.fromAsync(results, (result) => encodeResult(analysis.name, result, format));
    expect(actual.equals(expected), format).toBe(true);
  }
  if (!analysis.buildIndex) return;
  const tables = [await mergeParts(paths, "mergeIndex"), await analysis.buildIndex(inputs, settings, job)];
  const [actual, expected] = tables.map((table) => Buffer.concat(serializeIndex(table)));
  expect(actual.equals(expected), "index").toBe(true);
}

describe("merged parts equal a single run, byte for byte", () => {
  test.each([
    [3, {}],
    [1, { mfw: 20, culling: 50 }],
    [2, { segment: 250, features: "words+chars:3@40+surface", keepCase: true }],
  ])("count in %i shards with %j", async (shardCount, options) => {
    const call = await createCall("count", createTempDirectory({ ...toFiles(texts), "awa_empty.txt": "…" }), options);
    await expectSameAsSingleRun(await writeParts(call, shardCount), call);
  });

  test("count of collocations, whose scores depend on every shard", async () => {
    const call = await createCall("count", createTempDirectory(toFiles(texts)), {
      features: "collocations:2",
      mfw: 30,
    });
    const results = [
      await mergeParts(await writeParts(call, 2)),
      await call.analysis.run(call.inputs, call.settings, job),
    ];
    expect(await formatResult("count", results[0])).toBe(await formatResult("count", results[1]));
  });

  test("count in more shards than files, labeled by directories that no shard sees all of", async () => {
    const files = { "ann/one.txt": "a b b", "ann/two.txt": "c a", "bob/three.txt": "b d d d" };
    const call = await createCall("count", createTempDirectory(files));
    await expectSameAsSingleRun(await writeParts(call, 5), call);
  });

  test.each([
    [3, { mfw: "20:200:20", norm: "none,l2", skip: "0,5" }],
    [2, { mfw: "50,100", transform: "none,ternary", leaderboard: true }],
    [3, { mfw: 100, measure: "cosine" }],
  ])("sweep in %i shards with %j", async (shardCount, options) => {
    const corpus = createTempDirectory(toFiles(generateTexts({ wordCount: 600, style: 0.3 })));
    const call = await createCall("sweep", corpus, options);
    await expectSameAsSingleRun(await writeParts(call, shardCount), call);
  });

  test("sweep of several corpora", async () => {
    const corpora = [1, 2].map((seed) => createTempDirectory(toFiles(generateTexts({ wordCount: 300, seed }))));
    const call = await createCall("sweep", corpora, { mfw: "30,60" });
    await expectSameAsSingleRun(await writeParts(call, 2), call);
  });
});

describe("readParts", () => {
  const expectInputError = (paths, message) =>
    expect(() => readParts(paths)).toThrow(
      expect.objectContaining({ name: "InputError", message: expect.stringContaining(message) }),
    );

  test("names a missing, duplicate or truncated part, and accepts it once that shard is run again", async () => {
    const call = await createCall("count", createTempDirectory(toFiles(texts)));
    const paths = await writeParts(call, 3);
    expectInputError([paths[0], paths[2]], "1 part is missing: 2/3. Run burrows count again with --shard 2/3.");
    expectInputError([...paths, paths[1]], `${paths[1]} and ${paths[1]} are both part 2/3`);
    writeFileSync(paths[1], readFileSync(paths[1]).subarray(0, 500));
    expectInputError(paths, `${paths[1]} is truncated`);
    await writePart(call, "2/3", paths[1]);
    await expectSameAsSingleRun(paths, call);
  });

  test.each(["count", "sweep"])("names two parts of %s from different runs", async (analysisName) => {
    const corpus = createTempDirectory(toFiles(texts));
    const call = await createCall(analysisName, corpus);
    const firstPath = await writePart(call, "1/2");
    const expectMismatch = async (secondCall, shard, difference) => {
      const secondPath = await writePart(secondCall, shard);
      expectInputError(
        [firstPath, secondPath],
        `${firstPath} and ${secondPath} were made with different ${difference}`,
      );
    };
    await expectMismatch(await createCall(analysisName, corpus, { keepCase: true }), "2/2", "--keep-case");
    await expectMismatch(call, "2/3", "numbers of shards (2 and 3)");
    await expectMismatch(await createCall(analysisName === "count" ? "sweep" : "count", corpus), "2/2", "commands");
    appendFileSync(join(corpus, `${texts[0].name}.txt`), " wa");
    await expectMismatch(call, "2/2", "corpora");
  });

  test("rejects an edit that keeps a file's size, and names the shard of count to run again", async () => {
    const corpus = createTempDirectory(toFiles(texts));
    const [countCall, sweepCall] = [await createCall("count", corpus), await createCall("sweep", corpus)];
    const countPaths = await writeParts(countCall, 2);
    const staleSweepPath = await writePart(sweepCall, "1/2");
    const editedPath = join(corpus, `${texts.at(-1).name}.txt`);
    writeFileSync(editedPath, texts.at(-1).text.replace("wa", "wb"));
    expectInputError([staleSweepPath, await writePart(sweepCall, "2/2")], "were made with different corpora");
    expectInputError(countPaths, `${editedPath} has changed since ${countPaths[1]} was made. Run --shard 2/2 again.`);
    await writePart(countCall, "2/2", countPaths[1]);
    await expectSameAsSingleRun(countPaths, countCall);
  });

  test("reads sweep parts of version 1", async () => {
    const corpus = createTempDirectory({
      "ann_1.txt": "a a a b c",
      "ann_2.txt": "a a a a b c",
      "bob_1.txt": "a b b c c",
      "bob_2.txt": "a b b b c c",
    });
    const paths = [1, 2].map((index) => getFixturePath(`version-1-sweep-${index}.part`));
    await expectSameAsSingleRun(paths, await createCall("sweep", corpus, { mfw: "2,3", leaderboard: true }));
  });

  test("reads count parts of version 1", async () => {
    expect(await formatResult("count", await mergeParts([getFixturePath("version-1.part")]))).toBe(
      "_text,_author,_tokens,the,cat,dog,a\nann_one,ann,3,2,1,0,0\nann_two,ann,2,1,1,0,0\nbob_three,bob,3,0,0,2,1\n",
    );
  });
});

test.each(["0/2", "3/2", "1", "1/0", "a/b"])("%s is not a shard", (shard) => {
  expect(() => parseShard(shard)).toThrow(
    expect.objectContaining({ name: "UsageError", message: expect.stringContaining("expects I/N") }),
  );
});
