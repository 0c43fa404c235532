// The only allocator: a bump allocator that the host and the kernels share. The engine resets it after every task.
//
//   0         __heap_base              top          highWaterMark   memory.size()
//   | statics | blocks in use          | freed      | still zero    |
//
// Blocks are aligned to cache lines, and SLACK_BYTES past the last block stay mapped, so a SIMD load may overrun a
// block. Never use `new` or the standard library's arrays and strings: they would run a second allocator on the same
// addresses.
import { recordArenaTop, SLACK_BYTES } from "./bounds";
import { throwOutOfMemory } from "./host";
import { AnyElement, Ptr } from "./pointer";

const CACHE_LINE_BYTES: u64 = 64;
const PAGE_BYTES: u64 = 65536;
const MAX_PAGES: u64 = 65535;

let top: u64 = 0;
let highWaterMark: u64 = 0;

/** A position in the arena. It is an address, with a class of its own so that it cannot be mistaken for a pointer. */
@unmanaged
export class ArenaMark {}

/** Returns false if `pageCount` exceeds the memory's maximum, which is lower under a limit on the address space. */
function growMemory(pageCount: u64): bool {
  return memory.grow(<i32>pageCount - memory.size()) >= 0;
}

/**
 * Allocates `byteCount` uninitialized bytes, aligned to a cache line, and returns their address. Calls the host's
 * `throwOutOfMemory` if memory cannot grow enough. Growing detaches the host's views of the memory.
 */
export function allocateBytes(byteCount: f64): Ptr<AnyElement> {
  if (!ASC_NO_ASSERT) assert(byteCount >= 0, "byteCount must not be negative or NaN");
  const start = (max<u64>(top, __heap_base) + CACHE_LINE_BYTES - 1) & ~(CACHE_LINE_BYTES - 1);
  const end = start + <u64>byteCount;
  const requiredPageCount = (end + SLACK_BYTES + PAGE_BYTES - 1) / PAGE_BYTES;
  const currentPageCount = <u64>memory.size();
  if (requiredPageCount > currentPageCount) {
    // memory.grow is slow and untouched pages cost nothing, so at least double the size.
    const targetPageCount = min(max(requiredPageCount, 2 * currentPageCount + 256), MAX_PAGES);
    if (requiredPageCount > MAX_PAGES || !(growMemory(targetPageCount) || growMemory(requiredPageCount)))
      throwOutOfMemory(<f64>end);
  }
  top = end;
  if (!ASC_NO_ASSERT) recordArenaTop(top);
  highWaterMark = max(highWaterMark, end);
  return changetype<Ptr<AnyElement>>(<usize>start);
}

/**
 * Like `allocateBytes`, but the block is zero. Pages above the high-water mark are zero already and are not touched.
 */
export function allocateZeroedBytes(byteCount: f64): Ptr<AnyElement> {
  const dirtyEnd = highWaterMark;
  const start = <u64>allocateBytes(byteCount).address;
  if (start < dirtyEnd) memory.fill(<usize>start, 0, <usize>(min(dirtyEnd, top) - start));
  return changetype<Ptr<AnyElement>>(<usize>start);
}

/** Returns the current top of the arena, to be passed to `resetArena`. */
export function getArenaMark(): ArenaMark {
  return changetype<ArenaMark>(<usize>top);
}

/** Frees every block allocated since `getArenaMark` returned `mark`, or all blocks if `mark` is null. */
export function resetArena(mark: ArenaMark | null): void {
  if (!ASC_NO_ASSERT) {
    assert(changetype<usize>(mark) <= top, "mark is above the top of the arena, so it was already freed");
  }
  top = changetype<usize>(mark);
  if (!ASC_NO_ASSERT) recordArenaTop(top);
}

/** Returns the highest address that the arena has ever reached, which is its peak memory use in bytes. */
export function getPeakBytes(): f64 {
  return <f64>highWaterMark;
}

/** Allocates `length` uninitialized elements. */
export function allocateArray<T>(length: u64): Ptr<T> {
  return changetype<Ptr<T>>(allocateBytes(<f64>length * sizeof<T>()));
}

/** Allocates `length` zeros. */
export function allocateZeroedArray<T>(length: u64): Ptr<T> {
  return changetype<Ptr<T>>(allocateZeroedBytes(<f64>length * sizeof<T>()));
}

/**
 * Allocates `length` zeros and writes to every page, for a table that is read before it is written. A fresh page that
 * is read first would fault twice.
 */
export function allocatePrefaultedArray<T>(length: u64): Ptr<T> {
  const items = allocateArray<T>(length);
  items.clear(<usize>length);
  return items;
}

/** Allocates an instance of an `@unmanaged` class, with every field zero. */
export function createStruct<T>(): T {
  return changetype<T>(allocateZeroedBytes(offsetof<T>()));
}
