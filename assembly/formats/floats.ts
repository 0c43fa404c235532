// Formats f64 values in the fewest digits that round-trip, exactly as JavaScript does.
//
// The method is Schubfach (Giulietti 2020): scale the value by the power of ten that makes one ulp 1 to 10 units wide.
// If a multiple of ten lies within half an ulp it is the result, and otherwise the nearest integer is. From 1e-6 to
// 2⁵³, where JavaScript writes no exponent, that power is exact and 64 bits are enough. That range is the fast path.
import { getPowerOfTen } from "../corpus/decimal";
import { formatNumber } from "../engine/host";
import { Ptr, toBytePtr } from "../engine/pointer";

/** The length of the longest formatted number with its comma, such as "-0.0000012345678901234567,". */
export const MAX_FORMATTED_NUMBER_BYTES: u32 = 26;
/** `formatFloat64Values` and `formatUint32Values` may overwrite this many bytes past the last number. */
export const FORMAT_OVERRUN_BYTES: u32 = 32;

const FAST_PATH_MIN: f64 = 1e-6;
const FAST_PATH_LIMIT: f64 = 9007199254740992;
const COMMA: u8 = 0x2c;
const POINT: u8 = 0x2e;
const MINUS: u8 = 0x2d;
const ZERO: u8 = 0x30;
/** "0.000000" */
const LEADING_ZEROS: u64 = 0x3030303030302e30;

// prettier-ignore
const POWERS_OF_FIVE = memory.data<u64>([
  1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125, 6103515625,
  30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625, 476837158203125,
  2384185791015625,
]);

/** Returns the 16 or 17 digits of `value` · 10^`power`, with trailing zeros for those that are not needed. */
function computeShortestDigits(value: f64, mantissa: u64, binaryShift: i32, power: i32): u64 {
  // value · 10^power = mantissa · 5^power / 2^shift. The integer product gives the low bits, and the floating-point
  // product the high bits.
  const ulp = changetype<Ptr<u64>>(POWERS_OF_FIVE)[power];
  const shift = <u64>(binaryShift - power);
  const unit = (<u64>1) << shift;
  const estimate = <i64>(value * getPowerOfTen(power));
  const estimateError = <i64>(mantissa * ulp) - (estimate << shift);
  const integerPart = <u64>(estimate + (estimateError >> shift));
  const fraction = (<u64>estimateError) & (unit - 1);

  const lastDigit = integerPart % 10;
  const remainder = (lastDigit << shift) + fraction;
  const nearest = integerPart + <u64>(2 * fraction + (integerPart & 1) > unit);
  return select(
    integerPart - lastDigit,
    select(integerPart - lastDigit + 10, nearest, 2 * (10 * unit - remainder) < ulp),
    2 * remainder < ulp,
  );
}

/**
 * Values go through three short loops in blocks of this size. A single loop would be one long dependency chain, too
 * long for out-of-order execution to reach the next value.
 */
const BLOCK_SIZE: u32 = 64;
/** For each fast-path value of a block: its power of ten, its shortest digits, and those split into 1 + 16 digits. */
const POWERS = memory.data(BLOCK_SIZE * 4, 4);
const SIGNIFICANDS = memory.data(BLOCK_SIZE * 8, 8);
const LEADING_DIGITS = memory.data(BLOCK_SIZE * 4, 4);
const TRAILING_DIGITS = memory.data(BLOCK_SIZE * 16, 16);

function isFastPathValue(value: f64): bool {
  return abs(value) >= FAST_PATH_MIN && abs(value) < FAST_PATH_LIMIT;
}

/** Fills POWERS and SIGNIFICANDS, and returns the number of fast-path values. */
function computeBlockDigits(values: Ptr<f64>, count: u32): u32 {
  let fastPathCount: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    if (!inline.always(isFastPathValue(values[index]))) continue;
    const magnitude = abs(values[index]);
    const bits = reinterpret<u64>(magnitude);
    const binaryShift = 1075 - <i32>(bits >> 52);
    // ⌈binaryShift · log₁₀ 2⌉
    const power = (binaryShift * 315653 + 0xfffff) >> 20;
    const mantissa = (bits & 0xfffffffffffff) | 0x10000000000000;
    changetype<Ptr<i32>>(POWERS)[fastPathCount] = power;
    changetype<Ptr<u64>>(SIGNIFICANDS)[fastPathCount++] = inline.always(
      computeShortestDigits(magnitude, mantissa, binaryShift, power),
    );
  }
  return fastPathCount;
}

/** Splits an eight-digit number into two four-digit numbers, the more significant in the low 32 bits. */
function splitEightDigits(number: u64): u64 {
  const high = (number * 109951163) >> 40;
  return high | ((number - high * 10000) << 32);
}

/** Unpacks SIGNIFICANDS to one digit per byte, most significant first. Each step splits all digit groups in two. */
function unpackDigits(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const digits = changetype<Ptr<u64>>(SIGNIFICANDS)[index];
    const upper = digits / 100_000_000;
    const leadingDigit = <u32>upper / 100_000_000;
    const middle = inline.always(splitEightDigits(upper - <u64>leadingDigit * 100_000_000));
    const digitQuads = i64x2.replace_lane(
      i64x2.splat(middle),
      1,
      inline.always(splitEightDigits(digits - upper * 100_000_000)),
    );
    const hundreds = i32x4.shr_u(i32x4.dot_i16x8_s(digitQuads, i32x4.splat(10486)), 20);
    const digitPairs = v128.or(hundreds, i32x4.shl(i16x8.sub(digitQuads, i16x8.mul(hundreds, i16x8.splat(100))), 16));
    const tens = i16x8.shr_u(i16x8.mul(digitPairs, i16x8.splat(103)), 10);
    const ones = i16x8.sub(digitPairs, i16x8.mul(tens, i16x8.splat(10)));
    changetype<Ptr<u32>>(LEADING_DIGITS)[index] = leadingDigit;
    changetype<Ptr<v128>>(TRAILING_DIGITS)[index] = v128.or(tens, i16x8.shl(ones, 8));
  }
}

/** Writes the digits with their decimal point, and returns the address after them. May overwrite 32 more bytes. */
function writeDigits(leadingDigit: u32, trailingDigits: v128, power: i32, target: usize): usize {
  const hasLeadingDigit = <i32>(leadingDigit != 0);
  const digitCount = hasLeadingDigit + 32 - clz(i8x16.bitmask(i8x16.gt_s(trailingDigits, i8x16.splat(0))));
  const integerDigitCount = hasLeadingDigit + 16 - power;

  store<u64>(target, LEADING_ZEROS);
  const start = target + (integerDigitCount > 1 ? 0 : 2 - integerDigitCount);
  store<u8>(start, ZERO + leadingDigit);
  v128.store(start + hasLeadingDigit, v128.or(trailingDigits, i8x16.splat(ZERO)));
  if (integerDigitCount <= 1) {
    // Distances lie on both sides of 1, so a branch between these two would often be mispredicted.
    const unitsDigit =
      select<u32>(leadingDigit, i8x16.extract_lane_u(trailingDigits, 0), hasLeadingDigit) *
      <u32>(integerDigitCount == 1);
    store<u16>(target, (<u32>LEADING_ZEROS) | unitsDigit);
    return start + digitCount - <i32>(integerDigitCount == digitCount);
  }
  const pointAddress = start + integerDigitCount;
  if (digitCount <= integerDigitCount) return pointAddress;
  v128.store(pointAddress + 1, v128.load(pointAddress));
  store<u8>(pointAddress, POINT);
  return start + digitCount + 1;
}

function writeBlock(values: Ptr<f64>, count: u32, position: usize): usize {
  for (let index: u32 = 0, fastPathIndex: u32 = 0; index < count; index++) {
    const value = values[index];
    if (inline.always(isFastPathValue(value))) {
      const leadingDigit = changetype<Ptr<u32>>(LEADING_DIGITS)[fastPathIndex];
      const trailingDigits = changetype<Ptr<v128>>(TRAILING_DIGITS)[fastPathIndex];
      const power = changetype<Ptr<i32>>(POWERS)[fastPathIndex++];
      store<u8>(position, MINUS);
      position = inline.always(writeDigits(leadingDigit, trailingDigits, power, position + <usize>(value < 0)));
    } else if (value == 0) store<u8>(position++, ZERO);
    else position += formatNumber(value, toBytePtr(position));
    store<u8>(position++, COMMA);
  }
  return position;
}

/**
 * Writes `values` as JavaScript would, with a comma after each, and returns the number of bytes written. `target` needs
 * MAX_FORMATTED_NUMBER_BYTES per value plus FORMAT_OVERRUN_BYTES.
 */
export function formatFloat64Values(values: Ptr<f64>, count: u32, target: Ptr<u8>): u32 {
  if (!ASC_NO_ASSERT) assert(values.isAllocated(count), "values must have count allocated elements");
  let position = target.address;
  for (let blockStart: u32 = 0; blockStart < count; blockStart += BLOCK_SIZE) {
    const blockSize = min(BLOCK_SIZE, count - blockStart);
    unpackDigits(computeBlockDigits(values.offsetBy(blockStart), blockSize));
    position = writeBlock(values.offsetBy(blockStart), blockSize, position);
  }
  return u32(position - target.address);
}
