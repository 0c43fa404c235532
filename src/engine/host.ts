// The JavaScript functions that the kernels import. assembly/engine/host.ts declares and documents them.
import { decodeUtf8, encodeUtf8Into, getAddressSpaceLimit, getUtf8Length } from "#platform";
import { LimitError } from "../utils/errors.ts";
import { formatBytes } from "../utils/format.ts";
import type { HostFunctions, Pointer } from "./generated/kernels.ts";
import { getAddress } from "./pointers.ts";

/** Intl.Segmenter takes time quadratic in the length of its input, so it is passed windows of this many characters. */
const SEGMENTER_WINDOW_LENGTH = 4096;
/** This many words at the end of a window are segmented again with the next window, whose text may change them. */
const OVERLAP_WORD_COUNT = 16;

let segmenter: Intl.Segmenter | undefined;

/** Splits text in a script that is written without spaces into dictionary words. */
function segmentByDictionary(text: string): string[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const words: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = start + SEGMENTER_WINDOW_LENGTH;
    const segments = Array.from(segmenter.segment(text.slice(start, end)), ({ segment }) => segment);
    const finalSegments =
      end >= text.length ? segments : segments.slice(0, Math.max(1, segments.length - OVERLAP_WORD_COUNT));
    words.push(...finalSegments);
    start += finalSegments.join("").length;
  }
  return words;
}

/** The compatibility mapping of an isolated vowel point starts with a space, which would split its word. */
function expandPresentationForms(text: string): string {
  return text
    .replace(/[\ufb13-\ufdff\ufe70-\ufefc]/g, (form) => form.normalize("NFKC").trimStart())
    .replaceAll("\u0640", "");
}

/** `requirement` completes "This job needs …". */
export function createOutOfMemoryError(requirement: string, options?: ErrorOptions): LimitError {
  const limitBytes = getAddressSpaceLimit();
  const hint =
    limitBytes < Infinity
      ? `Use fewer \`threads\`, or raise the limit of ${formatBytes(limitBytes)} on the address space (ulimit -v).`
      : "Use fewer texts, a longer `segment`, a smaller `mfw` or shorter n-grams.";
  return new LimitError(`This job needs ${requirement}, which is more than is available. ${hint}`, {
    ...options,
    code: "OUT_OF_MEMORY",
  });
}

export function createHostFunctions(getBuffer: () => ArrayBuffer): HostFunctions {
  const readText = (text: Pointer<"u8">, byteLength: number): string =>
    decodeUtf8(new Uint8Array(getBuffer(), getAddress(text), byteLength));
  const writeText = (text: string, target: Pointer<"u8">): number =>
    encodeUtf8Into(text, new Uint8Array(getBuffer(), getAddress(target), getUtf8Length(text)));

  return {
    normalizeNfc: (text, byteLength, target) => writeText(readText(text, byteLength).normalize(), target),
    expandPresentationForms: (text, byteLength, target) =>
      writeText(expandPresentationForms(readText(text, byteLength)), target),
    convertToLowerCase(text, byteLength, target, keepsDotAbove) {
      const original = readText(text, byteLength);
      return writeText((keepsDotAbove ? original : original.replaceAll("İ", "I")).toLowerCase(), target);
    },
    segmentWords(text, byteLength, wordByteLengths) {
      const lengths = segmentByDictionary(readText(text, byteLength)).map((word) => getUtf8Length(word));
      new Uint32Array(getBuffer(), getAddress(wordByteLengths), lengths.length).set(lengths);
      return lengths.length;
    },
    formatNumber: (value, target) => writeText(String(value), target),
    throwOutOfMemory(byteCount) {
      throw createOutOfMemoryError(`over ${formatBytes(byteCount)} in one thread`);
    },
  };
}
