import { LimitError } from "./errors.ts";
import { formatBytes } from "./format.ts";

export type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** The constructor of a typed array. */
export interface ArrayType<T extends NumberArray> {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A sparse matrix in CSR format: row r has the cells from `starts[r]` to `starts[r + 1]`, with ascending columns. */
export interface SparseRows<Values extends NumberArray = Float64Array> {
  width: number;
  starts: Uint32Array;
  columns: Uint32Array;
  values: Values;
}

/** Enough to start a full collection. */
const MAX_REPORTED_GARBAGE_BYTES = 256 * 2 ** 20;

/** A browser page that is not cross-origin isolated has no shared memory, and computes on one thread. */
const SharedBuffer = globalThis.SharedArrayBuffer ?? ArrayBuffer;

/** Returns an array of zeros that every thread can read and write, and that tasks receive without a copy. */
export function createSharedArray<T extends NumberArray>(arrayType: ArrayType<T>, length: number): T {
  const byteLength = length * arrayType.BYTES_PER_ELEMENT;
  try {
    return new arrayType(new SharedBuffer(byteLength));
  } catch (cause) {
    if (!(byteLength > 0)) throw cause;
    const message = `This job needs an array of ${formatBytes(byteLength)}, which is more than is available. Use a smaller corpus or fewer \`threads\`.`;
    throw new LimitError(message, { code: "OUT_OF_MEMORY", cause });
  }
}

/**
 * Tells the garbage collector that about `byteLength` bytes of shared arrays are unreachable. V8 does not count shared
 * memory, so it would accumulate. It does count an ArrayBuffer, which takes no physical memory until it is written.
 */
export function reportSharedGarbage(byteLength: number): ArrayBuffer {
  return new ArrayBuffer(Math.min(Math.ceil(byteLength), MAX_REPORTED_GARBAGE_BYTES));
}

/** Like `reportSharedGarbage`, for many small amounts. Each report can start a collection, so they are batched. */
export function createGarbageReporter(): (byteLength: number) => void {
  let pendingBytes = 0;
  return (byteLength) => {
    pendingBytes += byteLength;
    if (pendingBytes < MAX_REPORTED_GARBAGE_BYTES) return;
    reportSharedGarbage(pendingBytes);
    pendingBytes = 0;
  };
}

export function isSharedArray(array: NumberArray): boolean {
  return array.buffer instanceof SharedBuffer;
}

/** Returns a byte view of the same memory. */
export function viewBytes({ buffer, byteOffset, byteLength }: NumberArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/** Like `instanceof`, but also true for an array from another realm, such as a Jest test or a `node:vm` context. */
export function isArrayOfType<T extends NumberArray>(value: unknown, arrayType: ArrayType<T>): value is T {
  return ArrayBuffer.isView(value) && (value as NumberArray)[Symbol.toStringTag] === arrayType.name;
}

/** Splits a row-major matrix into rows that share its memory, and that `JSON.stringify` writes as arrays. */
export function splitRows<T extends NumberArray>(matrix: T, rowCount: number, columnCount: number): T[] {
  const rows = Array.from(
    { length: rowCount },
    (_, row) => matrix.subarray(row * columnCount, (row + 1) * columnCount) as T,
  );
  return Object.defineProperty(rows, "toJSON", { value: () => rows.map((row) => Array.from(row)) });
}
