import { allocateArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { loadSplat } from "../../engine/simd";
import { DistanceContext, unshiftProducts } from "./context";
import { CANCELLATION_THRESHOLD, computeExactCosine } from "./exact";
import { Tile } from "./tile";

/** Returns Σ x/√n for a correlation, and 0 for a cosine. Subtracting a pair's product of these centers Σ x·x′. */
function computeCenteringTerm(context: DistanceContext, text: u32, isCentered: bool): f64 {
  return isCentered ? context.getSum(text) / sqrt(<f64>context.featureCount) : 0;
}

/** Returns NaN if the norm is too small or too large to be accurate, which sends the text's pairs to the exact path. */
function computeSquaredNorm(context: DistanceContext, text: u32, isCentered: bool): f64 {
  const center = computeCenteringTerm(context, text, isCentered);
  const squaredNorm = context.getSelfDotProduct(text) - center * center;
  return squaredNorm >
    max(CANCELLATION_THRESHOLD * (context.shiftedSquareSums[text] + context.baselineSquareSum), 1e-140) &&
    squaredNorm < 1e140
    ? squaredNorm
    : NaN;
}

/** A cosine whose square is above this is recomputed with a division, which gives exactly 1 for equal texts. */
const NEARLY_ONE: f64 = 1 - 1e-12;

function computePreciseCosine(
  context: DistanceContext,
  left: u32,
  right: u32,
  shiftedProduct: f64,
  isCentered: bool,
): f64 {
  const centerProduct =
    computeCenteringTerm(context, left, isCentered) * computeCenteringTerm(context, right, isCentered);
  const product =
    f64x2.extract_lane(context.getDotProducts(f64x2.splat(shiftedProduct), left, right), 0) - centerProduct;
  const cosine =
    product / sqrt(computeSquaredNorm(context, left, isCentered) * computeSquaredNorm(context, right, isCentered));
  return min(max(isNaN(cosine) ? computeExactCosine(context, left, right, isCentered) : cosine, -1), 1);
}

/** Allocates and returns 1/norm for each of `textCount` texts, followed by the centering term of each. */
function computeScalesAndCenters(context: DistanceContext, firstText: u32, textCount: u32, isCentered: bool): Ptr<f64> {
  const result = allocateArray<f64>(2 * textCount);
  for (let text: u32 = 0; text < textCount; text++) {
    result[text] = 1 / sqrt(computeSquaredNorm(context, firstText + text, isCentered));
    result[textCount + text] = computeCenteringTerm(context, firstText + text, isCentered);
  }
  return result;
}

/** Writes 1 − cosine, or 1 − Pearson's r if `isCentered`, to `output`. `products` is from `sumShiftedProducts`. */
export function computeCosineDistances(tile: Tile, products: Ptr<f64>, isCentered: bool, output: Ptr<f64>): void {
  const mark = getArenaMark();
  const context = tile.context;
  const leftTerms = computeScalesAndCenters(context, tile.leftStart, tile.leftCount, isCentered);
  const scales = computeScalesAndCenters(context, tile.rightStart, tile.rightCount, isCentered);
  const centers = scales.offsetBy(tile.rightCount);
  const rightBaselineProducts = context.baselineProducts.offsetBy(tile.rightStart);
  const baselineSquareSum = loadSplat(context.baselineSquareSum);
  const nearlyOne = loadSplat(NEARLY_ONE);
  const ones = loadSplat(1);
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const left = tile.leftStart + row;
    const scale = leftTerms.loadSplat(row);
    const center = leftTerms.loadSplat(tile.leftCount + row);
    const leftBaselineProduct = context.baselineProducts.loadSplat(left);
    const sums = tile.getRow(products, row);
    const distances = tile.getRow(output, row);
    const pairCount = tile.getPairCount(row);
    let allReliable = i64x2.splat(-1);
    for (let pair: u32 = 0; pair < pairCount; pair += 2) {
      const dotProduct = unshiftProducts(
        sums.loadVector(pair),
        leftBaselineProduct,
        rightBaselineProducts.loadVector(pair),
        baselineSquareSum,
      );
      const product = f64x2.sub(dotProduct, f64x2.mul(center, centers.loadVector(pair)));
      const cosine = f64x2.mul(product, f64x2.mul(scale, scales.loadVector(pair)));
      const isReliable = f64x2.lt(f64x2.mul(cosine, cosine), nearlyOne);
      distances.storeVector(pair, v128.and(f64x2.sub(ones, cosine), isReliable));
      allReliable = v128.and(allReliable, isReliable);
    }
    if (i64x2.all_true(allReliable)) continue;
    for (let pair: u32 = 0; pair < pairCount; pair++)
      if (distances[pair] == 0)
        distances[pair] = 1 - computePreciseCosine(context, left, tile.rightStart + pair, sums[pair], isCentered);
  }
  resetArena(mark);
}

/** Replaces each 1 − cosine in `tileBuffer` by the angle in radians. */
export function convertCosineDistancesToAngles(tile: Tile, tileBuffer: Ptr<f64>): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const distances = tile.getRow(tileBuffer, row);
    for (let pair: u32 = 0; pair < tile.getPairCount(row); pair++) distances[pair] = Math.acos(1 - distances[pair]);
  }
}

/** Writes Σ x·x′ to `output`. `products` is from `sumShiftedProducts`. */
export function computeDotProducts(tile: Tile, products: Ptr<f64>, output: Ptr<f64>): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair += 2) {
      const product = tile.context.getDotProducts(
        tile.getRow(products, row).loadVector(pair),
        tile.leftStart + row,
        tile.rightStart + pair,
      );
      tile.getRow(output, row).storeVector(pair, product);
    }
  }
}

/** Writes each left text's Σ x² to the diagonal of `output`, whose rows are `stride` apart. */
export function writeSelfDotProducts(tile: Tile, output: Ptr<f64>, stride: u32): void {
  for (let row: u32 = 0; row < tile.leftCount; row++)
    output[row * stride + row] = tile.context.getSelfDotProduct(tile.leftStart + row);
}
