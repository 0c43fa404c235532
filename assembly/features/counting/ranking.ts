import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { StringTable } from "../tokenization/string-table";
import { decodeFeatureNames, FeatureNameDecoder } from "./ngrams";

/** The score of a feature that must not be ranked. */
export const EXCLUDED: f64 = -Infinity;

/** A feature being sorted. The first 12 bytes of its name, `prefix` and `infix`, break nearly every tie. */
@unmanaged
class SortEntry {
  prefix: u64;
  /** Increases as the score decreases. With `prefix`, it forms one little-endian key of KEY_BYTES. */
  scoreKey: u64;
  infix: u32;
  candidateIndex: u32;
}

const KEY_BYTES: u32 = 16;

function computeScoreKey(score: f64): u64 {
  const bits = reinterpret<i64>(score + 0);
  return ~(bits ^ ((bits >> 63) | i64.MIN_VALUE));
}

function copyEntry(target: SortEntry, source: SortEntry): void {
  v128.store(changetype<usize>(target), v128.load(changetype<usize>(source)));
  store<u64>(changetype<usize>(target), load<u64>(changetype<usize>(source), 16), 16);
}

function getEntry(entries: usize, index: u32): SortEntry {
  return changetype<SortEntry>(entries + index * offsetof<SortEntry>());
}

/** Scores are binned by sign, exponent and four mantissa bits, so that each count up to 32 has its own bin. */
const BIN_BITS: u32 = 13;

function computeBin(score: f64): u32 {
  const bits = reinterpret<i32>(f32(score) + 0);
  return u32(bits ^ ((bits >> 31) | i32.MIN_VALUE)) >> (32 - BIN_BITS);
}

/**
 * Returns a threshold that the `maxCount` highest scores reach and few others do, from a histogram of `scores`. Returns
 * −Infinity if `maxCount` ≥ `featureCount`.
 */
export function computeTopKThreshold(scores: Ptr<f64>, featureCount: u32, maxCount: u32): f64 {
  if (maxCount >= featureCount) return EXCLUDED;
  const mark = getArenaMark();
  const binSizes = allocateZeroedArray<u32>(1 << BIN_BITS);
  const binMinima = allocateArray<f64>(1 << BIN_BITS);
  for (let id: u32 = 0; id < featureCount; id++) {
    const bin = inline.always(computeBin(scores[id]));
    if (binSizes[bin]++ == 0 || scores[id] < binMinima[bin]) binMinima[bin] = scores[id];
  }
  let bin: u32 = 1 << BIN_BITS;
  for (let selectedCount: u32 = 0; selectedCount < max<u32>(maxCount, 1);) selectedCount += binSizes[--bin];
  const threshold = binMinima[bin];
  resetArena(mark);
  return threshold;
}

/** Returns eight bytes of a string from `offset` on, zero-padded, as an integer that sorts in the same order. */
function loadNameKey(strings: StringTable, index: u32, offset: u32): u64 {
  const byteLength = strings.getByteLength(index);
  if (byteLength <= offset) return 0;
  const bytes = bswap(load<u64>(strings.getStart(index) + offset));
  return byteLength - offset >= 8 ? bytes : bytes & ~(u64.MAX_VALUE >> ((<u64>(byteLength - offset)) << 3));
}

/** Compares by UTF-8 bytes, which is code point order. */
function isNameBefore(strings: StringTable, a: u32, b: u32): bool {
  const commonLength = min(strings.getByteLength(a), strings.getByteLength(b));
  const order = memory.compare(strings.getStart(a), strings.getStart(b), commonLength);
  return order != 0 ? order < 0 : strings.getByteLength(a) < strings.getByteLength(b);
}

/** Compares two entries that have the same key. */
function isEntryBefore(a: SortEntry, b: SortEntry, names: StringTable): bool {
  return a.infix != b.infix ? a.infix < b.infix : isNameBefore(names, a.candidateIndex, b.candidateIndex);
}

/** Merges the sorted ranges [`start`, `middle`) and [`middle`, `end`) of `source` into `target`. */
function mergeEntries(source: usize, target: usize, start: u32, middle: u32, end: u32, names: StringTable): void {
  let left = start;
  let right = middle;
  for (let index = start; index < end; index++) {
    const takesRight =
      left == middle ||
      (right < end && inline.always(isEntryBefore(getEntry(source, right), getEntry(source, left), names)));
    inline.always(copyEntry(getEntry(target, index), getEntry(source, select(right, left, takesRight))));
    right += u32(takesRight);
    left += u32(!takesRight);
  }
}

/** Sorts the range [`start`, `end`) into `target`. Both arrays must hold the same entries in that range. */
function mergeSortEntries(source: usize, target: usize, start: u32, end: u32, names: StringTable): void {
  if (end - start < 2) return;
  const middle = start + ((end - start) >> 1);
  mergeSortEntries(target, source, start, middle, names);
  mergeSortEntries(target, source, middle, end, names);
  mergeEntries(source, target, start, middle, end, names);
}

/**
 * Runs one pass of an LSD radix sort, on byte `byteIndex` of the keys. Returns false, and moves nothing, if that byte
 * is the same in all keys.
 *
 * @internal
 */
export function runRadixSortPass(
  source: usize,
  target: usize,
  entryCount: u32,
  byteIndex: u32,
  bucketStarts: Ptr<u32>,
): bool {
  bucketStarts.clear(256);
  for (let index: u32 = 0; index < entryCount; index++)
    bucketStarts[load<u8>(changetype<usize>(getEntry(source + byteIndex, index)))]++;
  if (bucketStarts[load<u8>(source + byteIndex)] == entryCount) return false;
  for (let value: u32 = 0, start: u32 = 0; value < 256; value++) {
    const bucketSize = bucketStarts[value];
    bucketStarts[value] = start;
    start += bucketSize;
  }
  for (let index: u32 = 0; index < entryCount; index++) {
    const entry = getEntry(source, index);
    inline.always(copyEntry(getEntry(target, bucketStarts[load<u8>(changetype<usize>(entry) + byteIndex)]++), entry));
  }
  return true;
}

/** Radix-sorts by key, then merge-sorts each run of equal keys by name. Returns the address of the sorted entries. */
function sortEntries(entries: usize, entryCount: u32, names: StringTable): usize {
  const bucketStarts = allocateArray<u32>(256);
  let scratch = allocateArray<u8>(<u64>entryCount * offsetof<SortEntry>()).address;
  for (let byteIndex: u32 = 0; byteIndex < KEY_BYTES; byteIndex++) {
    if (!runRadixSortPass(entries, scratch, entryCount, byteIndex, bucketStarts)) continue;
    const sorted = scratch;
    scratch = entries;
    entries = sorted;
  }
  memory.copy(scratch, entries, entryCount * offsetof<SortEntry>());
  for (let start: u32 = 0, end: u32 = 1; start < entryCount; start = end++) {
    const firstEntry = getEntry(entries, start);
    while (
      end < entryCount &&
      getEntry(entries, end).prefix == firstEntry.prefix &&
      getEntry(entries, end).scoreKey == firstEntry.scoreKey
    )
      end++;
    if (end - start > 1) mergeSortEntries(scratch, entries, start, end, names);
  }
  return entries;
}

/**
 * Writes to `rankedIds` the ids of the `maxCount` best features, by descending score and then by name in code point
 * order. Returns the number written. Only the candidates that reach `computeTopKThreshold` are decoded and sorted.
 */
export function rankFeatures(
  scores: Ptr<f64>,
  featureCount: u32,
  maxCount: u32,
  decoder: FeatureNameDecoder,
  rankedIds: Ptr<u32>,
): u32 {
  const mark = getArenaMark();
  const threshold = max(computeTopKThreshold(scores, featureCount, maxCount), -f64.MAX_VALUE);
  const candidates = allocateArray<u32>(featureCount + 1);
  let candidateCount: u32 = 0;
  for (let id: u32 = 0; id < featureCount; id++) {
    candidates[candidateCount] = id;
    candidateCount += u32(scores[id] >= threshold);
  }
  const names = decodeFeatureNames(decoder, candidates, candidateCount);
  const entries = allocateArray<u8>(<u64>candidateCount * offsetof<SortEntry>()).address;
  for (let candidateIndex: u32 = 0; candidateIndex < candidateCount; candidateIndex++) {
    const entry = getEntry(entries, candidateIndex);
    entry.scoreKey = computeScoreKey(scores[candidates[candidateIndex]]);
    entry.prefix = loadNameKey(names, candidateIndex, 0);
    entry.infix = <u32>(loadNameKey(names, candidateIndex, 8) >> 32);
    entry.candidateIndex = candidateIndex;
  }
  const sorted = sortEntries(entries, candidateCount, names);
  const rankedCount = min(candidateCount, maxCount);
  for (let rank: u32 = 0; rank < rankedCount; rank++)
    rankedIds[rank] = candidates[getEntry(sorted, rank).candidateIndex];
  resetArena(mark);
  return rankedCount;
}

/** Sets to EXCLUDED (−Infinity) the score of each feature whose entry in `values` is below `minValue`. */
export function excludeFeaturesBelow(scores: Ptr<f64>, featureCount: u32, values: Ptr<f64>, minValue: f64): void {
  for (let id: u32 = 0; id < featureCount; id++) scores[id] = select(EXCLUDED, scores[id], values[id] < minValue);
}

/** Sets `ranks[rankedIds[r]]` to r, and the other entries of `ranks` to −1. */
export function invertRanking(rankedIds: Ptr<u32>, rankedCount: u32, ranks: Ptr<i32>, featureCount: u32): void {
  if (!ASC_NO_ASSERT) {
    assert(areAllBelow(rankedIds, rankedCount, featureCount), "every id in rankedIds must be below featureCount");
  }
  memory.fill(ranks.address, 0xff, usize(featureCount) << 2);
  for (let rank: u32 = 0; rank < rankedCount; rank++) ranks[rankedIds[rank]] = rank;
}
