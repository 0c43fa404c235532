// How sources become the items of a run: large ones are split and come first, and small ones are batched.
import { splitSource } from "../../corpus/documents/ranges.ts";
import { describeFile } from "../../corpus/sources/walk.ts";
import type { Source } from "../../corpus/types.ts";
import { sum } from "../../utils/lists.ts";

/** The size of a range, as a fraction of one thread's bytes. This bounds how long one thread runs alone at the end. */
const RANGE_FRACTION = 1 / 16;
const MIN_RANGE_BYTES = 2 ** 22;
/** A batch is complete once it takes this long, or this fraction of the total time. */
const BATCH_MS = 2;
const BATCH_FRACTION = 1 / 1024;

/** Files from a directory walk, in a form that is cloned much faster than an object for each. */
interface PackedFiles {
  /** Joined by NUL. */
  joinedPaths: string;
  rootLengths: number[];
  sizes: number[];
}

export interface SourceBatch {
  sourceIndices: number[];
  sources: Source[] | PackedFiles;
}

function packSources(sources: Source[]): SourceBatch["sources"] {
  if (!sources.every((source) => source.kind === "file") || sources.length === 1) return sources;
  if (sources.some(({ rootDirectory }) => rootDirectory !== undefined)) return sources;
  return {
    joinedPaths: sources.map(({ path }) => path).join("\0"),
    rootLengths: sources.map(({ path, file }) => path.length - file.length),
    sizes: sources.map(({ size }) => size),
  };
}

export function unpackSources({ sources }: SourceBatch): Source[] {
  if (Array.isArray(sources)) return sources;
  const { joinedPaths, rootLengths, sizes } = sources;
  return joinedPaths.split("\0").map((path, index) => describeFile(path, path.slice(rootLengths[index]), sizes[index]));
}

/** Replaces each large source by its byte ranges. `continuations` has every range but the first of each source. */
export function splitLargeSources(
  originalSources: readonly Source[],
  bytesPerThread: number,
): { sources: readonly Source[]; continuations: Set<Source> } {
  const rangeBytes = Math.max(bytesPerThread * RANGE_FRACTION, MIN_RANGE_BYTES);
  const continuations = new Set<Source>();
  if (originalSources.every(({ size }) => size <= 2 * rangeBytes)) return { sources: originalSources, continuations };
  const sources = originalSources.flatMap((source) => {
    if (source.size <= 2 * rangeBytes) return source;
    const ranges = splitSource(source, rangeBytes);
    for (const range of ranges.slice(1)) continuations.add(range);
    return ranges;
  });
  return { sources, continuations };
}

/** `costsMs` has the estimated time of each source. */
export function batchSources(
  sources: readonly Source[],
  costsMs: readonly number[],
  bytesPerThread: number,
): SourceBatch[] {
  const isLarge = (index: number): boolean => sources[index].size > bytesPerThread * RANGE_FRACTION ** 2;
  const indices = [...sources.keys()];
  const largeIndices = indices.filter(isLarge).sort((a, b) => sources[b].size - sources[a].size);
  const minBatchMs = Math.min(BATCH_MS, sum(costsMs) * BATCH_FRACTION);
  const groups: number[][] = [];
  let batchMs = Infinity;
  for (const index of largeIndices.concat(indices.filter((index) => !isLarge(index)))) {
    if (batchMs >= minBatchMs) {
      groups.push([]);
      batchMs = 0;
    }
    groups.at(-1)!.push(index);
    batchMs += costsMs[index];
  }
  return groups.map((group) => ({ sourceIndices: group, sources: packSources(group.map((index) => sources[index])) }));
}
