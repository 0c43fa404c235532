// Reads a source as documents. Plain UTF-8 files take a fast path here, and everything else goes to convert.ts.
import { createFileSource, createMemorySource } from "../../storage/byte-sources.ts";
import { isPlainUtf8 } from "../decoding/format.ts";
import { getFormatByName, hasAmbiguousName, hasGzipExtension, type NamedFormat } from "../names.ts";
import { needsTags, type ReadSettings } from "../options.ts";
import { toReadError } from "../read-errors.ts";
import type { BufferProvider, Document, DocumentInfo, Source } from "../types.ts";
import { cleanChunk, streamChunks } from "./chunks.ts";
import { removeBoilerplate } from "./readers/gutenberg.ts";
import { assertNoMarkup, findMarkup } from "./markup-check.ts";
import { MAX_UNSTREAMED_BYTES, splitSource } from "./ranges.ts";

const PARSE_MS_PER_MB: Partial<Record<NamedFormat, number>> = {
  text: 0,
  xml: 6,
  markdown: 80,
  docx: 40,
  epub: 30,
  pdf: 400,
};
const DEFAULT_PARSE_MS_PER_MB = 30;
const INFLATE_MS_PER_MB = 5;
const OPEN_MS = 0.015;

/** Returns the info of `source` on the assumption that it is plain UTF-8. */
export function createPlainTextInfo({ name, file, fields }: Source): DocumentInfo {
  return { name, file, format: "text", encoding: "UTF-8", fields };
}

/** Reads a plain UTF-8 file directly into the consumer's buffer. Returns `undefined` for any other source. */
function readPlainText(source: Source, settings: ReadSettings, getBuffer: BufferProvider): Document | undefined {
  if (needsTags(settings)) return undefined;
  const info = createPlainTextInfo(source);
  const [range] = splitSource(source, Infinity);
  if (range.kind === "range") {
    if (!settings.keepMarkup) assertNoMarkup(range.markupName);
    const file = createFileSource(range.path, range.offset + range.size);
    return { info, chunks: streamChunks(file, range.offset, info, settings, getBuffer) };
  }
  const { kind, size } = source;
  if (kind !== "file" || size > MAX_UNSTREAMED_BYTES || getFormatByName(source.file) !== "text") return undefined;
  const bytes = createFileSource(source.path, size).read(0, size, getBuffer(size));
  if (!isPlainUtf8(bytes) || hasAmbiguousName(source.file)) return undefined;
  const text = removeBoilerplate(bytes);
  if (!settings.keepMarkup) assertNoMarkup(findMarkup(createMemorySource(source.file, text)));
  return { info, chunks: [cleanChunk(text, settings)] };
}

/**
 * Reads a source on any thread. Each chunk is a view of the last buffer from `getBuffer`, and must be consumed before
 * the next chunk or document is requested. An unreadable file yields an empty document with an `error` instead of
 * throwing, so that `validateDocuments` can list all such files.
 */
export async function* readSource(
  source: Source,
  settings: ReadSettings,
  getBuffer: BufferProvider,
): AsyncGenerator<Document> {
  if (source.kind === "tokens") {
    yield { info: { ...createPlainTextInfo(source), format: "tokens", encoding: null }, tokens: source.tokens };
    return;
  }
  const { name, file } = source;
  const createErrorDocument = (error: DocumentInfo["error"]): Document => ({
    info: { name, file, format: getFormatByName(file), encoding: null, error },
    chunks: [],
  });
  try {
    const document =
      source.kind === "unreadable" ? createErrorDocument(source.error) : readPlainText(source, settings, getBuffer);
    if (document) yield document;
    else yield* (await import("./convert.ts")).convertSource(source, settings, getBuffer);
  } catch (error) {
    yield createErrorDocument(toReadError(error));
  }
}

/** Estimates the time to open, decompress and parse a source, without counting its words. */
export function estimateReadMs({ kind, file, size }: Source): number {
  const parseMsPerMb = PARSE_MS_PER_MB[getFormatByName(file)] ?? DEFAULT_PARSE_MS_PER_MB;
  const msPerMb = hasGzipExtension(file)
    ? 3 * (parseMsPerMb + INFLATE_MS_PER_MB)
    : parseMsPerMb + (kind === "member" ? INFLATE_MS_PER_MB : 0);
  return OPEN_MS + (msPerMb * size) / 1e6;
}
