import { allocateArray, createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { SPACE } from "../../generated/unicode";
import { Lexicon } from "./lexicon";
import { Normalizer } from "./normalizer";
import { Splitter } from "./splitter";
import { decodeUtf8, getTraits, getUtf8Length, KIND_MASK } from "./unicode";

const SPACE_BYTE = memory.data<u8>([0x20]);

/**
 * Converts cleaned text to the symbols of character n-grams: code points, with each run of white space as one space.
 */
@unmanaged
export class CharacterReader {
  lexicon: Lexicon;
  /** The symbol id of each ASCII character. */
  asciiSymbols: Ptr<u32>;
  normalizer: Normalizer;
  symbols: List<u32>;
  isAfterSpace: bool;
}

function internSymbol(lexicon: Lexicon, codePoint: u32, position: usize): u32 {
  if ((inline.always(getTraits(codePoint)) & KIND_MASK) == SPACE) return lexicon.internCharacter(0x20, SPACE_BYTE);
  return lexicon.internCharacter(codePoint, position);
}

/** Returns a reader that interns characters in `lexicon`, normalized and lowercased as `splitter` does words. */
export function createCharacterReader(lexicon: Lexicon, splitter: Splitter): CharacterReader {
  const reader = createStruct<CharacterReader>();
  reader.lexicon = lexicon;
  reader.normalizer = splitter.normalizer;
  reader.symbols = createList<u32>();
  reader.asciiSymbols = allocateArray<u32>(0x80);
  const utf8Byte = allocateArray<u8>(1);
  for (let codePoint: u32 = 0; codePoint < 0x80; codePoint++) {
    utf8Byte[0] = u8(codePoint);
    reader.asciiSymbols[codePoint] = internSymbol(lexicon, codePoint, utf8Byte.address);
  }
  return reader;
}

/**
 * Truncates the reader's symbol list to `keptCount`, appends the symbols of the cleaned text from `textStart` up to
 * `textEnd`, and returns the list. `isContinuation` says that the text continues the row of the previous call.
 */
export function readCharacters(
  reader: CharacterReader,
  keptCount: u32,
  textStart: Ptr<u8>,
  textEnd: Ptr<u8>,
  isContinuation: bool,
): List<u32> {
  if (!ASC_NO_ASSERT) {
    assert(textStart.address <= textEnd.address, "textStart must not be after textEnd");
    assert(keptCount <= reader.symbols.length, "keptCount must not exceed the length of the symbol list");
  }
  reader.normalizer.normalizeText(textStart.address, textEnd.address);
  const start = reader.normalizer.start;
  const end = reader.normalizer.end;
  const lexicon = reader.lexicon;
  const asciiSymbols = reader.asciiSymbols;
  const spaceSymbol = asciiSymbols[0x20];
  reader.symbols.length = keptCount;
  const symbols = reader.symbols.reserve(end - start);
  let symbolCount: u32 = 0;
  let isAfterSpace = u32(isContinuation && reader.isAfterSpace);
  for (let position = start; position < end;) {
    let symbol: u32;
    if (load<u8>(position) < 0x80) {
      symbol = asciiSymbols[load<u8>(position++)];
    } else {
      const codePoint = inline.always(decodeUtf8(position));
      symbol = internSymbol(lexicon, codePoint, position);
      position += inline.always(getUtf8Length(codePoint));
    }
    const isSpace = u32(symbol == spaceSymbol);
    symbols[symbolCount] = symbol;
    symbolCount += 1 - (isSpace & isAfterSpace);
    isAfterSpace = isSpace;
  }
  reader.isAfterSpace = isAfterSpace != 0;
  reader.symbols.length += symbolCount;
  return reader.symbols;
}
