// Parses delimited text as a grid.
import { decodeUtf8 } from "#platform";
import { transposeLazily } from "../../matrix/transpose.ts";
import { InputError } from "../../utils/errors.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";
import { unescapeFormula } from "../formula-escape.ts";
import type { CorpusSettings } from "../options.ts";
import { cleanNames, isMissing, isNonBlank, isNumeric, NumberParser } from "./cells.ts";
import { findHeaderIndex, forEachRow, type Row, sampleRows } from "./delimited.ts";
import { buildQuotedCellPattern, type DelimitedText } from "./dialect.ts";
import { createAxes, createNumberNames, findLabelColumns, type Grid } from "./grid.ts";
import { extractNumericRows } from "./numeric-rows.ts";
import { createTextSample } from "./sample.ts";

/** A text table whose header has been found. */
export interface HeadedText extends DelimitedText {
  header: string[];
  /** The first rows below the header. */
  sample: Row[];
  /** Whether the file lacks the top-left cell, which `header` has. */
  lacksCorner: boolean;
}

/** Returns a predicate for whether a cell is quoted in `text`, as `count` writes one that starts or ends with a space. */
function createQuotedCellTest(text: string, delimiter: string): (cell: string) => boolean {
  let quotedCells: Set<string> | undefined;
  const unquoteCell = ([cell]: RegExpExecArray): string => unescapeFormula(cell.slice(1, -1).replaceAll('""', '"'));
  return (cell) => {
    quotedCells ??= new Set(text.matchAll(new RegExp(buildQuotedCellPattern(delimiter), "g")).map(unquoteCell));
    return quotedCells.has(cell);
  };
}

/** Throws unless the row has a cell in each of the header's first `minCellCount` columns, and none beyond the header. */
export function assertRowWidth({ cells, rowNumber }: Row, header: readonly string[], minCellCount: number): void {
  if (cells.length < minCellCount || cells.slice(header.length).some(isNonBlank))
    throw new InputError(`row ${rowNumber} has ${cells.length} cells, and the header has ${header.length}`);
}

/** A row with a single cell is a note. */
export function isNoteRow({ cells }: Row): boolean {
  return cells.findIndex(isNonBlank) === cells.findLastIndex(isNonBlank);
}

/** Returns NaN for a missing value, and throws for anything else that is not a number. */
export function parseValue(parser: NumberParser, row: Row, header: readonly string[], column: number): number {
  const cell = row.cells[column];
  const value = parser.parseCell(cell);
  if (!Number.isNaN(value) || isMissing(cell)) return value;
  throw new InputError(
    `row ${row.rowNumber} has "${cell.slice(0, 40)}" under "${header[column]}", which is not a number`,
  );
}

export function assertUnambiguous({ ambiguousCell }: NumberParser, { tableValues }: CorpusSettings): void {
  if (ambiguousCell && !tableValues)
    throw new InputError(`${ambiguousCell} may be a count or a decimal. Set \`tableValues\` to counts or percent`);
}

function removeTrailingEmptyCells(cells: string[]): string[] {
  return cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
}

/** Whether a row of numbers is a header: pandas numbers its columns from 0. */
function isAscendingSequence(cells: readonly string[]): boolean {
  return cells.every((cell, index) => /^\d+$/.test(cell) && (index === 0 || Number(cell) > Number(cells[index - 1])));
}

export function findHeader(text: DelimitedText): HeadedText {
  const { delimiter } = text;
  const leadingRows = sampleRows(text);
  // With a space as the delimiter, trailing spaces create empty cells.
  const trimCells = (cells: string[]): string[] => (delimiter === " " ? removeTrailingEmptyCells(cells) : cells);
  const isSingleColumn = delimiter === " " && leadingRows.every(({ cells }) => trimCells(cells).length <= 2);
  const rows = leadingRows.slice(isSingleColumn ? 0 : findHeaderIndex(leadingRows));
  if (rows.length < 2) throw new InputError("a frequency table needs a header and rows of numbers");
  const [{ cells: headerCells }, ...sample] = rows;
  // R omits the top-left cell.
  const firstCells = trimCells(sample[0].cells);
  const lacksCorner = firstCells.length === trimCells(headerCells).length + 1 && isNonBlank(firstCells.at(-1)!);
  // numpy.savetxt writes no header.
  if (!lacksCorner && isNumeric(firstCells[0]) && headerCells.every(isNumeric) && !isAscendingSequence(headerCells))
    return { ...text, header: createNumberNames(headerCells.length), sample: rows, lacksCorner };
  return { ...text, header: [...(lacksCorner ? [""] : []), ...cleanNames(headerCells)], sample, lacksCorner };
}

/** Spreadsheets pad a table with empty columns, which are neither label columns nor numeric. */
function classifyColumns(
  { header, sample }: HeadedText,
  label: string | undefined,
  hasStyloLayout: boolean,
): { labelIndices: number[]; numericIndices: number[]; excludedNames: string[] } {
  const hasCells = (column: number): boolean => sample.some(({ cells }) => isNonBlank(cells[column] ?? ""));
  const usedIndices = [...header.keys()].filter((column) => header[column] !== "" || hasCells(column));
  const { getCells, isNumeric: isNumericColumn } = createTextSample([header, ...sample.map(({ cells }) => cells)]);
  const usedColumns = {
    header: usedIndices.map((column) => header[column]),
    getCells: (index: number) => getCells(usedIndices[index]),
    isNumeric: (index: number) => isNumericColumn(usedIndices[index]),
  };
  const { labelIndices: indices, excludedNames } = findLabelColumns(usedColumns, label, hasStyloLayout);
  const labelIndices = indices.map((index) => usedIndices[index]);
  const labelSet = new Set(labelIndices);
  return { labelIndices, numericIndices: usedIndices.filter((column) => !labelSet.has(column)), excludedNames };
}

export function parseGrid(headedText: HeadedText, settings: CorpusSettings): Grid {
  const { utf8, delimiter, header, sample, lacksCorner } = headedText;
  const hasStyloLayout = delimiter === " " && lacksCorner;
  const { labelIndices, numericIndices, excludedNames } = classifyColumns(headedText, settings.label, hasStyloLayout);
  const columnCount = numericIndices.length;

  const parser = new NumberParser(settings.tableValues === "counts");
  let hasMissingValues = false;
  const parseValues = (row: Row): NumberArray => {
    assertRowWidth(row, header, (numericIndices.at(-1) ?? 0) + 1);
    const values = new Float64Array(columnCount);
    numericIndices.forEach((column, index) => (values[index] = parseValue(parser, row, header, column)));
    hasMissingValues ||= values.includes(NaN);
    const counts = new Uint32Array(values);
    return counts.every((count, index) => count === values[index]) ? counts : values;
  };
  const labelCells = labelIndices.map((): string[] => []);
  const rows: NumberArray[] = [];
  const addRow = (row: Row, values?: NumberArray): void => {
    if (!values && isNoteRow(row)) return;
    rows.push(values ?? parseValues(row));
    labelIndices.forEach((column, index) => labelCells[index].push(row.cells[column] ?? ""));
  };

  // The sample is parsed first, since it shows whether the kernels may treat a point as a decimal mark.
  for (const row of sample) addRow(row);
  const skippedRowCount = sample.at(-1)!.rowNumber;
  const allowsDecimals = parser.hasDecimals && settings.tableValues !== "counts";
  const layout = { delimiter, labelCount: numericIndices[0], columnCount, allowsDecimals, skippedRowCount };
  const { text, valuesByRowNumber } =
    columnCount > 1 && layout.labelCount + columnCount === header.length
      ? extractNumericRows(utf8, layout)
      : { text: decodeUtf8(utf8), valuesByRowNumber: undefined };
  forEachRow(text, delimiter, (row) => {
    if (row.rowNumber > skippedRowCount) addRow(row, valuesByRowNumber?.get(row.rowNumber));
  });
  assertUnambiguous(parser, settings);

  const isFromCount = header[1] === "_author";
  const labelColumns = labelIndices.map((column, index) => ({
    heading: header[column],
    cells: isFromCount ? labelCells[index].map(unescapeFormula) : cleanNames(labelCells[index]),
  }));
  const headings = numericIndices.map((column) => header[column]);
  return {
    ...createAxes(labelColumns, headings, { rows, columns: transposeLazily(rows, columnCount) }),
    excludedNames,
    hasMissingValues,
    hasStyloLayout,
    hasPercentSigns: parser.hasPercentSigns,
    isVerbatimName: header[0] === "_text" ? createQuotedCellTest(text, delimiter) : undefined,
  };
}
