// Extracts one column of a tagged text, which has one line per word and tab-separated columns.
import { allocateArray, createStruct } from "../engine/arena";
import { Ptr } from "../engine/pointer";

const TAB: u8 = 0x09;
const LINE_FEED: u8 = 0x0a;
const CARRIAGE_RETURN: u8 = 0x0d;
const SPACE: u8 = 0x20;
const HASH: u8 = 0x23;
const STAR: u8 = 0x2a;
const HYPHEN: u8 = 0x2d;
const DOT: u8 = 0x2e;
const ZERO: u8 = 0x30;
const LESS_THAN: u8 = 0x3c;
const GREATER_THAN: u8 = 0x3e;
const UNDERSCORE: u8 = 0x5f;
const BAR: u8 = 0x7c;

/** `readTaggedLines` may overwrite this many bytes past the end of its output. */
export const TAGGED_OVERRUN_BYTES: u32 = 16;

/** What a column of a tagged text contains. The first four can be extracted. */
export enum TaggedColumn {
  Form,
  Lemma,
  Tag,
  Xpos,
  Id,
  Misc,
}

/**
 * Returns whether the bytes from `start` up to `end` match one of `patterns`. Each pattern ends in a tab, and a 0 byte
 * ends the list. A trailing `*` matches any suffix.
 */
function matchesAnyPattern(start: usize, end: usize, patterns: usize): bool {
  for (let pattern = patterns; load<u8>(pattern) != 0; pattern++) {
    let position = start;
    for (; position < end && load<u8>(position) == load<u8>(pattern); pattern++) position++;
    if (load<u8>(pattern) == STAR ? load<u8>(pattern + 1) == TAB : position == end && load<u8>(pattern) == TAB)
      return true;
    while (load<u8>(pattern) != TAB) pattern++;
  }
  return false;
}

function findByte(byte: u8, position: usize, end: usize): usize {
  while (position < end && load<u8>(position) != byte) position++;
  return min(position, end);
}

function trimEnd(start: usize, end: usize): usize {
  while (end > start && load<u8>(end - 1) <= SPACE) end--;
  return end;
}

@unmanaged
export class TaggedReader {
  isConllu: bool;
  declaredColumnCount: u32;
  /** By `TaggedColumn`: its index in a line, or `declaredColumnCount` if the file lacks it. */
  columnIndices: Ptr<u32>;
  layer: TaggedColumn;
  /** Pattern lists for `matchesAnyPattern`. If `includedTags` is 0, every word is included. */
  includedTags: usize;
  unknownLemmas: usize;
  glueMarkers: usize;

  /** The address of each column of the current line, and of where one more column would start. */
  columnStarts: Ptr<usize>;
  /** The number of declared columns that the current line has. */
  columnCount: u32;
  lineCount: u32;
  /** The id of the last word covered by a multiword token such as "1-2 zum". */
  multiwordEnd: u32;
  /** Whether the next value follows the last one without a separator. */
  isGlued: bool;
  hasValues: bool;
  output: usize;

  @inline hasColumn(column: TaggedColumn): bool {
    return this.columnIndices[column] < this.columnCount;
  }

  @inline getStart(column: TaggedColumn): usize {
    return this.columnStarts[this.columnIndices[column]];
  }

  @inline getEnd(column: TaggedColumn): usize {
    return this.columnStarts[this.columnIndices[column] + 1] - 1;
  }

  /** Whether the output is the running text, in which tokens can be glued together. */
  @inline isSurfaceLayer(): bool {
    return this.layer == TaggedColumn.Form && this.includedTags == 0;
  }

  /** Writes a separator, unless the value is glued, and the bytes from `start` up to `end`. */
  @inline writeValue(start: usize, end: usize): void {
    store<u8>(this.output, this.layer >= TaggedColumn.Tag ? LINE_FEED : SPACE);
    const output = this.output + <usize>!this.isGlued;
    for (let position = start; position < end; position += 16)
      v128.store(output + (position - start), v128.load(position));
    this.output = output + (end - start);
    this.isGlued = false;
  }

  @inline writeForm(): void {
    this.writeValue(this.getStart(TaggedColumn.Form), this.getEnd(TaggedColumn.Form));
  }

  hasIncludedTag(column: TaggedColumn): bool {
    return this.hasColumn(column) && matchesAnyPattern(this.getStart(column), this.getEnd(column), this.includedTags);
  }

  /** Writes the layer's value if the word's tag is included. The form replaces an unknown lemma. */
  writeLayerValue(): void {
    const layer = this.layer;
    const isIncluded =
      this.includedTags == 0 || this.hasIncludedTag(TaggedColumn.Tag) || this.hasIncludedTag(TaggedColumn.Xpos);
    if (!this.hasColumn(layer)) {
      if (isIncluded) this.writeForm();
      return;
    }
    const start = this.getStart(layer);
    let end = this.getEnd(layer);
    // TreeTagger separates ambiguous lemmas with "|". Use the first.
    if (layer == TaggedColumn.Lemma && !this.isConllu) end = findByte(BAR, start + 1, end);
    if (end != start + 1 || load<u8>(start) != UNDERSCORE) this.hasValues = true;
    if (!isIncluded) return;
    if (layer == TaggedColumn.Lemma && matchesAnyPattern(start, end, this.unknownLemmas)) this.writeForm();
    else this.writeValue(start, end);
  }

  @inline hasGlueAttribute(): bool {
    if (!this.hasColumn(TaggedColumn.Misc)) return false;
    const start = this.getStart(TaggedColumn.Misc);
    const end = trimEnd(start, this.getEnd(TaggedColumn.Misc));
    for (let position = start; position + 1 < end; position = findByte(BAR, position, end) + 1)
      if (matchesAnyPattern(position, findByte(BAR, position, end), this.glueMarkers)) return true;
    return false;
  }

  readConlluLine(fieldCount: u32, end: usize): bool {
    const start = this.columnStarts[0];
    if (trimEnd(start, end) == start) {
      this.multiwordEnd = 0;
      return true;
    }
    // Where a line starts with its form, "#" may be a word.
    const isComplete = fieldCount == this.declaredColumnCount;
    if (load<u8>(start) == HASH && !(isComplete && fieldCount > 1 && this.columnIndices[TaggedColumn.Id] != 0))
      return true;
    if (!isComplete) return false;
    this.columnCount = fieldCount;

    // The id is an integer, a range such as 1-2 (a multiword token), or a decimal such as 3.1 (an empty node).
    let firstId: u32 = 0;
    let lastId: u32 = 0;
    let idSeparator: u8 = 0;
    if (this.hasColumn(TaggedColumn.Id)) {
      let digitCount = 0;
      const idEnd = this.getEnd(TaggedColumn.Id);
      for (let position = this.getStart(TaggedColumn.Id); position < idEnd; position++, digitCount++) {
        const byte = load<u8>(position);
        if (<u32>byte - ZERO < 10) lastId = 10 * lastId + (byte - ZERO);
        else if (digitCount > 0 && idSeparator == 0 && (byte == HYPHEN || byte == DOT)) {
          idSeparator = byte;
          firstId = lastId;
          lastId = 0;
          digitCount = -1;
        } else return false;
      }
      if (digitCount == 0) return false;
    } else lastId = 1;
    if (idSeparator == DOT) return true;

    if (!this.isSurfaceLayer()) {
      if (idSeparator == 0) this.writeLayerValue();
    } else if ((idSeparator == 0 ? lastId : firstId) > this.multiwordEnd) {
      // Write the surface form "zum" rather than its words "zu" and "dem".
      if (idSeparator == HYPHEN) this.multiwordEnd = lastId;
      this.hasValues = true;
      this.writeForm();
      this.isGlued = this.hasGlueAttribute();
    }
    return true;
  }

  readVerticalLine(fieldCount: u32, lineEnd: usize): bool {
    const columnStarts = this.columnStarts;
    let start = columnStarts[0];
    const end = trimEnd(start, lineEnd);
    while (fieldCount > 1 && columnStarts[fieldCount - 1] >= end) fieldCount--;
    columnStarts[fieldCount] = end + 1;
    if (fieldCount == 1) {
      while (start < end && load<u8>(start) == SPACE) start++;
      if (start == end) return true;
      if (load<u8>(start) == LESS_THAN && load<u8>(end - 1) == GREATER_THAN) {
        if (this.isSurfaceLayer() && matchesAnyPattern(start, end, this.glueMarkers)) this.isGlued = true;
        return true;
      }
      // A file may have only words, but spaces suggest that they replace the tabs.
      if (!this.isSurfaceLayer() || findByte(SPACE, start, end) < end) return false;
    }
    this.columnCount = min(fieldCount, this.declaredColumnCount);
    if (!this.hasColumn(TaggedColumn.Form)) return false;
    this.writeLayerValue();
    return true;
  }
}

/**
 * Returns a reader of CoNLL-U, or else of the vertical format. `columnIndices` has the index of each `TaggedColumn`, or
 * `columnCount` for one that the file lacks. The last three parameters are pattern lists: each pattern ends in a tab, a
 * trailing `*` matches any suffix, and a 0 byte ends the list. If `includedTags` is null, every word is included.
 * `glueMarkers` are the attributes (in CoNLL-U) or the lines that join two forms.
 */
export function createTaggedReader(
  isConllu: bool,
  columnCount: u32,
  columnIndices: Ptr<u32>,
  layer: TaggedColumn,
  includedTags: Ptr<u8> | null,
  unknownLemmas: Ptr<u8>,
  glueMarkers: Ptr<u8>,
): TaggedReader {
  if (!ASC_NO_ASSERT) assert(<u32>layer <= <u32>TaggedColumn.Xpos, "layer must be Form, Lemma, Tag or Xpos");
  const reader = createStruct<TaggedReader>();
  reader.isConllu = isConllu;
  reader.declaredColumnCount = columnCount;
  reader.columnIndices = columnIndices;
  reader.layer = layer;
  reader.includedTags = changetype<usize>(includedTags);
  reader.unknownLemmas = unknownLemmas.address;
  reader.glueMarkers = glueMarkers.address;
  reader.columnStarts = allocateArray<usize>(columnCount + 2);
  return reader;
}

/**
 * Writes the reader's layer of each line of `text`, which must end in a line feed, with a separator before each value.
 * `output` needs `byteLength` + TAGGED_OVERRUN_BYTES bytes. Returns the number of bytes written, or the negated line
 * number of the first malformed line.
 */
export function readTaggedLines(reader: TaggedReader, text: Ptr<u8>, byteLength: u32, output: Ptr<u8>): i32 {
  if (!ASC_NO_ASSERT) {
    assert(byteLength == 0 || text[byteLength - 1] == LINE_FEED, "text must end in a line feed");
    assert(
      output.isAllocated(<u64>byteLength + TAGGED_OVERRUN_BYTES),
      "output must have byteLength + TAGGED_OVERRUN_BYTES allocated elements",
    );
  }
  const columnStarts = reader.columnStarts;
  const declaredColumnCount = reader.declaredColumnCount;
  const end = text.address + byteLength;
  let columnCount: u32 = 1;
  let lineFeed = text.address;
  columnStarts[0] = text.address;
  reader.output = output.address;
  for (let block = text.address; block < end; block += 16) {
    for (
      let matchMask = i8x16.bitmask(i8x16.le_u(v128.load(block), i8x16.splat(CARRIAGE_RETURN)));
      matchMask != 0;
      matchMask &= matchMask - 1
    ) {
      const position = block + ctz(matchMask);
      const byte = load<u8>(position);
      if (position >= end || position < columnStarts[0]) continue;
      if (byte == TAB && columnCount <= declaredColumnCount) columnStarts[columnCount++] = position + 1;
      if (byte != LINE_FEED && byte != CARRIAGE_RETURN) continue;

      columnStarts[columnCount] = position + 1;
      reader.lineCount++;
      if (
        !(reader.isConllu
          ? reader.readConlluLine(columnCount, position)
          : reader.readVerticalLine(columnCount, position))
      )
        return -reader.lineCount;
      // Carriage returns before a line feed are part of the same line ending.
      for (lineFeed = max(lineFeed, position); load<u8>(lineFeed) == CARRIAGE_RETURN;) lineFeed++;
      columnStarts[0] = (load<u8>(lineFeed) == LINE_FEED ? lineFeed : position) + 1;
      columnCount = 1;
    }
  }
  return <i32>(reader.output - output.address);
}

/** Returns whether any word read so far had a value other than `_` in the reader's layer. */
export function hasTaggedLayerValues(reader: TaggedReader): bool {
  return reader.hasValues;
}
