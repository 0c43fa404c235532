import { runLinkageInPlace } from "../../clustering/agglomerative.ts";
import type { LinkageName } from "../../clustering/linkage.ts";
import { defineTask } from "../../engine/task.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { DistanceCalculator } from "../../measures/distance-calculator.ts";
import type { Method } from "../../measures/method.ts";

interface ConsensusTaskInput {
  /** One for each combination of `features`, `skip` and `culling`. */
  selections: Selection[];
  /** The items, by selection, by method, and then by ascending feature count. */
  grid: { selectionIndex: number; methodIndex: number; featureCount: number }[];
  methods: Method[];
  linkage: LinkageName;
  /** A group id per text. Texts of one group are never each other's neighbors. */
  groups: Uint32Array;
  k: number;
  /** Output for each item in order: the `pairs` of its dendrogram. */
  mergePairs: Uint32Array;
  /** Output for each item in order: each text's `k` nearest neighbors, padded with −1. */
  neighbors: Int32Array;
}

export default defineTask("consensus/consensus", async (input: ConsensusTaskInput, { workspace, items }) => {
  const { selections, grid, methods, k } = input;
  const { kernels } = workspace;
  const textCount = input.groups.length;
  const [neighborStride, pairStride] = [textCount * k, 2 * (textCount - 1)];
  const groups = workspace.copyIn(input.groups);
  const matrix = workspace.allocate(Float64Array, textCount ** 2);
  const neighbors = workspace.allocate(Int32Array, neighborStride);
  const distances = workspace.allocate(Float64Array, neighborStride);
  const baseMark = kernels.getArenaMark();
  let cache: { selectionIndex: number; methodIndex: number; calculator: DistanceCalculator } | undefined;

  for await (const item of items) {
    const { selectionIndex, methodIndex, featureCount } = grid[item];
    if (cache?.selectionIndex !== selectionIndex || cache.methodIndex !== methodIndex) {
      kernels.resetArena(baseMark);
      const rows = loadFrequencies(workspace, selections[selectionIndex]);
      cache = {
        selectionIndex,
        methodIndex,
        calculator: DistanceCalculator.fromRows(workspace, rows, methods[methodIndex], { isIncremental: true }),
      };
    }
    workspace.view(Int32Array, neighbors, neighborStride).fill(-1);
    workspace.view(Float64Array, distances, neighborStride).fill(Infinity);
    cache.calculator.writeSquare(featureCount, matrix, (tile, tileBuffer) =>
      kernels.updateNearestNeighbors(tile.handle, tileBuffer, groups, true, 0, k, distances, neighbors),
    );
    input.neighbors.set(workspace.view(Int32Array, neighbors, neighborStride), item * neighborStride);
    workspace.withScope(() => {
      const { pairs } = runLinkageInPlace(workspace, matrix, textCount, input.linkage);
      input.mergePairs.set(workspace.view(Uint32Array, pairs, pairStride), item * pairStride);
    });
  }
});
