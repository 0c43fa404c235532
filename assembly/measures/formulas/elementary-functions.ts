// Logarithms, exponentials and powers of two numbers at once. They use only IEEE 754 arithmetic, so their bits are the
// same on every platform, and a lane's result never depends on the other lane. Arguments outside the range of a table,
// such as 0, infinities and NaN, go to AssemblyScript's scalar functions, which are also platform-independent.
import { Ptr } from "../../engine/pointer";
import { loadSplat } from "../../engine/simd";
import { BATCH_LENGTH, LINE_LENGTH, Slot } from "./slot";

const TABLE_BITS = 8;
const TABLE_LENGTH = 1 << TABLE_BITS;
/** The number of mantissa bits in the high half of an f64 that are below a table index. */
const INDEX_SHIFT = 20 - TABLE_BITS;
/** The high half of the bits of about √½. Mantissas are scaled to start there, so that ln x does not cancel near 1. */
const MIN_MANTISSA_BITS = 0x3fe6a000;
const MAX_BINARY_EXPONENT = 1000;
const MAX_EXP_ARGUMENT: f64 = 700;
/** ln 2 is the sum of these. Products of the first with an integer below 2²⁰ are exact. */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

/** Constants are loaded from memory, because V8 would build a constant vector anew in every iteration. */
enum Constant {
  One,
  TwoThirds,
  TwoFifths,
  Ln2,
  Log2E,
  HalfIndexBit,
  IndexMask,
  MinMantissa,
  Half,
  Sixth,
  TwentyFourth,
  StepsPerUnit,
  StepHigh,
  StepLow,
  RoundingShift,
  MaxExpArgument,
  Length,
}

const CONSTANTS = memory.data(Constant.Length * 8, 8);
/** ln m for each mantissa m of TABLE_BITS bits. */
const LOGARITHMS = memory.data(TABLE_LENGTH * 8, 8);
/** 2^(j / TABLE_LENGTH) for each j, with j subtracted from the bits where `computeExp` adds it. */
const POWERS_OF_TWO = memory.data(TABLE_LENGTH * 8, 8);

/** The intermediate results of `tryComputeLogBatch`: for each value s, k ln 2, and the byte offset of ln m. */
const BATCH_RATIOS = memory.data(BATCH_LENGTH * 8, 16);
const BATCH_EXPONENT_LOGS = memory.data(BATCH_LENGTH * 8, 16);
const BATCH_TABLE_OFFSETS = memory.data(BATCH_LENGTH * 4, 16);

function loadOnes(): v128 {
  return inline.always(loadConstant(Constant.One));
}

function loadConstant(constant: Constant): v128 {
  return v128.load64_splat(CONSTANTS + constant * 8);
}

/** Fills the tables that the functions of this file read. Later calls do nothing. */
export function initializeFunctionTables(): void {
  const constants = changetype<Ptr<f64>>(CONSTANTS);
  if (constants[Constant.One] == 1) return;
  constants[Constant.One] = 1;
  constants[Constant.TwoThirds] = 2.0 / 3;
  constants[Constant.TwoFifths] = 0.4;
  constants[Constant.Ln2] = Math.LN2;
  constants[Constant.Log2E] = Math.LOG2E;
  constants[Constant.HalfIndexBit] = reinterpret<f64>(u64(1) << (51 - TABLE_BITS));
  constants[Constant.IndexMask] = reinterpret<f64>(u64.MAX_VALUE << (52 - TABLE_BITS));
  constants[Constant.MinMantissa] = reinterpret<f64>(u64(MIN_MANTISSA_BITS) << 32);
  constants[Constant.Half] = 0.5;
  constants[Constant.Sixth] = 1.0 / 6;
  constants[Constant.TwentyFourth] = 1.0 / 24;
  constants[Constant.StepsPerUnit] = Math.LOG2E * TABLE_LENGTH;
  constants[Constant.StepHigh] = LN2_HIGH / TABLE_LENGTH;
  constants[Constant.StepLow] = LN2_LOW / TABLE_LENGTH;
  constants[Constant.RoundingShift] = <f64>(u64(3) << 51);
  constants[Constant.MaxExpArgument] = MAX_EXP_ARGUMENT;
  for (let index = 0; index < TABLE_LENGTH; index++) {
    const mantissa = reinterpret<f64>(u64(MIN_MANTISSA_BITS + (index << INDEX_SHIFT)) << 32);
    store<f64>(LOGARITHMS + index * 8, Math.log(mantissa));
    const power = Math.pow(2, <f64>index / TABLE_LENGTH);
    store<u64>(POWERS_OF_TWO + index * 8, reinterpret<u64>(power) - (u64(index) << (52 - TABLE_BITS)));
  }
}

function loadTableEntries(table: usize, firstIndex: u32, secondIndex: u32): v128 {
  const firstEntry = v128.load64_zero(table + (firstIndex % TABLE_LENGTH) * 8);
  return v128.load64_lane(table + (secondIndex % TABLE_LENGTH) * 8, firstEntry, 1);
}

/** Returns x·y + `addend`, with two roundings. */
function multiplyAdd(x: v128, y: v128, addend: v128): v128 {
  return f64x2.add(f64x2.mul(x, y), addend);
}

/** `reducedBits` is the high half of a number's bits minus MIN_MANTISSA_BITS. */
function hasTabulatedExponent(reducedBits: u32): bool {
  return reducedBits + (MAX_BINARY_EXPONENT << 20) < (<u32>MAX_BINARY_EXPONENT) << 21;
}

function computeScalarLog(x: f64, isBinary: bool): f64 {
  return isBinary ? Math.log(x) * Math.LOG2E : Math.log(x);
}

/** Returns x rounded to TABLE_BITS bits. The other parameters are the constants of those names. */
function roundToTable(x: v128, halfIndexBit: v128, indexMask: v128): v128 {
  return v128.and(i64x2.add(x, halfIndexBit), indexMask);
}

function computeLogRatio(x: v128, c: v128): v128 {
  return f64x2.div(f64x2.sub(x, c), f64x2.add(x, c));
}

/** Returns 2 artanh s. The other parameters are the constants of those names. */
function sumLogSeries(s: v128, twoThirds: v128, twoFifths: v128): v128 {
  const square = f64x2.mul(s, s);
  return multiplyAdd(f64x2.mul(s, square), multiplyAdd(square, twoFifths, twoThirds), f64x2.add(s, s));
}

/**
 * Returns ln x, or log₂ x if `isBinary`. Let c = 2^k · m be x rounded to TABLE_BITS bits, and s = (x − c)/(x + c). Then
 * ln x = k ln 2 + ln m + 2 artanh s, and three terms of the series of artanh are exact to 19 digits.
 */
export function computeLog(x: v128, isBinary: bool): v128 {
  const c = inline.always(roundToTable(x, loadConstant(Constant.HalfIndexBit), loadConstant(Constant.IndexMask)));
  const s = inline.always(computeLogRatio(x, c));
  const reducedBits = i64x2.sub(c, loadConstant(Constant.MinMantissa));
  const highHalves = v128.shuffle<u32>(reducedBits, reducedBits, 1, 3, 1, 3);
  const k = f64x2.convert_low_i32x4_s(i32x4.shr_s(highHalves, 20));
  const bothHalves = <u64>i64x2.extract_lane(highHalves, 0);
  const firstBits = <u32>bothHalves;
  const secondBits = <u32>(bothHalves >> 32);
  const mantissaLog = inline.always(loadTableEntries(LOGARITHMS, firstBits >> INDEX_SHIFT, secondBits >> INDEX_SHIFT));
  const remainder = inline.always(sumLogSeries(s, loadConstant(Constant.TwoThirds), loadConstant(Constant.TwoFifths)));
  let result = isBinary
    ? multiplyAdd(f64x2.add(mantissaLog, remainder), loadConstant(Constant.Log2E), k)
    : f64x2.add(multiplyAdd(k, loadConstant(Constant.Ln2), mantissaLog), remainder);
  if (!hasTabulatedExponent(firstBits))
    result = f64x2.replace_lane(result, 0, computeScalarLog(f64x2.extract_lane(x, 0), isBinary));
  if (!hasTabulatedExponent(secondBits))
    result = f64x2.replace_lane(result, 1, computeScalarLog(f64x2.extract_lane(x, 1), isBinary));
  return result;
}

/** Returns ln(1 + x), corrected for the rounding of 1 + x. */
export function computeLog1p(x: v128): v128 {
  const sum = f64x2.add(x, loadOnes());
  const correction = f64x2.div(f64x2.sub(x, f64x2.sub(sum, loadOnes())), sum);
  return f64x2.add(inline.always(computeLog(sum, false)), v128.and(correction, f64x2.eq(correction, correction)));
}

/** Returns y, or 1 where x is 0 and y is not NaN. A mask of whole lanes makes the relaxed instruction deterministic. */
function selectLogArgument(x: v128, y: v128, ones: v128): v128 {
  return i64x2.relaxed_laneselect(ones, y, v128.and(f64x2.eq(x, f64x2.splat(0)), f64x2.eq(y, y)));
}

/** Returns x · ln y, or 0 if x is 0 and y is not NaN. */
export function computeXLogY(x: v128, y: v128): v128 {
  return f64x2.mul(x, inline.always(computeLog(inline.always(selectLogArgument(x, y, loadOnes())), false)));
}

/** Returns `value` in all four lanes, in a form that a loop keeps in a register. */
function loadIntegerSplat(value: u32): v128 {
  return loadSplat(reinterpret<f64>((u64(value) << 32) | value));
}

/** The first pass of `tryComputeLogBatch`. Returns whether every argument is in the range of the table. */
function reduceLogArguments(hasFactor: bool, x: Slot, y: Slot, lineCount: u32): bool {
  const ones = loadOnes();
  const halfIndexBit = loadConstant(Constant.HalfIndexBit);
  const indexMask = loadConstant(Constant.IndexMask);
  const ln2 = loadConstant(Constant.Ln2);
  const minMantissa = loadIntegerSplat(MIN_MANTISSA_BITS);
  const offsetMask = loadIntegerSplat((TABLE_LENGTH - 1) * 8);
  let minBits = f64x2.splat(0),
    maxBits = f64x2.splat(0);
  for (let line: u32 = 0; line < lineCount; line++) {
    const factors = x.getLine(line);
    const values = y.getLine(line);
    for (let lane: u32 = 0; lane < LINE_LENGTH; lane += 4) {
      let low = values.loadVector(lane),
        high = values.loadVector(lane + 2);
      if (hasFactor) {
        low = inline.always(selectLogArgument(factors.loadVector(lane), low, ones));
        high = inline.always(selectLogArgument(factors.loadVector(lane + 2), high, ones));
      }
      const offset = (line * LINE_LENGTH + lane) * 8;
      const lowC = inline.always(roundToTable(low, halfIndexBit, indexMask));
      const highC = inline.always(roundToTable(high, halfIndexBit, indexMask));
      v128.store(offset, inline.always(computeLogRatio(low, lowC)), BATCH_RATIOS);
      v128.store(offset, inline.always(computeLogRatio(high, highC)), BATCH_RATIOS + 16);
      const reducedBits = i32x4.sub(v128.shuffle<u32>(lowC, highC, 1, 3, 5, 7), minMantissa);
      minBits = i32x4.min_s(minBits, reducedBits);
      maxBits = i32x4.max_s(maxBits, reducedBits);
      v128.store(offset >> 1, v128.and(i32x4.shr_u(reducedBits, INDEX_SHIFT - 3), offsetMask), BATCH_TABLE_OFFSETS);
      const k = i32x4.shr_s(reducedBits, 20);
      const highK = v128.shuffle<u32>(k, k, 2, 3, 2, 3);
      v128.store(offset, f64x2.mul(f64x2.convert_low_i32x4_s(k), ln2), BATCH_EXPONENT_LOGS);
      v128.store(offset, f64x2.mul(f64x2.convert_low_i32x4_s(highK), ln2), BATCH_EXPONENT_LOGS + 16);
    }
  }
  const limit = i32x4.splat(MAX_BINARY_EXPONENT << 20);
  return i32x4.all_true(v128.and(i32x4.ge_s(minBits, i32x4.neg(limit)), i32x4.lt_s(maxBits, limit)));
}

/** Returns the logarithms of the values `index` and `index` + 1 of the batch that `reduceLogArguments` has read. */
function finishLogPair(index: u32, twoThirds: v128, twoFifths: v128): v128 {
  const firstLog = v128.load64_zero(load<u32>(index * 4, BATCH_TABLE_OFFSETS), LOGARITHMS);
  const mantissaLog = v128.load64_lane(load<u32>(index * 4, BATCH_TABLE_OFFSETS + 4), firstLog, 1, LOGARITHMS);
  const remainder = inline.always(sumLogSeries(v128.load(index * 8, BATCH_RATIOS), twoThirds, twoFifths));
  return f64x2.add(f64x2.add(v128.load(index * 8, BATCH_EXPONENT_LOGS), mantissaLog), remainder);
}

/**
 * Writes ln y, or `computeXLogY(x, y)` if `hasFactor`, for a batch. It has the bits of `computeLog` and is faster,
 * because two passes have shorter dependency chains. Returns false, and writes nothing, if a y needs the scalar function.
 */
export function tryComputeLogBatch(hasFactor: bool, target: Slot, x: Slot, y: Slot, lineCount: u32): bool {
  if (!inline.always(reduceLogArguments(hasFactor, x, y, lineCount))) return false;
  const twoThirds = loadConstant(Constant.TwoThirds);
  const twoFifths = loadConstant(Constant.TwoFifths);
  for (let line: u32 = 0; line < lineCount; line++) {
    const factors = x.getLine(line);
    const results = target.lines.offsetBy(line * LINE_LENGTH);
    for (let lane: u32 = 0; lane < LINE_LENGTH; lane += 4) {
      const low = inline.always(finishLogPair(line * LINE_LENGTH + lane, twoThirds, twoFifths));
      const high = inline.always(finishLogPair(line * LINE_LENGTH + lane + 2, twoThirds, twoFifths));
      results.storeVector(lane, hasFactor ? f64x2.mul(factors.loadVector(lane), low) : low);
      results.storeVector(lane + 2, hasFactor ? f64x2.mul(factors.loadVector(lane + 2), high) : high);
    }
  }
  return true;
}

/** Returns e^x = 2^(j / TABLE_LENGTH) · e^r, for the integer j that makes r smallest. */
export function computeExp(x: v128): v128 {
  // Adding 1.5 · 2⁵² rounds to an integer, and leaves that integer in the lowest bits.
  const shifted = multiplyAdd(x, loadConstant(Constant.StepsPerUnit), loadConstant(Constant.RoundingShift));
  const j = f64x2.sub(shifted, loadConstant(Constant.RoundingShift));
  const r = f64x2.sub(
    f64x2.sub(x, f64x2.mul(j, loadConstant(Constant.StepHigh))),
    f64x2.mul(j, loadConstant(Constant.StepLow)),
  );
  const scale = i64x2.add(
    inline.always(loadTableEntries(POWERS_OF_TWO, i32x4.extract_lane(shifted, 0), i32x4.extract_lane(shifted, 2))),
    i64x2.shl(shifted, 52 - TABLE_BITS),
  );
  const innerSeries = multiplyAdd(r, loadConstant(Constant.TwentyFourth), loadConstant(Constant.Sixth));
  const series = multiplyAdd(f64x2.mul(r, r), multiplyAdd(r, innerSeries, loadConstant(Constant.Half)), r);
  const result = multiplyAdd(scale, series, scale);
  const isTabulated = f64x2.lt(f64x2.abs(x), loadConstant(Constant.MaxExpArgument));
  if (i64x2.all_true(isTabulated)) return result;
  const scalarResults = f64x2(Math.exp(f64x2.extract_lane(x, 0)), Math.exp(f64x2.extract_lane(x, 1)));
  return v128.bitselect(result, scalarResults, isTabulated);
}

/** Returns x^y. Unlike `computePowerPair`, it takes any y and needs no table for it. */
export function computePow(x: v128, y: v128): v128 {
  const zeros = f64x2.splat(0);
  const isZero = v128.and(f64x2.eq(x, zeros), f64x2.gt(y, zeros));
  const exponent = f64x2.mul(y, inline.always(computeLog(v128.bitselect(loadOnes(), x, isZero), false)));
  const result = v128.andnot(inline.always(computeExp(exponent)), isZero);
  const isNumber = f64x2.eq(result, result);
  if (i64x2.all_true(isNumber)) return result;
  const scalarResults = f64x2(
    Math.pow(f64x2.extract_lane(x, 0), f64x2.extract_lane(y, 0)),
    Math.pow(f64x2.extract_lane(x, 1), f64x2.extract_lane(y, 1)),
  );
  return v128.bitselect(result, scalarResults, isNumber);
}

/** Returns tanh x = (1 − e^−2x)/(1 + e^−2x), or three terms of its series where that would cancel. */
export function computeTanh(x: v128): v128 {
  const magnitude = f64x2.abs(x);
  const decay = inline.always(computeExp(f64x2.mul(f64x2.pmin(magnitude, f64x2.splat(20)), f64x2.splat(-2))));
  const ratio = f64x2.div(f64x2.sub(loadOnes(), decay), f64x2.add(loadOnes(), decay));
  const square = f64x2.mul(x, x);
  const series = multiplyAdd(square, f64x2.splat(2.0 / 15), f64x2.splat(-1.0 / 3));
  return v128.bitselect(
    multiplyAdd(f64x2.mul(x, square), series, x),
    v128.or(ratio, v128.xor(x, magnitude)),
    f64x2.lt(magnitude, f64x2.splat(0.005)),
  );
}
