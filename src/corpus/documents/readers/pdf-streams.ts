// Verifies the checksums of a PDF's compressed streams (ISO 32000-1, section 7.4.4). PDF.js ignores them, and returns
// wrong or fewer words if a corrupt stream can still be parsed.
import { decodeLatin1, decompressBytes } from "#platform";
import { MAX_INFLATED_FILE_BYTES } from "../../limits.ts";

/** The end of a stream's dictionary, and the keyword before its data. */
const STREAM_START_PATTERN = />>\s*stream\r?\n/g;
const DEFLATE_FILTER_PATTERN = /\/Filter\s*\[?\s*\/FlateDecode/;
const IMAGE_PATTERN = /\/Subtype\s*\/Image\b/;
const ATTACHMENT_PATTERN = /\/Type\s*\/EmbeddedFile\b/;
/** The length of a stream, or the number of the object that holds it. */
const LENGTH_PATTERN = /\/Length\s+(\d+)(\s+\d+\s+R)?/;
const MAX_DICTIONARY_BYTES = 1024;

function isValidStream(data: Uint8Array): boolean {
  // An empty stream may be marked as compressed, and contain only the line break before `endstream`.
  if (data.length <= "\r\n".length) return true;
  try {
    // Some writers omit the checksum, which `decompressBytes` accepts.
    return decompressBytes("deflate", data, MAX_INFLATED_FILE_BYTES) !== undefined;
  } catch {
    return false;
  }
}

/** Returns Infinity if the length is not found in the uncompressed `content` of the file. */
function getStreamLength(dictionary: string, content: string): number {
  const [, value, reference] = LENGTH_PATTERN.exec(dictionary) ?? [];
  return Number(
    (reference ? new RegExp(String.raw`\s${value}\s+\d+\s+obj\s*(\d+)`).exec(content)?.[1] : value) ?? Infinity,
  );
}

/** Whether a stream that may affect the text fails to decompress. This is also true for an encrypted file. */
export function hasCorruptStream(pdf: Uint8Array): boolean {
  const content = decodeLatin1(pdf);
  let streamEnd = 0;
  for (const { index, 0: marker } of content.matchAll(STREAM_START_PATTERN)) {
    if (index < streamEnd) continue;
    const precedingText = content.slice(Math.max(streamEnd, index - MAX_DICTIONARY_BYTES), index);
    const dictionary = precedingText.slice(precedingText.lastIndexOf("obj") + 1);
    // An attached PDF may contain streams of its own.
    const isAttachment = ATTACHMENT_PATTERN.test(dictionary);
    streamEnd = content.indexOf("endstream", index + (isAttachment ? getStreamLength(dictionary, content) : 0));
    if (streamEnd < 0) return false;
    const canAffectText = DEFLATE_FILTER_PATTERN.test(dictionary) && !isAttachment && !IMAGE_PATTERN.test(dictionary);
    if (canAffectText && !isValidStream(pdf.subarray(index + marker.length, streamEnd))) return true;
  }
  return false;
}
