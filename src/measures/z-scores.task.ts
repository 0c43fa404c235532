import { defineTask } from "../engine/task.ts";
import type { SparseRows } from "../utils/typed-arrays.ts";
import { SCALINGS } from "./steps.ts";
import { Vectors } from "./vectors.ts";

interface ZScoresInput {
  rows: SparseRows;
  /** The number of leading rows that the means and deviations come from. */
  fittedRowCount: number;
  /** Receives the z-scores of as many trailing rows as it has capacity for. */
  output: Float64Array;
}

export default defineTask("z-scores", async ({ rows, fittedRowCount, output }: ZScoresInput, { workspace }) => {
  const vectors = Vectors.fromRows(workspace, workspace.copyInRows(rows), fittedRowCount).applySteps([SCALINGS.z]);
  const { rowCount, columnCount, moments } = vectors;
  for (let row = rowCount - output.length / columnCount, offset = 0; row < rowCount; row++, offset += columnCount) {
    workspace.withScope(() =>
      output.set(workspace.view(Float64Array, vectors.densifyRows(row, row + 1), columnCount), offset),
    );
  }
  return {
    means: workspace.copyOut(Float64Array, moments!.means, columnCount),
    deviations: workspace.copyOut(Float64Array, moments!.deviations, columnCount),
  };
});
