// Word lists. A list is stored as a lexicon, and takes effect by excluding features from ranking.
import { Ptr } from "../../engine/pointer";
import { ABSENT, Lexicon } from "../tokenization/lexicon";
import { Splitter } from "../tokenization/splitter";
import { StringTable } from "../tokenization/string-table";
import { EXCLUDED } from "./ranking";

/** Adds to `list` each of its entries as `splitter` would spell it: cleaned, normalized and replaced, but not split. */
export function addNormalizedListEntries(list: Lexicon, splitter: Splitter): void {
  const normalizer = splitter.normalizer;
  const replacer = splitter.replacer;
  for (let id: u32 = 0, entryCount = list.strings.count; id < entryCount; id++) {
    splitter.normalizeEntry(list.strings, id);
    if (replacer) replacer.replaceWord(normalizer.start, normalizer.end);
    const start = replacer ? replacer.start : normalizer.start;
    list.intern(start, u32((replacer ? replacer.end : normalizer.end) - start));
  }
}

/**
 * Writes to `canMatch`, for each of `entries`, whether `splitter` reads it as the same words as its spaces delimit.
 * `splitter` must have no replacements.
 */
export function checkListEntries(entries: StringTable, splitter: Splitter, canMatch: Ptr<u8>): void {
  for (let index: u32 = 0; index < entries.count; index++) {
    splitter.findBounds(entries.getStart(index), entries.getStart(index + 1));
    let position = splitter.cleaner.start;
    for (let token: u32 = 0; token < splitter.ends.length && usize(splitter.starts.items[token]) == position; token++) {
      position = splitter.ends.items[token];
      if (position < splitter.cleaner.end && load<u8>(position) != 0x20) break;
      position++;
    }
    canMatch[index] = u8(position > splitter.cleaner.end);
  }
}

/** Returns whether some word of a phrase is in `list` or, if `isListed` is false, is missing from it. */
function hasWord(list: Lexicon, start: usize, end: usize, isListed: bool): bool {
  for (let position = start; position <= end; position++) {
    if (position < end && load<u8>(position) != 0x20) continue;
    if ((list.findId(start, <u32>(position - start)) != ABSENT) == isListed) return true;
    start = position + 1;
  }
  return false;
}

/**
 * Sets to EXCLUDED (−Infinity) the score of each feature that is in a stop list, or that is missing from any other
 * list. With `matchWords`, a phrase also matches a stop list that has any of its words, and any other list that has all
 * of them.
 */
export function excludeByWordList(
  scores: Ptr<f64>,
  features: StringTable,
  list: Lexicon,
  isStopList: bool,
  matchWords: bool,
): void {
  for (let id: u32 = 0; id < features.count; id++) {
    if (scores[id] == EXCLUDED) continue;
    const start = features.getStart(id);
    const byteLength = features.getByteLength(id);
    const isListed = list.findId(start, byteLength) != ABSENT;
    if (isListed || !matchWords ? isListed == isStopList : hasWord(list, start, start + byteLength, isStopList))
      scores[id] = EXCLUDED;
  }
}
