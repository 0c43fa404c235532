import type { TextInfo } from "../../corpus/types.ts";

export interface DistancesResult {
  texts: TextInfo[];
  /** A row per text. The rows are consecutive views of one buffer. */
  distances: Float64Array[];
}
