// A cheap lower bound on every distance, in 16-bit lanes, so that only a few rows need the exact distance.
//
// A number is quantized to a level: its weighted position in the feature's range, rounded to 12 bits. Then Σ |a − b| =
// Σa + Σb − 2 Σ min(a, b), and each term is off by at most one level. A symbol is reduced to the low 16 bits of its
// code, and its weight is subtracted from the bound when those match. Features with other metrics are omitted, which
// only lowers the bound.
//
// Training rows are stored in panels, with numeric features before symbolic ones:
//
//   | feature 0: 32 rows | feature 1: 32 rows | … |
import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { EPSILON, KnnMetric } from "./examples";
import { FeatureTerm, KnnQuery } from "./query";

const PANEL_ROWS: u32 = 32;
const MAX_LEVEL = 4095.0;
/** The sum of this many levels fits in 16 bits. */
const MAX_FEATURES_PER_SUM: u32 = 16;

function subtractTwice(bounds: Ptr<i32>, sums: v128): void {
  bounds.storeVector(0, i32x4.sub(bounds.loadVector(0), i32x4.shl(i32x4.extend_low_i16x8_u(sums), 1)));
  bounds.storeVector(4, i32x4.sub(bounds.loadVector(4), i32x4.shl(i32x4.extend_high_i16x8_u(sums), 1)));
}

function computeOverlap(areSymbols: bool, cells: v128, queryLevel: v128, halfWeight: v128): v128 {
  return areSymbols ? v128.and(i16x8.eq(cells, queryLevel), halfWeight) : i16x8.min_u(cells, queryLevel);
}

@unmanaged
export class LowerBoundFilter {
  query: KnnQuery;
  /** The query terms that the bound includes. */
  termIndices: Ptr<u32>;
  numericCount: u32;
  featureCount: u32;
  /** Levels per unit of distance. */
  scale: f64;
  halfWeights: Ptr<u16>;
  panels: Ptr<u16>;
  /** The number of training rows, rounded up to a multiple of PANEL_ROWS. */
  paddedRowCount: u32;
  levelSums: Ptr<i32>;
  /** The sum of the symbols' weights, in levels. */
  symbolSum: i32;
  /** For each query of the batch, its levels and its bound on every row. */
  queryLevels: Ptr<u16>;
  bounds: Ptr<i32>;

  @inline getTerm(feature: u32): FeatureTerm {
    return this.query.getTerm(this.termIndices[feature]);
  }

  /** Writes a row's levels `stride` apart, and returns the sum of the numeric ones. */
  quantizeRow(row: u32, output: Ptr<u16>, stride: u32): i32 {
    const codes = this.query.examples.getRow(row);
    const numbers = this.query.examples.numbers;
    let sum = 0;
    for (let feature: u32 = 0; feature < this.numericCount; feature++) {
      const term = this.getTerm(feature);
      const fraction = (numbers[codes[term.column]] - term.minValue) / term.fullRange;
      const level = <i32>((fraction > 1 ? 1 : fraction > 0 ? fraction : 0) * term.fullWeight * this.scale + 0.5);
      output[feature * stride] = <u16>level;
      sum += level;
    }
    for (let feature = this.numericCount; feature < this.featureCount; feature++) {
      output[feature * stride] = <u16>codes[this.getTerm(feature).column];
    }
    return sum;
  }

  /** Subtracts from a panel's `bounds` twice its overlap with a query, from `startFeature` up to `endFeature`. */
  @inline subtractOverlaps(
    areSymbols: bool,
    startFeature: u32,
    endFeature: u32,
    panel: Ptr<u16>,
    levels: Ptr<u16>,
    bounds: Ptr<i32>,
  ): void {
    for (let feature = startFeature; feature < endFeature;) {
      let a = i16x8.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (const end = min(feature + MAX_FEATURES_PER_SUM, endFeature); feature < end; feature++) {
        const queryLevel = v128.load16_splat(levels.offsetBy(feature).address);
        const weight = areSymbols ? v128.load16_splat(this.halfWeights.offsetBy(feature).address) : queryLevel;
        const cells = panel.offsetBy(feature * PANEL_ROWS).address;
        a = i16x8.add(a, inline.always(computeOverlap(areSymbols, v128.load(cells), queryLevel, weight)));
        b = i16x8.add(b, inline.always(computeOverlap(areSymbols, v128.load(cells, 16), queryLevel, weight)));
        c = i16x8.add(c, inline.always(computeOverlap(areSymbols, v128.load(cells, 32), queryLevel, weight)));
        d = i16x8.add(d, inline.always(computeOverlap(areSymbols, v128.load(cells, 48), queryLevel, weight)));
      }
      inline.always(subtractTwice(bounds, a));
      inline.always(subtractTwice(bounds.offsetBy(8), b));
      inline.always(subtractTwice(bounds.offsetBy(16), c));
      inline.always(subtractTwice(bounds.offsetBy(24), d));
    }
  }

  computePanelBounds(firstPanelRow: u32, slot: u32): void {
    const panel = this.panels.offsetBy(firstPanelRow * this.featureCount);
    const levels = this.queryLevels.offsetBy(slot * this.featureCount);
    const bounds = this.bounds.offsetBy(slot * this.paddedRowCount + firstPanelRow);
    for (let row: u32 = 0; row < PANEL_ROWS; row += 4)
      bounds.storeVector(row, this.levelSums.loadVector(firstPanelRow + row));
    this.subtractOverlaps(false, 0, this.numericCount, panel, levels, bounds);
    this.subtractOverlaps(true, this.numericCount, this.featureCount, panel, levels, bounds);
  }

  /** Computes the bounds for `rowCount` query rows, one panel at a time so that the panel stays in the cache. */
  computeBounds(firstRow: u32, rowCount: u32): void {
    for (let slot: u32 = 0; slot < rowCount; slot++)
      this.quantizeRow(firstRow + slot, this.queryLevels.offsetBy(slot * this.featureCount), 1);
    for (let firstPanelRow: u32 = 0; firstPanelRow < this.paddedRowCount; firstPanelRow += PANEL_ROWS) {
      for (let slot: u32 = 0; slot < rowCount; slot++) this.computePanelBounds(firstPanelRow, slot);
    }
  }

  /**
   * Returns the offset for the current query row, which is in `slot`. No distance is below (bound + offset) / scale.
   */
  computeBoundOffset(slot: u32): f64 {
    let levelSum = <f64>this.symbolSum - this.numericCount - 1;
    let distance = 0.0;
    for (let feature: u32 = 0; feature < this.featureCount; feature++) {
      const term = this.getTerm(feature);
      let weight = term.weight;
      if (feature < this.numericCount) {
        levelSum += this.queryLevels[slot * this.featureCount + feature];
        if (term.range >= EPSILON) weight *= term.fullRange / term.range;
        // The part of the query's value outside the range was clipped, and adds the same distance to every row.
        const clippedAmount = max(
          term.minValue - term.numericValue,
          term.numericValue - term.minValue - term.fullRange,
        );
        if (clippedAmount > 0) distance += (0.999999 * weight * clippedAmount) / term.fullRange;
      }
      // Leaving a row out may have lowered the weight.
      distance -= max(0, term.fullWeight - weight);
    }
    return levelSum + distance * this.scale;
  }
}

function addTermsWithMetric(filter: LowerBoundFilter, metric: KnnMetric): void {
  for (let index: u32 = 0; index < filter.query.termCount; index++) {
    const term = filter.query.getTerm(index);
    if (term.metric == metric && term.fullWeight > 0) filter.termIndices[filter.featureCount++] = index;
  }
}

/** Returns a filter for up to `batchSize` queries at a time. */
export function createLowerBoundFilter(query: KnnQuery, batchSize: u32): LowerBoundFilter {
  const filter = createStruct<LowerBoundFilter>();
  filter.query = query;
  filter.termIndices = allocateArray<u32>(query.termCount);
  addTermsWithMetric(filter, KnnMetric.Numeric);
  filter.numericCount = filter.featureCount;
  if (query.metric < KnnMetric.Cosine) addTermsWithMetric(filter, KnnMetric.Overlap);

  const featureCount = filter.featureCount;
  let maxWeight = EPSILON;
  for (let feature: u32 = 0; feature < featureCount; feature++)
    maxWeight = max(maxWeight, filter.getTerm(feature).fullWeight);
  // Rows with very many features get fewer levels, so that their sums fit in 32 bits.
  filter.scale = min(MAX_LEVEL, 5e8 / featureCount) / maxWeight;
  filter.halfWeights = allocateArray<u16>(featureCount);
  for (let feature = filter.numericCount; feature < featureCount; feature++) {
    filter.halfWeights[feature] = <u16>((filter.getTerm(feature).fullWeight * filter.scale) / 2);
    filter.symbolSum += 2 * <i32>filter.halfWeights[feature];
  }

  const rowCount = query.examples.trainingRowCount;
  const paddedRowCount = (filter.paddedRowCount = (rowCount + PANEL_ROWS - 1) & ~(PANEL_ROWS - 1));
  filter.panels = allocateZeroedArray<u16>(<u64>paddedRowCount * featureCount);
  filter.levelSums = allocateZeroedArray<i32>(paddedRowCount);
  filter.queryLevels = allocateArray<u16>(<u64>batchSize * featureCount);
  filter.bounds = allocateArray<i32>(<u64>batchSize * paddedRowCount);
  for (let row: u32 = 0; row < rowCount; row++) {
    const lane = row % PANEL_ROWS;
    filter.levelSums[row] = filter.quantizeRow(
      row,
      filter.panels.offsetBy((row - lane) * featureCount + lane),
      PANEL_ROWS,
    );
  }
  return filter;
}
