import { getScoreRange, isLowerBetter } from "../../../clustering/scores.ts";
import { withWorkspace } from "../../../engine/workspace.ts";
import type { Grid, GridScores, Series } from "../grid/types.ts";
import { AuthorBootstrap, hasEnoughAuthors } from "./bootstrap.ts";
import { type Estimate, estimateMeanScore, getAuthorCount, poolEstimates, subtractEstimates } from "./estimate.ts";

/** One method's rank by one eval. The intervals are null if there are too few authors. */
export interface LeaderboardEntry extends Series {
  eval: string;
  /** Counted from 1. Equal scores have the same rank. */
  rank: number;
  /** The mean over the MFW sizes, then over the corpora, with its 95% interval. */
  score: number;
  low: number | null;
  high: number | null;
  /** The score minus the leader's. These 95% intervals are simultaneous over all methods. */
  difference: number;
  differenceLow: number | null;
  differenceHigh: number | null;
  /** `worse` if the interval of the difference excludes 0, `noise` if it does not, and `untested` if there is none. */
  verdict: "leader" | "worse" | "noise" | "untested";
}

/** Smaller differences between scores are rounding errors. */
const TOLERANCE = 1e-12;
/** All pairs among this many top methods are compared, so the cost is quadratic in it. */
const MAX_TOP_METHODS = 32;

export type Comparison = Pick<LeaderboardEntry, "rank" | "difference" | "differenceLow" | "differenceHigh" | "verdict">;

/** Ranks paired `estimates`, and compares each with the leader. `sign` is −1 if lower values are better. */
export function compareEstimates(
  estimates: Estimate[],
  bootstrap: AuthorBootstrap | undefined,
  sign = 1,
): Comparison[] {
  const order = [...estimates.keys()].sort((a, b) => sign * (estimates[b].value - estimates[a].value));
  const ranks: number[] = [];
  order.forEach((index, position) => {
    const previousIndex = order[position - 1];
    const isTied = position > 0 && Math.abs(estimates[index].value - estimates[previousIndex].value) <= TOLERANCE;
    ranks[index] = isTied ? ranks[previousIndex] : position + 1;
  });
  const leaderIndex = ranks.indexOf(1);
  const differences = estimates.map((estimate) => subtractEstimates(estimate, estimates[leaderIndex]));
  // The leader may be first by chance, so the intervals also cover every pair among the other top methods.
  const topEstimates = order
    .slice(0, MAX_TOP_METHODS)
    .flatMap((index) => (index === leaderIndex ? [] : estimates[index]));
  const pairDifferences = topEstimates.flatMap((a, index) =>
    topEstimates.slice(0, index).map((b) => subtractEstimates(a, b)),
  );
  const differenceMargins = bootstrap?.computeMargins([...differences, ...pairDifferences]);

  return differences.map(({ value: difference }, index) => {
    const margin = differenceMargins?.[index];
    const verdict = margin === undefined ? "untested" : Math.abs(difference) > margin + TOLERANCE ? "worse" : "noise";
    return {
      rank: ranks[index],
      difference,
      differenceLow: margin === undefined ? null : difference - margin,
      differenceHigh: margin === undefined ? null : difference + margin,
      verdict: index === leaderIndex ? "leader" : verdict,
    };
  });
}

/** `estimates` has each series' mean score by `evalName`. */
function rankSeries(
  grid: Grid,
  evalName: string,
  estimates: Estimate[],
  bootstrap: AuthorBootstrap | undefined,
): LeaderboardEntry[] {
  const [minScore, maxScore] = getScoreRange(evalName);
  const comparisons = compareEstimates(estimates, bootstrap, isLowerBetter(evalName) ? -1 : 1);
  const buildEntry = (series: Series, index: number): LeaderboardEntry => {
    const score = estimates[index].value;
    const scoreMargin = bootstrap?.computeMargins([estimates[index]])[0];
    const { rank, ...comparison } = comparisons[index];
    return {
      ...series,
      eval: evalName,
      rank,
      score,
      low: scoreMargin === undefined ? null : Math.max(minScore, score - scoreMargin),
      high: scoreMargin === undefined ? null : Math.min(maxScore, score + scoreMargin),
      ...comparison,
    };
  };
  return grid.series.map(buildEntry).sort((a, b) => a.rank - b.rank);
}

/** Ranks a grid's series by each eval, from its scores on one or more corpora, which must include the jackknife. */
export function buildLeaderboard(grid: Grid, corpora: readonly GridScores[], seed: number): LeaderboardEntry[] {
  const authorCounts = corpora.map(getAuthorCount);
  const sizeIndices = [...grid.mfwSizes.keys()];
  return withWorkspace((workspace) => {
    const bootstrap = hasEnoughAuthors(authorCounts) ? new AuthorBootstrap(workspace, authorCounts, seed) : undefined;
    return grid.evals.flatMap((evalName, evalIndex) => {
      const estimates = grid.series.map((_, seriesIndex) =>
        poolEstimates(corpora.map((scores) => estimateMeanScore(grid, scores, seriesIndex, evalIndex, sizeIndices))),
      );
      return rankSeries(grid, evalName, estimates, bootstrap);
    });
  });
}
