// Converts dense rows to sparse rows, and collects the statistics that validation needs.
import { Ptr, UnionPtr } from "../engine/pointer";

/** The number of cells that are tested at a time, with one mask bit each. */
const GROUP_CELLS: u32 = 64;
/** `packNonzeroCells` may read this many cells past the end of a row. */
export const PACK_ROW_PADDING_CELLS: u32 = GROUP_CELLS;

function findZeros4<T>(cells: Ptr<T>): v128 {
  const zero = i32x4.splat(0);
  if (sizeof<T>() == 4) return i32x4.eq(cells.loadVector(0), zero);
  return i16x8.narrow_i32x4_s(f64x2.eq(cells.loadVector(0), zero), f64x2.eq(cells.loadVector(2), zero));
}

function findZeros8<T>(cells: Ptr<T>): v128 {
  if (sizeof<T>() == 2) return i16x8.eq(cells.loadVector(0), i16x8.splat(0));
  return i16x8.narrow_i32x4_s(inline.always(findZeros4(cells)), inline.always(findZeros4(cells.offsetBy(4))));
}

/** Returns a mask with a bit for each of sixteen cells that is 0. */
function findZeros16<T>(cells: Ptr<T>): u64 {
  if (sizeof<T>() == 1) return i8x16.bitmask(i8x16.eq(cells.loadVector(0), i8x16.splat(0)));
  const low = inline.always(findZeros8(cells));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, inline.always(findZeros8(cells.offsetBy(8)))));
}

function gatherNonzeroCells<T>(cells: Ptr<T>, columnCount: u32, columns: Ptr<u32>, values: Ptr<f64>): u32 {
  let cellCount: u32 = 0;
  for (let groupStart: u32 = 0; groupStart < columnCount; groupStart += GROUP_CELLS) {
    let zeroMask: u64 = columnCount - groupStart < GROUP_CELLS ? u64.MAX_VALUE << (columnCount - groupStart) : 0;
    for (let offset: u32 = 0; offset < GROUP_CELLS; offset += 16)
      zeroMask |= inline.always(findZeros16(cells.offsetBy(groupStart + offset))) << offset;
    for (let nonzeroMask = ~zeroMask; nonzeroMask != 0; nonzeroMask &= nonzeroMask - 1) {
      const column = groupStart + <u32>ctz(nonzeroMask);
      columns[cellCount] = column;
      values[cellCount++] = <f64>cells[column];
    }
  }
  return cellCount;
}

/**
 * Writes the `columns` and `values` of the nonzero cells of a dense row, and returns their count. `elementBytes` is 1,
 * 2 or 4 for unsigned integers and 8 for f64. PACK_ROW_PADDING_CELLS past the end of `cells` must be readable.
 */
export function packNonzeroCells(
  cells: UnionPtr<u8, u16, u32, f64>,
  elementBytes: u32,
  columnCount: u32,
  columns: Ptr<u32>,
  values: Ptr<f64>,
): u32 {
  if (!ASC_NO_ASSERT) assert(popcnt(elementBytes) == 1 && elementBytes <= 8, "elementBytes must be 1, 2, 4 or 8");
  if (elementBytes == 1) return gatherNonzeroCells(cells.castTo<u8>(), columnCount, columns, values);
  if (elementBytes == 2) return gatherNonzeroCells(cells.castTo<u16>(), columnCount, columns, values);
  if (elementBytes == 4) return gatherNonzeroCells(cells.castTo<u32>(), columnCount, columns, values);
  return gatherNonzeroCells(cells.castTo<f64>(), columnCount, columns, values);
}

/** The fields of the statistics that `accumulateValueStats` updates. */
export const enum ValueStat {
  Min,
  Max,
  /** The sum of the fractional parts: 0 if all values are integers, and NaN unless all are finite. */
  FractionSum,
  /** The number of fields. */
  Length,
}

/** Adding this to an integer below 2³² leaves the integer in the low 32 bits of the sum. */
const TWO_TO_THE_52: f64 = 4503599627370496;

/**
 * Returns the sum of `values`, and updates `stats`, which is indexed by `ValueStat`. Also writes the values to
 * `integers`, which is meaningful only if all are integers that fit in a u32. Both arrays need capacity for `cellCount
 * + 1`.
 */
export function accumulateValueStats(values: Ptr<f64>, cellCount: u32, integers: Ptr<u32>, stats: Ptr<f64>): f64 {
  let sums = f64x2.splat(0);
  let fractionSums = sums;
  let minima = stats.loadSplat(ValueStat.Min);
  let maxima = stats.loadSplat(ValueStat.Max);
  const shift = f64x2.splat(TWO_TO_THE_52);
  values[cellCount] = 0;
  for (let cell: u32 = 0; cell < cellCount; cell += 2) {
    const pair = values.loadVector(cell);
    sums = f64x2.add(sums, pair);
    minima = f64x2.pmin(minima, pair);
    maxima = f64x2.pmax(maxima, pair);
    fractionSums = f64x2.add(fractionSums, f64x2.sub(pair, f64x2.floor(pair)));
    const shifted = f64x2.add(pair, shift);
    v128.store64_lane(integers.offsetBy(cell).address, v128.shuffle<u32>(shifted, shifted, 0, 2, 0, 2), 0);
  }
  stats[ValueStat.Min] = min(f64x2.extract_lane(minima, 0), f64x2.extract_lane(minima, 1));
  stats[ValueStat.Max] = max(f64x2.extract_lane(maxima, 0), f64x2.extract_lane(maxima, 1));
  stats[ValueStat.FractionSum] += f64x2.extract_lane(fractionSums, 0) + f64x2.extract_lane(fractionSums, 1);
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}
