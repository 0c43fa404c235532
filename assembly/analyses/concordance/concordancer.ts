// Finds sequences of symbols, which are tokens or characters, in a text that arrives one slice at a time. The end of
// each slice is kept, for the matches and contexts that extend into the next.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { Lexicon } from "../../features/tokenization/lexicon";
import { findTokenBoundary, findTokenStart, Passage } from "../../features/tokenization/passage";
import { appendField, findContextEnd, findContextStart } from "./context";

/** A context ends early if it has more bytes per character than this, as with long runs of white space. */
const MAX_BYTES_PER_CHARACTER: u32 = 32;
/** | pattern | position | start in `text` | end in `text` | */
const PENDING_HIT_LENGTH: u32 = 4;

@unmanaged
export class Concordancer {
  /** Pattern i is the symbols from `patternBounds[i]` up to `patternBounds[i + 1]`. */
  patternSymbols: Ptr<u32>;
  patternBounds: Ptr<u32>;
  patternCount: u32;
  maxPatternLength: u32;
  contextLength: u32;
  /** The `keptCount` symbols from earlier slices, and then those of this slice. */
  symbols: List<u32>;
  keptCount: u32;
  /** The position in the whole text of `symbols[0]`. */
  firstPosition: u32;
  /** The end of the earlier slices, and from `sliceOffset` on this slice. */
  text: List<u8>;
  sliceOffset: u32;
  /** The offset in `text` of each kept symbol. For characters, it continues with this slice's and their end. */
  starts: List<u32>;
  /** Null for characters. It locates a token only on request, which is slow. */
  passage: Passage | null;
  /** The hits whose right context is not complete yet. */
  pendingHits: List<u32>;
  hits: List<u32>;
  lines: List<u8>;

  toTextOffset(passage: Passage, address: usize): u32 {
    return this.sliceOffset + u32(address - passage.text.items.address);
  }

  findStart(index: u32): u32 {
    const passage = this.passage;
    if (!passage || index < this.keptCount) return this.starts.items[index];
    return this.toTextOffset(passage, findTokenStart(passage, index - this.keptCount));
  }

  /** The symbol must belong to this slice. */
  findEnd(index: u32): u32 {
    const passage = this.passage;
    if (!passage) return this.starts.items[index + 1];
    return this.toTextOffset(passage, findTokenBoundary(passage, index + 1 - this.keptCount).address);
  }

  /** Adds the occurrences of a pattern that end in this slice. */
  findPattern(pattern: u32): void {
    const patternSymbols = this.patternSymbols.offsetBy(this.patternBounds[pattern]);
    const lastOffset = this.patternBounds[pattern + 1] - this.patternBounds[pattern] - 1;
    const lastSymbol = v128.load32_splat(patternSymbols.offsetBy(lastOffset).address);
    const symbols = this.symbols.items;
    const symbolCount = this.symbols.length;
    for (let index = max(this.keptCount, lastOffset); index < symbolCount; index += 4) {
      for (let mask = i32x4.bitmask(i32x4.eq(symbols.loadVector(index), lastSymbol)); mask != 0; mask &= mask - 1) {
        const last = index + ctz(mask);
        const first = last - lastOffset;
        if (last >= symbolCount) break;
        if (memory.compare(symbols.offsetBy(first).address, patternSymbols.address, 4 * lastOffset) != 0) continue;
        this.pendingHits.push(pattern);
        this.pendingHits.push(this.firstPosition + first);
        this.pendingHits.push(this.findStart(first));
        this.pendingHits.push(this.findEnd(last));
      }
    }
  }

  /** Writes the lines of the pending hits that have enough text after them, or with `isTextEnd` of all. */
  writeLines(isTextEnd: bool): void {
    const maxContextBytes = this.contextLength * MAX_BYTES_PER_CHARACTER;
    const text = this.text.items.address;
    let pendingLength: u32 = 0;
    for (let index: u32 = 0; index < this.pendingHits.length; index += PENDING_HIT_LENGTH) {
      const hit = this.pendingHits.items.offsetBy(index);
      const start = hit[2];
      const end = hit[3];
      if (!isTextEnd && end + maxContextBytes >= this.text.length) {
        this.pendingHits.items.storeVector(pendingLength, hit.loadVector(0));
        pendingLength += PENDING_HIT_LENGTH;
        continue;
      }
      const minStart = text + start - min(start, maxContextBytes);
      const maxEnd = text + min(end + maxContextBytes, this.text.length);
      this.hits.push(hit[0]);
      this.hits.push(hit[1]);
      appendField(this.lines, findContextStart(text + start, minStart, this.contextLength), text + start);
      appendField(this.lines, text + start, text + end);
      appendField(this.lines, text + end, findContextEnd(text + end, maxEnd, this.contextLength));
    }
    this.pendingHits.length = pendingLength;
  }

  /** Drops the symbols that no later match can include, and the text that no later line can. */
  dropPrefix(): void {
    const keptCount = min(this.maxPatternLength - 1, this.symbols.length);
    const droppedCount = this.symbols.length - keptCount;
    const starts = this.starts.extendTo(keptCount);
    const pendingHits = this.pendingHits.items;
    let minStart = this.text.length;
    for (let index: u32 = 0; index < keptCount; index++) {
      starts[index] = this.findStart(droppedCount + index);
      minStart = min(minStart, starts[index]);
    }
    for (let index: u32 = 0; index < this.pendingHits.length; index += PENDING_HIT_LENGTH)
      minStart = min(minStart, pendingHits[index + 2]);
    const droppedBytes = minStart - min(minStart, this.contextLength * MAX_BYTES_PER_CHARACTER);
    for (let index: u32 = 0; index < keptCount; index++) starts[index] -= droppedBytes;
    for (let index: u32 = 0; index < this.pendingHits.length; index += PENDING_HIT_LENGTH) {
      pendingHits[index + 2] -= droppedBytes;
      pendingHits[index + 3] -= droppedBytes;
    }
    this.sliceOffset = this.text.length -= droppedBytes;
    memory.copy(this.text.items.address, this.text.items.address + droppedBytes, this.text.length);
    memory.copy(this.symbols.items.address, this.symbols.items.offsetBy(droppedCount).address, 4 * keptCount);
    this.symbols.length = this.starts.length = this.keptCount = keptCount;
    this.firstPosition += droppedCount;
  }

  /** The slice's text must already be in `text`. */
  searchSlice(symbols: List<u32>): void {
    memory.copy(this.symbols.reserve(symbols.length).address, symbols.items.address, 4 * symbols.length);
    this.symbols.length += symbols.length;
    for (let pattern: u32 = 0; pattern < this.patternCount; pattern++) this.findPattern(pattern);
    this.writeLines(false);
    this.dropPrefix();
  }
}

/**
 * Returns a search for `patternCount` non-empty patterns, which are the ranges of `patternSymbols` between adjacent
 * `patternBounds`. Its lines have `contextLength` characters on each side of a match.
 */
export function createConcordancer(
  patternSymbols: Ptr<u32>,
  patternBounds: Ptr<u32>,
  patternCount: u32,
  contextLength: u32,
): Concordancer {
  const concordancer = createStruct<Concordancer>();
  concordancer.patternSymbols = patternSymbols;
  concordancer.patternBounds = patternBounds;
  concordancer.patternCount = patternCount;
  concordancer.contextLength = contextLength;
  concordancer.maxPatternLength = 1;
  for (let pattern: u32 = 0; pattern < patternCount; pattern++) {
    const length = patternBounds[pattern + 1] - patternBounds[pattern];
    if (!ASC_NO_ASSERT) assert(length > 0, "a pattern must not be empty");
    concordancer.maxPatternLength = max(concordancer.maxPatternLength, length);
  }
  concordancer.symbols = createList<u32>();
  concordancer.text = createList<u8>();
  concordancer.starts = createList<u32>();
  concordancer.pendingHits = createList<u32>();
  concordancer.hits = createList<u32>();
  concordancer.lines = createList<u8>();
  return concordancer;
}

/** Searches the tokens of `passage`, as the next slice of a text. The lines have its cleaned text. */
export function searchWords(concordancer: Concordancer, passage: Passage): void {
  const text = concordancer.text;
  memory.copy(text.reserve(passage.text.length).address, passage.text.items.address, passage.text.length);
  text.length += passage.text.length;
  concordancer.passage = passage;
  concordancer.searchSlice(passage.splitter.tokens);
}

/** Searches `characters`, which are ids in `lexicon`, as the next slice of a text. The lines consist of them. */
export function searchCharacters(concordancer: Concordancer, lexicon: Lexicon, characters: List<u32>): void {
  const strings = lexicon.strings;
  const characterCount = characters.length;
  const starts = concordancer.starts.reserve(characterCount + 1);
  concordancer.text.reserve(4 * u64(characterCount));
  const text = concordancer.text.items.address;
  let offset = concordancer.text.length;
  for (let index: u32 = 0; index < characterCount; index++) {
    const character = characters.items[index];
    starts[index] = offset;
    store<u32>(text + offset, load<u32>(strings.getStart(character)));
    offset += strings.getByteLength(character);
  }
  starts[characterCount] = concordancer.text.length = offset;
  concordancer.starts.length += characterCount + 1;
  concordancer.searchSlice(characters);
}

/** Completes the lines of a text, starts the next text, and returns the number of symbols in the one that ended. */
export function finishConcordanceText(concordancer: Concordancer): u32 {
  const symbolCount = concordancer.firstPosition + concordancer.keptCount;
  concordancer.writeLines(true);
  concordancer.symbols.length = concordancer.starts.length = concordancer.text.length = 0;
  concordancer.keptCount = concordancer.firstPosition = concordancer.sliceOffset = 0;
  return symbolCount;
}

/** Returns the pattern and the position, from 0, of each completed hit. Those of one pattern are in text order. */
export function getConcordanceHits(concordancer: Concordancer): List<u32> {
  return concordancer.hits;
}

/** Returns the left context, the match and the right context of each completed hit, each followed by a line feed. */
export function getConcordanceLines(concordancer: Concordancer): List<u8> {
  return concordancer.lines;
}

/** Removes the completed hits and their lines. */
export function clearConcordance(concordancer: Concordancer): void {
  concordancer.hits.length = concordancer.lines.length = 0;
}
