import { type ByteSource, copyBytes, logFullRead, logPartialRead, readFileInParallel, readFileRange } from "#platform";

export function createMemorySource(name: string, bytes: Uint8Array): ByteSource {
  return {
    name,
    size: bytes.length,
    read(offset = 0, length = bytes.length, target) {
      const range = bytes.subarray(offset, offset + length);
      if (!target) return range;
      copyBytes(target, range);
      return target.subarray(0, range.length);
    },
  };
}

/** Each read opens and closes the regular file at `path`, so any number of sources need only one descriptor. */
export function createFileSource(path: string, size: number): ByteSource {
  return {
    name: path,
    size,
    read(offset = 0, length = size, target) {
      if (offset === 0 && length >= size) return logFullRead(path, readFileRange(path, 0, size, target), size);
      logPartialRead(path, size);
      return readFileRange(path, offset, Math.max(0, Math.min(length, size - offset)), target);
    },
    readInParallel: (byteOffset) => readFileInParallel(path, byteOffset),
  };
}

/** Reads all of a source that may be large. `byteOffset` is a request for the position in the result's ArrayBuffer. */
export async function readAllBytes(source: ByteSource, byteOffset?: number): Promise<Uint8Array> {
  return source.readInParallel?.(byteOffset) ?? source.read();
}
