// The partial correlation of two sets of texts, given the reference texts, with symmetric normalization (s-norm).
//
// Both sides are regressed on the reference by kernel ridge regression, and their residuals are correlated. With G the
// pool's kernel, P = (G + λI)⁻¹ is computed once. The inverse without a set E of rows is P − P[:, E] P[E, E]⁻¹ P[E, :].
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { invertPositiveDefinite } from "../../matrix/cholesky";
import { addLinearCombination, addScaledVector, computeDotProduct } from "../../matrix/dense";
import { computeMedian } from "../../matrix/sort";

/** Converts a median absolute deviation to the standard deviation of a normal distribution. */
const MAD_TO_DEVIATION: f64 = 1.4826;
/** A cohort of very few or identical texts has no spread. Other cohorts have several times this. */
const MIN_DEVIATION: f64 = 0.005;
/** Scores beyond this are compressed by asinh, since the cohorts have heavier tails than a normal distribution. */
const LINEAR_RANGE: f64 = 3;

@unmanaged
class Regression {
  poolSize: u32;
  penalty: f64;
  /** See `addBlockKernel`. The pool's rows come first. */
  kernel: Ptr<f64>;
  /** P */
  inverse: Ptr<f64>;
  /** P times each row of `kernel`, valid where `isSolved` is set. */
  solutions: Ptr<f64>;
  isSolved: Ptr<u8>;

  excludedRows: Ptr<u32>;
  excludedCount: u32;
  /** P[E, E]⁻¹ P[E, :] */
  corrections: Ptr<f64>;
  /** 1 / √ of the diagonal of the inverse without E, and 0 in E. */
  cohortScales: Ptr<f64>;

  @inline getKernelRow(row: u32): Ptr<f64> {
    return this.kernel.offsetBy(row * (this.poolSize + 1));
  }
}

/** What the reference leaves unexplained of the mean of some rows. */
@unmanaged
class Residual {
  /** The mean of the rows of the kernel. */
  kernelRow: Ptr<f64>;
  /** Of the regression, by pool row. */
  coefficients: Ptr<f64>;
  deviation: f64;
  /** Of the partial correlations with each reference row. */
  cohortMedian: f64;
  cohortDeviation: f64;
}

/** Returns the regression on the first `poolSize` of the `rowCount` rows of `kernel`. */
export function createRegression(kernel: Ptr<f64>, rowCount: u32, poolSize: u32, penalty: f64): Regression {
  const regression = createStruct<Regression>();
  regression.poolSize = poolSize;
  regression.penalty = penalty;
  regression.kernel = kernel;
  regression.solutions = allocateZeroedArray<f64>(<u64>rowCount * poolSize);
  regression.isSolved = allocateZeroedArray<u8>(rowCount);
  const inverse = (regression.inverse = allocateArray<f64>(poolSize * poolSize));
  for (let row: u32 = 0; row < poolSize; row++) {
    inverse.offsetBy(row * poolSize).copyFrom(regression.getKernelRow(row), poolSize);
    inverse[row * poolSize + row] += penalty;
  }
  invertPositiveDefinite(inverse, poolSize);
  return regression;
}

/** Makes the reference the pool without `excludedRows`, until the arena is reset. At least one row must remain. */
export function excludeRegressionRows(regression: Regression, excludedRows: Ptr<u32>, excludedCount: u32): void {
  const poolSize = regression.poolSize;
  if (!ASC_NO_ASSERT) {
    assert(excludedCount < poolSize, "excludedCount must be below poolSize");
    assert(areAllBelow(excludedRows, excludedCount, poolSize), "every excluded row must be in the pool");
  }
  regression.excludedRows = excludedRows;
  regression.excludedCount = excludedCount;
  regression.corrections = allocateZeroedArray<f64>(excludedCount * poolSize);
  const scales = (regression.cohortScales = allocateArray<f64>(poolSize));
  const inverseRows = allocateArray<f64>(excludedCount * poolSize);
  const block = allocateArray<f64>(excludedCount * excludedCount);
  for (let i: u32 = 0; i < excludedCount; i++) {
    inverseRows.offsetBy(i * poolSize).copyFrom(regression.inverse.offsetBy(excludedRows[i] * poolSize), poolSize);
    for (let j: u32 = 0; j <= i; j++) block[i * excludedCount + j] = inverseRows[i * poolSize + excludedRows[j]];
  }
  invertPositiveDefinite(block, excludedCount);
  for (let row: u32 = 0; row < poolSize; row++) scales[row] = regression.inverse[row * poolSize + row];
  for (let i: u32 = 0; i < excludedCount; i++) {
    const correction = regression.corrections.offsetBy(i * poolSize);
    addLinearCombination(correction, block.offsetBy(i * excludedCount), inverseRows, excludedCount, poolSize);
    for (let row: u32 = 0; row < poolSize; row++) scales[row] -= correction[row] * inverseRows[i * poolSize + row];
  }
  for (let row: u32 = 0; row < poolSize; row++) scales[row] = 1 / sqrt(scales[row]);
  for (let i: u32 = 0; i < excludedCount; i++) scales[excludedRows[i]] = 0;
}

/** Returns P times a row of the kernel. For a row of the pool, P G = I − λP. */
function solveRow(regression: Regression, row: u32): Ptr<f64> {
  const poolSize = regression.poolSize;
  const solution = regression.solutions.offsetBy(row * poolSize);
  if (regression.isSolved[row]) return solution;
  regression.isSolved[row] = 1;
  if (row < poolSize) {
    solution[row] = 1;
    addScaledVector(solution, regression.inverse.offsetBy(row * poolSize), -regression.penalty, poolSize);
  } else addLinearCombination(solution, regression.getKernelRow(row), regression.inverse, poolSize, poolSize);
  return solution;
}

function fitCohort(regression: Regression, residual: Residual): void {
  const mark = getArenaMark();
  const cohort = allocateArray<f64>(regression.poolSize);
  let size: u32 = 0;
  for (let row: u32 = 0; row < regression.poolSize; row++) {
    const scale = regression.cohortScales[row];
    if (scale != 0) cohort[size++] = residual.coefficients[row] * scale;
  }
  const median = computeMedian(cohort, size);
  for (let index: u32 = 0; index < size; index++) cohort[index] = abs(cohort[index] - median);
  residual.cohortMedian = median / residual.deviation;
  residual.cohortDeviation = max((MAD_TO_DEVIATION * computeMedian(cohort, size)) / residual.deviation, MIN_DEVIATION);
  resetArena(mark);
}

/** Regresses the mean of `rows` on the reference. They are either excluded rows of the pool, or one row outside it. */
export function regressRows(regression: Regression, rows: Ptr<u32>, rowCount: u32): Residual {
  const poolSize = regression.poolSize;
  const residual = createStruct<Residual>();
  const kernelRow = (residual.kernelRow = allocateZeroedArray<f64>(poolSize + 1));
  const coefficients = (residual.coefficients = allocateZeroedArray<f64>(poolSize));
  const weight = 1 / f64(rowCount);
  for (let index: u32 = 0; index < rowCount; index++) {
    addScaledVector(kernelRow, regression.getKernelRow(rows[index]), weight, poolSize + 1);
    addScaledVector(coefficients, solveRow(regression, rows[index]), weight, poolSize);
  }
  const excludedCount = regression.excludedCount;
  const factors = allocateArray<f64>(excludedCount);
  for (let i: u32 = 0; i < excludedCount; i++) factors[i] = -coefficients[regression.excludedRows[i]];
  addLinearCombination(coefficients, factors, regression.corrections, excludedCount, poolSize);
  for (let i: u32 = 0; i < excludedCount; i++) coefficients[regression.excludedRows[i]] = 0;

  const selfProduct = rowCount == 1 ? kernelRow[poolSize] : computeMeanEntry(kernelRow, rows, rowCount);
  const explainedProduct = computeDotProduct(kernelRow, coefficients, poolSize);
  residual.deviation = sqrt(selfProduct + regression.penalty * weight - explainedProduct);
  fitCohort(regression, residual);
  return residual;
}

function computeMeanEntry(values: Ptr<f64>, indices: Ptr<u32>, count: u32): f64 {
  let sum: f64 = 0;
  for (let index: u32 = 0; index < count; index++) sum += values[indices[index]];
  return sum / count;
}

/** Returns the coefficient of each pool row in the regression that left `residual`. */
export function getResidualCoefficients(residual: Residual): Ptr<f64> {
  return residual.coefficients;
}

/** Returns the s-normalized correlation of two residuals. `known` is that of `knownRows`. */
export function computeNormalizedScore(
  regression: Regression,
  known: Residual,
  knownRows: Ptr<u32>,
  knownRowCount: u32,
  unknown: Residual,
): f64 {
  const covariance =
    computeMeanEntry(unknown.kernelRow, knownRows, knownRowCount) -
    computeDotProduct(known.kernelRow, unknown.coefficients, regression.poolSize);
  const correlation = covariance / (known.deviation * unknown.deviation);
  const knownZ = (correlation - known.cohortMedian) / known.cohortDeviation;
  const unknownZ = (correlation - unknown.cohortMedian) / unknown.cohortDeviation;
  return LINEAR_RANGE * Math.asinh((knownZ + unknownZ) / (2 * LINEAR_RANGE));
}
