// Column maps. `columnMap[column]` is the output column of a source column in a selection, or −1 if it is not selected.
import { Ptr } from "../../engine/pointer";

/** Returns the highest of `columns` plus 1, or 0 if there are none. */
export function computeColumnBound(columns: Ptr<u32>, length: u32): u32 {
  let bound: u32 = 0;
  for (let index: u32 = 0; index < length; index++) bound = max(bound, columns[index] + 1);
  return bound;
}

/**
 * Writes the selected source columns to `columns`, ordered by output column, and returns their count. `columns` needs
 * capacity for `outputColumnCount`, which exceeds every entry of `columnMap`.
 */
export function invertColumnMap(columnMap: Ptr<i32>, mapLength: u32, outputColumnCount: u32, columns: Ptr<i32>): u32 {
  memory.fill(columns.address, 0xff, usize(outputColumnCount) << 2);
  for (let column: u32 = 0; column < mapLength; column++)
    if (columnMap[column] >= 0) columns[columnMap[column]] = column;
  let mappedCount: u32 = 0;
  for (let outputColumn: u32 = 0; outputColumn < outputColumnCount; outputColumn++)
    if (columns[outputColumn] >= 0) columns[mappedCount++] = columns[outputColumn];
  return mappedCount;
}

/**
 * Gives the selected columns consecutive output columns in source order, from `firstOutputColumn` on. Returns the next
 * unused output column.
 */
export function renumberColumnMap(columnMap: Ptr<i32>, mapLength: u32, firstOutputColumn: u32): u32 {
  for (let column: u32 = 0; column < mapLength; column++)
    if (columnMap[column] >= 0) columnMap[column] = firstOutputColumn++;
  return firstOutputColumn;
}

/** Maps `columns[startRank]` up to `columns[endRank]` to consecutive output columns from `firstOutputColumn` on. */
export function fillColumnMap(
  columns: Ptr<u32>,
  startRank: u32,
  endRank: u32,
  firstOutputColumn: u32,
  columnMap: Ptr<i32>,
): void {
  for (let rank = startRank; rank < endRank; rank++) columnMap[columns[rank]] = firstOutputColumn + rank - startRank;
}
