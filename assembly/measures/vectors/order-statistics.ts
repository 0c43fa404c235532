// Scalings and transforms that need each column sorted.
import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { sortByKey } from "../../matrix/sort";
import { divideColumns } from "./value-maps";
import { Vectors } from "./vectors";

/** The stored values of the fitted rows, column by column, each column ascending. */
@unmanaged
class SortedColumns {
  vectors: Vectors;
  columnStarts: Ptr<u32>;
  values: Ptr<f64>;

  countAbsent(column: u32): u32 {
    return this.vectors.fittedRowCount - (this.columnStarts[column + 1] - this.columnStarts[column]);
  }

  /**
   * Returns the number of the column's stored values that are below `value`, or at most `value` if `orEqual` is set.
   */
  countStoredBelow(column: u32, value: f64, orEqual: bool): u32 {
    let low = this.columnStarts[column];
    let high = this.columnStarts[column + 1];
    while (low < high) {
      const middle = low + ((high - low) >> 1);
      const isBelow = orEqual ? this.values[middle] <= value : this.values[middle] < value;
      low = select(middle + 1, low, isBelow);
      high = select(high, middle, isBelow);
    }
    return low - this.columnStarts[column];
  }

  /** Returns 2(r − 0.5)/n − 1 for the average rank r, which equals (count below + count not above)/n − 1. */
  computeQuantile(column: u32, value: f64): f64 {
    const absent = this.vectors.absentValues[column];
    const storedRankSum = this.countStoredBelow(column, value, false) + this.countStoredBelow(column, value, true);
    const rankSum = storedRankSum + this.countAbsent(column) * (<u32>(absent < value) + <u32>(absent <= value));
    return <f64>rankSum / <f64>this.vectors.fittedRowCount - 1;
  }

  /** Returns the value at the zero-based `index` of the sorted column, including absent cells. */
  getOrderStatistic(column: u32, index: u32): f64 {
    const absent = this.vectors.absentValues[column];
    const belowAbsentCount = this.countStoredBelow(column, absent, false);
    const values = this.values.offsetBy(this.columnStarts[column]);
    if (index < belowAbsentCount) return values[index];
    return index < belowAbsentCount + this.countAbsent(column) ? absent : values[index - this.countAbsent(column)];
  }
}

function sortColumns(vectors: Vectors): SortedColumns {
  const rows = vectors.rows;
  const cellCount = vectors.fittedCellCount;
  const order = allocateArray<u32>(cellCount);
  // A counting sort. Counts go to `column + 2` and cursors are at `column + 1`, so the final cursors are the starts.
  const columnStarts = allocateZeroedArray<u32>(rows.columnCount + 2);
  for (let cell: u32 = 0; cell < cellCount; cell++) columnStarts[rows.columns[cell] + 2] += 1;
  for (let column: u32 = 0; column < rows.columnCount; column++) columnStarts[column + 2] += columnStarts[column + 1];
  for (let cell: u32 = 0; cell < cellCount; cell++) {
    const cursorIndex = rows.columns[cell] + 1;
    order[columnStarts[cursorIndex]] = cell;
    columnStarts[cursorIndex] += 1;
  }
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    sortByKey(order.offsetBy(columnStarts[column]), columnStarts[column + 1] - columnStarts[column], rows.values);
  }
  const values = allocateArray<f64>(cellCount);
  for (let index: u32 = 0; index < cellCount; index++) values[index] = rows.values[order[index]];
  const sortedColumns = createStruct<SortedColumns>();
  sortedColumns.vectors = vectors;
  sortedColumns.columnStarts = columnStarts;
  sortedColumns.values = values;
  return sortedColumns;
}

/** Replaces each value by its quantile among the fitted rows of its column, scaled to [−1, 1]. */
export function applyQuantileTransform(vectors: Vectors): void {
  const rows = vectors.rows;
  const sortedColumns = sortColumns(vectors);
  for (let cell: u32 = 0; cell < rows.cellCount; cell++)
    rows.values[cell] = sortedColumns.computeQuantile(rows.columns[cell], rows.values[cell]);
  for (let column: u32 = 0; column < rows.columnCount; column++)
    vectors.absentValues[column] = sortedColumns.computeQuantile(column, vectors.absentValues[column]);
}

/** Divides each column in place by its mean absolute deviation from the median (Laplace diversity, Argamon 2008). */
export function scaleByDiversity(vectors: Vectors): void {
  const sortedColumns = sortColumns(vectors);
  const fittedRowCount = vectors.fittedRowCount;
  const diversities = allocateArray<f64>(vectors.rows.columnCount);
  for (let column: u32 = 0; column < vectors.rows.columnCount; column++) {
    // Any point between the two middle values gives the same sum of deviations.
    const median = sortedColumns.getOrderStatistic(column, fittedRowCount / 2);
    let sum = <f64>sortedColumns.countAbsent(column) * abs(vectors.absentValues[column] - median);
    for (let cell = sortedColumns.columnStarts[column]; cell < sortedColumns.columnStarts[column + 1]; cell++)
      sum += abs(sortedColumns.values[cell] - median);
    diversities[column] = sum / <f64>fittedRowCount;
  }
  divideColumns(vectors, diversities);
}
