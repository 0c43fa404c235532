// Classical multidimensional scaling (Torgerson 1952): B = −½ J D² J as a linear operator, where J is the centering
// matrix. D² is stored as its strict lower triangle, row by row.
import { Ptr } from "../../engine/pointer";

function centerAndScale(vectorPair: Ptr<f64>, size: u32, factor: f64): void {
  let sum = f64x2.splat(0);
  for (let index: u32 = 0; index < size; index++) sum = f64x2.add(sum, vectorPair.loadVector(2 * index));
  const mean = f64x2.div(sum, f64x2.splat(size));
  for (let index: u32 = 0; index < size; index++) {
    vectorPair.storeVector(
      2 * index,
      f64x2.mul(f64x2.sub(vectorPair.loadVector(2 * index), mean), f64x2.splat(factor)),
    );
  }
}

/** Squares `distances` in place, and returns the sum of the squares. */
export function squareDistanceRow(distances: Ptr<f64>, length: u32): f64 {
  let sum = 0.0;
  for (let index: u32 = 0; index < length; index++) sum += distances[index] *= distances[index];
  return sum;
}

/** Multiplies by one row of the triangle, which by symmetry is also a column. */
function addRowAndColumn(squares: Ptr<f64>, row: u32, vectorPair: Ptr<f64>, output: Ptr<f64>): void {
  const rowEntry = vectorPair.loadVector(2 * row);
  let sum = f64x2.splat(0);
  for (let column: u32 = 0; column < row; column++) {
    const square = v128.load64_splat(squares.offsetBy(column).address);
    sum = f64x2.add(sum, f64x2.mul(square, vectorPair.loadVector(2 * column)));
    output.storeVector(2 * column, f64x2.add(output.loadVector(2 * column), f64x2.mul(square, rowEntry)));
  }
  output.storeVector(2 * row, sum);
}

/**
 * Multiplies two interleaved vectors by B = −½ J D² J, and writes the interleaved products to `output`. `squares` is
 * the strict lower triangle of D². Centers `vectorPair` in place.
 */
export function multiplyDoubleCenteredMatrix(
  squares: Ptr<f64>,
  size: u32,
  vectorPair: Ptr<f64>,
  output: Ptr<f64>,
): void {
  centerAndScale(vectorPair, size, 1);
  for (let row: u32 = 0, rowStart: usize = 0; row < size; rowStart += row++) {
    addRowAndColumn(squares.offsetBy(rowStart), row, vectorPair, output);
  }
  centerAndScale(output, size, -0.5);
}
