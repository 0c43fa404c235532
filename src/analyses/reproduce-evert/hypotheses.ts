// Tests the two hypotheses of Evert et al. about why vector normalization improves Delta.
import { withWorkspace } from "../../engine/workspace.ts";
import type { Grid, GridScores, Series } from "../shared/grid/types.ts";
import { AuthorBootstrap, hasEnoughAuthors } from "../shared/leaderboard/bootstrap.ts";
import { type Estimate, estimateMeanScore, getAuthorCount, subtractEstimates } from "../shared/leaderboard/estimate.ts";
import type { HypothesisResult } from "./types.ts";

/** The settings in which one side of a contrast differs from `BASELINE`. */
type Condition = Partial<Series> & { eval?: string };

/** Quadratic Delta on untransformed z-scores, clustered by PAM. */
const BASELINE = { measure: "minkowski:2", transform: "none", norm: "none", skip: 0, eval: "pam" };
const NORMALIZED = { norm: "l2" };
const CLAMPED = { transform: "clamp:2" };
const TERNARY = { transform: "ternary" };
const COSINE = { measure: "angular" };

const CONTRASTS = {
  normalizedVsBaseline: ["premise", "Quadratic Delta, normalized against plain", NORMALIZED, {}],
  p1VsP4: ["outliers", "Minkowski P = 1 against P = 4", { measure: "minkowski:1" }, { measure: "minkowski:4" }],
  clampedVsBaseline: ["outliers", "Quadratic Delta, clamped against plain", CLAMPED, {}],
  clampedVsNormalized: ["outliers", "Quadratic Delta, clamped against normalized", CLAMPED, NORMALIZED],
  ternaryVsBaseline: ["key profile", "Quadratic Delta, ternarized against plain", TERNARY, {}],
  ternaryVsCosine: ["key profile", "Ternarized Quadratic Delta against Cosine Delta", TERNARY, COSINE],
  ternaryVsClamped: ["key profile", "Quadratic Delta, ternarized against clamped", TERNARY, CLAMPED],
  wardVsPam: ["clustering", "Cosine Delta, Ward against PAM", { ...COSINE, eval: "ward" }, COSINE],
} satisfies Record<string, [HypothesisResult["hypothesis"], string, Condition, Condition]>;

export type ContrastResults = Record<keyof typeof CONTRASTS, HypothesisResult>;

/** The range of MFW sizes in which Delta is normally used, and over which the scores are averaged. */
export const TYPICAL_MFW_RANGE = [100, 5000] as const;

export function isTypicalMfw(mfw: number): boolean {
  return mfw >= TYPICAL_MFW_RANGE[0] && mfw <= TYPICAL_MFW_RANGE[1];
}

export function testHypotheses(grid: Grid, gridScores: GridScores, seed: number): ContrastResults {
  const sizeIndices = [...grid.mfwSizes.keys()].filter((sizeIndex) => isTypicalMfw(grid.mfwSizes[sizeIndex]));
  const estimateScore = (condition: Condition): Estimate => {
    const { eval: evalName, ...settings } = { ...BASELINE, ...condition };
    const seriesIndex = grid.series.findIndex((series) =>
      Object.entries(settings).every(([key, value]) => series[key as keyof Series] === value),
    );
    return estimateMeanScore(grid, gridScores, seriesIndex, grid.evals.indexOf(evalName), sizeIndices);
  };
  const differences = Object.values(CONTRASTS).map(([, , a, b]) =>
    subtractEstimates(estimateScore(a), estimateScore(b)),
  );
  const authorCounts = [getAuthorCount(gridScores)];
  const margins = hasEnoughAuthors(authorCounts)
    ? withWorkspace((workspace) => new AuthorBootstrap(workspace, authorCounts, seed).computeMargins(differences))
    : undefined;

  const entries = Object.entries(CONTRASTS).map(([key, [hypothesis, claim]], index): [string, HypothesisResult] => {
    const difference = differences[index].value;
    if (!margins) return [key, { hypothesis, claim, difference, low: null, high: null, verdict: "untested" }];
    const [low, high] = [difference - margins[index], difference + margins[index]];
    const verdict = low > 0 ? "better" : high < 0 ? "worse" : "noise";
    return [key, { hypothesis, claim, difference, low, high, verdict }];
  });
  return Object.fromEntries(entries) as ContrastResults;
}
