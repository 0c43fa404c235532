// Conversion to UTF-8. The detector and the codecs are loaded only for bytes that are not UTF-8 already.
import { decodeUtf8, findBytes, isUtf8 } from "#platform";
import { UsageError } from "../../utils/errors.ts";
import { assertParsableSize } from "../limits.ts";
import { decodeHead, findByteOrderMark } from "./signatures.ts";

/** Binary content is looked for in this many leading bytes, as in Git. */
const BINARY_CHECK_BYTES = 8000;

export interface DecodedText {
  utf8: Uint8Array;
  encoding: string;
  isEncodingGuessed: boolean;
}

/** UTF-16 without a byte order mark can be valid UTF-8, but it has zero bytes. ISO-2022-JP has the sequence ESC $. */
export function isUtf8Text(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, BINARY_CHECK_BYTES);
  const escapeIndex = findBytes(head, 0x1b);
  return isUtf8(bytes) && findBytes(head, 0) < 0 && !(escapeIndex >= 0 && head[escapeIndex + 1] === 0x24);
}

export async function isEncodingSupported(name: string): Promise<boolean> {
  return (await import("iconv-lite")).encodingExists(name);
}

/** Validates the `encoding` option. */
export async function assertEncodingSupported(name: string | undefined): Promise<void> {
  if (name === undefined || (await isEncodingSupported(name))) return;
  throw new UsageError(
    `\`encoding\` expects an encoding such as windows-1252, windows-1251 or utf-16le, but got "${name}".`,
  );
}

/** Returns valid UTF-8 unchanged. For other bytes, a byte order mark decides, then `declaredEncoding`, then detection. */
export async function convertToUtf8(bytes: Uint8Array, declaredEncoding?: string): Promise<DecodedText> {
  if (isUtf8Text(bytes)) return { utf8: bytes, encoding: "UTF-8", isEncodingGuessed: false };
  const knownEncoding = findByteOrderMark(decodeHead(bytes)) ?? declaredEncoding;
  const encoding = knownEncoding ?? (await import("./detect-encoding.ts")).detectEncoding(bytes);
  const { createBinaryError, transcodeToUtf8 } = await import("./transcode.ts");
  if (encoding === null) throw createBinaryError();
  const utf8 = transcodeToUtf8(bytes, encoding, BINARY_CHECK_BYTES);
  return { utf8, encoding, isEncodingGuessed: knownEncoding === undefined && !/^UTF-(16|32)/i.test(encoding) };
}

/** Converts a whole file to UTF-8 without a byte order mark. Throws a LimitError if it is too large to parse. */
export async function decodeForParsing(bytes: Uint8Array, declaredEncoding?: string): Promise<Uint8Array> {
  assertParsableSize(bytes.length);
  const { utf8 } = await convertToUtf8(bytes, declaredEncoding);
  return utf8.subarray(decodeUtf8(utf8, 0, 3) === "\uFEFF" ? 3 : 0);
}
