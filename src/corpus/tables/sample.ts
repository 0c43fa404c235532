// Decides from the first rows of a table, in any format, whether it has a text per row or a frequency per row.
import { findColumns } from "../fields.ts";
import { normalizeKey } from "../names.ts";
import type { ReadSettings } from "../options.ts";
import { isNonBlank, isNumericColumn } from "./cells.ts";
import { FEATURE_HEADING_PATTERN, TEXT_HEADING_PATTERN, YEAR_HEADING_PATTERN } from "./headings.ts";

export interface TableSample {
  header: readonly string[];
  /** Returns the cells of a column in the first rows. */
  getCells(this: void, column: number): string[];
  isNumeric(this: void, column: number): boolean;
}

/** The indices of the columns of a long table, which has a row for each pair of a text and a feature. */
export interface LongLayout {
  textColumn: number;
  featureColumn: number;
  valueColumn: number;
}

const TEXT_COLUMNS = ["text", "content", "body", "fulltext", "full_text", "texts"];
/** A table with this many numeric columns has frequencies, however long the names of its texts are. */
const MIN_WIDE_COLUMN_COUNT = 50;
const MAX_LONG_COLUMN_COUNT = 20;
/** In order of preference: a count is better than a relative frequency beside it. */
const VALUE_HEADING_PATTERNS = [/^(n|counts?|occurrences|anzahl)$/, /^(freq(uency)?|häufigkeit)$/, /^(value|tf)$/];
/** What texts are grouped by in quanteda and tidytext. */
const GROUP_HEADING_PATTERN = /^(group|book|novel|work|docs|chapter)$/;

/** The types of delimited cells are inferred from their text. */
export function createTextSample([header = [], ...rows]: readonly (readonly string[])[]): TableSample {
  const getCells = (column: number): string[] => rows.map((cells) => cells[column] ?? "");
  return { header, getCells, isNumeric: (column) => isNumericColumn(getCells(column)) };
}

/** The results of burrows also have a column "text", but it contains names. */
export function isProse(cells: readonly string[]): boolean {
  const values = cells.filter(isNonBlank);
  const proseCount = values.filter((cell) => cell.length > 200 || /(\S\s+){6}|[.!?。！？…]["'”’]?$/.test(cell)).length;
  return proseCount > 0 && 2 * proseCount >= values.length;
}

/** Returns the column that `textColumn` names, or else one with a usual heading, preferably of prose. */
export function findTextColumn(sample: TableSample, { textColumn }: ReadSettings): number | undefined {
  if (textColumn) return findColumns(sample.header, [textColumn])[0];
  const columns = findColumns(sample.header, TEXT_COLUMNS).filter((column) => !sample.isNumeric(column));
  return columns.find((column) => isProse(sample.getCells(column))) ?? columns[0];
}

export function findLongLayout({ header, getCells, isNumeric }: TableSample): LongLayout | undefined {
  if (header.length > MAX_LONG_COLUMN_COUNT) return undefined;
  const keys = header.map(normalizeKey);
  // An empty heading is that of the row numbers of R or pandas.
  const columns = [...keys.keys()].filter((column) => keys[column] !== "");
  const [numericColumns, labelColumns] = [columns.filter(isNumeric), columns.filter((column) => !isNumeric(column))];
  const findColumn = (candidates: number[], ...patterns: RegExp[]): number | undefined =>
    patterns.flatMap((pattern) => candidates.filter((column) => pattern.test(keys[column])))[0];
  const countValues = (column: number): number => new Set(getCells(column)).size;

  const namedFeatureColumn = findColumn(labelColumns, FEATURE_HEADING_PATTERN);
  const namedValueColumn = findColumn(numericColumns, ...VALUE_HEADING_PATTERNS);
  const otherColumns = columns.filter((column) => column !== namedFeatureColumn);
  const namedTextColumn = findColumn(otherColumns, TEXT_HEADING_PATTERN, GROUP_HEADING_PATTERN, /^author$/);
  if (namedFeatureColumn !== undefined && namedValueColumn !== undefined && namedTextColumn !== undefined)
    return { textColumn: namedTextColumn, featureColumn: namedFeatureColumn, valueColumn: namedValueColumn };

  // Under other headings, a long table has two columns of labels in which values repeat, and one of numbers.
  const [valueColumn] = numericColumns;
  if (labelColumns.length !== 2 || numericColumns.length !== 1 || YEAR_HEADING_PATTERN.test(keys[valueColumn]))
    return undefined;
  const [rareColumn, diverseColumn] = labelColumns.toSorted((a, b) => countValues(a) - countValues(b));
  const getOtherColumn = (column: number): number => (column === rareColumn ? diverseColumn : rareColumn);
  const textColumn =
    namedFeatureColumn === undefined
      ? (findColumn(labelColumns, TEXT_HEADING_PATTERN) ?? rareColumn)
      : getOtherColumn(namedFeatureColumn);
  const featureColumn = getOtherColumn(textColumn);
  const isLong =
    countValues(textColumn) < getCells(textColumn).length && !TEXT_HEADING_PATTERN.test(keys[featureColumn]);
  return isLong && !isProse(getCells(textColumn)) ? { textColumn, featureColumn, valueColumn } : undefined;
}

/**
 * Whether the rows have a text each. Among other files, the texts must look like prose. With `isEntireCorpus`, it is
 * enough that the table does not look like frequencies.
 */
export function hasTextPerRow(sample: TableSample, settings: ReadSettings, isEntireCorpus: boolean): boolean {
  const textColumn = findTextColumn(sample, settings);
  if (settings.textColumn) return isEntireCorpus || textColumn !== undefined;
  if (textColumn === undefined) return false;
  const cells = sample.getCells(textColumn);
  const hasNumbers = (column: number): boolean => sample.isNumeric(column) && sample.getCells(column).some(isNonBlank);
  const numericCount = [...sample.header.keys().filter(hasNumbers).take(MIN_WIDE_COLUMN_COUNT)].length;
  if (numericCount === MIN_WIDE_COLUMN_COUNT) return cells.some((cell) => cell.length > 200);
  if (findLongLayout(sample)) return false;
  if (isProse(cells)) return true;
  return isEntireCorpus && numericCount < (cells.some((cell) => /\S\s+\S/.test(cell)) ? 3 : 2);
}
