import type { Grid, Series, SweepRow } from "./types.ts";

/** Returns a row per eval for one series at one MFW size. `scores` are those of that series. */
export function buildCellRows(
  { mfwSizes, evals }: Grid,
  { measure, transform, norm, skip, culling, ...axes }: Series,
  scores: ArrayLike<number>,
  sizeIndex: number,
): SweepRow[] {
  return evals.map((evalName, evalIndex) => ({
    measure,
    transform,
    norm,
    skip,
    mfw: mfwSizes[sizeIndex],
    eval: evalName,
    score: scores[sizeIndex * evals.length + evalIndex],
    culling,
    ...axes,
  }));
}

/** Returns the rows by series, MFW size and eval. */
export function buildGridRows(grid: Grid, scores: ArrayLike<number>[]): SweepRow[] {
  return grid.series.flatMap((series, seriesIndex) =>
    grid.mfwSizes.flatMap((_, sizeIndex) => buildCellRows(grid, series, scores[seriesIndex], sizeIndex)),
  );
}
