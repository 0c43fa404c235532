// Folds the marks whose form an edition chooses, and the spaces around them. docs/features.md defines the result.
//
// A gap is a maximal run of white space and foldable marks. Only the set of mark types in it is kept, so neither the
// glyphs, their order nor the spaces between them can affect the output.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { DIGIT, LETTER, MARK, SPACE, UNSPACED } from "../../generated/unicode";
import { decodeUtf8, decodeUtf8Before, encodeUtf8, GERESH, GERSHAYIM, getKind, getUtf8Length } from "./unicode";

/** The character types that form a gap, one bit each. */
const enum Gap {
  Space = 1,
  LineBreak = 2,
  Emphasis = 4,
  Invisible = 8,
  Dot = 16,
  Hyphen = 32,
  Quote = 64,
}

/** A type that occurs twice in a gap also sets its bit shifted by this much. */
const REPEAT_SHIFT = 8;
const ELLIPSIS = Gap.Dot << REPEAT_SHIFT;
const DASH = Gap.Hyphen << REPEAT_SHIFT;
const DOUBLE_QUOTE = Gap.Quote << REPEAT_SHIFT;
const WHITE_SPACE = Gap.Space | Gap.LineBreak;

const WORD_KINDS = (1 << LETTER) | (1 << MARK) | (1 << DIGIT) | (1 << UNSPACED);
/** The worst case is a hyphen and another character, whose two bytes become six. */
const MAX_EXPANSION: u64 = 3;
/** The length of the longest folded gap, which may have started in the previous call. */
const MAX_GAP_BYTES: u64 = 16;

/** Returns the bits that a character sets in a gap, or 0 if it is not part of one. */
function classifyCharacter(codePoint: u32): i32 {
  if (codePoint < 0x80) {
    if (codePoint == 0x20 || codePoint == 0x09) return Gap.Space;
    if (codePoint == 0x2e) return Gap.Dot;
    if (codePoint - 0x0a < 4) return Gap.LineBreak;
    if (codePoint == 0x22) return Gap.Quote | DOUBLE_QUOTE;
    if (codePoint == 0x27 || codePoint == 0x60) return Gap.Quote;
    if (codePoint == 0x2d) return Gap.Hyphen;
    return codePoint == 0x5f || codePoint == 0x2a ? Gap.Emphasis : 0;
  }
  // ‘ ’ ‚ ‛ ‹ › ´ ʼ ′ ᾽ ＇
  if (codePoint - 0x2018 < 4 || codePoint - 0x2039 < 2 || codePoint == 0xb4 || codePoint == 0x2bc) return Gap.Quote;
  if (codePoint == 0x2032 || codePoint == 0x1fbd || codePoint == 0xff07 || codePoint == GERESH) return Gap.Quote;
  // “ ” „ ‟ « » ″ 「 」 『 』 〝 〞 〟 ＂
  if (codePoint - 0x201c < 4 || codePoint == 0xab || codePoint == 0xbb || codePoint == 0x2033)
    return Gap.Quote | DOUBLE_QUOTE;
  if (codePoint - 0x300c < 4 || codePoint - 0x301d < 3 || codePoint == 0xff02 || codePoint == GERSHAYIM)
    return Gap.Quote | DOUBLE_QUOTE;
  // ‐ ‑ −, then ‒ – — ― ⸺ ⸻, then … ⋯
  if (codePoint - 0x2010 < 2 || codePoint == 0x2212) return Gap.Hyphen;
  if (codePoint - 0x2012 < 4 || codePoint - 0x2e3a < 2) return Gap.Hyphen | DASH;
  if (codePoint == 0x2026 || codePoint == 0x22ef) return Gap.Dot | ELLIPSIS;
  if (codePoint == 0xad || codePoint == 0x2060 || codePoint == 0xfeff) return Gap.Invisible;
  return getKind(codePoint) == SPACE ? Gap.Space : 0;
}

/** Whether a character is one of `,<>`, which ASCII texts double to write a quotation mark. */
function isHalfQuote(codePoint: u32): bool {
  return codePoint == 0x2c || codePoint == 0x3c || codePoint == 0x3e;
}

/** Whether a character is one of `,;:!?)]`, which no space precedes. */
export function isClosingMark(codePoint: u32): bool {
  if (codePoint == 0x2c || codePoint - 0x3a < 2 || codePoint == 0x21 || codePoint == 0x3f) return true;
  return codePoint == 0x29 || codePoint == 0x5d;
}

/** Whether a character is one of `([¿¡`, which no space follows. */
function isOpeningMark(codePoint: u32): bool {
  return codePoint == 0x28 || codePoint == 0x5b || codePoint == 0xbf || codePoint == 0xa1;
}

function isWordCharacter(codePoint: u32): bool {
  return ((1 << inline.always(getKind(codePoint))) & WORD_KINDS) != 0;
}

function isHebrewLetter(codePoint: u32): bool {
  return codePoint - 0x5d0 < 27;
}

function isAsciiSpace(byte: u32): bool {
  return byte == 0x20 || byte - 0x09 < 5;
}

/** Returns the number of leading `bytes` that are ASCII white space, or in a character that needs no decision. */
function countPlainBytes(bytes: v128): u32 {
  const isLetter = i8x16.lt_u(i8x16.sub(v128.or(bytes, i8x16.splat(0x20)), i8x16.splat(0x61)), i8x16.splat(26));
  const isSpace = v128.or(i8x16.eq(bytes, i8x16.splat(0x20)), i8x16.eq(bytes, i8x16.splat(0x0a)));
  // Continuation bytes, and the lead bytes of two-byte characters other than U+0080…BF, U+0280…BF and U+05C0…FF.
  const isExcludedLead = v128.or(
    i8x16.eq(v128.or(bytes, i8x16.splat(0x08)), i8x16.splat(i8(0xca))),
    i8x16.eq(bytes, i8x16.splat(i8(0xd7))),
  );
  const isPlainNonAscii = v128.andnot(i8x16.lt_s(bytes, i8x16.splat(i8(0xe0))), isExcludedLead);
  return ctz(~i8x16.bitmask(v128.or(v128.or(isLetter, isSpace), isPlainNonAscii)));
}

@unmanaged
export class TypographyFolder {
  /** Whether a hyphen joins two words into one token, so that it must not be created or removed between them. */
  keepsHyphens: bool;
  /** The folded text. The last word, and the gap after it, are withheld until the next call shows what follows. */
  output: List<u8>;
  releasedLength: u32;
  /** The types in the open gap. Setting `Gap.Invisible` opens an empty gap, so that it takes the spaces that follow. */
  gap: i32;

  /** Moves the white space at the end of the output into the gap, and returns the new end. */
  @inline reopenGap(target: usize): usize {
    for (; target > this.output.items.address && isAsciiSpace(load<u8>(target - 1)); target--) this.gap |= Gap.Space;
    return target;
  }

  @inline extendGap(bits: i32): void {
    const gap = this.gap;
    const isSpacedHyphen = (bits & Gap.Hyphen) != 0 && (gap & WHITE_SPACE) != 0;
    this.gap = gap | bits | ((gap & bits & (Gap.Dot | Gap.Hyphen | Gap.Quote)) << REPEAT_SHIFT);
    if (isSpacedHyphen) this.gap |= DASH;
  }

  /** Returns the character that replaces the gap between two word characters, or 0 if it does not join them. */
  findJoiner(previous: u32, next: u32): u32 {
    const gap = this.gap & ~(Gap.Emphasis | Gap.Invisible);
    if (gap == 0) return this.gap & Gap.Emphasis ? 0x20 : 0;
    if ((gap & ~DOUBLE_QUOTE) == Gap.Quote && isHebrewLetter(previous) && isHebrewLetter(next))
      return gap & DOUBLE_QUOTE ? GERSHAYIM : GERESH;
    if (gap == Gap.Quote) return 0x27;
    if ((gap & ~WHITE_SPACE) != Gap.Hyphen) return 0;
    if (this.keepsHyphens) return (gap & WHITE_SPACE) == Gap.Space ? 0 : 0x2d;
    return getKind(previous) == DIGIT && getKind(next) == DIGIT ? 0 : 0x2d;
  }

  /** Writes the gap that precedes the character `next`, which is 0 at the end of the text. Returns the new end. */
  closeGap(target: usize, next: u32): usize {
    const gap = this.gap;
    const isTextStart = target == this.output.items.address;
    const previous = isTextStart ? 0 : decodeUtf8Before(target);
    const joiner = isWordCharacter(previous) && isWordCharacter(next) ? this.findJoiner(previous, next) : 0;
    // Editions disagree on whether a comma is inside the quotation marks, so the quotation mark moves past it.
    const isClosing = isClosingMark(next);
    this.gap = isClosing && gap & Gap.Quote ? Gap.Quote | DOUBLE_QUOTE : 0;
    if (joiner != 0) return encodeUtf8(joiner, target);

    const gapStart = target;
    if ((gap & (Gap.Dot | ELLIPSIS)) == Gap.Dot) store<u8>(target++, 0x2e);
    const spacelessAddress = isTextStart || isOpeningMark(previous) ? gapStart : 0;
    const marksStart = target;
    if (gap & ELLIPSIS) target = writeSpacedMark(0x2026, target, spacelessAddress);
    if (gap & Gap.Hyphen) target = writeSpacedMark(0x2014, target, spacelessAddress);
    if (gap & Gap.Quote && !isClosing) target = writeSpacedMark(0x22, target, spacelessAddress);
    const needsSpace = (gap & WHITE_SPACE) != 0 || target > marksStart;
    if (needsSpace && !isClosing && next != 0 && target != spacelessAddress) store<u8>(target++, 0x20);
    return target;
  }
}

/** Writes a space, unless `target` is `spacelessAddress`, and then `mark`. Returns the address after them. */
function writeSpacedMark(mark: u32, target: usize, spacelessAddress: usize): usize {
  if (target != spacelessAddress) store<u8>(target++, 0x20);
  return encodeUtf8(mark, target);
}

/** Returns a folder for a sequence of texts. `keepsHyphens` says that the tokenizer keeps hyphens within words. */
export function createTypographyFolder(keepsHyphens: bool): TypographyFolder {
  const folder = createStruct<TypographyFolder>();
  folder.keepsHyphens = keepsHyphens;
  folder.output = createList<u8>();
  return folder;
}

/** Appends the folded form of the text from `position` up to `end` at `target`, and returns the new end. */
function appendFoldedText(folder: TypographyFolder, position: usize, end: usize, target: usize): usize {
  while (position < end) {
    if (folder.gap == 0) {
      const bytes = v128.load(position);
      const plainLength = min<usize>(inline.always(countPlainBytes(bytes)), end - position);
      v128.store(target, bytes);
      position += plainLength;
      target += plainLength;
      if (plainLength == 16 || position == end) continue;
      target = folder.reopenGap(target);
    }
    const codePoint = inline.always(decodeUtf8(position));
    const charBytes = inline.always(getUtf8Length(codePoint));
    const isDoubled = position + 1 < end && u32(load<u8>(position, 1)) == codePoint && isHalfQuote(codePoint);
    const bits = isDoubled ? Gap.Quote | DOUBLE_QUOTE : inline.always(classifyCharacter(codePoint));
    if (bits != 0) {
      folder.extendGap(bits);
    } else {
      if (folder.gap != 0) target = folder.closeGap(target, codePoint);
      store<u32>(target, load<u32>(position));
      target += charBytes;
      if (isOpeningMark(codePoint)) folder.gap = Gap.Invisible;
    }
    position += charBytes + u32(isDoubled);
  }
  return target;
}

/**
 * Folds the next slice of a text, which must end at white space unless `isLast` is set. Returns the length of the
 * result at `getFoldedText`, which ends at the end of a word and is valid until the next call.
 */
export function foldTypography(folder: TypographyFolder, text: Ptr<u8>, byteLength: u32, isLast: bool): u32 {
  if (!ASC_NO_ASSERT) assert(text.isAllocated(byteLength), "text must have byteLength allocated elements");
  const output = folder.output;
  output.length -= folder.releasedLength;
  if (folder.releasedLength > 0) output.items.copyFrom(output.items.offsetBy(folder.releasedLength), output.length);
  const newStart = output.reserve(MAX_EXPANSION * byteLength + MAX_GAP_BYTES).address;
  const start = output.items.address;
  if (output.length == 0) folder.gap |= Gap.Invisible;

  let end = folder.reopenGap(appendFoldedText(folder, text.address, text.address + byteLength, newStart));
  let releasedEnd = end;
  if (isLast) {
    releasedEnd = end = folder.closeGap(end, 0);
  } else {
    while (releasedEnd > newStart && !isAsciiSpace(load<u8>(releasedEnd - 1))) releasedEnd--;
    if (releasedEnd == newStart) releasedEnd = start;
    while (releasedEnd > start && isAsciiSpace(load<u8>(releasedEnd - 1))) releasedEnd--;
  }
  output.length = u32(end - start);
  return (folder.releasedLength = u32(releasedEnd - start));
}

/** Returns the result of the last call to `foldTypography`. */
export function getFoldedText(folder: TypographyFolder): Ptr<u8> {
  return folder.output.items;
}
