// The third phase of counting: the threads' rows become one matrix per block, with columns instead of per-thread ids.
import type { Job } from "../../engine/job.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import { LimitError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";
import { createSharedArray, type SparseRows } from "../../utils/typed-arrays.ts";
import { concatShared } from "../shared-arrays.ts";
import { getStringCount } from "../string-table.ts";
import type { Ranking } from "./rank.ts";
import type { RowLayout } from "./read.ts";
import remapCellsTask from "./remap-cells.task.ts";
import { packBatch, type RowBatch, unpackBatch } from "./row-batches.ts";
import scatterRowsTask from "./scatter-rows.task.ts";

const REMAPPED_CELLS_PER_MS = 600_000;
const SCATTERED_CELLS_PER_MS = 150_000;
const MAX_CELL_COUNT = 2 ** 32 - 1;

/** One block as the threads counted it. */
interface DistributedBlock extends Ranking {
  batchesByThread: RowBatch[][];
}

/** A batch with the slots of its rows, and the column map of its thread. */
type MappedBatch = RowBatch & { slots: Uint32Array; columnMap: Int32Array };

function mapBatches({ batchesByThread, columnMaps }: DistributedBlock, { slotsByThread }: RowLayout): MappedBatch[] {
  return batchesByThread.flatMap((batches, thread) => {
    let row = 0;
    return batches.map((batch) => ({
      ...batch,
      slots: slotsByThread[thread].subarray(row, (row += batch.rowEnds.length)),
      columnMap: columnMaps[thread],
    }));
  });
}

/** Returns the index of each slot's first cell, followed by the cell count. */
function computeSlotStarts(batches: readonly MappedBatch[], slotCount: number): Uint32Array {
  const starts = createSharedArray(Uint32Array, slotCount + 1);
  let cellCount = 0;
  for (const { rowEnds, slots } of batches) {
    slots.forEach((slot, row) => (starts[slot + 1] = rowEnds[row] - (row > 0 ? rowEnds[row - 1] : 0)));
    cellCount += rowEnds.at(-1) ?? 0;
  }
  if (cellCount > MAX_CELL_COUNT) {
    throw new LimitError(
      `A table can have at most ${formatInteger(MAX_CELL_COUNT)} entries, and this one needs ${formatInteger(cellCount)}. Use fewer texts.`,
    );
  }
  for (let slot = 0; slot < slotCount; slot++) starts[slot + 1] += starts[slot];
  return starts;
}

/** Sorts rows that were concatenated from several slots, and sums the cells that share a column. */
function mergeDuplicateCells({ width, starts, columns, values }: SparseRows<Uint32Array>): SparseRows<Uint32Array> {
  return withWorkspace((workspace) => {
    const batch = packBatch(workspace, { rowEnds: starts.subarray(1), ids: columns, counts: values });
    const { rowEnds, ids, counts } = unpackBatch(workspace, batch, workspace.kernels.createCellSorter(width));
    return {
      width,
      starts: concatShared(Uint32Array, [0], rowEnds),
      columns: concatShared(Uint32Array, ids),
      values: concatShared(Uint32Array, counts),
    };
  });
}

/** Returns the matrix of each block, and overwrites the batches. With `keepsSequence`, see `CountingOptions`. */
export async function arrangeBlocks(
  blocks: readonly DistributedBlock[],
  layout: RowLayout,
  job: Job,
  keepsSequence = false,
): Promise<SparseRows<Uint32Array>[]> {
  const widths = blocks.map(({ names }) => getStringCount(names));
  const batchesByBlock = blocks.map((block) => mapBatches(block, layout));
  const batches = batchesByBlock.flat();
  const cellCount = batches.reduce((total, batch) => total + batch.cells.length, 0);
  const plan = { stage: "ranking", itemCount: batches.length };
  await job.run(
    remapCellsTask,
    { batches, keepsSequence },
    { ...plan, estimatedMs: cellCount / REMAPPED_CELLS_PER_MS },
  );

  const slotCount = layout.rowBounds.at(-1)!;
  const matrices = batchesByBlock.map((blockBatches, blockIndex) => {
    const starts = computeSlotStarts(blockBatches, slotCount);
    job.assertMemoryAvailable(
      8 * starts[slotCount],
      "The table of counts",
      "Use fewer texts, a longer `segment` or a smaller `mfw`.",
    );
    const columns = createSharedArray(Uint32Array, starts[slotCount]);
    const values = createSharedArray(Uint32Array, keepsSequence ? 0 : starts[slotCount]);
    return { width: widths[blockIndex], starts, columns, values };
  });
  const scatterJobs = batchesByBlock.flatMap((blockBatches, blockIndex) =>
    blockBatches.map(({ columnMap: _columnMap, ...batch }) => ({ ...batch, matrix: matrices[blockIndex] })),
  );
  await job.run(
    scatterRowsTask,
    { scatterJobs, maxWidth: Math.max(0, ...widths), keepsSequence },
    { ...plan, estimatedMs: cellCount / SCATTERED_CELLS_PER_MS },
  );
  if (slotCount === layout.rowBounds.length - 1) return matrices;
  return matrices.map((matrix) => {
    const mergedRows = { ...matrix, starts: Uint32Array.from(layout.rowBounds, (slot) => matrix.starts[slot]) };
    return keepsSequence ? mergedRows : mergeDuplicateCells(mergedRows);
  });
}
