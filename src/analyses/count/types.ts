import type { TextInfo } from "../../corpus/types.ts";

/** A frequency table, which any other analysis also accepts as its corpus. */
export interface CountResult {
  texts: (TextInfo & {
    /** The denominator of its counts: its number of words or n-grams. Null for a table without raw counts. */
    tokens: number | null;
    /** With several blocks or `surface`, the denominator of each block's values. `tokens` is then the word count. */
    totals?: Record<string, number>;
  })[];
  features: string[];
  /** A row per text. If `tokens` is null, these are the values as they were read. */
  counts: (Uint32Array | Float64Array)[];
  /** The unit of a table without raw counts. */
  unit?: "shares" | "percent" | undefined;
}
