import { expect, test } from "vitest";
import { AuthorBootstrap } from "../../../../../src/analyses/shared/leaderboard/bootstrap.ts";
import { createJackknifeEstimate } from "../../../../../src/analyses/shared/leaderboard/estimate.ts";
import { buildLeaderboard } from "../../../../../src/analyses/shared/leaderboard/leaderboard.ts";
import { encodeLabels } from "../../../../../src/clustering/labels.ts";
import { createScorer } from "../../../../../src/clustering/scores.ts";
import { withWorkspace } from "../../../../../src/engine/workspace.ts";
import { computeSquare } from "../../../../reference/measures.js";
import { computeDeviation, computeMean, createRange } from "../../../../reference/statistics.js";
import { createRandom } from "../../../../support/random.js";

test("for a mean over 25 authors, the interval is Student's", () => {
  const values = createRange(25).map(createRandom(3));
  const jackknifeScores = Float64Array.from(values, (_, author) => computeMean(values.toSpliced(author, 1)));
  const estimate = createJackknifeEstimate(computeMean(values), jackknifeScores);
  const [margin] = withWorkspace((workspace) => new AuthorBootstrap(workspace, [25], 1).computeMargins([estimate]));
  expect(margin / ((2.0639 * computeDeviation(values)) / 5)).toBeCloseTo(1, 1);
});

const computeDistance = (a, b) =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2 + (a[3] - b[3]) ** 2);

/** Returns, for `pam` and `nn`, the fraction of simulated corpora in which any of the equally good methods is `worse`. */
function measureErrorRates(authorCount, methodCount, corpusCount) {
  const random = createRandom(authorCount);
  const drawPoint = (center, width) => center.map((x) => x + width * (random() - 0.5));
  const authors = encodeLabels(createRange(3 * authorCount).map((text) => Math.floor(text / 3)));
  const labels = { authors, works: encodeLabels(authors.keys()) };
  const grid = { series: createRange(methodCount).map((skip) => ({ skip })), mfwSizes: [1], evals: ["pam", "nn"] };
  const worseEntriesByCorpus = createRange(corpusCount).map((seed) => {
    const jackknifeScores = grid.series.map(() => new Float64Array(2 * authorCount));
    const scores = withWorkspace((workspace) => {
      const scoreMatrix = createScorer(workspace, labels, grid.evals);
      return jackknifeScores.map((output) => {
        const centers = createRange(authorCount).map(() => drawPoint([0, 0, 0, 0], 1));
        const points = Array.from(authors, (author) => drawPoint(centers[author], 0.4));
        return scoreMatrix(workspace.copyIn(computeSquare(points, computeDistance)), output);
      });
    });
    return buildLeaderboard(grid, [{ scores, jackknifeScores }], seed).filter(({ verdict }) => verdict === "worse");
  });
  return grid.evals.map((evalName) =>
    computeMean(worseEntriesByCorpus.map((entries) => Number(entries.some((entry) => entry.eval === evalName)))),
  );
}

test.each([
  [25, 2],
  [25, 8],
  [8, 8],
])(
  "with %i authors and %i equally good methods, the family-wise error rate is at most 0.08",
  (authorCount, methodCount) => {
    for (const rate of measureErrorRates(authorCount, methodCount, 200)) expect(rate).toBeLessThanOrEqual(0.08);
  },
);
