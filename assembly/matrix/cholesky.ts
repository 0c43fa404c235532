// The inverse of a symmetric positive definite matrix, row-major and n × n, from its Cholesky factor L.
import { allocateZeroedArray, getArenaMark, resetArena } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { computeDotProduct } from "./dense";
import { addLanes } from "./solve";

/** Each step works on a band of this many rows, which stays in the cache while the other rows are streamed. */
const BAND_ROWS: u32 = 16;

/** The output of the last call to `multiplyRowsByVector`. */
const DOT_PRODUCTS = changetype<Ptr<f64>>(memory.data(8 * BAND_ROWS, 16));

/**
 * Writes to DOT_PRODUCTS the dot products of `vector` with `rowCount` rows that are `n` elements apart. Four rows share
 * each load of `vector`.
 *
 * @internal
 */
export function multiplyRowsByVector(vector: Ptr<f64>, rows: Ptr<f64>, n: u32, rowCount: u32, length: u32): void {
  let row: u32 = 0;
  for (; row + 4 <= rowCount; row += 4) {
    const row0 = rows.offsetBy(row * n);
    const row1 = row0.offsetBy(n);
    const row2 = row1.offsetBy(n);
    const row3 = row2.offsetBy(n);
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let index: u32 = 0; index + 2 <= length; index += 2) {
      const operand = vector.loadVector(index);
      a = f64x2.add(a, f64x2.mul(operand, row0.loadVector(index)));
      b = f64x2.add(b, f64x2.mul(operand, row1.loadVector(index)));
      c = f64x2.add(c, f64x2.mul(operand, row2.loadVector(index)));
      d = f64x2.add(d, f64x2.mul(operand, row3.loadVector(index)));
    }
    DOT_PRODUCTS.storeVector(row, addLanes(a, b));
    DOT_PRODUCTS.storeVector(row + 2, addLanes(c, d));
    if (length & 1)
      for (let k = row; k < row + 4; k++) DOT_PRODUCTS[k] += vector[length - 1] * rows[k * n + length - 1];
  }
  for (; row < rowCount; row++) DOT_PRODUCTS[row] = computeDotProduct(vector, rows.offsetBy(row * n), length);
}

/** Overwrites the band's part of the lower triangle with L, where L Lᵀ is the matrix. */
function factorizeBand(matrix: Ptr<f64>, n: u32, startRow: u32, endRow: u32): void {
  for (let j: u32 = 0; j < endRow; j++) {
    const pivot = matrix.offsetBy(j * n);
    const firstRow = max(startRow, j);
    multiplyRowsByVector(pivot, matrix.offsetBy(firstRow * n), n, endRow - firstRow, j);
    for (let i = firstRow; i < endRow; i++) {
      const remainder = matrix[i * n + j] - DOT_PRODUCTS[i - firstRow];
      matrix[i * n + j] = i == j ? sqrt(remainder) : remainder / pivot[j];
    }
  }
}

/** Writes column j of L⁻¹ to row j of `columns`, which must be zero, so that every dot product is between two rows. */
function invertFactor(factor: Ptr<f64>, n: u32, startRow: u32, endRow: u32, columns: Ptr<f64>): void {
  for (let i = startRow; i < n; i++) {
    const row = factor.offsetBy(i * n);
    const end = min(endRow, i + 1);
    multiplyRowsByVector(
      row.offsetBy(startRow),
      columns.offsetBy(startRow * n + startRow),
      n,
      end - startRow,
      i - startRow,
    );
    for (let j = startRow; j < end; j++) columns[j * n + i] = (<f64>(i == j) - DOT_PRODUCTS[j - startRow]) / row[i];
  }
}

/** Writes the band's rows and columns of L⁻ᵀ L⁻¹ to `product`. */
function multiplyColumns(columns: Ptr<f64>, n: u32, startRow: u32, endRow: u32, product: Ptr<f64>): void {
  for (let j: u32 = 0; j < endRow; j++) {
    const firstRow = max(startRow, j);
    multiplyRowsByVector(
      columns.offsetBy(j * n + firstRow),
      columns.offsetBy(firstRow * n + firstRow),
      n,
      endRow - firstRow,
      n - firstRow,
    );
    for (let i = firstRow; i < endRow; i++) product[i * n + j] = product[j * n + i] = DOT_PRODUCTS[i - firstRow];
  }
}

/** Inverts `matrix` in place. Reads only its lower triangle, and writes all of it. */
export function invertPositiveDefinite(matrix: Ptr<f64>, n: u32): void {
  const mark = getArenaMark();
  const columns = allocateZeroedArray<f64>(n * n);
  for (let startRow: u32 = 0; startRow < n; startRow += BAND_ROWS)
    factorizeBand(matrix, n, startRow, min(startRow + BAND_ROWS, n));
  for (let startRow: u32 = 0; startRow < n; startRow += BAND_ROWS)
    invertFactor(matrix, n, startRow, min(startRow + BAND_ROWS, n), columns);
  for (let startRow: u32 = 0; startRow < n; startRow += BAND_ROWS)
    multiplyColumns(columns, n, startRow, min(startRow + BAND_ROWS, n), matrix);
  resetArena(mark);
}
