import type { TextInfo } from "../../../corpus/types.ts";
import type { SummaryStats } from "../summary-stats.ts";
import type { SamplingMethod } from "../../../features/sampling.ts";

export interface CurvePoint extends SummaryStats {
  /**
   * For `clustering` every text is replaced by a fragment, and for `classification` one text at a time. `agreement` is
   * the fraction of texts whose two fragments are attributed to the same author.
   */
  curve: "clustering" | "classification" | "agreement";
  eval: string;
  length: number;
  /** The number of texts that are long enough. Shorter ones are used in full or, for `agreement`, excluded. */
  texts: number;
}

export interface CurveResult {
  texts: TextInfo[];
  measure: string;
  mfw: number;
  /** The unit of the lengths: "word" or "n-gram". */
  unit: string;
  sample: SamplingMethod;
  repeats: number;
  /** Ordered by curve, eval and ascending length. */
  points: CurvePoint[];
}
