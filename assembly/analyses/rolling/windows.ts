import { allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { allocateSparseRows } from "../../features/counting/frequencies";
import { SparseRows } from "../../matrix/sparse-rows";

/** Returns a copy of `rows` with capacity for `extraRowCount` more rows and `extraCellCount` more cells. */
export function copySparseRowsWithCapacity(rows: SparseRows, extraRowCount: u32, extraCellCount: f64): SparseRows {
  const copy = allocateSparseRows(
    rows.rowCount + extraRowCount,
    rows.columnCount,
    <f64>rows.cellCount + extraCellCount,
  );
  copy.rowCount = rows.rowCount;
  copy.rowStarts.copyFrom(rows.rowStarts, rows.rowCount + 1);
  copy.columns.copyFrom(rows.columns, rows.cellCount);
  copy.values.copyFrom(rows.values, rows.cellCount);
  return copy;
}

function addTokens(counts: Ptr<i32>, columnMap: Ptr<i32>, tokens: Ptr<u32>, tokenCount: u32, delta: i32): void {
  for (let index: u32 = 0; index < tokenCount; index++) counts[columnMap[tokens[index]] + 1] += delta;
}

function appendFrequencyRow(rows: SparseRows, counts: Ptr<i32>, total: f64): void {
  const columns = rows.columns;
  const values = rows.values;
  let end = rows.cellCount;
  for (let column: u32 = 0, columnCount = rows.columnCount; column < columnCount; column++) {
    columns[end] = column;
    values[end] = <f64>counts[column] / total;
    end += u32(counts[column] != 0);
  }
  rows.rowStarts[++rows.rowCount] = end;
}

/**
 * Appends a row of relative frequencies for each of `windowCount` sliding windows over `tokens`, `step` tokens apart.
 * Counts are updated incrementally. `columnMap` has the column of each token id, or −1.
 */
export function appendWindowRows(
  rows: SparseRows,
  tokens: Ptr<u32>,
  columnMap: Ptr<i32>,
  windowCount: u32,
  windowSize: u32,
  step: u32,
): void {
  if (!ASC_NO_ASSERT) assert(windowCount >= 1, "windowCount must be at least 1");
  const mark = getArenaMark();
  // `counts[0]` collects the tokens without a column, which avoids a branch.
  const counts = allocateZeroedArray<i32>(rows.columnCount + 1);
  const changedCount = min(step, windowSize);
  addTokens(counts, columnMap, tokens, windowSize, 1);
  appendFrequencyRow(rows, counts.offsetBy(1), windowSize);
  for (let window: u32 = 1; window < windowCount; window++) {
    addTokens(counts, columnMap, tokens, changedCount, -1);
    tokens = tokens.offsetBy(step);
    addTokens(counts, columnMap, tokens.offsetBy(windowSize - changedCount), changedCount, 1);
    appendFrequencyRow(rows, counts.offsetBy(1), windowSize);
  }
  resetArena(mark);
}
