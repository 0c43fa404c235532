// The fast path of the tokenizer. It divides a text into runs of bytes that may contain tokens, and memoizes the tokens
// of each run in one of two caches. The splitter, which applies the Unicode rules, sees each distinct run about once.
import { allocateArray, createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { getSetBitPositions } from "../../engine/simd";
import { ABSENT, hashBytes } from "./lexicon";
import { createLongRunCache, LongRunCache, MAX_CACHED_TOKENS, MAX_LONG_RUN_BYTES } from "./long-run-cache";
import { createRunFinder, findRuns, MAX_RUNS, RunFinder } from "./runs";
import { createShortRunCache, MAX_SHORT_RUN_BYTES, NOT_SINGLE_TOKEN, ShortRunCache } from "./short-run-cache";
import { Splitter } from "./splitter";

@unmanaged
export class Scanner {
  splitter: Splitter;
  runs: RunFinder;
  shortRunCache: ShortRunCache;
  longRunCache: LongRunCache;
  /** The indices of the runs without a token in the short-run cache, and the long-run cache's result for each. */
  pendingRuns: Ptr<u16>;
  tokenLists: Ptr<v128>;
  /** Scratch space for each run that misses both caches: first its run index, then its lexicon hash. */
  hashes: Ptr<u32>;
  sliceCopy: List<u8>;
}

/** Returns a scanner that memoizes the results of `splitter`. Its short-run cache has 2 ** `cacheBits` entries. */
export function createScanner(splitter: Splitter, cacheBits: u32): Scanner {
  if (!ASC_NO_ASSERT) assert(cacheBits >= 2 && cacheBits < 28, "cacheBits must be from 2 to 27");
  const scanner = createStruct<Scanner>();
  scanner.splitter = splitter;
  scanner.runs = createRunFinder(splitter);
  scanner.shortRunCache = createShortRunCache(cacheBits);
  scanner.longRunCache = createLongRunCache();
  scanner.pendingRuns = allocateArray<u16>(MAX_RUNS + 16);
  scanner.tokenLists = allocateArray<v128>(MAX_RUNS);
  scanner.hashes = allocateArray<u32>(MAX_RUNS);
  scanner.sliceCopy = createList<u8>();
  return scanner;
}

function getTokenCount(tokenList: v128): i32 {
  return i32x4.extract_lane(tokenList, 3);
}

/** Fills `pendingRuns`, and returns their count. */
function listPendingRuns(scanner: Scanner): u32 {
  const tokens = scanner.shortRunCache.tokens;
  const runCount = scanner.runs.runCount;
  const indexStep = v128.load16_splat(memory.data<u16>([8]));
  let pendingRuns = scanner.pendingRuns;
  let runIndices = i16x8.splat(0);
  tokens.storeVector(runCount, runIndices);
  tokens.storeVector(runCount + 4, runIndices);
  for (let run: u32 = 0; run < runCount; run += 8) {
    const laneMask = i16x8.bitmask(i16x8.narrow_i32x4_s(tokens.loadVector(run), tokens.loadVector(run + 4)));
    pendingRuns.storeVector(0, i16x8.add(runIndices, getSetBitPositions(laneMask)));
    pendingRuns = pendingRuns.offsetBy(popcnt(laneMask));
    runIndices = i16x8.add(runIndices, indexStep);
  }
  return u32(pendingRuns.address - scanner.pendingRuns.address) >> 1;
}

function isNewShortRun(byteLength: u32, token: u32): bool {
  return byteLength <= MAX_SHORT_RUN_BYTES && token == ABSENT;
}

/** Fills `tokenLists`. A run that misses usually has the same bytes as its word, so its lexicon slot is prefetched. */
function lookupPendingRuns(scanner: Scanner, pendingCount: u32): void {
  const runs = scanner.runs;
  const longRunCache = scanner.longRunCache;
  const tokens = scanner.shortRunCache.tokens;
  const pendingRuns = scanner.pendingRuns;
  const tokenLists = scanner.tokenLists;
  const hashes = scanner.hashes;
  let missCount: u32 = 0;
  let hitCount: u32 = 0;
  for (let index: u32 = 0; index < pendingCount; index++) {
    const run = u32(pendingRuns[index]);
    const byteLength = runs.getByteLength(run);
    const mayBeCached = byteLength <= MAX_LONG_RUN_BYTES && !isNewShortRun(byteLength, tokens[run]);
    const tokenList = mayBeCached ? longRunCache.lookup(runs.getStart(run), byteLength) : i32x4.splat(-1);
    tokenLists[index] = tokenList;
    hashes[missCount] = run;
    missCount += u32(getTokenCount(tokenList) < 0) & u32(byteLength <= MAX_LONG_RUN_BYTES);
    hitCount += u32(getTokenCount(tokenList) >= 0);
  }
  longRunCache.hitCount += hitCount;
  for (let index: u32 = 0; index < missCount; index++) {
    hashes[index] = hashBytes(runs.getStart(hashes[index]), runs.getByteLength(hashes[index]));
  }
  scanner.splitter.lexicon.prefetch(hashes, missCount);
}

/** Appends the tokens of a run that missed both caches, and inserts them into a cache. */
function splitRun(scanner: Scanner, run: u32): void {
  const start = scanner.runs.getStart(run);
  const byteLength = scanner.runs.getByteLength(run);
  const tokens = scanner.splitter.tokens;
  const firstToken = tokens.length;
  scanner.splitter.split(start, start + byteLength);
  const tokenCount = tokens.length - firstToken;
  if (isNewShortRun(byteLength, scanner.shortRunCache.tokens[run])) {
    scanner.shortRunCache.insert(run, tokenCount == 1 ? tokens.items[firstToken] : NOT_SINGLE_TOKEN);
  } else if (byteLength <= MAX_LONG_RUN_BYTES && tokenCount <= MAX_CACHED_TOKENS) {
    scanner.longRunCache.insert(
      start,
      byteLength,
      i32x4.replace_lane(tokens.items.loadVector(firstToken), 3, tokenCount),
    );
  }
}

/** Appends the tokens of a block in text order, merging the short-run cache's hits with the pending runs. */
function appendBlockTokens(scanner: Scanner, pendingCount: u32): void {
  const tokens = scanner.splitter.tokens;
  const cachedTokens = scanner.shortRunCache.tokens;
  const pendingRuns = scanner.pendingRuns;
  const tokenLists = scanner.tokenLists;
  pendingRuns[pendingCount] = u16(scanner.runs.runCount);
  for (let index: u32 = 0, firstRun: u32 = 0; ; index++) {
    const run = u32(pendingRuns[index]);
    const target = tokens.reserve(run - firstRun + MAX_CACHED_TOKENS);
    let copiedCount: u32 = 0;
    do {
      target.storeVector(copiedCount, cachedTokens.loadVector(firstRun + copiedCount));
      target.storeVector(copiedCount + 4, cachedTokens.loadVector(firstRun + copiedCount + 4));
    } while ((copiedCount += 8) < run - firstRun);
    tokens.length += run - firstRun;
    if (index == pendingCount) return;
    const tokenList = tokenLists[index];
    target.storeVector(run - firstRun, tokenList);
    if (getTokenCount(tokenList) < 0) splitRun(scanner, run);
    else tokens.length += getTokenCount(tokenList);
    firstRun = run + 1;
  }
}

export function appendTokens(scanner: Scanner, start: usize, end: usize): void {
  const runs = scanner.runs;
  for (let blockStart = start; blockStart < end;) {
    let blockEnd = findRuns(runs, blockStart, end);
    if (blockEnd > blockStart) {
      scanner.shortRunCache.lookupRuns(runs);
      const pendingCount = listPendingRuns(scanner);
      lookupPendingRuns(scanner, pendingCount);
      appendBlockTokens(scanner, pendingCount);
    } else {
      blockEnd = runs.findRunEnd(blockStart, end);
      scanner.splitter.split(blockStart, blockEnd);
    }
    blockStart = blockEnd;
  }
}

/** Tokenizes the UTF-8 `text`, replaces the splitter's token list with its token ids, and returns their count. */
export function scanText(scanner: Scanner, text: Ptr<u8>, byteLength: u32): u32 {
  if (!ASC_NO_ASSERT) assert(text.isAllocated(byteLength), "text must have byteLength allocated elements");
  scanner.splitter.tokens.length = 0;
  appendTokens(scanner, text.address, text.address + byteLength);
  return scanner.splitter.tokens.length;
}

/** Copies `text` to a buffer of the scanner and returns the copy, which is valid until the next call. */
export function copyTextSlice(scanner: Scanner, text: Ptr<u8>, byteLength: u32): Ptr<u8> {
  const copy = scanner.sliceCopy.reserve(byteLength);
  copy.copyFrom(text, byteLength);
  return copy;
}

/**
 * Returns the length of the shortest prefix of `text` that has at least `minLength` bytes and ends in a space or a
 * control character, or `byteLength` if there is none.
 */
export function findSliceLength(text: Ptr<u8>, byteLength: u32, minLength: u32): u32 {
  if (!ASC_NO_ASSERT) assert(minLength > 0, "minLength must be positive");
  let sliceLength = min(minLength, byteLength);
  while (sliceLength < byteLength && load<u8>(text.address + sliceLength - 1) > 0x20) sliceLength++;
  return sliceLength;
}
