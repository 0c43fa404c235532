import type { Pointer } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import { type IndexedPredictions, rankAuthors, selectTopContributions } from "../shared/predictions.ts";
import type { Prediction, TestSet } from "../shared/types.ts";
import { createRootLoader } from "./root-frequencies.ts";
import type { RidgeState } from "./state.ts";

/** A batch of this many chunks fits in the CPU cache. */
const CHUNKS_PER_BATCH = 8;

interface PredictInput extends TestSet {
  state: RidgeState;
  contributionCount: number;
}

/** An item is a text, whose vector is the mean of its chunks' vectors. */
export default defineTask("ridge-predict", async (input: PredictInput, { workspace, items }) => {
  const { selection, rowStarts, state, contributionCount } = input;
  const { kernels } = workspace;
  const [columnCount, authorCount] = [state.scales.length, state.intercepts.length];
  const [scales, center, weights, centerScores] = [state.scales, state.center, state.weights, state.centerScores].map(
    (array) => workspace.copyIn(array),
  );
  const blocks = state.blocks.map(({ startColumn, endColumn, norm }) =>
    kernels.createRidgeBlock(startColumn, endColumn, norm, scales, center),
  );
  const loadRoots = createRootLoader(workspace, selection, 0, columnCount);

  // One author's weights have a stride of `authorCount`, so they are copied to a contiguous array on first use.
  const weightCache = workspace.allocate(Float64Array, contributionCount && columnCount * authorCount);
  const cachedWeights = new Map<number, Pointer<"f64">>();
  const getAuthorWeights = (authorId: number): Pointer<"f64"> =>
    cachedWeights.getOrInsertComputed(authorId, () => {
      const authorWeights = offsetPointer(Float64Array, weightCache, columnCount * cachedWeights.size);
      kernels.gatherClassWeights(weights, columnCount, authorCount, authorId, authorWeights);
      return authorWeights;
    });

  const predictText = (startRow: number, endRow: number): Prediction => {
    const chunkWeight = 1 / (endRow - startRow);
    const scoreSums = workspace.copyIn(state.intercepts);
    const textVector = workspace.allocateZeroed(Float64Array, contributionCount && columnCount);
    const meanRowScales = blocks.map(() => 0);
    const addChunks = (firstRow: number, chunkCount: number): void => {
      const rows = loadRoots(Array.from({ length: chunkCount }, (_, i) => firstRow + i));
      for (let row = 0; row < chunkCount; row++) {
        blocks.forEach((block, i) => (meanRowScales[i] += chunkWeight * kernels.normalizeRidgeRow(block, rows, row)));
        kernels.accumulateRidgeScores(rows, row, chunkWeight, weights, authorCount, scoreSums);
        if (contributionCount) kernels.addSparseRowToDense(rows, row, chunkWeight, textVector);
      }
    };
    for (let firstRow = startRow; firstRow < endRow; firstRow += CHUNKS_PER_BATCH)
      workspace.withScope(() => addChunks(firstRow, Math.min(CHUNKS_PER_BATCH, endRow - firstRow)));
    meanRowScales.forEach((rowScale, blockIndex) => {
      const blockCenterScores = offsetPointer(Float64Array, centerScores, blockIndex * authorCount);
      kernels.addScaledVector(scoreSums, blockCenterScores, -rowScale, authorCount);
    });
    const scores = workspace.copyOut(Float64Array, scoreSums, authorCount);
    const ranking = rankAuthors(scores);
    if (!contributionCount) return { scores, ranking, topContributions: [] };

    state.blocks.forEach(({ startColumn, endColumn }, blockIndex) => {
      const blockVector = offsetPointer(Float64Array, textVector, startColumn);
      const blockCenter = offsetPointer(Float64Array, center, startColumn);
      kernels.addScaledVector(blockVector, blockCenter, -meanRowScales[blockIndex], endColumn - startColumn);
    });
    const contributions = workspace.allocate(Float64Array, columnCount);
    const [bestWeights, secondWeights] = [getAuthorWeights(ranking[0]), getAuthorWeights(ranking[1])];
    kernels.computeLinearContributions(textVector, bestWeights, secondWeights, columnCount, contributions);
    const topContributions = selectTopContributions(
      workspace,
      contributions,
      textVector,
      columnCount,
      contributionCount,
    );
    return { scores, ranking, topContributions };
  };

  const predictions: IndexedPredictions = [];
  for await (const textIndex of items)
    predictions.push([
      textIndex,
      workspace.withScope(() => predictText(rowStarts[textIndex], rowStarts[textIndex + 1])),
    ]);
  return predictions;
});
