// Power sums Σ |sa − tb|^p, computed from sums that do not depend on the scales s and t and can therefore be extended
// from one MFW size to the next. Each kernel writes a tile buffer of power sums. It writes 0 where cancellation lost
// too many digits, and `computeMinkowskiDistances` recomputes those pairs.
import { Ptr } from "../../engine/pointer";
import { loadSplat } from "../../engine/simd";
import { CANCELLATION_THRESHOLD, computeExactMinkowski } from "./exact";
import { computePower, computePowerPair, getPowerTable } from "./power";
import { Tile } from "./tile";

function zeroIfCanceled(difference: v128, magnitude: v128, threshold: v128): v128 {
  return v128.and(difference, f64x2.gt(difference, f64x2.mul(magnitude, threshold)));
}

/** Writes self + self′ − 2·pair, the form of both Σ |g − g′| and Σ (g − g′)². */
function combineSelfAndPairSums(tile: Tile, selfSums: Ptr<f64>, pairSums: Ptr<f64>, powerSums: Ptr<f64>): void {
  const rightSelfSums = selfSums.offsetBy(tile.rightStart);
  const threshold = loadSplat(CANCELLATION_THRESHOLD);
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const leftSelfSum = selfSums.loadSplat(tile.leftStart + row);
    const sums = tile.getRow(pairSums, row);
    const output = tile.getRow(powerSums, row);
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair += 2) {
      const selfSumTotal = f64x2.add(leftSelfSum, rightSelfSums.loadVector(pair));
      const sum = sums.loadVector(pair);
      output.storeVector(pair, zeroIfCanceled(f64x2.sub(selfSumTotal, f64x2.add(sum, sum)), selfSumTotal, threshold));
    }
  }
}

/** Writes `powerSums` for p = 1 without scales: Σ g + Σ g′ − 2 Σ min(g, g′). `minima` is from `sumShiftedMinima`. */
export function computePowerSumsFromMinima(tile: Tile, minima: Ptr<f64>, powerSums: Ptr<f64>): void {
  combineSelfAndPairSums(tile, tile.context.shiftedSums, minima, powerSums);
}

/** Writes `powerSums` for p = 2 without scales: Σ g² + Σ g′² − 2 Σ g·g′. `products` is from `sumShiftedProducts`. */
export function computePowerSumsFromProducts(tile: Tile, products: Ptr<f64>, powerSums: Ptr<f64>): void {
  combineSelfAndPairSums(tile, tile.context.shiftedSquareSums, products, powerSums);
}

/**
 * Writes `powerSums` for p = 2: s² Σ a² + t² Σ b² − 2st Σ ab. `products` is from `sumShiftedProducts`, and `selfSums`
 * has each text's Σ x².
 */
export function computePowerSumsFromScaledProducts(
  tile: Tile,
  products: Ptr<f64>,
  selfSums: Ptr<f64>,
  scales: Ptr<f64>,
  powerSums: Ptr<f64>,
): void {
  const context = tile.context;
  const baselineSquareSum = loadSplat(context.baselineSquareSum);
  const threshold = loadSplat(CANCELLATION_THRESHOLD);
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const left = tile.leftStart + row;
    const s = scales.loadSplat(left);
    const leftSelfSum = f64x2.splat(scales[left] * scales[left] * selfSums[left]);
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair += 2) {
      const right = tile.rightStart + pair;
      const t = scales.loadVector(right);
      const crossFactor = f64x2.mul(f64x2.add(s, s), t);
      const shiftedProducts = tile.getRow(products, row).loadVector(pair);
      const selfSumTotal = f64x2.add(leftSelfSum, f64x2.mul(f64x2.mul(t, t), selfSums.loadVector(right)));
      const powerSum = f64x2.sub(
        selfSumTotal,
        f64x2.mul(crossFactor, context.getDotProducts(shiftedProducts, left, right)),
      );
      tile
        .getRow(powerSums, row)
        .storeVector(
          pair,
          zeroIfCanceled(powerSum, f64x2.add(selfSumTotal, f64x2.mul(crossFactor, baselineSquareSum)), threshold),
        );
    }
  }
}

/**
 * Writes `powerSums` for p = 4 by the binomial theorem, from Σ ab³, Σ a²b² and Σ a³b. `selfSums` has each text's Σ x⁴.
 */
export function computePowerSumsFromMoments(
  tile: Tile,
  momentsAb3: Ptr<f64>,
  momentsA2b2: Ptr<f64>,
  momentsA3b: Ptr<f64>,
  selfSums: Ptr<f64>,
  scales: Ptr<f64>,
  powerSums: Ptr<f64>,
): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const s = scales[tile.leftStart + row];
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++) {
      const t = scales[tile.rightStart + pair];
      const index = row * tile.stride + pair;
      const evenTerms =
        s * s * s * s * selfSums[tile.leftStart + row] +
        6 * s * s * t * t * momentsA2b2[index] +
        t * t * t * t * selfSums[tile.rightStart + pair];
      const powerSum = evenTerms - 4 * s * t * (s * s * momentsA3b[index] + t * t * momentsAb3[index]);
      powerSums[index] = powerSum > CANCELLATION_THRESHOLD * evenTerms ? powerSum : 0;
    }
  }
}

/**
 * Writes `powerSums` for any p, for vectors of −1, 0 and 1. A feature is then nonzero in both texts with the same sign,
 * in both with opposite signs, or in one only. Σ ab (from `products`), Σ a²b² (`sharedCounts`) and each text's Σ x²
 * (`selfSums`) give the count of each case.
 */
export function computePowerSumsFromTernary(
  tile: Tile,
  products: Ptr<f64>,
  sharedCounts: Ptr<f64>,
  selfSums: Ptr<f64>,
  scales: Ptr<f64>,
  p: f64,
  powerSums: Ptr<f64>,
): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const left = tile.leftStart + row;
    const s = scales[left];
    const leftUnsharedTerm = computePower(s, p);
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++) {
      const right = tile.rightStart + pair;
      const t = scales[right];
      const index = row * tile.stride + pair;
      const sharedCount = sharedCounts[index];
      const sameSignCount =
        (sharedCount + f64x2.extract_lane(tile.context.getDotProducts(products.loadVector(index), left, right), 0)) / 2;
      const unsharedSum =
        (selfSums[left] - sharedCount) * leftUnsharedTerm +
        (selfSums[right] - sharedCount) * inline.always(computePower(t, p));
      powerSums[index] =
        unsharedSum +
        sameSignCount * inline.always(computePower(abs(s - t), p)) +
        (sharedCount - sameSignCount) * inline.always(computePower(s + t, p));
    }
  }
}

/**
 * Writes `powerSums`^`exponent` / `divisor` to `output`. A power sum that is 0, or near underflow or overflow, is
 * recomputed from the vectors.
 */
export function computeMinkowskiDistances(
  tile: Tile,
  powerSums: Ptr<f64>,
  scales: Ptr<f64>,
  p: f64,
  exponent: f64,
  divisor: f64,
  output: Ptr<f64>,
): void {
  const divisors = loadSplat(divisor);
  const lowerBound = loadSplat(1e-280);
  const upperBound = loadSplat(1e280);
  const squareRootCount = exponent == 0.25 ? 2 : exponent == 0.5 ? 1 : 0;
  const table: usize = exponent == 1 || squareRootCount > 0 ? 0 : getPowerTable(exponent);
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const sums = tile.getRow(powerSums, row);
    const roots = tile.getRow(output, row);
    const pairCount = tile.getPairCount(row);
    let allReliable = i64x2.splat(-1);
    for (let pair: u32 = 0; pair < pairCount; pair += 2) {
      const sum = sums.loadVector(pair);
      const isReliable = v128.and(f64x2.gt(sum, lowerBound), f64x2.lt(sum, upperBound));
      let root = v128.and(sum, isReliable);
      if (table) root = inline.always(computePowerPair(root, table));
      else if (squareRootCount > 0) root = f64x2.sqrt(squareRootCount == 1 ? root : f64x2.sqrt(root));
      roots.storeVector(pair, divisor == 1 ? root : f64x2.div(root, divisors));
      allReliable = v128.and(allReliable, isReliable);
    }
    if (i64x2.all_true(allReliable)) continue;
    for (let pair: u32 = 0; pair < pairCount; pair++) {
      if (roots[pair] == 0)
        roots[pair] =
          computeExactMinkowski(tile.context, tile.leftStart + row, tile.rightStart + pair, scales, p, exponent) /
          divisor;
    }
  }
}
