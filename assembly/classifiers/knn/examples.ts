import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";

/** Distances and votes that differ by less than this are equal. */
export const EPSILON = f64.EPSILON;
export const NONE = u32.MAX_VALUE;

/** TiMBL's metrics I, O, M, N, E, C and D. From `Numeric` on, values are read as numbers. */
export enum KnnMetric {
  Ignored,
  Overlap,
  ValueDifference,
  Numeric,
  RootOfSquares,
  Cosine,
  Dot,
}

/** Rows of dictionary codes: first `trainingRowCount` training rows, which have classes, then the test rows. */
@unmanaged
export class KnnExamples {
  trainingRowCount: u32;
  columnCount: u32;
  codes: Ptr<u32>;
  /** By code: the value as a number, or NaN. */
  numbers: Ptr<f64>;
  codeCount: u32;
  classes: Ptr<u32>;
  classCount: u32;
  classSizes: Ptr<u32>;
  /** The training rows, grouped by class. */
  rowsByClass: Ptr<u32>;
  /** By code: its index among the values of its column, plus 1. Filled by `countColumnValues`. */
  valueIndices: Ptr<u32>;

  @inline getRow(index: u32): Ptr<u32> {
    return this.codes.offsetBy(index * this.columnCount);
  }
}

/**
 * Returns a data set that refers to the given arrays without copying. `codes` has the training rows and then the test
 * rows, `numbers` has the numeric value of each code, and `classes` has the class of each training row.
 */
export function createKnnExamples(
  trainingRowCount: u32,
  columnCount: u32,
  codes: Ptr<u32>,
  numbers: Ptr<f64>,
  codeCount: u32,
  classes: Ptr<u32>,
  classCount: u32,
): KnnExamples {
  if (!ASC_NO_ASSERT) {
    assert(areAllBelow(classes, trainingRowCount, classCount), "every class must be below classCount");
  }
  const examples = createStruct<KnnExamples>();
  examples.trainingRowCount = trainingRowCount;
  examples.columnCount = columnCount;
  examples.codes = codes;
  examples.numbers = numbers;
  examples.codeCount = codeCount;
  examples.classes = classes;
  examples.classCount = classCount;
  examples.valueIndices = allocateZeroedArray<u32>(codeCount);

  const classSizes = (examples.classSizes = allocateZeroedArray<u32>(classCount));
  const cursors = allocateZeroedArray<u32>(classCount);
  examples.rowsByClass = allocateArray<u32>(trainingRowCount);
  for (let row: u32 = 0; row < trainingRowCount; row++) classSizes[classes[row]] += 1;
  for (let label: u32 = 1; label < classCount; label++) cursors[label] = cursors[label - 1] + classSizes[label - 1];
  for (let row: u32 = 0; row < trainingRowCount; row++) {
    examples.rowsByClass[cursors[classes[row]]] = row;
    cursors[classes[row]] += 1;
  }
  return examples;
}
