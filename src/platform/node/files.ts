// The file system and standard input. Errors are Node's, with a `code` such as ENOENT.
import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { InputError } from "../../utils/errors.ts";
import type { DirectoryEntry, PathStats } from "../types.ts";
import { logFullRead } from "./read-log.ts";

/** One system call reads less than 2 GiB. */
const MAX_READ_BYTES = 2 ** 30;
/** Reads of this size divide well among libuv's threads. */
const PARALLEL_READ_BYTES = 2 ** 23;
/**
 * A large buffer starts 16 bytes into a page, and AMD's Zen 3 copies four times slower if the target's page offset is 1
 * to 31 bytes above the source's. This padding avoids that range.
 */
const PADDING_BYTES = 48;

/** Returns the absolute path, with `/` as the separator. */
export function resolvePath(path: string): string {
  return resolve(path).replaceAll(sep, "/");
}

/** Like `resolvePath`, and also resolves symbolic links. */
export function getRealPath(path: string): string {
  return realpathSync.native(path).replaceAll(sep, "/");
}

export function joinPaths(directory: string, path: string): string {
  return join(directory, path);
}

export function getBaseName(path: string): string {
  return basename(path);
}

/** Follows symbolic links. */
export function statPath(path: string): PathStats {
  return statSync(path);
}

/** Returns the stats of the regular files to which standard output and standard error are redirected. */
export function statOutputFiles(): PathStats[] {
  return [1, 2].flatMap((descriptor) => {
    try {
      const stats = fstatSync(descriptor);
      return stats.isFile() ? [stats] : [];
    } catch {
      // A process without a console may have neither descriptor.
      return [];
    }
  });
}

export function listDirectory(path: string): DirectoryEntry[] {
  return readdirSync(path, { withFileTypes: true });
}

/** Reads a file or a pipe to its end. */
export function readFile(path: string): Uint8Array {
  return logFullRead(path, readFileSync(path));
}

/** Reads `length` bytes from `offset` into `target`, or fewer at the end of the file, and returns a view of them. */
export function readFileRange(
  path: string,
  offset: number,
  length: number,
  target: Uint8Array = Buffer.allocUnsafe(length),
): Uint8Array {
  const descriptor = openSync(path, "r");
  try {
    let totalBytes = 0;
    for (let bytesRead = -1; bytesRead !== 0 && totalBytes < length; totalBytes += bytesRead) {
      const byteCount = Math.min(MAX_READ_BYTES, length - totalBytes);
      bytesRead = readSync(descriptor, target, totalBytes, byteCount, offset + totalBytes);
    }
    return target.subarray(0, totalBytes);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Reads the ranges of a regular file concurrently, since most of the time goes into page faults, which each core can
 * take independently. The bytes start at `byteOffset` in their ArrayBuffer.
 */
export async function readFileInParallel(path: string, byteOffset = PADDING_BYTES): Promise<Uint8Array> {
  await using file = await process.getBuiltinModule("node:fs/promises").open(path);
  const bytes = Buffer.alloc(byteOffset + (await file.stat()).size).subarray(byteOffset);
  const readRange = async (start: number, end: number): Promise<void> => {
    const { bytesRead } = await file.read(bytes.subarray(start, end), { position: start });
    if (bytesRead === 0) throw new InputError("it was truncated while it was read", { code: "CORRUPT_FILE" });
    if (start + bytesRead < end) await readRange(start + bytesRead, end);
  };
  const rangeCount = Math.ceil(bytes.length / PARALLEL_READ_BYTES);
  const starts = Array.from({ length: rangeCount }, (_, index) => index * PARALLEL_READ_BYTES);
  await Promise.all(starts.map((start) => readRange(start, Math.min(start + PARALLEL_READ_BYTES, bytes.length))));
  return logFullRead(path, bytes);
}

/** Asynchronous, because standard input may be non-blocking, which makes a synchronous read fail. */
export async function readStandardInput(): Promise<Uint8Array> {
  return logFullRead("-", await process.getBuiltinModule("node:stream/consumers").buffer(process.stdin));
}
