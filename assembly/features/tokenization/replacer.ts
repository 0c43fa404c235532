// A user's spelling rules. Each pattern has a space at every end that must be a word boundary. A word is padded with
// spaces too, so that one table holds whole words, prefixes, suffixes and infixes.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { ABSENT, createLexicon, Lexicon } from "./lexicon";
import { createStringTable, StringTable } from "./string-table";

/** Holds the last result, from `start` up to `end`. Spaces separate its words. */
@unmanaged
export class Replacer {
  start: usize;
  end: usize;
  patterns: Lexicon;
  /** By pattern id. */
  replacements: StringTable;
  /** The byte length of the longest pattern that is not a whole word. */
  maxPartialLength: u32;
  paddedWord: List<u8>;
  output: List<u8>;

  /** Returns false, and adds nothing, if an earlier rule has the same pattern. Otherwise its replacement must follow. */
  addPattern(start: usize, end: usize): bool {
    const byteLength = u32(end - start);
    if (load<u8>(start) != 0x20 || load<u8>(end - 1) != 0x20)
      this.maxPartialLength = max(this.maxPartialLength, byteLength);
    return this.patterns.intern(start, byteLength) == this.replacements.count;
  }

  /** Replaces the longest match at each position, from left to right. A replacement is not matched again. */
  replaceWord(start: usize, end: usize): void {
    const paddedLength = u32(end - start) + 2;
    const word = this.paddedWord.reserve(paddedLength);
    memory.copy(word.address + 1, start, end - start);
    word[0] = 0x20;
    word[paddedLength - 1] = 0x20;
    const output = this.output;
    output.length = 0;
    for (let offset: u32 = 0; offset < paddedLength;) {
      let matchLength = paddedLength;
      let id = offset == 0 ? this.patterns.findId(word.address, matchLength) : ABSENT;
      if (id == ABSENT) matchLength = min(this.maxPartialLength, paddedLength - offset) + 1;
      while (id == ABSENT && --matchLength > 0) id = this.patterns.findId(word.address + offset, matchLength);
      if (id == ABSENT) {
        output.push(word[offset++]);
      } else {
        output.appendBytes(this.replacements.getStart(id), this.replacements.getStart(id + 1));
        offset += matchLength;
      }
    }
    this.start = output.items.address;
    this.end = this.start + output.length;
    while (this.start < this.end && load<u8>(this.start) == 0x20) this.start++;
    while (this.start < this.end && load<u8>(this.end - 1) == 0x20) this.end--;
  }
}

export function createReplacer(): Replacer {
  const replacer = createStruct<Replacer>();
  replacer.patterns = createLexicon();
  replacer.replacements = createStringTable();
  replacer.paddedWord = createList<u8>();
  replacer.output = createList<u8>();
  return replacer;
}
