// The symbols of word-shape n-grams: the text with each word as `a` or `A`, each number as `0`, and each run of white
// space as one space.
import { allocateArray, createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { DIGIT, LETTER, MARK, OTHER, SPACE, STANDALONE, UNSPACED } from "../../generated/unicode";
import { Lexicon } from "./lexicon";
import { CASE_SHIFT, decodeUtf8, getTraits, getUtf8Length, isJoinControl, KIND_MASK } from "./unicode";

@unmanaged
export class ShapeReader {
  lexicon: Lexicon;
  /** The symbol id of the shape of each ASCII character. */
  asciiSymbols: Ptr<u32>;
  symbols: List<u32>;
  /** The kind of the last character that has a symbol or extends one. */
  previousKind: i32;
}

/** Returns the ASCII character that stands for a run that starts with a character of `traits`, or 0 if there is none. */
function getShape(traits: i32): u32 {
  const kind = traits & KIND_MASK;
  if (kind == LETTER || kind == STANDALONE || kind == UNSPACED) return traits >> CASE_SHIFT ? 0x41 : 0x61;
  return kind == DIGIT ? 0x30 : kind == SPACE ? 0x20 : 0;
}

/** Returns a reader that interns the symbols of word shapes in `lexicon`. */
export function createShapeReader(lexicon: Lexicon): ShapeReader {
  const reader = createStruct<ShapeReader>();
  reader.lexicon = lexicon;
  reader.symbols = createList<u32>();
  reader.asciiSymbols = allocateArray<u32>(0x80);
  const utf8Byte = allocateArray<u8>(1);
  for (let codePoint: u32 = 0; codePoint < 0x80; codePoint++) {
    const shape = getShape(getTraits(codePoint));
    utf8Byte[0] = u8(shape ? shape : codePoint);
    reader.asciiSymbols[codePoint] = lexicon.internCharacter(utf8Byte[0], utf8Byte.address);
  }
  return reader;
}

/** Returns a bit for each of `bytes` that is one of the `count` values from `first` on. */
function maskRange(bytes: v128, first: i8, count: i8): u32 {
  return i8x16.bitmask(i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count)));
}

/** Returns the bits of `mask` that follow a set bit. `carry` is the bit before the first. */
function maskRepeats(mask: u32, carry: bool): u32 {
  return mask & ((mask << 1) | u32(carry));
}

/** Like `readCharacters`, for the symbols of word shapes. */
export function readShapes(
  reader: ShapeReader,
  keptCount: u32,
  textStart: Ptr<u8>,
  textEnd: Ptr<u8>,
  isContinuation: bool,
): List<u32> {
  if (!ASC_NO_ASSERT) {
    assert(textStart.address <= textEnd.address, "textStart must not be after textEnd");
    assert(keptCount <= reader.symbols.length, "keptCount must not exceed the length of the symbol list");
  }
  const end = textEnd.address;
  const asciiSymbols = reader.asciiSymbols;
  reader.symbols.length = keptCount;
  const symbols = reader.symbols.reserve(end - textStart.address);
  let symbolCount: u32 = 0;
  let previousKind = isContinuation ? reader.previousKind : OTHER;
  for (let position = textStart.address; position < end;) {
    const bytes = v128.load(position);
    const asciiLength = min<u32>(ctz(i8x16.bitmask(bytes) | 0x10000), u32(end - position));
    if (asciiLength > 0) {
      const letterMask = inline.always(maskRange(v128.or(bytes, i8x16.splat(0x20)), 0x61, 26));
      const spaceMask = inline.always(maskRange(bytes, 0x09, 5)) | i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(0x20)));
      const repeatMask =
        maskRepeats(letterMask, previousKind == LETTER) |
        maskRepeats(spaceMask, previousKind == SPACE) |
        maskRepeats(inline.always(maskRange(bytes, 0x30, 10)), previousKind == DIGIT);
      for (let startMask = ~repeatMask & ((1 << asciiLength) - 1); startMask != 0; startMask &= startMask - 1)
        symbols[symbolCount++] = asciiSymbols[load<u8>(position + ctz(startMask))];
      position += asciiLength;
      previousKind = inline.always(getTraits(load<u8>(position - 1))) & KIND_MASK;
      continue;
    }
    const codePoint = inline.always(decodeUtf8(position));
    const traits = inline.always(getTraits(codePoint));
    const kind = traits & KIND_MASK;
    if (kind != MARK && !isJoinControl(codePoint)) {
      const shape = inline.always(getShape(traits));
      if (shape == 0) symbols[symbolCount++] = reader.lexicon.internCharacter(codePoint, position);
      else if (kind != previousKind || kind == STANDALONE) symbols[symbolCount++] = asciiSymbols[shape];
      previousKind = kind;
    }
    position += inline.always(getUtf8Length(codePoint));
  }
  reader.previousKind = previousKind;
  reader.symbols.length += symbolCount;
  return reader.symbols;
}
