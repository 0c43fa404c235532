// Derives the decision thresholds from the scores of calibration passages, and measures their performance.
// A positive score is the true author's. A negative score is the best wrong author's, with the true author withheld.
import { computeAuc, computeCAt1, countDecisions, getConformalBound } from "../core/metrics.ts";
import type { Calibration, Thresholds } from "../core/types.ts";

/** For any calibration, `same` needs at least a win in half of the rounds. */
const MIN_SAME_THRESHOLD = 0.5;
/** With an AUC of 0.5 or less, positive scores must reach `same` this many times as often as negative ones. */
const MIN_LIKELIHOOD_RATIO = 2;
/** The quantile that represents the positive scores. The lowest ones are outliers, and would be uninformative. */
const TYPICAL_QUANTILE = 1 / 3;

/** Each threshold is a multiple of 1 / `stepCount`, as every score is. */
function computeThresholds(
  positiveScores: number[],
  negativeScores: number[],
  risk: number,
  stepCount: number,
): Thresholds {
  const descendingNegatives = negativeScores.toSorted((a, b) => b - a);
  const ascendingPositives = positiveScores.toSorted((a, b) => a - b);
  const negativeBound = getConformalBound(descendingNegatives, risk);
  const positiveBound = getConformalBound(ascendingPositives, risk);
  const typicalPositive = getConformalBound(ascendingPositives, TYPICAL_QUANTILE) ?? 0;
  const getStepAbove = (score: number): number => (Math.floor(score * stepCount + 1e-9) + 1) / stepCount;
  const getStepBelow = (score: number): number => (Math.ceil(score * stepCount - 1e-9) - 1) / stepCount;
  // If the positive and negative scores are far apart, `same` needs a score that is nearer to the positive ones.
  const sameThreshold =
    negativeBound === undefined
      ? Infinity
      : Math.max(MIN_SAME_THRESHOLD, getStepAbove(Math.max(negativeBound, (negativeBound + typicalPositive) / 2)));
  const differentThreshold =
    positiveBound === undefined
      ? -1
      : Math.min(getStepBelow(positiveBound), negativeBound ?? 0, getStepBelow(sameThreshold));
  return {
    same: sameThreshold <= 1 ? sameThreshold : null,
    different: differentThreshold >= 0 ? differentThreshold : null,
  };
}

/**
 * Whether the decisions are better than chance. A negative score is the maximum over many wrong authors, so short texts
 * can have an AUC below 0.5 even though mostly true authors reach the highest scores.
 */
function isBetterThanChance(
  positiveScores: number[],
  negativeScores: number[],
  auc: number,
  thresholds: Thresholds,
): boolean {
  const truePositiveRate = countDecisions(positiveScores, "same", thresholds) / positiveScores.length;
  const falsePositiveCount = countDecisions(negativeScores, "same", thresholds);
  return (
    auc > 0.5 || truePositiveRate >= (MIN_LIKELIHOOD_RATIO * (falsePositiveCount + 1)) / (negativeScores.length + 1)
  );
}

export function fitThresholds(
  positiveScores: number[],
  negativeScores: number[],
  risk: number,
  roundCount: number,
): Omit<Calibration, "words" | "ratios"> {
  const auc = positiveScores.length > 0 ? computeAuc(positiveScores, negativeScores) : null;
  const riskThresholds = computeThresholds(positiveScores, negativeScores, risk, roundCount);
  const isUsable = auc === null || isBetterThanChance(positiveScores, negativeScores, auc, riskThresholds);
  const thresholds = isUsable ? riskThresholds : { same: null, different: null };
  return {
    passages: negativeScores.length,
    ...thresholds,
    cAt1: auc === null ? null : computeCAt1(positiveScores, negativeScores, thresholds),
    auc,
    present: positiveScores,
    withheld: negativeScores,
  };
}
