import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { type IndexedPredictions, rankAuthors, selectTopContributions } from "../shared/predictions.ts";
import { sliceSelection } from "../shared/rows.ts";
import type { Prediction } from "../shared/types.ts";
import type { LinearState } from "./state.ts";

export const BATCH_SIZE = 64;

interface PredictInput {
  state: LinearState;
  selection: Selection;
  contributionCount: number;
}

/** An item is a batch of texts, each of which has one row. */
export default defineTask("linear-predict", async (input: PredictInput, { workspace, items }) => {
  const { state, selection, contributionCount } = input;
  const { kernels } = workspace;
  const [columnCount, authorCount] = [state.center.length, state.intercepts.length];
  const negatedCenter = state.center.map((mean) => -mean);
  const weights = workspace.copyIn(state.weights);
  const predictions: IndexedPredictions = [];

  const predictBatch = (startRow: number, endRow: number): void => {
    const rows = loadFrequencies(workspace, sliceSelection(selection, startRow, endRow));
    const predictRow = (row: number): Prediction => {
      const [vector, scoreSums] = [workspace.copyIn(negatedCenter), workspace.copyIn(state.intercepts)];
      kernels.addSparseRowToDense(rows, row, 1, vector);
      kernels.scoreLinearClasses(vector, weights, columnCount, authorCount, scoreSums);
      const scores = workspace.copyOut(Float64Array, scoreSums, authorCount);
      const ranking = rankAuthors(scores);
      if (!contributionCount) return { scores, ranking, topContributions: [] };

      const [best, second] = [0, 1].map((rank) => offsetPointer(Float64Array, weights, ranking[rank] * columnCount));
      const contributions = workspace.allocate(Float64Array, columnCount + 1);
      kernels.computeLinearContributions(vector, best, second, columnCount, contributions);
      const topContributions = selectTopContributions(workspace, contributions, vector, columnCount, contributionCount);
      return { scores, ranking, topContributions };
    };
    for (let row = startRow; row < endRow; row++)
      predictions.push([row, workspace.withScope(() => predictRow(row - startRow))]);
  };

  for await (const item of items)
    workspace.withScope(() => predictBatch(item * BATCH_SIZE, Math.min((item + 1) * BATCH_SIZE, selection.textCount)));
  return predictions;
});
