// A corpus that is one file or one stream may be a saved index or a frequency table instead of texts.
import { type ByteSource, decodeLatin1, getBaseName, readFile, readStandardInput } from "#platform";
import type { Job } from "../../engine/job.ts";
import { createFileSource, createMemorySource, readAllBytes } from "../../storage/byte-sources.ts";
import { getStoredKind } from "../../storage/container.ts";
import { InputError } from "../../utils/errors.ts";
import { decompressGzip } from "../decoding/gzip.ts";
import { decodeHead, HEAD_BYTES, sniffBinaryFormat, sniffTextFormat } from "../decoding/signatures.ts";
import { type BinaryTableFormat, detectBinaryTableFormat } from "../decoding/table-signatures.ts";
import { assertParsableSize, getMaxInflatedBytes } from "../limits.ts";
import { getFormatByName, isTaggedFormat, removeExtension } from "../names.ts";
import type { CorpusSettings } from "../options.ts";
import { withFileErrors } from "../read-errors.ts";
import type { Table } from "../tables/table.ts";
import type { Corpus, Source } from "../types.ts";
import type { RootPath } from "./walk.ts";

/** "table" is a frequency table that is text or gzipped. "csv", which includes .xlsx, and the binary formats may instead have a text per row. */
type FileKind = "index" | BinaryTableFormat | "table" | "csv" | "jsonl" | "texts";

const TABLE_NAME_PATTERN = /\.(json|npy)(\.gz)?$/i;
const JSON_TABLE_PATTERN = /^\W{0,4}\{\s*"(texts|features|counts)"\s*:\s*\[/;
const TRAILING_NUMBERS_PATTERN = /(?:[,;\t ]"?\d[\d.,eE+%-]{0,30}"?){2}[\s,;]*$/;
const TEXT_COLUMN_PATTERN = /^(\W{0,4}|[^\r\n]{0,200}[,;\t]"?)text"?([,;\t]\S|\r?\n)/i;

/** A table has several lines, and ends in a line of numbers. Prose that does so has far more letters than digits. */
function isTableTail(tail: string): boolean {
  const [digitCount, letterCount] = [/\D/g, /[^a-z]/gi].map((pattern) => tail.replace(pattern, "").length);
  const hasSeveralLines = tail.length >= HEAD_BYTES / 2 || /[\r\n]./.test(tail);
  return 4 * digitCount > letterCount && hasSeveralLines && TRAILING_NUMBERS_PATTERN.test(tail);
}

/** Without its zero bytes, UTF-16 can be matched like ASCII. */
function decodeWithoutZeros(bytes: Uint8Array): string {
  return decodeLatin1(bytes).replaceAll("\0", "");
}

function classifyFile(source: ByteSource, file: string, isStream: boolean): FileKind {
  const headBytes = source.read(0, HEAD_BYTES);
  if (getStoredKind(headBytes) || /\.burrows$/i.test(file)) return "index";
  const binaryTableFormat = detectBinaryTableFormat(headBytes);
  if (binaryTableFormat) return binaryTableFormat;
  const namedFormat = getFormatByName(file);
  if (namedFormat === "arrow" || namedFormat === "parquet") return namedFormat;
  if (/\.xlsx$/i.test(file) && sniffBinaryFormat(decodeHead(headBytes))) return "csv";
  if (namedFormat !== "text")
    return namedFormat === "csv" && !isTaggedFormat(sniffTextFormat(decodeHead(headBytes))) ? "csv" : "texts";

  const hasTableName = TABLE_NAME_PATTERN.test(file);
  if (sniffBinaryFormat(decodeHead(headBytes))) return hasTableName ? "table" : "texts";
  const head = decodeWithoutZeros(headBytes);
  if (JSON_TABLE_PATTERN.test(head)) return "table";
  const format = sniffTextFormat(head);
  if (format === "jsonl") return format;
  if (hasTableName || format === "result") return "table";
  if (format !== "text") return format === "csv" ? format : "texts";
  if (isStream && TEXT_COLUMN_PATTERN.test(head)) return "csv";
  return isTableTail(decodeWithoutZeros(source.read(Math.max(0, source.size - HEAD_BYTES)))) ? "table" : "texts";
}

async function loadContent(source: ByteSource, kind: FileKind): Promise<Uint8Array> {
  if (kind !== "arrow") assertParsableSize(source.size);
  const bytes = await readAllBytes(source);
  const isGzip = sniffBinaryFormat(decodeHead(bytes)) === "gzip";
  return isGzip ? decompressGzip(bytes, getMaxInflatedBytes(source.size)) : bytes;
}

/** Returns the frequency table in `source`, or the content from which its texts are read if that differs from it. */
async function readTable(
  source: ByteSource,
  kind: FileKind,
  settings: CorpusSettings,
): Promise<Table | Uint8Array | undefined> {
  if (kind === "npy") return (await import("../tables/npy.ts")).readNpyTable(source);
  if (kind === "texts" || kind === "jsonl") return undefined;
  const bytes = await withFileErrors(source.name, () => loadContent(source, kind));
  const { decodeTable, decodeTableOrTexts } = await import("../tables/decode.ts");
  return (kind === "table" ? decodeTable : decodeTableOrTexts)(bytes, source.name, settings);
}

/** Opens the file or pipe at `root`, a file in memory, or standard input if `root` is undefined. */
export async function openSingleFile(
  root: RootPath | { path: string; content: Uint8Array } | undefined,
  settings: CorpusSettings,
  job: Job,
): Promise<Corpus> {
  const path = root?.path ?? "standard input";
  const stats = root && "stats" in root ? root.stats : undefined;
  const file = stats ? getBaseName(path) : (root?.path ?? "stdin");
  let content = root && "content" in root ? root.content : undefined;
  // A pipe can be read only once.
  const isStream = !content && !stats?.isFile();
  if (isStream) content = await withFileErrors(path, () => (root ? readFile(path) : readStandardInput()));
  const byteSource = content ? createMemorySource(path, content) : createFileSource(path, stats!.size);
  const kind = await withFileErrors(path, () => classifyFile(byteSource, file, isStream));
  if (byteSource.size === 0) throw new InputError(`There are no texts in ${path}: it is empty.`);
  if (kind === "index") return { kind, path, content };
  const table = await readTable(byteSource, kind, settings);
  if (table instanceof Uint8Array) content = table;
  else if (table) return (await import("../tables/corpus.ts")).createTableCorpus(table, settings, job);

  // An added extension passes the detected format on to the thread that reads the file.
  const hasAccurateName = kind === "texts" || kind === getFormatByName(file);
  const location = content ? ({ kind: "bytes", content } as const) : ({ kind: "file", path } as const);
  const source: Source = {
    ...location,
    name: removeExtension(file),
    file: hasAccurateName ? file : `${file}.${kind}`,
    size: content?.length ?? byteSource.size,
    isEntireCorpus: true,
  };
  return { kind: "texts", sources: [source] };
}
