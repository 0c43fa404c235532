// Stored files, by path.
import { readFile, readFileRange, statPath } from "#platform";
import { getSystemErrorReason, InputError } from "../utils/errors.ts";
import { createSharedArray } from "../utils/typed-arrays.ts";
import { createFileSource } from "./byte-sources.ts";
import { deserializeFile, getStoredKind, HEADER_BYTES, type StoredFormat } from "./container.ts";
import { findPathStats } from "./path-stats.ts";

function withPathInErrors(path: string, readBytes: () => Uint8Array): Uint8Array {
  try {
    return readBytes();
  } catch (cause) {
    if (!(cause instanceof InputError || Object.hasOwn(cause as Error, "syscall"))) throw cause;
    const message = `Cannot read ${path}: ${getSystemErrorReason(cause as Error)}.`;
    throw new InputError(message, { code: "UNREADABLE_FILE", cause });
  }
}

/** Reads a regular file directly into shared memory, and a pipe into ordinary memory. */
export function readFileShared(path: string): Uint8Array {
  return withPathInErrors(path, () => {
    const stats = statPath(path);
    if (!stats.isFile()) return readFile(path);
    return createFileSource(path, stats.size).read(0, stats.size, createSharedArray(Uint8Array, stats.size));
  });
}

/** Returns the content of a stored file, with its arrays in shared memory. */
export function readStoredFile<Content>(format: StoredFormat<Content>, path: string): Content {
  return deserializeFile(format, readFileShared(path), path);
}

/** Returns the kind of stored file at `path`, or `undefined` for anything else. A pipe is not read. */
export function readStoredKind(path: string): string | undefined {
  if (!findPathStats(path)?.isFile()) return undefined;
  return getStoredKind(withPathInErrors(path, () => readFileRange(path, 0, HEADER_BYTES)));
}
