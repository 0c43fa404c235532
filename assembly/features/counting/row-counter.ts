import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { ABSENT } from "../tokenization/lexicon";
import { getCellCount, getCellId, hasOverflow, listNonzeroIndices, packCell } from "./packed-cells";

/** Counts ids into rows, and sums the counts over all rows. */
@unmanaged
export class RowCounter {
  /** If set, a row is its ids in input order. Otherwise it is packed cells, as in packed-cells.ts. */
  keepsSequence: bool;
  cells: List<u32>;
  overflowCounts: List<u32>;
  /** 0, followed by the end of each closed row in `cells`. */
  rowBounds: List<u32>;
  /** The start of the last closed row in `overflowCounts`. */
  lastOverflowStart: u32;
  /** By id: the count in the open row, and the sum over the closed rows. */
  openCounts: List<u32>;
  sums: List<f64>;
  /** The number of ids added to the open row, and to the row before it. */
  rowLength: u64;
  previousRowLength: u64;
  /**
   * The distinct ids of the open row. Not maintained for a long row, one with at least as many ids as there are types,
   * because scanning `openCounts` is then faster.
   */
  distinctIds: List<u32>;
  isLongRow: bool;

  @inline get closedCellCount(): u32 {
    return this.rowBounds.items[this.rowBounds.length - 1];
  }
}

/** Returns an empty counter. With `keepsSequence`, its rows are id sequences instead of packed counts. */
export function createRowCounter(keepsSequence: bool): RowCounter {
  const counter = createStruct<RowCounter>();
  counter.keepsSequence = keepsSequence;
  counter.cells = createList<u32>();
  counter.overflowCounts = createList<u32>();
  counter.rowBounds = createList<u32>();
  counter.rowBounds.push(0);
  counter.openCounts = createList<u32>();
  // `listNonzeroIndices` writes past the last count, so the list needs storage even while there are no types.
  counter.openCounts.reserve(0);
  counter.sums = createList<f64>();
  counter.distinctIds = createList<u32>();
  return counter;
}

/** Adds `ids`, which must all be below `typeCount`, to the open row of `counter`. */
export function countIds(counter: RowCounter, ids: Ptr<u32>, idCount: u32, typeCount: u32): void {
  if (!ASC_NO_ASSERT) assert(areAllBelow(ids, idCount, typeCount), "every id must be below typeCount");
  if (counter.keepsSequence) {
    counter.cells.reserve(idCount).copyFrom(ids, idCount);
    counter.cells.length += idCount;
  }
  const openCounts = counter.openCounts.extendTo(typeCount);
  counter.rowLength += idCount;
  if (max(counter.rowLength, counter.previousRowLength) >= typeCount) counter.isLongRow = true;
  let index: u32 = 0;
  if (counter.isLongRow) {
    for (; index + 4 <= idCount; index += 4) {
      const idAddress = ids.offsetBy(index).address;
      openCounts[load<u32>(idAddress)] += 1;
      openCounts[load<u32>(idAddress, 4)] += 1;
      openCounts[load<u32>(idAddress, 8)] += 1;
      openCounts[load<u32>(idAddress, 12)] += 1;
    }
  }
  const distinctIds = counter.distinctIds.reserve(idCount - index);
  let newIdCount: u32 = 0;
  for (; index < idCount; index++) {
    const id = ids[index];
    const previousCount = openCounts[id];
    openCounts[id] = previousCount + 1;
    distinctIds[newIdCount] = id;
    newIdCount += u32(previousCount == 0);
  }
  counter.distinctIds.length += newIdCount;
}

/** Leaves the open row's distinct ids in `distinctIds.items`, resets that list's length, and returns their count. */
function collectDistinctIds(counter: RowCounter): u32 {
  const idCount = counter.distinctIds.length;
  if (counter.rowLength > 0) counter.previousRowLength = counter.rowLength;
  counter.rowLength = counter.distinctIds.length = 0;
  if (!counter.isLongRow) return idCount;
  counter.isLongRow = false;
  return listNonzeroIndices(
    counter.openCounts.items,
    counter.openCounts.length,
    counter.distinctIds.reserve(counter.openCounts.length),
  );
}

/** Appends the open row to the counter's closed rows, adds it to the sums, and opens an empty row. */
export function closeCounterRow(counter: RowCounter): void {
  const idCount = collectDistinctIds(counter);
  const distinctIds = counter.distinctIds.items;
  const cells = counter.cells.reserve(idCount);
  const overflowCounts = counter.overflowCounts.reserve(idCount);
  const openCounts = counter.openCounts.items;
  const sums = counter.sums.extendTo(counter.openCounts.length);
  let overflowLength: u32 = 0;
  for (let index: u32 = 0; index < idCount; index++) {
    const id = distinctIds[index];
    const occurrenceCount = openCounts[id];
    const cell = packCell(id, occurrenceCount);
    cells[index] = cell;
    overflowCounts[overflowLength] = occurrenceCount;
    overflowLength += hasOverflow(cell);
    sums[id] += occurrenceCount;
    openCounts[id] = 0;
  }
  if (!counter.keepsSequence) {
    counter.lastOverflowStart = counter.overflowCounts.length;
    counter.cells.length += idCount;
    counter.overflowCounts.length += overflowLength;
  }
  counter.rowBounds.push(counter.cells.length);
}

/** Like `countIds`, but closes a row after the first `firstRowLength` ids and then after every `rowLength` ids. */
export function countIdsInRows(
  counter: RowCounter,
  ids: Ptr<u32>,
  idCount: u32,
  typeCount: u32,
  firstRowLength: u32,
  rowLength: u32,
): void {
  if (!ASC_NO_ASSERT) assert(rowLength > 0, "rowLength must be positive");
  let start: u32 = 0;
  for (let end = firstRowLength; end <= idCount; start = end, end += rowLength) {
    countIds(counter, ids.offsetBy(start), end - start, typeCount);
    closeCounterRow(counter);
  }
  countIds(counter, ids.offsetBy(start), idCount - start, typeCount);
}

/** Merges the last closed row back into the open row. */
export function reopenCounterRow(counter: RowCounter): void {
  if (!ASC_NO_ASSERT) assert(counter.rowBounds.length > 1, "counter has no closed row");
  counter.rowBounds.length--;
  if (counter.keepsSequence) return;
  const openCounts = counter.openCounts.items;
  let overflowCounts = counter.overflowCounts.items.offsetBy(counter.lastOverflowStart);
  for (let index = counter.closedCellCount; index < counter.cells.length; index++) {
    const cell = counter.cells.items[index];
    const id = getCellId(cell);
    const occurrenceCount = getCellCount(cell, overflowCounts[0]);
    overflowCounts = overflowCounts.offsetBy(hasOverflow(cell));
    if (openCounts[id] == 0) counter.distinctIds.push(id);
    openCounts[id] += occurrenceCount;
    counter.sums.items[id] -= occurrenceCount;
  }
  counter.cells.length = counter.closedCellCount;
  counter.overflowCounts.length = counter.lastOverflowStart;
}

/** Empties the open row. */
export function discardCounterRow(counter: RowCounter): void {
  const idCount = collectDistinctIds(counter);
  for (let index: u32 = 0; index < idCount; index++) counter.openCounts.items[counter.distinctIds.items[index]] = 0;
  counter.cells.length = counter.closedCellCount;
}

/** Removes the closed rows, once the host has copied them out. Keeps their sums and the open row. */
export function clearClosedCounterRows(counter: RowCounter): void {
  const cells = counter.cells;
  cells.length -= counter.closedCellCount;
  cells.items.copyFrom(cells.items.offsetBy(counter.closedCellCount), cells.length);
  counter.overflowCounts.length = 0;
  counter.rowBounds.length = 1;
}

/** Returns the number of cells in the counter's closed rows. */
export function getClosedCellCount(counter: RowCounter): u32 {
  return counter.closedCellCount;
}

/** Returns the counter's packed cells, or its ids if it keeps sequences. */
export function getCounterCells(counter: RowCounter): List<u32> {
  return counter.cells;
}

/** Returns the counts that are too large for the counter's packed cells. */
export function getCounterOverflowCounts(counter: RowCounter): List<u32> {
  return counter.overflowCounts;
}

/** Returns 0, followed by the end of each closed row in the counter's cells. */
export function getCounterRowBounds(counter: RowCounter): List<u32> {
  return counter.rowBounds;
}

/** Returns the total count of each id over all rows that were closed. */
export function getCounterSums(counter: RowCounter): List<f64> {
  return counter.sums;
}

/** Adds `sums[i]` to `totals[ids[i]]` for each i, skipping ABSENT ids. */
export function addSumsById(totals: Ptr<f64>, ids: Ptr<u32>, sums: Ptr<f64>, idCount: u32): void {
  for (let index: u32 = 0; index < idCount; index++) if (ids[index] != ABSENT) totals[ids[index]] += sums[index];
}

/** Sets `output[i]` to `idMap[ids[i]]` for each i. ABSENT ids stay ABSENT. `output` may be `ids`. */
export function remapIds(ids: Ptr<u32>, idCount: u32, idMap: Ptr<u32>, output: Ptr<u32>): void {
  for (let index: u32 = 0; index < idCount; index++) {
    output[index] = ids[index] == ABSENT ? ABSENT : idMap[ids[index]];
  }
}
