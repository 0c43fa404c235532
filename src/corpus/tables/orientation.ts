// Decides whether the texts of a grid are its rows or its columns.
import { InputError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";
import { normalizeKey } from "../names.ts";
import type { CorpusSettings } from "../options.ts";
import type { Fields, TableInput } from "../types.ts";
import { parseNumber } from "./cells.ts";
import { type Axis, type AxisName, getOtherAxis, type Grid } from "./grid.ts";
import { FEATURE_HEADING_PATTERN, TEXT_HEADING_PATTERN } from "./headings.ts";
import { computeValueStats } from "./packing.ts";
import type { Table } from "./table.ts";

/** `austen_emma`, `novels/emma`, `emma.txt` or quanteda's `text1`, which no word resembles. */
const TEXT_NAME_PATTERN = /[^\s_][_/][^\s_]|\.(txt|xml)$|^(text|doc)\d+$/i;
/** With a block's name, this is the heading of the column of that block's totals. */
const BLOCK_TOTAL_PREFIX = "_of ";
/** Rounded percentages may sum to slightly more than 100. */
const MAX_PERCENT_SUM = 102;
/** The sums of the texts' relative frequencies vary less than this, and those of the features more than twice as much. */
const MAX_TEXT_VARIATION = 0.25;

/** Returns the axis that passes `test`, unless both or neither do. */
function selectAxis(test: (axisName: AxisName) => boolean): AxisName | undefined {
  const axisNames = (["rows", "columns"] as const).filter(test);
  return axisNames.length === 1 ? axisNames[0] : undefined;
}

function hasTextNames({ names }: Axis): boolean {
  return names.filter((name) => TEXT_NAME_PATTERN.test(name)).length / names.length > 0.8;
}

/** Returns the coefficient of variation. */
function computeVariation(values: readonly number[]): number {
  const mean = sum(values) / values.length;
  return Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length) / Math.abs(mean);
}

/** Relative frequencies sum to about the same for each text, and by Zipf's law to very different totals for each word. */
function detectAxisByValues(grid: Grid): { textAxis: AxisName | undefined; maxColumnSum: number } {
  const stats = { rows: computeValueStats(grid.rows.vectors), columns: computeValueStats(grid.columns.vectors) };
  const isNormalized = (axisName: AxisName): boolean =>
    [1, 100].some((total) => stats[axisName].rowSums.every((rowSum) => Math.abs(rowSum / total - 1) < 1e-3));
  const variesLess = (axisName: AxisName): boolean =>
    computeVariation(stats[axisName].rowSums) < MAX_TEXT_VARIATION &&
    computeVariation(stats[getOtherAxis(axisName)].rowSums) > 2 * MAX_TEXT_VARIATION;
  const areRelative = !stats.rows.isAllInteger && !stats.rows.hasNegatives;
  return {
    textAxis: selectAxis(isNormalized) ?? (areRelative ? selectAxis(variesLess) : undefined),
    maxColumnSum: stats.columns.rowSums.reduce((a, b) => Math.max(a, b), 0),
  };
}

function detectTextAxis(grid: Grid): AxisName {
  const { rows, columns, nameHeading } = grid;
  const cornerKey = normalizeKey(nameHeading ?? "");
  if (FEATURE_HEADING_PATTERN.test(cornerKey)) return "columns";
  const labelKeys = [cornerKey, ...rows.labels.map(({ heading }) => normalizeKey(heading))];
  if (nameHeading === undefined || labelKeys.some((key) => /^(_text|_?author)$/.test(key))) return "rows";
  const namedAxis = selectAxis((axisName) => hasTextNames(grid[axisName]));
  // In stylo's layout, features such as `DET_NOUN` may look more like the names of texts than the texts do.
  if (namedAxis && !(grid.hasStyloLayout && namedAxis === "rows")) return namedAxis;
  if (TEXT_HEADING_PATTERN.test(cornerKey)) return "rows";
  const { textAxis, maxColumnSum } = detectAxisByValues(grid);
  const styloAxis = grid.hasStyloLayout && maxColumnSum <= MAX_PERCENT_SUM ? "columns" : undefined;
  const axisName = textAxis ?? namedAxis ?? styloAxis ?? grid.likelyTextAxis;
  if (axisName) return axisName;
  throw new InputError(
    `its texts may be the rows (${rows.names[0]}, …) or the columns (${columns.names[0]}, …). ` +
      'Choose with `textsIn: "rows"` or `textsIn: "columns"`',
  );
}

/** A length is an integer, so a separator before a group of three digits is not a decimal mark. */
function parseLength(cell: string): number {
  return parseNumber(cell.trim().replace(/(?<=\b\d{1,3})[.,'’\s](?=\d{3}\b)/g, ""));
}

function parseTextName({ isVerbatimName }: Grid, cell: string): string {
  const name = cell.trim();
  return name !== cell && isVerbatimName?.(cell) ? cell : name;
}

function parseTextLabels(grid: Grid, { names, labels }: Axis, row: number): TableInput["texts"][number] {
  const fields: Fields = {};
  const totals: Record<string, number> = {};
  for (const { heading, cells } of labels) {
    if (heading.startsWith(BLOCK_TOTAL_PREFIX))
      totals[heading.slice(BLOCK_TOTAL_PREFIX.length)] = parseLength(cells[row]);
    else if (heading) fields[heading] = cells[row];
  }
  const { _author: author, _work: work, _tokens: tokens, ...metadata } = fields;
  return {
    name: parseTextName(grid, names[row]),
    author,
    work,
    tokens: tokens ? parseLength(tokens) : null,
    totals: Object.keys(totals).length > 0 ? totals : undefined,
    metadata,
  };
}

/** Returns the table with a row per text. */
export function orientGrid(grid: Grid, settings: CorpusSettings): Table<NumberArray> {
  const isPreranked = grid.hasStyloLayout === true || grid.nameHeading === "_text";
  // A single numeric column is more likely to belong to a metadata table.
  if (grid.columns.names.length < (isPreranked ? 1 : 2) || grid.rows.names.length === 0) {
    throw new InputError(
      'it has neither columns of frequencies nor a column "text". Name the column of the texts with `textColumn`',
    );
  }
  const axisName = settings.textsIn ?? detectTextAxis(grid);
  const textAxis = grid[axisName];
  return {
    texts: textAxis.names.map((_, row) => parseTextLabels(grid, textAxis, row)),
    features: grid[getOtherAxis(axisName)].names,
    counts: textAxis.vectors,
    unit: grid.hasPercentSigns ? "percent" : undefined,
    isPreranked,
  };
}
