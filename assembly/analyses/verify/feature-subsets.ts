// Sums over many random 50% subsets of the features, for little more than the cost of one sum over all features.
//
// The features are assigned at random to 2 × `subsetCount` bins, and bin b is paired with bin `subsetCount` + b. Subset
// r takes the first bin of the pair where the Hadamard matrix has +1 in row r and column b, and the second where it has
// −1. Each subset is then a random half of the features, and any two overlap by half, as independent draws do on
// average. These are the balanced half-samples of survey statistics, and one Walsh–Hadamard transform gives all their
// sums.
import { allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { addScaledVector } from "../../matrix/dense";

/** This many columns stay in the cache through all passes of the transform. */
const STRIP_COLUMNS: u32 = 256;

/** Replaces two rows by their sum and their difference. */
function applyButterfly(upper: Ptr<f64>, lower: Ptr<f64>, length: u32): void {
  for (let index: u32 = 0; index < length; index += 2) {
    const a = upper.loadVector(index);
    const b = lower.loadVector(index);
    upper.storeVector(index, f64x2.add(a, b));
    lower.storeVector(index, f64x2.sub(a, b));
  }
}

/** Runs `convertBinsToSubsets` on the first `columnCount` columns. */
function transformStrip(sums: Ptr<f64>, subsetCount: u32, stride: u32, columnCount: u32): void {
  const mark = getArenaMark();
  const end = subsetCount * stride;
  const differences = sums.offsetBy(end);
  const totals = allocateZeroedArray<f64>(columnCount);
  for (let rowStart: u32 = 0; rowStart < end; rowStart += stride) {
    applyButterfly(sums.offsetBy(rowStart), differences.offsetBy(rowStart), columnCount);
    addScaledVector(totals, sums.offsetBy(rowStart), 1, columnCount);
  }
  for (let span = stride; span < end; span *= 2) {
    for (let groupStart: u32 = 0; groupStart < end; groupStart += 2 * span) {
      for (let rowStart = groupStart; rowStart < groupStart + span; rowStart += stride)
        applyButterfly(differences.offsetBy(rowStart), differences.offsetBy(rowStart + span), columnCount);
    }
  }
  const half = f64x2.splat(0.5);
  for (let rowStart: u32 = 0; rowStart < end; rowStart += stride) {
    for (let index: u32 = 0; index < columnCount; index += 2) {
      sums.storeVector(
        rowStart + index,
        f64x2.mul(f64x2.add(totals.loadVector(index), differences.loadVector(rowStart + index)), half),
      );
    }
  }
  resetArena(mark);
}

/**
 * Converts 2 × `subsetCount` rows of sums by bin, in place, to `subsetCount` rows of sums by subset. `subsetCount` is a
 * power of two, and `stride` is even.
 */
export function convertBinsToSubsets(sums: Ptr<f64>, subsetCount: u32, stride: u32): void {
  for (let firstColumn: u32 = 0; firstColumn < stride; firstColumn += STRIP_COLUMNS)
    transformStrip(sums.offsetBy(firstColumn), subsetCount, stride, min(STRIP_COLUMNS, stride - firstColumn));
}
