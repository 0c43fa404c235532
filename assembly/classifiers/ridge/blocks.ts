// The vectors that the ridge classifier compares, one block of columns at a time.
//
// A text's vector in a block is x = (g − center) × rowScale, where g holds the scaled square roots of its frequencies
// and rowScale gives x the block's norm. Only g × rowScale is stored, which is as sparse as the counts. Each sum
// subtracts the center's contribution.
import { createStruct } from "../../engine/arena";
import { Ptr, UnionPtr } from "../../engine/pointer";
import { addScaledVector, computeDotProduct, scaleVector } from "../../matrix/dense";
import { SparseRows } from "../../matrix/sparse-rows";

@unmanaged
export class RidgeBlock {
  startColumn: u32;
  endColumn: u32;
  /** The Euclidean norm of every text's vector. */
  norm: f64;
  /** `scales` and `center` are indexed by column. */
  scales: Ptr<f64>;
  center: Ptr<f64>;
  centerSquaredNorm: f64;
}

/** A constant column has a variance of rounding errors, which is far below this fraction of its mean square. */
const VARIANCE_TOLERANCE: f64 = 1e-12;

/** The square roots of counts below this come from a table. */
const ROOT_TABLE_SIZE: u32 = 256;
const ROOT_TABLE = changetype<Ptr<f64>>(memory.data(8 * ROOT_TABLE_SIZE, 8));

function loadSquareRoot(values: UnionPtr<u32, f64>, cell: u32, isFloat64: bool): f64 {
  if (isFloat64) {
    const value = values.castTo<f64>()[cell];
    return copysign(sqrt(abs(value)), value);
  }
  const count = values.castTo<u32>()[cell];
  return count < ROOT_TABLE_SIZE ? ROOT_TABLE[count] : sqrt(f64(count));
}

/**
 * Like `appendFrequencies`, but appends the signed square root of each frequency, and subtracts `firstColumn` from each
 * mapped column.
 */
export function appendRootFrequencies(
  rows: SparseRows,
  columns: Ptr<u32>,
  values: UnionPtr<u32, f64>,
  isFloat64: bool,
  cellCount: u32,
  total: f64,
  columnMap: Ptr<i32>,
  mapLength: u32,
  firstColumn: u32,
): void {
  if (ROOT_TABLE[1] == 0) for (let k: u32 = 0; k < ROOT_TABLE_SIZE; k++) ROOT_TABLE[k] = sqrt(f64(k));
  const factor = 1 / sqrt(total);
  const targetColumns = rows.columns;
  const targetValues = rows.values;
  let end = rows.rowStarts[rows.rowCount + 1];
  for (let cell: u32 = 0; cell < cellCount && columns[cell] < mapLength; cell++) {
    const mappedColumn = columnMap[columns[cell]];
    targetColumns[end] = mappedColumn - firstColumn;
    targetValues[end] = inline.always(loadSquareRoot(values, cell, isFloat64)) * factor;
    end += u32(mappedColumn >= 0);
  }
  rows.rowStarts[rows.rowCount + 1] = end;
}

/** Adds a row of square roots to `moments`, which has two values per column: the sum and the sum of squares. */
export function accumulateRootMoments(rows: SparseRows, row: u32, moments: Ptr<f64>): void {
  const columns = rows.columns;
  const values = rows.values;
  for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++) {
    const offset = 2 * columns[cell];
    const root = values[cell];
    moments.storeVector(
      offset,
      f64x2.add(moments.loadVector(offset), f64x2.replace_lane(values.loadSplat(cell), 1, root * root)),
    );
  }
}

/**
 * Writes each column's scale, 1/√(standard deviation), and its scaled mean, from the `moments` of `rowCount` rows. Both
 * are 0 for a constant column.
 */
export function fitRidgeScales(
  moments: Ptr<f64>,
  rowCount: f64,
  columnCount: u32,
  scales: Ptr<f64>,
  center: Ptr<f64>,
): void {
  for (let column: u32 = 0; column < columnCount; column++) {
    const sum = moments[2 * column];
    const squareSum = moments[2 * column + 1];
    const sumOfSquares = squareSum - (sum * sum) / rowCount;
    scales[column] = sumOfSquares > VARIANCE_TOLERANCE * squareSum ? 1 / sqrt(sqrt(sumOfSquares / (rowCount - 1))) : 0;
    center[column] = (scales[column] * sum) / rowCount;
  }
}

/**
 * Returns a block of the columns from `startColumn` up to `endColumn`, whose vectors are normalized to `norm`. It
 * refers to `scales` and `center` from `fitRidgeScales` without copying.
 */
export function createRidgeBlock(
  startColumn: u32,
  endColumn: u32,
  norm: f64,
  scales: Ptr<f64>,
  center: Ptr<f64>,
): RidgeBlock {
  const block = createStruct<RidgeBlock>();
  block.startColumn = startColumn;
  block.endColumn = endColumn;
  block.norm = norm;
  block.scales = scales;
  block.center = center;
  block.centerSquaredNorm = computeDotProduct(
    center.offsetBy(startColumn),
    center.offsetBy(startColumn),
    endColumn - startColumn,
  );
  return block;
}

/** Replaces the square roots of `row` within `block` by g × rowScale, and returns rowScale. */
export function normalizeRidgeRow(block: RidgeBlock, rows: SparseRows, row: u32): f64 {
  if (!ASC_NO_ASSERT) assert(row < rows.rowCount, "row must be below rowCount");
  const columns = rows.columns;
  const values = rows.values;
  const scales = block.scales;
  const center = block.center;
  const start = rows.findCell(row, block.startColumn);
  const end = rows.findCell(row, block.endColumn);
  let squaredNorm = block.centerSquaredNorm;
  for (let cell = start; cell < end; cell++) {
    const value = values[cell] * scales[columns[cell]];
    values[cell] = value;
    squaredNorm += value * (value - 2 * center[columns[cell]]);
  }
  // A text at the center has only rounding error left, which must not be scaled up.
  const rowScale = squaredNorm > 1e-12 * block.centerSquaredNorm ? block.norm / sqrt(squaredNorm) : 0;
  scaleVector(values.offsetBy(start), rowScale, end - start);
  return rowScale;
}

/** Returns the dot product of a stored row with the center, minus ½ · `rowScale` · ‖center‖². */
export function computeCenterProduct(block: RidgeBlock, rows: SparseRows, row: u32, rowScale: f64): f64 {
  const center = block.center;
  const columns = rows.columns;
  const values = rows.values;
  let sum = 0.0;
  for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++)
    sum += values[cell] * center[columns[cell]];
  return sum - 0.5 * rowScale * block.centerSquaredNorm;
}

/**
 * Converts `products`, the dot products of `rowCount` stored rows with the first `columnCount` rows, in place to those
 * of the centered vectors. `centerProducts` has each row's `computeCenterProduct`.
 */
export function centerGramMatrix(
  products: Ptr<f64>,
  rowCount: u32,
  columnCount: u32,
  rowScales: Ptr<f64>,
  centerProducts: Ptr<f64>,
): void {
  for (let row: u32 = 0; row < rowCount; row++) {
    addScaledVector(products.offsetBy(row * columnCount), rowScales, -centerProducts[row], columnCount);
    addScaledVector(products.offsetBy(row * columnCount), centerProducts, -rowScales[row], columnCount);
  }
}
