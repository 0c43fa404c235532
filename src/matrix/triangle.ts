// A symmetric matrix as its upper triangle, which is stored row by row and without the diagonal.
import { copyBytes } from "#platform";
import type { Pointer } from "../engine/generated/kernels.ts";
import { offsetPointer } from "../engine/pointers.ts";
import type { Steps } from "../engine/time-slice.ts";
import type { Workspace } from "../engine/workspace.ts";

/** Copies one row of the triangle, a text's distances to all later texts, to a buffer with capacity for all texts. */
export type RowLoader = (row: number, buffer: Pointer<"f64">) => void;

const MIRRORED_ROWS_PER_STEP = 32;

export function getTriangleRowStart(size: number, row: number): number {
  return row * size - (row * (row + 1)) / 2;
}

/** Returns a loader for a square matrix outside the workspace. It reads only the cells above the diagonal. */
export function createSquareLoader(workspace: Workspace, square: Float64Array, size: number): RowLoader {
  return (row, buffer) => {
    const cells = square.subarray(row * size + row + 1, (row + 1) * size);
    copyBytes(workspace.view(Float64Array, buffer, cells.length), cells);
  };
}

/** Like `createSquareLoader`, for a square matrix in the workspace. */
export function createWorkspaceSquareLoader(workspace: Workspace, square: Pointer<"f64">, size: number): RowLoader {
  return (row, buffer) => {
    const rowStart = offsetPointer(Float64Array, square, row * size + row + 1);
    const cells = workspace.view(Float64Array, rowStart, size - row - 1);
    workspace.view(Float64Array, buffer, cells.length).set(cells);
  };
}

/** Fills a square matrix from the cells above its diagonal. */
export function* mirrorTriangle(workspace: Workspace, square: Pointer<"f64">, size: number): Steps {
  for (let startRow = 0; startRow < size; startRow += MIRRORED_ROWS_PER_STEP) {
    const endRow = Math.min(size, startRow + MIRRORED_ROWS_PER_STEP);
    yield workspace.kernels.mirrorUpperTriangle(square, size, startRow, endRow);
  }
}
