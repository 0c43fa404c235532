// The nearest-centroid and nearest-neighbor classifiers.
import { allocateZeroedArray } from "../engine/arena";
import { areAllBelow, Ptr } from "../engine/pointer";
import { Vectors } from "../measures/vectors/vectors";

/**
 * Overwrites the `classCount` vectors after the fitted rows with the mean vector of each class. Each must already have
 * a stored cell in every column where a row of its class has one.
 */
export function computeClassCentroids(vectors: Vectors, classes: Ptr<u32>, classCount: u32): void {
  if (!ASC_NO_ASSERT) {
    assert(
      vectors.fittedRowCount + classCount <= vectors.rows.rowCount,
      "vectors needs classCount rows after the fitted rows",
    );
  }
  const rows = vectors.rows;
  const classSizes = allocateZeroedArray<f64>(classCount);
  const shiftedSums = allocateZeroedArray<f64>(<u64>classCount * rows.columnCount);
  for (let row: u32 = 0; row < vectors.fittedRowCount; row++) {
    const classSums = shiftedSums.offsetBy(classes[row] * rows.columnCount);
    classSizes[classes[row]] += 1;
    for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++) {
      const column = rows.columns[cell];
      classSums[column] += rows.values[cell] - vectors.absentValues[column];
    }
  }
  for (let k: u32 = 0; k < classCount; k++) {
    const row = vectors.fittedRowCount + k;
    for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++) {
      const column = rows.columns[cell];
      rows.values[cell] = vectors.absentValues[column] + shiftedSums[k * rows.columnCount + column] / classSizes[k];
    }
  }
}

/**
 * Writes each class's nearest row to `nearestRows`, and its negated distance to `scores`. Every class must have a row.
 */
export function findNearestRowPerClass(
  distances: Ptr<f64>,
  classes: Ptr<u32>,
  rowCount: u32,
  classCount: u32,
  scores: Ptr<f64>,
  nearestRows: Ptr<u32>,
): void {
  if (!ASC_NO_ASSERT) assert(areAllBelow(classes, rowCount, classCount), "every class must be below classCount");
  for (let k: u32 = 0; k < classCount; k++) scores[k] = -Infinity;
  for (let row: u32 = 0; row < rowCount; row++) {
    const score = 0 - distances[row];
    if (score <= scores[classes[row]]) continue;
    scores[classes[row]] = score;
    nearestRows[classes[row]] = row;
  }
}

/**
 * `values` has `candidateCount` values for each text. Writes to `predictions` the class of the candidate with the
 * lowest `sign` · value: `sign` is 1 for distances, and −1 for scores. Ties go to the lower class.
 */
export function findBestClasses(
  values: Ptr<f64>,
  sign: f64,
  textCount: u32,
  classes: Ptr<u32>,
  candidateCount: u32,
  predictions: Ptr<u32>,
): void {
  for (let text: u32 = 0; text < textCount; text++) {
    const textValues = values.offsetBy(text * candidateCount);
    let minCost: f64 = Infinity;
    let bestClass = u32.MAX_VALUE;
    for (let candidate: u32 = 0; candidate < candidateCount; candidate++) {
      const cost = sign * textValues[candidate];
      if (cost > minCost) continue;
      bestClass = cost < minCost ? classes[candidate] : min(bestClass, classes[candidate]);
      minCost = cost;
    }
    predictions[text] = bestClass;
  }
}
