// Rebuilds the text of a passage from its tokens, for character n-grams that depend on whole words: without stop words,
// with a user's replacements, or with only a space between tokens, as in stylo.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";
import { SPACE } from "../../generated/unicode";
import { ABSENT, Lexicon } from "./lexicon";
import { isStyloMode } from "./modes";
import { findTokenBoundary, findTokenStart, getPassageEnd, Passage } from "./passage";
import { isClosingMark } from "./typography";
import { decodeUtf8, decodeUtf8Before, getKind, getUtf8Length } from "./unicode";

@unmanaged
export class TextComposer {
  passage: Passage;
  stopList: Lexicon;
  /** By token id: 1 for a stop word. */
  stopFlags: List<u8>;
  output: List<u8>;
  /** Whether nothing of the current row has been written, and whether a word has been removed from it. */
  isRowEmpty: bool;
  hasRemovedWord: bool;

  isStopWord(id: u32): bool {
    const strings = this.passage.splitter.lexicon.strings;
    for (let newId = this.stopFlags.length; newId <= id; newId++)
      this.stopFlags.push(u8(this.stopList.findId(strings.getStart(newId), strings.getByteLength(newId)) != ABSENT));
    return this.stopFlags.items[id] != 0;
  }

  @inline appendText(start: usize, end: usize): void {
    this.output.appendBytes(start, end);
    if (end > start) this.isRowEmpty = false;
  }

  /** Appends text between tokens. A row that started with a stop word does not start with the space after it. */
  appendGap(start: usize, end: usize): void {
    while (this.isRowEmpty && this.hasRemovedWord && start < end && getKind(decodeUtf8(start)) == SPACE)
      start += getUtf8Length(decodeUtf8(start));
    this.appendText(start, end);
  }

  /** Appends the text before the token `index`. A stop word takes its leading space, unless that would join two words. */
  appendGapBefore(index: u32, isStopWord: bool): void {
    const passage = this.passage;
    const start = findTokenBoundary(passage, index).address;
    let end = findTokenStart(passage, index);
    if (end < start) {
      // A replacement made several tokens of one word.
      if (!isStopWord && !this.isRowEmpty) this.output.push(0x20);
      return;
    }
    if (isStopWord) {
      const tokenEnd = findTokenBoundary(passage, index + 1).address;
      const next = tokenEnd < getPassageEnd(passage).address ? decodeUtf8(tokenEnd) : 0x20;
      const takesSpace = getKind(next) == SPACE || next == 0x2e || isClosingMark(next);
      while (takesSpace && end > start && getKind(decodeUtf8Before(end)) == SPACE)
        end -= getUtf8Length(decodeUtf8Before(end));
    }
    this.appendGap(start, end);
  }
}

/** Returns a composer of the text of `passage` that omits the tokens in `stopList`. */
export function createTextComposer(passage: Passage, stopList: Lexicon): TextComposer {
  const composer = createStruct<TextComposer>();
  composer.passage = passage;
  composer.stopList = stopList;
  composer.stopFlags = createList<u8>();
  composer.output = createList<u8>();
  return composer;
}

/**
 * Returns the text of the passage's tokens from `startToken` up to `endToken`, and of what follows them up to `textEnd`.
 * `isContinuation` says that it continues the row of the previous call. The result is valid until the next call.
 */
export function composeText(
  composer: TextComposer,
  startToken: u32,
  endToken: u32,
  textEnd: Ptr<u8>,
  isContinuation: bool,
): List<u8> {
  if (!ASC_NO_ASSERT) assert(startToken <= endToken, "startToken must not exceed endToken");
  const splitter = composer.passage.splitter;
  const strings = splitter.lexicon.strings;
  const keepsGaps = !isStyloMode(splitter.mode);
  composer.output.length = 0;
  if (!isContinuation) {
    composer.isRowEmpty = true;
    composer.hasRemovedWord = false;
  }
  for (let index = startToken; index < endToken; index++) {
    const id = splitter.tokens.items[index];
    const isStopWord = composer.isStopWord(id);
    if (keepsGaps) composer.appendGapBefore(index, isStopWord);
    else if (!isStopWord && !composer.isRowEmpty) composer.output.push(0x20);
    if (isStopWord) composer.hasRemovedWord = true;
    else composer.appendText(strings.getStart(id), strings.getStart(id + 1));
  }
  if (keepsGaps) composer.appendGap(findTokenBoundary(composer.passage, endToken).address, textEnd.address);
  return composer.output;
}
