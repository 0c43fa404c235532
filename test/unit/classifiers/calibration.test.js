import { expect, test } from "vitest";
import { attribute, train } from "../../../src/api/index.ts";
import { computeProbabilities, fitCalibration } from "../../../src/classifiers/calibration.ts";
import { computeSum } from "../../reference/statistics.js";
import { generateSplit } from "../../support/authored-texts.js";
import { createRandom } from "../../support/random.js";
import { generateTexts } from "../../support/synthetic.js";

const createPassages = (length, createFields) =>
  Array.from({ length }, (_, index) => ({ work: `w${index}`, wordCount: 1000, ...createFields(index) }));

test("calibration recovers the inverse temperature that generated the labels", () => {
  const random = createRandom(5);
  const passages = createPassages(6000, () => {
    const scores = Float64Array.from({ length: 3 }, random);
    const weights = [...scores].map((score) => Math.exp(4 * score));
    let remainder = random() * computeSum(weights);
    return { scores, authorId: weights.findIndex((weight) => (remainder -= weight) < 0) };
  });
  expect(fitCalibration(passages, false)[0].inverseTemperature / 4).toBeCloseTo(1, 1);
});

test("eight correct predictions out of eight give 90%, and eight wrong ones give chance", () => {
  const createScores = (predictedId) => Float64Array.of(1 - predictedId, predictedId);
  const correctPassages = createPassages(8, (index) => ({ authorId: index % 2, scores: createScores(index % 2) }));
  const wrongPassages = createPassages(8, (index) => ({ authorId: index % 2, scores: createScores(1 - (index % 2)) }));
  expect(computeProbabilities(fitCalibration(correctPassages, false), createScores(0), 1000)[0]).toBeCloseTo(0.9, 8);
  expect([...computeProbabilities(fitCalibration(wrongPassages, false), createScores(0), 1000)]).toEqual([0.5, 0.5]);
});

test("if every author has one work, there are no probabilities, and a warning says so", async () => {
  const { knownTexts, unknownTexts } = generateSplit();
  const singleWorkTexts = knownTexts.map((text) => ({ ...text, work: text.author }));
  const result = await attribute(singleWorkTexts, unknownTexts);
  expect(result.heldOut).toBeNull();
  expect(result.texts.map(({ probability }) => probability)).toEqual([null, null, null, null]);
  expect(result.caveats[0]).toMatch(/too little known text to calibrate/);
});

/** Each work has its own word distribution, and the authors have none. */
const workStyledTexts = generateTexts({ authorCount: 24, textsPerAuthor: 5, wordCount: 300, vocabularySize: 120 }).map(
  (text, index) => ({ ...text, work: text.author, author: `a${Math.floor(index / 30)}` }),
);

test.for(["ridge", "delta"])("the held-out accuracy of %s has no leakage within a work", async (classifier) => {
  const { heldOut } = await train(workStyledTexts, { classifier });
  expect(heldOut.accuracy).toBeLessThan(0.45);
  const ungroupedTexts = workStyledTexts.map((text) => ({ ...text, work: text.name }));
  const leakyModel = await train(ungroupedTexts, { classifier });
  expect(leakyModel.heldOut.accuracy - heldOut.accuracy).toBeGreaterThan(0.4);
});
