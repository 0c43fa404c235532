// Matrices in the formats that `burrows/arrays` accepts, from arrays of rows.
import { createRandom } from "../support/random.js";
import { toSparseRows } from "./measures.js";

/** Each cell is nonzero with the probability `density`, and then uniform from `minValue` to `minValue` + 2. */
export function generateRows(rowCount, columnCount, { density = 1, minValue = -1, seed = 1 } = {}) {
  const random = createRandom(seed);
  const drawCell = () => (random() < density ? minValue + 2 * random() : 0);
  return Array.from({ length: rowCount }, () => Array.from({ length: columnCount }, drawCell));
}

export function toDenseMatrix(rows, arrayType = Float64Array) {
  return { shape: [rows.length, rows[0].length], data: arrayType.from(rows.flat()) };
}

export function toCsrMatrix(rows) {
  const { width, starts, columns, values } = toSparseRows(rows);
  return {
    shape: [rows.length, width],
    indptr: Int32Array.from(starts),
    indices: Int32Array.from(columns),
    data: values,
  };
}

/** NaN if any difference is NaN. */
export function computeMaxAbsDiff(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  return expected.reduce((max, value, index) => Math.max(max, Math.abs(value - actual[index])), 0);
}
