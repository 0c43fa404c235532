// Text cleaning and lowercasing. The host handles the rare cases that need context or large tables.
import { createStruct } from "../../engine/arena";
import { convertToLowerCase, expandPresentationForms, normalizeNfc } from "../../engine/host";
import { createList, List } from "../../engine/list";
import { toBytePtr } from "../../engine/pointer";
import { MARK, MAY_COMPOSE, PRESENTATION_FORM, REPLACED, SPECIAL_CASE } from "../../generated/unicode";
import { isStyloMode, TokenizerMode } from "./modes";
import { CASE_SHIFT, decodeUtf8, encodeUtf8, getKind, getTraits, getUtf8Length } from "./unicode";

/** NFC makes UTF-8 at most this many times longer (UAX #15, section 9). Lowercasing expands it less. */
const MAX_EXPANSION: u64 = 3;
/** The worst case is U+FDFA, which stands for four words. */
const MAX_PRESENTATION_FORM_EXPANSION: u64 = 11;
/** The limit of the Stream-Safe Text Format (UAX #15, section 13). NFC takes time quadratic in the length of a run. */
const MAX_MARK_RUN_LENGTH: u32 = 30;
const DOTTED_CAPITAL_I: u32 = 0x130;

const FIRST_LIGATURE: u32 = 0xfb00;
/** ff, fi, fl, ffi, ffl, st and st, as little-endian bytes. */
const LIGATURES = memory.data<u32>([0x6666, 0x6966, 0x6c66, 0x696666, 0x6c6666, 0x7473, 0x7473]);

/** Returns the bitwise OR of the traits of the non-ASCII characters in a text. */
function collectTraits(start: usize, end: usize): i32 {
  let traits = 0;
  for (let position = start; position < end;) {
    if (load<u8>(position) < 0x80) {
      position += ctz(i8x16.bitmask(v128.load(position)) | 0x10000);
      continue;
    }
    const codePoint = inline.always(decodeUtf8(position));
    traits |= inline.always(getTraits(codePoint));
    position += inline.always(getUtf8Length(codePoint));
  }
  return traits;
}

/** Returns the end of the longest prefix of a text that has at most MAX_MARK_RUN_LENGTH combining marks in a row. */
function findStreamSafeEnd(position: usize, end: usize): usize {
  for (let markCount: u32 = 0; position < end;) {
    const codePoint = inline.always(decodeUtf8(position));
    markCount = inline.always(getKind(codePoint)) == MARK ? markCount + 1 : 0;
    if (markCount > MAX_MARK_RUN_LENGTH) break;
    position += inline.always(getUtf8Length(codePoint));
  }
  return position;
}

/** Returns the replacement of a character that has the REPLACED flag: zero to three ASCII bytes, little-endian. */
function getReplacement(codePoint: u32): u32 {
  if (codePoint == 0x2019 || codePoint == 0x2bc) return 0x27;
  if (codePoint == 0x17f) return 0x73;
  return codePoint - FIRST_LIGATURE < 7 ? load<u32>((codePoint - FIRST_LIGATURE) << 2, LIGATURES) : 0;
}

/** Holds the last rewritten text, from `start` up to `end`. If nothing changed, that range is the input itself. */
@unmanaged
export class Rewriter {
  start: usize;
  end: usize;
  mode: TokenizerMode;
  expanded: List<u8>;
  normalized: List<u8>;
  rewritten: List<u8>;

  /**
   * Applies NFC, removes invisible characters, expands ligatures, presentation forms and long s, and converts
   * apostrophes to ASCII. In stylo's modes it changes nothing.
   */
  cleanText(start: usize, end: usize): void {
    let traits = isStyloMode(this.mode) ? 0 : collectTraits(start, end);
    this.start = start;
    this.end = end;
    if (traits & PRESENTATION_FORM && this.mode != TokenizerMode.Legacy) {
      this.start = this.expanded.reserve(MAX_PRESENTATION_FORM_EXPANSION * (end - start)).address;
      this.end = this.start + expandPresentationForms(toBytePtr(start), <u32>(end - start), toBytePtr(this.start));
      traits = collectTraits(this.start, this.end);
    }
    if (traits & MAY_COMPOSE) this.composeCharacters(this.start, this.end);
    if (traits & REPLACED) this.replaceCharacters(this.start, this.end);
  }

  composeCharacters(start: usize, end: usize): void {
    this.end = this.start = this.normalized.reserve(MAX_EXPANSION * (end - start)).address;
    while (start < end) {
      const safeEnd = findStreamSafeEnd(start, end);
      this.end += normalizeNfc(toBytePtr(start), <u32>(safeEnd - start), toBytePtr(this.end));
      start = safeEnd;
    }
  }

  replaceCharacters(start: usize, end: usize): void {
    let target = (this.start = this.rewritten.reserve(end - start).address);
    for (let position = start; position < end;) {
      const bytes = v128.load(position);
      const asciiLength = min<usize>(ctz(i8x16.bitmask(bytes) | 0x10000), end - position);
      v128.store(target, bytes);
      if (asciiLength > 0) {
        position += asciiLength;
        target += asciiLength;
        continue;
      }
      const codePoint = inline.always(decodeUtf8(position));
      let charBytes = inline.always(getUtf8Length(codePoint));
      position += charBytes;
      if (inline.always(getTraits(codePoint)) & REPLACED) {
        const replacement = getReplacement(codePoint);
        store<u32>(target, replacement);
        charBytes = (39 - clz(replacement)) >> 3;
      }
      target += charBytes;
    }
    this.end = target;
  }

  /** Like JavaScript's `toLowerCase`, but `İ` becomes `i` except in the legacy mode, and stylo has no final sigma. */
  lowercaseText(start: usize, end: usize): void {
    const isLegacy = this.mode == TokenizerMode.Legacy;
    let target = (this.start = this.rewritten.reserve(MAX_EXPANSION * (end - start)).address);
    for (let position = start; position < end;) {
      if (load<u8>(position) < 0x80) {
        const bytes = v128.load(position);
        const isUppercase = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(0x41)), i8x16.splat(26));
        v128.store(target, v128.or(bytes, v128.and(isUppercase, i8x16.splat(0x20))));
        const asciiLength = min<usize>(ctz(i8x16.bitmask(bytes) | 0x10000), end - position);
        position += asciiLength;
        target += asciiLength;
        continue;
      }
      const codePoint = inline.always(decodeUtf8(position));
      const traits = inline.always(getTraits(codePoint));
      if (traits & SPECIAL_CASE && (isLegacy || (codePoint != DOTTED_CAPITAL_I && !isStyloMode(this.mode)))) {
        target = this.start + convertToLowerCase(toBytePtr(start), <u32>(end - start), toBytePtr(this.start), isLegacy);
        break;
      }
      const charBytes = inline.always(getUtf8Length(codePoint));
      store<u32>(target, load<u32>(position));
      target = traits >> CASE_SHIFT ? encodeUtf8(codePoint + (traits >> CASE_SHIFT), target) : target + charBytes;
      position += charBytes;
    }
    this.end = target;
  }
}

export function createRewriter(mode: TokenizerMode): Rewriter {
  const rewriter = createStruct<Rewriter>();
  rewriter.mode = mode;
  rewriter.expanded = createList<u8>();
  rewriter.normalized = createList<u8>();
  rewriter.rewritten = createList<u8>();
  return rewriter;
}
