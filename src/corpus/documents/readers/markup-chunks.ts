import { decodeUtf8, findBytes } from "#platform";

export const LESS_THAN = 0x3c;
/** Strings of about this length stay in V8's young generation, and need no new pages. */
const MIN_CHUNK_BYTES = 2 ** 14;
/** A parser rescans an unfinished comment with each chunk, so chunks grow with the offset to keep their count logarithmic. */
const GROWTH_RATE = 1 / 64;

/** Decodes XML or HTML in chunks. Each ends before a `<`, so that no character or entity is split. */
export function* decodeMarkupChunks(markup: Uint8Array): Generator<string> {
  for (let start = 0, end; start < markup.length; start = end) {
    end = findBytes(markup, LESS_THAN, start + MIN_CHUNK_BYTES + Math.floor(start * GROWTH_RATE));
    if (end < 0) end = markup.length;
    yield decodeUtf8(markup, start, end);
  }
}
