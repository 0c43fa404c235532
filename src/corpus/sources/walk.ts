// Lists the files in and below some paths.
import {
  getRealPath,
  listDirectory,
  type PathStats,
  readFile,
  resolvePath,
  statOutputFiles,
  statPath,
} from "#platform";
import type { Job } from "../../engine/job.ts";
import { findPathStats, isSameFile } from "../../storage/path-stats.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import { findCommonRoot, isAuxiliaryFile, isIgnoredFile, removeDirectory, removeExtension } from "../names.ts";
import { toReadError } from "../read-errors.ts";
import type { Listing, ReadError, Source } from "../types.ts";
import statFilesTask, { FILES_PER_ITEM } from "./stat-files.task.ts";

const STAT_MS = 0.004;

/** A path that the caller named. */
export interface RootPath {
  path: string;
  stats: PathStats;
}

export function describeFile(path: string, file: string, size: number): Source {
  return { kind: "file", name: removeExtension(file), file, size, path };
}

/** A listed file that does not exist has a name that was decoded lossily, or is a broken link. */
function explainEntryError(path: string, error: unknown): ReadError {
  if ((error as { code?: string }).code !== "ENOENT") return toReadError(error);
  const reason = path.includes("\uFFFD")
    ? "its name is not valid Unicode. Rename it"
    : "it is a broken symbolic link. Remove it";
  return { reason, code: "UNREADABLE_FILE" };
}

/** A link to an ancestor of the corpus forms a cycle too, and would add everything beside the corpus. */
function isLinkToAncestor(linkPath: string, rootDirectory: string): boolean {
  try {
    return getRealPath(rootDirectory).startsWith(getRealPath(linkPath).replace(/\/?$/, "/"));
  } catch {
    return false;
  }
}

/**
 * Finds the regular files in directories, without their sizes. `finishListing` returns them with all other entries, and
 * looks up any size that is not in `sizes`.
 */
function scanDirectories(
  roots: readonly RootPath[],
  excludedPaths: readonly string[],
): { filePaths: string[]; finishListing: (sizes?: Float64Array) => Listing } {
  const paths = roots.map(({ path }) => resolvePath(path));
  const rootDirectory = findCommonRoot(
    paths.map((path, index) => (roots[index].stats.isDirectory() ? path.replace(/\/?$/, "/") : path)),
  );
  const listing: Listing = { sources: [], skippedFiles: [] };
  const visitedDirectories = new Set<string>();
  const linkPaths: string[] = [];
  const filePaths: string[] = [];
  // The shell may have redirected this run's output into the corpus.
  const outputFiles = statOutputFiles();
  const excludedFiles = excludedPaths.flatMap((path) => findPathStats(path) ?? []);

  const visitDirectory = (directory: string): void => {
    const realPath = getRealPath(directory);
    if (visitedDirectories.has(realPath)) return;
    visitedDirectories.add(realPath);
    for (const entry of listDirectory(directory)) {
      if (isIgnoredFile(entry.name)) continue;
      if (entry.isSymbolicLink()) linkPaths.push(`${directory}/${entry.name}`);
      else if (entry.isFile()) filePaths.push(`${directory}/${entry.name}`);
      else visitPath(`${directory}/${entry.name}`);
    }
  };
  const addFile = (path: string, size: number): void => {
    const file = path.slice(rootDirectory.length);
    if (isAuxiliaryFile(file)) listing.skippedFiles.push(file);
    else listing.sources.push(describeFile(path, file, size));
  };
  const visitPath = (path: string, rootStats?: PathStats): void => {
    const file = path.slice(rootDirectory.length);
    const name = removeExtension(file);
    try {
      const stats = rootStats ?? statPath(path);
      if (stats.isDirectory()) return visitDirectory(path);
      if (excludedFiles.some((excludedFile) => isSameFile(excludedFile, stats))) return;
      if (outputFiles.some((outputFile) => isSameFile(outputFile, stats))) listing.skippedFiles.push(file);
      else if (stats.isFile()) addFile(path, stats.size);
      else if (isAuxiliaryFile(file) || !rootStats) listing.skippedFiles.push(file);
      else {
        // A pipe can be read only once, and only on this thread.
        const content = readFile(path);
        listing.sources.push({ kind: "bytes", name, file, size: content.length, content });
      }
    } catch (cause) {
      listing.sources.push({
        kind: "unreadable",
        name,
        file: file || path,
        size: 0,
        error: explainEntryError(path, cause),
      });
    }
  };

  for (const [path, { stats }] of new Map(paths.map((path, index) => [path, roots[index]]))) {
    if (paths.length === 1 || !isIgnoredFile(removeDirectory(path))) visitPath(path, stats);
  }
  // Links are followed last, so that a directory is listed under its real name if it has one in the corpus.
  for (const linkPath of linkPaths) if (!isLinkToAncestor(linkPath, rootDirectory)) visitPath(linkPath);

  const finishListing = (sizes?: Float64Array): Listing => {
    // Only a file with one of these sizes can be an excluded file or an output file.
    const reservedSizes = [...excludedFiles, ...outputFiles].map(({ size }) => size);
    filePaths.forEach((path, index) => {
      const size = sizes?.[index] ?? -1;
      if (size < 0 || reservedSizes.includes(size)) visitPath(path);
      else addFile(path, size);
    });
    return listing;
  };
  return { filePaths, finishListing };
}

/** Lists every file in or below `roots`. Names are relative to the deepest directory that contains them all. */
export function walkPaths(roots: readonly RootPath[], excludedPaths: readonly string[] = []): Listing {
  return scanDirectories(roots, excludedPaths).finishListing();
}

/** Like `walkPaths`, but divides the `stat` calls among the threads, since they take most of the time. */
export async function walkPathsInParallel(roots: readonly RootPath[], job: Job): Promise<Listing> {
  const { filePaths, finishListing } = scanDirectories(roots, job.policy.excludedPaths ?? []);
  const sizes = createSharedArray(Float64Array, filePaths.length);
  const plan = {
    itemCount: Math.ceil(filePaths.length / FILES_PER_ITEM),
    estimatedMs: filePaths.length * STAT_MS,
    signal: job.callbacks.signal,
  };
  await job.engine.run(statFilesTask, { joinedPaths: filePaths.join("\0"), sizes }, plan);
  return finishListing(sizes);
}
