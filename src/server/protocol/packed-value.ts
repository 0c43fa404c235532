// Uploads are stored in shared memory, so that passing one between threads takes no time in proportion to its size.
import { DefaultDeserializer, DefaultSerializer } from "node:v8";
import { copyBytes } from "#platform";
import { type ArrayType, createSharedArray, isSharedArray, type NumberArray } from "../../utils/typed-arrays.ts";

/** V8's approximate overhead per object, array or string. */
const OVERHEAD_BYTES = 32;

export interface PackedValue {
  /** V8's serialization of the value, in which each typed array is an index in `arrays`. */
  structure: Uint8Array;
  arrays: NumberArray[];
  /** The approximate memory of the unpacked value. */
  byteSize: number;
}

/** Strings count as UTF-16, and a buffer with several views counts once. */
function estimateByteSize(value: unknown, seenBuffers = new Set<object>()): number {
  if (typeof value === "string") return OVERHEAD_BYTES + 2 * value.length;
  if (typeof value !== "object" || value === null) return 8;
  if (ArrayBuffer.isView(value)) {
    const isNew = seenBuffers.size < seenBuffers.add(value.buffer).size;
    return OVERHEAD_BYTES + (isNew ? value.buffer.byteLength : 0);
  }
  const children: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return children.reduce<number>((sum, child) => sum + estimateByteSize(child, seenBuffers), OVERHEAD_BYTES);
}

export function packValue(value: object): PackedValue {
  const sharedBuffers = new Map<ArrayBufferLike, ArrayBufferLike>();
  const toShared = <T extends NumberArray>(array: T): T => {
    if (isSharedArray(array)) return array;
    const buffer = sharedBuffers.getOrInsertComputed(array.buffer, (source) => {
      const copy = createSharedArray(Uint8Array, source.byteLength);
      copyBytes(copy, new Uint8Array(source));
      return copy.buffer;
    });
    return new (globalThis[array[Symbol.toStringTag]] as unknown as ArrayType<T>)(
      buffer,
      array.byteOffset,
      array.length,
    );
  };
  const arrays: NumberArray[] = [];
  const serializer = Object.assign(new DefaultSerializer(), {
    _writeHostObject: (array: NumberArray): void => serializer.writeUint32(arrays.push(toShared(array)) - 1),
  });
  serializer.writeHeader();
  serializer.writeValue(value);
  return { structure: toShared(serializer.releaseBuffer()), arrays, byteSize: estimateByteSize(value) };
}

export function unpackValue({ structure, arrays }: PackedValue): object {
  const deserializer = Object.assign(new DefaultDeserializer(structure), {
    _readHostObject: (): NumberArray => arrays[deserializer.readUint32()],
  });
  deserializer.readHeader();
  return deserializer.readValue() as object;
}
