// How evenly the occurrences of a feature are spread over a set of works.
import type { SelectedBlock } from "../../../features/types.ts";
import { groupBy, sum } from "../../../utils/lists.ts";

export interface Dispersion {
  /** The deviation of proportions of Gries (2008): 0 if each work has the same rate, and near 1 if one small work has all. */
  dp: number;
  /** The work whose fraction of the occurrences most exceeds its fraction of the tokens. */
  work: string;
  /** That work's fraction of the occurrences. */
  share: number;
  /** Whether the feature rests on that work, by the thresholds in `restsOnWork`. */
  singleWork: boolean;
}

/** `column` is an output column of the blocks' column maps. Requests with the same `rows` object are computed together. */
export interface DispersionRequest {
  rows: readonly number[];
  column: number;
}

const MIN_WORK_COUNT = 5;
const MIN_WORK_FRACTION = 0.2;
const MIN_RATE_RATIO = 4;

/**
 * True if no other work has the feature, or if this one has at least 5 occurrences, 20% of all, and 4 times the rate of the
 * others. `lengthFraction` is its fraction of the tokens.
 */
function restsOnWork(count: number, totalCount: number, lengthFraction: number): boolean {
  const hasHighRate = count * (1 - lengthFraction) >= MIN_RATE_RATIO * (totalCount - count) * lengthFraction;
  return count === totalCount || (count >= MIN_WORK_COUNT && count >= MIN_WORK_FRACTION * totalCount && hasHighRate);
}

/** Calls `visitCell` for each work and each slot that occurs in it. `slotsByColumn` has -1 for a column to skip. */
function visitWorkCounts(
  { rows: { starts, columns, values }, columnMap }: SelectedBlock,
  rowsByWork: readonly (readonly number[])[],
  slotsByColumn: Int32Array,
  slotCount: number,
  visitCell: (work: number, slot: number, count: number) => void,
): void {
  const counts = new Float64Array(slotCount);
  for (const [work, workRows] of rowsByWork.entries()) {
    const presentSlots: number[] = [];
    for (const row of workRows) {
      for (let cell = starts[row], end = starts[row + 1]; cell < end; cell++) {
        const column = columns[cell] < columnMap.length ? columnMap[columns[cell]] : -1;
        const slot = column < 0 || column >= slotsByColumn.length ? -1 : slotsByColumn[column];
        if (slot < 0 || !(values[cell] > 0)) continue;
        if (counts[slot] === 0) presentSlots.push(slot);
        counts[slot] += values[cell];
      }
    }
    for (const slot of presentSlots) {
      visitCell(work, slot, counts[slot]);
      counts[slot] = 0;
    }
  }
}

/** Sets the entry of `dispersions` for each slot whose feature is in `block` and occurs in the works. */
function computeBlockDispersions(
  block: SelectedBlock,
  rowsByWork: readonly (readonly number[])[],
  workNames: readonly string[],
  slotsByColumn: Int32Array,
  dispersions: (Dispersion | null)[],
): void {
  const lengths = rowsByWork.map((workRows) => sum(workRows.map((row) => block.totals![row])));
  const totalLength = sum(lengths);
  const [totalCounts, excessSums, maxExcesses, topWorks, topCounts] = Array.from(
    { length: 5 },
    () => new Float64Array(dispersions.length),
  );
  const cells: number[] = [];
  visitWorkCounts(block, rowsByWork, slotsByColumn, dispersions.length, (work, slot, count) => {
    totalCounts[slot] += count;
    cells.push(work, slot, count);
  });
  maxExcesses.fill(-Infinity);
  for (let index = 0; index < cells.length; index += 3) {
    const work = cells[index];
    const slot = cells[index + 1];
    const count = cells[index + 2];
    const excess = count / totalCounts[slot] - lengths[work] / totalLength;
    // DP is half the sum of the absolute differences. That equals the sum of the positive ones, which need no empty cell.
    excessSums[slot] += Math.max(0, excess);
    if (excess <= maxExcesses[slot]) continue;
    maxExcesses[slot] = excess;
    topWorks[slot] = work;
    topCounts[slot] = count;
  }
  totalCounts.forEach((totalCount, slot) => {
    if (totalCount === 0) return;
    dispersions[slot] = {
      dp: excessSums[slot],
      work: workNames[topWorks[slot]],
      share: topCounts[slot] / totalCount,
      singleWork: restsOnWork(topCounts[slot], totalCount, lengths[topWorks[slot]] / totalLength),
    };
  });
}

/**
 * Returns the dispersion for each request, over the works of its rows. It is null if they are fewer than two, if the
 * feature does not occur in them, or if its block has no raw counts.
 */
export function computeDispersions(
  blocks: readonly SelectedBlock[],
  getWork: (row: number) => string,
  requests: readonly DispersionRequest[],
): (Dispersion | null)[] {
  const width = requests.reduce((max, { column }) => Math.max(max, column + 1), 0);
  const slotsByColumn = new Int32Array(width).fill(-1);
  const results = requests.map((): Dispersion | null => null);
  for (const [rows, indices] of Map.groupBy(requests.keys(), (index) => requests[index].rows)) {
    const rowsByWork = groupBy(rows, getWork);
    if (rowsByWork.length < 2) continue;
    const workNames = rowsByWork.map(([row]) => getWork(row));
    const columns = [...new Set(indices.map((index) => requests[index].column))];
    const dispersions = columns.map((): Dispersion | null => null);
    for (const [slot, column] of columns.entries()) slotsByColumn[column] = slot;
    for (const block of blocks.filter(({ totals }) => totals !== null))
      computeBlockDispersions(block, rowsByWork, workNames, slotsByColumn, dispersions);
    for (const index of indices) results[index] = dispersions[slotsByColumn[requests[index].column]];
    for (const column of columns) slotsByColumn[column] = -1;
  }
  return results;
}
