import { createStruct } from "../engine/arena";
import { Ptr } from "../engine/pointer";

/**
 * A sparse matrix in compressed sparse row (CSR) format, with one row per text. Row r stores the cells from
 * `rowStarts[r]` up to `rowStarts[r + 1]`, each a column and a value, with columns ascending. Other cells are 0.
 */
@unmanaged
export class SparseRows {
  rowCount: u32;
  columnCount: u32;
  rowStarts: Ptr<u32>;
  columns: Ptr<u32>;
  values: Ptr<f64>;
  /** If several feature blocks share the matrix, each column's rank within its block. Otherwise null. */
  ranks: Ptr<u32>;

  @inline getRank(column: u32): u32 {
    return this.ranks.address ? this.ranks[column] : column;
  }

  @inline get cellCount(): u32 {
    return this.rowStarts[this.rowCount];
  }

  /** Returns the index of the first cell of `row` whose column is at least `column`, by binary search. */
  findCell(row: u32, column: u32): u32 {
    let low = this.rowStarts[row];
    let high = this.rowStarts[row + 1];
    if (column == 0) return low;
    if (column >= this.columnCount) return high;
    while (low < high) {
      const middle = low + ((high - low) >> 1);
      const isBefore = this.columns[middle] < column;
      low = select(middle + 1, low, isBefore);
      high = select(high, middle, isBefore);
    }
    return low;
  }
}

/** Returns a CSR matrix that refers to the given arrays without copying. `rowStarts` has `rowCount + 1` entries. */
export function createSparseRows(
  rowCount: u32,
  columnCount: u32,
  rowStarts: Ptr<u32>,
  columns: Ptr<u32>,
  values: Ptr<f64>,
): SparseRows {
  if (!ASC_NO_ASSERT) {
    assert(rowStarts[0] == 0, "rowStarts[0] must be 0");
    assert(columns.isAllocated(rowStarts[rowCount]), "columns must have rowStarts[rowCount] allocated elements");
    assert(values.isAllocated(rowStarts[rowCount]), "values must have rowStarts[rowCount] allocated elements");
  }
  const rows = createStruct<SparseRows>();
  rows.rowCount = rowCount;
  rows.columnCount = columnCount;
  rows.rowStarts = rowStarts;
  rows.columns = columns;
  rows.values = values;
  return rows;
}

/** Sets each column's rank within its feature block. Without this call, a column's rank is its index. */
export function setColumnRanks(rows: SparseRows, ranks: Ptr<u32>): void {
  if (!ASC_NO_ASSERT) {
    assert(ranks.isAllocated(rows.columnCount), "ranks must have rows.columnCount allocated elements");
  }
  rows.ranks = ranks;
}
