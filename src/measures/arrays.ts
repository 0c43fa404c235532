// Z-scores, distances and nearest neighbors of a caller's matrix, optionally against a matrix of references.
import { type Labels, validateLabels } from "../clustering/label-input.ts";
import { encodeLabels } from "../clustering/labels.ts";
import type { Job } from "../engine/job.ts";
import { selectAllColumns } from "../features/select.ts";
import { CELLS_PER_MS, copyToSparseRows } from "../matrix/conversion.ts";
import { createMatrixReader, type DenseMatrix, type MatrixInput, type MatrixReader } from "../matrix/input.ts";
import { InputError, UsageError } from "../utils/errors.ts";
import { formatCount } from "../utils/format.ts";
import { createSharedArray } from "../utils/typed-arrays.ts";
import { computeDistanceMatrix } from "./matrix.ts";
import type { Method } from "./method.ts";
import type { NearestNeighbors } from "./nearest.task.ts";
import { findNearestNeighbors } from "./nearest.ts";
import zScoresTask from "./z-scores.task.ts";

export interface ZScoresResult extends DenseMatrix<Float64Array> {
  means: Float64Array;
  deviations: Float64Array;
}

export type NearestRowsResult = NearestNeighbors & Pick<DenseMatrix, "shape">;

interface StackedMatrices {
  /** The references, if any, and then the queries. The kernels take the rows in this order. */
  readers: MatrixReader[];
  queries: MatrixReader;
  referenceCount: number | undefined;
}

function stackMatrices(matrix: MatrixInput, references: MatrixInput | undefined): StackedMatrices {
  const queries = createMatrixReader(matrix, "matrix");
  if (references === undefined) return { readers: [queries], queries, referenceCount: undefined };
  const referenceReader = createMatrixReader(references, "references");
  return { readers: [referenceReader, queries], queries, referenceCount: referenceReader.rowCount };
}

export async function computeZScores(
  job: Job,
  matrix: MatrixInput,
  references: MatrixInput | undefined,
): Promise<ZScoresResult> {
  const { readers, queries } = stackMatrices(matrix, references);
  const [{ name, rowCount: fittedRowCount }] = readers;
  if (fittedRowCount < 3)
    throw new InputError(`${name} has ${formatCount(fittedRowCount, "row")}, and z-scores need at least 3.`);
  const cellCount = queries.rowCount * queries.columnCount;
  job.assertMemoryAvailable(8 * cellCount, "The matrix of z-scores", "Use fewer rows or columns.");
  const rows = await copyToSparseRows(job, readers);
  const output = createSharedArray(Float64Array, cellCount);
  const plan = { stage: "standardising", itemCount: 1, estimatedMs: (cellCount + rows.values.length) / CELLS_PER_MS };
  const [moments] = await job.run(zScoresTask, { rows, fittedRowCount, output }, plan);
  const overflowColumn = moments.deviations.findIndex((deviation) => !Number.isFinite(deviation));
  if (overflowColumn >= 0)
    throw new InputError(
      `The values in column ${overflowColumn} of ${name} are too large for z-scores. Scale them down.`,
    );
  return { shape: [queries.rowCount, queries.columnCount], data: output, ...moments };
}

export async function computePairwiseDistances(
  job: Job,
  matrix: MatrixInput,
  references: MatrixInput | undefined,
  method: Method,
): Promise<DenseMatrix<Float64Array>> {
  const { readers, queries, referenceCount } = stackMatrices(matrix, references);
  const selection = selectAllColumns(await copyToSparseRows(job, readers));
  const data = await computeDistanceMatrix(job, selection, method, { fittedRowCount: referenceCount, referenceCount });
  return { shape: [queries.rowCount, referenceCount ?? queries.rowCount], data };
}

export async function findNearestRows(
  job: Job,
  matrix: MatrixInput,
  references: MatrixInput | undefined,
  groups: Labels | undefined,
  settings: Method & { k: number },
): Promise<NearestRowsResult> {
  if (references && groups) {
    throw new UsageError("`groups` applies within one matrix. Omit `groups` or `references`.", {
      code: "CONFLICTING_OPTIONS",
    });
  }
  const { readers, queries, referenceCount } = stackMatrices(matrix, references);
  const k = Math.min(settings.k, referenceCount ?? queries.rowCount - 1);
  if (k === 0) throw new InputError("matrix has 1 row, which has no neighbors. Add rows, or pass `references`.");
  const groupIds = groups && encodeLabels(validateLabels(groups, "groups", queries.rowCount));
  const selection = selectAllColumns(await copyToSparseRows(job, readers));
  const options = { fittedRowCount: referenceCount, referenceCount, groups: groupIds };
  return { shape: [queries.rowCount, k], ...(await findNearestNeighbors(job, selection, settings, k, options)) };
}
