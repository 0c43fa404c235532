// Agreement between a clustering and the authors. The contingency table is computed one author at a time and never
// stored.
import { allocateZeroedArray, getArenaMark, resetArena } from "../engine/arena";
import { areAllBelow, Ptr } from "../engine/pointer";
import { TextGroups } from "./groups";

/** A measure of agreement between two partitions. */
export enum AgreementScore {
  /** Hubert and Arabie (1985). */
  AdjustedRand,
  /** Rosenberg and Hirschberg (2007). */
  VMeasure,
  Purity,
  /** Cluster errors: for each cluster, the number of its authors minus 1, summed. */
  Errors,
}

/**
 * Returns the contribution of a cell or a margin of the contingency table to the sums that `score` is computed from.
 */
function computeTerm(score: AgreementScore, textCount: f64): f64 {
  if (score == AgreementScore.AdjustedRand) return 0.5 * textCount * (textCount - 1);
  if (textCount == 0) return 0;
  return score == AgreementScore.VMeasure ? textCount * Math.log(textCount) : 1;
}

/**
 * Returns the agreement `score` between `authors` and the cluster `labels`, each below `k`. Ignores the texts of
 * `excludedAuthor`, which may be −1 for none.
 */
export function computeClusterAgreement(
  authors: TextGroups,
  labels: Ptr<u32>,
  k: u32,
  score: AgreementScore,
  excludedAuthor: i32,
): f64 {
  if (!ASC_NO_ASSERT) {
    assert(areAllBelow(labels, authors.textCount, k), "every label must be below k");
    assert(<u32>score <= <u32>AgreementScore.Errors, "score must be an AgreementScore");
  }
  const mark = getArenaMark();
  const authorCounts = allocateZeroedArray<u32>(3 * k);
  const clusterSizes = authorCounts.offsetBy(k);
  const majorityCounts = authorCounts.offsetBy(2 * k);
  const members = authors.members;
  let textCount: f64 = 0;
  let cellSum: f64 = 0;
  let authorSum: f64 = 0;
  for (let author: u32 = 0; author < authors.groupCount; author++) {
    if (<i32>author == excludedAuthor) continue;
    const start = authors.starts[author];
    const end = authors.starts[author + 1];
    textCount += end - start;
    authorSum += inline.always(computeTerm(score, end - start));
    for (let index = start; index < end; index++) authorCounts[labels[members[index]]] += 1;
    for (let index = start; index < end; index++) {
      const cluster = labels[members[index]];
      const cellCount = authorCounts[cluster];
      authorCounts[cluster] = 0;
      cellSum += inline.always(computeTerm(score, cellCount));
      clusterSizes[cluster] += cellCount;
      majorityCounts[cluster] = max(majorityCounts[cluster], cellCount);
    }
  }
  let clusterSum: f64 = 0;
  let majoritySum: f64 = 0;
  for (let cluster: u32 = 0; cluster < k; cluster++) {
    clusterSum += computeTerm(score, clusterSizes[cluster]);
    majoritySum += majorityCounts[cluster];
  }
  resetArena(mark);

  if (score == AgreementScore.Purity) return majoritySum / max(textCount, 1);
  if (score == AgreementScore.Errors) return cellSum - clusterSum;
  // Equal partitions. This includes the two cases for which the formulas below give 0 / 0.
  if (cellSum == authorSum && cellSum == clusterSum) return 1;
  const totalTerm = computeTerm(score, textCount);
  if (score == AgreementScore.VMeasure) {
    const mutualInformation = cellSum + totalTerm - authorSum - clusterSum;
    return min(1, max(0, (2 * mutualInformation) / (2 * totalTerm - authorSum - clusterSum)));
  }
  const expectedSum = (authorSum * clusterSum) / totalTerm;
  return (cellSum - expectedSum) / (0.5 * (authorSum + clusterSum) - expectedSum);
}
