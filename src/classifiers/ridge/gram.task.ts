import type { Handle } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { copyOutRows } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { DistanceCalculator } from "../../measures/distance-calculator.ts";
import { DOT_PRODUCT } from "../../measures/method.ts";
import type { SparseRows } from "../../utils/typed-arrays.ts";
import { computeGroupMeans, selectBlock } from "../shared/rows.ts";
import { createRootLoader } from "./root-frequencies.ts";
import type { GroupPlan } from "./row-groups.ts";
import type { RidgeState } from "./state.ts";

/** One feature block's term of the Gram matrix. */
export interface BlockGram {
  blockIndex: number;
  /** With `keepsGroupMeans`: the mean row of each training group, with the block's columns numbered from 0. */
  groupMeans: SparseRows | undefined;
  /** The mean normalization factor of each group's rows. */
  rowScales: Float64Array;
  /** The dot product of each group with each training group. */
  products: Float64Array;
}

interface GramInput {
  selection: Selection;
  plan: GroupPlan;
  /** The task writes its `scales` and `center`. */
  state: RidgeState;
  /** The block index of each item. */
  blockOrder: number[];
  keepsGroupMeans: boolean;
}

/** Fits one block's scales and center, and returns the mean normalized row of each group. */
function scaleBlock(
  workspace: Workspace,
  { selection, plan, state }: GramInput,
  blockIndex: number,
): { block: Handle<"RidgeBlock">; groupMeans: Handle<"SparseRows">; rowScales: Float64Array } {
  const { kernels } = workspace;
  const { groups, trainingGroupCount } = plan;
  const { startColumn, endColumn, norm } = state.blocks[blockIndex];
  const blockSelection = selectBlock(selection, blockIndex);
  const loadRoots = createRootLoader(workspace, blockSelection, startColumn, endColumn);
  const columnCount = endColumn - startColumn;
  const moments = workspace.allocateZeroed(Float64Array, 2 * columnCount);
  const scales = workspace.allocate(Float64Array, columnCount);
  const center = workspace.allocate(Float64Array, columnCount);
  const accumulateMoments = (rowIndices: number[], trainingRowCount = rowIndices.length): Handle<"SparseRows"> => {
    const rows = loadRoots(rowIndices);
    for (let row = 0; row < trainingRowCount; row++) kernels.accumulateRootMoments(rows, row, moments);
    return rows;
  };

  // If every group is one row, the rows are scaled in place. Otherwise they are loaded twice, a group at a time, so
  // that they are never all in memory.
  const hasOnlySingletons = groups.every(({ length }) => length === 1);
  const singletonRows = hasOnlySingletons ? accumulateMoments(groups.flat(), trainingGroupCount) : undefined;
  if (!hasOnlySingletons)
    for (const group of groups.slice(0, trainingGroupCount)) workspace.withScope(() => accumulateMoments(group));
  kernels.fitRidgeScales(moments, plan.trainingRowCount, columnCount, scales, center);
  state.scales.set(workspace.view(Float64Array, scales, columnCount), startColumn);
  state.center.set(workspace.view(Float64Array, center, columnCount), startColumn);

  const block = kernels.createRidgeBlock(0, columnCount, norm, scales, center);
  const rowScales = new Float64Array(groups.length);
  const normalizeRow = (rows: Handle<"SparseRows">, row: number, groupIndex: number): void => {
    rowScales[groupIndex] += kernels.normalizeRidgeRow(block, rows, row) / groups[groupIndex].length;
  };
  if (singletonRows !== undefined) {
    for (const row of groups.keys()) normalizeRow(singletonRows, row, row);
    return { block, rowScales, groupMeans: singletonRows };
  }
  const groupMeans = computeGroupMeans(workspace, blockSelection, groups, columnCount, (group, groupIndex) => {
    const rows = loadRoots(group);
    for (const row of group.keys()) normalizeRow(rows, row, groupIndex);
    return rows;
  });
  return { block, rowScales, groupMeans };
}

function computeBlockGram(workspace: Workspace, input: GramInput, blockIndex: number): BlockGram {
  const { kernels } = workspace;
  const { groups, trainingGroupCount } = input.plan;
  const { startColumn, endColumn } = input.state.blocks[blockIndex];
  const columnCount = endColumn - startColumn;
  const { block, groupMeans, rowScales } = scaleBlock(workspace, input, blockIndex);
  const products = workspace.allocate(Float64Array, groups.length * trainingGroupCount);
  const validationProducts = offsetPointer(Float64Array, products, trainingGroupCount ** 2);
  const comparison = DistanceCalculator.fromRows(workspace, groupMeans, DOT_PRODUCT);
  comparison.writeRectangle([0, trainingGroupCount, 0, trainingGroupCount], columnCount, products, trainingGroupCount);
  comparison.writeRectangle(
    [trainingGroupCount, groups.length, 0, trainingGroupCount],
    columnCount,
    validationProducts,
    trainingGroupCount,
  );
  const centerProducts = rowScales.map((rowScale, row) =>
    kernels.computeCenterProduct(block, groupMeans, row, rowScale),
  );
  kernels.centerGramMatrix(
    products,
    groups.length,
    trainingGroupCount,
    workspace.copyIn(rowScales),
    workspace.copyIn(centerProducts),
  );
  return {
    blockIndex,
    groupMeans: input.keepsGroupMeans ? copyOutRows(workspace, groupMeans, trainingGroupCount, columnCount) : undefined,
    rowScales,
    products: workspace.copyOutShared(Float64Array, products, groups.length * trainingGroupCount),
  };
}

export default defineTask("ridge-gram", async (input: GramInput, { workspace, items }) => {
  const blockGrams: BlockGram[] = [];
  for await (const item of items)
    blockGrams.push(workspace.withScope(() => computeBlockGram(workspace, input, input.blockOrder[item])));
  return blockGrams;
});
