import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { createSparseRows, SparseRows } from "../../matrix/sparse-rows";

/**
 * Texts as feature vectors. Z-scores are dense, but all texts that lack a feature have the same z-score for it. So the
 * matrix stays sparse under any per-column map: the map is applied to the stored cells, and once to `absentValues`,
 * each column's value for the cells that are not stored.
 */
@unmanaged
export class Vectors {
  rows: SparseRows;
  absentValues: Ptr<f64>;
  /** Column statistics come from this many leading rows. Later rows are transformed with those statistics. */
  fittedRowCount: u32;

  @inline get fittedCellCount(): u32 {
    return this.rows.rowStarts[this.fittedRowCount];
  }
}

/**
 * Returns vectors that take ownership of `rows`, whose values scalings and transforms then change in place. Column
 * statistics come from the first `fittedRowCount` rows.
 */
export function createVectors(rows: SparseRows, fittedRowCount: u32): Vectors {
  const vectors = createStruct<Vectors>();
  vectors.rows = rows;
  vectors.absentValues = allocateZeroedArray<f64>(rows.columnCount);
  vectors.fittedRowCount = min(fittedRowCount, rows.rowCount);
  return vectors;
}

/** Returns the number of vectors (rows). */
export function getVectorCount(vectors: Vectors): u32 {
  return vectors.rows.rowCount;
}

/** Returns the number of columns of each vector. */
export function getVectorColumnCount(vectors: Vectors): u32 {
  return vectors.rows.columnCount;
}

/** Returns the number of leading rows that column statistics come from. */
export function getFittedVectorCount(vectors: Vectors): u32 {
  return vectors.fittedRowCount;
}

// Direct access to the arrays, for custom scalings and transforms.

/** Returns the index of each row's first stored cell, followed by the cell count. */
export function getVectorRowStarts(vectors: Vectors): Ptr<u32> {
  return vectors.rows.rowStarts;
}

/** Returns the column of each stored cell. */
export function getVectorColumns(vectors: Vectors): Ptr<u32> {
  return vectors.rows.columns;
}

/** Returns the value of each stored cell. */
export function getVectorValues(vectors: Vectors): Ptr<f64> {
  return vectors.rows.values;
}

/** Returns the rank of `column` within its feature block. */
export function getVectorColumnRank(vectors: Vectors, column: u32): u32 {
  return vectors.rows.getRank(column);
}

/** Returns each column's value for the cells that are not stored. */
export function getVectorAbsentValues(vectors: Vectors): Ptr<f64> {
  return vectors.absentValues;
}

/** Returns a copy of the first `columnCount` columns of `vectors`. */
export function copyVectors(vectors: Vectors, columnCount: u32): Vectors {
  if (!ASC_NO_ASSERT) assert(columnCount <= vectors.rows.columnCount, "columnCount must not exceed that of vectors");
  const rows = vectors.rows;
  const rowStarts = allocateZeroedArray<u32>(rows.rowCount + 1);
  for (let row: u32 = 0; row < rows.rowCount; row++)
    rowStarts[row + 1] = rowStarts[row] + rows.findCell(row, columnCount) - rows.rowStarts[row];
  const columns = allocateArray<u32>(rowStarts[rows.rowCount]);
  const values = allocateArray<f64>(rowStarts[rows.rowCount]);
  for (let row: u32 = 0; row < rows.rowCount; row++) {
    const length = rowStarts[row + 1] - rowStarts[row];
    columns.offsetBy(rowStarts[row]).copyFrom(rows.columns.offsetBy(rows.rowStarts[row]), length);
    values.offsetBy(rowStarts[row]).copyFrom(rows.values.offsetBy(rows.rowStarts[row]), length);
  }
  const copy = createVectors(
    createSparseRows(rows.rowCount, columnCount, rowStarts, columns, values),
    vectors.fittedRowCount,
  );
  copy.rows.ranks = rows.ranks;
  copy.absentValues.copyFrom(vectors.absentValues, columnCount);
  return copy;
}

/** Returns vectors that take ownership of the dense row-major matrix `values`. */
export function createVectorsFromDense(
  values: Ptr<f64>,
  rowCount: u32,
  columnCount: u32,
  fittedRowCount: u32,
): Vectors {
  if (!ASC_NO_ASSERT) {
    assert(
      values.isAllocated(<u64>rowCount * columnCount),
      "values must have rowCount * columnCount allocated elements",
    );
  }
  const rowStarts = allocateArray<u32>(rowCount + 1);
  const columns = allocateArray<u32>(<u64>rowCount * columnCount);
  for (let row: u32 = 0; row <= rowCount; row++) rowStarts[row] = row * columnCount;
  for (let column: u32 = 0; column < columnCount; column++) columns[column] = column;
  for (let row: u32 = 1; row < rowCount; row++) columns.offsetBy(row * columnCount).copyFrom(columns, columnCount);
  return createVectors(createSparseRows(rowCount, columnCount, rowStarts, columns, values), fittedRowCount);
}

/** Writes the first `columnCount` values of the vector `row`, times `scale`, to `output`. */
export function densifyVector(vectors: Vectors, row: u32, columnCount: u32, scale: f64, output: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) {
    assert(row < vectors.rows.rowCount, "row must be below the number of vectors");
    assert(columnCount <= vectors.rows.columnCount, "columnCount must not exceed that of vectors");
  }
  const rows = vectors.rows;
  for (let column: u32 = 0; column < columnCount; column++) output[column] = vectors.absentValues[column] * scale;
  for (let cell = rows.rowStarts[row], end = rows.findCell(row, columnCount); cell < end; cell++) {
    output[rows.columns[cell]] = rows.values[cell] * scale;
  }
}
