import type { AxisValues } from "../shared/grid/types.ts";
import type { AttributeResult } from "./types.ts";

/** The result of a single run with one setting of a grid. */
export interface GridRun extends Omit<AttributeResult, "grid"> {
  settings: AxisValues;
  /** Whether its held-out accuracy reaches the 95% interval of the best setting's. Without any, every setting is good. */
  isGood: boolean;
}

export interface Vote {
  author: string;
  /** The number of settings that predict this author, and the number of good ones among them. */
  count: number;
  goodCount: number;
  /** The highest held-out accuracy among those settings. */
  maxAccuracy: number | null;
}

/** How the settings vote on one text. */
export interface Stability {
  name: string;
  /** Present if `segment` has several values, since each gives other texts. */
  segment?: number;
  /** By descending `goodCount`, and then `count`. The first is the majority. */
  votes: Vote[];
  /** The majority's fraction of the good settings. Null if no good setting has this text. */
  agreement: number | null;
  /** The indices in `runs` of the settings that predict another author. */
  dissent: number[];
}

export interface AttributeGrid {
  /** In the order of `evaluate`. */
  runs: GridRun[];
  /** The index in `runs` of the highest held-out accuracy. The rest of the result is that setting's. */
  best: number;
  texts: Stability[];
}
