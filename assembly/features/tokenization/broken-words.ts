// Detects words that are broken at the end of a line. Most texts have none, and only the others need to be rewritten.
import { Ptr } from "../../engine/pointer";
import { LETTER, MARK } from "../../generated/unicode";
import { CASE_SHIFT, decodeUtf8, decodeUtf8Before, getKind, getTraits, getUtf8Length, KIND_MASK } from "./unicode";

/** The findings of `detectBrokenWords`, one bit each. */
export const enum BrokenWordFlag {
  /** A word is broken with `¬` or a soft hyphen, which have no other meaning there. */
  Marked = 1,
  /** So many lines end in a hyphen that a typesetter may have added some. */
  Hyphenated = 2,
}

/** By chance, about one in ten of an author's hyphens ends a line. */
const MAX_INLINE_HYPHENS_PER_BREAK: u32 = 3;
const DOUBLE_OBLIQUE_HYPHEN: u32 = 0x2e17;
/** Indexed by its low nibble, the last byte of each non-ASCII break character: `‐`, `⸗`, `¬` and the soft hyphen. */
const LAST_BYTES = memory.data<u8>([0x90, 0, 0, 0, 0, 0, 0, 0x97, 0, 0, 0, 0, 0xac, 0xad, 0, 0]);

function isLetterAt(position: usize, end: usize): bool {
  return position < end && getKind(decodeUtf8(position)) == LETTER;
}

/** Returns the start of the next line's text, or 0 if the white space at `position` has no line break. */
function skipLineBreak(position: usize, end: usize): usize {
  let hasLineBreak = false;
  for (; position < end && load<u8>(position) <= 0x20; position++) {
    if (load<u8>(position) == 0x0a || load<u8>(position) == 0x0d) hasLineBreak = true;
  }
  return hasLineBreak ? position : 0;
}

/** Returns the flag for which the character that ends at `markEnd` is evidence, or 0. */
function classifyBreak(start: usize, markEnd: usize, end: usize): u32 {
  const mark = decodeUtf8Before(markEnd);
  const isMarked = mark == 0xac || mark == 0xad;
  if (!isMarked && mark != 0x2d && mark != 0x2010 && mark != DOUBLE_OBLIQUE_HYPHEN) return 0;
  const markStart = markEnd - getUtf8Length(mark);
  const nextLine = skipLineBreak(markEnd, end);
  if (markStart == start || nextLine == 0 || !isLetterAt(nextLine, end)) return 0;
  const previousKind = getTraits(decodeUtf8Before(markStart)) & KIND_MASK;
  if (previousKind != LETTER && previousKind != MARK) return 0;
  if (isMarked) return BrokenWordFlag.Marked;
  return getTraits(decodeUtf8(nextLine)) >> CASE_SHIFT ? 0 : BrokenWordFlag.Hyphenated;
}

/** Returns whether at least `minCount` hyphens stand between two letters. */
function hasInlineHyphens(start: usize, end: usize, minCount: u32): bool {
  let count: u32 = 0;
  for (let block = start + 1; block < end && count < minCount; block += 16) {
    for (let mask = i8x16.bitmask(i8x16.eq(v128.load(block), i8x16.splat(0x2d))); mask != 0; mask &= mask - 1) {
      const position = block + ctz(mask);
      count += u32(isLetterAt(position + 1, end) && getKind(decodeUtf8Before(position)) == LETTER);
    }
  }
  return count >= minCount;
}

/** The number of bytes that `skipUnmarkedGroups` tests at once. */
const GROUP_BYTES: usize = 64;

/** Returns a lane mask of the 16 bytes at `block` that may end a break character, and are followed by white space. */
function matchMarkEnds(block: usize): v128 {
  // Loaded from memory, because V8 would rematerialize a constant vector in every iteration.
  const nibbleMask = v128.load8_splat(memory.data<u8>([15]));
  const hyphens = v128.load8_splat(memory.data<u8>([0x2d]));
  const spaces = v128.load8_splat(memory.data<u8>([0x20]));
  const bytes = v128.load(block);
  const lastBytes = v128.swizzle(v128.load(LAST_BYTES), v128.and(bytes, nibbleMask));
  const isMarkEnd = v128.or(i8x16.eq(bytes, hyphens), i8x16.eq(bytes, lastBytes));
  return v128.and(isMarkEnd, i8x16.le_u(v128.load(block, 1), spaces));
}

/** Returns the start of the first group from `group` on that has a match of `matchMarkEnds`, or of the last group. */
function skipUnmarkedGroups(group: usize, end: usize): usize {
  for (; group + GROUP_BYTES < end; group += GROUP_BYTES) {
    const firstHalf = v128.or(inline.always(matchMarkEnds(group)), inline.always(matchMarkEnds(group + 16)));
    const secondHalf = v128.or(inline.always(matchMarkEnds(group + 32)), inline.always(matchMarkEnds(group + 48)));
    if (v128.any_true(v128.or(firstHalf, secondHalf))) break;
  }
  return group;
}

/** Returns a bitwise OR of `BrokenWordFlag` values for the UTF-8 `text`. */
export function detectBrokenWords(text: Ptr<u8>, byteLength: u32): u32 {
  if (!ASC_NO_ASSERT) assert(text.isAllocated(byteLength), "text must have byteLength allocated elements");
  const start = text.address;
  const end = start + byteLength;
  let flags: u32 = 0;
  let hyphenBreakCount: u32 = 0;
  for (let block = start; block < end; block += 16) {
    if ((block - start) % GROUP_BYTES == 0) block = skipUnmarkedGroups(block, end);
    let mask = i8x16.bitmask(matchMarkEnds(block));
    for (; mask != 0 && block + ctz(mask) + 1 < end; mask &= mask - 1) {
      const flag = classifyBreak(start, block + ctz(mask) + 1, end);
      flags |= flag & BrokenWordFlag.Marked;
      hyphenBreakCount += u32(flag == BrokenWordFlag.Hyphenated);
    }
  }
  const isHyphenated =
    hyphenBreakCount > 0 && !hasInlineHyphens(start, end, MAX_INLINE_HYPHENS_PER_BREAK * hyphenBreakCount);
  return isHyphenated ? flags | BrokenWordFlag.Hyphenated : flags;
}
