import { getArenaMark, resetArena } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { TextGroups } from "./groups";
import { allocatePaddedRow, findFirstSumAtMost, findMinSum } from "./row-search";

/**
 * Writes to `nearest` each text's nearest text from another work, or the text itself if there is none. Ties go to the
 * lowest index.
 */
export function findNearestInOtherWorks(matrix: Ptr<f64>, works: TextGroups, nearest: Ptr<u32>): void {
  const mark = getArenaMark();
  const textCount = works.textCount;
  const members = works.members;
  const penalties = allocatePaddedRow(textCount);
  for (let work: u32 = 0; work < works.groupCount; work++) {
    const start = works.starts[work];
    const end = works.starts[work + 1];
    for (let index = start; index < end; index++) penalties[members[index]] = Infinity;
    for (let index = start; index < end; index++) {
      const text = members[index];
      const row = matrix.offsetBy(text * textCount);
      const minDistance = findMinSum(row, penalties, textCount);
      nearest[text] = minDistance < Infinity ? findFirstSumAtMost(row, penalties, textCount, minDistance) : text;
    }
    for (let index = start; index < end; index++) penalties[members[index]] = 0;
  }
  resetArena(mark);
}

/**
 * Returns the fraction of texts whose `nearest` text has the same author. Ignores the texts of `excludedAuthor` (−1 for
 * none), and also the texts whose neighbor is by that author, because errors between two authors depend on both.
 */
export function computeNeighborAccuracy(authors: TextGroups, nearest: Ptr<u32>, excludedAuthor: i32): f64 {
  const labels = authors.labels;
  let textCount: u32 = 0;
  let hitCount: u32 = 0;
  for (let text: u32 = 0; text < authors.textCount; text++) {
    if (<i32>labels[text] == excludedAuthor || <i32>labels[nearest[text]] == excludedAuthor) continue;
    textCount++;
    hitCount += u32(nearest[text] != text) & u32(labels[nearest[text]] == labels[text]);
  }
  return <f64>hitCount / max(textCount, 1);
}

/** Writes to `argmins` the column of the minimum of each row of `matrix`. Ties go to the lowest column. */
export function findRowArgmins(matrix: Ptr<f64>, rowCount: u32, columnCount: u32, argmins: Ptr<u32>): void {
  const mark = getArenaMark();
  const penalties = allocatePaddedRow(columnCount);
  for (let row: u32 = 0; row < rowCount; row++) {
    const values = matrix.offsetBy(row * columnCount);
    argmins[row] = findFirstSumAtMost(values, penalties, columnCount, findMinSum(values, penalties, columnCount));
  }
  resetArena(mark);
}
