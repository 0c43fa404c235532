// Solves a symmetric positive definite system by its Cholesky factor L, in a third of the time of an inverse.
// Matrices are row-major, with rows of n elements. n and all row counts are multiples of TILE_ROWS.
import { allocateArray, getArenaMark, resetArena } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { computeDotProduct } from "./dense";

const TILE_ROWS: u32 = 4;

/** The output of the last call to `multiplyTile`: two dot products for each left row. */
const TILE_PRODUCTS = changetype<Ptr<f64>>(memory.data(16 * TILE_ROWS, 16));

export function roundUpToTile(count: u32): u32 {
  return ((count + TILE_ROWS - 1) / TILE_ROWS) * TILE_ROWS;
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

export function addLanes(a: v128, b: v128): v128 {
  return f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
}

/** Multiplies four `left` rows by two `right` rows, over an even `length`: six loads for eight products. */
function multiplyTile(left: Ptr<f64>, right: Ptr<f64>, n: u32, length: u32): void {
  const left1 = left.offsetBy(n);
  const left2 = left1.offsetBy(n);
  const left3 = left2.offsetBy(n);
  const right1 = right.offsetBy(n);
  let a0 = f64x2.splat(0),
    a1 = a0,
    b0 = a0,
    b1 = a0,
    c0 = a0,
    c1 = a0,
    d0 = a0,
    d1 = a0;
  for (let index: u32 = 0; index < length; index += 2) {
    const r0 = right.loadVector(index),
      r1 = right1.loadVector(index);
    let value = left.loadVector(index);
    a0 = addProduct(a0, value, r0);
    a1 = addProduct(a1, value, r1);
    value = left1.loadVector(index);
    b0 = addProduct(b0, value, r0);
    b1 = addProduct(b1, value, r1);
    value = left2.loadVector(index);
    c0 = addProduct(c0, value, r0);
    c1 = addProduct(c1, value, r1);
    value = left3.loadVector(index);
    d0 = addProduct(d0, value, r0);
    d1 = addProduct(d1, value, r1);
  }
  TILE_PRODUCTS.storeVector(0, addLanes(a0, a1));
  TILE_PRODUCTS.storeVector(2, addLanes(b0, b1));
  TILE_PRODUCTS.storeVector(4, addLanes(c0, c1));
  TILE_PRODUCTS.storeVector(6, addLanes(d0, d1));
}

/**
 * Forward substitution in the first `length` elements of TILE_ROWS `rows`. The lower triangular `factor` has the
 * reciprocals of its diagonal.
 */
function substituteRows(factor: Ptr<f64>, n: u32, rows: Ptr<f64>, length: u32): void {
  for (let j: u32 = 0; j < length; j += 2) {
    const pivot = factor.offsetBy(j * n);
    multiplyTile(rows, pivot, n, j);
    for (let i: u32 = 0; i < TILE_ROWS; i++) {
      const cells = rows.offsetBy(i * n + j);
      const first = (cells[0] - TILE_PRODUCTS[2 * i]) * pivot[j];
      cells[0] = first;
      cells[1] = (cells[1] - TILE_PRODUCTS[2 * i + 1] - first * pivot[n + j]) * pivot[n + j + 1];
    }
  }
}

/** Overwrites the lower triangle of TILE_ROWS rows with L, with the reciprocals of its diagonal. */
function factorizeRows(matrix: Ptr<f64>, n: u32, startRow: u32): void {
  substituteRows(matrix, n, matrix.offsetBy(startRow * n), startRow);
  for (let i = startRow; i < startRow + TILE_ROWS; i++) {
    const row = matrix.offsetBy(i * n);
    for (let j = startRow; j <= i; j++) {
      const remainder = row[j] - computeDotProduct(row, matrix.offsetBy(j * n), j);
      row[j] = j == i ? 1 / sqrt(remainder) : remainder * matrix[j * n + j];
    }
  }
}

/** Writes Lᵀ with its rows and columns in reverse order, which is lower triangular again. */
function reflectFactor(factor: Ptr<f64>, n: u32, output: Ptr<f64>): void {
  for (let i: u32 = 0; i < n; i += 2) {
    const source = factor.offsetBy(i * n);
    for (let j: u32 = 0; j <= i; j += 2) {
      const upper = source.loadVector(j);
      const lower = source.loadVector(n + j);
      const target = output.offsetBy((n - 2 - j) * n + n - 2 - i);
      target.storeVector(0, v128.shuffle<f64>(lower, upper, 1, 3));
      target.storeVector(n, v128.shuffle<f64>(lower, upper, 0, 2));
    }
  }
}

/** Applies forward substitution to each row, and reverses it. */
function substituteAndReverse(factor: Ptr<f64>, n: u32, rows: Ptr<f64>, rowCount: u32): void {
  for (let row: u32 = 0; row < rowCount; row += TILE_ROWS) substituteRows(factor, n, rows.offsetBy(row * n), n);
  for (let row: u32 = 0; row < rowCount; row++) {
    const cells = rows.offsetBy(row * n);
    for (let j: u32 = 0; j < n / 2; j++) {
      const value = cells[j];
      cells[j] = cells[n - 1 - j];
      cells[n - 1 - j] = value;
    }
  }
}

/** Replaces each b of `rows` by the x with `matrix` · x = b. Reads and overwrites the lower triangle of `matrix`. */
export function solvePositiveDefinite(matrix: Ptr<f64>, n: u32, rows: Ptr<f64>, rowCount: u32): void {
  if (!ASC_NO_ASSERT) assert((n % TILE_ROWS) + (rowCount % TILE_ROWS) == 0, "n and rowCount must be whole tiles");
  const mark = getArenaMark();
  const reflectedFactor = allocateArray<f64>(n * n);
  for (let row: u32 = 0; row < n; row += TILE_ROWS) factorizeRows(matrix, n, row);
  reflectFactor(matrix, n, reflectedFactor);
  substituteAndReverse(matrix, n, rows, rowCount);
  substituteAndReverse(reflectedFactor, n, rows, rowCount);
  resetArena(mark);
}

/** Writes the `leftCount` × `rightCount` dot products of two sets of rows to `output`. */
export function multiplyRows(
  left: Ptr<f64>,
  leftCount: u32,
  right: Ptr<f64>,
  rightCount: u32,
  n: u32,
  output: Ptr<f64>,
): void {
  for (let i: u32 = 0; i < leftCount; i += TILE_ROWS) {
    for (let j: u32 = 0; j < rightCount; j += 2) {
      multiplyTile(left.offsetBy(i * n), right.offsetBy(j * n), n, n);
      for (let k: u32 = 0; k < TILE_ROWS; k++)
        output.storeVector((i + k) * rightCount + j, TILE_PRODUCTS.loadVector(2 * k));
    }
  }
}
