// The options whose flag names a file. The library and the server are passed the file's content instead.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { decodeForParsing, isEncodingSupported } from "../corpus/decoding/encoding.ts";
import { withFileErrors } from "../corpus/read-errors.ts";
import { isBundledListName, loadWordList } from "../features/bundled-lists.ts";
import type { FileOptionKind, OptionKind } from "../options/values.ts";
import { InputError } from "../utils/errors.ts";

type OptionFileReader = (path: string, encoding: string | undefined) => unknown;

function createListReader(
  loadParser: () => Promise<(bytes: Uint8Array, encoding?: string) => unknown>,
): OptionFileReader {
  return async (path, encoding) => {
    const parseList = await loadParser();
    // A list is too short for reliable detection, so --encoding applies to it. An invalid name is reported later.
    const validEncoding = encoding && (await isEncodingSupported(encoding)) ? encoding : undefined;
    return withFileErrors<unknown>(path, () => parseList(readFileSync(path), validEncoding));
  };
}

/** A `.json` file is data, and any other is a JavaScript module. */
async function readDefinitions(path: string): Promise<unknown> {
  if (!/\.json$/i.test(path))
    return (await import("../measures/definitions.ts")).loadDefinitionModule(resolve(path), path);
  const text = await withFileErrors(path, async () =>
    new TextDecoder().decode(await decodeForParsing(readFileSync(path))),
  );
  try {
    return JSON.parse(text) as unknown;
  } catch (cause) {
    throw new InputError(`\`define\` cannot parse ${path}: ${(cause as Error).message}`, { cause });
  }
}

const readWordList = createListReader(async () => (await import("../corpus/tables/lists.ts")).parseWordList);

const READERS: Record<FileOptionKind, OptionFileReader> = {
  wordList: (path, encoding) => (isBundledListName(path) ? loadWordList(path) : readWordList(path, encoding)),
  replacements: createListReader(async () => (await import("../corpus/tables/lists.ts")).parseReplacements),
  metadata: createListReader(async () => (await import("../corpus/tables/metadata.ts")).parseMetadata),
  definitions: readDefinitions,
};

/** Returns the reader for options of this kind, if their flag names a file. */
export function findOptionFileReader(kind: OptionKind): OptionFileReader | undefined {
  return READERS[kind as FileOptionKind];
}
