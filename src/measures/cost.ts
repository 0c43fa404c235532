import type { Selection } from "../features/types.ts";
import type { CompiledMethod } from "./method.ts";

export function estimateStoredCellCount({ textCount, widths, blocks }: Selection): number {
  const cellsPerText = blocks.reduce(
    (total, { rows }) => total + rows.columns.length / Math.max(1, rows.starts.length - 1),
    0,
  );
  return textCount * Math.min(cellsPerText, widths.at(-1)!);
}

function skipsAbsentCells({ metric, norm }: CompiledMethod): boolean {
  return metric.usesProductsOnly === true || (metric.power === 1 && !norm);
}

/** Returns the approximate time on one core. */
export function estimateDistanceMs(
  selection: Selection,
  method: CompiledMethod,
  pairCount: number,
  featureCount: number,
): number {
  const density = estimateStoredCellCount(selection) / (selection.textCount * selection.widths.at(-1)! || 1);
  const { power = 1, estimateNsPerFeature } = method.metric;
  const nsPerFeature =
    estimateNsPerFeature?.(density) ??
    (skipsAbsentCells(method) ? 0.15 * density : Number.isInteger(power) && power <= 4 ? 0.2 : 1.5);
  return (pairCount * (featureCount * nsPerFeature + 3)) / 1e6;
}

/** Returns the approximate size of a selection's vectors, of which each thread has a copy. */
export function estimateVectorBytes(selection: Selection): number {
  return 12 * estimateStoredCellCount(selection);
}
