// The standardized gap: (mean distance between authors − mean distance within authors) / standard deviation of all
// distances.
//
// `sums` holds four values per author, over the ordered pairs whose first text is by that author:
//
//     | Σ d, same author | Σ d², same author | Σ d, other author | Σ d², other author |
//
// The first pair's distance is subtracted from each d, to avoid cancellation in the variance.
import { Ptr } from "../engine/pointer";
import { TextGroups } from "./groups";

/** The number of f64 values that `sumAuthorDistances` writes per author. */
export const GAP_SUMS_PER_AUTHOR: u32 = 4;

/**
 * Writes the `sums` that `computeStandardizedGap` needs, GAP_SUMS_PER_AUTHOR per author, from a square distance matrix.
 */
export function sumAuthorDistances(matrix: Ptr<f64>, authors: TextGroups, sums: Ptr<f64>): void {
  const textCount = authors.textCount;
  const labels = authors.labels;
  const shift = matrix[1];
  sums.clear(GAP_SUMS_PER_AUTHOR * authors.groupCount);
  for (let text: u32 = 0; text < textCount; text++) {
    const row = matrix.offsetBy(text * textCount);
    const author = labels[text];
    let withinSums = sums.loadVector(GAP_SUMS_PER_AUTHOR * author);
    let betweenSums = sums.loadVector(GAP_SUMS_PER_AUTHOR * author + 2);
    for (let otherText: u32 = 0; otherText < textCount; otherText++) {
      const distance = row[otherText] - shift;
      const powers = f64x2(distance, distance * distance);
      if (labels[otherText] != author) betweenSums = f64x2.add(betweenSums, powers);
      else if (otherText != text) withinSums = f64x2.add(withinSums, powers);
    }
    sums.storeVector(GAP_SUMS_PER_AUTHOR * author, withinSums);
    sums.storeVector(GAP_SUMS_PER_AUTHOR * author + 2, betweenSums);
  }
}

/**
 * Returns the standardized gap from the `sums` of `sumAuthorDistances`. Ignores the texts of `excludedAuthor`, which
 * may be −1 for none. The result is 0 if there are no pairs within authors or none between them.
 */
export function computeStandardizedGap(authors: TextGroups, sums: Ptr<f64>, excludedAuthor: i32): f64 {
  let withinSums = f64x2.splat(0);
  let betweenSums = withinSums;
  let textCount: f64 = 0;
  let withinPairCount: f64 = 0;
  for (let author: u32 = 0; author < authors.groupCount; author++) {
    if (<i32>author == excludedAuthor) {
      // The other authors' sums hold the same pairs in reverse.
      betweenSums = f64x2.sub(betweenSums, sums.loadVector(GAP_SUMS_PER_AUTHOR * author + 2));
      continue;
    }
    const authorSize = <f64>authors.getSize(author);
    withinSums = f64x2.add(withinSums, sums.loadVector(GAP_SUMS_PER_AUTHOR * author));
    betweenSums = f64x2.add(betweenSums, sums.loadVector(GAP_SUMS_PER_AUTHOR * author + 2));
    textCount += authorSize;
    withinPairCount += authorSize * (authorSize - 1);
  }
  const pairCount = textCount * (textCount - 1);
  if (withinPairCount == 0 || withinPairCount == pairCount) return 0;
  const totalSums = f64x2.add(withinSums, betweenSums);
  const sum = f64x2.extract_lane(totalSums, 0);
  const variance = (f64x2.extract_lane(totalSums, 1) - (sum * sum) / pairCount) / (pairCount - 2);
  const gap =
    f64x2.extract_lane(betweenSums, 0) / (pairCount - withinPairCount) -
    f64x2.extract_lane(withinSums, 0) / withinPairCount;
  return variance > 0 ? gap / sqrt(variance) : 0;
}
