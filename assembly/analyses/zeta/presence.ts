// Counts the slices that contain each word. `lastStamps` holds, for each word, the stamp of the last slice that
// contained it, so nothing is cleared between slices. Each slice needs a unique nonzero `stamp`.
import { Ptr } from "../../engine/pointer";

/** Whether a word is a Zeta marker. `countZetaMarkers` relies on each kind having its own bit. */
export const enum MarkerKind {
  None = 0,
  Preferred = 1,
  Avoided = 2,
}

/** The fields that `countZetaMarkers` writes for a slice. */
export const enum MarkerCount {
  Distinct,
  Preferred,
  Avoided,
  /** The number of fields. */
  Length,
}

/** The rows of the counts that `computeZetaScores` reads, each with one entry per word. */
export const enum ZetaCountRow {
  /** The number of primary slices that contain the word. */
  PrimarySlices,
  /** The number of secondary slices that contain the word. */
  SecondarySlices,
  Occurrences,
  /** The number of rows. */
  Length,
}

/** Adds 1 to `sliceCounts` for each distinct word in `tokens`. `stamp` must be nonzero and unique to the slice. */
export function countSlicePresence(
  tokens: Ptr<u32>,
  tokenCount: u32,
  stamp: u32,
  lastStamps: Ptr<u32>,
  sliceCounts: Ptr<u32>,
): void {
  if (!ASC_NO_ASSERT) assert(stamp != 0, "stamp must not be 0");
  for (let index: u32 = 0; index < tokenCount; index++) {
    const word = tokens[index];
    sliceCounts[word] += u32(lastStamps[word] != stamp);
    lastStamps[word] = stamp;
  }
}

/** Adds 1 to `occurrenceCounts` for each of `tokens`. */
export function countWordOccurrences(tokens: Ptr<u32>, tokenCount: u32, occurrenceCounts: Ptr<u32>): void {
  for (let index: u32 = 0; index < tokenCount; index++) occurrenceCounts[tokens[index]] += 1;
}

/** Adds `addends` to `sums`, element by element. */
export function addCountArrays(sums: Ptr<u32>, addends: Ptr<u32>, length: u32): void {
  for (let index: u32 = 0; index < length; index++) sums[index] += addends[index];
}

/**
 * Writes to `output`, indexed by `MarkerCount`, the number of distinct words in `tokens` and how many of them are
 * preferred and avoided. `markerKinds` has a `MarkerKind` per word. `stamp` must be nonzero and unique to the slice.
 */
export function countZetaMarkers(
  tokens: Ptr<u32>,
  tokenCount: u32,
  stamp: u32,
  lastStamps: Ptr<u32>,
  markerKinds: Ptr<u8>,
  output: Ptr<u32>,
): void {
  if (!ASC_NO_ASSERT) assert(stamp != 0, "stamp must not be 0");
  let distinctCount: u32 = 0;
  let preferredCount: u32 = 0;
  let avoidedCount: u32 = 0;
  for (let index: u32 = 0; index < tokenCount; index++) {
    const word = tokens[index];
    const isNew = u32(lastStamps[word] != stamp);
    const kind = <u32>markerKinds[word];
    lastStamps[word] = stamp;
    distinctCount += isNew;
    preferredCount += isNew & kind;
    avoidedCount += isNew & (kind >> 1);
  }
  output[MarkerCount.Distinct] = distinctCount;
  output[MarkerCount.Preferred] = preferredCount;
  output[MarkerCount.Avoided] = avoidedCount;
}

/**
 * Writes the distinct markers in `tokens` to `wordIds` and their occurrences to `counts`, and returns their number.
 * `scratchCounts` has a zero per word, before and after. `wordIds` needs capacity for one more than the distinct words.
 */
export function countMarkerOccurrences(
  tokens: Ptr<u32>,
  tokenCount: u32,
  markerKinds: Ptr<u8>,
  scratchCounts: Ptr<u32>,
  wordIds: Ptr<u32>,
  counts: Ptr<u32>,
): u32 {
  let distinctCount: u32 = 0;
  for (let index: u32 = 0; index < tokenCount; index++) {
    const word = tokens[index];
    const count = scratchCounts[word];
    wordIds[distinctCount] = word;
    distinctCount += u32(count == 0);
    scratchCounts[word] = count + 1;
  }
  let markerCount: u32 = 0;
  for (let index: u32 = 0; index < distinctCount; index++) {
    const word = wordIds[index];
    wordIds[markerCount] = word;
    counts[markerCount] = scratchCounts[word];
    markerCount += u32(markerKinds[word] != MarkerKind.None);
    scratchCounts[word] = 0;
  }
  return markerCount;
}

/**
 * Writes Craig's and Eder's Zeta for each word. `counts` has one row of `typeCount` entries per `ZetaCountRow`. A word
 * with fewer than `minCount` occurrences scores 0.
 */
export function computeZetaScores(
  counts: Ptr<u32>,
  typeCount: u32,
  primarySliceCount: f64,
  secondarySliceCount: f64,
  minCount: u32,
  craigScores: Ptr<f64>,
  ederScores: Ptr<f64>,
): void {
  for (let word: u32 = 0; word < typeCount; word++) {
    // Over a common denominator the proportions are integers, so equal scores are bit-identical.
    const p = <f64>counts[ZetaCountRow.PrimarySlices * typeCount + word] * secondarySliceCount;
    const q = <f64>counts[ZetaCountRow.SecondarySlices * typeCount + word] * primarySliceCount;
    const isScored = counts[ZetaCountRow.Occurrences * typeCount + word] >= minCount && p != q;
    craigScores[word] = isScored ? (p - q) / (primarySliceCount * secondarySliceCount) : 0;
    ederScores[word] = isScored ? (p - q) / (p + q) : 0;
  }
}
