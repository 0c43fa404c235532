// Feature contributions: which features separate the best class from the second best.
import { Ptr } from "../engine/pointer";
import { computeDotProduct } from "../matrix/dense";

/** Copies column `classIndex` of `weights`, which has a row of `classCount` values per feature, to `classWeights`. */
export function gatherClassWeights(
  weights: Ptr<f64>,
  columnCount: u32,
  classCount: u32,
  classIndex: u32,
  classWeights: Ptr<f64>,
): void {
  if (!ASC_NO_ASSERT) assert(classIndex < classCount, "classIndex must be below classCount");
  for (let column: u32 = 0; column < columnCount; column++)
    classWeights[column] = weights[column * classCount + classIndex];
}

/**
 * Writes each column's contribution to a linear model's margin: `vector` × (`bestWeights` − `secondWeights`). Reads and
 * writes one more value if `columnCount` is odd.
 */
export function computeLinearContributions(
  vector: Ptr<f64>,
  bestWeights: Ptr<f64>,
  secondWeights: Ptr<f64>,
  columnCount: u32,
  contributions: Ptr<f64>,
): void {
  for (let column: u32 = 0; column < columnCount; column += 2) {
    contributions.storeVector(
      column,
      f64x2.mul(vector.loadVector(column), f64x2.sub(bestWeights.loadVector(column), secondWeights.loadVector(column))),
    );
  }
}

function computeInverseNorm(vector: Ptr<f64>, columnCount: u32): f64 {
  const squaredNorm = computeDotProduct(vector, vector, columnCount);
  return squaredNorm > 0 ? 1 / sqrt(squaredNorm) : 0;
}

/**
 * Writes each column's contribution to how much nearer `vector` is to `bestVector` than to `secondVector`, in absolute
 * differences or, if `isSquared`, half squared differences. With `isNormalized`, all three are first scaled to unit
 * norm. Overwrites `vector` with its difference from `secondVector`.
 */
export function computeDistanceContributions(
  vector: Ptr<f64>,
  bestVector: Ptr<f64>,
  secondVector: Ptr<f64>,
  columnCount: u32,
  isSquared: bool,
  isNormalized: bool,
  contributions: Ptr<f64>,
): void {
  const textScale = isNormalized ? computeInverseNorm(vector, columnCount) : 1;
  const bestScale = isNormalized ? computeInverseNorm(bestVector, columnCount) : 1;
  const secondScale = isNormalized ? computeInverseNorm(secondVector, columnCount) : 1;
  for (let column: u32 = 0; column < columnCount; column++) {
    const bestDifference = vector[column] * textScale - bestVector[column] * bestScale;
    const secondDifference = vector[column] * textScale - secondVector[column] * secondScale;
    contributions[column] = isSquared
      ? (secondDifference * secondDifference - bestDifference * bestDifference) / 2
      : abs(secondDifference) - abs(bestDifference);
    vector[column] = secondDifference;
  }
}

/**
 * Writes the `columns` of the `maxCount` ≥ 1 largest positive contributions, largest first, and returns their count.
 */
export function selectTopContributions(
  contributions: Ptr<f64>,
  columnCount: u32,
  maxCount: u32,
  columns: Ptr<u32>,
): u32 {
  if (!ASC_NO_ASSERT) assert(maxCount >= 1, "maxCount must be at least 1");
  let selectedCount: u32 = 0;
  let threshold = 0.0;
  for (let column: u32 = 0; column < columnCount; column++) {
    const contribution = contributions[column];
    if (contribution <= threshold) continue;
    selectedCount = min(selectedCount + 1, maxCount);
    let index = selectedCount - 1;
    for (; index > 0 && contributions[columns[index - 1]] < contribution; index--) columns[index] = columns[index - 1];
    columns[index] = column;
    if (selectedCount == maxCount) threshold = contributions[columns[maxCount - 1]];
  }
  return selectedCount;
}
