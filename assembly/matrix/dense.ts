import { Ptr } from "../engine/pointer";

export function computeDotProduct(a: Ptr<f64>, b: Ptr<f64>, length: u32): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  let index: u32 = 0;
  for (; index + 4 <= length; index += 4) {
    even = f64x2.add(even, f64x2.mul(a.loadVector(index), b.loadVector(index)));
    odd = f64x2.add(odd, f64x2.mul(a.loadVector(index + 2), b.loadVector(index + 2)));
  }
  even = f64x2.add(even, odd);
  let sum = f64x2.extract_lane(even, 0) + f64x2.extract_lane(even, 1);
  for (; index < length; index++) sum += a[index] * b[index];
  return sum;
}

/** Computes `target` += `factor` · `source` (BLAS axpy). */
export function addScaledVector(target: Ptr<f64>, source: Ptr<f64>, factor: f64, length: u32): void {
  const factors = f64x2.splat(factor);
  let index: u32 = 0;
  for (; index + 2 <= length; index += 2) {
    target.storeVector(index, f64x2.add(target.loadVector(index), f64x2.mul(factors, source.loadVector(index))));
  }
  if (index < length) target[index] += factor * source[index];
}

/** Adds to `target` each row of the `rowCount` × `columnCount` `matrix`, times its entry of `factors`. */
export function addLinearCombination(
  target: Ptr<f64>,
  factors: Ptr<f64>,
  matrix: Ptr<f64>,
  rowCount: u32,
  columnCount: u32,
): void {
  for (let i: u32 = 0; i < rowCount; i++)
    addScaledVector(target, matrix.offsetBy(i * columnCount), factors[i], columnCount);
}

export function scaleVector(values: Ptr<f64>, factor: f64, length: u32): void {
  for (let index: u32 = 0; index < length; index++) values[index] *= factor;
}

/** Writes two vectors to `vectorPair` element by element, so that each occupies one SIMD lane. */
export function interleaveVectors(first: Ptr<f64>, second: Ptr<f64>, length: u32, vectorPair: Ptr<f64>): void {
  for (let index: u32 = 0; index < length; index++)
    vectorPair.storeVector(2 * index, f64x2(first[index], second[index]));
}
