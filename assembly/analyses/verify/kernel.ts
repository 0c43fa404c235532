// The linear kernel of verification: a sum over blocks of centered dot products, each divided by its mean in the pool.
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { multiplyColumnsByWeights } from "../../features/counting/frequencies";
import { computeDotProduct } from "../../matrix/dense";
import { addSparseRowToDense } from "../../matrix/layouts";
import { SparseRows } from "../../matrix/sparse-rows";

/** A column or a block whose variance in the pool is below this is constant, but for rounding errors. */
const MIN_VARIANCE: f64 = 1e-12;

function computeSquaredNorm(rows: SparseRows, row: u32): f64 {
  const values = rows.values.offsetBy(rows.rowStarts[row]);
  return computeDotProduct(values, values, rows.rowStarts[row + 1] - rows.rowStarts[row]);
}

/**
 * Adds one block's term to `kernel`, and returns the factor of its dot products: `weight` / its variance, or 0 if it is
 * constant. `products` has the dot products of `rows` with the first `poolSize` of them. A row of `kernel` has those
 * `poolSize` entries, and then the row's entry with itself.
 */
export function addBlockKernel(
  rows: SparseRows,
  products: Ptr<f64>,
  poolSize: u32,
  weight: f64,
  kernel: Ptr<f64>,
): f64 {
  const mark = getArenaMark();
  // The dot product of each row with the pool's mean.
  const centerProducts = allocateArray<f64>(rows.rowCount);
  let centerNorm: f64 = 0;
  let meanNorm: f64 = 0;
  for (let row: u32 = 0; row < rows.rowCount; row++) {
    let sum: f64 = 0;
    for (let column: u32 = 0; column < poolSize; column++) sum += products[row * poolSize + column];
    centerProducts[row] = sum / poolSize;
    if (row >= poolSize) continue;
    centerNorm += centerProducts[row] / poolSize;
    meanNorm += products[row * poolSize + row] / poolSize;
  }
  const factor = meanNorm - centerNorm > MIN_VARIANCE ? weight / (meanNorm - centerNorm) : 0;
  for (let row: u32 = 0; row < rows.rowCount; row++) {
    const kernelRow = kernel.offsetBy(row * (poolSize + 1));
    const offset = centerNorm - centerProducts[row];
    for (let column: u32 = 0; column < poolSize; column++)
      kernelRow[column] += factor * (products[row * poolSize + column] - centerProducts[column] + offset);
    kernelRow[poolSize] += factor * (computeSquaredNorm(rows, row) - centerProducts[row] + offset);
  }
  resetArena(mark);
  return factor;
}

/** Writes to `residual` the sum of `rows`, each times its entry of `coefficients`. */
export function computeResidual(rows: SparseRows, coefficients: Ptr<f64>, residual: Ptr<f64>): void {
  residual.clear(rows.columnCount);
  for (let row: u32 = 0; row < rows.rowCount; row++)
    if (coefficients[row] != 0) addSparseRowToDense(rows, row, coefficients[row], residual);
}

/** Divides each column by the square root of its standard deviation in the first `poolSize` rows, or makes it 0. */
export function applyParetoScaling(rows: SparseRows, poolSize: u32): void {
  const mark = getArenaMark();
  const sums = allocateZeroedArray<f64>(rows.columnCount);
  const factors = allocateZeroedArray<f64>(rows.columnCount);
  for (let row: u32 = 0; row < poolSize; row++) accumulateMoments(rows, row, sums, factors);
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    const mean = sums[column] / poolSize;
    const variance = factors[column] / poolSize - mean * mean;
    factors[column] = variance > MIN_VARIANCE ? 1 / sqrt(sqrt(variance)) : 0;
  }
  multiplyColumnsByWeights(rows, factors);
  resetArena(mark);
}

function accumulateMoments(rows: SparseRows, row: u32, sums: Ptr<f64>, squareSums: Ptr<f64>): void {
  for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++) {
    sums[rows.columns[cell]] += rows.values[cell];
    squareSums[rows.columns[cell]] += rows.values[cell] * rows.values[cell];
  }
}
