// Measures how well scores separate same-author (positive) from different-author (negative) pairs. Neither may be empty.
import { sum } from "../../../../utils/lists.ts";
import type { Decision, Thresholds } from "./types.ts";

/** `computeTailBound` averages the highest scores, whose fraction is this multiple of `risk`. */
const TAIL_RISK_FACTOR = 1.5;

export function classifyScore(score: number, { same, different }: Thresholds): Decision {
  if (same !== null && score >= same) return "same";
  return different !== null && score <= different ? "different" : "undecided";
}

export function countDecisions(scores: number[], decision: Decision, thresholds: Thresholds): number {
  return scores.filter((score) => classifyScore(score, thresholds) === decision).length;
}

/**
 * Returns the conformal quantile of `sortedScores`, which start with the most extreme: the bound that a new score
 * exceeds with a probability of at most `risk`. Counting the new score as one of them keeps that valid for small
 * samples. Returns undefined if there are too few scores.
 */
export function getConformalBound(sortedScores: readonly number[], risk: number): number | undefined {
  return sortedScores[Math.floor(risk * (sortedScores.length + 1) + 1e-9) - 1];
}

/**
 * Returns the mean of the highest `scores` (their expected shortfall), or the conformal bound at `risk` if that is
 * higher. The mean adds a margin for authors outside the sample. Unlike a more extreme quantile, it does not depend on
 * the passages of only one or two works. Returns -Infinity if there are no scores.
 */
export function computeTailBound(scores: readonly number[], risk: number): number {
  if (scores.length === 0) return -Infinity;
  const descendingScores = scores.toSorted((a, b) => b - a);
  const tail = descendingScores.slice(0, Math.max(1, Math.floor(TAIL_RISK_FACTOR * risk * (scores.length + 1))));
  return Math.max(sum(tail) / tail.length, getConformalBound(descendingScores, risk) ?? descendingScores[0]);
}

/** Returns the probability that a positive score exceeds a negative one. A tie counts as half. */
export function computeAuc(positiveScores: number[], negativeScores: number[]): number {
  const sortedNegatives = Float64Array.from(negativeScores).sort();
  let [lowerCount, lowerOrEqualCount, orderedPairCount] = [0, 0, 0];
  for (const score of Float64Array.from(positiveScores).sort()) {
    while (sortedNegatives[lowerCount] < score) lowerCount++;
    while (sortedNegatives[lowerOrEqualCount] <= score) lowerOrEqualCount++;
    orderedPairCount += (lowerCount + lowerOrEqualCount) / 2;
  }
  return orderedPairCount / (positiveScores.length * negativeScores.length);
}

/** Peñas and Rodrigo (2011): each undecided case is credited with the accuracy over all cases. */
export function computeCAt1(positiveScores: number[], negativeScores: number[], thresholds: Thresholds): number {
  const caseCount = positiveScores.length + negativeScores.length;
  const correctCount =
    countDecisions(positiveScores, "same", thresholds) + countDecisions(negativeScores, "different", thresholds);
  const undecidedCount = countDecisions([...positiveScores, ...negativeScores], "undecided", thresholds);
  return (correctCount + (undecidedCount * correctCount) / caseCount) / caseCount;
}

/** Returns the log-likelihood-ratio cost in bits, from log10 ratios. It is 1 if every ratio is 1, and 0 at best. */
export function computeCllr(positiveRatios: number[], negativeRatios: number[]): number {
  const computeMeanCost = (ratios: number[], sign: number): number =>
    sum(ratios.map((ratio) => Math.log2(1 + 10 ** (sign * ratio)))) / ratios.length;
  return (computeMeanCost(positiveRatios, -1) + computeMeanCost(negativeRatios, 1)) / 2;
}

/** Returns the equal error rate: where the ROC curve, interpolated linearly, has equal rates of both errors. */
export function computeEer(positiveScores: number[], negativeScores: number[]): number {
  const [positives, negatives] = [positiveScores, negativeScores].map((scores) => Float64Array.from(scores).sort());
  let [positiveCount, negativeCount, missRate, falseAlarmRate] = [0, 0, 0, 1];
  for (;;) {
    const threshold = Math.min(positives[positiveCount] ?? Infinity, negatives[negativeCount] ?? Infinity);
    while (positives[positiveCount] === threshold) positiveCount++;
    while (negatives[negativeCount] === threshold) negativeCount++;
    const [nextMissRate, nextFalseAlarmRate] = [positiveCount / positives.length, 1 - negativeCount / negatives.length];
    if (nextMissRate >= nextFalseAlarmRate) {
      const gap = falseAlarmRate - missRate;
      return missRate + ((nextMissRate - missRate) * gap) / (gap + nextMissRate - nextFalseAlarmRate);
    }
    [missRate, falseAlarmRate] = [nextMissRate, nextFalseAlarmRate];
  }
}

/** Returns the thresholds at which a score that is a probability makes a verdict wrong with less than `risk`. */
export function getRiskThresholds(risk: number): { same: number; different: number } {
  return { same: 1 - risk + Number.EPSILON, different: risk - Number.EPSILON };
}
