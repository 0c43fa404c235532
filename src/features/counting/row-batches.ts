// Rows in the packed form of assembly/features/counting/packed-cells.ts, in which they are kept until they are ranked.
import type { Handle } from "../../engine/generated/kernels.ts";
import type { Workspace } from "../../engine/workspace.ts";

/** Consecutive rows of one thread. Row r has the cells from `rowEnds[r - 1]`, or 0, to `rowEnds[r]`. */
export interface RowBatch {
  rowEnds: Uint32Array;
  /** Ids packed with their counts or, in a sequence, only ids. */
  cells: Uint32Array;
  /** The counts that are too large for their cells. */
  overflowCounts: Uint32Array;
}

interface UnpackedRows {
  rowEnds: Uint32Array;
  ids: Uint32Array;
  counts: Uint32Array;
}

/** The result is in shared memory. */
export function packBatch(workspace: Workspace, rows: UnpackedRows): RowBatch {
  const [rowEnds, cells, overflowCounts] = [rows.rowEnds, rows.ids, rows.counts].map((array) =>
    workspace.copyIn(array),
  );
  const overflowLength = workspace.kernels.packCountCells(cells, overflowCounts, rows.ids.length);
  return {
    rowEnds: workspace.copyOutShared(Uint32Array, rowEnds, rows.rowEnds.length),
    cells: workspace.copyOutShared(Uint32Array, cells, rows.ids.length),
    overflowCounts: workspace.copyOutShared(Uint32Array, overflowCounts, overflowLength),
  };
}

/** Returns views of the workspace, in which each row's ids are sorted and distinct. `sorter` must cover every id. */
export function unpackBatch(workspace: Workspace, batch: RowBatch, sorter: Handle<"CellSorter">): UnpackedRows {
  const rowCount = batch.rowEnds.length;
  const capacity = batch.rowEnds[rowCount - 1];
  const rowEndsPointer = workspace.copyIn(batch.rowEnds);
  const cells = workspace.copyIn(batch.cells.subarray(0, capacity));
  const overflowCounts = workspace.copyIn(batch.overflowCounts);
  const [ids, counts] = [workspace.allocate(Uint32Array, capacity), workspace.allocate(Uint32Array, capacity)];
  workspace.kernels.unpackCountCells(cells, overflowCounts, rowEndsPointer, rowCount, sorter, ids, counts);
  const rowEnds = workspace.view(Uint32Array, rowEndsPointer, rowCount);
  return {
    rowEnds,
    ids: workspace.view(Uint32Array, ids, rowEnds[rowCount - 1]),
    counts: workspace.view(Uint32Array, counts, rowEnds[rowCount - 1]),
  };
}
