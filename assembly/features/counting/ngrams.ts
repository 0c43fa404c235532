// N-grams as a trie with one hash table per level. An n-gram is a pair of an (n − 1)-gram, its prefix, and one more
// symbol, so every key is 64 bits for any n.
import { allocateArray, allocatePrefaultedArray, createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { ABSENT } from "../tokenization/lexicon";
import { createStringTable, StringTable } from "../tokenization/string-table";

const INITIAL_BITS: u32 = 12;
/** Tables below this size get a low load factor, because collisions cost them more than the extra memory does. */
const SPARSE_BITS: u32 = 18;
/** The number of bits in the u64 hit mask of `internPairs`. */
const BATCH_SIZE: u32 = 64;
const PREFIX_MULTIPLIER: u32 = 0x9e3779b1;
const SYMBOL_MULTIPLIER: u32 = 0x85ebca77;
const MULTIPLIERS = memory.data<u32>([PREFIX_MULTIPLIER, SYMBOL_MULTIPLIER]);

export function packPair(prefix: u32, lastSymbol: u32): u64 {
  return (u64(prefix) << 32) | lastSymbol;
}

/** `internPairs` computes the same hash for four pairs at once. */
function hashPair(pair: u64): u32 {
  const sum = u32(pair >> 32) * PREFIX_MULTIPLIER + u32(pair) * SYMBOL_MULTIPLIER;
  return (sum ^ (sum >> 15)) * PREFIX_MULTIPLIER;
}

/** Assigns ids to the distinct n-grams of one length, in order of first appearance. */
@unmanaged
export class NgramTable {
  /** The (n − 1)-grams, or null if the prefixes are single symbols. */
  prefixTable: NgramTable | null;
  /** By id: | prefix: 32 | last symbol: 32 | */
  pairs: List<u64>;
  /** id + 1, or 0 where empty. */
  slots: Ptr<u32>;
  bits: u32;
  /** The table grows when it holds this many n-grams. */
  resizeThreshold: u32;
  /** The n-gram ids from the last `extendNgrams`, and the prefix that the next call continues. */
  latestIds: List<u32>;
  carriedPrefix: u32;

  /** Returns the index of the slot that holds `pair`, or of the empty slot where it belongs. */
  @inline findSlot(pair: u64): u32 {
    const slots = this.slots;
    let slotIndex = inline.always(hashPair(pair)) >> (32 - this.bits);
    while (slots[slotIndex] != 0 && this.pairs.items[slots[slotIndex] - 1] != pair) {
      slotIndex = (slotIndex + 1) & ((1 << this.bits) - 1);
    }
    return slotIndex;
  }

  /** Returns the id of `pair`, or ABSENT. */
  @inline findId(pair: u64): u32 {
    return this.slots[this.findSlot(pair)] - 1;
  }

  @inline intern(pair: u64): u32 {
    const slotIndex = this.findSlot(pair);
    return this.slots[slotIndex] != 0 ? this.slots[slotIndex] - 1 : this.insert(pair, slotIndex);
  }

  insert(pair: u64, slotIndex: u32): u32 {
    this.pairs.push(pair);
    this.slots[slotIndex] = this.pairs.length;
    if (this.pairs.length >= this.resizeThreshold) this.resize(this.bits + (this.bits < 22 ? 2 : 1));
    return this.pairs.length - 1;
  }

  resize(bits: u32): void {
    const slots = (this.slots = allocatePrefaultedArray<u32>(u64(1) << bits));
    this.bits = bits;
    this.resizeThreshold = 1 << (bits - (bits < SPARSE_BITS ? 3 : 1));
    for (let id: u32 = 0; id < this.pairs.length; id++) {
      const pair = this.pairs.items[id];
      let slotIndex = inline.always(hashPair(pair)) >> (32 - bits);
      while (slots[slotIndex] != 0) slotIndex = (slotIndex + 1) & ((1 << bits) - 1);
      slots[slotIndex] = id + 1;
    }
  }
}

/** Returns an empty table of n-grams whose prefixes are in `prefixTable`, or of bigrams if that is null. */
export function createNgramTable(prefixTable: NgramTable | null): NgramTable {
  const ngrams = createStruct<NgramTable>();
  ngrams.prefixTable = prefixTable;
  ngrams.pairs = createList<u64>();
  ngrams.latestIds = createList<u32>();
  // An empty slot decodes to id −1, so the element before the first pair must be readable.
  ngrams.pairs.reserve(0);
  ngrams.resize(INITIAL_BITS);
  return ngrams;
}

/** Returns the n-grams by id, each with its prefix id in the high 32 bits and its last symbol in the low 32 bits. */
export function getNgramPairs(ngrams: NgramTable): List<u64> {
  return ngrams.pairs;
}

/** Returns the n-gram ids from the last call to `extendNgrams` or `extendCachedNgrams`. */
export function getLatestNgramIds(ngrams: NgramTable): List<u32> {
  return ngrams.latestIds;
}

/** Loads the pairs whose ids are the two u32 values at `ids`. */
function loadTwoPairs(pairs: usize, ids: usize): v128 {
  return v128.load64_lane(pairs + 8 * load<u32>(ids, 4), v128.load64_zero(pairs + 8 * load<u32>(ids)), 1);
}

/**
 * Interns each pair of `prefixes[i]` and `lastSymbols[i]`, and writes its id. May overwrite `ids` up to the next
 * multiple of four. The first three passes probe only each pair's primary slot and are branch-free, so that their cache
 * misses overlap. The last pass handles the misses.
 */
export function internPairs(
  ngrams: NgramTable,
  prefixes: Ptr<u32>,
  lastSymbols: Ptr<u32>,
  pairCount: u32,
  ids: Ptr<u32>,
): void {
  for (let batchStart: u32 = 0; batchStart < pairCount; batchStart += BATCH_SIZE) {
    const batchEnd = min(batchStart + BATCH_SIZE, pairCount);
    const prefixMultiplier = v128.load32_splat(MULTIPLIERS);
    const symbolMultiplier = v128.load32_splat(MULTIPLIERS, 4);
    const shift = 32 - ngrams.bits;
    for (let index = batchStart; index < batchEnd; index += 4) {
      const sums = i32x4.add(
        i32x4.mul(prefixes.loadVector(index), prefixMultiplier),
        i32x4.mul(lastSymbols.loadVector(index), symbolMultiplier),
      );
      ids.storeVector(index, i32x4.shr_u(i32x4.mul(v128.xor(sums, i32x4.shr_u(sums, 15)), prefixMultiplier), shift));
    }
    const slots = ngrams.slots;
    for (
      let idAddress = ids.offsetBy(batchStart).address, end = ids.offsetBy(batchEnd).address;
      idAddress < end;
      idAddress += 16
    ) {
      store<u32>(idAddress, slots[load<u32>(idAddress)] - 1);
      store<u32>(idAddress, slots[load<u32>(idAddress, 4)] - 1, 4);
      store<u32>(idAddress, slots[load<u32>(idAddress, 8)] - 1, 8);
      store<u32>(idAddress, slots[load<u32>(idAddress, 12)] - 1, 12);
    }
    const pairs = ngrams.pairs.items.address;
    let hitMask: u64 = 0;
    for (let index = batchStart; index < batchEnd; index += 4) {
      const idAddress = ids.offsetBy(index).address;
      const low = inline.always(loadTwoPairs(pairs, idAddress));
      const high = inline.always(loadTwoPairs(pairs, idAddress + 8));
      const prefixMatches = i32x4.eq(v128.shuffle<u32>(low, high, 1, 3, 5, 7), prefixes.loadVector(index));
      const symbolMatches = i32x4.eq(v128.shuffle<u32>(low, high, 0, 2, 4, 6), lastSymbols.loadVector(index));
      // An id that is ABSENT has its top bit set.
      hitMask |=
        u64(i32x4.bitmask(v128.andnot(v128.and(prefixMatches, symbolMatches), v128.load(idAddress)))) <<
        (index - batchStart);
    }
    let missMask = ~hitMask & (u64.MAX_VALUE >> (BATCH_SIZE - (batchEnd - batchStart)));
    for (; missMask != 0; missMask &= missMask - 1) {
      const index = batchStart + u32(ctz(missMask));
      ids[index] = ngrams.intern(packPair(prefixes[index], lastSymbols[index]));
    }
  }
}

/**
 * Interns the n-grams that end in `symbols`, and returns their ids. `isContinuation` says that `symbols` continues the
 * row of the previous call. The prefix table must be extended over the same symbols first.
 */
export function extendNgrams(ngrams: NgramTable, symbols: Ptr<u32>, symbolCount: u32, isContinuation: bool): List<u32> {
  const prefixTable = ngrams.prefixTable;
  const prefixes = prefixTable ? prefixTable.latestIds.items : symbols;
  const prefixCount = prefixTable ? prefixTable.latestIds.length : symbolCount;
  const lastSymbols = symbols.offsetBy(symbolCount - prefixCount);
  const latestIds = ngrams.latestIds;
  latestIds.length = 0;
  if (!isContinuation) ngrams.carriedPrefix = ABSENT;
  if (prefixCount == 0) return latestIds;
  if (ngrams.carriedPrefix != ABSENT) latestIds.push(ngrams.intern(packPair(ngrams.carriedPrefix, lastSymbols[0])));
  internPairs(ngrams, prefixes, lastSymbols.offsetBy(1), prefixCount - 1, latestIds.reserve(prefixCount));
  latestIds.length += prefixCount - 1;
  ngrams.carriedPrefix = prefixes[prefixCount - 1];
  return latestIds;
}

/**
 * Interns another thread's n-grams, and writes their `ids`. `prefixMap` and `symbolMap` map that thread's ids to this
 * thread's.
 */
export function internNgrams(
  ngrams: NgramTable,
  pairs: Ptr<u64>,
  pairCount: u32,
  prefixMap: Ptr<u32>,
  symbolMap: Ptr<u32>,
  ids: Ptr<u32>,
): void {
  if (pairCount > ngrams.resizeThreshold) ngrams.resize(34 - clz(pairCount));
  const batchPrefixes = allocateArray<u32>(BATCH_SIZE);
  const batchSymbols = allocateArray<u32>(BATCH_SIZE);
  for (let batchStart: u32 = 0; batchStart < pairCount; batchStart += BATCH_SIZE) {
    const batchSize = min(BATCH_SIZE, pairCount - batchStart);
    for (let index: u32 = 0; index < batchSize; index++) {
      batchPrefixes[index] = prefixMap[u32(pairs[batchStart + index] >> 32)];
      batchSymbols[index] = symbolMap[u32(pairs[batchStart + index])];
    }
    internPairs(ngrams, batchPrefixes, batchSymbols, batchSize, ids.offsetBy(batchStart));
  }
}

function remapPair(pair: u64, prefixMap: Ptr<u32>, symbolMap: Ptr<u32>): u64 {
  return packPair(prefixMap[u32(pair >> 32)], symbolMap[u32(pair)]);
}

/** Like `internNgrams`, but only for the n-grams whose entry in `sums` is at least `minSum`, and writes no ids. */
export function internFrequentNgrams(
  ngrams: NgramTable,
  pairs: Ptr<u64>,
  pairCount: u32,
  prefixMap: Ptr<u32>,
  symbolMap: Ptr<u32>,
  sums: Ptr<f64>,
  minSum: f64,
): void {
  for (let index: u32 = 0; index < pairCount; index++) {
    if (sums[index] >= minSum) ngrams.intern(remapPair(pairs[index], prefixMap, symbolMap));
  }
}

/** Like `internNgrams`, but inserts nothing: the id of an n-gram that is not in the table is ABSENT. */
export function findNgramIds(
  ngrams: NgramTable,
  pairs: Ptr<u64>,
  pairCount: u32,
  prefixMap: Ptr<u32>,
  symbolMap: Ptr<u32>,
  ids: Ptr<u32>,
): void {
  for (let index: u32 = 0; index < pairCount; index++)
    ids[index] = ngrams.findId(remapPair(pairs[index], prefixMap, symbolMap));
}

/** Maps the feature ids of one block to their strings. */
@unmanaged
export class FeatureNameDecoder {
  symbols: StringTable;
  ngrams: NgramTable | null;
  isSpaceSeparated: bool;

  appendName(target: StringTable, ngrams: NgramTable | null, id: u32): void {
    if (ngrams) {
      const pair = ngrams.pairs.items[id];
      this.appendName(target, ngrams.prefixTable, <u32>(pair >> 32));
      if (this.isSpaceSeparated) target.bytes.push(0x20);
      id = <u32>pair;
    }
    target.appendBytes(this.symbols.getStart(id), this.symbols.getByteLength(id));
  }
}

/**
 * Returns a decoder of the ids of `ngrams`, or of `symbols` if `ngrams` is null. `isSpaceSeparated` puts a space
 * between the symbols of an n-gram.
 */
export function createFeatureNameDecoder(
  symbols: StringTable,
  ngrams: NgramTable | null,
  isSpaceSeparated: bool,
): FeatureNameDecoder {
  const decoder = createStruct<FeatureNameDecoder>();
  decoder.symbols = symbols;
  decoder.ngrams = ngrams;
  decoder.isSpaceSeparated = isSpaceSeparated;
  return decoder;
}

/** Returns a new string table with the names of `ids`, or of the first `featureCount` ids if `ids` is null. */
export function decodeFeatureNames(decoder: FeatureNameDecoder, ids: Ptr<u32> | null, featureCount: u32): StringTable {
  const strings = createStringTable();
  strings.offsets.reserve(featureCount);
  for (let index: u32 = 0; index < featureCount; index++) {
    decoder.appendName(strings, decoder.ngrams, ids ? ids[index] : index);
    strings.finishString();
  }
  return strings;
}
