// A direct-mapped cache for the runs that the short-run cache cannot hold: up to 48 bytes and three tokens.
//
//   entry:       | run bytes, zero-padded: 48 | token list: 16 |
//   token list:  | token | token | token | token count |
import { allocatePrefaultedArray, createStruct } from "../../engine/arena";
import { GOLDEN_RATIO_64 } from "./lexicon";

export const MAX_LONG_RUN_BYTES: u32 = 48;
export const MAX_CACHED_TOKENS: u32 = 3;

const ENTRY_BITS: u32 = 6;
const INITIAL_BITS: u32 = 10;
const MAX_BITS: u32 = 16;
const SECOND_MULTIPLIER: u64 = 0xd6e8feb86659fd93;

/** MAX_LONG_RUN_BYTES of 0xff, then as many zeros. The mask for a run of n bytes starts n bytes before the middle. */
const MASKS = memory.data<i64>([-1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0]);

/** Loads bytes `offset` up to `offset` + 16 of a run, with zeros past its end. */
function loadKey(start: usize, byteLength: u32, offset: u32): v128 {
  return v128.and(v128.load(start + offset), v128.load(MAX_LONG_RUN_BYTES + offset - byteLength, MASKS));
}

/**
 * How much this cache is used depends on the script. It starts small, and is replaced by a larger, empty one when it
 * has both many insertions and many hits.
 */
@unmanaged
export class LongRunCache {
  entries: usize;
  bits: u32;
  /** Both counts are since the last `reset`. */
  insertCount: u64;
  hitCount: u64;

  @inline findEntry(key0: v128, key1: v128, key2: v128): usize {
    const key = i64x2.add(key0, i64x2.add(i64x2.shl(key1, 1), i64x2.shl(key2, 2)));
    const hash =
      u64(i64x2.extract_lane(key, 0)) * GOLDEN_RATIO_64 + u64(i64x2.extract_lane(key, 1)) * SECOND_MULTIPLIER;
    return this.entries + (usize(hash >> u64(64 - this.bits)) << ENTRY_BITS);
  }

  /** Returns the token list of a run. Its token count is negative on a miss. */
  @inline lookup(start: usize, byteLength: u32): v128 {
    const key0 = inline.always(loadKey(start, byteLength, 0));
    const key1 = inline.always(loadKey(start, byteLength, 16));
    const key2 = inline.always(loadKey(start, byteLength, 32));
    const entry = this.findEntry(key0, key1, key2);
    let differences = v128.or(v128.xor(key0, v128.load(entry)), v128.xor(key1, v128.load(entry, 16)));
    differences = v128.or(differences, v128.xor(key2, v128.load(entry, 32)));
    return v128.or(v128.load(entry, MAX_LONG_RUN_BYTES), i32x4.splat(-i32(v128.any_true(differences))));
  }

  insert(start: usize, byteLength: u32, tokenList: v128): void {
    const shouldGrow = ++this.insertCount > u64(2) << this.bits && this.hitCount > this.insertCount / 2;
    if (shouldGrow && this.bits < MAX_BITS) this.reset(this.bits + 2);
    const key0 = inline.always(loadKey(start, byteLength, 0));
    const key1 = inline.always(loadKey(start, byteLength, 16));
    const key2 = inline.always(loadKey(start, byteLength, 32));
    const entry = this.findEntry(key0, key1, key2);
    v128.store(entry, key0);
    v128.store(entry, key1, 16);
    v128.store(entry, key2, 32);
    v128.store(entry, tokenList, MAX_LONG_RUN_BYTES);
  }

  reset(bits: u32): void {
    this.entries = allocatePrefaultedArray<u8>(1 << (bits + ENTRY_BITS)).address;
    this.bits = bits;
    this.insertCount = this.hitCount = 0;
  }
}

export function createLongRunCache(): LongRunCache {
  const cache = createStruct<LongRunCache>();
  cache.reset(INITIAL_BITS);
  return cache;
}
