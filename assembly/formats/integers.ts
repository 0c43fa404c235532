import { Ptr } from "../engine/pointer";

const COMMA: u32 = 0x2c;
const ZERO: u32 = 0x30;
const CACHED_COUNT_LIMIT: u32 = 1000;

/** For each number below CACHED_COUNT_LIMIT, its digits and a comma, zero-padded to 4 bytes. Filled on first use. */
const DIGIT_CACHE = memory.data(CACHED_COUNT_LIMIT * 4, 4);

function writeDigits(value: u32, target: usize): usize {
  let end = target + 1;
  for (let quotient = value / 10; quotient != 0; quotient /= 10) end++;
  for (let position = end; position > target; value /= 10) store<u8>(--position, ZERO + (value % 10));
  store<u8>(end, COMMA);
  return end + 1;
}

/** Writes a number and a comma, and returns the address after them. */
function writeUint32(value: u32, target: usize): usize {
  if (value >= CACHED_COUNT_LIMIT) return writeDigits(value, target);
  const cacheEntry = changetype<Ptr<u32>>(DIGIT_CACHE).offsetBy(value);
  if (cacheEntry[0] == 0) writeDigits(value, cacheEntry.address);
  store<u32>(target, cacheEntry[0]);
  return target + 4 - (clz(cacheEntry[0]) >> 3);
}

/**
 * Writes `values` in decimal with a comma after each, at most 11 bytes per value. Returns the number of bytes written.
 */
export function formatUint32Values(values: Ptr<u32>, count: u32, target: Ptr<u8>): u32 {
  if (!ASC_NO_ASSERT) assert(values.isAllocated(count), "values must have count allocated elements");
  let position = target.address;
  for (let index: u32 = 0; index < count; index++) position = inline.always(writeUint32(values[index], position));
  return u32(position - target.address);
}
