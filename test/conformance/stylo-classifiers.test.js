import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { attribute } from "../../src/api/index.ts";
import { computeSum } from "../reference/statistics.js";
import { expectAllClose, getScores } from "../support/authored-texts.js";
import { getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";

const readStyloFile = (path) => readFileSync(getReferencePath("stylo", path), "utf8");
const listPaths = (names) => names.map((name) => getReferencePath("stylo", "corpus", `${name}.txt`));
const computeSoftmax = (scores) =>
  scores.map((score) => 1 / computeSum(scores.map((other) => Math.exp(other - score))));

test.skipIf(!SHARED_DIRECTORY).for([
  ["svm", 100],
  ["svm", 500],
  ["nsc", 100],
  ["nsc", 500],
])("%s at %i MFW gives stylo's predictions and scores", async ([classifier, mfw]) => {
  const { split, classify } = JSON.parse(readStyloFile("manifest.json"));
  const expected = classify.find((run) => run.method === classifier && run.mfw === mfw);
  const options = { classifier, mfw, tokenizer: "stylo:English.all" };
  const { texts, authors } = await attribute(listPaths(split.primary), listPaths(split.secondary), options);
  expect(texts.map(({ predicted }) => predicted)).toEqual(expected.predicted);
  const lines = readStyloFile(expected.scores).trim().split("\n").slice(1);
  for (const [index, text] of texts.entries()) {
    const [scores, expectedScores] = [getScores(text, authors), lines[index].split(",").slice(1).map(Number)];
    // stylo's solver stops at a tolerance of 0.001.
    if (classifier === "svm") expectAllClose(scores, expectedScores, 2);
    else expectAllClose(computeSoftmax(scores), expectedScores, 9);
  }
});
