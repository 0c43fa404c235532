import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  computeCllr,
  computeEer,
  computeTailBound,
} from "../../../../../src/analyses/shared/verification/core/metrics.ts";
import {
  DEFAULT_MODEL,
  fitRatioModel,
} from "../../../../../src/analyses/shared/verification/ridge/likelihood-ratio.ts";
import { computeMean } from "../../../../reference/statistics.js";

test("Cllr is 1 for ratios of 1, and averages the two classes whatever their sizes", () => {
  expect(computeCllr([0, 0], [0])).toBe(1);
  expect(computeCllr([Math.log10(1 / 3)], [0, 0, 0])).toBeCloseTo((2 + 1) / 2, 12);
});

test.each([
  ["the mean of the highest 15%", [1, 10, 4, ...Array(17).fill(0)], 5],
  ["the conformal bound if that is higher", [6, 6, ...Array(18).fill(0)], 6],
  ["the maximum of too few scores", [1, 3, 2], 3],
  ["-Infinity without scores", [], -Infinity],
])("the tail bound at a risk of 0.1 is %s", (_, scores, expected) => {
  expect(computeTailBound(scores, 0.1)).toBe(expected);
});

test.each([
  [[3, 4], [1, 2], 0],
  [[1, 2], [3, 4], 1],
  [[1, 1], [1], 0.5],
  [[2, 5, 6, 7], [0, 1, 1, 3], 0.25],
])("the equal error rate of %j against %j is %d", (positiveScores, negativeScores, expected) => {
  expect(computeEer(positiveScores, negativeScores)).toBeCloseTo(expected, 12);
});

test("without data the model is the default, and with much it matches the observed ratios", () => {
  expect(fitRatioModel([5], [0], 0)).toEqual(DEFAULT_MODEL);
  // A score of 1 is three times as frequent for the same author, and a score of 0 a third as frequent.
  const { slope, intercept } = fitRatioModel([0, 1, 1, 1], [0, 0, 0, 1], 1e9);
  expect(intercept).toBeCloseTo(Math.log(1 / 3), 5);
  expect(slope + intercept).toBeCloseTo(Math.log(3), 5);
});

test("a fitted model never costs more than the default, unless it is discarded for a negative slope", async () => {
  const scoresArbitrary = fc.array(fc.double({ min: -15, max: 15, noNaN: true }), { minLength: 1 });
  const property = fc.property(
    scoresArbitrary,
    scoresArbitrary,
    fc.integer({ min: 1, max: 500 }),
    (same, different, workCount) => {
      const computeCost = ({ slope, intercept }) =>
        computeMean(
          [same, different].map((scores, index) =>
            computeMean(scores.map((score) => Math.log1p(Math.exp((2 * index - 1) * (slope * score + intercept))))),
          ),
        );
      const model = fitRatioModel(same, different, workCount);
      expect(model.slope && computeCost(model)).toBeLessThanOrEqual(computeCost(DEFAULT_MODEL) + 1e-9);
    },
  );
  await fc.assert(property);
});
