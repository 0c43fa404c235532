// Kernel ridge regression on feature blocks, each normalized to a fixed norm. docs/attribution.md defines the method.
import type { Job } from "../../engine/job.ts";
import type { BlockSpec, Selection, Vocabulary } from "../../features/types.ts";
import { getBlockWidths } from "../../features/tables/vocabulary.ts";
import { estimateStoredCellCount } from "../../measures/cost.ts";
import { defineOption, type Settings } from "../../options/options.ts";
import { acceptNumber } from "../../options/values.ts";
import { LimitError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import { mergePredictions, MULTIPLY_ADDS_PER_MS, rankAuthors } from "../shared/predictions.ts";
import { renumberInTableOrder, selectTableRows } from "../shared/rows.ts";
import type { Classifier, TrainingSet } from "../shared/types.ts";
import { isValidFloatArray } from "../shared/validation.ts";
import gramTask, { type BlockGram } from "./gram.task.ts";
import predictTask from "./predict.task.ts";
import { estimateGroupCounts, type GroupPlan, planRowGroups } from "./row-groups.ts";
import solveTask, { type Solution } from "./solve.task.ts";
import type { RidgeBlock, RidgeState } from "./state.ts";
import weightsTask from "./weights.task.ts";

/** Each author needs a few training groups, and the time of the fit is cubic in the number of groups. */
const MAX_AUTHORS = 1500;
const FIT_STAGE = "fitting";

/**
 * Each block's relative weight in the kernel. Character n-grams of different lengths are redundant, so each gets less.
 */
const BLOCK_WEIGHTS: Record<BlockSpec["kind"], number> = {
  words: 3,
  chars: 1,
  shapes: 0.4,
  collocations: 0.5,
  surface: 0.1,
};

export const ridgeOptions = {
  lambda: defineOption(acceptNumber(0.001, 1000), "ridge's L2 penalty: a larger value gives a smoother fit", 0.05),
};

function computeBlockNorms(specs: readonly BlockSpec[]): number[] {
  const blockWeights = specs.map(({ kind }) => BLOCK_WEIGHTS[kind]);
  return blockWeights.map((weight) => Math.sqrt(weight / sum(blockWeights)));
}

function buildBlocks(vocabulary: Vocabulary): RidgeBlock[] {
  const norms = computeBlockNorms(vocabulary.blocks.map(({ spec }) => spec));
  let endColumn = 0;
  return getBlockWidths(vocabulary).map((width, blockIndex) => ({
    startColumn: endColumn,
    endColumn: (endColumn += width),
    norm: norms[blockIndex],
  }));
}

function createEmptyState(blocks: RidgeBlock[], columnCount: number, authorCount: number): RidgeState {
  return {
    blocks,
    scales: createSharedArray(Float64Array, columnCount),
    center: createSharedArray(Float64Array, columnCount),
    weights: createSharedArray(Float64Array, columnCount * authorCount),
    centerScores: createSharedArray(Float64Array, blocks.length * authorCount),
    intercepts: createSharedArray(Float64Array, authorCount),
  };
}

function estimateGroupCellCount(selection: Selection, { groups }: GroupPlan): number {
  return Math.min(estimateStoredCellCount(selection), groups.length * selection.widths[0]);
}

/** Solves the dual problem. With `testGroupIndices` it scores those texts, and keeps nothing for computing weights. */
async function solveRegression(
  job: Job,
  { selection, vocabulary, authorCount }: TrainingSet,
  plan: GroupPlan,
  lambda: number,
  testGroupIndices?: number[][],
): Promise<{ state: RidgeState; blockGrams: BlockGram[]; solution: Solution }> {
  if (authorCount > MAX_AUTHORS) {
    throw new LimitError(
      `Ridge supports at most ${formatInteger(MAX_AUTHORS)} authors, and there are ${formatInteger(authorCount)}. Use \`classifier: "delta"\`.`,
    );
  }
  const { groups, trainingGroupCount, trainingRowCount } = plan;
  const blocks = buildBlocks(vocabulary);
  const state = createEmptyState(blocks, selection.widths[0], testGroupIndices ? 0 : authorCount);
  const cellCounts = selection.blocks.map(({ rows }) => rows.columns.length);
  const blockOrder = [...blocks.keys()].sort((a, b) => cellCounts[b] - cellCounts[a]);
  // Groups of one row are faster to load again than to keep.
  const keepsGroupMeans = !testGroupIndices && trainingGroupCount < trainingRowCount;
  const threadResults = await job.run(
    gramTask,
    { selection, plan, state, blockOrder, keepsGroupMeans },
    {
      stage: FIT_STAGE,
      itemCount: blocks.length,
      estimatedMs: (estimateGroupCellCount(selection, plan) * (trainingGroupCount / 2 + 50)) / MULTIPLY_ADDS_PER_MS,
    },
  );
  const blockGrams = threadResults.flat().sort((a, b) => a.blockIndex - b.blockIndex);
  const blockProducts = blockGrams.map(({ products }) => products);
  const [solution] = await job.run(
    solveTask,
    { blockProducts, plan, authorCount, lambda, testGroupIndices: testGroupIndices ?? [] },
    {
      stage: FIT_STAGE,
      itemCount: 1,
      estimatedMs: (groups.length * trainingGroupCount ** 2) / 2 / MULTIPLY_ADDS_PER_MS,
    },
  );
  return { state, blockGrams, solution };
}

export const ridgeClassifier: Classifier<RidgeState, Settings<typeof ridgeOptions>> = {
  options: ridgeOptions,
  defaultTokenization: { features: "chars:3+chars:4+words+words:2+shapes:5", keepCase: true, keep: ["punctuation"] },
  defaultMfw: 5000,
  chunkLength: 1000,

  estimateBytes({ rowCount, columnCount, cellCount, blockCount, workCount, authorCount }, threadCount) {
    const { trainingGroupCount, groupCount } = estimateGroupCounts({
      rowCount,
      workCount,
      authorCount: Math.min(authorCount, MAX_AUTHORS),
    });
    const activeThreadCount = Math.min(threadCount, blockCount);
    const rowBytes = 24 * Math.min(cellCount, groupCount * columnCount);
    const gramBytes = 8 * groupCount * trainingGroupCount * (blockCount + activeThreadCount + 3);
    const weightBytes = 8 * columnCount * authorCount * (activeThreadCount + 1);
    return rowBytes + gramBytes + weightBytes;
  },

  async fit(job, trainingSet, { lambda }, needsHeldOutRows) {
    const { selection, authorCount } = trainingSet;
    const plan = planRowGroups(trainingSet, needsHeldOutRows);
    const { state, blockGrams, solution } = await solveRegression(job, trainingSet, plan, lambda);
    state.intercepts.set(solution.intercepts);
    const estimatedMs = (estimateGroupCellCount(selection, plan) * (authorCount + 20)) / MULTIPLY_ADDS_PER_MS;
    await job.run(
      weightsTask,
      { selection, plan, blockGrams, coefficients: solution.coefficients, state },
      { stage: FIT_STAGE, itemCount: blockGrams.length, estimatedMs },
    );
    return { state, heldOut: needsHeldOutRows ? solution.heldOut : undefined };
  },

  // Scores the test texts by their dot products with the training groups. For a few texts, that is much faster than
  // computing the weights.
  async fitPredict(job, trainingSet, { selection, rowStarts }, { lambda }) {
    const plan = planRowGroups(trainingSet, false);
    const testGroupIndices = Array.from(rowStarts.subarray(1), (endRow, textIndex) => {
      const startRow = rowStarts[textIndex];
      const chunkRows = Array.from({ length: endRow - startRow }, (_, i) => plan.trainingRowCount + startRow + i);
      const groups = plan.trainingGroupCount < plan.trainingRowCount ? [chunkRows] : chunkRows.map((row) => [row]);
      return groups.map((group) => plan.groups.push(group) - 1);
    });
    const tableRows = Uint32Array.from([...trainingSet.selection.rowIndices!, ...selection.rowIndices!]);
    const combinedSet = { ...trainingSet, selection: renumberInTableOrder(selectTableRows(selection, tableRows)) };
    const { solution } = await solveRegression(job, combinedSet, plan, lambda, testGroupIndices);
    return solution.testScores.map((scores) => ({ scores, ranking: rankAuthors(scores), topContributions: [] }));
  },

  async sweep(_job, trainingRows, testSet, { lambda }) {
    if (trainingRows.authorCount > MAX_AUTHORS) return undefined;
    const { sweepRidge } = await import("./sweep.ts");
    return sweepRidge(trainingRows, testSet, computeBlockNorms(trainingRows.blockSpecs), lambda);
  },

  async predict(job, state, testSet, contributionCount) {
    const estimatedMs =
      (estimateStoredCellCount(testSet.selection) * (state.intercepts.length + 50)) / MULTIPLY_ADDS_PER_MS;
    const runPlan = { stage: "attributing", itemCount: testSet.rowStarts.length - 1, estimatedMs };
    return mergePredictions(await job.run(predictTask, { ...testSet, state, contributionCount }, runPlan));
  },

  isValidState({ blocks, scales, center, weights, centerScores, intercepts }, columnCount, authorCount) {
    const bounds = [0, ...blocks.flatMap(({ startColumn, endColumn }) => [startColumn, endColumn]), columnCount];
    return (
      bounds.every((bound, i) => Number.isInteger(bound) && bound >= (bounds[i - 1] ?? 0)) &&
      blocks.every(({ norm }) => norm > 0 && norm <= 1) &&
      isValidFloatArray(scales, columnCount) &&
      isValidFloatArray(center, columnCount) &&
      isValidFloatArray(weights, columnCount * authorCount) &&
      isValidFloatArray(centerScores, blocks.length * authorCount) &&
      isValidFloatArray(intercepts, authorCount)
    );
  },
};
