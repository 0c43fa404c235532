// Precomputed distances from a caller, and their validation.
import type { Pointer } from "../engine/generated/kernels.ts";
import type { Job } from "../engine/job.ts";
import { runTimeSliced, type Steps } from "../engine/time-slice.ts";
import { withWorkspace, type Workspace } from "../engine/workspace.ts";
import { InputError } from "../utils/errors.ts";
import { copyToDense, createCellError, type ValueRange } from "./conversion.ts";
import {
  createMatrixReader,
  createTriangleReader,
  isNumericArray,
  type MatrixInput,
  type MatrixReader,
  type NumericArray,
  sliceNumbers,
} from "./input.ts";
import { MAX_DISTANCE } from "./limits.ts";

/** A square matrix, or a flat array of its upper triangle row by row, as from SciPy's `pdist` and R's `dist`. */
export type DistancesInput = MatrixInput | ArrayLike<number>;

/** A square matrix of `size` rows, or its upper triangle, in row-major order. */
export interface FlatDistances<Cells = NumericArray> {
  size: number;
  cells: Cells;
}

export const DISTANCE_RANGE: ValueRange = {
  min: 0,
  max: MAX_DISTANCE,
  requirement: "Every value must be finite and not negative, and at most 1e100",
};

/** Two tiles of this size fit in the cache, and their columns do not all map to the same cache set. */
const TILE_SIZE = 248;
/** The rounding error that is accepted in a text's distance to itself. */
const DIAGONAL_TOLERANCE = 1e-9;

export function isSquare({ size, cells }: FlatDistances): boolean {
  return cells.length === size * size;
}

export function createDistanceReader(input: DistancesInput): MatrixReader {
  const isTriangle = isNumericArray(input) && typeof input[0] === "number";
  const matrix = (isTriangle ? createTriangleReader : createMatrixReader)(input as MatrixInput, "distances");
  const { rowCount, columnCount } = matrix;
  if (rowCount === columnCount && rowCount >= 2) return matrix;
  throw new InputError(
    `distances has the shape [${rowCount}, ${columnCount}]. It must be square, with at least 2 rows.`,
  );
}

function isValidDistance(value: number): boolean {
  return value >= DISTANCE_RANGE.min && value <= DISTANCE_RANGE.max;
}

/** The error states `requirement`, unless the cell of the square matrix is outside `DISTANCE_RANGE`. */
function createDistanceError(distances: FlatDistances, row: number, column: number, requirement: string): InputError {
  const value = distances.cells[row * distances.size + column];
  return createCellError(
    "distances",
    value,
    row,
    column,
    isValidDistance(value) ? requirement : DISTANCE_RANGE.requirement,
  );
}

function* compareTriangles(workspace: Workspace, distances: FlatDistances): Steps {
  const { size, cells } = distances;
  const stride = Math.min(TILE_SIZE, size);
  const getTileExtent = (start: number): number => Math.min(stride, size - start);
  const [upperTile, lowerTile] = [0, 1].map(() => workspace.allocate(Float64Array, stride * stride));
  const loadTile = (tile: Pointer<"f64">, top: number, left: number): void => {
    const target = workspace.view(Float64Array, tile, stride * stride);
    for (let row = 0, offset = top * size + left; row < getTileExtent(top); row++, offset += size)
      target.set(sliceNumbers(cells, offset, offset + getTileExtent(left)), row * stride);
  };
  for (let top = 0; top < size; top += stride) {
    for (let left = top; left < size; left += stride, yield) {
      loadTile(upperTile, top, left);
      loadTile(lowerTile, left, top);
      const [rowCount, columnCount] = [getTileExtent(top), getTileExtent(left)];
      const invalidIndex = workspace.kernels.findAsymmetricCell(upperTile, lowerTile, stride, rowCount, columnCount);
      if (invalidIndex < 0) continue;
      const [row, column] = [top + Math.floor(invalidIndex / stride), left + (invalidIndex % stride)];
      const upperValue = cells[row * size + column];
      throw isValidDistance(upperValue)
        ? createDistanceError(
            distances,
            column,
            row,
            `The matrix must be symmetric, and its transpose has ${upperValue}`,
          )
        : createDistanceError(distances, row, column, DISTANCE_RANGE.requirement);
    }
  }
}

/** Throws an InputError unless a square matrix is symmetric, with zeros on its diagonal. A triangle is always valid. */
export async function assertSymmetric(job: Job, distances: FlatDistances): Promise<void> {
  if (!isSquare(distances)) return;
  const { size, cells } = distances;
  for (let row = 0; row < size; row++) {
    if (!(Math.abs(cells[row * size + row]) <= DIAGONAL_TOLERANCE))
      throw createDistanceError(distances, row, row, "The diagonal must be 0");
  }
  await withWorkspace((workspace) => runTimeSliced(job, compareTriangles(workspace, distances)));
}

/** Returns a validated copy in shared memory. */
export async function copyDistances(job: Job, matrix: MatrixReader): Promise<FlatDistances<Float64Array>> {
  const distances = { size: matrix.rowCount, cells: await copyToDense(job, matrix, DISTANCE_RANGE) };
  await assertSymmetric(job, distances);
  return distances;
}
