import { copyInGroups } from "../../clustering/labels.ts";
import { defineTask } from "../../engine/task.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { DistanceCalculator } from "../../measures/distance-calculator.ts";
import type { Method } from "../../measures/method.ts";
import type { Aggregation } from "./aggregation.ts";

/** The number of nearest known texts that each window reports. */
export const NEIGHBOR_COUNT = 3;

export interface WindowDistancesInput {
  /** The known texts. */
  selection: Selection;
  method: Method;
  authorIds: Uint32Array;
  authorCount: number;
  aggregation: Aggregation;
  tokens: Uint32Array;
  /** The column of each token id, or −1. */
  columnMap: Int32Array;
  windowSize: number;
  step: number;
  windowCount: number;
  /** The number of windows per item. */
  batchSize: number;
  /** The task writes these three, each with a row per window. For the regression, `authorDistances` is 0. */
  authorDistances: Float64Array;
  neighborIndices: Int32Array;
  neighborDistances: Float64Array;
}

export default defineTask("rolling/window-distances", async (input: WindowDistancesInput, { workspace, items }) => {
  const { selection, authorCount, aggregation, windowSize, step, batchSize } = input;
  const { kernels } = workspace;
  const textCount = selection.textCount;
  const columnCount = selection.widths.at(-1)!;
  const frequencies = loadFrequencies(workspace, selection);
  const columnMap = workspace.copyIn(input.columnMap);
  const authors = copyInGroups(workspace, input.authorIds);
  // The neighbor search skips pairs in one group, so the known texts are group 0 and the windows group 1.
  const rowGroups = workspace.copyIn(new Uint32Array(textCount + batchSize).fill(1, textCount));

  const processBatch = (firstWindow: number, windowCount: number): void => {
    const rows = kernels.copySparseRowsWithCapacity(
      frequencies,
      windowCount,
      windowCount * Math.min(columnCount, windowSize),
    );
    const tokens = workspace.copyIn(
      input.tokens.subarray(firstWindow * step, (firstWindow + windowCount - 1) * step + windowSize),
    );
    kernels.appendWindowRows(rows, tokens, columnMap, windowCount, windowSize, step);

    const [authorCellCount, neighborCellCount] = [windowCount * authorCount, windowCount * NEIGHBOR_COUNT];
    const authorDistances = workspace.copyIn(
      new Float64Array(authorCellCount).fill(aggregation === "nearest" ? Infinity : 0),
    );
    const distances = workspace.copyIn(new Float64Array(neighborCellCount).fill(Infinity));
    const indices = workspace.copyIn(new Int32Array(neighborCellCount).fill(-1));
    const calculator = DistanceCalculator.fromRows(workspace, rows, input.method, { fittedRowCount: textCount });
    calculator.forEachTile([textCount, textCount + windowCount, 0, textCount], columnCount, (tile, tileBuffer) => {
      if (aggregation !== "regression")
        kernels.accumulateAuthorDistances(
          tile.handle,
          tileBuffer,
          textCount,
          authors,
          aggregation === "mean",
          authorDistances,
        );
      kernels.updateNearestNeighbors(
        tile.handle,
        tileBuffer,
        rowGroups,
        false,
        textCount,
        NEIGHBOR_COUNT,
        distances,
        indices,
      );
    });
    input.authorDistances.set(
      workspace.view(Float64Array, authorDistances, authorCellCount),
      firstWindow * authorCount,
    );
    input.neighborDistances.set(
      workspace.view(Float64Array, distances, neighborCellCount),
      firstWindow * NEIGHBOR_COUNT,
    );
    input.neighborIndices.set(workspace.view(Int32Array, indices, neighborCellCount), firstWindow * NEIGHBOR_COUNT);
  };
  for await (const batchIndex of items) {
    const firstWindow = batchIndex * batchSize;
    workspace.withScope(() => processBatch(firstWindow, Math.min(batchSize, input.windowCount - firstWindow)));
  }
});
