// Kernel ridge regression on one indicator per class. With G = (K + diag(penalties))⁻¹, the coefficients are A = G Y.
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { invertPositiveDefinite } from "../../matrix/cholesky";
import { addLinearCombination, addScaledVector, computeDotProduct } from "../../matrix/dense";

@unmanaged
export class RidgeFit {
  rowCount: u32;
  classCount: u32;
  /** By row. */
  classes: Ptr<u32>;
  /** By class. */
  targets: Ptr<f64>;
  /** G, rowCount × rowCount */
  inverse: Ptr<f64>;
  /** A, rowCount × classCount */
  coefficients: Ptr<f64>;
}

/**
 * Fits the first `rowCount` rows of `gram`, which has `rowCount` columns, and returns the fit. A row of Y is
 * `targets[class]` in the column of its class and 0 elsewhere. Writes A to `coefficients`, which must be zero.
 */
export function fitKernelRidge(
  gram: Ptr<f64>,
  penalties: Ptr<f64>,
  classes: Ptr<u32>,
  targets: Ptr<f64>,
  rowCount: u32,
  classCount: u32,
  coefficients: Ptr<f64>,
): RidgeFit {
  if (!ASC_NO_ASSERT) assert(areAllBelow(classes, rowCount, classCount), "every class must be below classCount");
  const inverse = allocateArray<f64>(rowCount * rowCount);
  inverse.copyFrom(gram, rowCount * rowCount);
  for (let i: u32 = 0; i < rowCount; i++) inverse[i * rowCount + i] += penalties[i];
  invertPositiveDefinite(inverse, rowCount);
  for (let i: u32 = 0; i < rowCount; i++) {
    for (let j: u32 = 0; j < rowCount; j++)
      coefficients[i * classCount + classes[j]] += inverse[i * rowCount + j] * targets[classes[j]];
  }
  const fit = createStruct<RidgeFit>();
  fit.rowCount = rowCount;
  fit.classCount = classCount;
  fit.classes = classes;
  fit.targets = targets;
  fit.inverse = inverse;
  fit.coefficients = coefficients;
  return fit;
}

/**
 * Adds to `output` the predictions for `validationRows` of `gram` by a fit without the rows f from `startRow` up to
 * `endRow`. By block inversion its coefficients are A − G[:, f] G[f, f]⁻¹ A[f], so no refit is needed. `output` has a
 * row of classes per validation row.
 */
export function predictRidgeHeldOut(
  fit: RidgeFit,
  startRow: u32,
  endRow: u32,
  gram: Ptr<f64>,
  validationRows: Ptr<u32>,
  validationRowCount: u32,
  output: Ptr<f64>,
): void {
  if (!ASC_NO_ASSERT) {
    assert(startRow <= endRow && endRow <= fit.rowCount, "the held-out rows must lie within the fitted rows");
  }
  const mark = getArenaMark();
  const rowCount = fit.rowCount;
  const classCount = fit.classCount;
  const heldOutCount = endRow - startRow;
  const blockInverse = allocateArray<f64>(heldOutCount * heldOutCount);
  for (let i: u32 = 0; i < heldOutCount; i++)
    blockInverse
      .offsetBy(i * heldOutCount)
      .copyFrom(fit.inverse.offsetBy((startRow + i) * rowCount + startRow), heldOutCount);
  invertPositiveDefinite(blockInverse, heldOutCount);
  const residuals = allocateZeroedArray<f64>(heldOutCount * classCount);
  for (let i: u32 = 0; i < heldOutCount; i++) {
    addLinearCombination(
      residuals.offsetBy(i * classCount),
      blockInverse.offsetBy(i * heldOutCount),
      fit.coefficients.offsetBy(startRow * classCount),
      heldOutCount,
      classCount,
    );
  }

  const corrections = allocateArray<f64>(heldOutCount);
  for (let validationIndex: u32 = 0; validationIndex < validationRowCount; validationIndex++) {
    const row = validationRows[validationIndex];
    if (row >= startRow && row < endRow) {
      // For a row of f itself, the prediction reduces to its row of Y minus its residual.
      const prediction = output.offsetBy(validationIndex * classCount);
      prediction[fit.classes[row]] += fit.targets[fit.classes[row]];
      addScaledVector(prediction, residuals.offsetBy((row - startRow) * classCount), -1, classCount);
      continue;
    }
    const similarities = gram.offsetBy(row * rowCount);
    for (let i: u32 = 0; i < heldOutCount; i++)
      corrections[i] = -computeDotProduct(similarities, fit.inverse.offsetBy((startRow + i) * rowCount), rowCount);
    addLinearCombination(
      output.offsetBy(validationIndex * classCount),
      similarities,
      fit.coefficients,
      rowCount,
      classCount,
    );
    addLinearCombination(
      output.offsetBy(validationIndex * classCount),
      corrections,
      residuals,
      heldOutCount,
      classCount,
    );
  }
  resetArena(mark);
}
