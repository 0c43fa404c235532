import type { TextInfo } from "../../corpus/types.ts";
import type { SweepRow } from "../shared/grid/types.ts";
import type { CurveResult } from "../shared/learning-curves/types.ts";
import type { NoiseResult } from "../shared/outliers/types.ts";
import type { ValueDistribution, VectorLength } from "../shared/vector-stats/stats.ts";

export interface HypothesisResult {
  hypothesis: "premise" | "outliers" | "key profile" | "clustering";
  /** The two settings that are compared, as "A against B". */
  claim: string;
  /** The mean adjusted Rand index of the first setting minus that of the second. */
  difference: number;
  /** These 95% intervals are simultaneous over all comparisons. They are null if there are too few authors. */
  low: number | null;
  high: number | null;
  verdict: "better" | "worse" | "noise" | "untested";
}

export interface EvertResult {
  texts: TextInfo[];
  /** Every curve of the study, as `sweep` would return it. */
  scores: SweepRow[];
  /** At 500 MFW. */
  lengths: VectorLength[];
  /** `distributions`, `noise` and `curve` are at 2,000 MFW. */
  distributions: ValueDistribution[];
  noise: NoiseResult;
  curve: CurveResult;
  findings: HypothesisResult[];
  /** The findings as sentences. */
  conclusions: string[];
}
