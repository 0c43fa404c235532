// The cleaned text of a slice and the positions where its tokens end, for features that read the text between words.
// Only the splitter can find token ends, and it is slow. So the slice is scanned in short chunks, and a chunk is split
// only when a token boundary in it is requested.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr, toBytePtr } from "../../engine/pointer";
import { appendTokens, findSliceLength, Scanner } from "./scanner";
import { Splitter } from "./splitter";
import { decodeUtf8, getUtf8Length } from "./unicode";

const CHUNK_BYTES: u32 = 512;

@unmanaged
export class Passage {
  scanner: Scanner;
  splitter: Splitter;
  text: List<u8>;
  /**
   * For the start of each chunk and the end of the last: its address in the slice, token index and offset in `text`.
   */
  chunkAddresses: List<u32>;
  chunkTokenStarts: List<u32>;
  chunkOffsets: List<u32>;
  /** `splitter.ends` covers the tokens from `firstToken` on. Subtracting `endsOffset` gives offsets in `text`. */
  firstToken: u32;
  endsOffset: u32;

  clear(): void {
    this.text.length = this.chunkAddresses.length = this.chunkTokenStarts.length = this.chunkOffsets.length = 0;
    this.splitter.tokens.length = this.splitter.starts.length = this.splitter.ends.length = this.firstToken = 0;
  }

  addText(start: usize, end: usize): void {
    memory.copy(this.text.reserve(end - start).address, start, end - start);
    this.text.length += u32(end - start);
  }

  addChunkBoundary(address: usize): void {
    this.chunkAddresses.push(u32(address));
    this.chunkTokenStarts.push(this.splitter.tokens.length);
    this.chunkOffsets.push(this.text.length);
  }

  splitChunkContaining(tokenIndex: u32): void {
    let chunk: u32 = 0;
    while (this.chunkTokenStarts.items[chunk + 1] <= tokenIndex) chunk++;
    this.splitter.findBounds(this.chunkAddresses.items[chunk], this.chunkAddresses.items[chunk + 1]);
    this.firstToken = this.chunkTokenStarts.items[chunk];
    this.endsOffset = u32(this.splitter.cleaner.start) - this.chunkOffsets.items[chunk];
  }
}

/** Returns an empty passage, which keeps the cleaned text of a slice and can locate its token boundaries. */
export function createPassage(scanner: Scanner): Passage {
  const passage = createStruct<Passage>();
  passage.scanner = scanner;
  passage.splitter = scanner.splitter;
  passage.text = createList<u8>();
  passage.chunkAddresses = createList<u32>();
  passage.chunkTokenStarts = createList<u32>();
  passage.chunkOffsets = createList<u32>();
  return passage;
}

/**
 * Like `scanText`, and also keeps the cleaned text in `passage`. `text` must stay valid while the passage is in use.
 */
export function scanPassage(passage: Passage, text: Ptr<u8>, byteLength: u32): u32 {
  if (!ASC_NO_ASSERT) assert(text.isAllocated(byteLength), "text must have byteLength allocated elements");
  let start = text.address;
  const cleaner = passage.splitter.cleaner;
  passage.clear();
  passage.addChunkBoundary(start);
  for (const end = start + byteLength; start < end;) {
    const chunkEnd = start + findSliceLength(toBytePtr(start), u32(end - start), CHUNK_BYTES);
    appendTokens(passage.scanner, start, chunkEnd);
    cleaner.cleanText(start, chunkEnd);
    passage.addText(cleaner.start, cleaner.end);
    passage.addChunkBoundary((start = chunkEnd));
  }
  return passage.splitter.tokens.length;
}

/**
 * Interns the tokens of `text`, which are separated by single spaces and have the given `utf16Lengths`, into the
 * splitter's token list, and keeps the text in `passage`. Only `normalize` and `replace` apply to them. Returns
 * the length of that list.
 */
export function loadPretokenizedPassage(
  passage: Passage,
  text: Ptr<u8>,
  byteLength: u32,
  utf16Lengths: Ptr<u32>,
  tokenCount: u32,
): u32 {
  if (!ASC_NO_ASSERT) assert(text.isAllocated(byteLength), "text must have byteLength allocated elements");
  let start = text.address;
  const splitter = passage.splitter;
  const normalizer = splitter.normalizer;
  passage.clear();
  passage.addText(start, start + byteLength);
  passage.endsOffset = u32(start);
  for (let index: u32 = 0; index < tokenCount; index++) {
    let end = start;
    for (let codeUnitCount: u32 = 0; codeUnitCount < utf16Lengths[index];) {
      const charBytes = getUtf8Length(decodeUtf8(end));
      codeUnitCount += 1 + u32(charBytes == 4);
      end += charBytes;
    }
    normalizer.start = start;
    normalizer.end = end;
    if (normalizer.flags != 0) normalizer.mapCharacters(start, end, false);
    splitter.addNormalizedWord(normalizer.start, normalizer.end, start, end);
    while (splitter.ends.length < splitter.tokens.length) splitter.addBounds(start, end);
    start = end + 1;
  }
  return splitter.tokens.length;
}

/** Returns the position in the passage's cleaned text just after its first `tokenCount` tokens. */
export function findTokenBoundary(passage: Passage, tokenCount: u32): Ptr<u8> {
  const ends = passage.splitter.ends;
  if (tokenCount == 0) return passage.text.items;
  if (tokenCount - 1 - passage.firstToken >= ends.length) passage.splitChunkContaining(tokenCount - 1);
  return toBytePtr(passage.text.items.address + ends.items[tokenCount - 1 - passage.firstToken] - passage.endsOffset);
}

/** Returns the address in the passage's cleaned text where the token `index` starts. */
export function findTokenStart(passage: Passage, index: u32): usize {
  const starts = passage.splitter.starts;
  if (index - passage.firstToken >= starts.length) passage.splitChunkContaining(index);
  return passage.text.items.address + starts.items[index - passage.firstToken] - passage.endsOffset;
}

/** Returns the end of the passage's cleaned text. */
export function getPassageEnd(passage: Passage): Ptr<u8> {
  return passage.text.items.offsetBy(passage.text.length);
}
