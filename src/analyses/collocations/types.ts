import type { Statistic } from "./statistics.ts";

export interface Collocation {
  /** Its words, separated by spaces. */
  words: string;
  score: number;
  count: number;
  /** The count in each author's texts, in the order of the result's `authors`. */
  byAuthor: number[];
}

export interface CollocationsResult {
  statistic: Statistic;
  /** By descending score. */
  collocations: Collocation[];
  /** For each author, the number of those collocations that occur (Schmidt 2008, table 4), and their total count. */
  authors: { author: string; used: number; occurrences: number }[];
}
