// Column means and standard deviations within classes.
import { allocateArray, allocateZeroedArray } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { addSparseRowToDense } from "../../matrix/layouts";
import { SparseRows } from "../../matrix/sparse-rows";

/** A standard deviation below this fraction of the mean is rounding error in a constant column. */
const MIN_RELATIVE_DEVIATION = 1e-12;

/**
 * Writes a row of column `means` per class, and each column's sum of squared differences from its class's mean. Both
 * outputs must be zeroed.
 */
export function computeClassMoments(
  rows: SparseRows,
  classIds: Ptr<u32>,
  classCount: u32,
  means: Ptr<f64>,
  sumsOfSquares: Ptr<f64>,
): void {
  const columnCount = rows.columnCount;
  const classSizes = allocateZeroedArray<f64>(classCount);
  const differences = allocateArray<f64>(columnCount);
  for (let row: u32 = 0; row < rows.rowCount; row++) classSizes[classIds[row]] += 1;
  for (let row: u32 = 0; row < rows.rowCount; row++)
    addSparseRowToDense(rows, row, 1 / classSizes[classIds[row]], means.offsetBy(classIds[row] * columnCount));
  for (let row: u32 = 0; row < rows.rowCount; row++) {
    differences.copyFrom(means.offsetBy(classIds[row] * columnCount), columnCount);
    addSparseRowToDense(rows, row, -1, differences);
    let column: u32 = 0;
    for (; column + 2 <= columnCount; column += 2) {
      const pair = differences.loadVector(column);
      sumsOfSquares.storeVector(column, f64x2.add(sumsOfSquares.loadVector(column), f64x2.mul(pair, pair)));
    }
    if (column < columnCount) sumsOfSquares[column] += differences[column] * differences[column];
  }
}

/** Replaces sums of squares by standard deviations, which are exactly 0 for constant columns. */
export function convertToDeviations(values: Ptr<f64>, means: Ptr<f64>, columnCount: u32, degreesOfFreedom: f64): void {
  for (let column: u32 = 0; column < columnCount; column++) {
    const deviation = sqrt(values[column] / degreesOfFreedom);
    values[column] = deviation > MIN_RELATIVE_DEVIATION * abs(means[column]) ? deviation : 0;
  }
}
