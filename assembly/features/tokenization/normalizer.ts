// The character-level spelling of a word: case folding, and the `normalize` option.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { BASE_LETTERS, EXTENDED_LETTERS_START, LOW_LETTERS_END, MARK } from "../../generated/unicode";
import { joinsContractions, TokenizerMode } from "./modes";
import { createRewriter, Rewriter } from "./rewriter";
import { decodeUtf8, encodeUtf8, getKind, getUtf8Length } from "./unicode";

/** The optional normalizations, one bit each. */
export const enum NormalizeFlag {
  Latin = 1,
  Marks = 2,
  Turkish = 4,
}

const DOTLESS_I: u32 = 0x131;
/** The worst case is `I`, which becomes the two bytes of DOTLESS_I. */
const MAX_EXPANSION: u64 = 2;

/** Whether a character is an accent or an optional vowel point. The vowel signs of Indic scripts are neither. */
function isDiacritic(codePoint: u32): bool {
  if (getKind(codePoint) != MARK) return false;
  return codePoint < 0x780 || codePoint - 0x870 < 0x90 || codePoint - 0x1ab0 < 0x50 || codePoint - 0x1dc0 < 0x40;
}

/** Returns a precomposed letter without its diacritics, and any other character unchanged. */
function getBaseLetter(codePoint: u32): u32 {
  if (codePoint < u32(LOW_LETTERS_END)) return load<u16>(codePoint << 1, BASE_LETTERS);
  const offset = codePoint - EXTENDED_LETTERS_START;
  return offset < 0x200 ? load<u16>((LOW_LETTERS_END + offset) << 1, BASE_LETTERS) : codePoint;
}

/** Holds the last normalized text, from `start` up to `end`. If nothing changed, that range is the input itself. */
@unmanaged
export class Normalizer {
  start: usize;
  end: usize;
  mode: TokenizerMode;
  flags: u32;
  keepCase: bool;
  /** Whether `mapCharacters` can change a text. */
  hasCharacterMap: bool;
  caseFolder: Rewriter;
  mapped: List<u8>;

  @inline normalizeText(start: usize, end: usize): void {
    this.start = start;
    this.end = end;
    if (this.hasCharacterMap) this.mapCharacters(start, end, !this.keepCase);
    if (this.keepCase) return;
    const caseFolder = this.caseFolder;
    caseFolder.lowercaseText(this.start, this.end);
    this.start = caseFolder.start;
    this.end = caseFolder.end;
  }

  /** Applies the mappings between ASCII characters. */
  @inline mapAscii(bytes: v128, willLowercase: bool): v128 {
    const isLatin = (this.flags & NormalizeFlag.Latin) != 0;
    if (isLatin || this.mode == TokenizerMode.StyloLatin) {
      const letters = v128.or(bytes, i8x16.splat(isLatin || willLowercase ? 0x20 : 0));
      // u and i precede v and j, and a true lane is −1.
      bytes = i8x16.add(bytes, v128.or(i8x16.eq(letters, i8x16.splat(0x76)), i8x16.eq(letters, i8x16.splat(0x6a))));
    }
    if (!joinsContractions(this.mode)) return bytes;
    return v128.bitselect(i8x16.splat(0x5e), bytes, i8x16.eq(bytes, i8x16.splat(0x27)));
  }

  /** Applies everything but case folding. `willLowercase` says that case folding follows. */
  mapCharacters(start: usize, end: usize, willLowercase: bool): void {
    const removesMarks = (this.flags & NormalizeFlag.Marks) != 0;
    const turkishCapitals = i8x16.splat(willLowercase && this.flags & NormalizeFlag.Turkish ? 0x49 : -1);
    let target = (this.start = this.mapped.reserve(MAX_EXPANSION * (end - start)).address);
    for (let position = start; position < end;) {
      const bytes = v128.load(position);
      const stopMask = i8x16.bitmask(v128.or(bytes, i8x16.eq(bytes, turkishCapitals)));
      const asciiLength = min<usize>(ctz(stopMask | 0x10000), end - position);
      if (asciiLength > 0) {
        v128.store(target, this.mapAscii(bytes, willLowercase));
        position += asciiLength;
        target += asciiLength;
        continue;
      }
      let codePoint = inline.always(decodeUtf8(position));
      position += inline.always(getUtf8Length(codePoint));
      if (codePoint == 0x49) codePoint = DOTLESS_I;
      else if (removesMarks && isDiacritic(codePoint)) continue;
      else if (removesMarks) codePoint = getBaseLetter(codePoint);
      if (codePoint < 0x80)
        codePoint = i8x16.extract_lane_u(this.mapAscii(i8x16.splat(i8(codePoint)), willLowercase), 0);
      target = encodeUtf8(codePoint, target);
    }
    this.end = target;
  }
}

export function createNormalizer(mode: TokenizerMode, keepCase: bool, flags: u32): Normalizer {
  const normalizer = createStruct<Normalizer>();
  normalizer.mode = mode;
  normalizer.flags = flags;
  normalizer.keepCase = keepCase || mode == TokenizerMode.StyloCjk;
  normalizer.hasCharacterMap = flags != 0 || mode == TokenizerMode.StyloLatin || joinsContractions(mode);
  normalizer.caseFolder = createRewriter(mode);
  normalizer.mapped = createList<u8>();
  return normalizer;
}
