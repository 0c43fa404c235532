import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fitThresholds } from "../../../../../src/analyses/shared/verification/impostors/thresholds.ts";
import { classifyScore } from "../../../../../src/analyses/shared/verification/core/metrics.ts";

test("the thresholds keep both error rates within the risk, and never cross", async () => {
  const scoreArbitrary = fc.nat(20).map((points) => points / 20);
  const [positivesArbitrary, negativesArbitrary] = [0, 1].map((minLength) =>
    fc.array(scoreArbitrary, { minLength, maxLength: 60, size: "max" }),
  );
  const property = fc.property(
    positivesArbitrary,
    negativesArbitrary,
    fc.constantFrom(0.02, 0.1, 0.5),
    (positiveScores, negativeScores, risk) => {
      const calibration = fitThresholds(positiveScores, negativeScores, risk, 20);
      const countDecisions = (scores, decision) =>
        scores.filter((score) => classifyScore(score, calibration) === decision).length;
      expect(countDecisions(negativeScores, "same")).toBeLessThanOrEqual(risk * negativeScores.length);
      expect(countDecisions(positiveScores, "different")).toBeLessThanOrEqual(risk * positiveScores.length);
      expect(calibration.different ?? -1).toBeLessThan(calibration.same ?? 2);
    },
  );
  await fc.assert(property, { numRuns: 500 });
});

test("c@1 and AUC match a worked example", () => {
  // 0.9 and 1 are correctly same, 0 and 0.1 correctly different, and the other four undecided.
  // 12.5 of 16 pairs are in order.
  expect(fitThresholds([0.3, 0.6, 0.9, 1], [0, 0.1, 0.6, 0.7], 0.2, 10)).toMatchObject({
    same: 0.8,
    different: 0.2,
    cAt1: (4 + (4 * 4) / 8) / 8,
    auc: 12.5 / 16,
  });
});

test("the threshold for same is midway between the negative bound and the 1/3 quantile of the positive scores", () => {
  expect(fitThresholds([0.1, 0.2, 0.9, 1, 1, 1, 1, 1, 1], Array(9).fill(0.5), 0.1, 10).same).toBe(0.8);
});

test("there are no thresholds if true authors score no higher than wrong authors", () => {
  expect(fitThresholds([0.2, 0.3, 0.4, 0.5], [0.3, 0.4, 0.5, 0.6], 0.2, 10)).toMatchObject({
    same: null,
    different: null,
  });
});

test("there are thresholds despite a low AUC if only true authors reach the highest scores", () => {
  const calibration = fitThresholds([...Array(12).fill(0.2), ...Array(8).fill(0.9)], Array(20).fill(0.4), 0.1, 10);
  expect(calibration).toMatchObject({ auc: 0.4, same: 0.5, different: 0.1 });
});
