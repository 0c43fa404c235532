import { allocateArray, allocateZeroedArray, createStruct } from "../engine/arena";
import { Ptr } from "../engine/pointer";

/**
 * Sorts a row's cells by column without comparisons: scatters them into a dense row, and reads them back by scanning a
 * two-level bitmap. Cells of the same column are summed.
 */
@unmanaged
export class CellSorter {
  /** The bits of f64 values, so that they can be masked. Uninitialized where there is no cell, so creation is cheap. */
  values: Ptr<u64>;
  /** One bit per column that has a cell. `summaryBits` has one bit per nonzero word of `columnBits`. */
  columnBits: Ptr<u64>;
  summaryBits: Ptr<u64>;
  summaryLength: u32;
  columnCount: u32;

  @inline add(column: u32, value: f64): void {
    const word = this.columnBits[column >> 6];
    const previousValue = reinterpret<f64>(this.values[column] & -((word >> column) & 1));
    this.values[column] = reinterpret<u64>(previousValue + value);
    this.columnBits[column >> 6] = word | (u64(1) << column);
    this.summaryBits[column >> 12] |= u64(1) << (column >> 6);
  }

  /** Writes the cells in column order, returns their count, and leaves the sorter empty. */
  drain<T>(columns: Ptr<u32>, values: Ptr<T>): u32 {
    const denseRow = changetype<Ptr<f64>>(this.values);
    let cellCount: u32 = 0;
    for (let group: u32 = 0; group < this.summaryLength; group++) {
      for (let wordMask = this.summaryBits[group]; wordMask != 0; wordMask &= wordMask - 1) {
        const word = (group << 6) + <u32>ctz(wordMask);
        for (let bits = this.columnBits[word]; bits != 0; bits &= bits - 1) {
          const column = (word << 6) + <u32>ctz(bits);
          columns[cellCount] = column;
          values[cellCount++] = isFloat<T>() ? <T>denseRow[column] : <T>(<i64>denseRow[column]);
        }
        this.columnBits[word] = 0;
      }
      this.summaryBits[group] = 0;
    }
    return cellCount;
  }
}

/** Returns scratch space for sorting the cells of rows that have up to `columnCount` columns. */
export function createCellSorter(columnCount: u32): CellSorter {
  const sorter = createStruct<CellSorter>();
  sorter.columnCount = columnCount;
  sorter.summaryLength = (columnCount >> 12) + 1;
  sorter.values = allocateArray<u64>(columnCount);
  sorter.columnBits = allocateZeroedArray<u64>((columnCount >> 6) + 1);
  sorter.summaryBits = allocateZeroedArray<u64>(sorter.summaryLength);
  return sorter;
}
