import * as fc from "fast-check";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { withWorkspace } from "../../../src/engine/workspace.ts";
import { computeTopEigenpairs } from "../../../src/matrix/eigen.ts";
import { computePrincipalComponents } from "../../../src/measures/principal-components.ts";
import { SCALINGS } from "../../../src/measures/steps.ts";
import { Vectors } from "../../../src/measures/vectors.ts";
import { toSparseRows } from "../../reference/measures.js";
import { createRandom } from "../../support/random.js";

const copyOutMatrix = (workspace, pointer, rowCount, columnCount) =>
  Matrix.from1DArray(rowCount, columnCount, workspace.copyOut(Float64Array, pointer, rowCount * columnCount));
const computeMaxAbsDiff = (a, b) => Matrix.sub(a, b).abs().max();
const computeSpectrum = (matrix) =>
  new EigenvalueDecomposition(matrix, { assumeSymmetric: true }).realEigenvalues.sort((a, b) => b - a);

/** The covariance matrix of the first `rowCount` rows, whose columns are centered. */
function computeCovariance(matrix, rowCount) {
  const rows = matrix.subMatrix(0, rowCount - 1, 0, matrix.columns - 1);
  return Matrix.div(rows.transpose().mmul(rows), rowCount - 1);
}

function findEigenpairs(matrix, eigenpairCount) {
  const size = matrix.rows;
  return withWorkspace((workspace) => {
    const { eigenvalues, eigenvectors } = computeTopEigenpairs(
      workspace,
      size,
      eigenpairCount,
      (vectorPair, products) => {
        const productMatrix = matrix.mmul(copyOutMatrix(workspace, vectorPair, size, 2));
        workspace.view(Float64Array, products, 2 * size).set(productMatrix.to1DArray());
      },
    );
    return { eigenvalues, eigenvectors: copyOutMatrix(workspace, eigenvectors, eigenvalues.length, size) };
  });
}

test("the largest eigenpairs of any symmetric matrix are found, even if negative eigenvalues have larger magnitudes", () =>
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 1, max: 60 }),
      fc.integer({ min: 1, max: 12 }),
      (seed, size, eigenpairCount) => {
        const randomMatrix = Matrix.rand(size, size, { random: createRandom(seed) }).sub(0.7);
        const matrix = Matrix.add(randomMatrix, randomMatrix.transpose()).set(0, 0, 3);
        const expected = computeSpectrum(matrix).filter((value, rank) => value > 0 && rank < eigenpairCount);
        const { eigenvalues, eigenvectors } = findEigenpairs(matrix, eigenpairCount);
        expect(eigenvalues).toEqual(expected.map((value) => expect.closeTo(value, 10)));
        expect(computeMaxAbsDiff(eigenvectors.mmul(matrix), Matrix.diag(eigenvalues).mmul(eigenvectors))).toBeLessThan(
          1e-10,
        );
        expect(
          computeMaxAbsDiff(eigenvectors.mmul(eigenvectors.transpose()), Matrix.eye(eigenvalues.length)),
        ).toBeLessThan(1e-12);
        for (const vector of eigenvectors.to2DArray())
          expect(Math.max(...vector)).toBeGreaterThanOrEqual(-Math.min(...vector));
      },
    ),
    { numRuns: 60 },
  ));

test.each([1e-30, 1, 1e30])("a repeated eigenvalue is found with its multiplicity, at a scale of %s", (scale) => {
  const diagonal = [5, 5, 5, 5, 5, ...Array(40).fill(2), ...Array(40).fill(1)].map((value) => value * scale);
  const { eigenvalues } = findEigenpairs(Matrix.diag(diagonal), 6);
  expect(eigenvalues.map((value) => value / scale)).toEqual(
    [5, 5, 5, 5, 5, 2].map((value) => expect.closeTo(value, 10)),
  );
});

function findComponents(table, fittedRowCount, componentCount, options) {
  return withWorkspace((workspace) => {
    const rows = workspace.copyInRows(toSparseRows(table.to2DArray()));
    const vectors = Vectors.fromRows(workspace, rows, fittedRowCount).applySteps([SCALINGS.z]);
    const { variances, totalVariance, axes, scores } = computePrincipalComponents(vectors, componentCount, options);
    return {
      variances,
      totalVariance,
      axes: copyOutMatrix(workspace, axes, variances.length, table.columns),
      scores: copyOutMatrix(workspace, scores, table.rows, variances.length),
    };
  });
}

test.each([
  [50, 20, 50, 3],
  [12, 90, 12, 30],
  [40, 33, 25, 5],
])(
  "the principal components of %i × %i sparse z-scores, fitted on %i rows, are those of the dense table",
  (rowCount, columnCount, fittedRowCount, componentCount) => {
    const random = createRandom(rowCount);
    const table = Matrix.rand(rowCount, columnCount, { random: () => (random() < 0.6 ? 0 : random()) });
    table.setRow(0, Array(columnCount).fill(0.5));
    const fittedRows = table.subMatrix(0, fittedRowCount - 1, 0, columnCount - 1);
    const zScores = table
      .clone()
      .subRowVector(fittedRows.mean("column"))
      .divRowVector(fittedRows.standardDeviation("column"));
    const expected = computeSpectrum(computeCovariance(zScores, fittedRowCount)).slice(
      0,
      Math.min(componentCount, fittedRowCount - 1),
    );

    const { variances, totalVariance, axes, scores } = findComponents(table, fittedRowCount, componentCount);
    expect(variances).toEqual(expected.map((value) => expect.closeTo(value, 10)));
    expect(totalVariance).toBeCloseTo(columnCount, 10);
    expect(computeMaxAbsDiff(scores, zScores.mmul(axes.transpose()))).toBeLessThan(1e-11);
    const whitenedScores = findComponents(table, fittedRowCount, componentCount, { isWhitened: true }).scores;
    expect(
      computeMaxAbsDiff(computeCovariance(whitenedScores, fittedRowCount), Matrix.eye(expected.length)),
    ).toBeLessThan(1e-10);
  },
);

test("identical texts have no principal components", () => {
  expect(findComponents(Matrix.ones(5, 4).mul(0.1), 5, 2).variances).toEqual([]);
});
