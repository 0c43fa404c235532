// Tables and sparklines for a terminal.
import { formatFlag } from "../options/flags.ts";
import { formatCount } from "../utils/format.ts";
import { sum } from "../utils/lists.ts";
import type { Cell, ScalarCell, Table } from "./view.ts";

const MAX_PREVIEW_ROWS = 60;
const MAX_PREVIEW_COLUMNS = 12;
const MIN_PREVIEW_COLUMNS = 3;

/** Latin, Greek and Cyrillic letters, punctuation, mathematical signs and box drawing: each is one column wide. */
const SINGLE_WIDTH_PATTERN = /^[ -\u02FF\u0370-\u0482\u2010-\u2027\u2190-\u22FF\u2500-\u259F]*$/;
const NUMERIC_PATTERN = /^[-+\d.,e%]*$/;

/** Escapes control characters as `\x1b`, so that user-supplied text cannot send escape sequences to the terminal. */
export function escapeControlCharacters(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

function formatCell(cell: ScalarCell): string {
  if (typeof cell !== "number") return escapeControlCharacters(cell ?? "");
  if (Number.isInteger(cell)) return String(cell);
  return Math.abs(cell) < 0.001 ? cell.toExponential(2) : cell.toFixed(4);
}

/** Formats rows as aligned columns under `header`. A column of numbers or numeric strings is right-aligned. */
export async function alignColumns(
  header: string[],
  rows: ScalarCell[][],
  rightAlignedColumns: number[] = [],
): Promise<string> {
  const lines = [header, ...rows].map((row) => header.map((_, column) => formatCell(row[column])));
  // string-width takes longer to load than a small job takes to run.
  const getDisplayWidth = lines.flat().every((text) => SINGLE_WIDTH_PATTERN.test(text))
    ? (text: string): number => text.length
    : (await import("string-width")).default;
  const columns = header.map((_, column) => ({
    width: lines.reduce((width, line) => Math.max(width, getDisplayWidth(line[column])), 1),
    isRightAligned:
      rightAlignedColumns.includes(column) || lines.slice(1).every((line) => NUMERIC_PATTERN.test(line[column])),
  }));
  const padCell = (text: string, column: number): string => {
    const padding = " ".repeat(columns[column].width - getDisplayWidth(text));
    return columns[column].isRightAligned ? padding + text : text + padding;
  };
  return lines.map((line) => `${line.map(padCell).join("  ").replace(/ +$/, "")}\n`).join("");
}

/** Returns the first `maxCount` cells of a row, with each array expanded to one cell per element. */
export function flattenCells(row: Cell[], maxCount: number): ScalarCell[] {
  return row
    .flatMap((cell) => (ArrayBuffer.isView(cell) ? [...cell.subarray(0, maxCount)] : [cell]))
    .slice(0, maxCount);
}

/** Formats the first rows of a table and the columns that fit in `terminalWidth`, with a note if any are omitted. */
export async function formatTablePreview({ header, rows }: Table, terminalWidth: number): Promise<string> {
  const visibleRows: ScalarCell[][] = [];
  let hasMoreRows = false;
  for (const row of rows) {
    hasMoreRows = visibleRows.length === MAX_PREVIEW_ROWS;
    if (hasMoreRows) break;
    visibleRows.push(flattenCells(row, MAX_PREVIEW_COLUMNS));
  }
  let columnCount = Math.min(header.length, MAX_PREVIEW_COLUMNS) + 1;
  let text: string;
  do {
    columnCount--;
    text = await alignColumns(header.slice(0, columnCount), visibleRows);
  } while (columnCount > MIN_PREVIEW_COLUMNS && text.indexOf("\n") > terminalWidth);
  if (!hasMoreRows && columnCount === header.length) return text;
  const size = `${formatCount(visibleRows.length, "row")} and ${formatCount(columnCount, "column")}`;
  return `${text}\nThese are the first ${size}. Use -o FILE.csv or ${formatFlag("format")} csv for all of them.\n`;
}

/** Formats values between `min` and `max` as a row of bars. Adjacent values are averaged to fit in `maxWidth`. */
export function formatSparkline(values: readonly number[], maxWidth: number, min = 0, max = 1): string {
  const bars = "▁▂▃▄▅▆▇█";
  const length = Math.min(maxWidth, values.length);
  return Array.from({ length }, (_, index) => {
    const bucket = values.slice(
      Math.floor((index * values.length) / length),
      Math.floor(((index + 1) * values.length) / length),
    );
    const fraction = (sum(bucket) / bucket.length - min) / (max - min || 1);
    return bars[Math.max(0, Math.min(bars.length - 1, Math.floor(fraction * bars.length)))];
  }).join("");
}
