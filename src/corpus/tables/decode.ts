// Decodes a frequency table in any of its formats.
import { decodeUtf8 } from "#platform";
import { isCountArray, transposeLazily } from "../../matrix/transpose.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { assertEncodingSupported } from "../decoding/encoding.ts";
import { decodeHead } from "../decoding/signatures.ts";
import { detectBinaryTableFormat } from "../decoding/table-signatures.ts";
import { formatField } from "../fields.ts";
import type { CorpusSettings } from "../options.ts";
import { withFileErrors } from "../read-errors.ts";
import type { TableInput } from "../types.ts";
import { formatNames } from "../validation.ts";
import { cleanNames, NumberParser } from "./cells.ts";
import { forEachRow, sampleDelimitedText } from "./delimited.ts";
import { DELIMITERS, openDelimitedText } from "./dialect.ts";
import { createFrameSample, type Frame, openFrame, readAllColumns, sampleFrame } from "./frame.ts";
import { createAxes, findLabelColumns, type Grid } from "./grid.ts";
import { pivotLongTable } from "./long.ts";
import { fillMissingValues, removeMargins } from "./margins.ts";
import { areColumnNumbers, toNumberArray, wrapMatrixAsTable } from "./matrix.ts";
import { orientGrid } from "./orientation.ts";
import { computeValueStats } from "./packing.ts";
import { createTextSample, findLongLayout, hasTextPerRow, type LongLayout } from "./sample.ts";
import type { Table } from "./table.ts";
import {
  assertRowWidth,
  assertUnambiguous,
  findHeader,
  type HeadedText,
  isNoteRow,
  parseGrid,
  parseValue,
} from "./text-grid.ts";
import { inferUnit } from "./units.ts";
import { decodeTableText, isWorkbook } from "./workbook.ts";

function convertGridToTable(grid: Grid, settings: CorpusSettings): Table {
  removeMargins(grid);
  const missingCount = fillMissingValues(grid);
  const notices = [];
  if (grid.excludedNames.length > 0) notices.push(`Not read as frequencies: ${formatNames(grid.excludedNames)}.`);
  if (missingCount > 0) notices.push(`Read ${formatCount(missingCount, "missing value")} as 0.`);
  return { ...orientGrid(grid, settings), notices };
}

async function convertFrameToTable(frame: Frame, settings: CorpusSettings): Promise<Table> {
  const { header } = frame;
  const columns = await readAllColumns(frame);
  const sample = createFrameSample(frame, columns);
  const layout = findLongLayout(sample);
  if (layout) return pivotLongTable(header, columns, toNumberArray(columns[layout.valueColumn]), layout);

  const { labelIndices, excludedNames } = findLabelColumns(sample, settings.label);
  const numericIndices = [...new Set(header.keys()).difference(new Set(labelIndices))];
  const vectors = numericIndices.map((column) => toNumberArray(columns[column]));
  const axes = createAxes(
    labelIndices.map((column) => ({ heading: header[column], cells: Array.from(columns[column], formatField) })),
    numericIndices.map((column) => header[column]),
    { rows: transposeLazily(vectors, columns[0]?.length ?? 0), columns: vectors },
  );
  const grid: Grid = {
    ...axes,
    excludedNames,
    hasMissingValues: vectors.some((values) => !isCountArray(values) && values.includes(NaN)),
    likelyTextAxis: frame.hasIndex ? "rows" : undefined,
    isVerbatimName: () => header[0] === "_text" && header[1] === "_author",
  };
  return convertGridToTable(grid, settings);
}

function parseLongTable(text: HeadedText, layout: LongLayout, settings: CorpusSettings): Table {
  const { utf8, delimiter, header, sample } = text;
  const parser = new NumberParser(settings.tableValues === "counts");
  const columns = header.map((): string[] => []);
  const values: number[] = [];
  const minCellCount = Math.max(...(Object.values(layout) as number[])) + 1;
  forEachRow(decodeUtf8(utf8), delimiter, (row) => {
    // A row without a feature has a total or a subtotal.
    if (row.rowNumber < sample[0].rowNumber || isNoteRow(row) || row.cells[layout.featureColumn] === "") return;
    assertRowWidth(row, header, minCellCount);
    values.push(parseValue(parser, row, header, layout.valueColumn) || 0);
    columns.forEach((cells, column) => cells.push(row.cells[column] ?? ""));
  });
  assertUnambiguous(parser, settings);
  const table = pivotLongTable(header, columns.map(cleanNames), new Float64Array(values), layout);
  return { ...table, unit: parser.hasPercentSigns ? "percent" : undefined };
}

function parseJsonTable(utf8: Uint8Array): TableInput {
  const table = JSON.parse(decodeUtf8(utf8)) as Partial<TableInput>;
  if (table.texts && table.features && table.counts) return table as TableInput;
  throw new InputError(
    "it is JSON, but not a frequency table with texts, features and counts. Save texts as JSON Lines",
  );
}

function parseTextTable(utf8: Uint8Array, name: string, settings: CorpusSettings): Table {
  const head = decodeHead(utf8);
  if (/\.json(\.gz)?$/i.test(name) && /^\s*(\/[/*]|#|```)/.test(head))
    throw new InputError("it starts with a comment or a Markdown fence, which JSON does not allow. Remove that");
  if (/^\s*(\{\s*"|\[\s*[[{])/.test(head)) return parseJsonTable(utf8);

  const text = findHeader(openDelimitedText(utf8, [...DELIMITERS, " "]));
  const layout = findLongLayout(createTextSample([text.header, ...text.sample.map(({ cells }) => cells)]));
  const table = layout
    ? parseLongTable(text, layout, settings)
    : convertGridToTable(parseGrid(text, settings), settings);
  const hasCounts = Array.isArray(table.counts) ? table.counts.every(isCountArray) : isCountArray(table.counts.at(0)!);
  if (hasCounts || (settings.tableValues ?? table.unit) || areColumnNumbers(table.features)) return table;
  if (inferUnit(table, computeValueStats(table.counts))) return table;
  throw new InputError(
    'its values are not counts, shares or percent. To use them unchanged, set `tableValues: "shares"`, or else remove any column that has other numbers',
  );
}

async function decodeContent(
  bytes: Uint8Array,
  name: string,
  settings: CorpusSettings,
  allowsTexts: boolean,
): Promise<Table | Uint8Array | undefined> {
  await assertEncodingSupported(settings.encoding);
  const format = detectBinaryTableFormat(bytes);
  if (format === "npy") return wrapMatrixAsTable((await import("./npy.ts")).decodeNpy(bytes, name));
  return withFileErrors(name, async () => {
    if (format) {
      const frame = await openFrame(bytes, format);
      const hasTexts = allowsTexts && hasTextPerRow(await sampleFrame(frame), settings, true);
      return hasTexts ? undefined : convertFrameToTable(frame, settings);
    }
    const utf8 = await decodeTableText(bytes, settings.encoding);
    const hasTexts = allowsTexts && hasTextPerRow(sampleDelimitedText(utf8), settings, true);
    if (!hasTexts) return parseTextTable(utf8, name, settings);
    return isWorkbook(bytes) ? utf8 : undefined;
  });
}

/** Decodes delimited text, stylo's table, a workbook, the JSON of `count`, NumPy, Arrow or Parquet. `name` is for errors. */
export async function decodeTable(bytes: Uint8Array, name: string, settings: CorpusSettings): Promise<Table> {
  return (await decodeContent(bytes, name, settings, false)) as Table;
}

/** Like `decodeTable`, but for a text per row it returns `undefined`, or a workbook's sheet as delimited text. */
export function decodeTableOrTexts(
  bytes: Uint8Array,
  name: string,
  settings: CorpusSettings,
): Promise<Table | Uint8Array | undefined> {
  return decodeContent(bytes, name, settings, true);
}
