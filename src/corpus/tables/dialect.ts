// Detects the delimiter of a text table, and converts its quoting to that of RFC 4180, which is all that Papa parses.
import Papa from "papaparse";
import { decodeLatin1, decodeUtf8, encodeUtf8, findBytes } from "#platform";
import { decodeHead } from "../decoding/signatures.ts";
import { isNonBlank } from "./cells.ts";

/** In order of preference, since a table with decimal commas also splits evenly at its commas. */
export const DELIMITERS = ["\t", ";", ","];
export const SAMPLE_ROW_COUNT = 40;
const DELIMITER_SAMPLE_BYTES = 2 ** 21;
const QUOTATION_MARK = 0x22;
const BACKSLASH = 0x5c;
/** The start of what R's write.table writes by default. With one column, the header is a single cell. */
const R_TABLE_PATTERN = /^\s*"(?:[^"\n\\]|\\.)*"( "|\s*\n"(?:[^"\n\\]|\\.)*" \d)/;

export interface DelimitedText {
  utf8: Uint8Array;
  delimiter: string;
}

/** Returns the source of a RegExp for a quoted cell at the start of a line or after one of `delimiters`. */
export function buildQuotedCellPattern(delimiters: string): string {
  return `(?<=^|[\\r\\n${delimiters}])"[^"]*(?:""[^"]*)*"`;
}

/** Returns the number of tabs in each non-blank line, from the first that has one. */
function countTabs(lines: readonly string[]): number[] {
  const tabCounts = lines.filter(isNonBlank).map((line) => line.split("\t").length - 1);
  return tabCounts.slice(tabCounts.findIndex((tabCount) => tabCount > 0));
}

function isRectangular(tabCounts: readonly number[]): boolean {
  return tabCounts.length > 1 && tabCounts.every((tabCount) => tabCount > 0 && tabCount === tabCounts[0]);
}

/** Returns the delimiter with which the largest fraction of rows have equal width. A title row misleads Papa's detection. */
function detectDelimiter(utf8: Uint8Array, candidates: readonly string[]): string {
  const burrowsHeader = /^_text([,;\t])_/.exec(decodeLatin1(utf8, 0, 7));
  if (burrowsHeader) return burrowsHeader[1];
  if (R_TABLE_PATTERN.test(decodeHead(utf8))) return " ";
  const head = decodeLatin1(utf8, 0, DELIMITER_SAMPLE_BYTES);
  // The quotation marks of a TSV file need not be balanced.
  const lines = head.split("\n", SAMPLE_ROW_COUNT).slice(0, -1);
  if (lines[0]?.includes("\t") && isRectangular(countTabs(lines))) return "\t";
  const sample = head.replace(new RegExp(buildQuotedCellPattern(candidates.join("")), "g"), (cell) =>
    cell === '""' ? "" : "quoted",
  );
  const scores = candidates.map((delimiter) => {
    const { data: rows } = Papa.parse<string[]>(sample, { delimiter, preview: SAMPLE_ROW_COUNT });
    const widths = rows.filter((cells) => cells.some(isNonBlank)).map(({ length }) => length);
    const getFraction = (width: number): number =>
      widths.filter((rowWidth) => rowWidth === width).length / widths.length;
    return Math.max(0, ...widths.filter((width) => width > 1).map(getFraction));
  });
  const maxScore = Math.max(...scores);
  return maxScore > 0 ? candidates[scores.indexOf(maxScore)] : ",";
}

/** Returns "malformed" if a cell starts with a quotation mark without being quoted, or else whether any spans lines. */
function classifyQuotes(text: string, delimiter: string): "malformed" | "multiline" | "inline" {
  const boundary = `[\\r\\n${delimiter}]`;
  const pattern = new RegExp(`"(?<=(?:^|${boundary})")(?:[^"]*(?:""[^"]*)*"(?= *(?:${boundary}|$)))?`, "g");
  let isMultiline = false;
  for (const [cell] of text.matchAll(pattern)) {
    if (cell.length === 1) return "malformed";
    isMultiline ||= /[\r\n]/.test(cell);
  }
  return isMultiline ? "multiline" : "inline";
}

/** R's write.table escapes a quotation mark with a backslash. */
function convertBackslashEscapes(text: string): string {
  return text.replace(/\\(["\\])/g, (_, character: string) => (character === '"' ? '""' : character));
}

/**
 * IANA's TSV has no quoting, but spreadsheets, R and pandas quote in it. Quotation marks are text if they are not valid
 * quoting, or if they would join lines that are each a complete row.
 */
function convertQuotes(text: string, delimiter: string): string {
  const quoting = classifyQuotes(text, delimiter);
  if (quoting === "inline") return text;
  if (quoting === "malformed" && /^\s*"/.test(text)) {
    const convertedText = convertBackslashEscapes(text);
    if (classifyQuotes(convertedText, delimiter) !== "malformed") return convertedText;
  }
  if (delimiter !== "\t") return text;
  const tabCounts = countTabs(text.split(/[\r\n]+/));
  if (quoting === "malformed" ? tabCounts.includes(0) : !isRectangular(tabCounts)) return text;
  return text.replace(/(?<=^|[\t\r\n])"[^\t\r\n]*/g, (cell) => `"${cell.replaceAll('"', '""')}"`);
}

export function openDelimitedText(utf8: Uint8Array, candidates = DELIMITERS): DelimitedText {
  const delimiter = detectDelimiter(utf8, candidates);
  const needsCheck = findBytes(utf8, delimiter === "\t" ? QUOTATION_MARK : BACKSLASH) >= 0;
  if (!needsCheck) return { utf8, delimiter };
  const text = decodeUtf8(utf8);
  const convertedText = delimiter === " " ? convertBackslashEscapes(text) : convertQuotes(text, delimiter);
  return { utf8: convertedText === text ? utf8 : encodeUtf8(convertedText), delimiter };
}
