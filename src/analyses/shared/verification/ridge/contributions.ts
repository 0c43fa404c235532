// The covariance of two residuals is a sum over features. Its largest terms explain a score.
import { withWorkspace } from "../../../../engine/workspace.ts";
import { createStringDecoder } from "../../../../features/string-table.ts";
import type { FeatureEvidence } from "../core/types.ts";
import type { KernelBlock } from "./kernel.task.ts";

const FEATURE_COUNT = 12;

/** Returns the weight of each of `rowCount` rows in the mean of `rows` minus its regression, which has `coefficients`. */
export function buildRowWeights(
  rows: Uint32Array | number[],
  coefficients: Float64Array,
  rowCount: number,
): Float64Array {
  const weights = new Float64Array(rowCount);
  weights.set(coefficients.map((coefficient) => -coefficient));
  for (const row of rows) weights[row] += 1 / rows.length;
  return weights;
}

/** Returns the features with the largest absolute terms, for each pair of a known and an unknown side's row weights. */
export function findTopFeatures(blocks: KernelBlock[], weightPairs: Float64Array[][]): FeatureEvidence[][] {
  const featureLists = weightPairs.map((): FeatureEvidence[] => []);
  for (const { name, featureNames, vectors, factor } of blocks) {
    const decodeName = createStringDecoder(featureNames);
    withWorkspace((workspace) => {
      const rows = workspace.copyInRows(vectors);
      const residual = workspace.allocate(Float64Array, vectors.width);
      weightPairs.forEach((weightPair, pairIndex) => {
        const [known, unknown] = weightPair.map((weights) => {
          workspace.kernels.computeResidual(rows, workspace.copyIn(weights), residual);
          return workspace.copyOut(Float64Array, residual, vectors.width);
        });
        const features = featureLists[pairIndex];
        for (let column = 0; column < known.length; column++) {
          const weight = factor * known[column] * unknown[column];
          if (Math.abs(weight) <= Math.abs(features[FEATURE_COUNT - 1]?.weight ?? 0)) continue;
          const index = features.findLastIndex((other) => Math.abs(other.weight) >= Math.abs(weight)) + 1;
          const usage = unknown[column] > 0 ? "more" : "less";
          features.splice(index, 0, { block: name, feature: decodeName(column), weight, usage });
          features.splice(FEATURE_COUNT);
        }
      });
    });
  }
  return featureLists;
}
