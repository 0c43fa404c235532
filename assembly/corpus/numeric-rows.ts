// Parses a delimited line of numbers. Every cell must end in the delimiter, including the last. An empty cell is 0, but
// a line with fewer than two nonempty cells may be a comment, and is rejected.
import { Ptr } from "../engine/pointer";
import { parseDecimal } from "./decimal";

const ZERO: u8 = 0x30;
const COMMA: u8 = 0x2c;
const DOT: u8 = 0x2e;
const MIN_NONEMPTY_CELLS: u32 = 2;
const MAX_UINT16: u32 = 0xffff;

/** `parseUint16Row` may overwrite this many cells past the end of a row. */
export const PARSE_ROW_OVERRUN_CELLS: u32 = 8;

/**
 * Parses exactly `columnCount` unsigned 16-bit integers into `cells`, and may overwrite PARSE_ROW_OVERRUN_CELLS more.
 * Returns the number of bytes that the largest value needs (1 or 2), or 0 if `text` is not such a row.
 */
export function parseUint16Row(text: Ptr<u8>, byteLength: u32, delimiter: u8, columnCount: u32, cells: Ptr<u16>): u32 {
  if (!ASC_NO_ASSERT) {
    assert(byteLength > 0 && text[byteLength - 1] == delimiter, "text must end in delimiter");
    assert(
      cells.isAllocated(<u64>columnCount + PARSE_ROW_OVERRUN_CELLS),
      "cells must have columnCount + PARSE_ROW_OVERRUN_CELLS allocated elements",
    );
  }
  // Most counts are one digit. Read as a u16, a digit plus the delimiter exceeds `zeroCell` by the digit's value.
  const zeroCell = i16x8.splat(<i16>(((<u32>delimiter) << 8) | ZERO));
  const radix = i16x8.splat(10);
  let position: u32 = 0;
  let cell: u32 = 0;
  let combinedBits: u32 = 0;
  let emptyCount: u32 = 0;
  while (cell < columnCount && position < byteLength) {
    const digits = i16x8.sub(text.loadVector(position), zeroCell);
    const singleDigitCount = min<u32>(ctz(~i16x8.bitmask(i16x8.lt_u(digits, radix))), (byteLength - position) >> 1);
    cells.storeVector(cell, digits);
    if (singleDigitCount == 8) {
      cell += 8;
      position += 16;
      continue;
    }
    cell += singleDigitCount;
    position += 2 * singleDigitCount;
    if (position == byteLength) break;
    const start = position;
    let value: u32 = 0;
    for (let digit: u32; (digit = <u32>text[position] - ZERO) < 10 && value <= MAX_UINT16; position++)
      value = 10 * value + digit;
    emptyCount += <u32>(position == start);
    if (value > MAX_UINT16 || text[position++] != delimiter) return 0;
    cells[cell++] = <u16>value;
    combinedBits |= value;
  }
  return cell != columnCount || position != byteLength || emptyCount + MIN_NONEMPTY_CELLS > columnCount
    ? 0
    : combinedBits > 0xff
      ? 2
      : 1;
}

/**
 * Parses exactly `columnCount` numbers into `cells`, and returns whether `text` is such a row. A cell may contain only
 * digits unless `allowDecimals` is set. Replaces decimal commas in `text` by points.
 */
export function parseFloat64Row(
  text: Ptr<u8>,
  byteLength: u32,
  delimiter: u8,
  columnCount: u32,
  cells: Ptr<f64>,
  allowDecimals: bool,
): bool {
  if (!ASC_NO_ASSERT) assert(byteLength > 0 && text[byteLength - 1] == delimiter, "text must end in delimiter");
  let position: u32 = 0;
  let nonemptyCount: u32 = 0;
  for (let cell: u32 = 0; cell < columnCount; cell++) {
    if (position == byteLength) return false;
    const start = position;
    let isInteger = true;
    for (; text[position] != delimiter; position++) {
      isInteger = isInteger && <u32>text[position] - ZERO < 10;
      if (text[position] == COMMA) text[position] = DOT;
    }
    const cellBytes = position++ - start;
    const value = cellBytes == 0 ? 0 : parseDecimal(text.offsetBy(start), cellBytes);
    nonemptyCount += <u32>(cellBytes > 0);
    if (!isFinite(value) || !(isInteger || allowDecimals)) return false;
    cells[cell] = value;
  }
  return position == byteLength && nonemptyCount >= MIN_NONEMPTY_CELLS;
}
