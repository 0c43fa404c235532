// The word boundaries of stylo 0.7.7. docs/stylo.md describes its modes.
import { List } from "../../engine/list";
import { DIGIT, LETTER, STANDALONE, UNSPACED } from "../../generated/unicode";
import { joinsContractions, TokenizerMode } from "./modes";
import { CASE_SHIFT, decodeUtf8, decodeUtf8Before, getKind, getTraits, getUtf8Length } from "./unicode";

/** The first and last code point of each range of non-ASCII letters, in ascending order. */
// prettier-ignore
const LETTER_RANGES = memory.data<u16>([
  0xc0, 0x1bf, 0x1c4, 0x2af, 0x386, 0x386, 0x388, 0x481, 0x48a, 0x527, 0x5d0, 0x5ea, 0x5f0, 0x5f4, 0x620, 0x65f,
  0x66e, 0x6d3, 0x6d5, 0x6d5, 0x6dc, 0x6dc, 0x10a0, 0x10ff, 0x1e00, 0x1fbc, 0x1fc2, 0x1fcc, 0x1fd0, 0x1fdb,
  0x1fe0, 0x1fec, 0x1ff2, 0x1ffc, 0x2c80, 0x2cf3, 0x3005, 0x3005, 0x3031, 0x3035, 0x3040, 0x30ff, 0x3400, 0x4dbf,
  0x4e00, 0x9fff, 0xac00, 0xd7af,
]);
const FIRST_CJK_LETTER: u32 = 0x3005;
const LAST_LETTER: u32 = 0xd7af;
/** A run of 2 to this many hyphens is a dash. */
const MAX_DASH_LENGTH: usize = 5;
const ALPHABETIC_KINDS = (1 << LETTER) | (1 << STANDALONE) | (1 << UNSPACED);

function isStyloLetter(codePoint: u32, mode: TokenizerMode): bool {
  if (codePoint < 0x80) return (codePoint | 0x20) - 0x61 < 26 || (codePoint == 0x5e && joinsContractions(mode));
  if (codePoint > LAST_LETTER || (mode == TokenizerMode.StyloCjk && codePoint < FIRST_CJK_LETTER)) return false;
  let range = LETTER_RANGES;
  while (codePoint > u32(load<u16>(range, 2))) range += 4;
  return codePoint >= u32(load<u16>(range));
}

/** Whether an ASCII character can be part of a token, or can decide whether a neighbor is. */
export function affectsStyloTokens(byte: u32, mode: TokenizerMode): bool {
  if (isStyloLetter(byte, mode) || (byte == 0x2d && mode == TokenizerMode.StyloCompounds)) return true;
  return joinsContractions(mode) && (byte == 0x27 || byte == 0x5f || byte - 0x30 < 10);
}

/** Whether `position` is at `end`, or at a character that is not a letter, a digit or `_`. */
function isWordEnd(position: usize, end: usize): bool {
  if (position >= end) return position == end;
  const codePoint = decodeUtf8(position);
  return codePoint != 0x5f && ((1 << getKind(codePoint)) & (ALPHABETIC_KINDS | (1 << DIGIT))) == 0;
}

/** Returns the length of a word-final t, s, d, m, ll, ve, em, im or re at `position`, or 0 if there is none. */
function measureContractionSuffix(position: usize, end: usize, keepCase: bool): usize {
  const pair = u32(load<u16>(position)) | (keepCase ? 0 : 0x2020);
  const first = pair & 0xff;
  if ((first == 0x74 || first == 0x73 || first == 0x64 || first == 0x6d) && isWordEnd(position + 1, end)) return 1;
  const isSuffix = pair == 0x6c6c || pair == 0x6576 || pair == 0x6d65 || pair == 0x6d69 || pair == 0x6572;
  return isSuffix && isWordEnd(position + 2, end) ? 2 : 0;
}

function addBounds(bounds: List<u32>, start: usize, end: usize): void {
  bounds.push(u32(start));
  bounds.push(u32(end));
}

/** Fills `bounds` with the start and end address of each token from `start` up to `end`. */
export function findStyloWords(mode: TokenizerMode, keepCase: bool, start: usize, end: usize, bounds: List<u32>): void {
  bounds.length = 0;
  let wordStart = start;
  let hasLetter = false;
  // Contractions do not overlap, so the letter before an apostrophe must not be the suffix of another one.
  let contractionEnd = start;
  for (let position = start; position < end;) {
    const codePoint = inline.always(decodeUtf8(position));
    let nextPosition = position + inline.always(getUtf8Length(codePoint));
    let isInWord = isStyloLetter(keepCase ? codePoint : codePoint + (getTraits(codePoint) >> CASE_SHIFT), mode);
    if (codePoint == 0x27 && joinsContractions(mode) && position > contractionEnd) {
      const suffixLength = measureContractionSuffix(nextPosition, end, keepCase);
      isInWord = suffixLength > 0 && ((1 << getKind(decodeUtf8Before(position))) & ALPHABETIC_KINDS) != 0;
      if (isInWord) contractionEnd = nextPosition + suffixLength;
    }
    if (isInWord) hasLetter = true;
    if (codePoint == 0x2d && mode == TokenizerMode.StyloCompounds) {
      while (nextPosition < min(end, position + MAX_DASH_LENGTH) && load<u8>(nextPosition) == 0x2d) nextPosition++;
      isInWord = nextPosition == position + 1;
    }
    if (!isInWord) {
      if (hasLetter) addBounds(bounds, wordStart, position);
      hasLetter = false;
      wordStart = nextPosition;
    }
    position = nextPosition;
  }
  if (hasLetter) addBounds(bounds, wordStart, end);
}
