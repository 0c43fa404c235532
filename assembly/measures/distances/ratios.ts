// Distances that divide one sum by another.
import { Ptr } from "../../engine/pointer";
import { Tile } from "./tile";

function divideOrZero(numerator: f64, denominator: f64): f64 {
  return denominator == 0 ? 0 : numerator / denominator;
}

/**
 * Replaces each D = Σ |a − b| in `tileBuffer` by the Bray–Curtis distance D/T, where T = Σ |a| + Σ |b| comes from
 * `absSums`. With `isMinMax`, replaces it by 1 − Σ min / Σ max, which is 2D/(T + D) because Σ min = (T − D)/2 and Σ max
 * = (T + D)/2.
 */
export function convertManhattanToRatio(
  tile: Tile,
  tileBuffer: Ptr<f64>,
  absSums: Ptr<f64>,
  scales: Ptr<f64>,
  isMinMax: bool,
): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const leftSum = absSums[tile.leftStart + row] * scales[tile.leftStart + row];
    const distances = tile.getRow(tileBuffer, row);
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++) {
      const total = leftSum + absSums[tile.rightStart + pair] * scales[tile.rightStart + pair];
      distances[pair] = isMinMax
        ? divideOrZero(2 * distances[pair], total + distances[pair])
        : divideOrZero(distances[pair], total);
    }
  }
}

/**
 * Replaces each Σ |a − b| in `tileBuffer` by Delta Prime P1 (Hoover 2004). `aboveCounts` and `belowCounts` have the
 * numbers of features where a > b and where a < b.
 */
export function convertManhattanToDeltaPrime(
  tile: Tile,
  tileBuffer: Ptr<f64>,
  aboveCounts: Ptr<f64>,
  belowCounts: Ptr<f64>,
  scales: Ptr<f64>,
): void {
  const context = tile.context;
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const leftSum = context.getSum(tile.leftStart + row) * scales[tile.leftStart + row];
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++) {
      const index = row * tile.stride + pair;
      const sumDifference = leftSum - context.getSum(tile.rightStart + pair) * scales[tile.rightStart + pair];
      const meanPositiveDiff = divideOrZero((tileBuffer[index] + sumDifference) / 2, aboveCounts[index]);
      const meanNegativeDiff = divideOrZero((tileBuffer[index] - sumDifference) / 2, belowCounts[index]);
      tileBuffer[index] =
        ((meanPositiveDiff + 1) * (meanPositiveDiff + 1) +
          meanNegativeDiff +
          ((meanNegativeDiff + 1) * (meanNegativeDiff + 1) + meanPositiveDiff)) /
        2;
    }
  }
}

/** Writes `factor` · `sums` to `output`, divided by `counts` unless that is null. Division by 0 gives 0. */
export function scaleTileBuffer(
  tile: Tile,
  sums: Ptr<f64>,
  factor: f64,
  counts: Ptr<f64> | null,
  output: Ptr<f64>,
): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    for (let index = row * tile.stride, end = index + tile.getPairCount(row); index < end; index++) {
      output[index] = counts ? divideOrZero(factor * sums[index], counts[index]) : factor * sums[index];
    }
  }
}

/** Returns whether the value of every pair in `tileBuffer` is in [−`limit`, `limit`]. NaN is not. */
export function isTileBufferWithinLimit(tile: Tile, tileBuffer: Ptr<f64>, limit: f64): bool {
  const limits = f64x2.splat(limit);
  let allWithin = i64x2.splat(-1);
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const values = tile.getRow(tileBuffer, row);
    const pairCount = tile.getPairCount(row);
    for (let pair: u32 = 0; pair + 1 < pairCount; pair += 2)
      allWithin = v128.and(allWithin, f64x2.le(f64x2.abs(values.loadVector(pair)), limits));
    if (pairCount & 1 && !(abs(values[pairCount - 1]) <= limit)) return false;
  }
  return i64x2.all_true(allWithin);
}
