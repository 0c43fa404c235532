// Bounds checks for the build with assertions.
//
// Guard every call to these functions or to `assert` with `if (!ASC_NO_ASSERT)`, which is a compile-time constant.
// Without the guard, the release build would drop the check but still evaluate its condition.

/** A SIMD load or store may overrun the last block of the arena by this many bytes. */
export const SLACK_BYTES: u64 = 128;
/** Static data starts here, so an access at a lower address comes from a null pointer. */
const MIN_ADDRESS: usize = 1024;

/** A copy of the arena's top. The arena cannot be imported here, because it imports `Ptr`, which imports this file. */
let arenaTop: u64 = 0;

export function recordArenaTop(top: u64): void {
  arenaTop = top;
}

/** Returns whether `byteCount` bytes at `address` lie in static data or the allocated arena, plus `slackBytes`. */
export function isRangeAllocated(address: usize, byteCount: u64, slackBytes: u64): bool {
  if (byteCount == 0) return true;
  return address >= MIN_ADDRESS && <u64>address + byteCount <= max<u64>(arenaTop, __heap_base) + slackBytes;
}
