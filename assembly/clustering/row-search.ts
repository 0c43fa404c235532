// The row searches that PAM, linkage and the neighbor search share. They process four values at a time: an array that
// is written must come from `allocatePaddedRow`, and a matrix row is read up to three values past its end.
import { allocateArray } from "../engine/arena";
import { Ptr } from "../engine/pointer";

export function padLength(length: u32): u32 {
  return (length + 3) & ~3;
}

/** Allocates `length` zeros, padded to a multiple of four with Infinity, which no search selects. */
export function allocatePaddedRow(length: u32): Ptr<f64> {
  const row = allocateArray<f64>(padLength(length));
  row.clear(length);
  for (let index = length; index < padLength(length); index++) row[index] = Infinity;
  return row;
}

/** Returns the minimum of `values[i] + penalties[i]`. `penalties` is a padded row. */
export function findMinSum(values: Ptr<f64>, penalties: Ptr<f64>, length: u32): f64 {
  let even = f64x2.splat(Infinity);
  let odd = even;
  for (let i: u32 = 0; i < length; i += 4) {
    even = f64x2.pmin(even, f64x2.add(values.loadVector(i), penalties.loadVector(i)));
    odd = f64x2.pmin(odd, f64x2.add(values.offsetBy(i).loadVector(2), penalties.offsetBy(i).loadVector(2)));
  }
  const minima = f64x2.pmin(even, odd);
  const low = f64x2.extract_lane(minima, 0);
  const high = f64x2.extract_lane(minima, 1);
  return high < low ? high : low;
}

/** Returns the first i for which `values[i] + penalties[i]` is at most `bound`, or `length` if there is none. */
export function findFirstSumAtMost(values: Ptr<f64>, penalties: Ptr<f64>, length: u32, bound: f64): u32 {
  const bounds = f64x2.splat(bound);
  for (let i: u32 = 0; i < length; i += 4) {
    const even = f64x2.le(f64x2.add(values.loadVector(i), penalties.loadVector(i)), bounds);
    const odd = f64x2.le(f64x2.add(values.offsetBy(i).loadVector(2), penalties.offsetBy(i).loadVector(2)), bounds);
    if (v128.any_true(v128.or(even, odd))) return i + ctz(i64x2.bitmask(even) | (i64x2.bitmask(odd) << 2));
  }
  return length;
}

/**
 * Returns the first i that minimizes `values[i] + penalties[i]`, or `length` if the minimum is not below `bound`.
 * Fastest when few sums are below `bound`.
 */
export function findArgminBelow(values: Ptr<f64>, penalties: Ptr<f64>, length: u32, bound: f64): u32 {
  let bounds = f64x2.splat(bound);
  let argmin = length;
  for (let i: u32 = 0; i < length; i += 4) {
    const even = f64x2.add(values.offsetBy(i).loadVector(0), penalties.offsetBy(i).loadVector(0));
    const odd = f64x2.add(values.offsetBy(i).loadVector(2), penalties.offsetBy(i).loadVector(2));
    if (!v128.any_true(v128.or(f64x2.lt(even, bounds), f64x2.lt(odd, bounds)))) continue;
    const minima = f64x2.pmin(f64x2.pmin(bounds, even), odd);
    bounds = f64x2.pmin(minima, v128.shuffle<f64>(minima, minima, 1, 0));
    argmin = i + ctz(i64x2.bitmask(f64x2.eq(even, bounds)) | (i64x2.bitmask(f64x2.eq(odd, bounds)) << 2));
  }
  return argmin;
}
