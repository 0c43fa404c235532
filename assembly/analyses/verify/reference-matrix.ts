// The similarity of a passage to each reference text, over each round's subset of the features.
//
// Every matrix has one column per reference text, so that SIMD lanes hold different texts. A passage lacks most
// features, so the sums for a passage with no features are computed once, and each passage corrects them for the
// features it has.
import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { BATCH_CELLS, runInBatches } from "../../matrix/batches";
import { SparseRows } from "../../matrix/sparse-rows";
import { Vectors } from "../../measures/vectors/vectors";
import { convertBinsToSubsets } from "./feature-subsets";

/** The similarity measure of the impostors method. */
export const enum ImpostorMeasure {
  Cosine,
  Burrows,
  MinMax,
}

/** A subset sum that should be 0 has a rounding error below this. Nonzero sums are far above it. */
const ZERO_TOLERANCE: f64 = 1e-11;

@unmanaged
export class ReferenceMatrix {
  measure: ImpostorMeasure;
  textCount: u32;
  /** At least one padding column follows the texts. */
  stride: u32;
  subsetCount: u32;
  featureBins: Ptr<u32>;
  absentValues: Ptr<f64>;
  /** A row per feature. */
  values: Ptr<f64>;
  /** A row per bin: the sums for a passage with no features. */
  baselineSums: Ptr<f64>;
  /** A row per subset: for cosine 1 / each text's norm, and for min-max the sum of its values. */
  selfSums: Ptr<f64>;
  /**
   * A row per subset, with capacity for a row per bin. Greater is more similar. Each row is meaningful only up to an
   * increasing linear map.
   */
  similarities: Ptr<f64>;

  @inline get binCellCount(): u32 {
    return 2 * this.subsetCount * this.stride;
  }
}

function computeTerm(measure: ImpostorMeasure, a: v128, b: v128): v128 {
  if (measure == ImpostorMeasure.Cosine) return f64x2.mul(a, b);
  return measure == ImpostorMeasure.Burrows ? f64x2.neg(f64x2.abs(f64x2.sub(a, b))) : f64x2.pmin(a, b);
}

function fillAbsentValues(references: ReferenceMatrix, column: u32): void {
  const referenceValues = references.values.offsetBy(column * references.stride);
  const absent = references.absentValues[column];
  for (let text: u32 = 0; text < references.textCount; text++) referenceValues[text] = absent;
}

function scatterText(references: ReferenceMatrix, rows: SparseRows, text: u32): void {
  for (let cell = rows.rowStarts[text], end = rows.rowStarts[text + 1]; cell < end; cell++) {
    references.values[rows.columns[cell] * references.stride + text] = rows.values[cell];
  }
}

function accumulateColumn(references: ReferenceMatrix, column: u32): void {
  const measure = references.measure;
  const referenceValues = references.values.offsetBy(column * references.stride);
  const baselineSums = references.baselineSums.offsetBy(references.featureBins[column] * references.stride);
  const selfSums = references.selfSums.offsetBy(references.featureBins[column] * references.stride);
  const absent = f64x2.splat(references.absentValues[column]);
  // No frequency exceeds 1, so the minima with a padding column of ones sum the passage's values.
  if (measure == ImpostorMeasure.MinMax) referenceValues[references.textCount] = 1;
  for (let index: u32 = 0, stride = references.stride; index < stride; index += 2) {
    const b = referenceValues.loadVector(index);
    baselineSums.storeVector(
      index,
      f64x2.add(baselineSums.loadVector(index), inline.always(computeTerm(measure, absent, b))),
    );
    selfSums.storeVector(index, f64x2.add(selfSums.loadVector(index), inline.always(computeTerm(measure, b, b))));
  }
}

/**
 * Returns the reference texts laid out for `computePassageSimilarities`. `featureBins` assigns each feature to one of 2
 * × `subsetCount` bins, and `subsetCount` is a power of two. `vectors` holds frequencies for min-max, and otherwise
 * z-scores.
 */
export function createReferenceMatrix(
  vectors: Vectors,
  measure: ImpostorMeasure,
  subsetCount: u32,
  featureBins: Ptr<u32>,
): ReferenceMatrix {
  if (!ASC_NO_ASSERT) {
    assert(popcnt(subsetCount) == 1, "subsetCount must be a power of two");
    assert(
      areAllBelow(featureBins, vectors.rows.columnCount, 2 * subsetCount),
      "every bin must be below 2 × subsetCount",
    );
  }
  const references = createStruct<ReferenceMatrix>();
  const columnCount = vectors.rows.columnCount;
  const textCount = vectors.rows.rowCount;
  const stride = (textCount + 2) & ~1;
  references.measure = measure;
  references.textCount = textCount;
  references.stride = stride;
  references.subsetCount = subsetCount;
  references.featureBins = featureBins;
  references.absentValues = vectors.absentValues;
  references.values = allocateZeroedArray<f64>(<u64>columnCount * stride);
  references.baselineSums = allocateZeroedArray<f64>(references.binCellCount);
  references.selfSums = allocateZeroedArray<f64>(references.binCellCount);
  references.similarities = allocateArray<f64>(references.binCellCount);

  const batchSize = 1 + BATCH_CELLS / stride;
  runInBatches(
    columnCount,
    batchSize,
    references,
    0,
    0,
    (startColumn: u32, endColumn: u32, references: ReferenceMatrix): void => {
      for (let column = startColumn; column < endColumn; column++) fillAbsentValues(references, column);
    },
  );
  for (let text: u32 = 0; text < textCount; text++) scatterText(references, vectors.rows, text);
  runInBatches(
    columnCount,
    batchSize,
    references,
    0,
    0,
    (startColumn: u32, endColumn: u32, references: ReferenceMatrix): void => {
      for (let column = startColumn; column < endColumn; column++) accumulateColumn(references, column);
    },
  );
  convertBinsToSubsets(references.selfSums, subsetCount, stride);
  for (let index: u32 = 0; measure == ImpostorMeasure.Cosine && index < subsetCount * stride; index++) {
    references.selfSums[index] = references.selfSums[index] > ZERO_TOLERANCE ? 1 / sqrt(references.selfSums[index]) : 0;
  }
  return references;
}

function addPassageCells(references: ReferenceMatrix, passages: Vectors, row: u32, measure: ImpostorMeasure): void {
  const rows = passages.rows;
  const stride = references.stride;
  for (let cell = rows.rowStarts[row], end = rows.rowStarts[row + 1]; cell < end; cell++) {
    const column = rows.columns[cell];
    const referenceValues = references.values.offsetBy(column * stride);
    const sums = references.similarities.offsetBy(references.featureBins[column] * stride);
    const value = f64x2.splat(rows.values[cell]);
    const absent = f64x2.splat(references.absentValues[column]);
    const shiftedValue = f64x2.sub(value, absent);
    for (let index: u32 = 0; index < stride; index += 2) {
      const b = referenceValues.loadVector(index);
      const correction =
        measure == ImpostorMeasure.Burrows
          ? f64x2.sub(inline.always(computeTerm(measure, value, b)), inline.always(computeTerm(measure, absent, b)))
          : inline.always(computeTerm(measure, shiftedValue, b));
      sums.storeVector(index, f64x2.add(sums.loadVector(index), correction));
    }
  }
}

/**
 * Computes the similarity of row `passage` of `passages` to each reference text in each feature subset, and stores it
 * in `references` for `scoreImpostorRounds`. `passages` must be scaled like the reference texts.
 */
export function computePassageSimilarities(references: ReferenceMatrix, passages: Vectors, passage: u32): void {
  if (!ASC_NO_ASSERT) assert(passage < passages.rows.rowCount, "passage must be below the number of passages");
  const similarities = references.similarities;
  const selfSums = references.selfSums;
  const stride = references.stride;
  const cellCount = references.subsetCount * stride;
  similarities.copyFrom(references.baselineSums, references.binCellCount);
  if (references.measure == ImpostorMeasure.MinMax)
    inline.always(addPassageCells(references, passages, passage, ImpostorMeasure.MinMax));
  else if (references.measure == ImpostorMeasure.Burrows)
    inline.always(addPassageCells(references, passages, passage, ImpostorMeasure.Burrows));
  else inline.always(addPassageCells(references, passages, passage, ImpostorMeasure.Cosine));
  convertBinsToSubsets(similarities, references.subsetCount, stride);

  if (references.measure == ImpostorMeasure.Cosine) {
    for (let index: u32 = 0; index < cellCount; index += 2)
      similarities.storeVector(index, f64x2.mul(similarities.loadVector(index), selfSums.loadVector(index)));
  } else if (references.measure == ImpostorMeasure.MinMax) {
    for (let rowStart: u32 = 0; rowStart < cellCount; rowStart += stride) {
      const passageSum = similarities[rowStart + references.textCount];
      for (let index = rowStart; index < rowStart + references.textCount; index++) {
        similarities[index] =
          similarities[index] > ZERO_TOLERANCE
            ? similarities[index] / (passageSum + selfSums[index] - similarities[index])
            : 0;
      }
    }
  }
}

/** Replaces `computePassageSimilarities` for any other measure. `distances` has a row per round, with a value per text. */
export function setPassageDistances(references: ReferenceMatrix, distances: Ptr<f64>, roundCount: u32): void {
  const textCount = references.textCount;
  for (let round: u32 = 0; round < roundCount; round++) {
    for (let text: u32 = 0; text < textCount; text++)
      references.similarities[round * references.stride + text] = -distances[round * textCount + text];
  }
}
