// Finds runs: maximal byte ranges that may contain tokens. This ignores Unicode, so every non-ASCII byte is part of a
// run. Bytes are classified by nibble lookup, as in simdjson (Langdale and Lemire 2019).
import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { getSetBitPositions } from "../../engine/simd";
import { Splitter } from "./splitter";

/** Text is scanned in blocks of at most this many bytes, so that the bounds of their runs stay in the L1 cache. */
export const BLOCK_BYTES: u32 = 4096;
export const MAX_RUNS: u32 = BLOCK_BYTES / 2;

/** Holds the runs of the current block. */
@unmanaged
export class RunFinder {
  /** Bit h of byte l says whether the ASCII character 16h + l belongs in a run. */
  asciiBitmap: Ptr<u8>;
  blockStart: usize;
  /** The start and end offsets of the runs in the block, alternating. Four empty runs follow the last. */
  bounds: Ptr<u16>;
  runCount: u32;

  @inline getStart(run: u32): usize {
    return this.blockStart + this.bounds[2 * run];
  }

  @inline getByteLength(run: u32): u32 {
    return u32(this.bounds[2 * run + 1]) - u32(this.bounds[2 * run]);
  }

  findRunEnd(position: usize, end: usize): usize {
    for (; position < end; position++) {
      const byte = u32(load<u8>(position));
      if (byte < 0x80 && !((u32(this.asciiBitmap[byte & 15]) >> (byte >> 4)) & 1)) break;
    }
    return position;
  }
}

export function createRunFinder(splitter: Splitter): RunFinder {
  const runs = createStruct<RunFinder>();
  runs.asciiBitmap = allocateZeroedArray<u8>(16);
  runs.bounds = allocateArray<u16>(BLOCK_BYTES + 16);
  for (let byte: u32 = 0; byte < 0x80; byte++) {
    if (splitter.affectsTokens(byte)) runs.asciiBitmap[byte & 15] |= u8(1) << u8(byte >> 4);
  }
  return runs;
}

/**
 * Finds the runs in the block at `start`, and returns the start of the next block. A run that crosses the end of the
 * block is left for the next one, so the result is `start` if a single run fills the block.
 */
export function findRuns(runs: RunFinder, start: usize, end: usize): usize {
  const blockBytes = min(BLOCK_BYTES, u32(end - start));
  // Loaded from memory, because V8 would rematerialize a constant vector in every iteration.
  const asciiBitmap = runs.asciiBitmap.loadVector(0);
  const rowBits = v128.load(memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]));
  const nibbleMask = v128.load8_splat(memory.data<u8>([15]));
  const offsetStep = v128.load16_splat(memory.data<u16>([8]));
  let bounds = runs.bounds;
  let offsets = i16x8.splat(0);
  let carry: u32 = 0;
  for (let position: u32 = 0; position < blockBytes; position += 16) {
    const bytes = v128.load(start + position);
    const column = v128.swizzle(asciiBitmap, v128.and(bytes, nibbleMask));
    const row = v128.swizzle(rowBits, v128.and(i16x8.shr_u(bytes, 4), nibbleMask));
    const runMask = u32(i8x16.bitmask(i8x16.eq(v128.and(column, row), row)));
    const edges = runMask ^ ((runMask << 1) | carry);
    carry = runMask >> 15;
    const low = edges & 255;
    const high = (edges >> 8) & 255;
    bounds.storeVector(0, i16x8.add(offsets, getSetBitPositions(low)));
    bounds = bounds.offsetBy(popcnt(low));
    offsets = i16x8.add(offsets, offsetStep);
    bounds.storeVector(0, i16x8.add(offsets, getSetBitPositions(high)));
    bounds = bounds.offsetBy(popcnt(high));
    offsets = i16x8.add(offsets, offsetStep);
  }
  let boundCount = u32(bounds.address - runs.bounds.address) >> 1;
  while (boundCount > 0 && u32(runs.bounds[boundCount - 1]) >= blockBytes) boundCount--;
  if (boundCount & 1 && start + blockBytes == end) runs.bounds[boundCount++] = u16(blockBytes);
  const consumedBytes = boundCount & 1 ? u32(runs.bounds[--boundCount]) : blockBytes;
  runs.bounds.storeVector(boundCount, i16x8.splat(0));
  runs.blockStart = start;
  runs.runCount = boundCount >> 1;
  return start + consumedBytes;
}
