// A frequency table as it is laid out in a file, before it is known whether the texts are rows or columns.
import { LazyMatrixView, transposeLazily } from "../../matrix/transpose.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";
import { normalizeKey } from "../names.ts";
import { isMissing, isNonBlank } from "./cells.ts";
import { TEXT_HEADING_PATTERN, YEAR_HEADING_PATTERN } from "./headings.ts";
import type { TableSample } from "./sample.ts";

export interface LabelColumn {
  heading: string;
  cells: string[];
}

/** The rows or the numeric columns of a grid. Each of these entries has a name, labels and a vector of values. */
export interface Axis {
  names: string[];
  labels: LabelColumn[];
  /** A missing value is NaN. */
  vectors: NumberArray[] | LazyMatrixView;
}

export type AxisName = "rows" | "columns";

export interface Grid extends Record<AxisName, Axis> {
  /** The heading of the column that names the rows. Without such a column they are numbered. */
  nameHeading: string | undefined;
  /** The names of the numeric rows and columns that turned out not to contain frequencies. */
  excludedNames: string[];
  hasMissingValues: boolean;
  /** The axis of the texts according to its format or its margins, if its names and values do not decide. */
  likelyTextAxis?: AxisName | undefined;
  hasPercentSigns?: boolean;
  /** Whether it is delimited by spaces and has no top-left cell. */
  hasStyloLayout?: boolean;
  /** Whether the whitespace around a text's name is part of the name. */
  isVerbatimName?: ((name: string) => boolean) | undefined;
}

/** The leading columns that `count` writes. */
const RESERVED_HEADING_PATTERN = /^_(text|author|tokens|work|of [a-z]+(:\d+)?)$/;
/** Identifiers, and the row numbers of a file that pandas or R has read and written again. None of these is a word. */
const IDENTIFIER_HEADING_PATTERN =
  /^((text|doc|document|file|book|work|author|user|tweet|gutenberg)[_.]?id|unnamed:\d+|level_0)$/;
/** Most of these are also words, so they are labels only among a table's first columns. */
const LEADING_HEADING_PATTERN =
  /^(id|index|rank|author|label|class|target|genre|gender|lang|language|chapter|segment)$/;
const TRAILING_HEADING_PATTERN = /^(id|label|target)$/;

/** Whether a numeric column contains codes, which only its heading and its position show. */
function createCodeColumnTest(
  header: readonly string[],
  stringColumns: ReadonlySet<number>,
  label: string | undefined,
): (column: number) => boolean {
  const keys = header.map(normalizeKey);
  const labelKey = label === undefined || label === "name" || label === "folder" ? undefined : normalizeKey(label);
  const isLeading = (key: string, column: number): boolean =>
    column === 0 ||
    stringColumns.has(column) ||
    [LEADING_HEADING_PATTERN, IDENTIFIER_HEADING_PATTERN, YEAR_HEADING_PATTERN].some((pattern) => pattern.test(key));
  const leadingCount =
    !stringColumns.has(0) && !isRowNameHeading(header[0])
      ? 0
      : keys.findIndex((key, column) => !isLeading(key, column));
  // A table may have both the label "author" and the word "author".
  const stringKeys = new Set(keys.filter((_, column) => stringColumns.has(column)));
  return (column) =>
    (column < leadingCount ||
      keys[column] === labelKey ||
      IDENTIFIER_HEADING_PATTERN.test(keys[column]) ||
      (column === keys.length - 1 && TRAILING_HEADING_PATTERN.test(keys[column]))) &&
    !stringKeys.has(keys[column]);
}

/** R's readers call an empty heading `X` or `...1`. */
function isRowNameHeading(heading: string): boolean {
  const key = normalizeKey(heading);
  return (
    !isNonBlank(heading) ||
    /^(X|\.\.\.1|index|rank)$/.test(heading) ||
    TEXT_HEADING_PATTERN.test(key) ||
    IDENTIFIER_HEADING_PATTERN.test(key)
  );
}

/**
 * Returns the indices of the label columns, with the one that names the rows first, and the headings of those that are
 * labels although they are numeric. With `hasOnlyNames`, the headings say nothing about their columns.
 */
export function findLabelColumns(
  sample: TableSample,
  label: string | undefined,
  hasOnlyNames = false,
): { labelIndices: number[]; excludedNames: string[] } {
  const { header, isNumeric, getCells } = sample;
  // After the leading columns of a table from `count`, even "_work" is a feature.
  const isFromCount = header[0] === "_text";
  const reservedEnd = isFromCount ? header.findIndex((heading) => !RESERVED_HEADING_PATTERN.test(heading)) : -1;
  const isReserved = (column: number): boolean =>
    RESERVED_HEADING_PATTERN.test(header[column]) && (reservedEnd < 0 || column < reservedEnd);
  const stringColumns = [...header.keys()].filter((column) => isReserved(column) || !isNumeric(column));
  const stringColumnSet = new Set(stringColumns);
  const isCodeColumn = hasOnlyNames || isFromCount ? () => false : createCodeColumnTest(header, stringColumnSet, label);
  const codeColumns = [...header.keys()].filter(
    (column) => (isCodeColumn(column) || (column === 0 && isRowNameHeading(header[0]))) && !stringColumnSet.has(column),
  );
  const hasTextHeading = (column: number): boolean => TEXT_HEADING_PATTERN.test(normalizeKey(header[column]));
  const columns = [...stringColumns, ...codeColumns];
  const nameColumn =
    columns.find((column) => header[column] === "_text") ??
    stringColumns.find((column) => hasTextHeading(column)) ??
    (stringColumns[0] === 0 && !/^author$/i.test(header[0]) ? 0 : codeColumns.find(hasTextHeading)) ??
    columns[0];
  const hasValues = (column: number): boolean => getCells(column).some((cell) => isNonBlank(cell) && !isMissing(cell));
  return {
    labelIndices: columns.length > 0 ? [nameColumn, ...columns.filter((column) => column !== nameColumn)] : [],
    excludedNames: codeColumns
      .filter((column) => column > 0 && column !== nameColumn && hasValues(column))
      .map((column) => header[column]),
  };
}

/** Returns "1", "2", …, as the names of rows or columns that have none. */
export function createNumberNames(length: number): string[] {
  return Array.from({ length }, (_, index) => String(index + 1));
}

/** The first of `labelColumns` names the rows. A missing label becomes an empty one. */
export function createAxes(
  [nameColumn, ...labelColumns]: readonly LabelColumn[],
  headings: string[],
  vectors: Record<AxisName, Axis["vectors"]>,
): Pick<Grid, AxisName | "nameHeading"> {
  return {
    nameHeading: nameColumn?.heading,
    rows: {
      names: nameColumn?.cells ?? createNumberNames(vectors.rows.length),
      labels: labelColumns.map(({ heading, cells }) => ({
        heading,
        cells: cells.map((cell) => (isMissing(cell) ? "" : cell)),
      })),
      vectors: vectors.rows,
    },
    columns: { names: headings, labels: [], vectors: vectors.columns },
  };
}

export function getOtherAxis(axisName: AxisName): AxisName {
  return axisName === "rows" ? "columns" : "rows";
}

export function getAllVectors({ vectors }: Axis): NumberArray[] {
  return vectors instanceof LazyMatrixView ? vectors.toArray() : vectors;
}

/** Replaces the values of `grid`, in place, with `vectors` along the axis `axisName`. */
export function replaceVectors(grid: Grid, axisName: AxisName, vectors: NumberArray[]): void {
  const otherAxis = grid[getOtherAxis(axisName)];
  grid[axisName].vectors = vectors;
  otherAxis.vectors = transposeLazily(vectors, otherAxis.names.length);
}

/** Removes the rows or columns at `indices` from `grid`, in place. */
export function excludeEntries(grid: Grid, axisName: AxisName, indices: ReadonlySet<number>): void {
  if (indices.size === 0) return;
  const axis = grid[axisName];
  const filterEntries = <T>(entries: T[]): T[] => entries.filter((_, index) => !indices.has(index));
  for (const index of indices) grid.excludedNames.push(axis.names[index]);
  axis.names = filterEntries(axis.names);
  axis.labels = axis.labels.map(({ heading, cells }) => ({ heading, cells: filterEntries(cells) }));
  replaceVectors(grid, axisName, filterEntries(getAllVectors(axis)));
}
