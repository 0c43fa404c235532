import { defineTask } from "../engine/task.ts";
import { loadFrequencies } from "../features/frequencies.ts";
import type { Selection } from "../features/types.ts";
import { DistanceCalculator } from "./distance-calculator.ts";
import { type PairBounds, splitIntoTiles } from "./distance-context.ts";
import type { Method } from "./method.ts";

/** A row of k per query, nearest first. A row with fewer candidates is padded with −1 and infinite distances. */
export interface NearestNeighbors {
  indices: Int32Array;
  distances: Float64Array;
}

interface NearestTaskInput {
  selection: Selection;
  method: Method;
  fittedRowCount: number | undefined;
  /** The queries are on the left, and the candidates on the right. Each tile is an item. */
  bounds: PairBounds;
  groups: Uint32Array;
  k: number;
}

export default defineTask<NearestTaskInput, NearestNeighbors>("nearest", async (input, { workspace, items }) => {
  const { selection, method, fittedRowCount, bounds, k } = input;
  const { kernels } = workspace;
  const frequencies = loadFrequencies(workspace, selection);
  const calculator = DistanceCalculator.fromRows(workspace, frequencies, method, { fittedRowCount });
  const [queryStart, queryEnd, candidateStart] = bounds;
  const entryCount = (queryEnd - queryStart) * k;
  const distances = workspace.copyIn(new Float64Array(entryCount).fill(Infinity));
  const indices = workspace.copyIn(new Int32Array(entryCount).fill(-1));
  const groups = workspace.copyIn(input.groups);
  const isSymmetric = queryStart === candidateStart;
  const tiles = splitIntoTiles(bounds);
  for await (const item of items) {
    calculator.forEachTile(tiles[item], selection.widths.at(-1)!, (tile, tileBuffer) =>
      kernels.updateNearestNeighbors(tile.handle, tileBuffer, groups, isSymmetric, queryStart, k, distances, indices),
    );
  }
  return {
    indices: workspace.copyOutShared(Int32Array, indices, entryCount),
    distances: workspace.copyOutShared(Float64Array, distances, entryCount),
  };
});
