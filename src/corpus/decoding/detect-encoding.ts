import { chardet } from "jschardet";
import { decodeUtf8, findBytes, isAscii } from "#platform";
import { concatBytes } from "../../utils/typed-arrays.ts";

const BLOCK_BYTES = 2 ** 10;
const PASSAGE_BYTES = 2 ** 8;
const MAX_EVIDENCE_BYTES = 2 ** 12;
const ESCAPE = 0x1b;
const SPACE = 0x20;
const MAX_DETECTED_BYTES = 2 ** 15;
/** These have no decoder in iconv-lite, or consist of ASCII bytes. */
const EXCLUDED_ENCODINGS =
  "cp1006 cp1026 cp1140 cp273 cp424 cp500 cp875 hz iso2022_kr johab kz1048 ptcp154 utf-7".split(" ");
const ENCODING_BY_DETECTED_NAME = new Map<string | null, string>([
  // The detector calls ASCII with a truncated last character UTF-8.
  ["utf-8", "Windows-1252"],
  // Its curly quotes may follow the bytes that the detector has read.
  ["ISO-8859-1", "Windows-1252"],
  // Code page 850 has the same lowercase letters, and adds capitals such as Á.
  ["cp437", "cp850"],
  ["MacLatin2", "MacCentEuro"],
]);
/** Another encoding forms valid UTF-8 sequences by chance, but fewer than this many per invalid one. */
const MIN_VALID_PER_INVALID = 2;

/** The detector rules out UTF-8 at the first invalid byte, which would garble a whole text that has one stray byte. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const nonAsciiText = decodeUtf8(bytes).replace(/[\0-\x7f]+/g, ""); // oxlint-disable-line no-control-regex -- ASCII
  const validCount = nonAsciiText.replaceAll("\uFFFD", "").length;
  return validCount > 0 && validCount >= MIN_VALID_PER_INVALID * (nonAsciiText.length - validCount);
}

/**
 * The detector's time is proportional to its input, and in a Latin script most of a text is ASCII, which is no evidence.
 * Returns the passages of `bytes` around its other bytes. Each ends at a space or a line end, so no character is split.
 */
function extractEvidence(bytes: Uint8Array): Uint8Array {
  // UTF-16 and ISO-2022-JP may consist of ASCII bytes.
  if (bytes.length <= MAX_EVIDENCE_BYTES || findBytes(bytes, 0) >= 0 || findBytes(bytes, ESCAPE) >= 0) return bytes;
  const passages: Uint8Array[] = [];
  for (let start = 0, end, totalBytes = 0; start < bytes.length && totalBytes < MAX_EVIDENCE_BYTES; start = end) {
    end = start + PASSAGE_BYTES;
    while (end < bytes.length && bytes[end - 1] > SPACE) end++;
    const passage = bytes.subarray(start, end);
    if (isAscii(passage)) continue;
    passages.push(passage);
    totalBytes += passage.length;
  }
  return concatBytes(passages);
}

/** Returns the most likely encoding of a file that is not valid UTF-8 text, or null if it is binary. */
export function detectEncoding(bytes: Uint8Array): string | null {
  // The detector reads only the start of its input, where an English preface would hide the text.
  let start = 0;
  while (start + 2 * BLOCK_BYTES < bytes.length && isAscii(bytes.subarray(start, start + 2 * BLOCK_BYTES)))
    start += BLOCK_BYTES;
  const input = bytes.subarray(start, start + MAX_DETECTED_BYTES);
  if (isMostlyUtf8(input)) return "UTF-8";
  const { encoding } = chardet.detect(extractEvidence(input), { excludeEncodings: EXCLUDED_ENCODINGS });
  return ENCODING_BY_DETECTED_NAME.get(encoding) ?? encoding;
}
