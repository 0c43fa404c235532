// Ranks of each text's own values.
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { createIndexSequence, sortByKey } from "../../matrix/sort";
import { createSparseRows, SparseRows } from "../../matrix/sparse-rows";
import { densifyVector, Vectors } from "./vectors";

/** Replaces `values` by their ranks: 1 for the largest, and the mean of their ranks for equal values. */
function rankValues(values: Ptr<f64>, count: u32): void {
  const mark = getArenaMark();
  const order = createIndexSequence(count);
  sortByKey(order, count, values);
  for (let start: u32 = 0, end: u32 = 1; start < count; start = end++) {
    while (end < count && values[order[end]] == values[order[start]]) end++;
    const rank = <f64>count - <f64>(start + end - 1) / 2;
    for (let index = start; index < end; index++) values[order[index]] = rank;
  }
  resetArena(mark);
}

/** Appends to `target` the ranks of one text's `values` that are above `threshold`. */
function appendRanks(target: SparseRows, row: u32, values: Ptr<f64>, threshold: f64): void {
  const start = target.rowStarts[row];
  let end = start;
  for (let column: u32 = 0; column < target.columnCount; column++) {
    target.columns[end] = column;
    target.values[end] = values[column];
    end += <u32>(values[column] > threshold);
  }
  target.rowStarts[row + 1] = end;
  rankValues(target.values.offsetBy(start), end - start);
}

/**
 * Replaces each value above `threshold` by its rank among those of its text, from 1 for the largest and averaged over
 * ties. The other values become 0, and are not stored. It allocates new arrays for the cells.
 */
export function rankValuesByText(vectors: Vectors, threshold: f64): void {
  const rows = vectors.rows;
  let capacity = <u64>rows.cellCount + 1;
  for (let column: u32 = 0; column < rows.columnCount; column++)
    if (vectors.absentValues[column] > threshold) capacity += rows.rowCount;
  capacity = min(capacity, <u64>rows.rowCount * rows.columnCount + 1);
  const target = createSparseRows(
    rows.rowCount,
    rows.columnCount,
    allocateZeroedArray<u32>(rows.rowCount + 1),
    allocateArray<u32>(capacity),
    allocateArray<f64>(capacity),
  );
  target.ranks = rows.ranks;
  const values = allocateArray<f64>(rows.columnCount);
  for (let row: u32 = 0; row < rows.rowCount; row++) {
    densifyVector(vectors, row, rows.columnCount, 1, values);
    appendRanks(target, row, values, threshold);
  }
  vectors.rows = target;
  vectors.absentValues.clear(rows.columnCount);
}
