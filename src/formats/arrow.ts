import { type Column, columnFromArray, float64, tableFromColumns, tableToIPC, utf8 } from "@uwdata/flechette";
import { transposeLazily } from "../matrix/transpose.ts";
import type { NumberArray } from "../utils/typed-arrays.ts";
import type { Cell, Chunks, Table } from "./view.ts";

/** `cells` has one cell of each row. Scalar cells give one column, and array cells give one column per element. */
function buildColumns(cells: Cell[]): Column<unknown>[] {
  const [firstCell] = cells;
  if (ArrayBuffer.isView(firstCell))
    return transposeLazily(cells as NumberArray[], firstCell.length)
      .toArray()
      .map((values) => columnFromArray(values));
  const isNumeric = cells.some((cell) => typeof cell === "number") && !cells.some((cell) => typeof cell === "string");
  if (isNumeric) return [columnFromArray(cells, float64())];
  return [
    columnFromArray(
      cells.map((cell) => cell?.toString() ?? null),
      utf8(),
    ),
  ];
}

/** Arrow IPC with the columns of the CSV, uncompressed. The file format is also called Feather. The stream format is for pipes. */
export function encodeArrow({ header, rows }: Table, layout: "file" | "stream" = "file"): Chunks {
  const allRows = [...rows];
  const columns = (allRows[0] ?? header).flatMap((_, column) => buildColumns(allRows.map((row) => row[column])));
  const table = tableFromColumns(columns.map((column, index): [string, Column<unknown>] => [header[index], column]));
  // Flechette's default sink would copy all the columns into one buffer.
  const chunks: Uint8Array[] = [];
  const write = (bytes: Uint8Array): void => void chunks.push(bytes);
  tableToIPC(table, {
    format: layout,
    sink: { write, pad: (bytes) => write(new Uint8Array(bytes)), finish: () => null },
  });
  return chunks;
}
