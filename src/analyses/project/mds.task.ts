import { copyBytes } from "#platform";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import { computeTopEigenpairs } from "../../matrix/eigen.ts";
import type { Projection, ProjectionSize } from "./types.ts";

export default defineTask<{ distances: Float64Array; textCount: number } & ProjectionSize, Projection>(
  "project/mds",
  async ({ distances, textCount, axisCount, screeLength }, { workspace }) => {
    const { kernels } = workspace;
    // The strict lower triangle, row by row.
    const squaredDistances = workspace.allocate(Float64Array, (textCount * (textCount - 1)) / 2);
    let sumOfSquares = 0;
    for (let row = 1; row < textCount; row++) {
      const rowStart = offsetPointer(Float64Array, squaredDistances, (row * (row - 1)) / 2);
      copyBytes(
        workspace.view(Float64Array, rowStart, row),
        distances.subarray(row * textCount, row * textCount + row),
      );
      sumOfSquares += kernels.squareDistanceRow(rowStart, row);
    }
    const computeEigenpairs = (count: number): ReturnType<typeof computeTopEigenpairs> =>
      computeTopEigenpairs(workspace, textCount, count, (vectorPair, products) =>
        kernels.multiplyDoubleCenteredMatrix(squaredDistances, textCount, vectorPair, products),
      );
    const toVariance = (eigenvalue: number): number => eigenvalue / (textCount - 1);
    const screeVariances = screeLength > 0 ? computeEigenpairs(screeLength).eigenvalues.map(toVariance) : [];
    const { eigenvalues, eigenvectors } = computeEigenpairs(axisCount);
    const axes = workspace.view(Float64Array, eigenvectors, eigenvalues.length * textCount);
    return {
      variances: eigenvalues.map(toVariance),
      screeVariances,
      totalVariance: sumOfSquares / textCount / (textCount - 1),
      coordinates: Array.from({ length: textCount }, (_, text) =>
        eigenvalues.map((eigenvalue, axis) => Math.sqrt(eigenvalue) * axes[axis * textCount + text]),
      ),
    };
  },
);
