import { allocateArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { computeRowsPerBatch, runInBatches } from "../../matrix/batches";
import { SparseRows } from "../../matrix/sparse-rows";

/** The number of features in a block. Two panels of this many fit in the L1 cache. */
export const BLOCK_FEATURES: u32 = 128;

/** Returns the end of the block that contains `startFeature`, at most `limit`. */
export function findBlockEnd(startFeature: u32, limit: u32): u32 {
  return min(limit, (startFeature / BLOCK_FEATURES + 1) * BLOCK_FEATURES);
}

/** Returns the first cell from `cell` up to `end` whose column is at least `column`. */
function skipToColumn(columns: Ptr<u32>, cell: u32, end: u32, column: u32): u32 {
  while (cell + 8 < end && columns[cell + 8] < column) cell += 8;
  while (cell < end && columns[cell] < column) cell++;
  return cell;
}

/**
 * For each row, the index of its first cell at or after a given column. These offsets are precomputed for each multiple
 * of BLOCK_FEATURES, and cached for the last two other columns requested, which in a sweep are the current and the
 * previous MFW size.
 */
@unmanaged
export class BlockOffsets {
  rows: SparseRows;
  /** `rows.rowCount` cell indices for each multiple of BLOCK_FEATURES, up to the first beyond the column count. */
  boundaryOffsets: Ptr<u32>;
  newerOffsets: Ptr<u32>;
  newerColumn: u32;
  olderOffsets: Ptr<u32>;
  olderColumn: u32;

  /** Returns, for each row, the index of its first cell at or after `column`. */
  getOffsets(column: u32): Ptr<u32> {
    const rowCount = this.rows.rowCount;
    const boundaryOffsets = this.boundaryOffsets.offsetBy((column / BLOCK_FEATURES) * rowCount);
    if (column % BLOCK_FEATURES == 0) return boundaryOffsets;
    if (column == this.newerColumn) return this.newerOffsets;
    const offsets = this.olderOffsets;
    if (column != this.olderColumn) {
      const columns = this.rows.columns;
      for (let row: u32 = 0; row < rowCount; row++)
        offsets[row] = skipToColumn(columns, boundaryOffsets[row], boundaryOffsets[rowCount + row], column);
    }
    this.olderOffsets = this.newerOffsets;
    this.olderColumn = this.newerColumn;
    this.newerOffsets = offsets;
    this.newerColumn = column;
    return offsets;
  }
}

export function createBlockOffsets(rows: SparseRows): BlockOffsets {
  const rowCount = rows.rowCount;
  const lastBoundary = rows.columnCount / BLOCK_FEATURES + 1;
  const blockOffsets = createStruct<BlockOffsets>();
  blockOffsets.rows = rows;
  blockOffsets.boundaryOffsets = allocateArray<u32>(<u64>(lastBoundary + 1) * rowCount);
  blockOffsets.newerOffsets = allocateArray<u32>(rowCount);
  blockOffsets.olderOffsets = allocateArray<u32>(rowCount);
  runInBatches(rowCount, computeRowsPerBatch(rows), rows, blockOffsets.boundaryOffsets, lastBoundary, fillBlockOffsets);
  return blockOffsets;
}

function fillBlockOffsets(
  startRow: u32,
  endRow: u32,
  rows: SparseRows,
  boundaryOffsets: Ptr<u32>,
  lastBoundary: u32,
): void {
  const columns = rows.columns;
  for (let row = startRow; row < endRow; row++) {
    const end = rows.rowStarts[row + 1];
    let cell = rows.rowStarts[row];
    for (let boundary: u32 = 0; boundary <= lastBoundary; boundary++) {
      cell = skipToColumn(columns, cell, end, boundary * BLOCK_FEATURES);
      boundaryOffsets[boundary * rows.rowCount + row] = cell;
    }
  }
}
