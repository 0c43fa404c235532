import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { attribute } from "../../src/api/index.ts";
import { generateSplit, removeLabels } from "../support/authored-texts.js";
import { createTempDirectory, parseCsv, runBurrows } from "../support/run.js";
import { toFiles } from "../support/synthetic.js";

const { knownTexts, unknownTexts } = generateSplit();
const createKnownDirectory = () => createTempDirectory(toFiles(knownTexts));
const createUnknownDirectory = () => createTempDirectory(toFiles(removeLabels(unknownTexts)));
const runAttribute = (...flags) => runBurrows("attribute", createKnownDirectory(), createUnknownDirectory(), ...flags);

describe("attribute", () => {
  test("writes CSV with an empty author for unlabeled texts", () => {
    const { status, stdout } = runAttribute();
    expect(status).toBe(0);
    expect(stdout).toMatch(/^text,author,predicted,probability,margin,second,deciding,none_probability\r?\n/);
    expect(parseCsv(stdout)).toMatchObject(
      unknownTexts.map(({ author }, index) => ({ text: `letter${index}`, author: null, predicted: author })),
    );
    for (const row of parseCsv(stdout)) expect(row.none_probability).toBeTypeOf("number");
  });

  test("shows Cosine Delta, the top features and the held-out accuracy in the summary", () => {
    const { stdout } = runAttribute("--format", "table");
    expect(stdout).toMatch(/^text +predicted +probability +none +margin +second +Cosine Delta\n/);
    expect(stdout).toMatch(/\nletter0 +[+−][‹[]/);
    expect(stdout).toMatch(/Held-out accuracy on passages of 16 known works: [\d.]+%/);
  });

  test("reads a piped text once, although it counts it twice", () => {
    const [, { text, author }] = unknownTexts;
    const { stdout } = runBurrows("attribute", createKnownDirectory(), "-", "--second-opinion", { input: text });
    expect(parseCsv(stdout)).toMatchObject([{ predicted: author, cosine_delta: author }]);
  });

  test("with --verify does not confirm a text by an unknown author", () => {
    const split = generateSplit({ authorCount: 9, wordCount: 2500, vocabularySize: 400 });
    const corpora = [split.knownTexts.slice(0, -4), removeLabels([split.unknownTexts[0], split.unknownTexts[8]])];
    const { stdout, stderr } = runBurrows(
      "attribute",
      ...corpora.map((texts) => createTempDirectory(toFiles(texts))),
      "--verify",
    );
    expect(parseCsv(stdout).map(({ verdict }) => verdict)).toEqual([
      "same",
      expect.stringMatching(/different|undecided/),
    ]);
    expect(stderr).not.toContain("only chooses");
  });

  test.for([
    ["--measure burrows", "--measure does not apply to ridge. Set --classifier to delta or centroid."],
    ["--classifier forest", "--classifier expects ridge, delta, centroid, knn, svm or nsc"],
    ["--classifier delta --measure nearness", "--measure expects"],
  ])("rejects %s as a usage error", ([flags, message]) => {
    expect(runAttribute(...flags.split(" "))).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

test("evaluate writes a row per classifier, or shows the confusion matrix", () => {
  const directory = createKnownDirectory();
  expect(
    parseCsv(runBurrows("evaluate", directory, "--classifier", "ridge,knn", "--folds", "works").stdout),
  ).toMatchObject(["ridge", "knn"].map((classifier) => ({ classifier, total: 16, scheme: "leave-one-work-out" })));
  expect(runBurrows("evaluate", directory, "--format", "table").stdout).toMatch(
    /author +1 +2 +3 +4\n1 +awa +4 +\. +\. +\.\n/,
  );
});

test("train writes a model under any file name, and attribute gives the results of its known texts", async () => {
  const [knownDirectory, unknownDirectory] = [createKnownDirectory(), createUnknownDirectory()];
  const path = join(createTempDirectory(), "any-name.bin");
  const features = "words+chars:3+collocations:1+surface";
  expect(runBurrows("train", knownDirectory, "-o", path, "--features", features, "--keep-case").status).toBe(0);
  const { stdout } = runBurrows("attribute", path, unknownDirectory, "--second-opinion", "--format", "json");
  const expected = await attribute(knownDirectory, unknownDirectory, { features, keepCase: true, secondOpinion: true });
  expect(JSON.parse(stdout).texts).toEqual(expected.texts);
});

test("train --format json has the keys of the model file, and the provenance", () => {
  const { stdout } = runBurrows("train", createKnownDirectory(), "--mfw", 10, "--format", "json");
  expect(Object.keys(JSON.parse(stdout)).join(" ")).toBe(
    "kind classifier authors vocabulary pieces state works heldOut calibration loneAuthors commonShare secondOpinion documents openSet provenance",
  );
});

test("attribute rejects an invalid model file in one line, with status 1", () => {
  const path = join(createTempDirectory({ "known.model": "plain words" }), "known.model");
  const { status, stderr } = runBurrows("attribute", path, createUnknownDirectory());
  expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(/is not a model/)]]);
});
