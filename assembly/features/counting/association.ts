// Word association scores (Manning and Schütze 1999, chapter 5).
import { Ptr } from "../../engine/pointer";
import { ABSENT, Lexicon } from "../tokenization/lexicon";
import { StringTable } from "../tokenization/string-table";
import { countCodePoints } from "../tokenization/unicode";
import { packPair } from "./ngrams";
import { EXCLUDED } from "./ranking";

/**
 * Returns (m − p) / √(m / n), where m is the observed proportion of n samples, and p the probability if the words were
 * independent.
 */
export function computeTScore(observedCount: f64, sampleCount: f64, expectedProbability: f64): f64 {
  const mean = observedCount / sampleCount;
  return (mean - expectedProbability) / Math.sqrt(mean / sampleCount);
}

/** Sets the score of each of `words` that has fewer than `minLength` code points to EXCLUDED (−Infinity). */
export function excludeShortWords(scores: Ptr<f64>, words: StringTable, minLength: u32): void {
  for (let id: u32 = 0; id < words.count; id++) {
    if (countCodePoints(words.getStart(id), words.getStart(id + 1)) < minLength) scores[id] = EXCLUDED;
  }
}

/**
 * Replaces each bigram's count in `scores` by its t-score. A bigram that does not occur, or that contains an excluded
 * word, gets EXCLUDED (−Infinity). `wordTotal` and `bigramTotal` are the numbers of tokens.
 */
export function scoreBigrams(
  scores: Ptr<f64>,
  pairs: Ptr<u64>,
  bigramCount: u32,
  wordCounts: Ptr<f64>,
  wordTotal: f64,
  bigramTotal: f64,
): void {
  for (let id: u32 = 0; id < bigramCount; id++) {
    const firstWordCount = getWordCount(wordCounts, <u32>(pairs[id] >> 32));
    const secondWordCount = getWordCount(wordCounts, <u32>pairs[id]);
    const isEligible = scores[id] > 0 && firstWordCount > 0 && secondWordCount > 0;
    scores[id] = isEligible
      ? computeTScore(scores[id], bigramTotal, (firstWordCount * secondWordCount) / (wordTotal * wordTotal))
      : EXCLUDED;
  }
}

function getWordCount(wordCounts: Ptr<f64>, word: u32): f64 {
  return word == ABSENT ? 0 : wordCounts[word];
}

/** Splits each of `bigrams` at its space, and writes the ids of its two words in `lexicon` to `pairs`. */
export function findBigramWordIds(bigrams: StringTable, lexicon: Lexicon, pairs: Ptr<u64>): void {
  for (let id: u32 = 0; id < bigrams.count; id++) {
    const start = bigrams.getStart(id);
    const byteLength = bigrams.getByteLength(id);
    let firstWordBytes: u32 = 0;
    while (firstWordBytes + 1 < byteLength && load<u8>(start + firstWordBytes) != 0x20) firstWordBytes++;
    pairs[id] = packPair(
      lexicon.findId(start, firstWordBytes),
      lexicon.findId(start + firstWordBytes + 1, byteLength - firstWordBytes - 1),
    );
  }
}
