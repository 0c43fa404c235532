// Rejoins words that are broken at the end of a line, as in scanned or typeset text.
import { decodeUtf8, encodeUtf8, encodeUtf8Into, getUtf8Length } from "#platform";
import { isAsciiWhitespace } from "../../corpus/documents/chunks.ts";
import { rejoinHyphenatedWords } from "../../corpus/documents/readers/hyphens.ts";
import type { BufferProvider } from "../../corpus/types.ts";
import { BrokenWordFlag } from "../../engine/generated/kernels.ts";

const MARKED_BREAK_PATTERN = /[¬\u00ad](?<=[\p{L}\p{M}].)[ \t]*[\r\n][\t-\r ]*(?=\p{L})/gu;
const HYPHEN_BREAK_PATTERN = /([-‐⸗])[ \t]*(?:\r\n?|\n)[ \t]*/g;
const MARKS = ["¬", "\u00ad"].map((mark) => encodeUtf8(mark));
const MARKS_AND_HYPHENS = [...MARKS, ...["-", "‐", "⸗"].map((hyphen) => encodeUtf8(hyphen))];

/** Whether a word that is hyphenated at a line break also occurs without a hyphen, which dashes and compounds do not. */
function hasUnbrokenForm(text: string): boolean {
  const forms =
    text
      .toLowerCase()
      .replace(HYPHEN_BREAK_PATTERN, "\0")
      .match(/[\p{L}\p{M}\0]+/gu) ?? [];
  const words = new Set(forms);
  return forms.some((form) => /.\0./.test(form) && words.has(form.replaceAll("\0", "")));
}

/** Rewrites the chunks of one text after another. Each chunk is a view of the latest result of `getBuffer`. */
export class BrokenWordJoiner {
  readonly #getBuffer: BufferProvider;
  readonly #detectBreaks: (chunk: Uint8Array) => number;
  /** The first chunk decides this for the whole text. */
  #isHyphenated: boolean | undefined;
  /** The end of the previous chunk, if that may be the first part of a word. */
  #heldText = "";

  /** `detectBreaks` returns the `BrokenWordFlag` bits of a chunk. */
  constructor(getBuffer: BufferProvider, detectBreaks: (chunk: Uint8Array) => number) {
    this.#getBuffer = getBuffer;
    this.#detectBreaks = detectBreaks;
  }

  /** Whether the result so far could differ if the text were only a part of a longer one. */
  get dependsOnContext(): boolean {
    return this.#isHyphenated === true || this.#heldText !== "";
  }

  /** Returns `chunk`, or the text that replaces it in the buffer. */
  rewriteChunk(chunk: Uint8Array): Uint8Array {
    if (this.#heldText !== "") chunk = this.#writeText(this.#heldText + decodeUtf8(chunk));
    const flags = this.#detectBreaks(chunk);
    this.#isHyphenated ??= (flags & BrokenWordFlag.Hyphenated) !== 0 && hasUnbrokenForm(decodeUtf8(chunk));
    if (this.#isHyphenated || flags & BrokenWordFlag.Marked) {
      const text = decodeUtf8(chunk).replace(MARKED_BREAK_PATTERN, "");
      chunk = this.#writeText(
        this.#isHyphenated ? rejoinHyphenatedWords(text.replace(HYPHEN_BREAK_PATTERN, "$1\n")) : text,
      );
    }
    const heldStart = this.#findUnfinishedWord(chunk);
    this.#heldText = heldStart < chunk.length ? decodeUtf8(chunk.subarray(heldStart)) : "";
    return heldStart < chunk.length ? chunk.subarray(0, heldStart) : chunk;
  }

  /** Returns the last chunk of the text, if one was held back, and starts the next text. */
  finishText(): Uint8Array | undefined {
    const chunk = this.#heldText === "" ? undefined : this.#writeText(this.#heldText);
    this.#heldText = "";
    this.#isHyphenated = undefined;
    return chunk;
  }

  /** Returns the start of the chunk's last word if that ends in a break character, and otherwise the chunk's length. */
  #findUnfinishedWord(chunk: Uint8Array): number {
    const wordEnd = chunk.findLastIndex((byte) => !isAsciiWhitespace(byte)) + 1;
    const endsWith = (mark: Uint8Array): boolean => mark.every((byte, i) => chunk[wordEnd - mark.length + i] === byte);
    const isUnfinished = (this.#isHyphenated ? MARKS_AND_HYPHENS : MARKS).some(endsWith);
    return isUnfinished ? chunk.subarray(0, wordEnd).findLastIndex(isAsciiWhitespace) + 1 : chunk.length;
  }

  #writeText(text: string): Uint8Array {
    const buffer = this.#getBuffer(getUtf8Length(text));
    encodeUtf8Into(text, buffer);
    return buffer;
  }
}
