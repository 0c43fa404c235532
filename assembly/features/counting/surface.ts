// Interpretable style measures, in the order of `SurfaceMeasure`.
import { allocateArray, allocateZeroedArray, createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { ENDS_SENTENCE, PUNCTUATION } from "../../generated/unicode";
import { findTokenBoundary, Passage } from "../tokenization/passage";
import { countCodePoints, decodeUtf8, getTraits, getUtf8Length, KIND_MASK } from "../tokenization/unicode";

/** The columns of the surface feature block. Each punctuation measure is a rate per word. */
export const enum SurfaceMeasure {
  WordLength,
  SentenceLength,
  Commas,
  Semicolons,
  Colons,
  QuestionMarks,
  ExclamationMarks,
  Dashes,
  Parentheses,
  QuotationMarks,
  /** The fraction of a window's words that occur in it once. */
  HapaxLegomena,
  /** The fraction of a window's words that occur in it twice. */
  DisLegomena,
  /** The number of measures. */
  Length,
}

/** The proportion of rare words falls as a text grows, so it is measured in windows of this many words. */
const WINDOW_WORDS: u32 = 200;
/** The punctuation classes are the measures from `SurfaceMeasure.Commas` to `QuotationMarks`, numbered from 0. */
const PUNCTUATION_CLASS_COUNT: u32 = 8;

/**
 * Returns the punctuation class of a character, or PUNCTUATION_CLASS_COUNT for none. Latin, Arabic and full-width forms
 * share a class.
 */
function classifyPunctuation(codePoint: u32): u32 {
  if (codePoint == 0x2c || codePoint == 0x60c || codePoint == 0x3001 || codePoint == 0xff0c) return 0;
  if (codePoint == 0x3b || codePoint == 0x61b || codePoint == 0xff1b) return 1;
  if (codePoint == 0x3a || codePoint == 0xff1a) return 2;
  if (codePoint == 0x3f || codePoint == 0x61f || codePoint == 0xff1f) return 3;
  if (codePoint == 0x21 || codePoint == 0xff01) return 4;
  if (codePoint - 0x2012 < 4) return 5;
  if (codePoint == 0x28 || codePoint == 0xff08) return 6;
  const isQuotationMark =
    codePoint == 0x22 || codePoint == 0xab || codePoint == 0xbb || codePoint - 0x201c < 4 || codePoint - 0x300c < 4;
  return isQuotationMark ? 7 : PUNCTUATION_CLASS_COUNT;
}

@unmanaged
export class SurfaceCounter {
  passage: Passage;
  wordCount: f64;
  letterCount: f64;
  sentenceCount: f64;
  isInSentence: bool;
  /** The number of consecutive hyphens just read. Two count as a dash. */
  hyphenRunLength: u32;
  punctuationCounts: Ptr<f64>;
  /** The word ids of the open window. `windowCounts` has the count of each id in it. */
  window: Ptr<u32>;
  windowLength: u32;
  windowCounts: List<u32>;
  /** Totals over the closed windows: words, words that occur once, and words that occur twice. */
  windowedWordCount: f64;
  hapaxCount: f64;
  disLegomenaCount: f64;

  readPunctuation(start: usize, end: usize): void {
    for (let position = start; position < end;) {
      const codePoint = inline.always(decodeUtf8(position));
      const traits = inline.always(getTraits(codePoint));
      position += inline.always(getUtf8Length(codePoint));
      this.hyphenRunLength = codePoint == 0x2d ? this.hyphenRunLength + 1 : 0;
      if ((traits & KIND_MASK) != PUNCTUATION) continue;
      this.punctuationCounts[classifyPunctuation(this.hyphenRunLength == 2 ? 0x2014 : codePoint)] += 1;
      if (traits & ENDS_SENTENCE) this.isInSentence = false;
    }
  }

  readToken(id: u32): void {
    const strings = this.passage.splitter.lexicon.strings;
    if (strings.getByteLength(id) == 0 || (getTraits(decodeUtf8(strings.getStart(id))) & KIND_MASK) == PUNCTUATION)
      return;
    this.wordCount += 1;
    this.letterCount += countCodePoints(strings.getStart(id), strings.getStart(id + 1));
    this.sentenceCount += u32(!this.isInSentence);
    this.isInSentence = true;
    this.windowCounts.extendTo(strings.count)[id] += 1;
    this.window[this.windowLength++] = id;
    if (this.windowLength == WINDOW_WORDS) this.closeWindow(true);
  }

  closeWindow(shouldCount: bool): void {
    for (let index: u32 = 0; index < this.windowLength; index++) {
      const occurrenceCount = shouldCount ? this.windowCounts.items[this.window[index]] : 0;
      this.hapaxCount += u32(occurrenceCount == 1);
      this.disLegomenaCount += u32(occurrenceCount == 2);
      this.windowCounts.items[this.window[index]] = 0;
    }
    if (shouldCount) this.windowedWordCount += this.windowLength;
    this.windowLength = 0;
  }
}

/** Returns an accumulator of the surface measures of the text in `passage`. */
export function createSurfaceCounter(passage: Passage): SurfaceCounter {
  const counter = createStruct<SurfaceCounter>();
  counter.passage = passage;
  counter.punctuationCounts = allocateZeroedArray<f64>(PUNCTUATION_CLASS_COUNT + 1);
  counter.window = allocateArray<u32>(WINDOW_WORDS);
  counter.windowCounts = createList<u32>();
  return counter;
}

/**
 * Accumulates the passage's tokens from `startToken` up to `endToken`, and the punctuation in its cleaned text from the
 * start of those tokens up to `end`.
 */
export function countSurfaceFeatures(counter: SurfaceCounter, startToken: u32, endToken: u32, end: Ptr<u8>): void {
  if (!ASC_NO_ASSERT) assert(startToken <= endToken, "startToken must not exceed endToken");
  const passage = counter.passage;
  for (let index = startToken; index < endToken; index++) {
    counter.readPunctuation(findTokenBoundary(passage, index).address, findTokenBoundary(passage, index + 1).address);
    counter.readToken(passage.splitter.tokens.items[index]);
  }
  counter.readPunctuation(findTokenBoundary(passage, endToken).address, end.address);
}

/**
 * Writes the accumulated `measures`, indexed by `SurfaceMeasure`, and resets `counter`. A final partial window counts
 * only if it is the only window.
 */
export function finishSurfaceMeasures(counter: SurfaceCounter, measures: Ptr<f64>): void {
  counter.closeWindow(counter.windowedWordCount == 0);
  const wordCount = max(counter.wordCount, 1);
  measures[SurfaceMeasure.WordLength] = counter.letterCount / wordCount;
  measures[SurfaceMeasure.SentenceLength] = counter.wordCount / max(counter.sentenceCount, 1);
  for (let punctuationClass: u32 = 0; punctuationClass < PUNCTUATION_CLASS_COUNT; punctuationClass++)
    measures[SurfaceMeasure.Commas + punctuationClass] = counter.punctuationCounts[punctuationClass] / wordCount;
  measures[SurfaceMeasure.HapaxLegomena] = counter.hapaxCount / max(counter.windowedWordCount, 1);
  measures[SurfaceMeasure.DisLegomena] = counter.disLegomenaCount / max(counter.windowedWordCount, 1);
  counter.punctuationCounts.clear(PUNCTUATION_CLASS_COUNT + 1);
  counter.wordCount =
    counter.letterCount =
    counter.sentenceCount =
    counter.windowedWordCount =
    counter.hapaxCount =
    counter.disLegomenaCount =
      0;
  counter.isInSentence = false;
  counter.hyphenRunLength = 0;
}
