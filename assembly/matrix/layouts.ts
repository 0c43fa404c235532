// Conversions between dense, sparse and triangular layouts.
import { allocateZeroedArray } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { SparseRows } from "./sparse-rows";

/**
 * Copies the upper triangle of a `size` × `size` matrix into the lower triangle, for the rows from `startRow` up to
 * `endRow`, and sets their diagonal to 0. Working on several rows at once reads whole cache lines.
 */
export function mirrorUpperTriangle(matrix: Ptr<f64>, size: u32, startRow: u32, endRow: u32): void {
  if (!ASC_NO_ASSERT) assert(startRow <= endRow && endRow <= size, "startRow ≤ endRow ≤ size must hold");
  for (let column: u32 = 0; column < endRow; column++) {
    const sourceRow = matrix.offsetBy(column * size);
    for (let row = max(startRow, column); row < endRow; row++)
      matrix[row * size + column] = row == column ? 0 : sourceRow[row];
  }
}

/** Converts 64-bit integers, which are unsigned unless `isSigned`, to f64 in place. */
export function convertInt64ToFloat64(cells: Ptr<i64>, cellCount: u32, isSigned: bool): void {
  const floats = changetype<Ptr<f64>>(cells);
  for (let cell: u32 = 0; cell < cellCount; cell++)
    floats[cell] = isSigned ? <f64>cells[cell] : <f64>(<u64>cells[cell]);
}

/** Moves the nonzero values of a dense row to the front of `cells`, writes their `columns`, and returns their count. */
export function compressDenseRow(cells: Ptr<f64>, columnCount: u32, columns: Ptr<u32>): u32 {
  let cellCount: u32 = 0;
  for (let column: u32 = 0; column < columnCount; column++) {
    const value = cells[column];
    cells[cellCount] = value;
    columns[cellCount] = column;
    cellCount += <u32>(value != 0);
  }
  return cellCount;
}

/** Allocates and returns the dense form of a sparse row. */
export function densifySparseRow(values: Ptr<f64>, columns: Ptr<u32>, cellCount: u32, columnCount: u32): Ptr<f64> {
  const cells = allocateZeroedArray<f64>(columnCount);
  for (let cell: u32 = 0; cell < cellCount; cell++) cells[columns[cell]] = values[cell];
  return cells;
}

/** Adds `factor` times the sparse `row` to `denseRow`. */
export function addSparseRowToDense(rows: SparseRows, row: u32, factor: f64, denseRow: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) assert(row < rows.rowCount, "row must be below rowCount");
  const columns = rows.columns;
  const values = rows.values;
  for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++)
    denseRow[columns[cell]] += factor * values[cell];
}

/** Appends the nonzero cells of `denseRow` to `rows` as a new row, and zeroes `denseRow`. */
export function appendDenseRow(rows: SparseRows, denseRow: Ptr<f64>): void {
  const columns = rows.columns;
  const values = rows.values;
  let end = rows.cellCount;
  for (let column: u32 = 0, columnCount = rows.columnCount; column < columnCount; column++) {
    columns[end] = column;
    values[end] = denseRow[column];
    end += u32(denseRow[column] != 0);
    denseRow[column] = 0;
  }
  rows.rowStarts[++rows.rowCount] = end;
}
