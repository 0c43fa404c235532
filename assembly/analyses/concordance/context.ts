// The text of a concordance line. A run of white space counts as one character, and a combining mark as none.
import { List } from "../../engine/list";
import { decodeUtf8, getTraits, KIND_MASK } from "../../features/tokenization/unicode";
import { MARK } from "../../generated/unicode";

function isWhitespace(address: usize): bool {
  return load<u8>(address) <= 0x20;
}

/** Whether the byte at `address`, which must have a byte before it, starts a character that counts. */
function startsCharacter(address: usize): bool {
  const byte = load<u8>(address);
  if (byte < 0x80) return !(isWhitespace(address) && isWhitespace(address - 1));
  return byte >= 0xc0 && (getTraits(decodeUtf8(address)) & KIND_MASK) != MARK;
}

/** Returns the start of the `length` characters before `position`, or `minStart`. */
export function findContextStart(position: usize, minStart: usize, length: u32): usize {
  while (length > 0 && position > minStart) if (--position > minStart) length -= u32(startsCharacter(position));
  return position;
}

/** Returns the end of the `length` characters from `position`, or `maxEnd`. */
export function findContextEnd(position: usize, maxEnd: usize, length: u32): usize {
  while (length > 0 && position < maxEnd) if (++position < maxEnd) length -= u32(startsCharacter(position));
  return position;
}

/** Appends a text with each run of white space as one space, and then a line feed. */
export function appendField(lines: List<u8>, start: usize, end: usize): void {
  const target = lines.reserve(end - start + 1);
  let length: u32 = 0;
  for (let position = start, isAfterSpace = false; position < end; position++) {
    const isSpace = isWhitespace(position);
    target[length] = isSpace ? 0x20 : load<u8>(position);
    length += u32(!(isSpace && isAfterSpace));
    isAfterSpace = isSpace;
  }
  target[length] = 0x0a;
  lines.length += length + 1;
}
