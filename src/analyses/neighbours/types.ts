import type { TextInfo } from "../../corpus/types.ts";

export interface NeighborsResult {
  texts: TextInfo[];
  /** For each text, the indices of its neighbors in `texts`, nearest first. */
  neighbours: number[][];
  distances: number[][];
}
