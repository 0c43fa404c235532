// Naive implementations of the measures, on arrays of rows.
import { computeDeviation, computeDotProduct, computeMean } from "./statistics.js";

/** `fitColumn` receives the values of one column in `fittedRows` and its index, and returns that column's mapping. */
function mapColumns(rows, fitColumn, fittedRows) {
  const mappings = rows[0].map((_, column) =>
    fitColumn(
      fittedRows.map((row) => row[column]),
      column,
    ),
  );
  return rows.map((row) => row.map((value, column) => mappings[column](value)));
}

/** Returns the function from a value to its z-score among `values`. */
export function fitZScore(values) {
  if (values.every((value) => value === values[0])) return () => 0;
  const [mean, deviation] = [computeMean(values), computeDeviation(values)];
  return (value) => (value - mean) / deviation;
}

export const standardizeRows = (rows, fittedRows = rows) => mapColumns(rows, fitZScore, fittedRows);

const toTernary = (z) => (Math.abs(z) > 0.4307272993 ? Math.sign(z) : 0);
const toBinary = (z) => Number(z > 0);

export const TRANSFORMS = {
  none: () => (z) => z,
  "clamp:1.5": () => (z) => Math.max(-1.5, Math.min(1.5, z)),
  ternary: () => toTernary,
  binary: () => toBinary,
  quantile: (values) => (z) => {
    // Tied values get the mean of their ranks.
    const rank = values.reduce((total, value) => total + (value < z ? 1 : value === z ? 0.5 : 0), 0.5);
    return (2 * (rank - 0.5)) / values.length - 1;
  },
  "crossover:ternary:20": (_, column) => (z) => {
    const weight = Math.min(1, (column + 1) / 20);
    return weight * toTernary(z) + (1 - weight) * z;
  },
  "ternary-binary:9": (_, column) => (column < 9 ? toTernary : toBinary),
};

/** Σ |a − b|^p */
function sumDifferencePowers(a, b, p) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += p === 1 ? Math.abs(a[i] - b[i]) : Math.abs(a[i] - b[i]) ** p;
  return total;
}

export function normalizeRow(row, norm) {
  if (norm === "none") return row;
  const p = Number(norm.slice(1));
  const length = row.reduce((total, value) => total + Math.abs(value) ** p, 0) ** (1 / p);
  return row.map((value) => (length === 0 ? 0 : value / length));
}

function computeCosine(a, b) {
  const squaredLengths = computeDotProduct(a, a) * computeDotProduct(b, b);
  return squaredLengths === 0 ? 0 : Math.max(-1, Math.min(1, computeDotProduct(a, b) / Math.sqrt(squaredLengths)));
}

function computeDirectedHoover(a, b) {
  const differences = a.map((value, index) => value - b[index]);
  const computeSignMean = (sign) => computeMean(differences.filter((difference) => sign * difference > 0)) || 0;
  return (computeSignMean(1) + 1) ** 2 - computeSignMean(-1);
}

const createMinkowski = (p) => (a, b) => sumDifferencePowers(a, b, p) ** Math.min(1, 1 / p);

export const MEASURES = {
  burrows: (a, b) => sumDifferencePowers(a, b, 1) / a.length,
  quadratic: (a, b) => sumDifferencePowers(a, b, 2),
  cosine: (a, b) => 1 - computeCosine(a, b),
  angular: (a, b) => Math.acos(computeCosine(a, b)),
  "hoover-p1": (a, b) => (computeDirectedHoover(a, b) + computeDirectedHoover(b, a)) / 2,
  ...Object.fromEntries([0.3, 0.5, 1, 1.7, 2, 3, 4, 7, 15.5, 23].map((p) => [`minkowski:${p}`, createMinkowski(p)])),
};

/** Returns the row-major square matrix of a symmetric metric, with 0 on the diagonal. */
export function computeSquare(vectors, computeDistance) {
  const size = vectors.length;
  const square = new Float64Array(size * size);
  for (let i = 0; i < size; i++)
    for (let j = 0; j < i; j++) square[i * size + j] = square[j * size + i] = computeDistance(vectors[i], vectors[j]);
  return square;
}

export function computeReferenceDistances(
  rows,
  { measure, transform = "none", norm = "none" },
  featureCount = rows[0].length,
  fittedRowCount = rows.length,
) {
  const selectedRows = rows.map((row) => row.slice(0, featureCount));
  const zScores = standardizeRows(selectedRows, selectedRows.slice(0, fittedRowCount));
  const vectors = mapColumns(zScores, TRANSFORMS[transform], zScores.slice(0, fittedRowCount));
  return computeSquare(
    vectors.map((row) => normalizeRow(row, norm)),
    MEASURES[measure],
  );
}

/** Converts dense rows to the library's `SparseRows`. */
export function toSparseRows(rows) {
  const [starts, columns, values] = [[0], [], []];
  for (const row of rows) {
    for (let column = 0; column < row.length; column++) {
      if (row[column] === 0) continue;
      columns.push(column);
      values.push(row[column]);
    }
    starts.push(values.length);
  }
  return {
    width: rows[0].length,
    starts: new Uint32Array(starts),
    columns: new Uint32Array(columns),
    values: new Float64Array(values),
  };
}

/** Returns frequencies that get smaller and sparser from column to column, as those of ranked words do. */
export function generateZipfRows(random, rowCount, columnCount) {
  return Array.from({ length: rowCount }, () =>
    Array.from({ length: columnCount }, (_, column) => (random() < 20 / (column + 15) ? random() / (column + 1) : 0)),
  );
}

/** Returns the largest difference, relative to the expected value or to 1, whichever is larger. NaN if any is NaN. */
export function computeMaxError(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  let maxError = 0;
  for (let i = 0; i < expected.length; i++)
    maxError = Math.max(maxError, Math.abs(actual[i] - expected[i]) / Math.max(1, Math.abs(expected[i])));
  return maxError;
}

/** Returns the largest difference between two sets of coordinates, relative to the largest one, ignoring each axis's sign. */
export function computeErrorUpToSign(actual, expected) {
  const errors = actual[0].map((_, axis) => {
    const sign = Math.sign(actual.reduce((total, row, text) => total + row[axis] * expected[text][axis], 0));
    return Math.max(...actual.map((row, text) => Math.abs(sign * row[axis] - expected[text][axis])));
  });
  return Math.max(...errors) / Math.max(...expected.flat().map(Math.abs));
}
