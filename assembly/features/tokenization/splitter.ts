// The tokenization rules, applied one character at a time. The scanner memoizes the results, and is the faster way to
// get the same tokens.
import { createStruct } from "../../engine/arena";
import { segmentWords } from "../../engine/host";
import { createList, List } from "../../engine/list";
import { toBytePtr } from "../../engine/pointer";
import { DIGIT, LETTER, MARK, PUNCTUATION, SPACE, STANDALONE, UNSPACED } from "../../generated/unicode";
import { createLexicon, Lexicon } from "./lexicon";
import { isStyloMode, TokenizerMode } from "./modes";
import { createNormalizer, Normalizer } from "./normalizer";
import { createReplacer, Replacer } from "./replacer";
import { createRewriter, Rewriter } from "./rewriter";
import { StringTable } from "./string-table";
import { affectsStyloTokens, findStyloWords } from "./stylo";
import { decodeUtf8, GERESH, GERSHAYIM, getKind, getTraits, getUtf8Length, isJoinControl, KIND_MASK } from "./unicode";

/** The characters that the tokenizer can keep in addition to letters, one bit each. */
export const enum KeepFlag {
  Apostrophes = 1,
  Hyphens = 2,
  Digits = 4,
  Punctuation = 8,
}

const ZERO_WIDTH_SPACE: u32 = 0x200b;
const ALPHANUMERIC_KINDS = (1 << LETTER) | (1 << DIGIT) | (1 << STANDALONE) | (1 << UNSPACED);

function getCharacterKind(position: usize): i32 {
  return inline.always(getTraits(inline.always(decodeUtf8(position)))) & KIND_MASK;
}

@unmanaged
export class Splitter {
  lexicon: Lexicon;
  mode: TokenizerMode;
  keepFlags: u32;
  /** A bit mask of the character kinds that count as letters. */
  letterKinds: i32;
  cleaner: Rewriter;
  normalizer: Normalizer;
  replacer: Replacer | null;
  /** The words that the dictionary, or one of stylo's modes, found in a run. */
  scratch: List<u32>;
  tokens: List<u32>;
  /** The addresses of the tokens in the cleaned text. Tokens that replace one word all have the bounds of that word. */
  starts: List<u32>;
  ends: List<u32>;
  /** Whether `split` appends to `starts` and `ends` instead of `tokens`. */
  isFindingBounds: bool;

  /** Whether an ASCII character can be part of a token, or can decide whether a neighbor is. */
  affectsTokens(byte: u32): bool {
    if (isStyloMode(this.mode)) return affectsStyloTokens(byte, this.mode);
    if (this.mode == TokenizerMode.Whitespace) return byte > 0x20;
    const kind = getKind(byte);
    const isKept = kind == PUNCTUATION && (this.keepFlags & KeepFlag.Punctuation) != 0;
    return isKept || this.isWordJoiner(byte) || ((1 << kind) & this.letterKinds) != 0;
  }

  /** Cleans a text and appends its tokens. */
  split(start: usize, end: usize): void {
    this.cleaner.cleanText(start, end);
    if (isStyloMode(this.mode)) this.splitStyloWords(start, end);
    else if (this.mode == TokenizerMode.Whitespace) this.splitAtSpaces(this.cleaner.start, this.cleaner.end);
    else this.splitUnicodeWords(this.cleaner.start, this.cleaner.end);
  }

  splitStyloWords(start: usize, end: usize): void {
    const bounds = this.scratch;
    findStyloWords(this.mode, this.normalizer.keepCase, start, end, bounds);
    for (let index: u32 = 0; index < bounds.length; index += 2)
      this.addWord(bounds.items[index], bounds.items[index + 1]);
  }

  splitAtSpaces(position: usize, end: usize): void {
    for (let wordStart = position, kinds = 0; position <= end;) {
      const codePoint = position < end ? decodeUtf8(position) : 0x20;
      const nextPosition = position + getUtf8Length(codePoint);
      if (codePoint <= 0x20 || codePoint == ZERO_WIDTH_SPACE || getKind(codePoint) == SPACE) {
        if (kinds & (this.keepFlags & KeepFlag.Punctuation ? -1 : ALPHANUMERIC_KINDS))
          this.addWord(wordStart, position);
        wordStart = nextPosition;
        kinds = 0;
      } else kinds |= 1 << getKind(codePoint);
      position = nextPosition;
    }
  }

  @inline splitUnicodeWords(start: usize, end: usize): void {
    for (let position = start; position < end;) {
      const codePoint = inline.always(decodeUtf8(position));
      const kind = inline.always(getTraits(codePoint)) & KIND_MASK;
      const nextPosition = position + inline.always(getUtf8Length(codePoint));
      if ((1 << kind) & this.letterKinds) {
        position = this.addWord(position, this.findWordEnd(nextPosition, end, this.letterKinds));
      } else if (kind == STANDALONE && nextPosition < end && inline.always(getCharacterKind(nextPosition)) == MARK) {
        position = this.addWord(position, this.findWordEnd(nextPosition, end, 0));
      } else if (kind == UNSPACED) {
        position = this.addUnspacedWords(position, this.findWordEnd(nextPosition, end, 1 << UNSPACED));
      } else {
        const isToken = kind == STANDALONE || (kind == PUNCTUATION && (this.keepFlags & KeepFlag.Punctuation) != 0);
        if (isToken) this.addCharacter(codePoint, position, nextPosition);
        position = nextPosition;
      }
    }
  }

  /** Fills `starts` and `ends` for the tokens of a text. */
  findBounds(start: usize, end: usize): void {
    this.starts.length = this.ends.length = 0;
    this.isFindingBounds = true;
    this.split(start, end);
    this.isFindingBounds = false;
  }

  /** Skips combining marks, characters of `letterKinds`, and joiners between two of those. Returns the next address. */
  findWordEnd(position: usize, end: usize, letterKinds: i32): usize {
    const wordKinds = letterKinds | (1 << MARK);
    while (position < end) {
      if (letterKinds & (1 << LETTER)) {
        const letterIndices = i8x16.sub(v128.or(v128.load(position), i8x16.splat(0x20)), i8x16.splat(0x61));
        position += ctz(~i8x16.bitmask(i8x16.lt_u(letterIndices, i8x16.splat(26))));
        if (position >= end) return end;
      }
      const codePoint = inline.always(decodeUtf8(position));
      let nextPosition = position + inline.always(getUtf8Length(codePoint));
      if (!((1 << (inline.always(getTraits(codePoint)) & KIND_MASK)) & wordKinds)) {
        if (isJoinControl(codePoint) && this.mode != TokenizerMode.Legacy) {
          while (nextPosition < end && isJoinControl(decodeUtf8(nextPosition)))
            nextPosition += getUtf8Length(codePoint);
        }
        const joinableKinds = isJoinControl(codePoint)
          ? wordKinds
          : this.isWordJoiner(codePoint)
            ? letterKinds & this.letterKinds
            : 0;
        if (
          joinableKinds == 0 ||
          letterKinds == 0 ||
          nextPosition >= end ||
          !((1 << getCharacterKind(nextPosition)) & joinableKinds)
        )
          break;
      }
      position = nextPosition;
    }
    return position;
  }

  @inline isWordJoiner(codePoint: u32): bool {
    const isHyphen = codePoint == 0x2d || codePoint == 0x2010 || codePoint == 0x2011;
    const isGeresh = (codePoint == GERESH || codePoint == GERSHAYIM) && this.mode != TokenizerMode.Legacy;
    return (
      (this.keepFlags & (codePoint == 0x27 || isGeresh ? KeepFlag.Apostrophes : isHyphen ? KeepFlag.Hyphens : 0)) != 0
    );
  }

  @inline addBounds(start: usize, end: usize): void {
    this.starts.push(u32(start));
    this.ends.push(u32(end));
  }

  @inline addCharacter(codePoint: u32, start: usize, end: usize): void {
    if (this.replacer) this.addWord(start, end);
    else if (this.isFindingBounds) this.addBounds(start, end);
    else this.tokens.push(this.lexicon.internCharacter(codePoint, start));
  }

  addWord(start: usize, end: usize): usize {
    if (this.isFindingBounds && !this.replacer) {
      this.addBounds(start, end);
      return end;
    }
    const normalizer = this.normalizer;
    normalizer.normalizeText(start, end);
    // A word that consists of diacritics keeps them.
    if (normalizer.start == normalizer.end) this.addNormalizedWord(start, end, start, end);
    else this.addNormalizedWord(normalizer.start, normalizer.end, start, end);
    return end;
  }

  /** Applies the replacements to a word, which is from `sourceStart` up to `sourceEnd` in the cleaned text. */
  @inline addNormalizedWord(start: usize, end: usize, sourceStart: usize, sourceEnd: usize): void {
    if (this.replacer) this.addReplacedWords(this.replacer!, start, end, sourceStart, sourceEnd);
    else this.tokens.push(this.lexicon.intern(start, u32(end - start)));
  }

  addReplacedWords(replacer: Replacer, start: usize, end: usize, sourceStart: usize, sourceEnd: usize): void {
    replacer.replaceWord(start, end);
    for (let position = (start = replacer.start); position <= replacer.end; position++) {
      if (position < replacer.end && load<u8>(position) != 0x20) continue;
      if (position > start && this.isFindingBounds) this.addBounds(sourceStart, sourceEnd);
      else if (position > start) this.tokens.push(this.lexicon.intern(start, u32(position - start)));
      start = position + 1;
    }
  }

  /** Cleans and normalizes string `index` of `strings` without splitting it. The result is in `normalizer`. */
  normalizeEntry(strings: StringTable, index: u32): void {
    this.cleaner.cleanText(strings.getStart(index), strings.getStart(index + 1));
    this.normalizer.normalizeText(this.cleaner.start, this.cleaner.end);
  }

  addUnspacedWords(start: usize, end: usize): usize {
    const wordByteLengths = this.scratch.reserve(end - start);
    const wordCount = segmentWords(toBytePtr(start), <u32>(end - start), wordByteLengths);
    for (let index: u32 = 0; index < wordCount; index++) start = this.addWord(start, start + wordByteLengths[index]);
    return end;
  }
}

/** Returns a tokenizer with an empty lexicon. The flags are bitwise ORs of `KeepFlag` and `NormalizeFlag` values. */
export function createSplitter(mode: TokenizerMode, keepCase: bool, keepFlags: u32, normalizeFlags: u32): Splitter {
  const splitter = createStruct<Splitter>();
  splitter.lexicon = createLexicon();
  splitter.mode = mode;
  splitter.keepFlags = keepFlags;
  splitter.letterKinds = (1 << LETTER) | (keepFlags & KeepFlag.Digits ? 1 << DIGIT : 0);
  splitter.cleaner = createRewriter(mode);
  splitter.normalizer = createNormalizer(mode, keepCase, normalizeFlags);
  splitter.scratch = createList<u32>();
  splitter.tokens = createList<u32>();
  splitter.starts = createList<u32>();
  splitter.ends = createList<u32>();
  return splitter;
}

/**
 * Makes `splitter` replace each of `patterns` by the string with the same index in `replacements`. A pattern has a space
 * at each end that must be a word boundary. Of patterns that are equal after normalization, the first applies.
 */
export function setReplacements(splitter: Splitter, patterns: StringTable, replacements: StringTable): void {
  if (!ASC_NO_ASSERT) assert(patterns.count == replacements.count, "each pattern must have a replacement");
  const replacer = createReplacer();
  const normalizer = splitter.normalizer;
  splitter.replacer = replacer;
  for (let index: u32 = 0; index < patterns.count; index++) {
    splitter.normalizeEntry(patterns, index);
    // Normalization can reduce a pattern to its spaces.
    let position = normalizer.start;
    while (position < normalizer.end && load<u8>(position) == 0x20) position++;
    if (position == normalizer.end || !replacer.addPattern(normalizer.start, normalizer.end)) continue;
    splitter.normalizeEntry(replacements, index);
    replacer.replacements.appendBytes(normalizer.start, u32(normalizer.end - normalizer.start));
    replacer.replacements.finishString();
  }
}

/** Returns the lexicon in which `splitter` interns tokens. */
export function getSplitterLexicon(splitter: Splitter): Lexicon {
  return splitter.lexicon;
}

/** Returns the list of token ids of the text that was scanned last. */
export function getSplitterTokens(splitter: Splitter): List<u32> {
  return splitter.tokens;
}
