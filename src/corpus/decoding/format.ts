// Decides the format of a file, from its name and its first bytes.
import { type ByteSource, decodeUtf8 } from "#platform";
import { createMemorySource } from "../../storage/byte-sources.ts";
import { getStoredKind } from "../../storage/container.ts";
import { getFormatByName, hasAmbiguousName, isTaggedFormat } from "../names.ts";
import type { ReadSettings } from "../options.ts";
import { convertToUtf8, type DecodedText, isEncodingSupported, isUtf8Text } from "./encoding.ts";
import {
  decodeHead,
  findDeclaredEncoding,
  type Format,
  HEAD_BYTES,
  sniffBinaryFormat,
  sniffTextFormat,
} from "./signatures.ts";
import { detectBinaryTableFormat } from "./table-signatures.ts";

export interface DetectedFile {
  format: Format;
  /** A binary file itself, or the content of a text file as UTF-8. */
  content: ByteSource;
  /** Null for a binary file. */
  encoding: string | null;
  isEncodingGuessed?: boolean;
}

const BINARY_FORMATS: Format[] = ["docx", "epub", "zip", "pdf", "unsupported"];
/** With `keepMarkup`, these are read as plain text. */
const LIGHTWEIGHT_FORMATS: Format[] = ["markdown", "aozora", "openiti"];
/** The first two bytes of most hiragana in UTF-8. */
const HIRAGANA_PREFIX = "\xe3\x81";

/** A signature overrides the name. But DOCX and EPUB files are zip archives, which only the name reliably tells apart. */
function selectBinaryFormat(namedFormat: Format, head: string): Format | undefined {
  const namedBinaryFormat = BINARY_FORMATS.find((format) => format === namedFormat);
  const sniffedFormat = sniffBinaryFormat(head);
  const isAmbiguous = sniffedFormat === "zip" || sniffedFormat === "docx";
  return isAmbiguous ? (namedBinaryFormat ?? sniffedFormat) : (sniffedFormat ?? namedBinaryFormat);
}

/** Aozora Bunko has no signature, but a note, a reading in kana, or its colophon shows the format. */
function isAozora(utf8: Uint8Array, head: string): boolean {
  if (!head.includes(HIRAGANA_PREFIX)) return false;
  const ends = decodeUtf8(utf8.subarray(0, HEAD_BYTES)) + decodeUtf8(utf8.subarray(-HEAD_BYTES));
  return /［＃|《》：|[\p{sc=Han}々]《[ぁ-ヿ]+》|^底本[：:]|^青空文庫作成ファイル/mu.test(ends);
}

/** Whether most lines are settings, or an identifier with a few values, as in the `truth.txt` of an evaluation. */
function isRecordList(head: string): boolean {
  const lines = head.split(/[\r\n]+/).filter((line) => /^\s*[^\s#]/.test(line));
  const records = lines.filter((line) =>
    /^\S+ ?(=|<-) ?\S|:::|^[^\s,;]*(\d|\.txt|_)[^\s,;]*([\s,;]+[^\s,;]+){0,4}\s*$/.test(line.slice(0, 200)),
  );
  return records.length >= 0.8 * (lines.length - 1) && records.length > 0;
}

/** The content overrides a plain-text name, and distinguishes XHTML from XML and tagged text from CSV. */
function selectTextFormat(namedFormat: Format, utf8: Uint8Array): Format {
  const head = decodeHead(utf8);
  const sniffedFormat = sniffTextFormat(head);
  const isOverridden =
    namedFormat === "text" ||
    (namedFormat === "markdown" && ["openiti", "result", "html", "xml"].includes(sniffedFormat)) ||
    (namedFormat === "xml" && sniffedFormat === "html") ||
    (namedFormat === "csv" && isTaggedFormat(sniffedFormat));
  const format = isOverridden ? sniffedFormat : namedFormat;
  return format === "text" && isAozora(utf8, head) ? "aozora" : format;
}

async function decodeTextFile(bytes: Uint8Array, requestedEncoding: string | undefined): Promise<DecodedText> {
  const declaredEncoding = requestedEncoding ? undefined : findDeclaredEncoding(decodeHead(bytes));
  const isSupported = declaredEncoding !== undefined && (await isEncodingSupported(declaredEncoding));
  return convertToUtf8(bytes, isSupported ? declaredEncoding : requestedEncoding);
}

/**
 * Decides the format of `source`. A text file is converted to UTF-8 first, since its signature may be in any encoding.
 * With `isString`, the source is the UTF-8 of a caller's string: it is not decoded, and its name is ignored.
 */
export async function detectFormat(
  source: ByteSource,
  { encoding, keepMarkup }: ReadSettings,
  { isString = false, isEntireCorpus = false } = {},
): Promise<DetectedFile> {
  const headBytes = source.read(0, HEAD_BYTES);
  const tableFormat = detectBinaryTableFormat(headBytes);
  if (getStoredKind(headBytes) || tableFormat === "npy") return { format: "result", content: source, encoding: null };
  if (tableFormat) return { format: tableFormat, content: source, encoding: null };
  const namedFormat = isString ? "text" : getFormatByName(source.name);
  const binaryFormat =
    isString || source.size === 0 ? undefined : selectBinaryFormat(namedFormat, decodeHead(headBytes));
  if (binaryFormat) return { format: binaryFormat, content: source, encoding: null };

  const { utf8, ...encodingInfo } = isString
    ? { utf8: source.read(), encoding: "UTF-8", isEncodingGuessed: false }
    : await decodeTextFile(source.read(), encoding);
  let format = utf8.length === 0 ? "text" : selectTextFormat(namedFormat, utf8);
  if (keepMarkup && LIGHTWEIGHT_FORMATS.includes(format)) format = "text";
  if (!isString && !isEntireCorpus && hasAmbiguousName(source.name) && isRecordList(decodeHead(utf8)))
    format = "result";
  return { format, content: createMemorySource(source.name, utf8), ...encodingInfo };
}

/** Whether `detectFormat` would find plain UTF-8 text in `bytes` under a plain-text name. This copies and loads nothing. */
export function isPlainUtf8(bytes: Uint8Array): boolean {
  const head = decodeHead(bytes);
  return (
    sniffBinaryFormat(head) === undefined &&
    sniffTextFormat(head) === "text" &&
    isUtf8Text(bytes) &&
    !isAozora(bytes, head)
  );
}
