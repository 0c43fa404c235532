import { Ptr } from "../engine/pointer";

/** The result for a number that only the host's parser can round correctly. */
const NEEDS_HOST_PARSER = Infinity;
/** 10²² is the last power of ten that an f64 represents exactly. */
const MAX_EXACT_POWER = 22;
const MAX_DIGITS = 19;

// prettier-ignore
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
]);

export function getPowerOfTen(power: i32): f64 {
  return changetype<Ptr<f64>>(POWERS_OF_TEN)[power];
}

/** Returns the upper 26 bits of the significand of `x` (Veltkamp splitting). */
function splitHighBits(x: f64): f64 {
  const scaled = x * 134217729.0;
  return scaled - (scaled - x);
}

/** Returns the rounding error of `a * b` (Dekker 1971). */
function computeProductError(a: f64, b: f64): f64 {
  const aHigh = splitHighBits(a);
  const bHigh = splitHighBits(b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** Returns `significand` · 10^`power`, correctly rounded, or NEEDS_HOST_PARSER. */
function scaleByPowerOfTen(significand: u64, power: i32): f64 {
  const high = <f64>significand;
  // One operation on two exact f64 values rounds correctly (Clinger 1990).
  if (significand >> 53 == 0 && abs(power) <= MAX_EXACT_POWER)
    return power < 0 ? high / getPowerOfTen(-power) : high * getPowerOfTen(power);
  if (power > 0 || power < -2 * MAX_EXACT_POWER) return NEEDS_HOST_PARSER;

  // Frequencies with 17 digits are common, so divide in double-double precision, and fall back to the host only near a
  // rounding boundary.
  const firstFactor = getPowerOfTen(min(-power, MAX_EXACT_POWER));
  const secondFactor = getPowerOfTen(max(-power - MAX_EXACT_POWER, 0));
  const divisor = firstFactor * secondFactor;
  const quotient = high / divisor;
  const low = <f64>(<i64>(significand - <u64>high));
  const remainder = high - quotient * divisor - computeProductError(quotient, divisor) + low;
  const correction = (remainder - quotient * computeProductError(firstFactor, secondFactor)) / divisor;
  const errorBound = quotient * 1e-28;
  const value = quotient + (correction + errorBound);
  return value == quotient + (correction - errorBound) ? value : NEEDS_HOST_PARSER;
}

function isSign(byte: u8): bool {
  return byte == 0x2b || byte == 0x2d;
}

/** Parses a decimal number. Returns NaN if `text` is not one, or Infinity if the host must parse it. */
export function parseDecimal(text: Ptr<u8>, byteLength: u32): f64 {
  let position: u32 = <u32>isSign(text[0]);
  let significand: u64 = 0;
  let significantDigitCount = 0;
  let power = 0;
  let hasDigit = false;
  let hasPoint = false;
  for (; position < byteLength; position++) {
    const digit = <u32>text[position] - 0x30;
    if (digit < 10) {
      hasDigit = true;
      significantDigitCount += <i32>(significantDigitCount > 0 || digit > 0);
      significand = significand * 10 + digit;
      power -= <i32>hasPoint;
    } else if (text[position] == 0x2e && !hasPoint) hasPoint = true;
    else break;
  }
  if (!hasDigit) return NaN;

  if (position < byteLength) {
    if ((text[position++] | 0x20) != 0x65) return NaN;
    const sign = text[position] == 0x2d ? -1 : 1;
    position += <u32>isSign(text[position]);
    if (position >= byteLength) return NaN;
    let exponent = 0;
    for (; position < byteLength; position++) {
      const digit = <u32>text[position] - 0x30;
      if (digit >= 10) return NaN;
      exponent = min(exponent * 10 + <i32>digit, 100_000_000);
    }
    power += sign * exponent;
  }
  const value = significantDigitCount > MAX_DIGITS ? NEEDS_HOST_PARSER : scaleByPowerOfTen(significand, power);
  return text[0] == 0x2d && value != NEEDS_HOST_PARSER ? -value : value;
}
