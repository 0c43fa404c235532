import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { computeRowsPerBatch, runInBatches } from "../../matrix/batches";
import { computeColumnStats } from "../vectors/column-stats";
import { Vectors } from "../vectors/vectors";
import { BlockOffsets, createBlockOffsets } from "./block-offsets";

/** A baseline more than this many times a column's range below its values would cause cancellation. */
const MAX_BASELINE_RANGES: f64 = 64;

/** Returns Σ x·x′ = Σ g·g′ + Σ g·baseline + Σ g′·baseline + Σ baseline². */
export function unshiftProducts(
  shiftedProducts: v128,
  leftBaselineProduct: v128,
  rightBaselineProduct: v128,
  baselineSquareSum: v128,
): v128 {
  return f64x2.add(f64x2.add(shiftedProducts, f64x2.add(leftBaselineProduct, rightBaselineProduct)), baselineSquareSum);
}

/**
 * Transformed vectors, prepared for comparison. Each is split as x = baseline + g, where the baseline is the vector of
 * a text with no features, so that the shifted values g are as sparse as the counts. Pairwise sums are taken over g
 * only. The per-text sums here, over the first `featureCount` features, convert them to sums over x.
 */
@unmanaged
export class DistanceContext {
  vectors: Vectors;
  blockOffsets: BlockOffsets;
  baseline: Ptr<f64>;
  /** The result of `cacheDensePanels`, or null. */
  cachedPanels: Ptr<f64>;
  /** Whether no shifted value is negative. */
  isNonNegative: bool;
  featureCount: u32;
  /** Σ baseline and Σ baseline² */
  baselineSum: f64;
  baselineSquareSum: f64;
  /** Per text: Σ g, Σ g² and Σ g·baseline */
  shiftedSums: Ptr<f64>;
  shiftedSquareSums: Ptr<f64>;
  baselineProducts: Ptr<f64>;

  /** Σ x */
  @inline getSum(text: u32): f64 {
    return this.shiftedSums[text] + this.baselineSum;
  }

  /** Returns Σ x·x′ from Σ g·g′, for the text `left` and the texts `right` and `right + 1`. */
  @inline getDotProducts(shiftedProducts: v128, left: u32, right: u32): v128 {
    return unshiftProducts(
      shiftedProducts,
      f64x2.splat(this.baselineProducts[left]),
      this.baselineProducts.loadVector(right),
      f64x2.splat(this.baselineSquareSum),
    );
  }

  /** Returns Σ x², rounded as in `getDotProducts`, so that equal texts are at distance exactly 0. */
  @inline getSelfDotProduct(text: u32): f64 {
    return f64x2.extract_lane(this.getDotProducts(f64x2.splat(this.shiftedSquareSums[text]), text, text), 0);
  }
}

/**
 * Prepares `vectors` for distance computations: chooses each column's baseline, and indexes the rows by feature block.
 * The feature count is 0 until `setDistanceFeatureCount` is called.
 */
export function createDistanceContext(vectors: Vectors): DistanceContext {
  const rows = vectors.rows;
  const context = createStruct<DistanceContext>();
  context.vectors = vectors;
  context.blockOffsets = createBlockOffsets(rows);
  context.baseline = allocateArray<f64>(rows.columnCount);
  context.shiftedSums = allocateZeroedArray<f64>(rows.rowCount);
  context.shiftedSquareSums = allocateZeroedArray<f64>(rows.rowCount);
  context.baselineProducts = allocateZeroedArray<f64>(rows.rowCount);
  context.isNonNegative = true;

  const mark = getArenaMark();
  const stats = computeColumnStats(rows, rows.cellCount);
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    const minValue = stats.getMin(column);
    const minShifted = minValue - vectors.absentValues[column];
    // In a column with no absent cells, any baseline keeps the shifted values sparse.
    const usesMinAsBaseline =
      stats.getCellCount(column) == rows.rowCount &&
      (minShifted < 0 || minShifted > MAX_BASELINE_RANGES * (stats.getMax(column) - minValue));
    context.baseline[column] = usesMinAsBaseline ? minValue : vectors.absentValues[column];
    if (minValue < context.baseline[column]) context.isNonNegative = false;
  }
  resetArena(mark);
  return context;
}

/** Returns whether no value is below its column's baseline, which `sumShiftedMinima` requires. */
export function hasNonNegativeShiftedValues(context: DistanceContext): bool {
  return context.isNonNegative;
}

/** Adds each text's cells from `cellStarts` up to `cellEnds` to its sums. */
function accumulateTextSums(
  startText: u32,
  endText: u32,
  context: DistanceContext,
  cellStarts: Ptr<u32>,
  cellEnds: Ptr<u32>,
): void {
  const columns = context.vectors.rows.columns;
  const values = context.vectors.rows.values;
  const baseline = context.baseline;
  for (let text = startText; text < endText; text++) {
    let sum = context.shiftedSums[text];
    let squareSum = context.shiftedSquareSums[text];
    let baselineProduct = context.baselineProducts[text];
    for (let cell = cellStarts[text], end = cellEnds[text]; cell < end; cell++) {
      const baselineValue = baseline[columns[cell]];
      const shiftedValue = values[cell] - baselineValue;
      sum += shiftedValue;
      squareSum += shiftedValue * shiftedValue;
      baselineProduct += shiftedValue * baselineValue;
    }
    context.shiftedSums[text] = sum;
    context.shiftedSquareSums[text] = squareSum;
    context.baselineProducts[text] = baselineProduct;
  }
}

/** Updates the per-text sums to cover the first `featureCount` features. An increase is computed incrementally. */
export function setDistanceFeatureCount(context: DistanceContext, featureCount: u32): void {
  if (!ASC_NO_ASSERT) {
    assert(featureCount <= context.vectors.rows.columnCount, "featureCount must not exceed the column count");
  }
  const rows = context.vectors.rows;
  if (featureCount < context.featureCount) {
    context.featureCount = 0;
    context.baselineSum = context.baselineSquareSum = 0;
    context.shiftedSums.clear(rows.rowCount);
    context.shiftedSquareSums.clear(rows.rowCount);
    context.baselineProducts.clear(rows.rowCount);
  }
  for (let column = context.featureCount; column < featureCount; column++) {
    context.baselineSum += context.baseline[column];
    context.baselineSquareSum += context.baseline[column] * context.baseline[column];
  }
  runInBatches(
    rows.rowCount,
    computeRowsPerBatch(rows),
    context,
    context.blockOffsets.getOffsets(context.featureCount),
    context.blockOffsets.getOffsets(featureCount),
    accumulateTextSums,
  );
  context.featureCount = featureCount;
}
