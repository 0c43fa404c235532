// Converts scores to likelihood ratios, by logistic regression.
import { fitLogisticModel, type LogisticModel } from "../../../../classifiers/logistic.ts";

/** Fitted on PAN 2014's training problems and on excerpts of novels, and then scaled by 0.9 for unlike texts. */
export const DEFAULT_MODEL: LogisticModel = { slope: 1, intercept: -1.42 };

/** The standard deviations of the Gaussian prior around `DEFAULT_MODEL`. */
const SLOPE_DEVIATION = 1;
const INTERCEPT_DEVIATION = 3;

/** Returns the probability of the same author, if it was 0.5 before the evidence. */
export const computePosterior = (log10Ratio: number): number => 1 / (1 + 10 ** -log10Ratio);

/**
 * Returns the largest |log10 LR| that a reference supports. A score only says that the candidate fits better than the
 * reference does, which means little if that has few authors.
 */
export const computeRatioBound = (referenceAuthorCount: number): number => Math.log10(3 * referenceAuthorCount ** 2);

export function computeLog10Ratio({ slope, intercept }: LogisticModel, score: number, bound: number): number {
  return Math.max(-bound, Math.min(bound, (slope * score + intercept) / Math.LN10));
}

/** Adapts `DEFAULT_MODEL` to the scores of `workCount` known works. */
export function fitRatioModel(
  sameScores: number[],
  differentScores: number[],
  workCount: number,
  isSlopeFixed = false,
): LogisticModel {
  const deviation = { slope: isSlopeFixed ? 0 : SLOPE_DEVIATION, intercept: INTERCEPT_DEVIATION };
  return fitLogisticModel(sameScores, differentScores, workCount, { mean: DEFAULT_MODEL, deviation });
}
