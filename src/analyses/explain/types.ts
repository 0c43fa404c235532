import type { TextInfo } from "../../corpus/types.ts";
import type { Dispersion } from "../shared/dispersion/dispersion.ts";
import type { ValueDistribution, VectorLength } from "../shared/vector-stats/stats.ts";

export type { ValueDistribution, VectorLength };

/** Within a task, a word is identified by its column. */
export type ByColumn<Row extends { word: string }> = Omit<Row, "word" | "dispersion"> & { column: number };

export interface WordContribution {
  word: string;
  /** The word's value in each text's vector, after the transform and before the norm. */
  first: number;
  second: number;
  /** Its fraction of the sum that the distance is a function of. The fractions of all words add up to 1. */
  share: number;
  /** Over all works. */
  dispersion: Dispersion | null;
}

export interface PairExplanation<Word = WordContribution> {
  texts: [string, string];
  distance: number;
  words: Word[];
}

export interface KeyWord {
  word: string;
  /** The mean and the standard deviation of its z-scores in the author's texts. */
  mean: number;
  deviation: number;
  /** The fraction of the author's texts that are on this side of the corpus mean. */
  consistency: number;
  /** Over the author's works for a word above the corpus mean, and over all works for one below it. */
  dispersion: Dispersion | null;
}

export interface AuthorProfile<Word = KeyWord> {
  author: string;
  /** The number of texts by this author. */
  texts: number;
  above: Word[];
  below: Word[];
}

export interface DiscriminativeFeature {
  word: string;
  /** Its rank among the selected features, counted from 1. */
  rank: number;
  /** η²: the fraction of its variance that is between authors. */
  share: number;
  /** The author with the highest mean frequency. */
  author: string;
  /** Over that author's works. */
  dispersion: Dispersion | null;
}

/** A section is empty if it was not requested, or if it needs author labels that are missing. */
export interface ExplainResult {
  texts: TextInfo[];
  measure: string;
  /** The number of features that were used. */
  mfw: number;
  pair: PairExplanation | null;
  profiles: AuthorProfile[];
  separators: DiscriminativeFeature[];
  lengths: VectorLength[];
  distributions: ValueDistribution[];
}
