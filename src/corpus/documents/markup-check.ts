// Finds plain text that is largely a markup language without a reader. Its tags would be counted as words.
import { type ByteSource, decodeLatin1, decodeUtf8, encodeUtf8, encodeUtf8Into, findBytes } from "#platform";
import { InputError } from "../../utils/errors.ts";

/** A longer file is judged by `SAMPLE_COUNT` evenly spaced samples. */
const SAMPLE_BYTES = 2 ** 12;
const SAMPLE_COUNT = 4;
const MIN_MATCH_COUNT = 2;
/** Fewer matches than this may be stray ones in a short text, and must cover `FEW_MATCHES_MIN_FRACTION`. */
const MANY_MATCHES_COUNT = 5;
const FEW_MATCHES_MIN_FRACTION = 0.1;
/** The first message of a log starts within this many bytes. */
const HEAD_BYTES = 256;
const ESCAPE = 0x1b;
const BACKSLASH = 0x5c;
const LINE_FEED = 0x0a;
const UTF8_BOM = "\xef\xbb\xbf";

interface MarkupKind {
  name: string;
  /** The pattern is tested only if the sample has these bytes, so that most prose is never decoded. */
  marker: Uint8Array;
  pattern: RegExp;
  /** The fraction of the bytes that the matches must cover. */
  minFraction: number;
  /** If the length of a match is limited, so is the fraction that a number of markers can cover. */
  maxMatchLength?: number;
}

// The angle brackets of an editor's supplement, as in "arma <et> virum", match none of these tags.
const TAG_PATTERN =
  /<\/[a-z][\w.:-]*>|<[a-z][\w.:-]*(?:\s+[\w:-]+\s*=[^<>]*| ?\/)>|<([a-z][\w.:-]*)>(?=[^<]*<\/\1>)|<br>|^<(?:p|[a-z] [^<>\n]+)>/gim;
const STAMP = String.raw`\d\d?:\d\d(?::\d\d)?(?:\W{0,3}[ap]\.?m\.?)?`;
const DATE = String.raw`\d{1,4}[./-]\d\d?[./-]\d{1,4}\.?,? ?T?`;
/** A time and a speaker at the start of a line, a line with a speaker and a date and time, or the times of a subtitle.
 * A bare "10:15 He said:" is a Bible verse. */
const CHAT_PATTERN = new RegExp(
  String.raw`^\W{0,4}(?:(?:${DATE}${STAMP}|[[(]${STAMP}[\])]|\d\d:\d\d:\d\d)[\])]?[ \t-]+(?:[^\s:]+(?: [^\s:]+){0,3}:|\S+\t)|${STAMP}[\])]? <[^<>\n]+>|(?:${DATE})${STAMP}[\])]? <[^<>\n]+>|[^\s:]{1,40}(?: [^\s:]{1,40}){0,3} \[?${DATE}${STAMP}\]?$|[\d:,.]+ --> [\d:,.]+)`,
  "gim",
);

const MARKUP_KINDS: MarkupKind[] = [
  { name: "SGML or HTML tags", marker: encodeUtf8("<"), pattern: TAG_PATTERN, minFraction: 0.05 },
  // "&c;" is an old abbreviation.
  {
    name: "character entities",
    marker: encodeUtf8("&"),
    pattern: /&(?!c;)(?:[a-z][a-z\d]*|#\d+|#x[\da-f]+);/gi,
    minFraction: 0.03,
  },
  {
    name: "LaTeX commands",
    marker: encodeUtf8("\\"),
    pattern: /\\(?:[a-z]{2,}\*?[{[]|(?:item|par|noindent)\b)/g,
    minFraction: 0.02,
  },
  {
    name: "wiki or forum markup",
    marker: encodeUtf8("["),
    pattern: /\[\[[^\][|\n]+\|[^\][\n]+\]\]|\{\{[^{}]+\}\}|\[\/[a-z]+\]|\[(?:url|quote|color|size)=[^\][\n]+\]/g,
    minFraction: 0.05,
  },
  // As in "late_JJ", and in the Brown Corpus's "late/jj".
  {
    name: "part-of-speech tags",
    marker: encodeUtf8("_"),
    pattern: /_[A-Z][A-Z\d$]{1,5}(?=\s)/g,
    minFraction: 0.2,
    maxMatchLength: 7,
  },
  {
    name: "part-of-speech tags",
    marker: encodeUtf8("/"),
    pattern: /\/[a-z][a-z$-]{1,5}(?=[ \t])/gi,
    minFraction: 0.2,
    maxMatchLength: 7,
  },
  { name: "URLs", marker: encodeUtf8("://"), pattern: /https?:\/\/\S+/g, minFraction: 0.5 },
];

/** These prove the format of the whole file. An epistolary novel has "From:" and "Subject:", but no address with them. */
const MAIL_HEADER_PATTERN =
  /^(?:From \S+ .*\s+)?(?=[\w-]+:.*\r?\n[ \t\w])(?:(?:[\w-]+:|[ \t]).*\r?\n)*?(?:From:.*\S@\S|Sent:.*\d:\d\d|(?:Message-ID|Received|Return-Path|MIME-Version|Content-T[\w-]+|Newsgroups|Delivered-To):)/i;
const LATEX_PREAMBLE_PATTERN = /^\s*\\(?:documentclass|usepackage|begin\{document\})/m;

function isCovered(sample: string, pattern: RegExp, minFraction: number): boolean {
  const matches = sample.match(pattern) ?? [];
  const fraction = matches.join("").length / sample.length;
  if (matches.length < MANY_MATCHES_COUNT && fraction < FEW_MATCHES_MIN_FRACTION) return false;
  return matches.length >= MIN_MATCH_COUNT && fraction >= minFraction;
}

let sampleBuffer: Uint8Array | undefined;

/** The result may be a view of a buffer that the next call overwrites. */
function readSample(text: ByteSource, start: number, end: number): Uint8Array {
  if (end - start <= SAMPLE_COUNT * SAMPLE_BYTES) return text.read(start, end - start);
  const stride = Math.floor((end - start - SAMPLE_BYTES) / (SAMPLE_COUNT - 1));
  // A line feed separates the passages.
  sampleBuffer ??= new Uint8Array(SAMPLE_COUNT * (SAMPLE_BYTES + 1) - 1).fill(LINE_FEED);
  for (let index = 0; index < SAMPLE_COUNT; index++)
    sampleBuffer.set(text.read(start + index * stride, SAMPLE_BYTES), index * (SAMPLE_BYTES + 1));
  return sampleBuffer;
}

/** Removes a byte order mark and leading whitespace. */
function trimSample(sample: Uint8Array): Uint8Array {
  let start = decodeLatin1(sample, 0, UTF8_BOM.length) === UTF8_BOM ? UTF8_BOM.length : 0;
  while (start < sample.length && String.fromCharCode(sample[start]).trim() === "") start++;
  return sample.subarray(start);
}

function hasEnoughMarkers(sample: Uint8Array, { marker, minFraction, maxMatchLength = Infinity }: MarkupKind): boolean {
  const minCount = Math.max(1, Math.floor((minFraction * sample.length) / maxMatchLength));
  for (let count = 0, index = -1; count < minCount; count++)
    if ((index = findBytes(sample, marker, index + 1)) < 0) return false;
  return true;
}

/** Returns the name of the markup that makes up much of `text` from `start` to `end`, if there is one. */
export function findMarkup(text: ByteSource, start = 0, end = text.size): string | undefined {
  const sample = trimSample(readSample(text, start, end));
  let decodedSample: string | undefined;
  const decodeSample = (): string => (decodedSample ??= decodeLatin1(sample));
  const head = decodeLatin1(sample, 0, HEAD_BYTES);
  if (head.includes(":")) {
    if (/^(?:From |[\w-]+(?::|$))/i.test(head) && MAIL_HEADER_PATTERN.test(decodeSample())) return "mail headers";
    if (/\d:\d\d/.test(head) && isCovered(decodeSample(), CHAT_PATTERN, 0.05))
      return "the time stamps of a chat or of subtitles";
  }
  if (findBytes(sample, BACKSLASH) >= 0 && LATEX_PREAMBLE_PATTERN.test(decodeSample())) return "LaTeX commands";
  return MARKUP_KINDS.find(
    (kind) => hasEnoughMarkers(sample, kind) && isCovered(decodeSample(), kind.pattern, kind.minFraction),
  )?.name;
}

/** Throws if `findMarkup` has returned a name. */
export function assertNoMarkup(markupName: string | undefined): void {
  if (markupName === undefined) return;
  throw new InputError(
    `it has ${markupName}, which would be counted as words. Remove them, or set \`keepMarkup\` to count the file as it is`,
  );
}

/** Removes the color codes and other control sequences of a terminal (ECMA-48) in place, and returns the shortened view. */
export function removeTerminalCodes(utf8: Uint8Array): Uint8Array {
  if (findBytes(utf8, ESCAPE) < 0) return utf8;
  // oxlint-disable-next-line no-control-regex -- each sequence starts with ESC
  const text = decodeUtf8(utf8).replace(/\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-B])/g, "");
  return utf8.subarray(0, encodeUtf8Into(text, utf8));
}
