import { isLowerBetter } from "../../clustering/scores.ts";
import { sum } from "../../utils/lists.ts";
import type { Grid } from "../shared/grid/types.ts";
import type { MethodSummary } from "./types.ts";

const NEAR_BEST_TOLERANCE = 0.01;

/** `sign` is −1 if lower scores are better. */
function findBestRange(curve: number[], mfwSizes: number[], sign: number): MethodSummary["best"] {
  const maxSignedScore = Math.max(...curve.map((score) => sign * score));
  const bestScore = sign * maxSignedScore;
  const isNearBest = (sizeIndex: number): boolean => sign * curve[sizeIndex] >= maxSignedScore - NEAR_BEST_TOLERANCE;
  let [bestStart, bestEnd] = [0, 0];
  for (let start = 0; start < curve.length; start++) {
    let end = start;
    while (isNearBest(end)) end++;
    if (end - start > bestEnd - bestStart && curve.slice(start, end).includes(bestScore))
      [bestStart, bestEnd] = [start, end];
    start = end;
  }
  return { score: bestScore, from: mfwSizes[bestStart], to: mfwSizes[bestEnd - 1] };
}

export function summarizeMethods(grid: Grid, scores: ArrayLike<number>[]): MethodSummary[] {
  const { mfwSizes, evals } = grid;
  const signs = evals.map((evalName) => (isLowerBetter(evalName) ? -1 : 1));
  return grid.series.flatMap((series, seriesIndex) =>
    evals.map((evalName, evalIndex) => {
      const curve = mfwSizes.map((_, sizeIndex) => scores[seriesIndex][sizeIndex * evals.length + evalIndex]);
      const mean = sum(curve) / curve.length;
      return { ...series, eval: evalName, mean, best: findBestRange(curve, mfwSizes, signs[evalIndex]) };
    }),
  );
}
