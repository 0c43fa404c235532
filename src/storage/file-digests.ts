// Reduces a run's log of reads to one digest per file.
import { type FileDigest, type FileRead, getFileVersion, resolvePath } from "#platform";
import type { Job } from "../engine/job.ts";
import { InputError } from "../utils/errors.ts";
import { sum } from "../utils/lists.ts";
import hashFilesTask from "./hash-files.task.ts";

const HASHED_BYTES_PER_MS = 1e6;

function createChangeError(path: string): InputError {
  return new InputError(`${path} changed while it was read. Run again once nothing writes to it.`, {
    code: "UNREADABLE_FILE",
  });
}

/**
 * Returns the digests by absolute path. A file that was read only in parts, such as an archive or a streamed text, has
 * no digest yet, and is hashed by the job's threads. Throws if the run may have seen two contents of one file.
 */
export async function resolveFileDigests(reads: readonly FileRead[], job: Job): Promise<Map<string, FileDigest>> {
  const digests = new Map<string, FileDigest>();
  const unhashedFiles = new Map<string, { size: number; fileReads: FileRead[] }>();
  for (const [path, fileReads] of Map.groupBy(reads, (read) => resolvePath(read.path))) {
    // The reader of a byte range takes its end for the file's size.
    const size = fileReads.reduce((max, read) => Math.max(max, read.size), 0);
    const [digest, ...laterDigests] = fileReads.flatMap((read) => (read.size === size && read.digest) || []);
    if (laterDigests.some(({ sha256 }) => sha256 !== digest.sha256)) throw createChangeError(path);
    if (digest) digests.set(path, digest);
    else unhashedFiles.set(path, { size, fileReads });
  }
  if (unhashedFiles.size === 0) return digests;

  const estimatedMs = sum(unhashedFiles.values().map(({ size }) => size)) / HASHED_BYTES_PER_MS;
  const plan = { stage: "hashing", itemCount: unhashedFiles.size, estimatedMs };
  for (const [path, digest] of (await job.run(hashFilesTask, [...unhashedFiles.keys()], plan)).flat()) {
    const { size, fileReads } = unhashedFiles.get(path)!;
    if (digest?.bytes !== size || fileReads.some(({ version }) => version && version !== getFileVersion(path)))
      throw createChangeError(path);
    digests.set(path, digest);
  }
  return digests;
}
