// Random numbers for the kernels that draw once per cell or token. The host seeds each call from its own generator.

export const SPLITMIX_GAMMA: u64 = 0x9e3779b97f4a7c15;

/**
 * SplitMix64 (Steele, Lea and Flood 2014): returns the random bits for a state that grows by SPLITMIX_GAMMA per draw.
 */
export function mixState(state: u64): u64 {
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return state ^ (state >> 31);
}

/**
 * Returns an integer in [0, `bound`). It uses the top 48 bits, so the bias is under 2⁻¹⁶ even for the largest bound.
 */
export function drawIntegerBelow(state: u64, bound: u32): u32 {
  const bits = inline.always(mixState(state));
  return <u32>(((bits >> 32) * bound + ((((bits >> 16) & 0xffff) * bound) >> 16)) >> 32);
}
