import { Ptr } from "../../engine/pointer";

/**
 * Replaces a class's `centroid` by the weights of its linear discriminant, and returns the discriminant's value at
 * `center`. Each standardized difference from `center` is first moved toward 0 by `threshold` (soft thresholding).
 */
export function shrinkCentroid(
  centroid: Ptr<f64>,
  center: Ptr<f64>,
  scales: Ptr<f64>,
  columnCount: u32,
  threshold: f64,
): f64 {
  let squaredNorm = 0.0;
  for (let column: u32 = 0; column < columnCount; column++) {
    const difference = (centroid[column] - center[column]) * scales[column];
    const shrunkenDifference = copysign(max(abs(difference) - threshold, 0), difference);
    squaredNorm += shrunkenDifference * shrunkenDifference;
    centroid[column] = shrunkenDifference * scales[column];
  }
  return -squaredNorm / 2;
}
