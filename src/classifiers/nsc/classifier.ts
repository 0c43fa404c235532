// Nearest shrunken centroids (Tibshirani, Hastie, Narasimhan and Chu 2002). docs/attribution.md defines the method.
import { offsetPointer } from "../../engine/pointers.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import { defineOption, type Settings } from "../../options/options.ts";
import { acceptNumber } from "../../options/values.ts";
import { linearMethods } from "../linear/classifier.ts";
import { computeClassMoments, invertDeviations } from "../linear/moments.ts";
import type { LinearState } from "../linear/state.ts";
import type { Classifier, LabeledRows } from "../shared/types.ts";

export const nscOptions = {
  shrinkage: defineOption(
    acceptNumber(0, 1000),
    "nsc's threshold in standard errors: a larger value uses fewer features",
    1,
  ),
};

function fitShrunkenCentroids(workspace: Workspace, trainingRows: LabeledRows, shrinkage: number): LinearState {
  const { selection, authorIds, authorCount } = trainingRows;
  const [rowCount, columnCount] = [authorIds.length, selection.widths.at(-1)!];
  const rows = loadFrequencies(workspace, selection);
  const overall = computeClassMoments(workspace, rows, columnCount, new Uint32Array(rowCount), 1);
  const byAuthor = computeClassMoments(workspace, rows, columnCount, authorIds, authorCount);
  // With one row per author, there is no variance within authors.
  const { deviations } = rowCount > authorCount ? byAuthor : overall;
  // The median is added so that a rare feature cannot dominate by a small deviation.
  const sortedDeviations = deviations.toSorted();
  const median = (sortedDeviations[(columnCount - 1) >> 1] + sortedDeviations[columnCount >> 1]) / 2;
  const scales = workspace.copyIn(invertDeviations(deviations.map((deviation) => deviation + median)));

  const authorSizes = new Float64Array(authorCount);
  for (const authorId of authorIds) authorSizes[authorId]++;
  const intercepts = authorSizes.map((size, authorId) => {
    const centroid = offsetPointer(Float64Array, byAuthor.means, authorId * columnCount);
    const threshold = shrinkage * Math.sqrt(1 / size - 1 / rowCount);
    const logPrior = Math.log(size / rowCount);
    return logPrior + workspace.kernels.shrinkCentroid(centroid, overall.means, scales, columnCount, threshold);
  });
  return {
    center: workspace.copyOutShared(Float64Array, overall.means, columnCount),
    weights: workspace.copyOutShared(Float64Array, byAuthor.means, authorCount * columnCount),
    intercepts,
  };
}

export const nscClassifier: Classifier<LinearState, Settings<typeof nscOptions>> = {
  ...linearMethods,
  options: nscOptions,
  defaultMfw: 2000,

  estimateBytes: ({ cellCount, columnCount, authorCount }, threadCount) =>
    12 * cellCount + 8 * columnCount * authorCount * (threadCount + 2),

  fit: async (_job, trainingSet, { shrinkage }) => ({
    state: withWorkspace((workspace) => fitShrunkenCentroids(workspace, trainingSet, shrinkage)),
  }),
};
