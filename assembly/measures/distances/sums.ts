// Sums of a term over features, for every pair of a tile. Each kernel adds the features from `startFeature` up to
// `endFeature` to a tile buffer.
//
// SIMD lanes hold different pairs, never different features, so each pair's terms are added in feature order. Its sum
// is therefore bit-identical for any tiling, blocking or sequence of MFW sizes, and for panels or inverted lists.
import { allocateArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { findBlockEnd } from "./block-offsets";
import { getDenseProductLoop } from "./dense-products";
import {
  createFeatureBlock,
  FeatureBlock,
  gatherShiftedValues,
  packScaledValues,
  packShiftedValues,
  PANEL_LENGTH,
} from "./feature-block";
import { findSparseRangeEnd, getListLoop, sumByInvertedLists } from "./inverted-lists";
import { getPanelLoop, PanelLoop } from "./panels";
import { getPowerTable, isTabulated } from "./power";
import { getSquareRootLoop } from "./square-root";
import {
  AbsDiff,
  CubedAbsDiff,
  EitherNonzero,
  FourthPowerDiff,
  GreaterCount,
  LargePowerDiff,
  MaxAbsDiff,
  Minimum,
  MomentA2b2,
  MomentA3b,
  MomentAb3,
  Product,
  RelativeAbsDiff,
  TabulatedPowerDiff,
} from "./terms";
import { getTileBufferLength, PANEL_TEXTS, Tile } from "./tile";

/** Below this fraction of stored cells, inverted lists are faster than panels. */
const MAX_LIST_DENSITY: f64 = 0.2;
/** Above this fraction, multiplying the zeros is faster than skipping them. */
const MIN_DENSE_DENSITY: f64 = 0.85;

/** Every bit but the sign. */
const ABS_MASK = reinterpret<f64>(i64.MAX_VALUE);

function sumDenseProducts(
  tile: Tile,
  left: FeatureBlock,
  right: FeatureBlock,
  tileBuffer: Ptr<f64>,
  panel: Ptr<f64>,
): void {
  for (let firstText: u32 = 0; firstText < tile.leftCount; firstText += PANEL_TEXTS)
    packShiftedValues(left, firstText, left.getPanel(firstText));
  for (let firstText: u32 = 0; firstText < tile.rightCount; firstText += PANEL_TEXTS) {
    packShiftedValues(right, firstText, panel);
    getDenseProductLoop()(tile, left, panel, firstText, tileBuffer, 0);
  }
}

function sumByPanels(
  tile: Tile,
  left: FeatureBlock,
  right: FeatureBlock,
  tileBuffer: Ptr<f64>,
  panels: Ptr<f64>,
  loop: PanelLoop,
): void {
  gatherShiftedValues(left);
  for (let firstText: u32 = 0; firstText < tile.rightCount; firstText += 2 * PANEL_TEXTS) {
    packShiftedValues(right, firstText, panels);
    packShiftedValues(right, firstText + PANEL_TEXTS, panels.offsetBy(PANEL_LENGTH));
    loop(tile, left, panels, firstText, tileBuffer, 0);
  }
}

function assertSumArguments(tile: Tile, startFeature: u32, endFeature: u32, tileBuffer: Ptr<f64>): void {
  const columnCount = tile.context.vectors.rows.columnCount;
  assert(startFeature <= endFeature && endFeature <= columnCount, "the feature range must lie within the columns");
  assert(tileBuffer.isAllocated(getTileBufferLength(tile)), "tileBuffer must have getTileBufferLength(tile) elements");
}

/** Sums a sparse term, choosing the loop for each block by its density. */
function sumSparseTerm<Term>(tile: Tile, startFeature: u32, endFeature: u32, tileBuffer: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) assertSumArguments(tile, startFeature, endFeature, tileBuffer);
  const mark = getArenaMark();
  const left = createFeatureBlock(tile.context, tile.leftStart, tile.leftCount);
  const right = tile.isDiagonal ? left : createFeatureBlock(tile.context, tile.rightStart, tile.rightCount);
  const panels = allocateArray<f64>(2 * PANEL_LENGTH);
  for (; startFeature < endFeature; startFeature = left.endFeature) {
    const sparseEnd = findSparseRangeEnd(right, startFeature, endFeature, MAX_LIST_DENSITY);
    left.setFeatureRange(startFeature, sparseEnd > startFeature ? sparseEnd : findBlockEnd(startFeature, endFeature));
    right.setFeatureRange(startFeature, left.endFeature);
    if (sparseEnd > startFeature) sumByInvertedLists(tile, left, right, tileBuffer, getListLoop<Term>());
    else if (changetype<Term>(0) instanceof Product && left.density > MIN_DENSE_DENSITY)
      sumDenseProducts(tile, left, right, tileBuffer, panels);
    else sumByPanels(tile, left, right, tileBuffer, panels, getPanelLoop<Term>());
  }
  resetArena(mark);
}

function sumDenseTerm(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
  loop: PanelLoop,
  parameter: f64,
): void {
  if (!ASC_NO_ASSERT) assertSumArguments(tile, startFeature, endFeature, tileBuffer);
  const mark = getArenaMark();
  const left = createFeatureBlock(tile.context, tile.leftStart, tile.leftCount);
  const right = tile.isDiagonal ? left : createFeatureBlock(tile.context, tile.rightStart, tile.rightCount);
  for (; startFeature < endFeature; startFeature = left.endFeature) {
    left.setFeatureRange(startFeature, findBlockEnd(startFeature, endFeature));
    packScaledValues(left, scales);
    if (!tile.isDiagonal) {
      right.setFeatureRange(startFeature, left.endFeature);
      packScaledValues(right, scales);
    }
    for (let firstText: u32 = 0; firstText < tile.rightCount; firstText += PANEL_TEXTS)
      loop(tile, left, right.getPanel(firstText), firstText, tileBuffer, parameter);
  }
  resetArena(mark);
}

// In the kernels that take `scales`, a and b are the unshifted values times their texts' scales.

/** Adds each pair's Σ g·g′ of shifted values, from `startFeature` up to `endFeature`, to `tileBuffer`. */
export function sumShiftedProducts(tile: Tile, startFeature: u32, endFeature: u32, tileBuffer: Ptr<f64>): void {
  sumSparseTerm<Product>(tile, startFeature, endFeature, tileBuffer);
}

/** Adds each pair's Σ min(g, g′) of shifted values to `tileBuffer`. Requires `hasNonNegativeShiftedValues`. */
export function sumShiftedMinima(tile: Tile, startFeature: u32, endFeature: u32, tileBuffer: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) assert(tile.context.isNonNegative, "shifted values must not be negative");
  sumSparseTerm<Minimum>(tile, startFeature, endFeature, tileBuffer);
}

/** Adds each pair's Σ |a − b|^p of scaled values to `tileBuffer`. If `p` is Infinity, keeps max |a − b| instead. */
export function sumAbsDiffPowers(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
  p: f64,
): void {
  if (!ASC_NO_ASSERT) assert(p > 0, "p must be positive");
  if (p == 0.5) sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getSquareRootLoop(), ABS_MASK);
  else if (p == 1) sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<AbsDiff>(), ABS_MASK);
  else if (p == 3)
    sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<CubedAbsDiff>(), ABS_MASK);
  else if (p == 4) sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<FourthPowerDiff>(), 0);
  else if (p == Infinity)
    sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<MaxAbsDiff>(), ABS_MASK);
  else if (!isTabulated(p))
    sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<LargePowerDiff>(), p);
  else
    sumDenseTerm(
      tile,
      startFeature,
      endFeature,
      tileBuffer,
      scales,
      getPanelLoop<TabulatedPowerDiff>(),
      reinterpret<f64>(<u64>getPowerTable(p)),
    );
}

/** Adds each pair's Σ a^k · b^(4 − k) of scaled values to `tileBuffer`. `k` is 1, 2 or 3. */
export function sumMixedMoments(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
  k: f64,
): void {
  if (!ASC_NO_ASSERT) assert(k == 1 || k == 2 || k == 3, "k must be 1, 2 or 3");
  if (k == 1) sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<MomentAb3>(), 0);
  else if (k == 2) sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<MomentA2b2>(), 0);
  else sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<MomentA3b>(), 0);
}

/** Adds each pair's Σ |a − b| / (|a| + |b|) of scaled values (Canberra distance) to `tileBuffer`. */
export function sumRelativeAbsDiffs(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
): void {
  sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<RelativeAbsDiff>(), ABS_MASK);
}

/** Adds to `tileBuffer` the number of features that are nonzero in at least one text of each pair. */
export function countEitherNonzero(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
): void {
  sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<EitherNonzero>(), 1);
}

/**
 * Adds to `tileBuffer` the number of features where the left text's scaled value is greater than the right text's, or
 * less if `direction` is −1.
 */
export function countGreaterFeatures(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
  direction: f64,
): void {
  if (!ASC_NO_ASSERT) assert(abs(direction) == 1, "direction must be 1 or −1");
  sumDenseTerm(tile, startFeature, endFeature, tileBuffer, scales, getPanelLoop<GreaterCount>(), direction);
}
