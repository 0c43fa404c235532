/** One file or in-memory text that a run read. */
export interface InputRecord {
  /** The input or option that it belongs to: "corpus", "unknown", "impostors". */
  input: string;
  /** A file's path as the caller passed it, or the name of an in-memory text. */
  name: string;
  /** Both are of the bytes that the run read. They are null for an in-memory table, model or token list. */
  bytes: number | null;
  sha256: string | null;
}

/** The version, settings and inputs needed to reproduce a run. */
export interface Provenance {
  version: string;
  analysis: string;
  /** The options in effect, as the library takes them, with defaults, the seed, word lists, metadata and custom measures. */
  settings: Record<string, unknown>;
  inputs: InputRecord[];
  /** If the run compares several classifiers or feature sets, the settings in effect for each. */
  variants?: Record<string, unknown>[];
}

/** Identifies an HTML file as a burrows report, which is never read as a text even if it is in a corpus directory. */
export const REPORT_GENERATOR_TAG = '<meta name="generator" content="burrows">';
