// Reads TiMBL's C4.5 files (comma-separated, with an optional final dot) and column files (separated by white space).
import { createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { ValueDictionary } from "./dictionary";

const LINE_FEED: u8 = 0x0a;
const CARRIAGE_RETURN: u8 = 0x0d;
const SPACE: u8 = 0x20;
const COMMA: u8 = 0x2c;
const DOT: u8 = 0x2e;

/** `formatExampleRow` may overwrite this many bytes past the end of its output. */
export const EXAMPLE_OVERRUN_BYTES: u32 = 16;

/** The separator between the fields of a line. Each value is its ASCII code. */
export const enum FieldSeparator {
  Tab = 0x09,
  Comma = 0x2c,
  /** Any run of spaces and control characters. */
  Whitespace = 0x20,
}

/** The result of reading one line. */
export const enum LineStatus {
  /** The line has the wrong number of fields, or an empty label. */
  Malformed = -1,
  Blank = 0,
  Example = 1,
}

function isBlank(address: usize): bool {
  return load<u8>(address) <= SPACE;
}

/**
 * Returns the first address from `position` that holds `byte`, or any blank if `byte` is SPACE. Returns `end` if none
 * does.
 */
function findByte(byte: u8, position: usize, end: usize): usize {
  const pattern = i8x16.splat(byte);
  for (; position < end; position += 16) {
    const bytes = v128.load(position);
    const matchMask = i8x16.bitmask(byte == SPACE ? i8x16.le_u(bytes, pattern) : i8x16.eq(bytes, pattern));
    if (matchMask != 0) {
      position += ctz(matchMask);
      break;
    }
  }
  return min(position, end);
}

function skipBlanks(position: usize, end: usize): usize {
  while (position < end && isBlank(position)) position++;
  return position;
}

function trimTrailingBlanks(start: usize, end: usize): usize {
  while (end > start && isBlank(end - 1)) end--;
  return end;
}

/** Returns LINE_FEED, or CARRIAGE_RETURN if the text has no line feed. */
function detectLineTerminator(text: usize, byteLength: u32): u8 {
  return findByte(LINE_FEED, text, text + byteLength) < text + byteLength ? LINE_FEED : CARRIAGE_RETURN;
}

/** Returns the number of line terminators in `text`, plus 1. */
export function countExampleLines(text: Ptr<u8>, byteLength: u32): u32 {
  if (!ASC_NO_ASSERT) assert(text.isAllocated(byteLength), "text must have byteLength allocated elements");
  const end = text.address + byteLength;
  const lineTerminator = detectLineTerminator(text.address, byteLength);
  let lineCount: u32 = 1;
  for (
    let position = findByte(lineTerminator, text.address, end);
    position < end;
    position = findByte(lineTerminator, position + 1, end)
  )
    lineCount++;
  return lineCount;
}

/** Returns the number of fields in the first line of `text` that is not blank, or 0 if there is none. */
export function countExampleFields(text: Ptr<u8>, byteLength: u32, separator: FieldSeparator): u32 {
  const start = skipBlanks(text.address, text.address + byteLength);
  const end = trimTrailingBlanks(
    start,
    findByte(detectLineTerminator(text.address, byteLength), start, text.address + byteLength),
  );
  let fieldCount = <u32>(start < end);
  for (
    let position = findByte(<u8>separator, start, end);
    position < end;
    position = findByte(<u8>separator, skipBlanks(position + 1, end), end)
  )
    fieldCount++;
  return fieldCount;
}

@unmanaged
export class ExampleReader {
  dictionary: ValueDictionary;
  position: usize;
  end: usize;
  lineTerminator: u8;
  separator: u8;
  columnCount: u32;
  labelIndex: u32;

  /** Encodes a line, and returns whether it had `columnCount` features and a label. */
  readLine(position: usize, end: usize, codes: Ptr<u32>, label: Ptr<u32>): bool {
    const dictionary = this.dictionary;
    const separator = this.separator;
    const columnCount = this.columnCount;
    const labelIndex = this.labelIndex;
    if (separator == COMMA && load<u8>(end - 1) == DOT) end = trimTrailingBlanks(position, end - 1);
    for (let field: u32 = 0; field <= columnCount; field++) {
      const column = field == labelIndex ? columnCount : field - <u32>(field > labelIndex);
      const fieldEnd = inline.always(findByte(separator, position, end));
      if ((fieldEnd == end) != (field == columnCount)) return false;
      const code = dictionary.encodeValue(
        column,
        position,
        <u32>(inline.always(trimTrailingBlanks(position, fieldEnd)) - position),
        false,
      );
      if (column < columnCount) codes[column] = code;
      else if (position < fieldEnd) label[0] = code;
      else return false;
      position = inline.always(skipBlanks(fieldEnd + 1, end));
    }
    return true;
  }
}

/**
 * Returns a reader of lines with `columnCount` features and a label, which is the field `labelIndex`. `text` must stay
 * valid while `dictionary` is in use.
 */
export function createExampleReader(
  dictionary: ValueDictionary,
  text: Ptr<u8>,
  byteLength: u32,
  separator: FieldSeparator,
  columnCount: u32,
  labelIndex: u32,
): ExampleReader {
  if (!ASC_NO_ASSERT) assert(text.isAllocated(byteLength), "text must have byteLength allocated elements");
  const reader = createStruct<ExampleReader>();
  reader.dictionary = dictionary;
  reader.position = text.address;
  reader.end = text.address + byteLength;
  reader.lineTerminator = detectLineTerminator(text.address, byteLength);
  reader.separator = <u8>separator;
  reader.columnCount = columnCount;
  reader.labelIndex = labelIndex;
  return reader;
}

/**
 * Reads the next line, and returns its status. For an example, writes the `codes` of its features and of its `label`.
 */
export function readExampleLine(reader: ExampleReader, codes: Ptr<u32>, label: Ptr<u32>): LineStatus {
  const lineEnd = findByte(reader.lineTerminator, reader.position, reader.end);
  const start = skipBlanks(reader.position, lineEnd);
  reader.position = lineEnd + 1;
  if (start == lineEnd) return LineStatus.Blank;
  return reader.readLine(start, trimTrailingBlanks(start, lineEnd), codes, label)
    ? LineStatus.Example
    : LineStatus.Malformed;
}

/**
 * Writes the original text of a row's features, each followed by the separator, and returns the number of bytes. May
 * overwrite EXAMPLE_OVERRUN_BYTES more.
 */
export function formatExampleRow(reader: ExampleReader, codes: Ptr<u32>, output: Ptr<u8>): u32 {
  let byteLength: u32 = 0;
  for (let column: u32 = 0; column < reader.columnCount; column++) {
    const entry = reader.dictionary.getEntry(codes[column]);
    for (let offset: u32 = 0; offset < entry.byteLength; offset += 16)
      output.storeVector(byteLength + offset, v128.load(entry.address + offset));
    byteLength += entry.byteLength;
    output[byteLength++] = reader.separator;
  }
  return byteLength;
}
