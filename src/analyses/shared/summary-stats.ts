import { defineOption } from "../../options/options.ts";
import { acceptInteger } from "../../options/values.ts";

/** A score over the repeats of a random experiment. */
export interface SummaryStats {
  mean: number;
  /** The sample standard deviation, or 0 for a single repeat. */
  deviation: number;
  /** The minimum and the maximum of `scores`. */
  low: number;
  high: number;
  scores: number[];
}

export const repeatsOption = defineOption(acceptInteger(1, 1000), "number of repeats of each random draw", 10);

export function computeSummaryStats(scores: number[]): SummaryStats {
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const mean = low + scores.reduce((sum, score) => sum + (score - low), 0) / scores.length;
  const sumOfSquares = scores.reduce((sum, score) => sum + (score - mean) ** 2, 0);
  return { mean, deviation: Math.sqrt(sumOfSquares / Math.max(1, scores.length - 1)), low, high, scores };
}
