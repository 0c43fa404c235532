// The limits that docs/input.md states. Plain UTF-8 files are streamed, and have none.
import { LimitError } from "../utils/errors.ts";
import { formatBytes, formatInteger } from "../utils/format.ts";

/** A file that is parsed or transcoded may become one string, and V8's maximum string length is slightly above this. */
const MAX_PARSED_BYTES = 500e6;
/** For one compressed file, or one member of an archive. */
export const MAX_INFLATED_FILE_BYTES = 1e9;
/** Prose compresses about 3:1 and markup 20:1. The ratio is limited only above `MIN_INFLATION_LIMIT_BYTES`. */
const MAX_COMPRESSION_RATIO = 200;
const MIN_INFLATION_LIMIT_BYTES = 250e6;
/** For all the files that one document includes. */
export const MAX_LINKED_BYTES = 250e6;
const MAX_ARCHIVE_DEPTH = 4;
const MAX_ELEMENT_DEPTH = 10_000;
export const MAX_ENTITY_DEPTH = 16;
/** The total length of the expanded entities of one XML file, in characters. */
export const MAX_ENTITY_LENGTH = 10e6;

export function assertParsableSize(size: number): void {
  if (size <= MAX_PARSED_BYTES) return;
  throw new LimitError(
    `its size is ${formatBytes(size)}, and the limit is ${formatBytes(MAX_PARSED_BYTES)} for anything but plain UTF-8 text. Split it`,
  );
}

/** `depth` is the number of archives around the one that is about to be opened. */
export function assertArchiveDepth(depth: number): void {
  if (depth < MAX_ARCHIVE_DEPTH) return;
  throw new LimitError(`its archives nest deeper than the limit of ${MAX_ARCHIVE_DEPTH}. Extract it first`);
}

export function assertElementDepth(depth: number): void {
  if (depth <= MAX_ELEMENT_DEPTH) return;
  throw new LimitError(
    `its elements nest deeper than the limit of ${formatInteger(MAX_ELEMENT_DEPTH)}. Close its tags`,
  );
}

export function createEntityError(): LimitError {
  return new LimitError(
    `its entities expand past the limit of ${formatInteger(MAX_ENTITY_LENGTH)} characters or ${MAX_ENTITY_DEPTH} levels`,
  );
}

export function getMaxInflatedBytes(compressedSize: number): number {
  return Math.max(MIN_INFLATION_LIMIT_BYTES, compressedSize * MAX_COMPRESSION_RATIO);
}

export function createInflationError(maxBytes: number): LimitError {
  return new LimitError(
    `it decompresses to more than the limit of ${formatBytes(maxBytes)}. If that size is correct, extract it first`,
  );
}

/** The limit on the bytes that are decompressed from one source, at all nesting levels together. */
export class InflationBudget {
  remainingBytes: number;

  constructor(maxBytes: number) {
    this.remainingBytes = maxBytes;
  }

  consumeBytes(byteCount: number): void {
    if (byteCount > this.remainingBytes) throw createInflationError(this.remainingBytes);
    this.remainingBytes -= byteCount;
  }
}
