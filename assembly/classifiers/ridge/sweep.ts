// Ridge at a series of MFW sizes. The rows hold g (see blocks.ts) without normalization, since a row's scale depends on
// the size. The sums over g can then be extended from one size to the next.
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { addScaledVector, computeDotProduct } from "../../matrix/dense";
import { multiplyRows, roundUpToTile, solvePositiveDefinite } from "../../matrix/solve";
import { SparseRows } from "../../matrix/sparse-rows";

/**
 * Adds the columns from `startColumn` up to `endColumn` to each row's Σ g·center and Σ g². Returns their Σ center².
 */
export function extendRidgeRowSums(
  rows: SparseRows,
  center: Ptr<f64>,
  startColumn: u32,
  endColumn: u32,
  centerProducts: Ptr<f64>,
  squareSums: Ptr<f64>,
): f64 {
  for (let row: u32 = 0; row < rows.rowCount; row++) {
    for (let cell = rows.findCell(row, startColumn), end = rows.findCell(row, endColumn); cell < end; cell++) {
      const value = rows.values[cell];
      centerProducts[row] += value * center[rows.columns[cell]];
      squareSums[row] += value * value;
    }
  }
  return computeDotProduct(center.offsetBy(startColumn), center.offsetBy(startColumn), endColumn - startColumn);
}

/**
 * Adds to `gram` the dot products of one block's centered vectors of length `norm`. `products` has Σ g·g′ of `rowCount`
 * rows with the first `trainingRowCount`, and `gram` has the same shape. Cells above the diagonal are not computed.
 */
export function addRidgeBlockGram(
  products: Ptr<f64>,
  rowCount: u32,
  trainingRowCount: u32,
  centerProducts: Ptr<f64>,
  squareSums: Ptr<f64>,
  centerSquaredNorm: f64,
  norm: f64,
  gram: Ptr<f64>,
): void {
  const mark = getArenaMark();
  const rowScales = allocateArray<f64>(rowCount);
  for (let row: u32 = 0; row < rowCount; row++) {
    const squaredNorm = squareSums[row] - 2 * centerProducts[row] + centerSquaredNorm;
    rowScales[row] = squaredNorm > 1e-12 * centerSquaredNorm ? norm / sqrt(squaredNorm) : 0;
  }
  for (let row: u32 = 0; row < rowCount; row++) {
    const source = products.offsetBy(row * trainingRowCount);
    const target = gram.offsetBy(row * trainingRowCount);
    const offset = centerSquaredNorm - centerProducts[row];
    const scale = rowScales[row];
    const end = min(row + 1, trainingRowCount);
    let j: u32 = 0;
    for (; j + 2 <= end; j += 2) {
      const centered = f64x2.add(f64x2.sub(source.loadVector(j), centerProducts.loadVector(j)), f64x2.splat(offset));
      const scales = f64x2.mul(rowScales.loadVector(j), f64x2.splat(scale));
      target.storeVector(j, f64x2.add(target.loadVector(j), f64x2.mul(centered, scales)));
    }
    if (j < end) target[j] += (source[j] - centerProducts[j] + offset) * (rowScales[j] * scale);
  }
  resetArena(mark);
}

/**
 * Fits the first `trainingRowCount` rows of `gram` like `fitKernelRidge`, with one `penalty`. Adds the class scores of
 * each of the next `testRowCount` rows to the row of `scores` that `textIndices` gives.
 */
export function fitAndPredictKernelRidge(
  gram: Ptr<f64>,
  trainingRowCount: u32,
  testRowCount: u32,
  penalty: f64,
  classes: Ptr<u32>,
  targets: Ptr<f64>,
  classCount: u32,
  textIndices: Ptr<u32>,
  scores: Ptr<f64>,
): void {
  if (!ASC_NO_ASSERT)
    assert(areAllBelow(classes, trainingRowCount, classCount), "every class must be below classCount");
  const mark = getArenaMark();
  const n = roundUpToTile(trainingRowCount);
  const paddedClassCount = roundUpToTile(classCount);
  const paddedTestCount = roundUpToTile(testRowCount);
  const matrix = allocateArray<f64>(n * n);
  const coefficients = allocateZeroedArray<f64>(paddedClassCount * n);
  const testRows = allocateZeroedArray<f64>(paddedTestCount * n);
  const rowScores = allocateArray<f64>(paddedTestCount * paddedClassCount);
  // The padding is an independent diagonal block.
  matrix.offsetBy(trainingRowCount * n).clear((n - trainingRowCount) * n);
  for (let row: u32 = 0; row < trainingRowCount; row++) {
    matrix.offsetBy(row * n).copyFrom(gram.offsetBy(row * trainingRowCount), row + 1);
    coefficients[classes[row] * n + row] = targets[classes[row]];
  }
  for (let row: u32 = 0; row < n; row++) matrix[row * n + row] += penalty;
  for (let row: u32 = 0; row < testRowCount; row++)
    testRows.offsetBy(row * n).copyFrom(gram.offsetBy((trainingRowCount + row) * trainingRowCount), trainingRowCount);

  solvePositiveDefinite(matrix, n, coefficients, paddedClassCount);
  multiplyRows(testRows, paddedTestCount, coefficients, paddedClassCount, n, rowScores);
  for (let row: u32 = 0; row < testRowCount; row++)
    addScaledVector(
      scores.offsetBy(textIndices[row] * classCount),
      rowScores.offsetBy(row * paddedClassCount),
      1,
      classCount,
    );
  resetArena(mark);
}
