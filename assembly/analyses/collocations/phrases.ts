// Counts and scores the pairs or triples of words that are candidate collocations.
import { allocateArray, createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { computeTScore } from "../../features/counting/association";
import { createNgramTable, internPairs, NgramTable } from "../../features/counting/ngrams";
import { EXCLUDED } from "../../features/counting/ranking";
import { countIds, RowCounter } from "../../features/counting/row-counter";

/** The association score of a collocation. */
export const enum CollocationStatistic {
  TScore,
  LogLikelihood,
  /** Pointwise mutual information, in bits. */
  Pmi,
}

const MAY_START: u8 = 1;
const MAY_END: u8 = 2;

@unmanaged
export class PhraseFinder {
  /** The table of bigrams or of trigrams. */
  ngrams: NgramTable;
  /** By word id: whether a phrase of this shard may start or end with it. */
  wordFlags: Ptr<u8>;
  prefixes: List<u32>;
  middleWords: List<u32>;
  lastWords: List<u32>;
  ids: List<u32>;
}

/**
 * Returns a finder of phrases of `phraseLength` words (2 or 3) whose first and last words are not excluded in
 * `wordScores`. It finds only the phrases whose first word id modulo `shardCount` is `shard`.
 */
export function createPhraseFinder(
  phraseLength: u32,
  wordScores: Ptr<f64>,
  typeCount: u32,
  shard: u32,
  shardCount: u32,
): PhraseFinder {
  if (!ASC_NO_ASSERT) {
    assert(phraseLength == 2 || phraseLength == 3, "phraseLength must be 2 or 3");
    assert(shard < shardCount, "shard must be below shardCount");
  }
  const finder = createStruct<PhraseFinder>();
  finder.ngrams = createNgramTable(phraseLength == 3 ? createNgramTable(null) : null);
  finder.wordFlags = allocateArray<u8>(typeCount);
  for (let word: u32 = 0; word < typeCount; word++) {
    finder.wordFlags[word] =
      wordScores[word] == EXCLUDED ? 0 : word % shardCount == shard ? MAY_START | MAY_END : MAY_END;
  }
  finder.prefixes = createList<u32>();
  finder.middleWords = createList<u32>();
  finder.lastWords = createList<u32>();
  finder.ids = createList<u32>();
  return finder;
}

/** Returns the table of the phrases found so far. */
export function getPhraseNgrams(finder: PhraseFinder): NgramTable {
  return finder.ngrams;
}

/**
 * Adds to the open row of `counter` the phrases that start at one of the first `startCount` tokens and end `distance`
 * tokens later.
 */
export function countPhrases(
  finder: PhraseFinder,
  tokens: Ptr<u32>,
  startCount: u32,
  distance: u32,
  counter: RowCounter,
): void {
  const wordFlags = finder.wordFlags;
  const prefixes = finder.prefixes.reserve(startCount);
  const middleWords = finder.middleWords.reserve(startCount);
  const lastWords = finder.lastWords.reserve(startCount);
  const ids = finder.ids.reserve(startCount);
  let phraseCount: u32 = 0;
  for (let index: u32 = 0; index < startCount; index++) {
    const firstWord = tokens[index];
    const lastWord = tokens[index + distance];
    prefixes[phraseCount] = firstWord;
    middleWords[phraseCount] = tokens[index + 1];
    lastWords[phraseCount] = lastWord;
    phraseCount += u32(wordFlags[firstWord] & MAY_START) & u32(wordFlags[lastWord] != 0);
  }
  const bigrams = finder.ngrams.prefixTable;
  if (bigrams) {
    internPairs(bigrams, prefixes, middleWords, phraseCount, ids);
    prefixes.copyFrom(ids, phraseCount);
  }
  internPairs(finder.ngrams, prefixes, lastWords, phraseCount, ids);
  countIds(counter, ids, phraseCount, finder.ngrams.pairs.length);
}

function computeDeviance(observed: f64, expected: f64): f64 {
  return observed > 0 && expected > 0 ? 2 * observed * Math.log(observed / expected) : 0;
}

/** Returns G² of the 2 × 2 contingency table of a pair's words (Dunning 1993). */
function computePairLogLikelihood(pairCount: f64, firstWordCount: f64, lastWordCount: f64, wordTotal: f64): f64 {
  return (
    computeDeviance(pairCount, (firstWordCount * lastWordCount) / wordTotal) +
    computeDeviance(firstWordCount - pairCount, (firstWordCount * (wordTotal - lastWordCount)) / wordTotal) +
    computeDeviance(lastWordCount - pairCount, ((wordTotal - firstWordCount) * lastWordCount) / wordTotal) +
    computeDeviance(
      wordTotal - firstWordCount - lastWordCount + pairCount,
      ((wordTotal - firstWordCount) * (wordTotal - lastWordCount)) / wordTotal,
    )
  );
}

/**
 * Writes to `scores` the `statistic` of each phrase that occurs at least `minCount` times and more often than expected,
 * and EXCLUDED (−Infinity) for the others. `sampleCount` is the number of positions where a phrase could occur, and
 * `windowSize` the number of those that start at each word.
 */
export function scorePhrases(
  ngrams: NgramTable,
  counts: Ptr<f64>,
  wordCounts: Ptr<f64>,
  wordTotal: f64,
  sampleCount: f64,
  windowSize: f64,
  statistic: CollocationStatistic,
  minCount: f64,
  scores: Ptr<f64>,
): void {
  const bigrams = ngrams.prefixTable;
  for (let id: u32 = 0; id < ngrams.pairs.length; id++) {
    const prefix = u32(ngrams.pairs.items[id] >> 32);
    const prefixPair = bigrams ? bigrams.pairs.items[prefix] : 0;
    const firstWordCount = wordCounts[bigrams ? u32(prefixPair >> 32) : prefix];
    const lastWordCount = wordCounts[u32(ngrams.pairs.items[id])];
    const expectedProbability = bigrams
      ? (firstWordCount * wordCounts[u32(prefixPair)] * lastWordCount) / (wordTotal * wordTotal * wordTotal)
      : (firstWordCount * lastWordCount) / (wordTotal * wordTotal);
    const observed = counts[id];
    const expected = expectedProbability * sampleCount;
    if (observed < minCount || observed <= expected) scores[id] = EXCLUDED;
    else if (statistic == CollocationStatistic.TScore)
      scores[id] = computeTScore(observed, sampleCount, expectedProbability);
    else if (statistic != CollocationStatistic.LogLikelihood) scores[id] = Math.log2(observed / expected);
    else if (!bigrams)
      scores[id] = computePairLogLikelihood(observed / windowSize, firstWordCount, lastWordCount, wordTotal);
    else
      scores[id] =
        computeDeviance(observed, expected) + computeDeviance(sampleCount - observed, sampleCount - expected);
  }
}
