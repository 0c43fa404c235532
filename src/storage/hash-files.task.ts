import { computeSha256, type FileDigest, readFileRange } from "#platform";
import { defineTask } from "../engine/task.ts";
import { findPathStats } from "./path-stats.ts";

const BLOCK_BYTES = 2 ** 18;

function* readBlocks(path: string, size: number): Generator<Uint8Array> {
  const buffer = new Uint8Array(Math.min(BLOCK_BYTES, size));
  for (let offset = 0; offset < size; offset += buffer.length) yield readFileRange(path, offset, buffer.length, buffer);
}

/** Returns `undefined` unless `path` is a regular file. */
export function computeFileDigest(path: string): FileDigest | undefined {
  const stats = findPathStats(path);
  return stats?.isFile() ? { bytes: stats.size, sha256: computeSha256(readBlocks(path, stats.size)) } : undefined;
}

export default defineTask<string[], [path: string, digest: FileDigest | undefined][]>(
  "hash-files",
  (paths, { items }) => Array.fromAsync(items, (item) => [paths[item], computeFileDigest(paths[item])]),
);
