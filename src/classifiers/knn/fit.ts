import { FeatureStat, type FeatureWeighting, KnnMetric } from "../../engine/generated/kernels.ts";
import type { Job } from "../../engine/job.ts";
import { formatCount } from "../../utils/format.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import type { Examples } from "./examples.ts";
import fitTask from "./fit.task.ts";
import {
  type KnnSettings,
  type MetricName,
  METRICS,
  resolveMetrics,
  type WeightingName,
  WEIGHTINGS,
} from "./options.ts";

/** One feature's statistics in the training set, with its weight under each of the five weightings. */
export interface FeatureWeights extends Record<WeightingName, number> {
  /** The effective metric: a numeric column that is constant or has a symbol is compared as symbols. */
  metric: MetricName;
  /** The number of distinct values. */
  values: number;
  /** The maximum minus the minimum, or 0 for a symbolic feature. */
  range: number;
}

/** The fitted parameters of the distance function. */
export interface DistanceModel {
  globalMetric: KnnMetric;
  /** A row per column, indexed by `FeatureStat`. */
  featureStats: Float64Array;
  weighting: FeatureWeighting;
  /** The columns that are not ignored, in the order in which TiMBL adds their terms. */
  columnOrder: Uint32Array;
  /** For each column and each training row, the column's weight and range without that row. */
  leaveOneOutStats: Float64Array | undefined;
}

export interface FeatureFit {
  weights: FeatureWeights[];
  classEntropy: number;
  /** The indices of the columns that have a numeric metric, but a non-numeric training value. */
  nonNumericColumns: number[];
  distanceModel: DistanceModel;
}

const CELLS_PER_MS = 100_000;
const LEAVE_ONE_OUT_CELLS_PER_MS = 5000;
const METRIC_NAMES = new Map<number, MetricName>(
  Object.entries(METRICS).map(([name, metric]) => [metric, name as MetricName]),
);

/** Computes each feature's weights and, with `needsLeaveOneOutStats`, recomputes them without each training row. */
export async function fitFeatures(
  job: Job,
  examples: Examples,
  settings: KnnSettings,
  needsLeaveOneOutStats: boolean,
): Promise<FeatureFit> {
  const { columnCount, classIds } = examples;
  const cellCount = classIds.length * columnCount;
  const { globalMetric, columnMetrics } = resolveMetrics(settings.metric, columnCount);
  const weighting = WEIGHTINGS[settings.weighting as WeightingName];
  if (needsLeaveOneOutStats) {
    const operationLabel = `Leave-one-out on ${formatCount(classIds.length, "row")} of ${formatCount(columnCount, "feature")}`;
    job.assertMemoryAvailable(16 * cellCount * (job.engine.threads + 1), operationLabel, "Set `sloppy`.");
  }
  const featureStats = createSharedArray(Float64Array, columnCount * FeatureStat.Length);
  const leaveOneOutStats = needsLeaveOneOutStats ? createSharedArray(Float64Array, 2 * cellCount) : undefined;
  const fallbackMetric = globalMetric === KnnMetric.ValueDifference ? globalMetric : KnnMetric.Overlap;
  const estimatedMs = cellCount / (needsLeaveOneOutStats ? LEAVE_ONE_OUT_CELLS_PER_MS : CELLS_PER_MS);
  await job.run(
    fitTask,
    { examples, columnMetrics, fallbackMetric, binCount: settings.bins, weighting, featureStats, leaveOneOutStats },
    { stage: "weighting", itemCount: columnCount, estimatedMs },
  );

  const getStat = (column: number, stat: FeatureStat): number => featureStats[column * FeatureStat.Length + stat];
  const columns = [...columnMetrics.keys()];
  const weights = columns.map((column): FeatureWeights => ({
    metric: METRIC_NAMES.get(getStat(column, FeatureStat.Metric))!,
    values: getStat(column, FeatureStat.ValueCount),
    range: getStat(column, FeatureStat.Range),
    nw: getStat(column, FeatureStat.NoWeight),
    gr: getStat(column, FeatureStat.GainRatio),
    ig: getStat(column, FeatureStat.InformationGain),
    x2: getStat(column, FeatureStat.ChiSquared),
    sv: getStat(column, FeatureStat.SharedVariance),
  }));
  const priorities = weights.map((weight) => weight.gr / weight.values);
  const columnOrder = Uint32Array.from(
    columns.filter((column) => weights[column].metric !== "I").sort((a, b) => priorities[b] - priorities[a]),
  );
  return {
    weights,
    classEntropy: getStat(0, FeatureStat.ClassEntropy),
    nonNumericColumns: columns.filter(
      (column) => columnMetrics[column] >= KnnMetric.Numeric && getStat(column, FeatureStat.HasSymbol) === 1,
    ),
    distanceModel: { globalMetric, featureStats, weighting, columnOrder, leaveOneOutStats },
  };
}
