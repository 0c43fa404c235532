import { type NumberArray, viewBytes } from "../../utils/typed-arrays.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const strictDecoder = new TextDecoder("utf-8", { fatal: true });
/** The maximum number of arguments that are passed to `String.fromCharCode` at once. */
const MAX_ARGUMENT_COUNT = 2 ** 13;

/** Web APIs reject views of shared memory. */
function toUnshared(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return bytes.buffer instanceof ArrayBuffer ? (bytes as Uint8Array<ArrayBuffer>) : new Uint8Array(bytes);
}

export function allocateBytes(length: number): Uint8Array {
  return new Uint8Array(length);
}

export function freeBytes({ buffer }: Uint8Array, retainedBytes?: Uint8Array): void {
  if (buffer instanceof ArrayBuffer && buffer !== retainedBytes?.buffer && !buffer.detached) buffer.transfer(0);
}

export function findBytes(bytes: Uint8Array, pattern: number | Uint8Array, start = 0): number {
  if (typeof pattern === "number") return bytes.indexOf(pattern, start);
  let index = bytes.indexOf(pattern[0], start);
  while (index >= 0 && !pattern.every((byte, offset) => bytes[index + offset] === byte))
    index = bytes.indexOf(pattern[0], index + 1);
  return index;
}

export function copyBytes(target: NumberArray, source: NumberArray): void {
  viewBytes(target).set(viewBytes(source));
}

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function encodeUtf8Into(text: string, target: Uint8Array): number {
  if (target.buffer instanceof ArrayBuffer) return encoder.encodeInto(text, target as Uint8Array<ArrayBuffer>).written;
  const scratch = new Uint8Array(Math.min(target.length, 3 * text.length));
  const { written } = encoder.encodeInto(text, scratch);
  target.set(scratch.subarray(0, written));
  return written;
}

export function getUtf8Length(text: string): number {
  return encoder.encode(text).length;
}

export function decodeUtf8(bytes: Uint8Array, start?: number, end?: number): string {
  return decoder.decode(toUnshared(bytes.subarray(start, end)));
}

/** TextDecoder's "latin1" is Windows-1252, which maps 27 bytes to other code points. */
export function decodeLatin1(bytes: Uint8Array, start?: number, end?: number): string {
  const range = bytes.subarray(start, end);
  let text = "";
  for (let offset = 0; offset < range.length; offset += MAX_ARGUMENT_COUNT)
    text += String.fromCharCode(...range.subarray(offset, offset + MAX_ARGUMENT_COUNT));
  return text;
}

export function isAscii(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte < 0x80);
}

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    strictDecoder.decode(toUnshared(bytes));
    return true;
  } catch {
    return false;
  }
}
