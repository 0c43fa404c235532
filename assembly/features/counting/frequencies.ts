// Builds SparseRows one row at a time. While a row is open, `rowStarts[rowCount + 1]` is its current end.
import { allocateArray } from "../../engine/arena";
import { Ptr, UnionPtr } from "../../engine/pointer";
import { CellSorter } from "../../matrix/cell-sorter";
import { createSparseRows, SparseRows } from "../../matrix/sparse-rows";

/** Returns a matrix with no rows and with capacity for `rowCapacity` rows and `cellCapacity` cells. */
export function allocateSparseRows(rowCapacity: u32, columnCount: u32, cellCapacity: f64): SparseRows {
  const rowStarts = allocateArray<u32>(rowCapacity + 2);
  rowStarts[0] = rowStarts[1] = 0;
  return createSparseRows(
    0,
    columnCount,
    rowStarts,
    allocateArray<u32>(<u64>cellCapacity + 1),
    allocateArray<f64>(<u64>cellCapacity + 1),
  );
}

function openNextRow(rows: SparseRows): void {
  rows.rowCount++;
  rows.rowStarts[rows.rowCount + 1] = rows.rowStarts[rows.rowCount];
}

/** Closes the open row of `rows`, and sorts its cells if they were not appended in column order. */
export function finishSparseRow(rows: SparseRows, sorter: CellSorter): void {
  if (!ASC_NO_ASSERT) {
    assert(sorter.columnCount >= rows.columnCount, "sorter must have at least as many columns as rows");
  }
  const columns = rows.columns.offsetBy(rows.cellCount);
  const values = rows.values.offsetBy(rows.cellCount);
  const cellCount = rows.rowStarts[rows.rowCount + 1] - rows.cellCount;
  let sortedCount: u32 = 1;
  while (
    sortedCount + 4 <= cellCount &&
    i32x4.all_true(i32x4.lt_s(columns.loadVector(sortedCount - 1), columns.loadVector(sortedCount)))
  )
    sortedCount += 4;
  while (sortedCount < cellCount && columns[sortedCount - 1] < columns[sortedCount]) sortedCount++;
  if (sortedCount < cellCount) {
    for (let cell: u32 = 0; cell < cellCount; cell++) sorter.add(columns[cell], values[cell]);
    sorter.drain<f64>(columns, values);
  }
  openNextRow(rows);
}

function loadValue(values: UnionPtr<u32, f64>, index: u32, isFloat64: bool): f64 {
  return isFloat64 ? values.castTo<f64>()[index] : <f64>values.castTo<u32>()[index];
}

/**
 * Appends cells to the open row of `rows`, with each column mapped by `columnMap` and each value divided by `total`.
 * Skips columns that map to −1, and stops at the first column ≥ `mapLength`. `isFloat64` gives the type of `values`.
 */
export function appendFrequencies(
  rows: SparseRows,
  columns: Ptr<u32>,
  values: UnionPtr<u32, f64>,
  isFloat64: bool,
  cellCount: u32,
  total: f64,
  columnMap: Ptr<i32>,
  mapLength: u32,
): void {
  if (!ASC_NO_ASSERT) {
    assert(!isFloat64 || values.castTo<f64>().isAllocated(cellCount), "values must have cellCount allocated elements");
  }
  const targetColumns = rows.columns;
  const targetValues = rows.values;
  let end = rows.rowStarts[rows.rowCount + 1];
  for (let cell: u32 = 0; cell < cellCount && columns[cell] < mapLength; cell++) {
    const targetColumn = columnMap[columns[cell]];
    targetColumns[end] = targetColumn;
    targetValues[end] = inline.always(loadValue(values, cell, isFloat64)) / total;
    end += u32(targetColumn >= 0);
  }
  rows.rowStarts[rows.rowCount + 1] = end;
}

/** Multiplies each stored value by the weight of its column, in place. */
export function multiplyColumnsByWeights(rows: SparseRows, weights: Ptr<f64>): void {
  for (let cell: u32 = 0; cell < rows.cellCount; cell++) rows.values[cell] *= weights[rows.columns[cell]];
}

/** Appends a row with the count of each token id, divided by `total`. Ids of `rows.columnCount` or more are ignored. */
export function appendTokenRow(
  rows: SparseRows,
  sorter: CellSorter,
  tokens: Ptr<u32>,
  tokenCount: u32,
  total: f64,
): void {
  if (!ASC_NO_ASSERT) {
    assert(sorter.columnCount >= rows.columnCount, "sorter must have at least as many columns as rows");
  }
  for (let index: u32 = 0; index < tokenCount; index++)
    if (tokens[index] < rows.columnCount) sorter.add(tokens[index], 1);
  const values = rows.values.offsetBy(rows.cellCount);
  const cellCount = sorter.drain<f64>(rows.columns.offsetBy(rows.cellCount), values);
  for (let cell: u32 = 0; cell < cellCount; cell++) values[cell] /= total;
  rows.rowStarts[rows.rowCount + 1] += cellCount;
  openNextRow(rows);
}

/**
 * Adds each cell's value to its column of `sums`, and 1 to its column of `documentFrequencies`. `isFloat64` gives the
 * type of `values`.
 */
export function accumulateColumnSums(
  columns: Ptr<u32>,
  values: UnionPtr<u32, f64>,
  isFloat64: bool,
  cellCount: u32,
  sums: Ptr<f64>,
  documentFrequencies: Ptr<f64>,
): void {
  for (let cell: u32 = 0; cell < cellCount; cell++) {
    sums[columns[cell]] += inline.always(loadValue(values, cell, isFloat64));
    documentFrequencies[columns[cell]] += 1;
  }
}

/**
 * Writes each cell's value to `denseRow` at its column mapped by `columnMap`. Skips columns that map to −1, and stops
 * at the first column ≥ `mapLength`. `isFloat64` gives the type of `values`, and `isFloat64Row` that of `denseRow`.
 */
export function scatterCountsToDenseRow(
  columns: Ptr<u32>,
  values: UnionPtr<u32, f64>,
  isFloat64: bool,
  cellCount: u32,
  columnMap: Ptr<i32>,
  mapLength: u32,
  denseRow: UnionPtr<u32, f64>,
  isFloat64Row: bool,
): void {
  if (!ASC_NO_ASSERT) assert(isFloat64Row || !isFloat64, "f64 values need an f64 denseRow");
  for (let cell: u32 = 0; cell < cellCount && columns[cell] < mapLength; cell++) {
    const targetColumn = columnMap[columns[cell]];
    if (targetColumn < 0) continue;
    if (isFloat64Row) denseRow.castTo<f64>()[targetColumn] = inline.always(loadValue(values, cell, isFloat64));
    else denseRow.castTo<u32>()[targetColumn] = values.castTo<u32>()[cell];
  }
}

/** Returns the index of each row's first cell, followed by the cell count. */
export function getSparseRowStarts(rows: SparseRows): Ptr<u32> {
  return rows.rowStarts;
}

/** Returns the column of each stored cell. */
export function getSparseColumns(rows: SparseRows): Ptr<u32> {
  return rows.columns;
}

/** Returns the value of each stored cell. */
export function getSparseValues(rows: SparseRows): Ptr<f64> {
  return rows.values;
}
