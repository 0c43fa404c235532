// The packed form of count rows between a RowCounter and the count matrix, at four bytes per cell.
//
//   cell:  | id: 28 | count: 4 |
//
// A count of OVERFLOW_MARKER means that the true count is the next element of a second array, `overflowCounts`. 28 bits
// are enough for an id, because each feature takes over 16 bytes of its thread's 4 GiB.
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { getSetBitPositions } from "../../engine/simd";
import { CellSorter } from "../../matrix/cell-sorter";

const COUNT_BITS: u32 = 4;
const OVERFLOW_MARKER: u32 = (1 << COUNT_BITS) - 1;

/** If a row has a cell for at least one in this many columns, scanning a dense row is faster than a CellSorter. */
const DENSE_ROW_RATIO: u32 = 16;

export function packCell(id: u32, count: u32): u32 {
  return (id << COUNT_BITS) | min(count, OVERFLOW_MARKER);
}

export function getCellId(cell: u32): u32 {
  return cell >> COUNT_BITS;
}

/** Returns 1 if the cell's count is in the overflow array, and otherwise 0. */
export function hasOverflow(cell: u32): u32 {
  return u32((cell & OVERFLOW_MARKER) == OVERFLOW_MARKER);
}

/** Returns the cell's count. `overflowCount` is the next element of the overflow array. */
export function getCellCount(cell: u32, overflowCount: u32): u32 {
  return select(overflowCount, cell & OVERFLOW_MARKER, (cell & OVERFLOW_MARKER) == OVERFLOW_MARKER);
}

/**
 * Converts `ids` to packed cells and `counts` to their overflow array, in place. Returns the overflow array's length.
 */
export function packCountCells(ids: Ptr<u32>, counts: Ptr<u32>, length: u32): u32 {
  let overflowLength: u32 = 0;
  for (let index: u32 = 0; index < length; index++) {
    const count = counts[index];
    ids[index] = packCell(ids[index], count);
    counts[overflowLength] = count;
    overflowLength += u32(count >= OVERFLOW_MARKER);
  }
  return overflowLength;
}

/**
 * Replaces the id of each packed cell by `idMap[id]`, or removes the cell if that is −1. Compacts `cells` and
 * `overflowCounts` in place, and updates `rowEnds`.
 */
export function remapCountCells(
  cells: Ptr<u32>,
  overflowCounts: Ptr<u32>,
  rowEnds: Ptr<u32>,
  rowCount: u32,
  idMap: Ptr<i32>,
): void {
  let readIndex: u32 = 0;
  let writeIndex: u32 = 0;
  let overflowReadIndex: u32 = 0;
  let overflowWriteIndex: u32 = 0;
  for (let row: u32 = 0; row < rowCount; row++) {
    for (const end = rowEnds[row]; readIndex < end; readIndex++) {
      const cell = cells[readIndex];
      const newId = idMap[getCellId(cell)];
      cells[writeIndex] = (newId << COUNT_BITS) | (cell & OVERFLOW_MARKER);
      writeIndex += u32(newId >= 0);
      overflowCounts[overflowWriteIndex] = overflowCounts[overflowReadIndex];
      overflowReadIndex += hasOverflow(cell);
      overflowWriteIndex += hasOverflow(cell) & u32(newId >= 0);
    }
    rowEnds[row] = writeIndex;
  }
}

/** Writes the indices of the nonzero `counts`, and returns their number. Both arrays need capacity for `length + 4`. */
export function listNonzeroIndices(counts: Ptr<u32>, length: u32, indices: Ptr<u32>): u32 {
  const zero = i32x4.splat(0);
  let nonzeroCount: u32 = 0;
  counts.storeVector(length, zero);
  for (let index: u32 = 0; index < length; index += 4) {
    const laneMask = i32x4.bitmask(i32x4.eq(counts.loadVector(index), zero)) ^ 15;
    indices.storeVector(
      nonzeroCount,
      i32x4.add(i32x4.splat(index), i32x4.extend_low_i16x8_u(getSetBitPositions(laneMask))),
    );
    nonzeroCount += popcnt(laneMask);
  }
  return nonzeroCount;
}

/**
 * Unpacks each row's cells into `ids` and `counts`, sorted by id. Sums the cells that share an id, and updates
 * `rowEnds`. Every id must be below the sorter's column count.
 */
export function unpackCountCells(
  cells: Ptr<u32>,
  overflowCounts: Ptr<u32>,
  rowEnds: Ptr<u32>,
  rowCount: u32,
  sorter: CellSorter,
  ids: Ptr<u32>,
  counts: Ptr<u32>,
): void {
  const mark = getArenaMark();
  const columnCount = sorter.columnCount;
  // Allocated on first use, because it may be far larger than any row.
  let denseRow = changetype<Ptr<u32>>(0);
  const nonzeroIds = allocateArray<u32>(columnCount + 4);
  let readIndex: u32 = 0;
  let writeIndex: u32 = 0;
  for (let row: u32 = 0; row < rowCount; row++) {
    const cellCount = rowEnds[row] - readIndex;
    if (cellCount >= columnCount / DENSE_ROW_RATIO) {
      if (!denseRow.address) denseRow = allocateZeroedArray<u32>(columnCount + 4);
      overflowCounts = scatterCells(denseRow, cells.offsetBy(readIndex), cellCount, overflowCounts);
      writeIndex += drainCounts(
        denseRow,
        columnCount,
        nonzeroIds,
        ids.offsetBy(writeIndex),
        counts.offsetBy(writeIndex),
      );
    } else {
      overflowCounts = sortCells(sorter, cells.offsetBy(readIndex), cellCount, overflowCounts);
      writeIndex += sorter.drain<u32>(ids.offsetBy(writeIndex), counts.offsetBy(writeIndex));
    }
    readIndex = rowEnds[row];
    rowEnds[row] = writeIndex;
  }
  resetArena(mark);
}

/** Adds cells to `sorter`, and returns the unread remainder of `overflowCounts`. */
function sortCells(sorter: CellSorter, cells: Ptr<u32>, cellCount: u32, overflowCounts: Ptr<u32>): Ptr<u32> {
  for (let index: u32 = 0; index < cellCount; index++) {
    const cell = cells[index];
    sorter.add(getCellId(cell), getCellCount(cell, overflowCounts[0]));
    overflowCounts = overflowCounts.offsetBy(hasOverflow(cell));
  }
  return overflowCounts;
}

/** Adds cells to `denseRow`, and returns the unread remainder of `overflowCounts`. */
function scatterCells(denseRow: Ptr<u32>, cells: Ptr<u32>, cellCount: u32, overflowCounts: Ptr<u32>): Ptr<u32> {
  for (let index: u32 = 0; index < cellCount; index++) {
    const cell = cells[index];
    denseRow[getCellId(cell)] += getCellCount(cell, overflowCounts[0]);
    overflowCounts = overflowCounts.offsetBy(hasOverflow(cell));
  }
  return overflowCounts;
}

/** Moves the nonzero cells of `denseRow` to `ids` and `counts`, and returns their number. */
function drainCounts(denseRow: Ptr<u32>, columnCount: u32, nonzeroIds: Ptr<u32>, ids: Ptr<u32>, counts: Ptr<u32>): u32 {
  const cellCount = listNonzeroIndices(denseRow, columnCount, nonzeroIds);
  for (let index: u32 = 0; index < cellCount; index++) {
    const id = nonzeroIds[index];
    ids[index] = id;
    counts[index] = denseRow[id];
    denseRow[id] = 0;
  }
  return cellCount;
}
