// Ranks the columns of a table of relative frequencies as the counts behind it would be ranked.
import { Ptr } from "../engine/pointer";

/** A row is not searched for a greater count of its rarest feature than this. */
const MAX_MIN_COUNT: f64 = 10_000;
/** The relative error of the ratio of two values that have been stored as f32. */
const RATIO_TOLERANCE: f64 = 2.5e-7;
/** With a greater absolute error, unrelated values would pass as integers. */
const MAX_COUNT_ERROR: f64 = 0.01;

function isNearInteger(count: f64): bool {
  return abs(count - nearest(count)) <= min(count * RATIO_TOLERANCE, MAX_COUNT_ERROR);
}

/**
 * Returns the smallest factor that makes all of the positive `values` integers, or 0 if there is none. For unrounded
 * relative frequencies, that is the length of the text.
 */
export function findCountScale(values: Ptr<f64>, cellCount: u32): f64 {
  let minValue = Infinity;
  for (let cell: u32 = 0; cell < cellCount; cell++) minValue = min(minValue, values[cell]);
  // Each candidate is tested first on the cell that rejected the previous one.
  for (let minCount: f64 = 1, cell: u32 = 0; minCount <= MAX_MIN_COUNT; minCount++) {
    const scale = minCount / minValue;
    let passedCount: u32 = 0;
    for (; passedCount < cellCount && isNearInteger(values[cell] * scale); passedCount++)
      cell = cell + 1 < cellCount ? cell + 1 : 0;
    if (passedCount == cellCount) return scale;
  }
  return 0;
}

/** Adds each of `values` times `scale`, rounded to an integer, to the entry of `sums` for its column. */
export function accumulateScaledCounts(
  columns: Ptr<u32>,
  values: Ptr<f64>,
  cellCount: u32,
  scale: f64,
  sums: Ptr<f64>,
): void {
  for (let cell: u32 = 0; cell < cellCount; cell++) sums[columns[cell]] += nearest(values[cell] * scale);
}
