// x^p for two numbers at once, accurate to a few ulps.
//
// Let c be the midpoint of the numbers that share x's exponent and first ten mantissa bits. Then x^p = c^p · (1 + r)^p.
// c^p is the product of two table entries, and r is so small that five terms of the binomial series give the other
// factor.
import { Ptr } from "../../engine/pointer";

const MANTISSA_BITS = 10;
const MANTISSA_COUNT = 1 << MANTISSA_BITS;
const EXPONENT_COUNT = 2048;
const LEADING_MASK: u64 = u64.MAX_VALUE << (52 - MANTISSA_BITS);
const MIDPOINT_BIT: u64 = u64(1) << (51 - MANTISSA_BITS);
const MIN_BASE: f64 = 1e-280;
/** Above this p the series would need more terms. */
const MAX_TABULATED_P: f64 = 16;

// | p | LEADING_MASK | MIDPOINT_BIT | MIN_BASE | 4 binomial coefficients | (2^e)^p by exponent | m^p by mantissa |
const SERIES_OFFSET = 32;
const EXPONENT_TABLE_OFFSET = SERIES_OFFSET + 4 * 8;
const MANTISSA_TABLE_OFFSET = EXPONENT_TABLE_OFFSET + EXPONENT_COUNT * 8;
const TABLE_BYTES = MANTISSA_TABLE_OFFSET + MANTISSA_COUNT * 8;

/** A metric needs tables for p and 1/p, and so does a norm. */
const CACHED_TABLE_COUNT = 4;
const TABLES = memory.data(CACHED_TABLE_COUNT * TABLE_BYTES, 16);
let oldestTableIndex: usize = 0;

/**
 * Returns the address of the table for `p` > 0. It stays valid until CACHED_TABLE_COUNT other tables have been built.
 */
export function getPowerTable(p: f64): usize {
  for (let table = TABLES; table < TABLES + CACHED_TABLE_COUNT * TABLE_BYTES; table += TABLE_BYTES)
    if (load<f64>(table) == p) return table;
  const table = TABLES + oldestTableIndex * TABLE_BYTES;
  oldestTableIndex = (oldestTableIndex + 1) % CACHED_TABLE_COUNT;
  store<f64>(table, p);
  store<u64>(table, LEADING_MASK, 8);
  store<u64>(table, MIDPOINT_BIT, 16);
  store<f64>(table, MIN_BASE, 24);
  const series = changetype<Ptr<f64>>(table + SERIES_OFFSET);
  for (let k = 0; k < 4; k++) series[k] = ((k ? series[k - 1] : 1.0) * (p - <f64>k)) / <f64>(k + 1);
  const exponentPowers = changetype<Ptr<f64>>(table + EXPONENT_TABLE_OFFSET);
  for (let e = 0; e < EXPONENT_COUNT; e++) exponentPowers[e] = Math.pow(reinterpret<f64>(u64(e) << 52), p);
  const mantissaPowers = changetype<Ptr<f64>>(table + MANTISSA_TABLE_OFFSET);
  for (let m = 0; m < MANTISSA_COUNT; m++) mantissaPowers[m] = Math.pow(1 + (<f64>m + 0.5) / MANTISSA_COUNT, p);
  return table;
}

export function isTabulated(p: f64): bool {
  return p <= MAX_TABULATED_P;
}

function lookupPower(highBits: u32, table: usize): f64 {
  const exponent = highBits >> 20;
  const mantissa = (highBits >> (20 - MANTISSA_BITS)) & (MANTISSA_COUNT - 1);
  return (
    load<f64>(table + exponent * 8, EXPONENT_TABLE_OFFSET) * load<f64>(table + mantissa * 8, MANTISSA_TABLE_OFFSET)
  );
}

/** Returns x^p in both lanes, for x ≥ 0. `table` is that of a p for which `isTabulated` holds. */
export function computePowerPair(x: v128, table: usize): v128 {
  const highBits0 = i32x4.extract_lane(x, 1);
  const highBits1 = i32x4.extract_lane(x, 3);
  const estimate = f64x2(inline.always(lookupPower(highBits0, table)), inline.always(lookupPower(highBits1, table)));
  // For x = 0 the table gives 0, so r only has to avoid subnormal numbers, which are slow.
  const clampedBase = f64x2.pmax(x, v128.load64_splat(table, 24));
  const c = v128.or(v128.and(clampedBase, v128.load64_splat(table, 8)), v128.load64_splat(table, 16));
  const r = f64x2.div(f64x2.sub(clampedBase, c), c);
  let series = f64x2.add(
    f64x2.mul(v128.load64_splat(table, SERIES_OFFSET + 24), r),
    v128.load64_splat(table, SERIES_OFFSET + 16),
  );
  series = f64x2.add(f64x2.mul(series, r), v128.load64_splat(table, SERIES_OFFSET + 8));
  series = f64x2.add(f64x2.mul(series, r), v128.load64_splat(table, SERIES_OFFSET));
  return f64x2.add(estimate, f64x2.mul(f64x2.mul(estimate, r), series));
}

/** Returns `base`^`p`, for `base` ≥ 0 and any `p` > 0. */
export function computePower(base: f64, p: f64): f64 {
  if (p == 1) return base;
  if (p == 2) return base * base;
  if (p == 4) return base * base * (base * base);
  if (p == 0.5) return sqrt(base);
  return isTabulated(p)
    ? f64x2.extract_lane(computePowerPair(f64x2.splat(base), getPowerTable(p)), 0)
    : Math.pow(base, p);
}
