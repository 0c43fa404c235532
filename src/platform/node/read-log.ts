// Records the files that a run reads, for its provenance. The log follows the asynchronous context, so that no reader
// has to pass it on, and concurrent runs have one each.
import type { AsyncLocalStorage } from "node:async_hooks";
import { statSync } from "node:fs";
import type { FileRead } from "../types.ts";
import { computeSha256 } from "./hash.ts";

let storage: AsyncLocalStorage<{ reads: FileRead[]; partialReadKeys: Set<string> }> | undefined;

/** Runs `callback`, and appends the reads that it logs to `reads`. */
export function withReadLog<T>(reads: FileRead[], callback: () => T): T {
  storage ??= new (process.getBuiltinModule("node:async_hooks").AsyncLocalStorage)();
  return storage.run({ reads, partialReadKeys: new Set() }, callback);
}

/** Returns the `reads` of the enclosing `withReadLog`, if there is one. */
export function getReadLog(): FileRead[] | undefined {
  return storage?.getStore()?.reads;
}

/** Returns a string that changes whenever the file is written or replaced. */
export function getFileVersion(path: string): string {
  const { ino, size, mtimeMs, ctimeMs } = statSync(path);
  return [ino, size, mtimeMs, ctimeMs].join();
}

/** Logs the hash of `bytes`, which are the whole file, and returns them. `size` is the length that the reader expected. */
export function logFullRead(path: string, bytes: Uint8Array, size = bytes.length): Uint8Array {
  getReadLog()?.push({ path, size, digest: { bytes: bytes.length, sha256: computeSha256([bytes]) } });
  return bytes;
}

/** Logs the version of a file of `size` bytes, before a part of it is read. */
export function logPartialRead(path: string, size: number): void {
  const log = storage?.getStore();
  if (log && log.partialReadKeys.size < log.partialReadKeys.add(`${size} ${path}`).size)
    log.reads.push({ path, size, version: getFileVersion(path) });
}
