// Byte and string conversions. Buffer's are several times faster than TextEncoder's and TextDecoder's on short inputs.
import { isAscii as isAsciiBuffer, isUtf8 as isUtf8Buffer } from "node:buffer";
import type { NumberArray } from "../../utils/typed-arrays.ts";

/** Buffer's methods accept any Uint8Array as `this`, which saves creating a view for each call. */
const bufferMethods: {
  indexOf(this: Uint8Array, pattern: number | Uint8Array, start: number): number;
  toString(this: Uint8Array, encoding: BufferEncoding, start?: number, end?: number): string;
} = Buffer.prototype;

/** Returns uninitialized bytes in an ArrayBuffer of their own. */
export function allocateBytes(length: number): Uint8Array {
  return Buffer.allocUnsafeSlow(length);
}

/**
 * Frees the whole ArrayBuffer of `bytes` now, unless it is Node's pool or also backs `retainedBytes`. Large buffers that
 * are left to the garbage collector each need new pages, and together trigger full collections.
 */
export function freeBytes({ buffer }: Uint8Array, retainedBytes?: Uint8Array): void {
  const isPoolSized = buffer.byteLength <= 2 * Buffer.poolSize;
  if (buffer instanceof ArrayBuffer && buffer !== retainedBytes?.buffer && !isPoolSized) buffer.transfer(0);
}

/** Returns the first index of a byte or a byte sequence at or after `start`, or -1. */
export function findBytes(bytes: Uint8Array, pattern: number | Uint8Array, start = 0): number {
  return bufferMethods.indexOf.call(bytes, pattern, start);
}

export function isAscii(bytes: Uint8Array): boolean {
  return isAsciiBuffer(bytes);
}

export function isUtf8(bytes: Uint8Array): boolean {
  return isUtf8Buffer(bytes);
}

/** Returns a Buffer view of the same memory. */
function viewAsBuffer(array: NumberArray): Buffer {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength);
}

/**
 * Copies `source` to the start of `target`, byte for byte. In shared memory, `TypedArray.set` copies one byte at a time
 * unless both arrays have the same 8-byte alignment; `Buffer.copy` is always one `memcpy`.
 */
export function copyBytes(target: NumberArray, source: NumberArray): void {
  viewAsBuffer(source).copy(viewAsBuffer(target));
}

/** The result may be a view of a pooled buffer. */
export function encodeUtf8(text: string): Uint8Array {
  return Buffer.from(text);
}

/** Writes as many whole characters as fit in `target`, and returns the number of bytes written. */
export function encodeUtf8Into(text: string, target: Uint8Array): number {
  return viewAsBuffer(target).write(text);
}

export function getUtf8Length(text: string): number {
  return Buffer.byteLength(text);
}

/** Keeps a byte order mark, and replaces invalid sequences by U+FFFD. */
export function decodeUtf8(bytes: Uint8Array, start?: number, end?: number): string {
  return bufferMethods.toString.call(bytes, "utf8", start, end);
}

/** Maps each byte to the code point of the same value. */
export function decodeLatin1(bytes: Uint8Array, start?: number, end?: number): string {
  return bufferMethods.toString.call(bytes, "latin1", start, end);
}
