// Divides the text into segments by author, from each window's distance to each author.
import { withWorkspace } from "../../engine/workspace.ts";
import { createStringDecoder } from "../../features/string-table.ts";
import type { RunningText } from "./text.ts";
import type { AuthorSegment, ChangePoint, RollingWindow } from "./types.ts";

const EXCERPT_WORD_COUNT = 8;

/**
 * Returns the ids of the two nearest authors of each window, and the author of each window on the Viterbi path.
 * `switchPenalty` is the cost of a change of author, in mean standard deviations of a window's `authorDistances`.
 */
export function assignAuthors(
  authorDistances: Float64Array,
  authorCount: number,
  switchPenalty: number,
): { nearestPairs: Uint32Array; viterbiPath: Uint32Array } {
  const windowCount = authorDistances.length / authorCount;
  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const distances = workspace.copyIn(authorDistances);
    const nearestPairs = workspace.allocate(Uint32Array, 2 * windowCount);
    const viterbiPath = workspace.allocate(Uint32Array, windowCount);
    kernels.findTwoSmallestPerRow(distances, windowCount, authorCount, nearestPairs);
    const meanDeviation = kernels.computeMeanRowDeviation(distances, windowCount, authorCount);
    kernels.runViterbi(distances, windowCount, authorCount, switchPenalty * meanDeviation, viterbiPath);
    return {
      nearestPairs: workspace.copyOut(Uint32Array, nearestPairs, 2 * windowCount),
      viterbiPath: workspace.copyOut(Uint32Array, viterbiPath, windowCount),
    };
  });
}

/** A boundary lies midway between the centers of two adjacent windows with different authors. */
export function buildSegments(
  viterbiPath: Uint32Array,
  windows: readonly RollingWindow[],
  authors: readonly string[],
  wordCount: number,
): AuthorSegment[] {
  const segments = [{ author: authors[viterbiPath[0]], start: 0, end: wordCount }];
  for (let i = 1; i < viterbiPath.length; i++) {
    if (viterbiPath[i] === viterbiPath[i - 1]) continue;
    const start = Math.ceil((windows[i - 1].centre + windows[i].centre) / 2);
    segments.at(-1)!.end = start;
    segments.push({ author: authors[viterbiPath[i]], start, end: wordCount });
  }
  return segments;
}

export function listChangePoints(
  segments: readonly AuthorSegment[],
  { tokens, vocabulary }: RunningText,
): ChangePoint[] {
  const decodeToken = createStringDecoder(vocabulary);
  return segments.slice(1).map(({ author, start }, previousIndex) => ({
    at: start,
    from: segments[previousIndex].author,
    to: author,
    excerpt: Array.from(tokens.subarray(start, start + EXCERPT_WORD_COUNT), (token) => decodeToken(token)).join(" "),
  }));
}
