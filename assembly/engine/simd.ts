// SIMD helpers.

const SPLAT_SCRATCH = memory.data(8, 8);

/**
 * Returns `value` in both f64 lanes through memory, so that a loop keeps it in a register. V8 rematerializes a
 * constant vector in every iteration, but never moves a load into a loop.
 */
export function loadSplat(value: f64): v128 {
  store<f64>(SPLAT_SCRATCH, value);
  return v128.load64_splat(SPLAT_SCRATCH);
}

/** For each byte value, the positions of its set bits as eight u16. Filled when the module is instantiated. */
const SET_BIT_POSITIONS = memory.data(256 * 16, 16);
for (let byte: u32 = 0; byte < 256; byte++) {
  let address = SET_BIT_POSITIONS + (byte << 4);
  for (let bits = byte; bits != 0; bits &= bits - 1, address += 2) store<u16>(address, ctz(bits));
}

/** Returns the positions of the set bits of `byte` in the first u16 lanes, ascending. */
export function getSetBitPositions(byte: u32): v128 {
  return v128.load(byte << 4, SET_BIT_POSITIONS);
}

/** Interleaves the two low u32 lanes of `a` and `b`. Two rounds of this and `interleaveHigh` transpose four vectors. */
export function interleaveLow(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 0, 4, 1, 5);
}

/** Interleaves the two high u32 lanes of `a` and `b`. */
export function interleaveHigh(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 2, 6, 3, 7);
}
