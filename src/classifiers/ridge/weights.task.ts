import { copyBytes } from "#platform";
import { defineTask } from "../../engine/task.ts";
import type { Selection } from "../../features/types.ts";
import { selectBlock } from "../shared/rows.ts";
import type { BlockGram } from "./gram.task.ts";
import { createRootLoader } from "./root-frequencies.ts";
import type { GroupPlan } from "./row-groups.ts";
import type { RidgeState } from "./state.ts";

/** This many weights are accumulated at a time, so that they stay in the CPU cache during a pass over the groups. */
const WEIGHTS_PER_PASS = 2 ** 15;

interface WeightsInput {
  selection: Selection;
  plan: GroupPlan;
  /** The items. */
  blockGrams: BlockGram[];
  coefficients: Float64Array;
  /** The task writes its `weights` and `centerScores`. */
  state: RidgeState;
}

/** Converts the dual coefficients to a weight per feature, so that a model does not need the training rows. */
export default defineTask("ridge-weights", async (input: WeightsInput, { workspace, items }): Promise<void> => {
  const { selection, plan, blockGrams, state } = input;
  const { kernels } = workspace;
  const { groups, trainingGroupCount } = plan;
  const authorCount = state.intercepts.length;
  const columnsPerPass = Math.ceil(WEIGHTS_PER_PASS / authorCount);
  const coefficients = workspace.copyIn(input.coefficients);

  const computeBlockWeights = ({ blockIndex, groupMeans, rowScales }: BlockGram): void => {
    const { startColumn, endColumn, norm } = state.blocks[blockIndex];
    const columnCount = endColumn - startColumn;
    const [scales, center] = [state.scales, state.center].map((array) =>
      workspace.copyIn(array.subarray(startColumn, endColumn)),
    );
    const block = kernels.createRidgeBlock(0, columnCount, norm, scales, center);
    const rows = groupMeans
      ? workspace.copyInRows(groupMeans)
      : createRootLoader(
          workspace,
          selectBlock(selection, blockIndex),
          startColumn,
          endColumn,
        )(groups.slice(0, trainingGroupCount).flat());
    if (!groupMeans) for (let row = 0; row < trainingGroupCount; row++) kernels.normalizeRidgeRow(block, rows, row);
    const weights = workspace.allocateZeroed(Float64Array, columnCount * authorCount);
    for (let passStart = 0; passStart < columnCount; passStart += columnsPerPass) {
      const passEnd = Math.min(passStart + columnsPerPass, columnCount);
      kernels.accumulateRidgeWeights(rows, passStart, passEnd, coefficients, authorCount, weights);
    }
    const centerScores = kernels.centerRidgeWeights(
      block,
      workspace.copyIn(rowScales),
      coefficients,
      trainingGroupCount,
      authorCount,
      weights,
    );
    state.centerScores.set(workspace.view(Float64Array, centerScores, authorCount), blockIndex * authorCount);
    copyBytes(
      state.weights.subarray(startColumn * authorCount, endColumn * authorCount),
      workspace.view(Float64Array, weights, columnCount * authorCount),
    );
  };
  for await (const item of items) workspace.withScope(() => computeBlockWeights(blockGrams[item]));
});
