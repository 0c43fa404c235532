// The exact distance from a query row to a training row. Ties depend on the last bit, so the order of the terms is
// fixed.
import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { EPSILON, KnnExamples, KnnMetric, NONE } from "./examples";
import { FeatureStat, FeatureWeighting } from "./feature-weights";
import { computeValueDifference, countColumnValues, ValueCounts } from "./value-counts";

/** TiMBL converts a dot product to a distance by subtracting it from this number. */
const MAX_DOT_PRODUCT = 2147483647.0;

/** One feature's term in the distance. */
@unmanaged
export class FeatureTerm {
  // Fitted to all training rows.
  column: u32;
  metric: KnnMetric;
  fullWeight: f64;
  minValue: f64;
  fullRange: f64;
  // For the current query row.
  weight: f64;
  range: f64;
  numericValue: f64;
  code: u32;
  /** Only for the value difference metric. */
  valueCounts: ValueCounts;
}

@unmanaged
export class KnnQuery {
  examples: KnnExamples;
  /** The metric of the whole row. */
  metric: KnnMetric;
  terms: usize;
  termCount: u32;
  /** A value with fewer occurrences has unreliable class probabilities, and is compared by overlap. */
  minCount: u32;
  /** For each column and training row, the weight and the range without that row. May be null. */
  leaveOneOutStats: Ptr<f64> | null;
  /** The current query row, or NONE. */
  row: u32;
  /** A cache by code: the value difference from the query's value in that column, and that query's row plus 1. */
  differences: Ptr<f64>;
  differenceRows: Ptr<u32>;

  @inline getTerm(index: u32): FeatureTerm {
    return changetype<FeatureTerm>(this.terms + index * offsetof<FeatureTerm>());
  }

  setQueryRow(row: u32): void {
    const examples = this.examples;
    const isLeftOut = this.leaveOneOutStats != null;
    for (let index: u32 = 0; index < this.termCount; index++) {
      const term = this.getTerm(index);
      if (isLeftOut) {
        const stats = this.leaveOneOutStats!.offsetBy(2 * (term.column * examples.trainingRowCount + row));
        term.weight = stats[0];
        term.range = stats[1];
      }
      if (isLeftOut && term.metric == KnnMetric.ValueDifference) {
        if (this.row != NONE) this.adjustRowCounts(term, this.row, 1);
        this.adjustRowCounts(term, row, -1);
      }
      term.code = examples.getRow(row)[term.column];
      term.numericValue = examples.numbers[term.code];
    }
    this.row = row;
  }

  adjustRowCounts(term: FeatureTerm, row: u32, delta: i32): void {
    const value = this.examples.valueIndices[this.examples.getRow(row)[term.column]] - 1;
    term.valueCounts.adjustCount(value, term.valueCounts.findPair(value, this.examples.classes[row]), delta);
  }

  cacheValueDifference(term: FeatureTerm, code: u32): void {
    const totals = term.valueCounts.totals;
    const queryValue = this.examples.valueIndices[term.code] - 1;
    const trainingValue = this.examples.valueIndices[code] - 1;
    // Sloppy leave-one-out keeps the probabilities of all rows, but the query row does not count toward `minCount`.
    const selfCount = u32(this.row < this.examples.trainingRowCount && this.leaveOneOutStats == null);
    const areFrequent =
      queryValue != NONE && min(totals[queryValue] - selfCount, totals[trainingValue]) >= this.minCount;
    this.differences[code] = areFrequent ? computeValueDifference(term.valueCounts, queryValue, trainingValue) : 1;
    this.differenceRows[code] = this.row + 1;
  }

  /** Returns the weighted distance between the query's value and the training value `code`. */
  @inline computeTermDistance(term: FeatureTerm, code: u32): f64 {
    const x = term.numericValue;
    let difference = code == term.code ? 0.0 : 1.0;
    if (term.range >= EPSILON && !isNaN(x)) {
      const y = this.examples.numbers[code];
      difference = (term.metric == KnnMetric.Numeric ? abs(x - y) : sqrt(abs(x * x - y * y))) / term.range;
    } else if (term.metric == KnnMetric.ValueDifference && code != term.code) {
      if (this.differenceRows[code] != this.row + 1) this.cacheValueDifference(term, code);
      difference = this.differences[code];
    }
    return term.weight * difference;
  }

  /**
   * Returns the distance to a training row, or a partial sum as soon as that exceeds `limit`. `sum` is the sum of the
   * terms before `firstTerm`.
   */
  computeDistance(row: u32, limit: f64, firstTerm: u32 = 0, sum: f64 = 0): f64 {
    const codes = this.examples.getRow(row);
    if (this.metric >= KnnMetric.Cosine) return this.computeVectorDistance(codes);
    for (let index = firstTerm; index < this.termCount && sum <= limit; index++) {
      const term = this.getTerm(index);
      sum += this.computeTermDistance(term, codes[term.column]);
    }
    return sum;
  }

  /** Returns the cosine or dot product distance. Non-numeric values count as 0. */
  computeVectorDistance(codes: Ptr<u32>): f64 {
    let querySumOfSquares = 0.0;
    let trainingSumOfSquares = 0.0;
    let dotProduct = 0.0;
    for (let index: u32 = 0; index < this.termCount; index++) {
      const term = this.getTerm(index);
      const trainingValue = this.examples.numbers[codes[term.column]];
      const x = isNaN(term.numericValue) ? 0 : term.numericValue;
      const y = isNaN(trainingValue) ? 0 : trainingValue;
      querySumOfSquares += x * x * term.weight;
      trainingSumOfSquares += y * y * term.weight;
      dotProduct += x * y * term.weight;
    }
    return this.metric == KnnMetric.Dot
      ? (MAX_DOT_PRODUCT - dotProduct) / MAX_DOT_PRODUCT
      : max(0, 1 - dotProduct / (sqrt(querySumOfSquares * trainingSumOfSquares) + EPSILON));
  }

  /** Returns whether a training row has the same code as the query in every feature that is not ignored. */
  isExactMatch(row: u32): bool {
    const codes = this.examples.getRow(row);
    for (let index: u32 = 0; index < this.termCount; index++) {
      if (codes[this.getTerm(index).column] != this.getTerm(index).code) return false;
    }
    return true;
  }
}

/**
 * Returns the distance function of a fitted model. `featureStats` has the result of `fitKnnFeature` for each column.
 * `columnOrder` lists the `termCount` columns that are not ignored, in the order in which their terms are added.
 * `leaveOneOutStats` is null except in exact leave-one-out testing.
 */
export function createKnnQuery(
  examples: KnnExamples,
  metric: KnnMetric,
  featureStats: Ptr<f64>,
  weighting: FeatureWeighting,
  columnOrder: Ptr<u32>,
  termCount: u32,
  minCount: u32,
  leaveOneOutStats: Ptr<f64> | null,
): KnnQuery {
  if (!ASC_NO_ASSERT) {
    assert(
      areAllBelow(columnOrder, termCount, examples.columnCount),
      "every entry of columnOrder must be below columnCount",
    );
  }
  const query = createStruct<KnnQuery>();
  query.examples = examples;
  query.metric = metric;
  query.terms = allocateArray<u8>(termCount * offsetof<FeatureTerm>()).address;
  query.termCount = termCount;
  query.minCount = minCount;
  query.leaveOneOutStats = leaveOneOutStats;
  query.row = NONE;
  query.differenceRows = allocateZeroedArray<u32>(examples.codeCount);
  query.differences = allocateArray<f64>(examples.codeCount);
  for (let index: u32 = 0; index < termCount; index++) {
    const term = query.getTerm(index);
    const stats = featureStats.offsetBy(columnOrder[index] * FeatureStat.Length);
    term.column = columnOrder[index];
    term.metric = <KnnMetric>stats[FeatureStat.Metric];
    term.weight = term.fullWeight = stats[weighting];
    term.range = term.fullRange = stats[FeatureStat.Range];
    term.minValue = stats[FeatureStat.Min];
    if (term.metric == KnnMetric.ValueDifference) term.valueCounts = countColumnValues(examples, term.column, false);
  }
  return query;
}
