import { countLabels } from "../../clustering/labels.ts";
import { defineTask } from "../../engine/task.ts";
import { copyInExamples, type Examples } from "./examples.ts";
import type { DistanceModel } from "./fit.ts";
import { type KnnSettings, parseDecay } from "./options.ts";

/** The outcome of the neighbors' vote for one row. */
export interface VoteResult {
  predictedClass: number;
  /** The distance to the nearest training row. */
  distance: number;
  /** The classes with a positive vote, in class order. */
  votes: [classId: number, voteWeight: number][];
  /** With `needsClassDistances`: the distance to each class's nearest row, or Infinity. */
  classDistances?: Float64Array;
}

interface SearchInput {
  examples: Examples;
  distanceModel: DistanceModel;
  settings: KnnSettings;
  /** The rows to classify. */
  startRow: number;
  endRow: number;
  needsClassDistances: boolean;
}

/** The number of rows per item. The lower-bound filter processes them together. */
export const BATCH_SIZE = 16;

export default defineTask("knn-search", async (input: SearchInput, { workspace, items }) => {
  const { examples, distanceModel, settings, startRow, endRow, needsClassDistances } = input;
  const { globalMetric, featureStats, weighting, columnOrder, leaveOneOutStats } = distanceModel;
  const { kernels } = workspace;
  const classCount = countLabels(examples.classIds);
  const query = kernels.createKnnQuery(
    copyInExamples(workspace, examples),
    globalMetric,
    workspace.copyIn(featureStats),
    weighting,
    workspace.copyIn(columnOrder),
    columnOrder.length,
    settings.leastCount,
    leaveOneOutStats ? workspace.copyIn(leaveOneOutStats) : null,
  );
  const search = kernels.createKnnSearch(query, BATCH_SIZE);
  const classBuffer = workspace.allocate(Float64Array, classCount);
  const voteCounter = kernels.createVoteCounter(
    search,
    settings.k,
    ...parseDecay(settings.decay),
    settings.exact,
    classBuffer,
  );

  const classifyRow = (row: number): VoteResult => {
    const predictedClass = kernels.predictKnnClass(voteCounter, row);
    const result: VoteResult = { predictedClass, distance: kernels.getKnnNearestDistance(search), votes: [] };
    workspace.view(Float64Array, classBuffer, classCount).forEach((voteWeight, classId) => {
      if (voteWeight > 0) result.votes.push([classId, voteWeight]);
    });
    if (!needsClassDistances) return result;
    kernels.computeKnnClassDistances(search, classBuffer);
    return { ...result, classDistances: workspace.copyOut(Float64Array, classBuffer, classCount) };
  };

  const batches: [batchIndex: number, results: VoteResult[]][] = [];
  for await (const batchIndex of items) {
    const firstRow = startRow + batchIndex * BATCH_SIZE;
    const rowCount = Math.min(BATCH_SIZE, endRow - firstRow);
    kernels.prepareKnnQueryBatch(search, firstRow, rowCount);
    batches.push([batchIndex, Array.from({ length: rowCount }, (_, i) => classifyRow(firstRow + i))]);
  }
  return batches;
});
