// Clustering of precomputed distances.
import type { Job } from "../../engine/job.ts";
import { runTimeSliced } from "../../engine/time-slice.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import {
  assertMatrixFits,
  CELLS_PER_MS,
  copyToDense,
  createCellError,
  writeAsFloat64,
} from "../../matrix/conversion.ts";
import {
  assertSymmetric,
  copyDistances,
  createDistanceReader,
  DISTANCE_RANGE,
  type DistancesInput,
  type FlatDistances,
  isSquare,
} from "../../matrix/distance-input.ts";
import { type DenseMatrix, sliceNumbers } from "../../matrix/input.ts";
import { getTriangleRowStart, type RowLoader } from "../../matrix/triangle.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { estimateLinkageBytes, runLinkageSteps } from "../agglomerative.ts";
import { type LinkageName, listMerges } from "../linkage.ts";
import type { Partition } from "../pam.ts";
import pamTask from "./pam.task.ts";

export async function computePamPartition(job: Job, input: DistancesInput, k: number): Promise<Partition> {
  const matrix = createDistanceReader(input);
  if (k > matrix.rowCount) {
    throw new InputError(
      `${formatCount(matrix.rowCount, "row")} cannot form ${formatInteger(k)} clusters. Use a smaller \`k\`.`,
    );
  }
  const distances = await copyDistances(job, matrix);
  const plan = { stage: "clustering", itemCount: 1, estimatedMs: distances.size ** 2 / CELLS_PER_MS };
  return (await job.run(pamTask, { distances, k }, plan))[0];
}

function createValidatingLoader(workspace: Workspace, distances: FlatDistances): RowLoader {
  const { size, cells } = distances;
  const { min, max, requirement } = DISTANCE_RANGE;
  return (row, buffer) => {
    const start = isSquare(distances) ? row * size + row + 1 : getTriangleRowStart(size, row);
    const length = size - row - 1;
    writeAsFloat64(workspace, buffer, sliceNumbers(cells, start, start + length));
    const invalidIndex = workspace.kernels.findValueOutOfRange(buffer, length, min, max);
    if (invalidIndex >= 0)
      throw createCellError("distances", cells[start + invalidIndex], row, row + 1 + invalidIndex, requirement);
  };
}

/** Reads the caller's array in place, and therefore runs on this thread. A copy for a worker would double the time. */
export async function computeLinkageMatrix(
  job: Job,
  input: DistancesInput,
  method: LinkageName,
): Promise<DenseMatrix<Float64Array>> {
  const matrix = createDistanceReader(input);
  const { rowCount } = matrix;
  assertMatrixFits(job, rowCount ** 2, estimateLinkageBytes(rowCount, method));
  const distances = { size: rowCount, cells: matrix.flatValues ?? (await copyToDense(job, matrix, DISTANCE_RANGE)) };
  await assertSymmetric(job, distances);
  const reportProgress = (done: number): void => job.callbacks.onProgress?.({ stage: "clustering", done, total: 1 });
  reportProgress(0);
  const dendrogram = await withWorkspace((workspace) =>
    runTimeSliced(job, runLinkageSteps(workspace, createValidatingLoader(workspace, distances), rowCount, method)),
  );
  reportProgress(1);
  const merges = listMerges(dendrogram);
  const data = new Float64Array(4 * merges.length);
  merges.forEach(({ left, right, height, size }, row) => data.set([left, right, height, size], 4 * row));
  return { shape: [merges.length, 4], data };
}
