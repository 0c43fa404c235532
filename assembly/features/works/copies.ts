// Groups the sketches of copies. To avoid comparing every pair, each of several passes sorts the texts by a SimHash
// (Charikar 2002) of their deviation from the mean text, and compares each text with those that follow it closely.
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { createIndexSequence } from "../../matrix/sort";
import { GOLDEN_RATIO_64 } from "../tokenization/lexicon";
import { isExtension, isNearCopy } from "./similarity";
import { SKETCH_BUCKET_COUNT, SKETCH_LENGTH } from "./sketch";

/** The number of independent sort orders. Each has a 32-bit hash of every text. */
export const SEARCH_PASS_COUNT: u32 = 16;
const HASH_BYTES: u32 = 4 * SEARCH_PASS_COUNT;

/** A text with fewer nonzero buckets can equal another by chance. */
const MIN_OCCUPIED_BUCKETS: u32 = 8;
/** Texts are compared only if at most this many of 128 hash bits differ. For unrelated texts, about 64 do. */
const MAX_HAMMING_DISTANCE: u64 = 46;

@unmanaged
export class CopySearch {
  sketches: Ptr<u32>;
  textCount: u32;
  /** The number of words in each text, or 0 if it has too few distinct words to be compared. */
  lengths: Ptr<f64>;
  /** The texts in the order of the current pass. */
  order: Ptr<u32>;
  /** The mean of the texts' roots, and the random signs of the rotations. */
  means: Ptr<f64>;
  signs: Ptr<u32>;
  /** SEARCH_PASS_COUNT hashes per text. They are 0 until `hashTexts` is called. */
  hashes: Ptr<u32>;
  /** Two disjoint-set forests: of the texts that `isExtension` links, and of those that either test links. */
  strictParents: Ptr<u32>;
  looseParents: Ptr<u32>;

  @inline getSketch(text: u32): Ptr<u32> {
    return this.sketches.offsetBy(text * SKETCH_LENGTH);
  }
}

function findRoot(parents: Ptr<u32>, text: u32): u32 {
  while (parents[text] != text) {
    parents[text] = parents[parents[text]];
    text = parents[text];
  }
  return text;
}

function joinSets(parents: Ptr<u32>, a: u32, b: u32): void {
  const rootA = findRoot(parents, a);
  const rootB = findRoot(parents, b);
  parents[max(rootA, rootB)] = min(rootA, rootB);
}

function getComparableLength(sketch: Ptr<u32>): f64 {
  let length = 0.0;
  let occupiedCount: u32 = 0;
  for (let bucket: u32 = 0; bucket < SKETCH_BUCKET_COUNT; bucket++) {
    length += sketch[bucket];
    occupiedCount += u32(sketch[bucket] > 0);
  }
  return occupiedCount < MIN_OCCUPIED_BUCKETS ? 0 : length;
}

/** Returns a search in which each of the `textCount` consecutive `sketches` is a group of its own. */
export function createCopySearch(sketches: Ptr<u32>, textCount: u32): CopySearch {
  const search = createStruct<CopySearch>();
  search.sketches = sketches;
  search.textCount = textCount;
  search.lengths = allocateArray<f64>(textCount);
  for (let text: u32 = 0; text < textCount; text++) search.lengths[text] = getComparableLength(search.getSketch(text));
  search.order = createIndexSequence(textCount);
  search.hashes = allocateZeroedArray<u32>(u64(textCount) * SEARCH_PASS_COUNT);
  search.strictParents = createIndexSequence(textCount);
  search.looseParents = createIndexSequence(textCount);
  return search;
}

/** Writes the square roots of a text's relative frequencies, which have the same sampling variance in every bucket. */
function writeRoots(search: CopySearch, text: u32, roots: Ptr<f32>): void {
  const factor = f32x4.splat(f32(1 / max(search.lengths[text], 1)));
  const sketch = search.getSketch(text);
  for (let bucket: u32 = 0; bucket < SKETCH_BUCKET_COUNT; bucket += 4)
    roots.storeVector(bucket, f32x4.sqrt(f32x4.mul(f32x4.convert_i32x4_s(sketch.loadVector(bucket)), factor)));
}

/** Writes the signs of four random rotations of `roots` − `means`: Walsh–Hadamard transforms, one in each SIMD lane. */
function hashDeviation(roots: Ptr<f32>, means: Ptr<f64>, signs: Ptr<v128>, rotated: Ptr<v128>, hashes: Ptr<u32>): void {
  for (let index: u32 = 0; index < SKETCH_LENGTH; index++)
    rotated[index] = v128.xor(f32x4.splat(roots[index] - f32(means[index])), signs[index]);
  for (let step: u32 = 1; step < SKETCH_LENGTH; step *= 2) {
    for (let index: u32 = 0; index < SKETCH_LENGTH; index = (index + step + 1) & ~step) {
      const a = rotated[index];
      const b = rotated[index + step];
      rotated[index] = f32x4.add(a, b);
      rotated[index + step] = f32x4.sub(a, b);
    }
  }
  let bits = i32x4.splat(0);
  for (let index: u32 = 0; index < SKETCH_LENGTH; index++) {
    bits = v128.or(i32x4.shl(bits, 1), i32x4.shr_u(rotated[index], 31));
    hashes.storeVector(4 * (index / 32), bits);
  }
}

function addRoots(means: Ptr<f64>, roots: Ptr<f32>, weight: f64): void {
  for (let bucket: u32 = 0; bucket < SKETCH_BUCKET_COUNT; bucket++) means[bucket] += weight * roots[bucket];
}

/** Must precede `hashTexts`. */
export function prepareHashing(search: CopySearch): void {
  const roots = allocateZeroedArray<f32>(SKETCH_LENGTH);
  const means = (search.means = allocateZeroedArray<f64>(SKETCH_LENGTH));
  const signs = (search.signs = allocateArray<u32>(4 * SKETCH_LENGTH));
  for (let index: u32 = 0, state = GOLDEN_RATIO_64; index < 4 * SKETCH_LENGTH; index++) {
    state = (state ^ (state >> 32)) * GOLDEN_RATIO_64;
    signs[index] = u32(state >> 63) << 31;
  }
  let comparableCount: u32 = 0;
  for (let text: u32 = 0; text < search.textCount; text++) comparableCount += u32(search.lengths[text] > 0);
  for (let text: u32 = 0; text < search.textCount; text++) {
    if (search.lengths[text] == 0) continue;
    writeRoots(search, text, roots);
    addRoots(means, roots, 1.0 / comparableCount);
  }
}

/** Hashes the texts from `start` to `end`. */
export function hashTexts(search: CopySearch, start: u32, end: u32): void {
  const roots = allocateZeroedArray<f32>(SKETCH_LENGTH);
  const rotated = allocateArray<v128>(SKETCH_LENGTH);
  for (let text = start; text < end; text++) {
    writeRoots(search, text, roots);
    const hashes = search.hashes.offsetBy(text * SEARCH_PASS_COUNT);
    hashDeviation(roots, search.means, changetype<Ptr<v128>>(search.signs), rotated, hashes);
  }
}

/** Sorts the texts by one byte of their hashes, with a stable counting sort. */
function sortByHashByte(search: CopySearch, byteIndex: u32): void {
  const mark = getArenaMark();
  const keys = changetype<Ptr<u8>>(search.hashes).offsetBy(byteIndex);
  const texts = allocateArray<u32>(search.textCount);
  texts.copyFrom(search.order, search.textCount);
  const starts = allocateZeroedArray<u32>(257);
  for (let text: u32 = 0; text < search.textCount; text++) starts[u32(keys[text * HASH_BYTES]) + 1]++;
  for (let key: u32 = 0; key < 256; key++) starts[key + 1] += starts[key];
  for (let index: u32 = 0; index < search.textCount; index++)
    search.order[starts[keys[texts[index] * HASH_BYTES]]++] = texts[index];
  resetArena(mark);
}

/** Sorts the texts by their hash for `pass`. */
export function sortForPass(search: CopySearch, pass: u32): void {
  for (let byteIndex: u32 = 0; byteIndex < 4; byteIndex++) sortByHashByte(search, 4 * pass + byteIndex);
}

function comparePair(search: CopySearch, a: u32, b: u32): void {
  const isShorterFirst = search.lengths[a] <= search.lengths[b];
  const shorter = select(a, b, isShorterFirst);
  const longer = select(b, a, isShorterFirst);
  const shorterLength = search.lengths[shorter];
  const longerLength = search.lengths[longer];
  if (shorterLength == 0) return;
  if (isExtension(search.getSketch(shorter), shorterLength, search.getSketch(longer), longerLength)) {
    joinSets(search.strictParents, a, b);
    joinSets(search.looseParents, a, b);
  } else if (isNearCopy(search.getSketch(shorter), shorterLength, search.getSketch(longer), longerLength)) {
    joinSets(search.looseParents, a, b);
  }
}

function compareWithFollowers(search: CopySearch, position: u32, end: u32): void {
  const text = search.order[position];
  const hashes = search.hashes.offsetBy(text * SEARCH_PASS_COUNT).loadVector(0);
  while (++position < end) {
    const follower = search.order[position];
    const bits = v128.xor(hashes, search.hashes.offsetBy(follower * SEARCH_PASS_COUNT).loadVector(0));
    if (u64(popcnt(i64x2.extract_lane(bits, 0)) + popcnt(i64x2.extract_lane(bits, 1))) <= MAX_HAMMING_DISTANCE)
      comparePair(search, text, follower);
  }
}

/** Compares each text with the `windowLength` texts that follow it in the current order, and joins the copies. */
export function compareSketches(search: CopySearch, windowLength: u32): void {
  for (let position: u32 = 0; position < search.textCount; position++)
    compareWithFollowers(search, position, min(position + 1 + windowLength, search.textCount));
}

/**
 * Returns the first text of each text's group. Many similar texts that are all shorter than `formulaLength` words are
 * instances of a formula, not versions of one text. So a group of them with more than `maxVersionCount` versions is
 * split into its versions.
 */
export function getCopyGroups(search: CopySearch, maxVersionCount: u32, formulaLength: f64): Ptr<u32> {
  const groups = allocateArray<u32>(search.textCount);
  const versionCounts = allocateZeroedArray<u32>(search.textCount);
  for (let text: u32 = 0; text < search.textCount; text++) {
    const isShortVersion = search.strictParents[text] == text && search.lengths[text] < formulaLength;
    versionCounts[findRoot(search.looseParents, text)] += u32(isShortVersion);
  }
  for (let text: u32 = 0; text < search.textCount; text++) {
    const root = findRoot(search.looseParents, text);
    groups[text] = versionCounts[root] > maxVersionCount ? findRoot(search.strictParents, text) : root;
  }
  return groups;
}
