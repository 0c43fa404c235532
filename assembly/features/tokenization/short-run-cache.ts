// A four-way set-associative cache that resolves nearly every run: those of up to twelve bytes that are one token.
//
//   entry:  | run bytes, zero-padded: 12 | token + 1: 4 |
//
// A run's hash selects its primary slot, from which it may be displaced to one of the three other slots of the same
// cache line. The runs of a block are looked up four at a time, in branch-free passes, so that cache misses overlap.
import { allocateArray, allocatePrefaultedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { getSetBitPositions, interleaveHigh, interleaveLow } from "../../engine/simd";
import { ABSENT } from "./lexicon";
import { BLOCK_BYTES, MAX_RUNS, RunFinder } from "./runs";

export const MAX_SHORT_RUN_BYTES: u32 = 12;
/** The cached value for a run that has no token or several. Like ABSENT, it has the top bit set. */
export const NOT_SINGLE_TOKEN: u32 = ABSENT - 1;

const ENTRY_BYTES: u32 = 16;
/** The byte mask for each run length. It is zero above MAX_SHORT_RUN_BYTES, which makes the run's token ABSENT. */
const MASKS = memory.data((BLOCK_BYTES + 1) * ENTRY_BYTES, 16);
/** Loaded from memory, because V8 would rematerialize a constant vector in every iteration. */
const MULTIPLIERS = memory.data<u32>([0x9e3779b1, 0x85ebca77, 0xc2b2ae3d]);

// The byte offsets of the five arrays in `lookups`, each with four bytes per run. The first three hold the 12-byte key.
const ARRAY_BYTES: u32 = 4 * (MAX_RUNS + 16);
const KEY0_OFFSET: u32 = 0;
const KEY1_OFFSET: u32 = ARRAY_BYTES;
const KEY2_OFFSET: u32 = 2 * ARRAY_BYTES;
const PRIMARY_SLOT_OFFSET: u32 = 3 * ARRAY_BYTES;
const TOKEN_OFFSET: u32 = 4 * ARRAY_BYTES;

@unmanaged
export class ShortRunCache {
  entries: u32;
  /** The right shift that converts a 32-bit hash to a slot index. */
  hashShift: i32;
  lookups: usize;
  /** The indices of the short runs that missed in their primary slot. */
  displacedRuns: Ptr<u16>;

  /** For each run of the block: its token, NOT_SINGLE_TOKEN or ABSENT. */
  @inline get tokens(): Ptr<u32> {
    return changetype<Ptr<u32>>(this.lookups + TOKEN_OFFSET);
  }

  /** Fills `tokens`. */
  @inline lookupRuns(runs: RunFinder): void {
    hashShortRuns(this, runs);
    probeDisplacedRuns(this, probePrimarySlots(this, runs.runCount));
  }

  /** Most new runs are rare, so a new run does not take an occupied primary slot until its first hit. */
  insert(run: u32, token: u32): void {
    const lookup = this.lookups + 4 * run;
    let entry = load<usize>(lookup, PRIMARY_SLOT_OFFSET);
    if (load<u32>(entry) != 0) {
      v128.store(entry ^ (3 * ENTRY_BYTES), v128.load(entry ^ (2 * ENTRY_BYTES)));
      v128.store(entry ^ (2 * ENTRY_BYTES), v128.load(entry ^ ENTRY_BYTES));
      entry ^= ENTRY_BYTES;
    }
    v128.store(entry, i32x4.replace_lane(inline.always(loadLookupKey(lookup)), 3, token + 1));
  }
}

/** Returns a cache of 2 ** `bits` entries. */
export function createShortRunCache(bits: u32): ShortRunCache {
  const cache = createStruct<ShortRunCache>();
  cache.entries = u32(allocatePrefaultedArray<u8>(ENTRY_BYTES << bits).address);
  cache.hashShift = 32 - bits;
  cache.lookups = allocateArray<u8>(TOKEN_OFFSET + ARRAY_BYTES).address;
  cache.displacedRuns = allocateArray<u16>(MAX_RUNS + 8);
  for (let byteLength: u32 = 1; byteLength <= MAX_SHORT_RUN_BYTES; byteLength++)
    memory.fill(MASKS + byteLength * ENTRY_BYTES, 0xff, byteLength);
  return cache;
}

function loadRunKey(blockStart: usize, bounds: usize): v128 {
  const start = u32(load<u16>(bounds));
  return v128.and(v128.load(blockStart + start), v128.load((u32(load<u16>(bounds, 2)) - start) * ENTRY_BYTES, MASKS));
}

function loadLookupKey(lookup: usize): v128 {
  return v128.load32_lane(
    lookup,
    v128.load32_lane(lookup, v128.load32_zero(lookup, KEY0_OFFSET), 1, KEY1_OFFSET),
    2,
    KEY2_OFFSET,
  );
}

/** Writes the key and the primary slot of each run to `lookups`. */
function hashShortRuns(cache: ShortRunCache, runs: RunFinder): void {
  const multiplier0 = v128.load32_splat(MULTIPLIERS);
  const multiplier1 = v128.load32_splat(MULTIPLIERS, 4);
  const multiplier2 = v128.load32_splat(MULTIPLIERS, 8);
  const entries = i32x4.splat(cache.entries);
  const shift = cache.hashShift;
  const blockStart = runs.blockStart;
  let bounds = runs.bounds.address;
  for (let lookup = cache.lookups, end = lookup + 4 * runs.runCount; lookup < end; lookup += 16, bounds += 16) {
    const a = inline.always(loadRunKey(blockStart, bounds));
    const b = inline.always(loadRunKey(blockStart, bounds + 4));
    const c = inline.always(loadRunKey(blockStart, bounds + 8));
    const d = inline.always(loadRunKey(blockStart, bounds + 12));
    const key0 = interleaveLow(interleaveLow(a, c), interleaveLow(b, d));
    const key1 = interleaveHigh(interleaveLow(a, c), interleaveLow(b, d));
    const key2 = interleaveLow(interleaveHigh(a, c), interleaveHigh(b, d));
    const hash = i32x4.add(
      i32x4.add(i32x4.mul(key0, multiplier0), i32x4.mul(key1, multiplier1)),
      i32x4.mul(key2, multiplier2),
    );
    v128.store(lookup, key0, KEY0_OFFSET);
    v128.store(lookup, key1, KEY1_OFFSET);
    v128.store(lookup, key2, KEY2_OFFSET);
    v128.store(lookup, i32x4.add(entries, i32x4.shl(i32x4.shr_u(hash, shift), ctz(ENTRY_BYTES))), PRIMARY_SLOT_OFFSET);
  }
}

/** Writes the token of each run that is in its primary slot. Lists the other short runs, and returns their count. */
function probePrimarySlots(cache: ShortRunCache, runCount: u32): u32 {
  const tokenBias = v128.load32_splat(memory.data<u32>([1]));
  const indexStep = v128.load16_splat(memory.data<u16>([4]));
  let displacedRuns = cache.displacedRuns;
  let runIndices = i16x8.splat(0);
  for (let lookup = cache.lookups, end = lookup + 4 * runCount; lookup < end; lookup += 16) {
    const a = v128.load(load<usize>(lookup, PRIMARY_SLOT_OFFSET));
    const b = v128.load(load<usize>(lookup, PRIMARY_SLOT_OFFSET + 4));
    const c = v128.load(load<usize>(lookup, PRIMARY_SLOT_OFFSET + 8));
    const d = v128.load(load<usize>(lookup, PRIMARY_SLOT_OFFSET + 12));
    const key0 = v128.load(lookup, KEY0_OFFSET);
    let isHit = i32x4.eq(interleaveLow(interleaveLow(a, c), interleaveLow(b, d)), key0);
    isHit = v128.and(
      isHit,
      i32x4.eq(interleaveHigh(interleaveLow(a, c), interleaveLow(b, d)), v128.load(lookup, KEY1_OFFSET)),
    );
    isHit = v128.and(
      isHit,
      i32x4.eq(interleaveLow(interleaveHigh(a, c), interleaveHigh(b, d)), v128.load(lookup, KEY2_OFFSET)),
    );
    v128.store(
      lookup,
      i32x4.sub(v128.and(interleaveHigh(interleaveHigh(a, c), interleaveHigh(b, d)), isHit), tokenBias),
      TOKEN_OFFSET,
    );
    const laneMask = i32x4.bitmask(v128.or(isHit, i32x4.eq(key0, i32x4.splat(0)))) ^ 15;
    displacedRuns.storeVector(0, i16x8.add(runIndices, getSetBitPositions(laneMask)));
    displacedRuns = displacedRuns.offsetBy(popcnt(laneMask));
    runIndices = i16x8.add(runIndices, indexStep);
  }
  return u32(displacedRuns.address - cache.displacedRuns.address) >> 1;
}

/** Returns `1 << way` if that slot of the bucket holds `key`, and otherwise 0. */
function probeWay(primarySlot: usize, way: u32, key: v128): u32 {
  return u32((i32x4.bitmask(i32x4.eq(key, v128.load(primarySlot ^ (way * ENTRY_BYTES)))) & 7) == 7) << way;
}

/**
 * For the first `runCount` of `displacedRuns`, probes all four slots of the bucket and swaps a hit into the primary
 * slot.
 */
function probeDisplacedRuns(cache: ShortRunCache, runCount: u32): void {
  const displacedRuns = cache.displacedRuns;
  const lookups = cache.lookups;
  for (let index: u32 = 0; index < runCount; index++) {
    const lookup = lookups + 4 * u32(displacedRuns[index]);
    const key = inline.always(loadLookupKey(lookup));
    const primarySlot = load<usize>(lookup, PRIMARY_SLOT_OFFSET);
    const hitMask =
      inline.always(probeWay(primarySlot, 0, key)) |
      inline.always(probeWay(primarySlot, 1, key)) |
      inline.always(probeWay(primarySlot, 2, key)) |
      inline.always(probeWay(primarySlot, 3, key));
    const hitSlot = primarySlot ^ ((ctz(hitMask) & 3) * ENTRY_BYTES);
    const entry = v128.load(hitSlot);
    v128.store(hitSlot, v128.load(primarySlot));
    v128.store(primarySlot, entry);
    store<u32>(lookup, select(i32x4.extract_lane(entry, 3), 0, hitMask) - 1, TOKEN_OFFSET);
  }
}
