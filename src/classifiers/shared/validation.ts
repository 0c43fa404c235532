// Validation of arrays that were read from a model file.
import { offsetPointer } from "../../engine/pointers.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import type { SparseRows } from "../../utils/typed-arrays.ts";

/** No valid model has values near this, and sums of products of such values stay finite. */
const MAX_MAGNITUDE = 1e60;

/** Whether `array` has `length` values, all within ±MAX_MAGNITUDE. */
export function isValidFloatArray(array: Float64Array, length: number): boolean {
  return (
    array instanceof Float64Array &&
    array.length === length &&
    withWorkspace(
      (workspace) =>
        workspace.kernels.findValueOutOfRange(workspace.copyIn(array), length, -MAX_MAGNITUDE, MAX_MAGNITUDE) < 0,
    )
  );
}

/** Whether a matrix is well-formed CSR, of shape `rowCount` × `columnCount`. */
export function isValidSparseMatrix(
  { width, starts, columns, values }: SparseRows,
  rowCount: number,
  columnCount: number,
): boolean {
  const hasAscendingColumns = (workspace: Workspace): boolean => {
    const columnsPointer = workspace.copyIn(columns);
    return starts.subarray(1).every((end, row) => {
      const start = starts[row];
      return (
        start <= end &&
        end <= columns.length &&
        workspace.kernels.findInvalidColumn(offsetPointer(Uint32Array, columnsPointer, start), end - start, width) < 0
      );
    });
  };
  return (
    width === columnCount &&
    starts instanceof Uint32Array &&
    columns instanceof Uint32Array &&
    starts.length === rowCount + 1 &&
    starts[0] === 0 &&
    starts[rowCount] === columns.length &&
    isValidFloatArray(values, columns.length) &&
    withWorkspace(hasAscendingColumns)
  );
}
