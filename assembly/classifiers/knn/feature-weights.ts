// Feature weights for k-NN: the five weightings of Daelemans and van den Bosch (2005).
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { ContingencyTable, createContingencyTable } from "./contingency-table";
import { EPSILON, KnnExamples, KnnMetric } from "./examples";
import { countColumnValues, ValueCounts } from "./value-counts";

/** A feature weighting, numbered as in TiMBL's -w0 to -w4. */
export enum FeatureWeighting {
  None,
  GainRatio,
  InformationGain,
  ChiSquared,
  SharedVariance,
}

/** The fields of a feature's statistics, each an f64. The first five are its weights, indexed by `FeatureWeighting`. */
export enum FeatureStat {
  NoWeight,
  GainRatio,
  InformationGain,
  ChiSquared,
  SharedVariance,
  ClassEntropy,
  /** The effective `KnnMetric`: the fallback metric if a numeric one does not apply. */
  Metric,
  /** 1 if some value is not a number, and otherwise 0. */
  HasSymbol,
  ValueCount,
  Min,
  Range,
  /** The number of fields. */
  Length,
}

/** Returns the information gain or gain ratio, from the sums of `ContingencyTable.computeEntropyTerms`. */
function computeGain(weighting: FeatureWeighting, classEntropy: f64, entropies: v128): f64 {
  const difference = classEntropy - f64x2.extract_lane(entropies, 0);
  const gain = difference < EPSILON ? 0 : difference;
  const cellEntropy = f64x2.extract_lane(entropies, 1);
  return weighting == FeatureWeighting.InformationGain ? gain : cellEntropy > 0 ? gain / cellEntropy : 0;
}

/** Allocates and returns the two entropy terms of every cell. */
function listEntropies(table: ContingencyTable): Ptr<f64> {
  const entropies = allocateArray<f64>(2 * table.cellCount);
  for (let cell: u32 = 0; cell < table.cellCount; cell++)
    entropies.storeVector(2 * cell, table.computeEntropyTerms(cell));
  return entropies;
}

function addEntropies(sums: v128, entropies: Ptr<f64>, startCell: u32, endCell: u32): v128 {
  for (let cell = startCell; cell < endCell; cell++) sums = f64x2.add(sums, entropies.loadVector(2 * cell));
  return sums;
}

/** Returns max − min of the values that occur, or 0 for symbols. At most one value may have a count of 0. */
function computeValueRange(valueCounts: ValueCounts, numbers: Ptr<f64>): f64 {
  if (!valueCounts.isNumeric) return 0;
  const lastValue = valueCounts.valueCount - 1;
  return (
    numbers[valueCounts.codes[lastValue - u32(valueCounts.totals[lastValue] == 0)]] -
    numbers[valueCounts.codes[u32(valueCounts.totals[0] == 0)]]
  );
}

/**
 * Writes the weight and the range of `column` without each training row in turn.
 *
 * Leaving a row out changes the counts of one cell. If no other row has its value, the bins also change, but in the
 * same way for any removed value: bins before that cell start from the first value, and bins after it start one value
 * later. So three arrays hold the entropies of all unchanged cells, and rows with the same cell and class share a
 * result.
 */
function computeLeaveOneOutWeights(
  examples: KnnExamples,
  column: u32,
  table: ContingencyTable,
  weighting: FeatureWeighting,
  output: Ptr<f64>,
): void {
  const valueCounts = table.valueCounts;
  const classCount = examples.classCount;
  table.rowCount -= 1;
  const unchangedEntropies = listEntropies(table);
  table.assignValuesToCells(valueCounts.valueCount - 1);
  const entropiesBefore = listEntropies(table);
  table.assignValuesToCells(valueCounts.valueCount - 1, 0);
  const entropiesAfter = listEntropies(table);
  // A cache, keyed by cell and by whether the value is removed: the weight, and the class plus 1 that it is valid for.
  const weights = allocateArray<f64>(2 * valueCounts.valueCount);
  const weightClasses = allocateZeroedArray<u32>(2 * valueCounts.valueCount);

  for (let label: u32 = 0, index: u32 = 0; label < classCount; label++) {
    const end = index + examples.classSizes[label];
    examples.classSizes[label] -= 1;
    const classEntropy = table.computeClassEntropy();
    for (; index < end; index++) {
      const row = examples.rowsByClass[index];
      const value = examples.valueIndices[examples.getRow(row)[column]] - 1;
      const pair = valueCounts.findPair(value, label);
      valueCounts.adjustCount(value, pair, -1);
      const isValueRemoved = valueCounts.totals[value] == 0;
      table.assignValuesToCells(valueCounts.valueCount - u32(isValueRemoved));
      const cell = table.findCell(value);
      if (isValueRemoved) table.widenedCell = cell;

      const key = 2 * cell + u32(isValueRemoved);
      if (weightClasses[key] != label + 1) {
        weightClasses[key] = label + 1;
        weights[key] = isValueRemoved
          ? recomputeWeight(table, weighting, classEntropy, entropiesBefore, cell, entropiesAfter)
          : recomputeWeight(table, weighting, classEntropy, unchangedEntropies, cell, unchangedEntropies);
      }
      output.storeVector(2 * row, f64x2(weights[key], computeValueRange(valueCounts, examples.numbers)));
      valueCounts.adjustCount(value, pair, 1);
    }
    examples.classSizes[label] += 1;
  }
}

/** Returns the weight after a change in `cell`, given the entropies of the cells before it and after it. */
function recomputeWeight(
  table: ContingencyTable,
  weighting: FeatureWeighting,
  classEntropy: f64,
  entropiesBefore: Ptr<f64>,
  cell: u32,
  entropiesAfter: Ptr<f64>,
): f64 {
  if (weighting == FeatureWeighting.None) return 1;
  if (weighting == FeatureWeighting.ChiSquared) return table.computeChiSquared();
  if (weighting == FeatureWeighting.SharedVariance) return table.computeSharedVariance(table.computeChiSquared());
  const sums = f64x2.add(addEntropies(f64x2.splat(0), entropiesBefore, 0, cell), table.computeEntropyTerms(cell));
  return computeGain(weighting, classEntropy, addEntropies(sums, entropiesAfter, cell + 1, table.cellCount));
}

/**
 * Writes the `stats` of `column`, indexed by `FeatureStat`. `fallbackMetric` replaces a numeric `metric` if the column
 * is symbolic or constant. Unless it is null, `leaveOneOutStats` receives the weight and the range without each
 * training row.
 */
export function fitKnnFeature(
  examples: KnnExamples,
  column: u32,
  metric: KnnMetric,
  fallbackMetric: KnnMetric,
  binCount: u32,
  weighting: FeatureWeighting,
  stats: Ptr<f64>,
  leaveOneOutStats: Ptr<f64> | null,
): void {
  if (!ASC_NO_ASSERT) {
    assert(column < examples.columnCount, "column must be below columnCount");
    assert(<u32>weighting <= <u32>FeatureWeighting.SharedVariance, "weighting must be a FeatureWeighting");
  }
  const mark = getArenaMark();
  const valueCounts = countColumnValues(examples, column, metric >= KnnMetric.Numeric);
  const table = createContingencyTable(examples, valueCounts, binCount);
  const classEntropy = table.computeClassEntropy();
  const entropies = addEntropies(f64x2.splat(0), listEntropies(table), 0, table.cellCount);
  stats[FeatureStat.NoWeight] = 1;
  stats[FeatureStat.GainRatio] = computeGain(FeatureWeighting.GainRatio, classEntropy, entropies);
  stats[FeatureStat.InformationGain] = computeGain(FeatureWeighting.InformationGain, classEntropy, entropies);
  stats[FeatureStat.ChiSquared] = table.computeChiSquared();
  stats[FeatureStat.SharedVariance] = table.computeSharedVariance(stats[FeatureStat.ChiSquared]);
  stats[FeatureStat.ClassEntropy] = classEntropy;
  stats[FeatureStat.Metric] = metric >= KnnMetric.Numeric && !valueCounts.isNumeric ? fallbackMetric : metric;
  stats[FeatureStat.HasSymbol] = valueCounts.hasSymbol ? 1 : 0;
  stats[FeatureStat.ValueCount] = valueCounts.valueCount;
  stats[FeatureStat.Min] = valueCounts.isNumeric ? examples.numbers[valueCounts.codes[0]] : 0;
  stats[FeatureStat.Range] = computeValueRange(valueCounts, examples.numbers);
  if (leaveOneOutStats) computeLeaveOneOutWeights(examples, column, table, weighting, leaveOneOutStats);
  resetArena(mark);
}
