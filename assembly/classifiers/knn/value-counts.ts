import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { sortByKey } from "../../matrix/sort";
import { EPSILON, KnnExamples, NONE } from "./examples";

/**
 * How often each value of one feature occurs with each class in training, in CSR form. Value v has the pairs from
 * `starts[v]` up to `starts[v + 1]`, each a class and a count, with classes ascending. Numeric values are in ascending
 * order, and symbols in order of first appearance.
 */
@unmanaged
export class ValueCounts {
  /** The number of distinct values. */
  valueCount: u32;
  isNumeric: bool;
  hasSymbol: bool;
  codes: Ptr<u32>;
  totals: Ptr<u32>;
  starts: Ptr<u32>;
  classes: Ptr<u32>;
  counts: Ptr<u32>;

  findPair(value: u32, label: u32): u32 {
    let pair = this.starts[value];
    while (this.classes[pair] != label) pair++;
    return pair;
  }

  /** Removes a row (`delta` = −1) or restores it (1). */
  @inline adjustCount(value: u32, pair: u32, delta: i32): void {
    this.totals[value] += delta;
    this.counts[pair] += delta;
  }
}

/**
 * Lists the distinct codes of a column. Sorts them numerically if `prefersNumeric` and they are non-constant numbers.
 */
function listDistinctValues(
  valueCounts: ValueCounts,
  examples: KnnExamples,
  columnCodes: Ptr<u32>,
  prefersNumeric: bool,
): void {
  const codes = (valueCounts.codes = allocateArray<u32>(examples.trainingRowCount));
  const numbers = examples.numbers;
  let minValue = Infinity;
  let maxValue = -Infinity;
  for (let row: u32 = 0; row < examples.trainingRowCount; row++) {
    const code = columnCodes[row];
    if (examples.valueIndices[code] != 0) continue;
    codes[valueCounts.valueCount++] = code;
    examples.valueIndices[code] = valueCounts.valueCount;
    minValue = min(minValue, numbers[code]);
    maxValue = max(maxValue, numbers[code]);
  }
  valueCounts.hasSymbol = isNaN(minValue);
  valueCounts.isNumeric = prefersNumeric && maxValue - minValue >= EPSILON;
  if (!valueCounts.isNumeric) return;
  sortByKey(codes, valueCounts.valueCount, numbers);
  for (let value: u32 = 0; value < valueCounts.valueCount; value++) examples.valueIndices[codes[value]] = value + 1;
}

/** Call this at most once for each column of `examples`, because it fills `examples.valueIndices`. */
export function countColumnValues(examples: KnnExamples, column: u32, prefersNumeric: bool): ValueCounts {
  const rowCount = examples.trainingRowCount;
  const valueIndices = examples.valueIndices;
  const valueCounts = createStruct<ValueCounts>();
  const columnCodes = allocateArray<u32>(rowCount);
  for (let row: u32 = 0; row < rowCount; row++) columnCodes[row] = examples.getRow(row)[column];
  listDistinctValues(valueCounts, examples, columnCodes, prefersNumeric);

  // A counting sort by value, of rows that are in class order already.
  const totals = (valueCounts.totals = allocateZeroedArray<u32>(valueCounts.valueCount));
  const cursors = allocateZeroedArray<u32>(valueCounts.valueCount);
  const classes = (valueCounts.classes = allocateArray<u32>(rowCount));
  for (let row: u32 = 0; row < rowCount; row++) totals[valueIndices[columnCodes[row]] - 1] += 1;
  for (let value: u32 = 1; value < valueCounts.valueCount; value++)
    cursors[value] = cursors[value - 1] + totals[value - 1];
  for (let index: u32 = 0; index < rowCount; index++) {
    const row = examples.rowsByClass[index];
    const value = valueIndices[columnCodes[row]] - 1;
    classes[cursors[value]] = examples.classes[row];
    cursors[value] += 1;
  }

  const counts = (valueCounts.counts = allocateZeroedArray<u32>(rowCount));
  valueCounts.starts = allocateArray<u32>(valueCounts.valueCount + 1);
  let pairCount: u32 = 0;
  for (let value: u32 = 0, index: u32 = 0; value < valueCounts.valueCount; value++) {
    valueCounts.starts[value] = pairCount;
    for (let previousClass = NONE; index < cursors[value]; index++) {
      if (classes[index] != previousClass) classes[pairCount++] = previousClass = classes[index];
      counts[pairCount - 1] += 1;
    }
  }
  valueCounts.starts[valueCounts.valueCount] = pairCount;
  return valueCounts;
}

/** Returns half the Manhattan distance between the class distributions of two values (MVDM, Cost and Salzberg 1993). */
export function computeValueDifference(valueCounts: ValueCounts, a: u32, b: u32): f64 {
  let left = valueCounts.starts[a];
  let right = valueCounts.starts[b];
  let sum = 0.0;
  while (left < valueCounts.starts[a + 1] || right < valueCounts.starts[b + 1]) {
    const leftClass = left < valueCounts.starts[a + 1] ? valueCounts.classes[left] : NONE;
    const rightClass = right < valueCounts.starts[b + 1] ? valueCounts.classes[right] : NONE;
    const p = leftClass <= rightClass ? <f64>valueCounts.counts[left++] / valueCounts.totals[a] : 0;
    const q = rightClass <= leftClass ? <f64>valueCounts.counts[right++] / valueCounts.totals[b] : 0;
    sum += abs(p - q);
  }
  return sum / 2;
}
