// Ranks the settings of a grid by accuracy, with paired intervals from the leaderboard's bootstrap. It resamples works
// rather than authors: a classifier's authors are fixed, and there may be only two.
import type { Outcome } from "../../classifiers/metrics.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import { sum } from "../../utils/lists.ts";
import { AuthorBootstrap, hasEnoughAuthors } from "../shared/leaderboard/bootstrap.ts";
import { createJackknifeEstimate, type Estimate } from "../shared/leaderboard/estimate.ts";
import { compareEstimates, type Comparison } from "../shared/leaderboard/leaderboard.ts";

/** More works than this are merged round-robin into this many clusters, which bounds the time of the bootstrap. */
const MAX_CLUSTER_COUNT = 500;

export function rankSettings(outcomesBySetting: Required<Outcome>[][], seed: number): Comparison[] {
  const clusterByWork = new Map<string, number>();
  for (const outcomes of outcomesBySetting)
    for (const { work } of outcomes) clusterByWork.getOrInsert(work, clusterByWork.size % MAX_CLUSTER_COUNT);
  const clusterCount = Math.min(clusterByWork.size, MAX_CLUSTER_COUNT);
  const estimates = outcomesBySetting.map((outcomes): Estimate => {
    const [totals, correctCounts] = [new Float64Array(clusterCount), new Float64Array(clusterCount)];
    for (const { author, predicted, work } of outcomes) {
      totals[clusterByWork.get(work)!]++;
      correctCounts[clusterByWork.get(work)!] += Number(author === predicted);
    }
    const correctCount = sum(correctCounts);
    return createJackknifeEstimate(
      correctCount / outcomes.length,
      totals.map((total, cluster) => (correctCount - correctCounts[cluster]) / (outcomes.length - total) || 0),
    );
  });
  return withWorkspace((workspace) =>
    compareEstimates(
      estimates,
      hasEnoughAuthors([clusterCount]) ? new AuthorBootstrap(workspace, [clusterCount], seed) : undefined,
    ),
  );
}
