import type { TextInfo } from "../../corpus/types.ts";
import type { Dispersion } from "../shared/dispersion/dispersion.ts";

export interface Occurrence {
  /** An index into `texts`. */
  text: number;
  /** The number of the match's first word or character in its text, counted from 1. */
  position: number;
  left: string;
  match: string;
  right: string;
}

export interface QueryResult {
  query: string;
  /** The query as a feature of `count`: normalized as the texts are, with a space between tokens. */
  feature: string;
  /** The number of occurrences in each text. */
  counts: number[];
  /** Over all works. Null if there is only one, or no occurrence. */
  dispersion: Dispersion | null;
  /** By text and position. They may overlap. */
  occurrences: Occurrence[];
}

export interface ConcordanceResult {
  /** What `length` and `position` count. */
  unit: "word" | "character";
  texts: (TextInfo & { length: number })[];
  queries: QueryResult[];
}
