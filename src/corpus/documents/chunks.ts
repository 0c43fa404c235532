// Copies UTF-8 text into the consumer's buffer, in chunks that end at whitespace so that no word is split.
import { type ByteSource, isUtf8 } from "#platform";
import { createMemorySource } from "../../storage/byte-sources.ts";
import { convertToUtf8 } from "../decoding/encoding.ts";
import type { ReadSettings } from "../options.ts";
import { toReadError } from "../read-errors.ts";
import type { BufferProvider, DocumentInfo } from "../types.ts";
import { removeTerminalCodes } from "./markup-check.ts";

const CHUNK_BYTES = 2 ** 20;

export function isAsciiWhitespace(byte: number): boolean {
  return byte === 32 || (byte >= 9 && byte <= 13);
}

/** Reads `source` from `start` to its end. A block without whitespace is read again at twice the length. */
function* readChunks(source: ByteSource, start: number, getBuffer: BufferProvider): Generator<Uint8Array> {
  for (let offset = start, blockBytes = CHUNK_BYTES; offset < source.size;) {
    const byteCount = Math.min(blockBytes, source.size - offset);
    const block = source.read(offset, byteCount, getBuffer(byteCount));
    const isLast = block.length < blockBytes || offset + blockBytes === source.size;
    const length = isLast ? block.length : block.findLastIndex(isAsciiWhitespace) + 1;
    if (length > 0) yield block.subarray(0, length);
    offset = isLast ? source.size : offset + length;
    blockBytes = length > 0 ? CHUNK_BYTES : 2 * blockBytes;
  }
}

/** `chunk` is valid UTF-8 in the consumer's buffer, and may be modified. */
export function cleanChunk(chunk: Uint8Array, { keepMarkup }: ReadSettings): Uint8Array {
  return keepMarkup ? chunk : removeTerminalCodes(chunk);
}

export function splitIntoChunks(
  utf8: Uint8Array,
  getBuffer: BufferProvider,
  settings: ReadSettings,
): Iterable<Uint8Array> {
  return readChunks(createMemorySource("", utf8), 0, getBuffer).map((chunk) => cleanChunk(chunk, settings));
}

/**
 * Streams a file whose head is UTF-8, from `start`. Bytes of a legacy encoding may first occur much later, so each chunk
 * is validated. The encoding, and any error, is recorded in `info`.
 */
export async function* streamChunks(
  source: ByteSource,
  start: number,
  info: DocumentInfo,
  settings: ReadSettings,
  getBuffer: BufferProvider,
): AsyncGenerator<Uint8Array> {
  try {
    for (const chunk of readChunks(source, start, getBuffer)) {
      if (isUtf8(chunk)) yield cleanChunk(chunk, settings);
      else {
        const { utf8, ...encodingInfo } = await convertToUtf8(chunk, settings.encoding);
        Object.assign(info, encodingInfo);
        yield* splitIntoChunks(utf8, getBuffer, settings);
      }
    }
  } catch (error) {
    info.error = toReadError(error);
  }
}

/** Returns a provider for a consumer that has no buffer of its own. */
export function createBufferProvider(): BufferProvider {
  let buffer = new Uint8Array(0);
  return (byteLength) => (byteLength > buffer.length ? (buffer = new Uint8Array(byteLength)) : buffer);
}
