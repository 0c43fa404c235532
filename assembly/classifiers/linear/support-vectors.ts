// The dual problem of a soft-margin SVM with an unpenalized intercept, by sequential minimal optimization with
// second-order selection of each pair (Fan, Chen and Lin 2005).
import { allocateArray } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { addScaledVector } from "../../matrix/dense";

/** The largest violation of the optimality conditions at convergence, in units of the margin. */
const TOLERANCE = 1e-5;
/** Bounds the step between two identical rows. */
const MIN_CURVATURE = 1e-12;
const MAX_STEP_COUNT = 10_000_000;

/** Returns the submatrix of `gram` for `rowIndices`. */
function gatherProducts(gram: Ptr<f64>, gramSize: u32, rowIndices: Ptr<u32>, rowCount: u32): Ptr<f64> {
  const products = allocateArray<f64>(rowCount * rowCount);
  for (let i: u32 = 0; i < rowCount; i++) {
    const gramRow = gram.offsetBy(rowIndices[i] * gramSize);
    for (let j: u32 = 0; j < rowCount; j++) products[i * rowCount + j] = gramRow[rowIndices[j]];
  }
  return products;
}

/**
 * Separates the first `positiveCount` of `rowIndices` from the others, given the dot products of all rows. Writes each
 * row's signed dual coefficient, and returns the intercept, or NaN if the solver does not converge.
 */
export function fitSupportVectors(
  gram: Ptr<f64>,
  gramSize: u32,
  rowIndices: Ptr<u32>,
  rowCount: u32,
  positiveCount: u32,
  cost: f64,
  coefficients: Ptr<f64>,
): f64 {
  const products = gatherProducts(gram, gramSize, rowIndices, rowCount);
  // A row's residual is its label minus its decision value without the intercept.
  const residuals = allocateArray<f64>(rowCount);
  const lowerBounds = allocateArray<f64>(rowCount);
  const upperBounds = allocateArray<f64>(rowCount);
  const diagonal = allocateArray<f64>(rowCount);
  for (let i: u32 = 0; i < rowCount; i++) {
    coefficients[i] = 0;
    residuals[i] = i < positiveCount ? 1 : -1;
    lowerBounds[i] = i < positiveCount ? 0 : -cost;
    upperBounds[i] = i < positiveCount ? cost : 0;
    diagonal[i] = products[i * rowCount + i];
  }
  for (let stepCount = 0; stepCount < MAX_STEP_COUNT; stepCount++) {
    let increasedRow: u32 = 0;
    let maxResidual = -Infinity;
    for (let i: u32 = 0; i < rowCount; i++) {
      if (residuals[i] <= maxResidual || coefficients[i] >= upperBounds[i]) continue;
      maxResidual = residuals[i];
      increasedRow = i;
    }

    const increasedProducts = products.offsetBy(increasedRow * rowCount);
    let decreasedRow: u32 = 0;
    let minResidual = Infinity;
    let maxGain = 0.0;
    let step = 0.0;
    for (let i: u32 = 0; i < rowCount; i++) {
      if (coefficients[i] <= lowerBounds[i]) continue;
      minResidual = min(minResidual, residuals[i]);
      const violation = maxResidual - residuals[i];
      const curvature = max(diagonal[increasedRow] + diagonal[i] - 2 * increasedProducts[i], MIN_CURVATURE);
      if (violation * abs(violation) <= maxGain * curvature) continue;
      step = violation / curvature;
      maxGain = violation * step;
      decreasedRow = i;
    }
    if (maxResidual - minResidual < TOLERANCE) return (maxResidual + minResidual) / 2;

    const maxIncrease = upperBounds[increasedRow] - coefficients[increasedRow];
    const maxDecrease = coefficients[decreasedRow] - lowerBounds[decreasedRow];
    step = min(step, min(maxIncrease, maxDecrease));
    // A coefficient that reaches its bound must equal it exactly.
    coefficients[increasedRow] = step == maxIncrease ? upperBounds[increasedRow] : coefficients[increasedRow] + step;
    coefficients[decreasedRow] = step == maxDecrease ? lowerBounds[decreasedRow] : coefficients[decreasedRow] - step;
    addScaledVector(residuals, increasedProducts, -step, rowCount);
    addScaledVector(residuals, products.offsetBy(decreasedRow * rowCount), step, rowCount);
  }
  return NaN;
}
