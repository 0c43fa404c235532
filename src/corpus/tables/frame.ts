// A table with typed columns, from Arrow or Parquet.
import type { BinaryTableFormat } from "../decoding/table-signatures.ts";
import { flattenRecord, formatField } from "../fields.ts";
import { SAMPLE_ROW_COUNT } from "./dialect.ts";
import type { TableSample } from "./sample.ts";

export type FrameFormat = Exclude<BinaryTableFormat, "npy">;

/** Numbers and BigInts, or strings, Booleans, dates, lists and structures. A missing value is null or undefined. */
export type Column = ArrayLike<unknown>;

export interface FrameFile {
  /** A date, a duration or a category is not numeric, although it is stored as a number. */
  schema: { name: string; isNumeric: boolean }[];
  /** The JSON in which pandas describes its DataFrame. */
  pandasMetadata: string | undefined;
  readColumns(this: void, columns: readonly number[], maxRowCount?: number): Column[] | Promise<Column[]>;
}

export interface Frame extends Pick<FrameFile, "readColumns"> {
  /** As in the CSV that pandas writes, the index comes first, and an unnamed one has an empty heading. */
  header: string[];
  /** A pandas index is never numeric. */
  isNumeric(this: void, column: number): boolean;
  hasIndex: boolean;
}

export async function openFrame(bytes: Uint8Array, format: FrameFormat): Promise<Frame> {
  const { schema, pandasMetadata, readColumns } =
    format === "arrow"
      ? (await import("./arrow.ts")).openArrow(bytes)
      : (await import("./parquet.ts")).openParquet(bytes);
  const { index_columns: indexNames = [] } = JSON.parse(pandasMetadata ?? "{}") as { index_columns?: unknown[] };
  const isUnnamed = (column: number): boolean => /^__index_level_\d+__$/.test(schema[column].name);
  const isIndex = (column: number): boolean => isUnnamed(column) || indexNames.includes(schema[column].name);
  const order = [...schema.keys().filter(isIndex), ...schema.keys().filter((column) => !isIndex(column))];
  return {
    header: order.map((column) => (isUnnamed(column) ? "" : schema[column].name)),
    isNumeric: (column) => schema[order[column]].isNumeric && !isIndex(order[column]),
    hasIndex: order.some(isIndex),
    readColumns: (columns, maxRowCount) =>
      readColumns(
        columns.map((column) => order[column]),
        maxRowCount,
      ),
  };
}

export async function readAllColumns({ header, readColumns }: Frame): Promise<Column[]> {
  return readColumns([...header.keys()]);
}

/** `columns` may have only the first rows. A column that it lacks has one placeholder value. */
export function createFrameSample({ header, isNumeric }: Frame, columns: readonly (Column | undefined)[]): TableSample {
  const getCells = (column: number): string[] =>
    Array.prototype.slice.call(columns[column] ?? [0], 0, SAMPLE_ROW_COUNT).map(formatField);
  return { header, isNumeric, getCells };
}

/** Reads only the columns that are not numeric, which are few in a frequency table. */
export async function sampleFrame(frame: Frame): Promise<TableSample> {
  const labelIndices = [...frame.header.keys()].filter((column) => !frame.isNumeric(column));
  const columns: Column[] = [];
  for (const [index, cells] of (await frame.readColumns(labelIndices, SAMPLE_ROW_COUNT)).entries())
    columns[labelIndices[index]] = cells;
  return createFrameSample(frame, columns);
}

/** Returns a record per row. An unnamed index has the key `indexKey`. */
export async function readFrameRecords(frame: Frame, indexKey: string): Promise<Record<string, unknown>[]> {
  const columns = await readAllColumns(frame);
  return Array.from({ length: columns[0]?.length ?? 0 }, (_, row) =>
    flattenRecord(Object.fromEntries(frame.header.map((key, column) => [key || indexKey, columns[column][row]]))),
  );
}
