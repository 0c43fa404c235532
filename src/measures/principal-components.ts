import type { Pointer } from "../engine/generated/kernels.ts";
import { computeTopEigenpairs } from "../matrix/eigen.ts";
import type { Vectors } from "./vectors.ts";

interface PrincipalComponents {
  /** The variance along each component, descending. There are fewer than requested if the texts span fewer dimensions. */
  variances: number[];
  /** The sum of the variances of all features. */
  totalVariance: number;
  /** Row-major, with a row per component and a column per feature. */
  axes: Pointer<"f64">;
  /** Row-major, with a row per text and a column per component. */
  scores: Pointer<"f64">;
}

/**
 * Returns the top principal components of the fitted rows, and the scores of all rows. Shifts the columns of `vectors`
 * in place. With `isWhitened`, each component's scores have a variance of 1.
 */
export function computePrincipalComponents(
  vectors: Vectors,
  componentCount: number,
  { isWhitened = false } = {},
): PrincipalComponents {
  const { workspace, kernels, handle, rowCount, columnCount, fittedRowCount } = vectors;
  const totalVariance = workspace.withScope(() => {
    const deviations = workspace.allocate(Float64Array, columnCount);
    kernels.computeColumnMoments(handle, workspace.allocate(Float64Array, columnCount), deviations);
    return workspace.view(Float64Array, deviations, columnCount).reduce((sum, deviation) => sum + deviation ** 2, 0);
  });
  // Without any variance, the iteration would find only rounding errors.
  if (totalVariance === 0) {
    const emptyMatrix = workspace.allocate(Float64Array, 0);
    return { variances: [], totalVariance, axes: emptyMatrix, scores: emptyMatrix };
  }

  const means = kernels.zeroAbsentCells(handle);
  const { eigenvalues, eigenvectors: axes } = computeTopEigenpairs(
    workspace,
    columnCount,
    Math.min(componentCount, fittedRowCount - 1),
    (vectorPair, products) => kernels.multiplyScatterMatrix(handle, means, vectorPair, products),
  );
  const variances = eigenvalues.map((eigenvalue) => eigenvalue / (fittedRowCount - 1));
  const scores = workspace.allocate(Float64Array, rowCount * variances.length);
  const factors = workspace.copyIn(Float64Array.from(variances, (variance) => (isWhitened ? variance ** -0.5 : 1)));
  kernels.projectOntoAxes(handle, means, axes, factors, variances.length, scores);
  return { variances, totalVariance, axes, scores };
}
