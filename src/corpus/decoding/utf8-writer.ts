import { allocateBytes, encodeUtf8Into, freeBytes, getUtf8Length } from "#platform";

/** The maximum UTF-8 length of one UTF-16 code unit. */
const MAX_BYTES_PER_CODE_UNIT = 3;

/** Accumulates strings as UTF-8 in a growing buffer, which the caller may pass to `freeBytes`. */
export class Utf8Writer {
  #buffer: Uint8Array;
  #length = 0;

  constructor(expectedBytes: number) {
    this.#buffer = allocateBytes(expectedBytes);
  }

  get bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  writeText(text: string): void {
    const availableBytes = this.#buffer.length - this.#length;
    if (MAX_BYTES_PER_CODE_UNIT * text.length > availableBytes && getUtf8Length(text) > availableBytes) {
      const largerBuffer = allocateBytes(2 * this.#length + getUtf8Length(text));
      largerBuffer.set(this.bytes);
      freeBytes(this.#buffer);
      this.#buffer = largerBuffer;
    }
    this.#length += encodeUtf8Into(text, this.#buffer.subarray(this.#length));
  }
}
