// A sketch is a text's word counts, hashed into a fixed number of buckets (the hashing trick). It ignores case and
// punctuation, and the sketch of a text is the sum of the sketches of its parts.
//
//   | SKETCH_BUCKET_COUNT counts | checksum of the words | other tokens | whether the counts are estimates | 0 |
//
// Indexes and models store sketches, so neither the layout nor the hash function may change.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr, UnionPtr } from "../../engine/pointer";
import { PUNCTUATION } from "../../generated/unicode";
import { getCellCount, getCellId, hasOverflow } from "../counting/packed-cells";
import { RowCounter } from "../counting/row-counter";
import { GOLDEN_RATIO_64 } from "../tokenization/lexicon";
import { StringTable } from "../tokenization/string-table";
import { CASE_SHIFT, decodeUtf8, getTraits, getUtf8Length, KIND_MASK } from "../tokenization/unicode";

/** The number of elements of a sketch. */
export const SKETCH_LENGTH: u32 = 128;
/** The number of leading elements of a sketch that are word counts. */
export const SKETCH_BUCKET_COUNT: u32 = 124;
export const CHECKSUM_INDEX: u32 = 124;
const NON_WORD_INDEX: u32 = 125;
export const IS_ESTIMATE_INDEX: u32 = 126;

const INDEX_BITS: u32 = 7;
/** The number of a row's relative frequencies from which the frequency of a single occurrence is estimated. */
const SAMPLED_CELL_COUNT: u32 = 32;
const MAX_ESTIMATED_LENGTH: f64 = 16_777_216;

@unmanaged
export class Sketcher {
  words: StringTable;
  /** By word id: | hash: 25 | index in the sketch: 7 | */
  codes: List<u32>;
  /** The finished sketches, followed by the open one. */
  sketches: List<u32>;

  @inline get openSketch(): Ptr<u32> {
    return this.sketches.items.offsetBy(this.sketches.length - SKETCH_LENGTH);
  }

  /** Encodes the words that were added to `words` since the last call. */
  updateCodes(): Ptr<u32> {
    const words = this.words;
    for (let id = this.codes.length; id < words.count; id++)
      this.codes.push(encodeWord(words.getStart(id), words.getStart(id + 1)));
    return this.codes.items;
  }
}

function encodeWord(start: usize, end: usize): u32 {
  let hash: u64 = 0;
  while (start < end) {
    // Most bytes are lowercase ASCII letters, which need no lookup.
    const byte = <u32>load<u8>(start);
    if (byte - 0x61 < 26) {
      hash = (rotl<u64>(hash, 23) ^ u64(byte)) * GOLDEN_RATIO_64;
      start++;
      continue;
    }
    const codePoint = inline.always(decodeUtf8(start));
    const traits = inline.always(getTraits(codePoint));
    if ((traits & KIND_MASK) != PUNCTUATION)
      hash = (rotl<u64>(hash, 23) ^ u64(i32(codePoint) + (traits >> CASE_SHIFT))) * GOLDEN_RATIO_64;
    start += inline.always(getUtf8Length(codePoint));
  }
  if (hash == 0) return NON_WORD_INDEX;
  hash = (hash ^ (hash >> 32)) * GOLDEN_RATIO_64;
  return (u32(hash >> 7) << INDEX_BITS) | u32(((hash >> 32) * SKETCH_BUCKET_COUNT) >> 32);
}

/** Adds `count` occurrences of a word to its bucket, and returns their term of the checksum. */
function addWord(sketch: Ptr<u32>, code: u32, count: u32): u32 {
  sketch[code & (SKETCH_LENGTH - 1)] += count;
  return (code >> INDEX_BITS) * count;
}

/** Returns a sketcher with an empty open sketch. A word's id is its index in `words`, which may grow. */
export function createSketcher(words: StringTable): Sketcher {
  const sketcher = createStruct<Sketcher>();
  sketcher.words = words;
  sketcher.codes = createList<u32>();
  sketcher.sketches = createList<u32>();
  finishSketch(sketcher);
  return sketcher;
}

/** Makes `sketcher` ignore each word whose entry in `columnMap` is negative. */
export function excludeSketchFeatures(sketcher: Sketcher, columnMap: Ptr<i32>): void {
  const codes = sketcher.updateCodes();
  for (let id: u32 = 0; id < sketcher.codes.length; id++) if (columnMap[id] < 0) codes[id] = NON_WORD_INDEX;
}

/** Adds the words with the ids `tokens` to the open sketch. */
export function addTokensToSketch(sketcher: Sketcher, tokens: Ptr<u32>, tokenCount: u32): void {
  const codes = sketcher.updateCodes();
  const sketch = sketcher.openSketch;
  let checksum: u32 = 0;
  for (let index: u32 = 0; index < tokenCount; index++)
    checksum += inline.always(addWord(sketch, codes[tokens[index]], 1));
  sketch[CHECKSUM_INDEX] += checksum;
}

/** Adds the last closed row of `counter`, which must hold counts of single words, to the open sketch. */
export function addLastRowToSketch(sketcher: Sketcher, counter: RowCounter): void {
  const codes = sketcher.updateCodes();
  const sketch = sketcher.openSketch;
  const cells = counter.cells.items;
  const end = counter.closedCellCount;
  let overflowCounts = counter.overflowCounts.items.offsetBy(counter.lastOverflowStart);
  let checksum: u32 = 0;
  for (let index = counter.rowBounds.items[counter.rowBounds.length - 2]; index < end; index++) {
    const cell = cells[index];
    checksum += inline.always(addWord(sketch, codes[getCellId(cell)], getCellCount(cell, overflowCounts[0])));
    overflowCounts = overflowCounts.offsetBy(hasOverflow(cell));
  }
  sketch[CHECKSUM_INDEX] += checksum;
}

/**
 * Returns the factor that converts relative frequencies back to counts. They are multiples of the frequency of a single
 * occurrence, which is therefore about the smallest difference between two of them.
 */
function estimateCountFactor(values: Ptr<f64>, cellCount: u32): f64 {
  const stride = max(1, cellCount / SAMPLED_CELL_COUNT);
  let minDifference = Infinity;
  let total = 0.0;
  for (let a: u32 = 0; a < cellCount; a++) {
    total += abs(values[a]);
    if (values[a] != 0) minDifference = min(minDifference, abs(values[a]));
  }
  for (let a: u32 = 0; a < cellCount; a += stride) {
    for (let b = a + stride; b < cellCount; b += stride)
      if (values[a] != values[b]) minDifference = min(minDifference, abs(values[a] - values[b]));
  }
  return min(1 / minDifference, MAX_ESTIMATED_LENGTH / total);
}

/** Adds a sparse row of a table to the open sketch. Unless `isCounts`, its counts are estimated from `values`. */
export function addCountsToSketch(
  sketcher: Sketcher,
  columns: Ptr<u32>,
  values: UnionPtr<u32, f64>,
  isFloat64: bool,
  cellCount: u32,
  isCounts: bool,
): void {
  const codes = sketcher.updateCodes();
  const sketch = sketcher.openSketch;
  const factor = isCounts || !isFloat64 ? 1 : estimateCountFactor(values.castTo<f64>(), cellCount);
  let checksum: u32 = 0;
  for (let index: u32 = 0; index < cellCount; index++) {
    const value = isFloat64 ? nearest(values.castTo<f64>()[index] * factor) : f64(values.castTo<u32>()[index]);
    const code = codes[columns[index]];
    // A negative value, such as a z-score, counts as another word.
    checksum += inline.always(
      addWord(sketch, value < 0 && code != NON_WORD_INDEX ? code ^ 0x81 : code, u32(abs(value))),
    );
  }
  sketch[CHECKSUM_INDEX] += checksum;
  sketch[IS_ESTIMATE_INDEX] = u32(!isCounts);
}

/** Finishes the open sketch, and opens an empty one. */
export function finishSketch(sketcher: Sketcher): void {
  sketcher.sketches.extendTo(sketcher.sketches.length + SKETCH_LENGTH);
}

/** Returns the finished sketches, which are consecutive. */
export function getSketches(sketcher: Sketcher): Ptr<u32> {
  return sketcher.sketches.items;
}

/** Removes all sketches, once the host has copied them out, and opens an empty one. */
export function clearSketches(sketcher: Sketcher): void {
  sketcher.sketches.length = 0;
  finishSketch(sketcher);
}
