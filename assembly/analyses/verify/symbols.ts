// Converts the tokens of a passage to the symbols whose n-grams are counted.
import { Ptr } from "../../engine/pointer";
import { ABSENT } from "../../features/tokenization/lexicon";
import { StringTable } from "../../features/tokenization/string-table";

const SPACE_BYTE: u8 = 0x20;

/** Replaces each token by its entry in `symbolMap`, and removes those that map to ABSENT. Returns how many remain. */
export function mapTokens(tokens: Ptr<u32>, tokenCount: u32, symbolMap: Ptr<u32>): u32 {
  let symbolCount: u32 = 0;
  for (let index: u32 = 0; index < tokenCount; index++) {
    const symbol = symbolMap[tokens[index]];
    tokens[symbolCount] = symbol;
    symbolCount += u32(symbol != ABSENT);
  }
  return symbolCount;
}

/**
 * Writes to `text` the strings of `tokens`, each followed by a space, and returns the number of bytes. May overwrite 16
 * more. If `text` is null, only returns that number.
 */
export function joinTokens(vocabulary: StringTable, tokens: Ptr<u32>, tokenCount: u32, text: Ptr<u8> | null): u32 {
  let byteCount: u32 = 0;
  for (let index: u32 = 0; index < tokenCount; index++) {
    const byteLength = vocabulary.getByteLength(tokens[index]);
    if (text) {
      const start = vocabulary.getStart(tokens[index]);
      for (let offset: u32 = 0; offset < byteLength; offset += 16)
        text.storeVector(byteCount + offset, v128.load(start + offset));
      text[byteCount + byteLength] = SPACE_BYTE;
    }
    byteCount += byteLength + 1;
  }
  return byteCount;
}

/**
 * Adds to `scores` 1 for each type in `tokens`, and `tokenWeight` for each token. `lastPassages` has the number of the
 * last passage with each type, and `passageNumber` starts at 1.
 */
export function countTokenTypes(
  tokens: Ptr<u32>,
  tokenCount: u32,
  passageNumber: u32,
  tokenWeight: f64,
  lastPassages: Ptr<u32>,
  scores: Ptr<f64>,
): void {
  for (let index: u32 = 0; index < tokenCount; index++) {
    const token = tokens[index];
    scores[token] += tokenWeight + f64(lastPassages[token] != passageNumber);
    lastPassages[token] = passageNumber;
  }
}
