// Validation of arrays that callers supply. Each kernel returns the index of the first invalid element, or −1.
import { Ptr } from "../engine/pointer";

function testRange(pair: v128, low: v128, high: v128): v128 {
  return v128.and(f64x2.ge(pair, low), f64x2.le(pair, high));
}

/** Returns the index of the first value that is NaN or outside [`minValue`, `maxValue`], or −1. */
export function findValueOutOfRange(values: Ptr<f64>, cellCount: u32, minValue: f64, maxValue: f64): i32 {
  const low = f64x2.splat(minValue);
  const high = f64x2.splat(maxValue);
  let cell: u32 = 0;
  for (; cell + 8 <= cellCount; cell += 8) {
    const chunk = values.offsetBy(cell);
    const a = inline.always(testRange(chunk.loadVector(0), low, high));
    const b = inline.always(testRange(chunk.loadVector(2), low, high));
    const c = inline.always(testRange(chunk.loadVector(4), low, high));
    const d = inline.always(testRange(chunk.loadVector(6), low, high));
    if (!i64x2.all_true(v128.and(v128.and(a, b), v128.and(c, d)))) break;
  }
  for (; cell < cellCount; cell++) if (!(values[cell] >= minValue && values[cell] <= maxValue)) return cell;
  return -1;
}

/** Returns the index of the first of one row's `columns` that is out of range or not strictly ascending, or −1. */
export function findInvalidColumn(columns: Ptr<u32>, cellCount: u32, columnCount: u32): i32 {
  for (let cell: u32 = 0; cell < cellCount; cell++)
    if (columns[cell] >= columnCount || (cell > 0 && columns[cell] <= columns[cell - 1])) return cell;
  return -1;
}

/** Matrices from other programs are often symmetric only up to rounding. */
const SYMMETRY_TOLERANCE: f64 = 1e-9;

/**
 * Compares `tile` with the transpose of `mirrorTile`, over `rowCount` × `columnCount` cells. Rows of both are `stride`
 * apart. Returns the index in `tile` of the first cell that differs by more than rounding, or −1.
 */
export function findAsymmetricCell(
  tile: Ptr<f64>,
  mirrorTile: Ptr<f64>,
  stride: u32,
  rowCount: u32,
  columnCount: u32,
): i32 {
  if (!ASC_NO_ASSERT) {
    assert(rowCount <= stride && columnCount <= stride, "rowCount and columnCount must not exceed stride");
  }
  for (let row: u32 = 0; row < rowCount; row++) {
    const cells = tile.offsetBy(row * stride);
    const mirrorColumn = mirrorTile.offsetBy(row);
    for (let column: u32 = 0; column < columnCount; column++) {
      const mirrorValue = mirrorColumn[column * stride];
      if (
        cells[column] != mirrorValue &&
        !(abs(cells[column] - mirrorValue) <= SYMMETRY_TOLERANCE * max(min(cells[column], mirrorValue), 1))
      )
        return row * stride + column;
    }
  }
  return -1;
}
