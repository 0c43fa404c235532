// Counting a corpus once, and saving the counts as an index.
import { selectionOptions, tableOptions } from "../features/options.ts";
import { deserializeIndex, serializeIndex } from "../features/tables/saved-index.ts";
import { tabulate as tabulateCorpus } from "../features/tables/tabulate.ts";
import type { FrequencyTable, Tabulable } from "../features/types.ts";
import { type OptionsInput, resolveOptions } from "../options/options.ts";
import { readFileShared } from "../storage/files.ts";
import { concatBytes } from "../utils/typed-arrays.ts";
import { type CallOptions, createJob } from "./call.ts";

/** `stopwords` changes only the counts of character n-grams. */
const tabulateOptions = { ...tableOptions, stopwords: selectionOptions.stopwords };

/** Counts every feature of a corpus. An analysis that is passed the result as its corpus reads no text. */
export async function tabulate(
  corpus: Tabulable,
  options: OptionsInput<typeof tabulateOptions> & CallOptions = {},
): Promise<FrequencyTable> {
  const [job, countingOptions] = createJob(options);
  return tabulateCorpus(corpus, resolveOptions(tabulateOptions, countingOptions), job);
}

/** Returns the bytes of a saved index, from the result of `tabulate`. */
export function encodeIndex(table: FrequencyTable): Uint8Array {
  return concatBytes(serializeIndex(table));
}

/** Reads a saved index from its path or its bytes, as a corpus that any number of calls can share. */
export function loadIndex(source: string | Uint8Array): FrequencyTable {
  return typeof source === "string"
    ? deserializeIndex(readFileShared(source), source)
    : deserializeIndex(source, "This file");
}
