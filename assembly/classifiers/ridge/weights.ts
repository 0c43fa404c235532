// The primal weights of the ridge classifier, a row of classes per column: computed from the fitted rows, and applied
// to new rows.
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { addLinearCombination, addScaledVector } from "../../matrix/dense";
import { SparseRows } from "../../matrix/sparse-rows";
import { RidgeBlock } from "./blocks";

/** The number of classes that stay in registers during one pass over a row's cells. */
const STRIP_CLASSES: u32 = 8;

function addProduct(address: usize, value: v128, factors: v128): void {
  v128.store(address, f64x2.add(v128.load(address), f64x2.mul(value, factors)));
}

/** Adds the cells of `row` from `startColumn` up to `endColumn`, each times the row's coefficient for each class. */
function addRowToWeights(
  rows: SparseRows,
  row: u32,
  startColumn: u32,
  endColumn: u32,
  factors: Ptr<f64>,
  classCount: u32,
  weights: Ptr<f64>,
): void {
  const columns = rows.columns;
  const values = rows.values;
  const start = rows.findCell(row, startColumn);
  const end = rows.findCell(row, endColumn);
  let firstClass: u32 = 0;
  for (; firstClass + STRIP_CLASSES <= classCount; firstClass += STRIP_CLASSES) {
    const a = factors.loadVector(firstClass);
    const b = factors.loadVector(firstClass + 2);
    const c = factors.loadVector(firstClass + 4);
    const d = factors.loadVector(firstClass + 6);
    for (let cell = start; cell < end; cell++) {
      const weightAddress = weights.offsetBy(columns[cell] * classCount + firstClass).address;
      const value = f64x2.splat(values[cell]);
      inline.always(addProduct(weightAddress, value, a));
      inline.always(addProduct(weightAddress + 16, value, b));
      inline.always(addProduct(weightAddress + 32, value, c));
      inline.always(addProduct(weightAddress + 48, value, d));
    }
  }
  for (; firstClass < classCount; firstClass++) {
    const factor = factors[firstClass];
    for (let cell = start; cell < end; cell++)
      weights[columns[cell] * classCount + firstClass] += values[cell] * factor;
  }
}

/**
 * Adds `rows`ᵀ × `coefficients` to `weights`, for the columns from `startColumn` up to `endColumn`. `coefficients` has
 * a row of classes per row, and `weights` a row of classes per column.
 */
export function accumulateRidgeWeights(
  rows: SparseRows,
  startColumn: u32,
  endColumn: u32,
  coefficients: Ptr<f64>,
  classCount: u32,
  weights: Ptr<f64>,
): void {
  for (let row: u32 = 0; row < rows.rowCount; row++) {
    addRowToWeights(rows, row, startColumn, endColumn, coefficients.offsetBy(row * classCount), classCount, weights);
  }
}

/**
 * Subtracts the center's contribution from `weights`, which were accumulated from `rowCount` stored rows. Allocates and
 * returns the score of the center for each class.
 */
export function centerRidgeWeights(
  block: RidgeBlock,
  rowScales: Ptr<f64>,
  coefficients: Ptr<f64>,
  rowCount: u32,
  classCount: u32,
  weights: Ptr<f64>,
): Ptr<f64> {
  const scaledCoefficientSums = allocateZeroedArray<f64>(classCount);
  addLinearCombination(scaledCoefficientSums, rowScales, coefficients, rowCount, classCount);
  for (let column = block.startColumn; column < block.endColumn; column++) {
    addScaledVector(weights.offsetBy(column * classCount), scaledCoefficientSums, -block.center[column], classCount);
  }
  const offsets = allocateZeroedArray<f64>(classCount);
  addLinearCombination(
    offsets,
    block.center.offsetBy(block.startColumn),
    weights.offsetBy(block.startColumn * classCount),
    block.endColumn - block.startColumn,
    classCount,
  );
  return offsets;
}

/** Adds `factor` × the sparse `row` × `weights` to `scores`, which has a value per class. */
export function accumulateRidgeScores(
  rows: SparseRows,
  row: u32,
  factor: f64,
  weights: Ptr<f64>,
  classCount: u32,
  scores: Ptr<f64>,
): void {
  if (!ASC_NO_ASSERT) assert(row < rows.rowCount, "row must be below rowCount");
  const columns = rows.columns;
  const values = rows.values;
  const mark = getArenaMark();
  const sums = allocateArray<f64>(STRIP_CLASSES);
  // The last strip overruns into the next column's weights. Those sums are discarded.
  for (let firstClass: u32 = 0; firstClass < classCount; firstClass += STRIP_CLASSES) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++) {
      const weightAddress = weights.offsetBy(columns[cell] * classCount + firstClass).address;
      const value = f64x2.splat(values[cell]);
      a = f64x2.add(a, f64x2.mul(value, v128.load(weightAddress)));
      b = f64x2.add(b, f64x2.mul(value, v128.load(weightAddress, 16)));
      c = f64x2.add(c, f64x2.mul(value, v128.load(weightAddress, 32)));
      d = f64x2.add(d, f64x2.mul(value, v128.load(weightAddress, 48)));
    }
    sums.storeVector(0, a);
    sums.storeVector(2, b);
    sums.storeVector(4, c);
    sums.storeVector(6, d);
    addScaledVector(scores.offsetBy(firstClass), sums, factor, min(STRIP_CLASSES, classCount - firstClass));
  }
  resetArena(mark);
}
