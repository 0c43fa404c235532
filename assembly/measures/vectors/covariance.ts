// The covariance of sparse vectors as a linear operator, for PCA. The matrix is never formed, and centering is implicit
// because it would make the data dense.
import { allocateArray, allocateZeroedArray } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { interleaveVectors, scaleVector } from "../../matrix/dense";
import { Vectors } from "./vectors";

/**
 * Shifts each column in place so that its absent cells are 0, which leaves the covariance unchanged. Allocates and
 * returns the new column means over the fitted rows.
 */
export function zeroAbsentCells(vectors: Vectors): Ptr<f64> {
  const rows = vectors.rows;
  const columns = rows.columns;
  const values = rows.values;
  const absent = vectors.absentValues;
  const means = allocateZeroedArray<f64>(rows.columnCount);
  for (
    let cell: u32 = 0, cellCount = rows.cellCount, fittedCellCount = vectors.fittedCellCount;
    cell < cellCount;
    cell++
  ) {
    values[cell] -= absent[columns[cell]];
    if (cell < fittedCellCount) means[columns[cell]] += values[cell];
  }
  absent.clear(rows.columnCount);
  scaleVector(means, 1 / <f64>vectors.fittedRowCount, rows.columnCount);
  return means;
}

function multiplyCell(columns: Ptr<u32>, values: Ptr<f64>, cell: u32, vectorPair: Ptr<f64>): v128 {
  return f64x2.mul(v128.load64_splat(values.offsetBy(cell).address), vectorPair.loadVector(2 * columns[cell]));
}

function scatterCell(columns: Ptr<u32>, values: Ptr<f64>, cell: u32, score: v128, output: Ptr<f64>): void {
  const target = output.offsetBy(2 * columns[cell]);
  target.storeVector(
    0,
    f64x2.add(target.loadVector(0), f64x2.mul(v128.load64_splat(values.offsetBy(cell).address), score)),
  );
}

/** Returns the dot products of a sparse row with two interleaved vectors. */
function multiplyRow(columns: Ptr<u32>, values: Ptr<f64>, length: u32, vectorPair: Ptr<f64>): v128 {
  let even = f64x2.splat(0);
  let odd = even;
  for (; length >= 4; length -= 4, columns = columns.offsetBy(4), values = values.offsetBy(4)) {
    const lowSum = f64x2.add(
      inline.always(multiplyCell(columns, values, 0, vectorPair)),
      inline.always(multiplyCell(columns, values, 1, vectorPair)),
    );
    const highSum = f64x2.add(
      inline.always(multiplyCell(columns, values, 2, vectorPair)),
      inline.always(multiplyCell(columns, values, 3, vectorPair)),
    );
    even = f64x2.add(even, lowSum);
    odd = f64x2.add(odd, highSum);
  }
  for (let cell: u32 = 0; cell < length; cell++)
    even = f64x2.add(even, multiplyCell(columns, values, cell, vectorPair));
  return f64x2.add(even, odd);
}

/** Adds a sparse row, times each lane of `score`, to the two interleaved vectors in `output`. */
function scatterRow(columns: Ptr<u32>, values: Ptr<f64>, length: u32, score: v128, output: Ptr<f64>): void {
  for (; length >= 4; length -= 4, columns = columns.offsetBy(4), values = values.offsetBy(4)) {
    inline.always(scatterCell(columns, values, 0, score, output));
    inline.always(scatterCell(columns, values, 1, score, output));
    inline.always(scatterCell(columns, values, 2, score, output));
    inline.always(scatterCell(columns, values, 3, score, output));
  }
  for (let cell: u32 = 0; cell < length; cell++) scatterCell(columns, values, cell, score, output);
}

function multiplyMeans(means: Ptr<f64>, columnCount: u32, vectorPair: Ptr<f64>): v128 {
  let sum = f64x2.splat(0);
  for (let column: u32 = 0; column < columnCount; column++) {
    sum = f64x2.add(sum, f64x2.mul(f64x2.splat(means[column]), vectorPair.loadVector(2 * column)));
  }
  return sum;
}

/**
 * Multiplies two interleaved vectors by the scatter matrix of the fitted rows, which is (`fittedRowCount` − 1) times
 * their covariance, and writes the interleaved products to `output`. `means` is the result of `zeroAbsentCells`.
 */
export function multiplyScatterMatrix(vectors: Vectors, means: Ptr<f64>, vectorPair: Ptr<f64>, output: Ptr<f64>): void {
  const rows = vectors.rows;
  const offset = multiplyMeans(means, rows.columnCount, vectorPair);
  output.clear(2 * rows.columnCount);
  // The scores sum to 0 except for rounding error, which large means would amplify, so it is subtracted below.
  let scoreSum = f64x2.splat(0);
  for (let row: u32 = 0; row < vectors.fittedRowCount; row++) {
    const columns = rows.columns.offsetBy(rows.rowStarts[row]);
    const values = rows.values.offsetBy(rows.rowStarts[row]);
    const length = rows.rowStarts[row + 1] - rows.rowStarts[row];
    // Both products use the row while it is in the cache.
    const score = f64x2.sub(multiplyRow(columns, values, length, vectorPair), offset);
    scatterRow(columns, values, length, score, output);
    scoreSum = f64x2.add(scoreSum, score);
  }
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    output.storeVector(
      2 * column,
      f64x2.sub(output.loadVector(2 * column), f64x2.mul(f64x2.splat(means[column]), scoreSum)),
    );
  }
}

/**
 * Writes to `output` the coordinates of each centered row along `axisCount` axes, each times its entry of `factors`.
 * `axes` has one row per axis, and `output` one row per vector.
 */
export function projectOntoAxes(
  vectors: Vectors,
  means: Ptr<f64>,
  axes: Ptr<f64>,
  factors: Ptr<f64>,
  axisCount: u32,
  output: Ptr<f64>,
): void {
  const rows = vectors.rows;
  const vectorPair = allocateArray<f64>(2 * rows.columnCount);
  for (let firstAxis: u32 = 0; firstAxis < axisCount; firstAxis += 2) {
    const secondAxis = min(firstAxis + 1, axisCount - 1);
    interleaveVectors(
      axes.offsetBy(firstAxis * rows.columnCount),
      axes.offsetBy(secondAxis * rows.columnCount),
      rows.columnCount,
      vectorPair,
    );
    const offset = multiplyMeans(means, rows.columnCount, vectorPair);
    for (let row: u32 = 0; row < rows.rowCount; row++) {
      const start = rows.rowStarts[row];
      const products = multiplyRow(
        rows.columns.offsetBy(start),
        rows.values.offsetBy(start),
        rows.rowStarts[row + 1] - start,
        vectorPair,
      );
      const score = f64x2.sub(products, offset);
      output[row * axisCount + firstAxis] = f64x2.extract_lane(score, 0) * factors[firstAxis];
      output[row * axisCount + secondAxis] = f64x2.extract_lane(score, 1) * factors[secondAxis];
    }
  }
}
