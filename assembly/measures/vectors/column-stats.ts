// Statistics of each column over the fitted rows, including absent cells.
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { loadSplat } from "../../engine/simd";
import { BATCH_CELLS, runInBatches } from "../../matrix/batches";
import { SparseRows } from "../../matrix/sparse-rows";
import { densifyVector, Vectors } from "./vectors";

/**
 * Statistics of each column's stored cells. Four f64 values per column, which two SIMD operations update:
 *
 *     | count | sum | min | −max |
 */
@unmanaged
export class ColumnStats {
  @inline getEntry(column: u32): Ptr<f64> {
    return changetype<Ptr<f64>>(this).offsetBy(4 * column);
  }

  @inline getCellCount(column: u32): u32 {
    return <u32>this.getEntry(column)[0];
  }

  @inline getSum(column: u32): f64 {
    return this.getEntry(column)[1];
  }

  @inline getMin(column: u32): f64 {
    return this.getEntry(column)[2];
  }

  @inline getMax(column: u32): f64 {
    return -this.getEntry(column)[3];
  }
}

function accumulateCells(startCell: u32, endCell: u32, columns: Ptr<u32>, values: Ptr<f64>, stats: ColumnStats): void {
  const ones = loadSplat(1);
  const signBits = loadSplat(-0.0);
  for (let cell = startCell; cell < endCell; cell++) {
    const entry = stats.getEntry(columns[cell]);
    const value = values.loadSplat(cell);
    entry.storeVector(0, f64x2.add(entry.loadVector(0), v128.shuffle<f64>(ones, value, 0, 2)));
    entry.storeVector(2, f64x2.pmin(entry.loadVector(2), v128.shuffle<f64>(value, v128.xor(value, signBits), 0, 2)));
  }
}

/** Allocates and returns the statistics of the first `cellCount` stored cells. */
export function computeColumnStats(rows: SparseRows, cellCount: u32): ColumnStats {
  const stats = changetype<ColumnStats>(allocateZeroedArray<f64>(4 * <u64>rows.columnCount));
  for (let column: u32 = 0; column < rows.columnCount; column++)
    stats.getEntry(column).storeVector(2, f64x2.splat(Infinity));
  runInBatches(cellCount, BATCH_CELLS, rows.columns, rows.values, stats, accumulateCells);
  return stats;
}

function accumulateSquaredDeviations(
  startCell: u32,
  endCell: u32,
  rows: SparseRows,
  means: Ptr<f64>,
  squareSums: Ptr<f64>,
): void {
  const columns = rows.columns;
  const values = rows.values;
  for (let cell = startCell; cell < endCell; cell++) {
    const column = columns[cell];
    const residual = values[cell] - means[column];
    squareSums[column] += residual * residual;
  }
}

/**
 * Writes each column's mean and sample standard deviation over the fitted rows. A constant column gets a deviation of
 * exactly 0, regardless of rounding in its mean.
 */
export function computeColumnMoments(vectors: Vectors, means: Ptr<f64>, deviations: Ptr<f64>): void {
  const mark = getArenaMark();
  const rows = vectors.rows;
  const fittedRowCount = vectors.fittedRowCount;
  const stats = computeColumnStats(rows, vectors.fittedCellCount);
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    const absent = vectors.absentValues[column];
    const absentCount = <f64>(fittedRowCount - stats.getCellCount(column));
    const mean = (stats.getSum(column) + absentCount * absent) / <f64>fittedRowCount;
    means[column] = mean;
    deviations[column] = absentCount * (absent - mean) * (absent - mean);
  }
  runInBatches(vectors.fittedCellCount, BATCH_CELLS, rows, means, deviations, accumulateSquaredDeviations);
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    const implicitValue =
      stats.getCellCount(column) < fittedRowCount ? vectors.absentValues[column] : stats.getMin(column);
    const isConstant = min(stats.getMin(column), implicitValue) == max(stats.getMax(column), implicitValue);
    deviations[column] = isConstant ? 0 : sqrt(deviations[column] / <f64>(fittedRowCount - 1));
  }
  resetArena(mark);
}

/**
 * Recomputes the nonzero `deviations` by adding every row's squared residual in row order, as NumPy does, so that they
 * round alike.
 */
export function recomputeDeviationsInRowOrder(vectors: Vectors, means: Ptr<f64>, deviations: Ptr<f64>): void {
  const mark = getArenaMark();
  const columnCount = vectors.rows.columnCount;
  const values = allocateArray<f64>(columnCount);
  const squareSums = allocateZeroedArray<f64>(columnCount);
  for (let row: u32 = 0; row < vectors.fittedRowCount; row++) {
    densifyVector(vectors, row, columnCount, 1, values);
    for (let column: u32 = 0; column < columnCount; column++) {
      const residual = values[column] - means[column];
      squareSums[column] += residual * residual;
    }
  }
  for (let column: u32 = 0; column < columnCount; column++)
    if (deviations[column] != 0) deviations[column] = sqrt(squareSums[column] / <f64>(vectors.fittedRowCount - 1));
  resetArena(mark);
}

/** Returns how many of the first `columnCount` `deviations` are nonzero. */
export function countVaryingColumns(deviations: Ptr<f64>, columnCount: u32): u32 {
  let varyingCount: u32 = 0;
  for (let column: u32 = 0; column < columnCount; column++) varyingCount += <u32>(deviations[column] != 0);
  return varyingCount;
}
