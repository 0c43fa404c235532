// Everything except plain UTF-8 files: detects the format, opens compressed files and archives, and runs a reader.
import { type ByteSource, encodeUtf8, freeBytes } from "#platform";
import { createFileSource, createMemorySource } from "../../storage/byte-sources.ts";
import { InputError } from "../../utils/errors.ts";
import { decodeForParsing } from "../decoding/encoding.ts";
import { type DetectedFile, detectFormat } from "../decoding/format.ts";
import { decompressGzip } from "../decoding/gzip.ts";
import { extractZipEntry, listArchive, openArchive } from "../decoding/zip.ts";
import { assertArchiveDepth, assertParsableSize, getMaxInflatedBytes, InflationBudget } from "../limits.ts";
import { getFormatByName, isTaggedFormat, removeExtension, sortByPath } from "../names.ts";
import { needsTags, type ReadSettings } from "../options.ts";
import { toReadError } from "../read-errors.ts";
import type { BufferProvider, Document, DocumentInfo, Source } from "../types.ts";
import { splitIntoChunks } from "./chunks.ts";
import { removeBoilerplate } from "./readers/gutenberg.ts";
import { LinkedFiles } from "./readers/linked-files.ts";
import { assertNoMarkup, findMarkup } from "./markup-check.ts";
import { READERS } from "./readers/registry.ts";
import type { ExtractedText, ReaderContext } from "./readers/types.ts";

interface Conversion extends ReaderContext {
  source: Source;
  getBuffer: BufferProvider;
}

const LEGACY_NAME_NOTICE =
  "The zip archive states no encoding for these names, so they are read as code page 437 unless `encoding` is set";

function assertTagsAvailable(format: string, settings: ReadSettings): void {
  if (!needsTags(settings) || isTaggedFormat(format)) return;
  throw new InputError(
    `it is not tagged, and \`${settings.pos ? "pos" : "layer"}\` needs CoNLL-U or TreeTagger's format`,
  );
}

function createDocument(
  extractedText: ExtractedText,
  fileInfo: DocumentInfo,
  { isEntireCorpus, getBuffer, settings }: Conversion,
): Document {
  const { name, format = fileInfo.format, fields } = extractedText;
  const appendName = (path: string): string => (name === undefined ? path : isEntireCorpus ? name : `${path}/${name}`);
  const info = {
    ...fileInfo,
    name: appendName(fileInfo.name),
    file: appendName(fileInfo.file),
    format,
    fields: { ...fields, ...fileInfo.fields },
  };
  if ("tokens" in extractedText) return { info, tokens: extractedText.tokens };
  const { text } = extractedText;
  return {
    info,
    chunks: splitIntoChunks(removeBoilerplate(typeof text === "string" ? encodeUtf8(text) : text), getBuffer, settings),
  };
}

async function runReader(
  format: keyof typeof READERS,
  { content, encoding }: DetectedFile,
  conversion: Conversion,
): Promise<ExtractedText[] | undefined> {
  assertParsableSize(content.size);
  const source: ByteSource =
    encoding === null ? content : createMemorySource(content.name, await decodeForParsing(content.read()));
  return (await READERS[format]())(source, conversion);
}

function createEmptyDocument(file: string, status: Pick<DocumentInfo, "isSkipped" | "error">): Document {
  return {
    info: { name: removeExtension(file), file, format: getFormatByName(file), encoding: null, ...status },
    chunks: [],
  };
}

async function* convertArchive(content: Uint8Array, depth: number, conversion: Conversion): AsyncGenerator<Document> {
  const { source, settings, getBuffer, budget } = conversion;
  const limits = { encoding: settings.encoding, maxInflatedBytes: budget.remainingBytes, depth };
  const { sources, skippedFiles } = await listArchive(source, { content }, limits);
  for (const file of skippedFiles.sort()) yield createEmptyDocument(file, { isSkipped: true });
  for (const member of sortByPath(sources)) {
    try {
      yield* convertSource({ ...member, isNested: true } as Source, settings, getBuffer);
    } catch (error) {
      yield createEmptyDocument(member.file, { error: toReadError(error) });
    }
  }
}

/** `depth` is the number of archives and gzip layers around `bytes`. */
async function* convertBytes(bytes: Uint8Array, depth: number, conversion: Conversion): AsyncGenerator<Document> {
  const { source, settings, getBuffer, budget, isEntireCorpus, linkedFiles, notices } = conversion;
  const { name, file, fields, kind } = source;
  const detectedFile = await detectFormat(createMemorySource(file, bytes), settings, {
    isString: kind === "string",
    isEntireCorpus,
  });
  const { format, content, encoding, isEncodingGuessed } = detectedFile;

  if (format === "zip" || format === "gzip") {
    assertArchiveDepth(depth);
    if (format === "zip") return yield* convertArchive(bytes, depth, conversion);
    const inflatedBytes = decompressGzip(bytes, budget.remainingBytes);
    budget.consumeBytes(inflatedBytes.length);
    yield* convertBytes(inflatedBytes, depth + 1, conversion);
    return freeBytes(inflatedBytes);
  }

  const texts =
    format === "text" || format === "result" ? undefined : await runReader(format, detectedFile, conversion);
  const info: DocumentInfo = { name, file, fields, format, encoding, isEncodingGuessed };
  if (notices.length > 0) info.notices = notices;
  if (linkedFiles.includedFiles.size > 0) info.includedFiles = [...linkedFiles.includedFiles];
  if (format === "text") {
    if (content.size > 0) assertTagsAvailable(format, settings);
    const text = removeBoilerplate(content.read());
    if (!settings.keepMarkup) assertNoMarkup(findMarkup(createMemorySource(file, text)));
    yield { info, chunks: splitIntoChunks(text, getBuffer, settings) };
  } else if (texts) {
    assertTagsAvailable(format, settings);
    for (const text of texts) yield createDocument(text, info, conversion);
    for (const text of texts) if ("text" in text && typeof text.text !== "string") freeBytes(text.text, bytes);
  } else yield { info: { ...info, isSkipped: true }, chunks: [] };
  freeBytes(content.read(), bytes);
}

/** Every reader parses its whole file, so the file is loaded in one read. */
function loadSource(source: Source): Uint8Array {
  if ("content" in source) return source.content;
  if (source.kind === "member") return extractZipEntry(openArchive(source.archive), source.entry);
  assertParsableSize(source.size);
  return createFileSource((source as Source & { kind: "file" }).path, source.size).read();
}

export async function* convertSource(
  source: Source,
  settings: ReadSettings,
  getBuffer: BufferProvider,
): AsyncGenerator<Document> {
  const member = source.kind === "member" ? source : undefined;
  const bytes = loadSource(source);
  yield* convertBytes(bytes, member?.depth ?? 0, {
    source,
    settings,
    getBuffer,
    budget: new InflationBudget(member?.maxInflatedBytes ?? getMaxInflatedBytes(source.size)),
    isEntireCorpus: source.isEntireCorpus ?? false,
    linkedFiles: new LinkedFiles(source),
    notices: member?.entry.legacyName ? [LEGACY_NAME_NOTICE] : [],
  });
  // An uncompressed member may be a view of its archive's memory.
  if (!("content" in source))
    freeBytes(bytes, member && "content" in member.archive ? member.archive.content : undefined);
}
