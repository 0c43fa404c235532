// Author segments: the sequence of authors that minimizes the total distance plus a penalty per switch (Viterbi).
import { TextGroups } from "../../clustering/groups";
import { allocateArray, allocateZeroedArray } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { Tile } from "../../measures/distances/tile";

/**
 * Accumulates a tile of window-to-text distances into `authorDistances`, which has a row per window. With `usesMean` it
 * computes the mean over each author's texts and must start at 0. Otherwise it computes the minimum and must start at
 * Infinity. `firstWindowRow` is the vector row of the first window.
 */
export function accumulateAuthorDistances(
  tile: Tile,
  tileBuffer: Ptr<f64>,
  firstWindowRow: u32,
  authors: TextGroups,
  usesMean: bool,
  authorDistances: Ptr<f64>,
): void {
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const distances = tile.getRow(tileBuffer, row);
    const windowDistances = authorDistances.offsetBy((tile.leftStart + row - firstWindowRow) * authors.groupCount);
    for (let text: u32 = 0; text < tile.rightCount; text++) {
      const author = authors.labels[tile.rightStart + text];
      windowDistances[author] = usesMean
        ? windowDistances[author] + distances[text] / authors.getSize(author)
        : min(windowDistances[author], distances[text]);
    }
  }
}

/** Writes to `pairs` the columns of the smallest and second smallest value of each row. Ties go to the lower column. */
export function findTwoSmallestPerRow(values: Ptr<f64>, rowCount: u32, columnCount: u32, pairs: Ptr<u32>): void {
  if (!ASC_NO_ASSERT) assert(columnCount >= 2, "columnCount must be at least 2");
  for (let row: u32 = 0; row < rowCount; row++, values = values.offsetBy(columnCount)) {
    let minColumn = u32(values[1] < values[0]);
    let secondColumn = 1 - minColumn;
    for (let column: u32 = 2; column < columnCount; column++) {
      if (values[column] >= values[secondColumn]) continue;
      secondColumn = values[column] < values[minColumn] ? minColumn : column;
      if (secondColumn == minColumn) minColumn = column;
    }
    pairs[2 * row] = minColumn;
    pairs[2 * row + 1] = secondColumn;
  }
}

/** Returns the mean over the rows of each row's sample standard deviation. */
export function computeMeanRowDeviation(values: Ptr<f64>, rowCount: u32, columnCount: u32): f64 {
  let total: f64 = 0;
  for (let row: u32 = 0; row < rowCount; row++, values = values.offsetBy(columnCount)) {
    let sum: f64 = 0;
    let squareSum: f64 = 0;
    for (let column: u32 = 0; column < columnCount; column++) sum += values[column];
    const mean = sum / <f64>columnCount;
    for (let column: u32 = 0; column < columnCount; column++)
      squareSum += (values[column] - mean) * (values[column] - mean);
    total += sqrt(squareSum / <f64>(columnCount - 1));
  }
  return total / <f64>rowCount;
}

/**
 * Writes to `path` the author of each window that minimizes the sum of their `distances` plus `switchPenalty` per
 * change of author. `distances` has a row per window and a column per author.
 */
export function runViterbi(
  distances: Ptr<f64>,
  windowCount: u32,
  authorCount: u32,
  switchPenalty: f64,
  path: Ptr<u32>,
): void {
  if (!ASC_NO_ASSERT) assert(windowCount >= 1, "windowCount must be at least 1");
  // Per author, the minimum cost of a path that ends in it. Per window and author, whether that path switches there.
  const costs = allocateZeroedArray<f64>(authorCount);
  const isSwitch = allocateArray<bool>(<u64>windowCount * authorCount);
  let minCost: f64 = 0;
  for (let window: u32 = 0; window < windowCount; window++) {
    const switchCost = minCost + switchPenalty;
    minCost = Infinity;
    for (let author: u32 = 0, index = window * authorCount; author < authorCount; author++, index++) {
      isSwitch[index] = switchCost < costs[author];
      costs[author] = min(costs[author], switchCost) + distances[index];
      if (costs[author] >= minCost) continue;
      minCost = costs[author];
      path[window] = author;
    }
  }
  // Backtrack. `path[window]` holds the end of the best path up to that window, which is where a later switch comes
  // from.
  for (let window = windowCount - 1; window > 0; window--) {
    if (!isSwitch[window * authorCount + path[window]]) path[window - 1] = path[window];
  }
}
