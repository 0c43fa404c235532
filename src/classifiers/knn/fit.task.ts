import { FeatureStat, type FeatureWeighting, type KnnMetric } from "../../engine/generated/kernels.ts";
import { defineTask } from "../../engine/task.ts";
import { copyInExamples, type Examples } from "./examples.ts";

interface FitInput {
  examples: Examples;
  columnMetrics: KnnMetric[];
  /** Replaces a numeric metric in a column that is constant or has a symbol. */
  fallbackMetric: KnnMetric;
  binCount: number;
  weighting: FeatureWeighting;
  /** The task writes these two, as `DistanceModel` describes them. */
  featureStats: Float64Array;
  leaveOneOutStats: Float64Array | undefined;
}

/** An item is a column. */
export default defineTask<FitInput, void>("knn-fit", async (input, { workspace, items }) => {
  const { columnMetrics, fallbackMetric, binCount, weighting, featureStats, leaveOneOutStats } = input;
  const leaveOneOutLength = 2 * input.examples.classIds.length;
  const examples = copyInExamples(workspace, input.examples);
  const statsBuffer = workspace.allocate(Float64Array, FeatureStat.Length);
  const leaveOneOutBuffer = leaveOneOutStats ? workspace.allocate(Float64Array, leaveOneOutLength) : null;
  for await (const column of items) {
    const metric = columnMetrics[column];
    workspace.kernels.fitKnnFeature(
      examples,
      column,
      metric,
      fallbackMetric,
      binCount,
      weighting,
      statsBuffer,
      leaveOneOutBuffer,
    );
    featureStats.set(workspace.view(Float64Array, statsBuffer, FeatureStat.Length), column * FeatureStat.Length);
    leaveOneOutStats?.set(
      workspace.view(Float64Array, leaveOneOutBuffer!, leaveOneOutLength),
      column * leaveOneOutLength,
    );
  }
});
