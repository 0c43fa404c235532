import type { Pointer } from "../../engine/generated/kernels.ts";
import { defineTask } from "../../engine/task.ts";
import { runSync } from "../../engine/time-slice.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { type FlatDistances, isSquare } from "../../matrix/distance-input.ts";
import { getTriangleRowStart, mirrorTriangle } from "../../matrix/triangle.ts";
import { type Partition, runPam } from "../pam.ts";

function copyInAsSquare(workspace: Workspace, distances: FlatDistances<Float64Array>): Pointer<"f64"> {
  const { size, cells } = distances;
  if (isSquare(distances)) return workspace.copyIn(cells);
  const square = workspace.allocate(Float64Array, size * size);
  const squareView = workspace.view(Float64Array, square, size * size);
  for (let row = 0; row < size; row++) {
    const rowCells = cells.subarray(getTriangleRowStart(size, row), getTriangleRowStart(size, row + 1));
    squareView.set(rowCells, row * size + row + 1);
  }
  runSync(mirrorTriangle(workspace, square, size));
  return square;
}

export default defineTask<{ distances: FlatDistances<Float64Array>; k: number }, Partition>(
  "precomputed-pam",
  async ({ distances, k }, { workspace }) => runPam(workspace, copyInAsSquare(workspace, distances), distances.size, k),
);
