// A table for \input in a LaTeX document, with the rules of the package booktabs.
import { LimitError } from "../utils/errors.ts";
import { formatInteger } from "../utils/format.ts";
import { escapeControlCharacters, flattenCells } from "./terminal.ts";
import type { Chunks, ScalarCell, Table } from "./view.ts";

const MAX_COLUMN_COUNT = 100;
const MAX_ROW_COUNT = 10_000;
/** A longer table is a longtable, which continues on further pages. */
const MAX_SINGLE_PAGE_ROW_COUNT = 40;
const MAX_DECIMAL_COUNT = 8;

const COMMANDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  // babel makes this a shorthand in several languages, and the default font encoding has no command for it.
  '"': "\\texttt{\\char34}",
  // At the start of a row these would be arguments of the preceding \\.
  "[": "{[}",
  "*": "{*}",
};

function escapeLatex(text: string): string {
  return (
    escapeControlCharacters(text)
      .replace(/[\\^~<>|`"[*{}$&#_%]/g, (character) => COMMANDS[character] ?? `\\${character}`)
      // TeX would join these pairs into dashes and quotation marks.
      .replace(/([-',])(?=\1)/g, "$1\\kern0pt{}")
      // TeX would drop these spaces, which are significant in a character n-gram.
      .replace(/^ | $|(?<= ) /g, "\\textvisiblespace{}")
  );
}

/** Returns 0 for integers. Otherwise it is enough decimals for three digits of the median magnitude, and at least one. */
function chooseDecimalCount(values: number[]): number {
  if (values.every(Number.isInteger)) return 0;
  const magnitudes = Float64Array.from(values.filter(Boolean), Math.abs).sort();
  const exponent = Math.floor(Math.log10(magnitudes[magnitudes.length >> 1]));
  return Math.max(1, Math.min(MAX_DECIMAL_COUNT, 2 - exponent));
}

function formatCell(cell: ScalarCell, decimalCount: number): string {
  if (typeof cell !== "number") return escapeLatex(cell ?? "");
  if (!Number.isFinite(cell)) return Number.isNaN(cell) ? "" : `$${cell < 0 ? "-" : ""}\\infty$`;
  const digits = Math.abs(cell).toFixed(decimalCount);
  return cell < 0 && Number(digits) > 0 ? `$-$${digits}` : digits;
}

function createSizeError(limit: number, noun: string): LimitError {
  return new LimitError(
    `A LaTeX table has at most ${formatInteger(limit)} ${noun}, and this result has more. Write it as .csv.`,
  );
}

/** Numbers are right-aligned, with the same number of decimals throughout a column. */
export function encodeLatex({ header, rows }: Table): Chunks {
  if (header.length > MAX_COLUMN_COUNT) throw createSizeError(MAX_COLUMN_COUNT, "columns");
  const cells = Iterator.from(rows)
    .take(MAX_ROW_COUNT + 1)
    .map((row) => flattenCells(row, MAX_COLUMN_COUNT))
    .toArray();
  if (cells.length > MAX_ROW_COUNT) throw createSizeError(MAX_ROW_COUNT, "rows");
  const numbersByColumn = header.map((_, column) =>
    cells.map((row) => row[column]).filter((cell): cell is number => Number.isFinite(cell)),
  );
  const decimalCounts = numbersByColumn.map(chooseDecimalCount);
  const formatRow = (row: ScalarCell[]): string =>
    `${decimalCounts.map((decimalCount, column) => formatCell(row[column], decimalCount)).join(" & ")} \\\\`;
  const isLong = cells.length > MAX_SINGLE_PAGE_ROW_COUNT;
  const environment = isLong ? "longtable" : "tabular";
  return [
    `% Needs \\usepackage{booktabs${isLong ? ",longtable" : ""}}`,
    `\\begin{${environment}}{${numbersByColumn.map(({ length }) => (length > 0 ? "r" : "l")).join("")}}`,
    "\\toprule",
    formatRow(header),
    "\\midrule",
    ...(isLong ? ["\\endhead"] : []),
    ...cells.map(formatRow),
    "\\bottomrule",
    `\\end{${environment}}`,
  ].map((line) => `${line}\n`);
}
