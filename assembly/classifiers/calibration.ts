// Temperature scaling: probabilities are the softmax of inverse temperature × scores.
import { allocateArray, getArenaMark, resetArena } from "../engine/arena";
import { areAllBelow, Ptr } from "../engine/pointer";
import { computeDotProduct } from "../matrix/dense";

const MAX_ITERATIONS = 60;
const TOLERANCE = 1e-9;

/** Writes the softmax of `inverseTemperature` × `scores` to `output`, which may be `scores`. */
export function computeSoftmax(scores: Ptr<f64>, classCount: u32, inverseTemperature: f64, output: Ptr<f64>): void {
  let maxScore = scores[0];
  for (let k: u32 = 1; k < classCount; k++) maxScore = max(maxScore, scores[k]);
  let sum = 0.0;
  for (let k: u32 = 0; k < classCount; k++) {
    output[k] = Math.exp(inverseTemperature * (scores[k] - maxScore));
    sum += output[k];
  }
  for (let k: u32 = 0; k < classCount; k++) output[k] /= sum;
}

/**
 * Returns the inverse temperature ≥ 0 that minimizes the cross-entropy of rows of `scores` with known `classes`. As in
 * Platt scaling, each target gives probability `labelSmoothing` to the wrong classes, so that a few correct predictions
 * do not imply certainty.
 */
export function fitInverseTemperature(
  scores: Ptr<f64>,
  classes: Ptr<u32>,
  rowCount: u32,
  classCount: u32,
  labelSmoothing: f64,
): f64 {
  if (!ASC_NO_ASSERT) assert(areAllBelow(classes, rowCount, classCount), "every class must be below classCount");
  const mark = getArenaMark();
  const probabilities = allocateArray<f64>(classCount);
  let targetScoreSum = 0.0;
  for (let row: u32 = 0; row < rowCount; row++) {
    for (let k: u32 = 0; k < classCount; k++) {
      targetScoreSum +=
        scores[row * classCount + k] * (k == classes[row] ? 1 - labelSmoothing : labelSmoothing / (classCount - 1));
    }
  }

  // The loss is convex. Use Newton's method, and bisect when a step leaves the bracket that the gradients have
  // established.
  let inverseTemperature = 0.0;
  let low = 0.0;
  let high = Infinity;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    let gradient = -targetScoreSum;
    let curvature = 0.0;
    for (let row: u32 = 0; row < rowCount; row++) {
      const rowScores = scores.offsetBy(row * classCount);
      computeSoftmax(rowScores, classCount, inverseTemperature, probabilities);
      const mean = computeDotProduct(probabilities, rowScores, classCount);
      gradient += mean;
      for (let k: u32 = 0; k < classCount; k++)
        curvature += probabilities[k] * (rowScores[k] - mean) * (rowScores[k] - mean);
    }
    if (gradient < 0) low = inverseTemperature;
    else high = inverseTemperature;
    const nextEstimate = inverseTemperature - gradient / curvature;
    if (high == 0 || abs(nextEstimate - inverseTemperature) <= TOLERANCE * inverseTemperature) break;
    if (nextEstimate > low && nextEstimate < high) inverseTemperature = nextEstimate;
    else if (high < Infinity) inverseTemperature = (low + high) / 2;
    else break;
  }
  resetArena(mark);
  return inverseTemperature;
}
