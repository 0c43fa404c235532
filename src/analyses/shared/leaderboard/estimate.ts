import { sum } from "../../../utils/lists.ts";
import type { Grid, GridScores } from "../grid/types.ts";

/**
 * A statistic, and each author's influence on it by the jackknife (Efron and Tibshirani 1993, chapter 11). The
 * influences sum to 0, and their squares to the statistic's variance. Those of several corpora are concatenated.
 */
export interface Estimate {
  value: number;
  influences: Float64Array;
}

/** `jackknifeScores` has the score `value` recomputed without each author. */
export function createJackknifeEstimate(value: number, jackknifeScores: Float64Array): Estimate {
  const authorCount = jackknifeScores.length;
  const mean = sum(jackknifeScores) / authorCount;
  const scale = Math.sqrt((authorCount - 1) / authorCount);
  return { value, influences: jackknifeScores.map((score) => (mean - score) * scale) };
}

/** Returns the mean of estimates from the same authors. */
function averageEstimates(estimates: readonly Estimate[]): Estimate {
  const computeMean = (getValue: (estimate: Estimate) => number): number =>
    sum(estimates.map(getValue)) / estimates.length;
  return {
    value: computeMean(({ value }) => value),
    influences: estimates[0].influences.map((_, author) => computeMean(({ influences }) => influences[author])),
  };
}

/** Returns the mean of estimates from different corpora, with equal weights. */
export function poolEstimates(estimates: readonly Estimate[]): Estimate {
  return {
    value: sum(estimates.map(({ value }) => value)) / estimates.length,
    influences: Float64Array.from(
      estimates.flatMap(({ influences }) => [...influences]),
      (influence) => influence / estimates.length,
    ),
  };
}

/** Returns the paired difference of two estimates from the same authors. */
export function subtractEstimates(a: Estimate, b: Estimate): Estimate {
  return {
    value: a.value - b.value,
    influences: a.influences.map((influence, author) => influence - b.influences[author]),
  };
}

/** The grid must have been scored with `hasJackknife`. */
export function getAuthorCount({ scores, jackknifeScores }: GridScores): number {
  return jackknifeScores![0].length / scores[0].length;
}

/** Returns the mean score of one series by one eval over some MFW sizes, in a grid with `hasJackknife`. */
export function estimateMeanScore(
  grid: Grid,
  gridScores: GridScores,
  seriesIndex: number,
  evalIndex: number,
  sizeIndices: number[],
): Estimate {
  const authorCount = getAuthorCount(gridScores);
  return averageEstimates(
    sizeIndices.map((sizeIndex) => {
      const cell = sizeIndex * grid.evals.length + evalIndex;
      return createJackknifeEstimate(
        gridScores.scores[seriesIndex][cell],
        gridScores.jackknifeScores![seriesIndex].subarray(cell * authorCount, (cell + 1) * authorCount),
      );
    }),
  );
}
