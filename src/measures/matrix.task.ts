import type { Pointer } from "../engine/generated/kernels.ts";
import { defineTask } from "../engine/task.ts";
import { loadFrequencies } from "../features/frequencies.ts";
import type { Selection } from "../features/types.ts";
import { DistanceCalculator } from "./distance-calculator.ts";
import { type PairBounds, splitIntoTiles, TILE_SIZE } from "./distance-context.ts";
import type { Method } from "./method.ts";

interface MatrixTaskInput {
  selection: Selection;
  method: Method;
  fittedRowCount: number | undefined;
  /** The pairs to compute. Each of their tiles is an item. */
  bounds: PairBounds;
  isUpperTriangleOnly: boolean;
  /** The output matrix. A typed array of 4 GiB could not be sent to a worker. */
  buffer: ArrayBufferLike;
}

export default defineTask("matrix", async (input: MatrixTaskInput, { workspace, items }) => {
  const { selection, method, fittedRowCount, bounds, isUpperTriangleOnly } = input;
  const { kernels } = workspace;
  const matrix = new Float64Array(input.buffer);
  const frequencies = loadFrequencies(workspace, selection);
  const calculator = DistanceCalculator.fromRows(workspace, frequencies, method, { fittedRowCount });
  const featureCount = selection.widths.at(-1)!;
  const [leftStart, , rightStart, rightEnd] = bounds;
  const tiles = splitIntoTiles(bounds);
  const scratch = workspace.allocate(Float64Array, TILE_SIZE * TILE_SIZE);

  const copyToMatrix = (source: Pointer<"f64">, stride: number, [top, bottom, left, right]: PairBounds): void => {
    const cells = workspace.view(Float64Array, source, (bottom - top) * stride);
    for (let row = 0; row < bottom - top; row++) {
      const offset = (top - leftStart + row) * (rightEnd - rightStart) + left - rightStart;
      matrix.set(cells.subarray(row * stride, row * stride + right - left), offset);
    }
  };

  for await (const item of items) {
    const tileBounds = tiles[item];
    const [top, bottom, left, right] = tileBounds;
    if (top === left) {
      calculator.writeRectangle(tileBounds, featureCount, scratch, TILE_SIZE);
      copyToMatrix(scratch, TILE_SIZE, tileBounds);
      continue;
    }
    calculator.forEachTile(tileBounds, featureCount, (tile, tileBuffer) => {
      if (!isUpperTriangleOnly) copyToMatrix(tileBuffer, kernels.getTileBufferStride(tile.handle), tileBounds);
      if (leftStart !== rightStart) return;
      kernels.transposeTileBuffer(tile.handle, tileBuffer, scratch, TILE_SIZE);
      copyToMatrix(scratch, TILE_SIZE, [left, right, top, bottom]);
    });
  }
});
