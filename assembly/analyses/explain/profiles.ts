// Summaries for `explain`, accumulated over dense vectors, one text at a time.
import { Ptr } from "../../engine/pointer";

/** The rows of a group's profile, each with one entry per column. */
export const enum ProfileRow {
  Sum,
  SquareSum,
  PositiveCount,
  NegativeCount,
  /** The number of rows. */
  Length,
}

/**
 * Adds `vector` to a group's `sums`, which has one row per `ProfileRow`, each of `columnCount` rounded up to an even
 * number.
 */
export function addVectorToProfile(vector: Ptr<f64>, columnCount: u32, sums: Ptr<f64>): void {
  const stride = (columnCount + 1) & ~1;
  const squareSums = sums.offsetBy(ProfileRow.SquareSum * stride);
  const positiveCounts = sums.offsetBy(ProfileRow.PositiveCount * stride);
  const negativeCounts = sums.offsetBy(ProfileRow.NegativeCount * stride);
  const zero = f64x2.splat(0);
  const ones = f64x2.splat(1);
  for (let column: u32 = 0; column < columnCount; column += 2) {
    const x = vector.loadVector(column);
    sums.storeVector(column, f64x2.add(sums.loadVector(column), x));
    squareSums.storeVector(column, f64x2.add(squareSums.loadVector(column), f64x2.mul(x, x)));
    positiveCounts.storeVector(column, f64x2.add(positiveCounts.loadVector(column), v128.and(ones, f64x2.gt(x, zero))));
    negativeCounts.storeVector(column, f64x2.add(negativeCounts.loadVector(column), v128.and(ones, f64x2.lt(x, zero))));
  }
}

/** Writes to `norms` the Euclidean norm of the positive entries of `vector`, then that of its negative entries. */
export function computeSignedNorms(vector: Ptr<f64>, columnCount: u32, norms: Ptr<f64>): void {
  const zero = f64x2.splat(0);
  let squareSums = zero;
  for (let column: u32 = 0; column < columnCount; column++) {
    const signedParts = f64x2.pmax(zero, f64x2(vector[column], -vector[column]));
    squareSums = f64x2.add(squareSums, f64x2.mul(signedParts, signedParts));
  }
  norms.storeVector(0, f64x2.sqrt(squareSums));
}

/**
 * Adds the values of `vector` to `counts`, which has `binCount` bins of `binWidth` from `lowerBound` on. Values out of
 * range go to the first or last bin.
 */
export function addValuesToHistogram(
  vector: Ptr<f64>,
  columnCount: u32,
  lowerBound: f64,
  binWidth: f64,
  binCount: u32,
  counts: Ptr<f64>,
): void {
  if (!ASC_NO_ASSERT) assert(binCount >= 1 && binWidth > 0, "binCount and binWidth must be positive");
  for (let column: u32 = 0; column < columnCount; column++) {
    counts[min(max(<i32>((vector[column] - lowerBound) / binWidth), 0), <i32>binCount - 1)] += 1;
  }
}
