import { defineTask } from "../../engine/task.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { prepareVectors } from "../../measures/distance-calculator.ts";
import { type Method, parseMethod } from "../../measures/method.ts";
import { computePrincipalComponents } from "../../measures/principal-components.ts";
import type { Vectors } from "../../measures/vectors.ts";
import type { Projection, ProjectionSize } from "./types.ts";

export default defineTask<{ selection: Selection; method: Method } & ProjectionSize, Projection>(
  "project/pca",
  async ({ selection, method, axisCount, screeLength }, { workspace }) => {
    const loadVectors = (): Vectors =>
      prepareVectors(workspace, loadFrequencies(workspace, selection), parseMethod(method));
    // A separate iteration, so that the coordinates have the same bits with and without a scree plot.
    const screeVariances =
      screeLength > 0
        ? workspace.withScope(() => computePrincipalComponents(loadVectors(), screeLength).variances)
        : [];
    const vectors = loadVectors();
    const { variances, totalVariance, axes, scores } = computePrincipalComponents(vectors, axisCount);
    const { rowCount, columnCount } = vectors;
    const componentCount = variances.length;
    const scoreView = workspace.view(Float64Array, scores, rowCount * componentCount);
    const axisView = workspace.view(Float64Array, axes, componentCount * columnCount);
    return {
      variances,
      screeVariances,
      totalVariance,
      coordinates: Array.from({ length: rowCount }, (_, row) =>
        variances.map((_, axis) => scoreView[row * componentCount + axis]),
      ),
      loadings: Array.from({ length: columnCount }, (_, column) =>
        variances.map((_, axis) => axisView[axis * columnCount + column]),
      ),
    };
  },
);
