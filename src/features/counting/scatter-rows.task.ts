import { copyBytes } from "#platform";
import { defineTask } from "../../engine/task.ts";
import type { SparseRows } from "../../utils/typed-arrays.ts";
import { type RowBatch, unpackBatch } from "./row-batches.ts";

/** A batch whose ids are columns. Its row r becomes row `slots[r]` of `matrix`. */
interface ScatterJob extends RowBatch {
  slots: Uint32Array;
  matrix: SparseRows<Uint32Array>;
}

interface ScatterInput {
  scatterJobs: ScatterJob[];
  maxWidth: number;
  keepsSequence: boolean;
}

/** Copies each run of rows with consecutive slots at once. */
function copyRows({ rowEnds, slots, matrix }: ScatterJob, source: Uint32Array, target: Uint32Array): void {
  for (let firstRow = 0, lastRow = 0; firstRow < rowEnds.length; firstRow = ++lastRow) {
    while (lastRow + 1 < rowEnds.length && slots[lastRow + 1] === slots[lastRow] + 1) lastRow++;
    const cells = source.subarray(firstRow > 0 ? rowEnds[firstRow - 1] : 0, rowEnds[lastRow]);
    const start = matrix.starts[slots[firstRow]];
    copyBytes(target.subarray(start, start + cells.length), cells);
  }
}

/** Writes rows into their matrices: counts sorted by column, and sequences unchanged. */
export default defineTask<ScatterInput, void>("scatter-rows", async (input, { workspace, items }) => {
  const sorter = workspace.kernels.createCellSorter(input.maxWidth);
  for await (const item of items) {
    const scatterJob = input.scatterJobs[item];
    if (input.keepsSequence) copyRows(scatterJob, scatterJob.cells, scatterJob.matrix.columns);
    else {
      workspace.withScope(() => {
        const { ids, counts } = unpackBatch(workspace, scatterJob, sorter);
        copyRows(scatterJob, ids, scatterJob.matrix.columns);
        copyRows(scatterJob, counts, scatterJob.matrix.values);
      });
    }
  }
});
