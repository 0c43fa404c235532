import type { TextInfo } from "../../../corpus/types.ts";
import type { MethodChoice } from "../../../measures/axes.ts";
import type { SummaryStats } from "../summary-stats.ts";

export interface NoisePoint extends SummaryStats, MethodChoice {
  eval: string;
  /** The fraction of all z-scores that were replaced. */
  share: number;
}

export interface NoiseResult {
  texts: TextInfo[];
  /** The number of features that were used. */
  mfw: number;
  /** The range of an outlier's magnitude. */
  size: [min: number, max: number];
  repeats: number;
  /** Ordered by method, eval and ascending `share`. */
  points: NoisePoint[];
}
