// Tables by column, as the data frames of Python and R store them.
import type { Cell, Table } from "../../formats/view.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";

/** NaN and null are missing values. In a result, an entry may be a matrix, which has several of the header's columns. */
export interface ColumnTable {
  header: string[];
  columns: (NumberArray | NumberArray[] | Cell[])[];
}

function packColumn(cells: Cell[]): ColumnTable["columns"][number] {
  const isNumeric =
    cells.some((cell) => typeof cell === "number") && cells.every((cell) => typeof cell === "number" || cell === null);
  if (!isNumeric) return cells;
  const values = Float64Array.from(cells, (cell) => (cell as number | null) ?? NaN);
  return values.every((value) => value === (value | 0)) ? new Int32Array(values) : values;
}

export function convertToColumns({ header, rows }: Table): ColumnTable {
  const allRows = [...rows];
  const columns = (allRows[0] ?? header).map((_, column) => packColumn(allRows.map((row) => row[column])));
  return { header, columns };
}

/** An Arrow column has one type, so a column with several, which pandas allows, becomes text. */
function unifyTypes(cells: ColumnTable["columns"][number]): ColumnTable["columns"][number] {
  if (!Array.isArray(cells)) return cells;
  const types = new Set(cells.flatMap((cell) => (cell === null ? [] : typeof cell)));
  return types.size > 1 ? cells.map((cell) => cell?.toString() ?? null) : cells;
}

/** Returns a frame as an Arrow file, so that it is read exactly as that file would be. An index has an empty heading. */
export async function encodeFrame({ header, columns }: ColumnTable): Promise<Uint8Array> {
  const { columnFromArray, tableFromColumns, tableToIPC } = await import("@uwdata/flechette");
  const entries = columns.map((cells, column) => [
    header[column] || "__index_level_0__",
    columnFromArray(unifyTypes(cells)),
  ]);
  return tableToIPC(tableFromColumns(entries as Parameters<typeof tableFromColumns>[0]), { format: "file" })!;
}
