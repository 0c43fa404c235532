import { allocatePrefaultedArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { createStringTable, StringTable } from "./string-table";
import { getUtf8Length } from "./unicode";

/** The id of a string or n-gram that is not in a table. As an i32 it is −1. */
export const ABSENT: u32 = u32.MAX_VALUE;
/** 2^64 over the golden ratio, for multiplicative hashing (Knuth, TAOCP 6.4). */
export const GOLDEN_RATIO_64: u64 = 0x9e3779b97f4a7c15;

const INITIAL_SLOT_COUNT: u32 = 1 << 12;
/** A table with fewer slots than this grows fourfold. A larger one doubles. */
const DOUBLING_THRESHOLD: u32 = 1 << 21;
/** With this many slots per string, most failed lookups end at the first probe, so the branch is predictable. */
const LOOKUP_SLOTS_PER_STRING: u64 = 16;
const BATCH_SIZE: u32 = 64;
const BMP_SIZE: u32 = 0x10000;

/** Loads eight bytes at `start`, and zeroes those past `byteLength`. */
function loadLeadingBytes(start: usize, byteLength: u32): u64 {
  return select(u64.MAX_VALUE, (u64(1) << (u64(byteLength) << 3)) - 1, byteLength >= 8) & load<u64>(start);
}

function mixHash(hash: u64, bytes: u64): u64 {
  hash = (hash ^ bytes) * GOLDEN_RATIO_64;
  return hash ^ (hash >> 32);
}

/**
 * Hashes 16 bytes per iteration, so that the loop exit is predictable for nearly all words. The hash ignores the case
 * of an initial ASCII letter, so that a capitalized word can be prefetched before it is lowercased.
 */
export function hashBytes(start: usize, byteLength: u32): u32 {
  let hash = (u64(byteLength) << 8) | select<u64>(load<u8>(start) & 0x20, 0, byteLength);
  for (; byteLength > 16; byteLength -= 16, start += 16)
    hash = mixHash(mixHash(hash, load<u64>(start)), load<u64>(start, 8));
  hash = mixHash(
    mixHash(hash, loadLeadingBytes(start, byteLength)),
    loadLeadingBytes(start + 8, select(byteLength - 8, 0, byteLength > 8)),
  );
  return u32((hash * GOLDEN_RATIO_64) >> 32);
}

function areBytesEqual(a: usize, b: usize, byteLength: u32): bool {
  let offset: u32 = 0;
  let matchLength: u32;
  do {
    matchLength = ctz(~i8x16.bitmask(i8x16.eq(v128.load(a + offset), v128.load(b + offset))));
    offset += matchLength;
  } while (offset < byteLength && matchLength == 16);
  return offset >= byteLength;
}

/** A string interner: assigns ids in order of first appearance. Open addressing, with a load factor of at most 0.5. */
@unmanaged
export class Lexicon {
  strings: StringTable;
  /** | hash: 32 | id + 1: 32 |, or 0 where empty. */
  slots: Ptr<u64>;
  mask: u32;
  /** By code point: id + 1 of the one-character string, or 0. */
  characterIds: Ptr<u32>;
  /** Gives `prefetch` a side effect, without which it would be optimized away. */
  prefetchSink: u32;

  /** Loads the slots of `hashes`, then their strings, so that the cache misses overlap. Overwrites `hashes`. */
  prefetch(hashes: Ptr<u32>, count: u32): void {
    const slots = this.slots;
    const mask = this.mask;
    const strings = this.strings;
    for (let index: u32 = 0; index < count; index++) {
      const slot = slots[hashes[index] & mask];
      hashes[index] = select(u32(slot), 0, u32(slot >> 32) == hashes[index]);
    }
    let checksum: u32 = 0;
    for (let index: u32 = 0; index < count; index++) checksum += load<u8>(strings.getStart(hashes[index]));
    this.prefetchSink = checksum;
  }

  /** Returns the index of the slot that holds a string, or of the empty slot where it belongs. */
  @inline findSlot(hash: u32, start: usize, byteLength: u32): u32 {
    const strings = this.strings;
    let slotIndex = hash & this.mask;
    for (let slot = this.slots[slotIndex]; slot != 0; slot = this.slots[slotIndex]) {
      const id = <u32>slot - 1;
      if (<u32>(slot >> 32) == hash && strings.getByteLength(id) == byteLength) {
        if (inline.always(areBytesEqual(strings.getStart(id), start, byteLength))) break;
      }
      slotIndex = (slotIndex + 1) & this.mask;
    }
    return slotIndex;
  }

  /** Returns the id of a string, or ABSENT. */
  findId(start: usize, byteLength: u32): u32 {
    return <u32>this.slots[this.findSlot(hashBytes(start, byteLength), start, byteLength)] - 1;
  }

  intern(start: usize, byteLength: u32): u32 {
    const hash = inline.always(hashBytes(start, byteLength));
    const slotIndex = this.findSlot(hash, start, byteLength);
    if (this.slots[slotIndex] != 0) return <u32>this.slots[slotIndex] - 1;
    const id = this.strings.count;
    this.strings.appendBytes(start, byteLength);
    this.strings.finishString();
    this.slots[slotIndex] = (u64(hash) << 32) | (id + 1);
    if (id * 2 >= this.mask) this.resize(this.mask < DOUBLING_THRESHOLD ? 4 * this.mask : 2 * this.mask);
    return id;
  }

  /** Interns the one character at `start` without hashing it. */
  @inline internCharacter(codePoint: u32, start: usize): u32 {
    if (codePoint >= BMP_SIZE) return this.intern(start, 4);
    if (this.characterIds[codePoint] == 0)
      this.characterIds[codePoint] = this.intern(start, getUtf8Length(codePoint)) + 1;
    return this.characterIds[codePoint] - 1;
  }

  /** Rehashes into a table of more than `minSlotCount` slots. */
  resize(minSlotCount: u32): void {
    const mask = u32.MAX_VALUE >> clz(minSlotCount);
    const slots = allocatePrefaultedArray<u64>(<u64>mask + 1);
    for (let oldIndex: u32 = 0; oldIndex <= this.mask; oldIndex++) {
      const slot = this.slots[oldIndex];
      if (slot == 0) continue;
      let slotIndex = (<u32>(slot >> 32)) & mask;
      while (slots[slotIndex] != 0) slotIndex = (slotIndex + 1) & mask;
      slots[slotIndex] = slot;
    }
    this.slots = slots;
    this.mask = mask;
  }
}

/** Returns an empty string interner, which assigns ids in order of first appearance. */
export function createLexicon(): Lexicon {
  const lexicon = createStruct<Lexicon>();
  lexicon.strings = createStringTable();
  lexicon.slots = allocatePrefaultedArray<u64>(INITIAL_SLOT_COUNT);
  lexicon.mask = INITIAL_SLOT_COUNT - 1;
  lexicon.characterIds = allocateZeroedArray<u32>(BMP_SIZE);
  return lexicon;
}

/** Returns the strings of `lexicon`, indexed by id. */
export function getLexiconStrings(lexicon: Lexicon): StringTable {
  return lexicon.strings;
}

/** Returns the number of distinct strings in `lexicon`. */
export function getLexiconSize(lexicon: Lexicon): u32 {
  return lexicon.strings.count;
}

/** Interns each of `strings` in `lexicon`, and writes its id to `ids`. */
export function internStrings(lexicon: Lexicon, strings: StringTable, ids: Ptr<u32>): void {
  if (!ASC_NO_ASSERT) assert(ids.isAllocated(strings.count), "ids must have strings.count allocated elements");
  if (strings.count * 2 > lexicon.mask) lexicon.resize(strings.count * 2);
  for (let batchStart: u32 = 0; batchStart < strings.count; batchStart += BATCH_SIZE) {
    const batchEnd = min(batchStart + BATCH_SIZE, strings.count);
    for (let index = batchStart; index < batchEnd; index++)
      ids[index] = hashBytes(strings.getStart(index), strings.getByteLength(index));
    lexicon.prefetch(ids.offsetBy(batchStart), batchEnd - batchStart);
    for (let index = batchStart; index < batchEnd; index++)
      ids[index] = lexicon.intern(strings.getStart(index), strings.getByteLength(index));
  }
}

/** Interns those of the first `count` strings whose entry in `sums` is at least `minSum`. */
export function internFrequentStrings(
  lexicon: Lexicon,
  strings: StringTable,
  sums: Ptr<f64>,
  count: u32,
  minSum: f64,
): void {
  if (!ASC_NO_ASSERT) assert(count <= strings.count, "count must not exceed the number of strings");
  for (let index: u32 = 0; index < count; index++) {
    if (sums[index] >= minSum) lexicon.intern(strings.getStart(index), strings.getByteLength(index));
  }
}

/** Writes to `ids` the id in `lexicon` of each of `strings`, or ABSENT (−1 as an i32). */
export function findStringIds(lexicon: Lexicon, strings: StringTable, ids: Ptr<u32>): void {
  if (!ASC_NO_ASSERT) assert(ids.isAllocated(strings.count), "ids must have strings.count allocated elements");
  const slotCount = min(LOOKUP_SLOTS_PER_STRING * lexicon.strings.count, strings.count);
  if (slotCount > lexicon.mask) lexicon.resize(u32(slotCount));
  for (let index: u32 = 0; index < strings.count; index++) {
    ids[index] = lexicon.findId(strings.getStart(index), strings.getByteLength(index));
  }
}
