import type { TextInfo } from "../../corpus/types.ts";

export interface InspectedText extends TextInfo {
  file: string;
  format: string;
  /** Null if the format determines it. */
  encoding: string | null;
  /** The word count. Null in a table without raw counts. */
  words: number | null;
}

/** A problem that could invalidate a study, and the names of the affected texts. */
export interface CorpusWarning {
  kind: "duplicate" | "short" | "single" | "similar" | "unlabelled" | "empty";
  message: string;
  texts: string[];
}

export interface InspectResult {
  texts: InspectedText[];
  /** The files without words, which are excluded from the corpus. */
  empty: InspectedText[];
  warnings: CorpusWarning[];
}
