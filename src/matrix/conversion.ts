// Copies callers' matrices into shared memory, and validates every cell. Workers receive only these copies.
import { copyBytes } from "#platform";
import type { Pointer } from "../engine/generated/kernels.ts";
import type { Job } from "../engine/job.ts";
import { runTimeSliced, type Steps } from "../engine/time-slice.ts";
import { withWorkspace, type Workspace } from "../engine/workspace.ts";
import { InputError, LimitError } from "../utils/errors.ts";
import { formatCount, formatInteger } from "../utils/format.ts";
import { sum } from "../utils/lists.ts";
import { createSharedArray, isArrayOfType, type SparseRows, splitRows } from "../utils/typed-arrays.ts";
import type { MatrixReader } from "./input.ts";
import { MAX_CELL_COUNT, MAX_COLUMN_COUNT } from "./limits.ts";

/** The valid values of a matrix. */
export interface ValueRange {
  min: number;
  max: number;
  /** States the range in an error message. */
  requirement: string;
}

const FINITE_RANGE: ValueRange = {
  min: -Number.MAX_VALUE,
  max: Number.MAX_VALUE,
  requirement: "Every value must be finite",
};

/** The approximate speed of one pass over a matrix. */
export const CELLS_PER_MS = 50_000;

export function createCellError(
  name: string,
  value: number,
  row: number,
  column: number,
  requirement: string,
): InputError {
  return new InputError(`${name} has ${value} in row ${row}, column ${column} (counted from 0). ${requirement}.`);
}

export function writeAsFloat64(workspace: Workspace, target: Pointer<"f64">, values: ArrayLike<number>): void {
  const targetView = workspace.view(Float64Array, target, values.length);
  if (isArrayOfType(values, Float64Array)) copyBytes(targetView, values);
  else targetView.set(values);
}

/** A validated row in the workspace. A dense row has no `columns`. */
interface LoadedRow {
  cellCount: number;
  values: Pointer<"f64">;
  columns: Pointer<"u32"> | undefined;
}

function loadRow(workspace: Workspace, matrix: MatrixReader, index: number, range: ValueRange): LoadedRow {
  const row = matrix.readRow(index);
  const cellCount = row.values.length;
  const values = workspace.allocate(Float64Array, cellCount);
  writeAsFloat64(workspace, values, row.values);
  const columns = row.columns && workspace.allocate(Uint32Array, cellCount);
  if (row.columns && columns) {
    workspace.view(Uint32Array, columns, cellCount).set(row.columns);
    const invalidIndex = workspace.kernels.findInvalidColumn(columns, cellCount, matrix.columnCount);
    if (invalidIndex >= 0) {
      throw new InputError(
        `${matrix.name} has the column ${row.columns[invalidIndex]} in row ${index}. ` +
          `The indices of a row must be strictly ascending and below ${matrix.columnCount}.`,
      );
    }
  }
  const invalidIndex = workspace.kernels.findValueOutOfRange(values, cellCount, range.min, range.max);
  if (invalidIndex < 0) return { cellCount, values, columns };
  const column = row.columns?.[invalidIndex] ?? (row.firstColumn ?? 0) + invalidIndex;
  throw createCellError(matrix.name, row.values[invalidIndex], index, column, range.requirement);
}

function forEachRow(
  job: Job,
  matrix: MatrixReader,
  range: ValueRange,
  visitRow: (row: LoadedRow, workspace: Workspace) => void,
): Promise<void> {
  function* visitRows(workspace: Workspace): Steps {
    for (let index = 0; index < matrix.rowCount; index++)
      yield workspace.withScope(() => visitRow(loadRow(workspace, matrix, index, range), workspace));
  }
  return withWorkspace((workspace) => runTimeSliced(job, visitRows(workspace)));
}

/** Throws a LimitError if `cellCount` exceeds the limit, or `byteCount` the available memory. */
export function assertMatrixFits(job: Job, cellCount: number, byteCount: number): void {
  const operationLabel = `A matrix of ${formatCount(cellCount, "cell")}`;
  const hint = "Use fewer rows or columns.";
  if (cellCount > MAX_CELL_COUNT)
    throw new LimitError(`${operationLabel} exceeds the limit of ${formatInteger(MAX_CELL_COUNT)}. ${hint}`);
  job.assertMemoryAvailable(byteCount, operationLabel, hint);
}

function prepareCopy(job: Job, cellCount: number, bytesPerCell: number): void {
  assertMatrixFits(job, cellCount, bytesPerCell * cellCount);
  // The workers start while the copy is made.
  job.engine.prepare(cellCount / CELLS_PER_MS);
}

export function assertSameColumnCount(matrices: MatrixReader[]): void {
  const [{ name, columnCount }] = matrices;
  const mismatch = matrices.find((matrix) => matrix.columnCount !== columnCount);
  if (mismatch)
    throw new InputError(
      `${mismatch.name} has ${formatCount(mismatch.columnCount, "column")}, but ${name} has ${formatInteger(columnCount)}.`,
    );
}

/** Concatenates the rows of the matrices. The zeros of dense rows are dropped, so that the kernels skip them. */
export async function copyToSparseRows(job: Job, matrices: MatrixReader[]): Promise<SparseRows> {
  assertSameColumnCount(matrices);
  const [{ name, columnCount }] = matrices;
  if (columnCount > MAX_COLUMN_COUNT) {
    throw new LimitError(
      `${name} has ${formatCount(columnCount, "column")}, and the limit is ${formatInteger(MAX_COLUMN_COUNT)}. Remove the empty columns.`,
    );
  }
  const cellCapacity = sum(matrices.map((matrix) => matrix.storedCellCount));
  prepareCopy(job, cellCapacity, 12);
  // The capacity includes the zeros, but pages that are never written use no physical memory.
  const allColumns = createSharedArray(Uint32Array, cellCapacity);
  const allValues = createSharedArray(Float64Array, cellCapacity);
  const starts = createSharedArray(Uint32Array, sum(matrices.map((matrix) => matrix.rowCount)) + 1);
  let [rowCount, offset] = [0, 0];
  for (const matrix of matrices) {
    await forEachRow(job, matrix, FINITE_RANGE, ({ cellCount, values, columns }, workspace) => {
      if (columns === undefined) {
        columns = workspace.allocate(Uint32Array, cellCount);
        cellCount = workspace.kernels.compressDenseRow(values, cellCount, columns);
      }
      copyBytes(allColumns.subarray(offset, offset + cellCount), workspace.view(Uint32Array, columns, cellCount));
      copyBytes(allValues.subarray(offset, offset + cellCount), workspace.view(Float64Array, values, cellCount));
      starts[++rowCount] = offset += cellCount;
    });
  }
  return { width: columnCount, starts, columns: allColumns.subarray(0, offset), values: allValues.subarray(0, offset) };
}

/** Returns every cell of a matrix or a triangle, in row-major order. */
export async function copyToDense(job: Job, matrix: MatrixReader, range = FINITE_RANGE): Promise<Float64Array> {
  const { rowCount, columnCount } = matrix;
  prepareCopy(job, rowCount * columnCount, 16);
  const cells = createSharedArray(Float64Array, rowCount * columnCount);
  let offset = 0;
  await forEachRow(job, matrix, range, ({ cellCount, values, columns }, workspace) => {
    if (columns !== undefined) {
      values = workspace.kernels.densifySparseRow(values, columns, cellCount, columnCount);
      cellCount = columnCount;
    }
    copyBytes(cells.subarray(offset, (offset += cellCount)), workspace.view(Float64Array, values, cellCount));
  });
  return cells.subarray(0, offset);
}

export async function copyToDenseRows(job: Job, matrix: MatrixReader): Promise<Float64Array[]> {
  return splitRows(await copyToDense(job, matrix), matrix.rowCount, matrix.columnCount);
}
