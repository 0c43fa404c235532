// Delimited text, as spreadsheets and R write it.
import Papa from "papaparse";
import { decodeUtf8 } from "#platform";
import { InputError } from "../../utils/errors.ts";
import { unescapeFormula } from "../formula-escape.ts";
import { normalizeKey } from "../names.ts";
import type { Fields } from "../types.ts";
import { isMissing, isNonBlank } from "./cells.ts";
import { buildQuotedCellPattern, type DelimitedText, openDelimitedText, SAMPLE_ROW_COUNT } from "./dialect.ts";
import { createTextSample, type TableSample } from "./sample.ts";

const INITIAL_SAMPLE_BYTES = 2 ** 16;

export interface Row {
  cells: string[];
  /** As a spreadsheet shows it: from 1, and counting blank rows. */
  rowNumber: number;
}

/** Papa accepts one kind of line ending, and concatenated files may have several. Quoted cells are not changed. */
function normalizeLineEndings(text: string, delimiter: string): string {
  if (!text.includes("\r")) return text;
  const pattern = new RegExp(`(${buildQuotedCellPattern(delimiter)})|\\r+\\n?`, "g");
  return text.replace(pattern, (_, quotedCell?: string) => quotedCell ?? "\n");
}

/** Calls `onRow` with each non-blank row, until it returns false. With `isTruncated`, quoting errors are ignored. */
export function forEachRow(text: string, delimiter: string, onRow: (row: Row) => unknown, isTruncated = false): void {
  let rowNumber = 0;
  Papa.parse<string[]>(normalizeLineEndings(text, delimiter), {
    delimiter,
    newline: "\n",
    step({ data: cells, errors }, parser) {
      rowNumber++;
      if (errors.length > 0 && !isTruncated)
        throw new InputError(`row ${rowNumber} has a quotation mark that is not closed or not doubled`);
      if (cells.some(isNonBlank) && onRow({ cells, rowNumber }) === false) parser.abort();
    },
  });
}

/** R's write.table quotes its headings, and writes none for the row names. This adds an empty one, in place. */
function restoreCorner(rows: Row[], utf8: Uint8Array): Row[] {
  const [header, ...dataRows] = rows;
  const isQuoted = decodeUtf8(utf8, 0, 1) === '"' && dataRows.length > 0;
  if (
    isQuoted &&
    dataRows.every(({ cells }) => cells.length === header.cells.length + 1 && isNonBlank(cells[0])) &&
    dataRows.some(({ cells }) => isNonBlank(cells.at(-1)!))
  )
    header.cells.unshift("");
  return rows;
}

/** Returns the non-blank rows, with their cells untrimmed. */
export function parseRows(content: Uint8Array): Row[] {
  const { utf8, delimiter } = openDelimitedText(content);
  const rows: Row[] = [];
  forEachRow(decodeUtf8(utf8), delimiter, (row) => rows.push(row));
  return restoreCorner(rows, utf8);
}

/** Returns the first `SAMPLE_ROW_COUNT` non-blank rows, without decoding all of a large file. */
export function sampleRows({ utf8, delimiter }: DelimitedText): Row[] {
  for (let byteCount = INITIAL_SAMPLE_BYTES; ; byteCount *= 8) {
    const rows: Row[] = [];
    const isTruncated = byteCount < utf8.length;
    forEachRow(decodeUtf8(utf8, 0, byteCount), delimiter, (row) => rows.push(row) <= SAMPLE_ROW_COUNT, isTruncated);
    if (!isTruncated || rows.length > SAMPLE_ROW_COUNT) return rows.slice(0, SAMPLE_ROW_COUNT);
  }
}

/** The header is the first row that fills more than half of the table's width. A title or a note does not. */
export function findHeaderIndex(rows: readonly Row[]): number {
  const cellCounts = rows.slice(0, SAMPLE_ROW_COUNT).map(({ cells }) => cells.filter(isNonBlank).length);
  const maxCellCount = Math.max(...cellCounts);
  return cellCounts.findIndex((cellCount) => cellCount > maxCellCount / 2);
}

/** Returns the header and the first rows below it. */
export function sampleDelimitedText(content: Uint8Array): TableSample {
  const text = openDelimitedText(content);
  const rows = restoreCorner(sampleRows(text), text.utf8);
  return createTextSample(rows.slice(findHeaderIndex(rows)).map(({ cells }) => cells));
}

/** Converts the rows below a header to records. Columns without a heading are omitted, and a missing value is "". */
export function toRecords([header, ...rows]: readonly Row[]): Fields[] {
  const headings = header.cells.map((cell) => unescapeFormula(cell.trim()));
  const seenHeadings = new Set<string>();
  const duplicateHeading = headings.find((heading) => heading && seenHeadings.size === seenHeadings.add(heading).size);
  if (duplicateHeading) throw new InputError(`two columns have the heading "${duplicateHeading}". Rename one`);
  const columns = [...headings.entries()]
    .filter(([, heading]) => heading)
    .map(([index, heading]) => ({ index, heading, isName: /^(id|name|file)$/.test(normalizeKey(heading)) }));
  return rows.map(({ cells, rowNumber }) => {
    if (cells.slice(headings.length).some(isNonBlank))
      throw new InputError(
        `row ${rowNumber} has more cells than the header. Quote any cell that contains the delimiter`,
      );
    return Object.fromEntries(
      columns.map(({ index, heading, isName }) => {
        const cell = (cells[index] ?? "").trim();
        return [heading, isMissing(cell) && !isName ? "" : unescapeFormula(cell)];
      }),
    );
  });
}
