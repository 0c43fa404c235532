// A report's tables, and their CSV download links.
import { batchChunks } from "../../formats/batches.ts";
import { encodeCsv } from "../../formats/csv.ts";
import { flattenCells, escapeControlCharacters } from "../../formats/terminal.ts";
import type { Cell, ScalarCell, Table } from "../../formats/view.ts";
import { formatCount } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { concatBytes } from "../../utils/typed-arrays.ts";
import { escapeXml } from "../../formats/xml.ts";
import { formatRounded } from "../drawing/text.ts";

const MAX_ROWS = 500;
/** This many rows are shown even if they exceed MAX_EMBEDDED_CELLS. */
const MIN_ROWS = 20;
const MAX_COLUMNS = 20;

/** Text up to this many characters stays on one line. Longer text wraps, in a column at least this wide. */
const MAX_UNWRAPPED_LENGTH = 14;
const MAX_UNWRAPPED_HEADING_LENGTH = 8;
/** In ems. At the page's full width, a wider table would need a font of under 8 pixels. */
const MAX_TABLE_WIDTH = 115;
/** Upper bounds for a character, and for a cell's padding, in ems. */
const CHARACTER_WIDTH = 0.66;
const PADDING_WIDTH = 1;

/** A table with more cells than this is not embedded as a download. */
const MAX_EMBEDDED_CELLS = 300_000;

interface BufferedTable extends Table {
  rows: Cell[][];
  isComplete: boolean;
}

/** In a result that was parsed from JSON, an array cell is a plain array, with null for NaN. */
function copyCell(cell: Cell | (number | null)[]): Cell {
  if (Array.isArray(cell)) return Float64Array.from(cell, (value) => value ?? NaN);
  return ArrayBuffer.isView(cell) ? cell.slice() : cell;
}

/** Copies the rows that a page can embed. The table is iterated once, since it may be a generator of far more. */
export function bufferTable({ header, rows }: Table): BufferedTable {
  const bufferedRows: Cell[][] = [];
  for (const row of rows) {
    if (bufferedRows.length >= MIN_ROWS && bufferedRows.length * header.length > MAX_EMBEDDED_CELLS)
      return { header, rows: bufferedRows, isComplete: false };
    bufferedRows.push(row.map(copyCell));
  }
  return { header, rows: bufferedRows, isComplete: true };
}

/** The link needs no script. The byte-order mark tells Excel that the file is UTF-8. */
export function renderCsvLink(name: string, table: BufferedTable): string {
  if (!table.isComplete) return "<span>The data are too large for this page. Write them with -o FILE.csv.</span>";
  const base64 = concatBytes([...batchChunks(["\uFEFF", ...encodeCsv(table)])].flat()).toBase64();
  return `<a download="${escapeXml(name)}.csv" href="data:text/csv;base64,${base64}">Data (CSV)</a>`;
}

function formatCell(cell: ScalarCell): string {
  return typeof cell === "number" ? formatRounded(cell) : escapeControlCharacters(cell ?? "");
}

function renderCell(cell: ScalarCell): string {
  const text = escapeXml(formatCell(cell));
  return typeof cell === "number"
    ? `<td class="number" data-value="${cell}">${text}</td>`
    : `<td><bdi>${text}</bdi></td>`;
}

/** Returns the width in ems below which a column would break a number or a short text. */
function computeMinColumnWidth(name: string, cells: ScalarCell[]): number {
  const lengths = [name.slice(0, MAX_UNWRAPPED_HEADING_LENGTH), ...cells].map((cell) =>
    Math.min(formatCell(cell).length, typeof cell === "number" ? Infinity : MAX_UNWRAPPED_LENGTH),
  );
  return Math.ceil(Math.max(...lengths) * CHARACTER_WIDTH + PADDING_WIDTH);
}

/** No table scrolls or is clipped: long text wraps, and the font shrinks until the columns' minimum widths fit. */
export function renderTable({ header, rows, isComplete }: BufferedTable): string {
  const candidateRows = rows.slice(0, MAX_ROWS).map((row) => flattenCells(row, MAX_COLUMNS));
  const candidateColumns = header.slice(0, MAX_COLUMNS).map((name, column) => {
    const cells = candidateRows.map((row) => row[column]);
    const width = computeMinColumnWidth(name, cells);
    const className = cells.some((cell) => typeof cell === "number") ? ' class="number"' : "";
    return {
      width,
      heading: `<th scope="col"${className} style="min-width: ${width - PADDING_WIDTH}em">${escapeXml(formatCell(name))}</th>`,
    };
  });
  let tableWidth = 0;
  const columns = candidateColumns.filter(({ width }) => (tableWidth += width) <= MAX_TABLE_WIDTH);
  const visibleRows = candidateRows.map((row) => row.slice(0, columns.length));
  const isTruncated = !isComplete || visibleRows.length < rows.length || columns.length < header.length;
  return [
    isTruncated
      ? `<p class="caption">The first ${formatCount(visibleRows.length, "row")} and ${formatCount(columns.length, "column")}.</p>`
      : "",
    `<div class="table"><table style="font-size: min(100cqw / ${sum(columns.map(({ width }) => width))}, 0.85rem)">`,
    `<thead><tr>${columns.map(({ heading }) => heading).join("")}</tr></thead><tbody>`,
    ...visibleRows.map((row) => `<tr>${row.map(renderCell).join("")}</tr>`),
    "</tbody></table></div>",
  ].join("\n");
}
