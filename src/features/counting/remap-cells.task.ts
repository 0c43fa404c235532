import { copyBytes } from "#platform";
import type { Pointer } from "../../engine/generated/kernels.ts";
import { castPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { RowBatch } from "./row-batches.ts";

interface RemapInput {
  batches: (RowBatch & { columnMap: Int32Array })[];
  keepsSequence: boolean;
}

/** Replaces the ids of each batch by columns, in place. Cells whose id has no column are removed. */
export default defineTask<RemapInput, void>("remap-cells", async ({ batches, keepsSequence }, { workspace, items }) => {
  const { kernels } = workspace;
  const pointerByMap = new Map<Int32Array, Pointer<"i32">>();
  for await (const item of items) {
    const batch = batches[item];
    const columnMap = pointerByMap.getOrInsertComputed(batch.columnMap, (map) => workspace.copyIn(map));
    workspace.withScope(() => {
      const rowCount = batch.rowEnds.length;
      const [rowEnds, cells, overflowCounts] = [batch.rowEnds, batch.cells, batch.overflowCounts].map((array) =>
        workspace.copyIn(array),
      );
      if (keepsSequence) kernels.remapIds(cells, batch.cells.length, castPointer(columnMap), cells);
      else kernels.remapCountCells(cells, overflowCounts, rowEnds, rowCount, columnMap);
      batch.rowEnds.set(workspace.view(Uint32Array, rowEnds, rowCount));
      copyBytes(batch.cells, workspace.view(Uint32Array, cells, batch.rowEnds[rowCount - 1]));
      batch.overflowCounts.set(workspace.view(Uint32Array, overflowCounts, batch.overflowCounts.length));
    });
  }
});
