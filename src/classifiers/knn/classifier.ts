// Weighted-overlap kNN on frequencies, as Schmidt (2008) uses TiMBL.
import type { Selection } from "../../features/types.ts";
import { selectAllColumns } from "../../features/select.ts";
import type { Method } from "../../measures/method.ts";
import { resolveOptions, type Settings } from "../../options/options.ts";
import { formatCount } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import type { NearestState } from "../nearest/distances.task.ts";
import { isValidNearestState, predictByDistance } from "../nearest/nearest-neighbor.ts";
import { computeDenseFrequencies, computeSparseFrequencies, stackRows } from "../shared/rows.ts";
import type { Classifier, Prediction } from "../shared/types.ts";
import { classifyMatrix } from "./classify.ts";
import { knnOptions, type KnnSettings, type WeightingName } from "./options.ts";
import type { VoteResult } from "./search.task.ts";

/** On frequencies that are multiplied by weight / range, this is proportional to kNN's distance. */
const MANHATTAN: Method = { measure: "minkowski:1", transform: "none", norm: "none", scaling: "none" };

/** Each cell of the dense matrix is stored as a float64, copied into the workspace and encoded. */
const BYTES_PER_CELL = 24;

export const votingOptions = {
  k: knnOptions.k,
  weighting: knnOptions.weighting,
  decay: knnOptions.decay,
  bins: knnOptions.bins,
};

export interface KnnState extends NearestState {
  voting: Settings<typeof votingOptions>;
}

function resolveKnnSettings({ voting }: KnnState): KnnSettings {
  return resolveOptions(knnOptions, { ...voting, metric: "N" });
}

/** With k = 1 the predicted class has all the votes, so the scores are negated distances instead of vote fractions. */
function convertToPrediction({ predictedClass, votes, classDistances }: VoteResult, k: number): Prediction {
  const distances = classDistances!;
  const scores = distances.map((distance) => (k === 1 ? 0 - distance : 0));
  const voteTotal = sum(votes.map(([, voteWeight]) => voteWeight));
  if (k > 1) for (const [authorId, voteWeight] of votes) scores[authorId] = voteWeight / voteTotal || 0;
  const remainingIds = [...scores.keys()].filter((authorId) => authorId !== predictedClass);
  remainingIds.sort((a, b) => scores[b] - scores[a] || distances[a] - distances[b]);
  return { scores, ranking: Uint32Array.from([predictedClass, ...remainingIds]), topContributions: [] };
}

export const knnClassifier: Classifier<KnnState, Settings<typeof votingOptions>> = {
  options: votingOptions,
  defaultMfw: 500,

  estimateBytes: ({ rowCount, columnCount }, threadCount) =>
    (BYTES_PER_CELL + 6 * threadCount) * rowCount * columnCount,

  async fit(_job, { selection, authorIds, authorCount }, { k, weighting, decay, bins }) {
    const rows = computeSparseFrequencies(selection);
    const voting = { k, weighting, decay, bins };
    return { state: { rows, hasCentroids: false, authorIds, authorCount, method: MANHATTAN, voting } };
  },

  async predict(job, state, { selection }, contributionCount) {
    const settings = resolveKnnSettings(state);
    const rows = stackRows(state.rows, computeSparseFrequencies(selection));
    const columnCount = rows.width;
    job.assertMemoryAvailable(
      BYTES_PER_CELL * rows.starts.length * columnCount,
      `kNN on ${formatCount(columnCount, "feature")}`,
      "Use a smaller `mfw`.",
    );
    const matrix = { columnCount, values: computeDenseFrequencies(selectAllColumns(rows)), classIds: state.authorIds };
    const { weights, voteResults } = await classifyMatrix(job, matrix, settings, { needsClassDistances: true });
    const predictions = voteResults.map((voteResult) => convertToPrediction(voteResult, settings.k));
    if (contributionCount === 0) return predictions;

    const factors = createSharedArray(Float64Array, columnCount);
    weights.forEach(
      (weight, column) =>
        (factors[column] = weight.range && weight[settings.weighting as WeightingName] / weight.range),
    );
    const weightedSelection: Selection = { ...selectAllColumns(rows), weights: factors };
    const rankings = predictions.map(({ ranking }) => ranking);
    const input = { ...state, rows: computeSparseFrequencies(weightedSelection), contributionCount, rankings };
    const distancePredictions = await predictByDistance(job, input, selection.textCount);
    return predictions.map((prediction, i) => ({
      ...prediction,
      topContributions: distancePredictions[i].topContributions,
    }));
  },

  isValidState: (state, columnCount, authorCount) =>
    resolveKnnSettings(state).k > 0 && !state.hasCentroids && isValidNearestState(state, columnCount, authorCount),
};
