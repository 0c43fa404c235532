// Project Gutenberg wraps each book in a header and a license of about 3,000 words, which are not the author's.
//
//   Since 2003     Header, *** START OF ..., credits, book, *** END OF ..., license
//   Until 2001     Header with the "small print", *END*THE SMALL PRINT!, credits, book, End of ...
//   In between     Title line, header that refers to the end, credits, book, title line, "small print"
import { decodeLatin1, encodeUtf8, findBytes } from "#platform";

/** Each marker is within this distance of its end of the file. */
export const BOILERPLATE_BYTES = 2 ** 15;

const START_MARKER =
  /\*\*\* ?START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^]{0,400}?\*\*\*(?! ?END)|.*)/i;
const SMALL_PRINT_END_MARKER = /\*END[* ]+THE SMALL PRINT.*/i;
const END_MARKER =
  /\*\*\* ?END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG|^[ \t*]{0,40}(?:(?:The )?End(?: of)?|Ende diese[sr]|Fin d[eu])\s+(?:th(?:e|is)\s+)?(?:Proje[ck]?t\s+Gutenberg|E-?text\b)/im;
const TITLE_LINE_PATTERN =
  /^[^\w\n]{0,40}(?:The |A )?Project Gutenberg(?:(?:'s)? E-?(?:text|book)(?: of\b|[,:])|'s .{1,200} by | (?:of )?(?:Australia|Canada) E-?book)/im;
/** The paragraph of a header that says where the license is. */
const LICENSE_REFERENCE_PATTERN =
  /legal (?:small print|terms)[^]{0,100}?\b(?:end|after|bottom)\b[^]{0,400}?(?=\r?\n[ \t]*\r?\n|\r\r)/i;
const SMALL_PRINT_START_PATTERN =
  /^[^\w\n]{0,40}(?:More information about this book|Information about Project Gutenberg|The Legal Small Print|START\W+THE SMALL PRINT)/im;
const PARAGRAPH_PATTERN = /\s*(\S[^]{0,1000}?)(?:\r?\n[ \t]*\r?\n|\r\r|\s*$)/y;
/** Credits, notes on the transcription, and the remaining parts of a header. */
const NOTE_PATTERN =
  /Project\s+Gutenberg|\be-?texts?\b|\b(?:this|these|an?) e-?books?\b|Proofread|pgdp\.|archive\.org|copyright laws|^\W*(?:(?:Produced|Prepared|Transcribed|Scanned|Typed|Digitized)(?: and \w+)? (?:by|from)\s|Transcriber\W*s? Notes?|Note: +Images|(?:Title|Author|Release Date|Edition|Language|Character set encoding):)/i;

const PROJECT_NAMES = [encodeUtf8("Gutenberg"), encodeUtf8("GUTENBERG")];

function hasProjectName(bytes: Uint8Array): boolean {
  return PROJECT_NAMES.some((name) => findBytes(bytes, name) >= 0);
}

/** In Latin-1, string indices are byte offsets. Returns "" without decoding if `bytes` cannot contain a marker. */
function decodeForSearch(bytes: Uint8Array): string {
  return hasProjectName(bytes) ? decodeLatin1(bytes) : "";
}

function findMatchEnd(text: string, pattern: RegExp): number | undefined {
  const match = pattern.exec(text);
  return match ? match.index + match[0].length : undefined;
}

/** Returns the end of the consecutive notes from `offset`. */
function skipNotes(text: string, offset: number): number {
  for (let end = offset; ; end = PARAGRAPH_PATTERN.lastIndex) {
    PARAGRAPH_PATTERN.lastIndex = end;
    const paragraph = PARAGRAPH_PATTERN.exec(text)?.[1] ?? "";
    if (!NOTE_PATTERN.test(paragraph) || END_MARKER.test(paragraph)) return end;
  }
}

/** Returns the byte length of the header at the start of `head`, or 0. */
export function measureHeader(head: Uint8Array): number {
  const text = decodeForSearch(head.subarray(0, BOILERPLATE_BYTES));
  if (text === "") return 0;
  const markerEnd = findMatchEnd(text, START_MARKER);
  if (markerEnd !== undefined) return skipNotes(text, markerEnd);
  const smallPrintEnd = skipNotes(text, findMatchEnd(text, SMALL_PRINT_END_MARKER) ?? text.length);
  // If no book follows the small print, it is at the end of a short file.
  const rest = text.slice(smallPrintEnd).trim();
  if (rest.length > 1 && rest.search(END_MARKER) !== 0) return smallPrintEnd;
  if (text.trimStart().search(TITLE_LINE_PATTERN) !== 0) return 0;
  return skipNotes(text, findMatchEnd(text, LICENSE_REFERENCE_PATTERN) ?? 0);
}

/** Returns the byte length of the license at the end of `tail`, which does not include the header, or 0. */
export function measureLicense(tail: Uint8Array): number {
  const text = decodeForSearch(tail.subarray(-BOILERPLATE_BYTES));
  if (text === "") return 0;
  const patterns = SMALL_PRINT_END_MARKER.test(text)
    ? [END_MARKER, TITLE_LINE_PATTERN, SMALL_PRINT_START_PATTERN]
    : [END_MARKER];
  return (
    text.length -
    Math.min(text.length, ...patterns.map((pattern) => text.search(pattern)).filter((index) => index >= 0))
  );
}

export function removeBoilerplate(text: Uint8Array): Uint8Array {
  if (text.length <= BOILERPLATE_BYTES && !hasProjectName(text)) return text;
  const body = text.subarray(measureHeader(text));
  return body.subarray(0, body.length - measureLicense(body));
}
