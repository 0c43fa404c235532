import type { MethodChoice } from "../../../measures/axes.ts";
import type { Definitions } from "../../../measures/definitions.ts";

/** The settings of one line in a sweep's figure. */
export interface Series extends MethodChoice {
  skip: number;
  culling: number;
  /** These two are present only if they have several values. */
  features?: string | undefined;
  segment?: number | undefined;
}

export interface SweepRow extends Series {
  mfw: number;
  eval: string;
  score: number;
}

export interface Grid {
  series: Series[];
  /** Ascending. */
  mfwSizes: number[];
  evals: string[];
  define?: Definitions | undefined;
  /** Computes only shard `index` of `count`, counted from 1, and leaves NaN in the other scores. */
  shard?: { index: number; count: number } | undefined;
  /** Also scores each cell without each author. */
  hasJackknife?: boolean | undefined;
}

export interface GridScores {
  /** One array per series, indexed by MFW size and eval. */
  scores: Float64Array[];
  /** One array per series, indexed by MFW size, eval and excluded author. Authors are in order of first appearance. */
  jackknifeScores: Float64Array[] | undefined;
}

/** One setting of a grid of classifiers, by option or parameter name. An axis that does not apply to it is null. */
export type AxisValues = Record<string, string | number | null>;
