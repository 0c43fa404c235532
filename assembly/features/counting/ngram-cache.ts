// A direct-mapped cache in front of the bigram, trigram and fourgram tables, for symbols that fit in a byte, such as
// the letters of an alphabet. One lookup of a window of four symbols gives the ids of all three n-grams that end with
// it.
//
//   entry:  | window, bitwise inverted: 4 | bigram id: 4 | trigram id: 4 | fourgram id: 4 |
import { allocateArray, allocatePrefaultedArray, createStruct } from "../../engine/arena";
import { areAllBelow, Ptr } from "../../engine/pointer";
import { getSetBitPositions, interleaveHigh, interleaveLow } from "../../engine/simd";
import { extendNgrams, internPairs, NgramTable } from "./ngrams";

/** An NgramCache supports at most this many distinct symbols. */
export const MAX_CACHED_SYMBOL_COUNT: u32 = 255;
/** An NgramCache covers the tables of the n-grams from length 2 up to and including this length. */
export const MAX_CACHED_NGRAM_LENGTH: u32 = 4;

const CACHE_BITS: u32 = 16;
/** This many windows are looked up before the misses are inserted. */
const BATCH_SIZE: u32 = 512;
const MULTIPLIER: u32 = 0x9e3779b1;

@unmanaged
export class NgramCache {
  bigrams: NgramTable;
  trigrams: NgramTable;
  fourgrams: NgramTable;
  entries: Ptr<v128>;
  /** The indices of a batch's misses. `scratch` holds three arrays of BATCH_SIZE. */
  missIndices: Ptr<u16>;
  scratch: Ptr<u32>;
}

/**
 * Returns a cache in front of three n-gram tables. Every symbol must be below MAX_CACHED_SYMBOL_COUNT, so that no
 * window has the key 0 of an empty entry.
 */
export function createNgramCache(bigrams: NgramTable, trigrams: NgramTable, fourgrams: NgramTable): NgramCache {
  if (!ASC_NO_ASSERT) {
    assert(
      trigrams.prefixTable == bigrams && fourgrams.prefixTable == trigrams,
      "each table must be the prefixTable of the next",
    );
  }
  const cache = createStruct<NgramCache>();
  cache.bigrams = bigrams;
  cache.trigrams = trigrams;
  cache.fourgrams = fourgrams;
  cache.entries = allocatePrefaultedArray<v128>(1 << CACHE_BITS);
  cache.missIndices = allocateArray<u16>(BATCH_SIZE + 8);
  cache.scratch = allocateArray<u32>(3 * BATCH_SIZE);
  return cache;
}

/** Returns the keys of the four windows that start at `symbols[0]` to `symbols[3]`. */
function loadKeys(symbols: Ptr<u32>): v128 {
  const lowBytes = v128.or(symbols.loadVector(0), i32x4.shl(symbols.loadVector(1), 8));
  return v128.not(
    v128.or(lowBytes, v128.or(i32x4.shl(symbols.loadVector(2), 16), i32x4.shl(symbols.loadVector(3), 24))),
  );
}

function hashKeys(keys: v128): v128 {
  return i32x4.shr_u(i32x4.mul(keys, i32x4.splat(MULTIPLIER)), 32 - CACHE_BITS);
}

function getLatestIdsEnd(ngrams: NgramTable): Ptr<u32> {
  return ngrams.latestIds.items.offsetBy(ngrams.latestIds.length);
}

/**
 * Writes the cached ids of `windowCount` windows after each table's `latestIds`. Lists the misses, and returns their
 * count.
 */
function lookupWindows(cache: NgramCache, symbols: Ptr<u32>, windowCount: u32): u32 {
  const entries = cache.entries;
  const bigrams = getLatestIdsEnd(cache.bigrams);
  const trigrams = getLatestIdsEnd(cache.trigrams);
  const fourgrams = getLatestIdsEnd(cache.fourgrams);
  const missIndices = cache.missIndices;
  let missCount: u32 = 0;
  for (let index: u32 = 0; index < windowCount; index += 4) {
    const keys = inline.always(loadKeys(symbols.offsetBy(index)));
    const slots = inline.always(hashKeys(keys));
    const a = entries[i32x4.extract_lane(slots, 0)];
    const b = entries[i32x4.extract_lane(slots, 1)];
    const c = entries[i32x4.extract_lane(slots, 2)];
    const d = entries[i32x4.extract_lane(slots, 3)];
    bigrams.storeVector(index, interleaveHigh(interleaveLow(a, c), interleaveLow(b, d)));
    trigrams.storeVector(index, interleaveLow(interleaveHigh(a, c), interleaveHigh(b, d)));
    fourgrams.storeVector(index, interleaveHigh(interleaveHigh(a, c), interleaveHigh(b, d)));
    const laneMask = i32x4.bitmask(i32x4.eq(interleaveLow(interleaveLow(a, c), interleaveLow(b, d)), keys)) ^ 15;
    missIndices.storeVector(missCount, i16x8.add(i16x8.splat(i16(index)), getSetBitPositions(laneMask)));
    missCount += popcnt(laneMask);
  }
  while (missCount > 0 && u32(missIndices[missCount - 1]) >= windowCount) missCount--;
  return missCount;
}

/** Interns the n-grams of the missed windows, and writes their ids to the cache and after each table's `latestIds`. */
function insertWindows(cache: NgramCache, symbols: Ptr<u32>, missCount: u32): void {
  const missIndices = cache.missIndices;
  const bigrams = getLatestIdsEnd(cache.bigrams);
  const trigrams = getLatestIdsEnd(cache.trigrams);
  const fourgrams = getLatestIdsEnd(cache.fourgrams);
  // An n-gram's prefix is the (n − 1)-gram of the previous window, so shorter n-grams are interned first.
  internMissedNgrams(cache, cache.bigrams, symbols.offsetBy(2), symbols.offsetBy(3), missCount);
  internMissedNgrams(cache, cache.trigrams, bigrams.offsetBy(-1), symbols.offsetBy(3), missCount);
  internMissedNgrams(cache, cache.fourgrams, trigrams.offsetBy(-1), symbols.offsetBy(3), missCount);
  for (let index: u32 = 0; index < missCount; index++) {
    const position = u32(missIndices[index]);
    const keys = inline.always(loadKeys(symbols.offsetBy(position)));
    const slot = i32x4.extract_lane(inline.always(hashKeys(keys)), 0);
    cache.entries[slot] = i32x4(
      i32x4.extract_lane(keys, 0),
      bigrams[position],
      trigrams[position],
      fourgrams[position],
    );
  }
}

function internMissedNgrams(
  cache: NgramCache,
  ngrams: NgramTable,
  prefixes: Ptr<u32>,
  lastSymbols: Ptr<u32>,
  missCount: u32,
): void {
  const missIndices = cache.missIndices;
  const batchPrefixes = cache.scratch;
  const batchSymbols = batchPrefixes.offsetBy(BATCH_SIZE);
  const ids = batchSymbols.offsetBy(BATCH_SIZE);
  for (let index: u32 = 0; index < missCount; index++) {
    batchPrefixes[index] = prefixes[missIndices[index]];
    batchSymbols[index] = lastSymbols[missIndices[index]];
  }
  internPairs(ngrams, batchPrefixes, batchSymbols, missCount, ids);
  const latestIds = getLatestIdsEnd(ngrams);
  for (let index: u32 = 0; index < missCount; index++) latestIds[missIndices[index]] = ids[index];
}

/** Equivalent to `extendNgrams` on each of the three tables. `getLatestNgramIds` returns the results. */
export function extendCachedNgrams(cache: NgramCache, symbols: Ptr<u32>, symbolCount: u32, isContinuation: bool): void {
  if (!ASC_NO_ASSERT) {
    assert(
      areAllBelow(symbols, symbolCount, MAX_CACHED_SYMBOL_COUNT),
      "every symbol must be below MAX_CACHED_SYMBOL_COUNT",
    );
  }
  // The n-grams that end in the first three symbols may start in the previous call's symbols.
  const bigrams = extendNgrams(cache.bigrams, symbols, min(symbolCount, 3), isContinuation);
  const trigrams = extendNgrams(cache.trigrams, symbols, min(symbolCount, 3), isContinuation);
  const fourgrams = extendNgrams(cache.fourgrams, symbols, min(symbolCount, 3), isContinuation);
  if (symbolCount <= 3) return;
  bigrams.reserve(symbolCount);
  trigrams.reserve(symbolCount);
  fourgrams.reserve(symbolCount);
  for (let batchStart: u32 = 0; batchStart < symbolCount - 3; batchStart += BATCH_SIZE) {
    const batchSize = min(BATCH_SIZE, symbolCount - 3 - batchStart);
    insertWindows(cache, symbols.offsetBy(batchStart), lookupWindows(cache, symbols.offsetBy(batchStart), batchSize));
    bigrams.length += batchSize;
    trigrams.length += batchSize;
    fourgrams.length += batchSize;
  }
  cache.bigrams.carriedPrefix = symbols[symbolCount - 1];
  cache.trigrams.carriedPrefix = bigrams.items[bigrams.length - 1];
  cache.fourgrams.carriedPrefix = trigrams.items[trigrams.length - 1];
}
