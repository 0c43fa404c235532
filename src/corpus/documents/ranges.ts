// A large plain-text file is streamed instead of loaded, and threads can count its byte ranges in parallel.
import type { ByteSource } from "#platform";
import { createFileSource } from "../../storage/byte-sources.ts";
import { isPlainUtf8 } from "../decoding/format.ts";
import { getFormatByName } from "../names.ts";
import type { Source } from "../types.ts";
import { isAsciiWhitespace } from "./chunks.ts";
import { BOILERPLATE_BYTES, measureHeader, measureLicense } from "./readers/gutenberg.ts";
import { findMarkup } from "./markup-check.ts";

/** Files up to this size are read in one call. */
export const MAX_UNSTREAMED_BYTES = 4 * 2 ** 20;

/** Returns the offset after the first whitespace at or after `start`, or `end` if that is smaller. */
function findWordBoundary(file: ByteSource, start: number, end: number): number {
  for (let offset = start; offset < end; offset += BOILERPLATE_BYTES) {
    const index = file.read(offset, BOILERPLATE_BYTES).findIndex(isAsciiWhitespace);
    if (index >= 0) return Math.min(end, offset + index + 1);
  }
  return end;
}

/**
 * Splits a large plain UTF-8 file at whitespace into consecutive ranges of about `rangeBytes`. Each is read as one
 * document with the file's name. For any other source it returns `[source]`.
 */
export function splitSource(source: Source, rangeBytes: number): Source[] {
  if (source.kind !== "file" || source.size <= MAX_UNSTREAMED_BYTES || getFormatByName(source.file) !== "text")
    return [source];
  try {
    const file = createFileSource(source.path, source.size);
    const head = file.read(0, BOILERPLATE_BYTES);
    // The head may end inside a character.
    const lastCharacterStart = head.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0);
    if (!isPlainUtf8(head.subarray(0, lastCharacterStart))) return [source];
    const textEnd = file.size - measureLicense(file.read(file.size - BOILERPLATE_BYTES));
    const textStart = measureHeader(head);
    const markupName = findMarkup(file, textStart, textEnd);
    const ranges: Source[] = [];
    for (let offset = textStart, end; offset < textEnd; offset = end) {
      end = findWordBoundary(file, offset + rangeBytes, textEnd);
      ranges.push({ ...source, kind: "range", offset, size: end - offset, markupName });
    }
    return ranges;
  } catch {
    // Reading the source raises the same error again, which is then reported with those of the other files.
    return [source];
  }
}
