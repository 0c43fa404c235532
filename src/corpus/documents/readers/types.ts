import type { ByteSource } from "#platform";
import type { InflationBudget } from "../../limits.ts";
import type { ReadSettings } from "../../options.ts";
import type { Fields } from "../../types.ts";
import type { LinkedFiles } from "./linked-files.ts";

/** The author's words in a file. Bytes are UTF-8, and are freed once they are counted. */
export type ExtractedText = ({ text: string | Uint8Array } | { tokens: string[] }) & {
  /** Its name within the file, if the file contains several texts. */
  name?: string | undefined;
  fields?: Fields;
  /** A more specific format than the file's, such as "tei". */
  format?: string;
};

export interface ReaderContext {
  settings: ReadSettings;
  /** Limits what the reader decompresses. */
  budget: InflationBudget;
  isEntireCorpus: boolean;
  linkedFiles: LinkedFiles;
  /** A reader appends its notices, in the form of `DocumentInfo.notices`. */
  notices: string[];
}

/**
 * Extracts the texts of a file, or returns `undefined` if it is a result or a table about the texts. For a text-based
 * format, `source` is UTF-8 without a byte order mark. An error's message is a reason without the file's name.
 */
export type Reader = (
  source: ByteSource,
  context: ReaderContext,
) => ExtractedText[] | undefined | Promise<ExtractedText[] | undefined>;
