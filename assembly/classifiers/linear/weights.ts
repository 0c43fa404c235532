import { Ptr } from "../../engine/pointer";
import { computeDotProduct } from "../../matrix/dense";

/** Multiplies each of `values` by its entry of `factors`. */
export function multiplyElementwise(values: Ptr<f64>, factors: Ptr<f64>, length: u32): void {
  for (let index: u32 = 0; index < length; index++) values[index] *= factors[index];
}

/** Adds to each class's score the dot product of `vector` and the class's row of `weights`. */
export function scoreLinearClasses(
  vector: Ptr<f64>,
  weights: Ptr<f64>,
  columnCount: u32,
  classCount: u32,
  scores: Ptr<f64>,
): void {
  for (let classId: u32 = 0; classId < classCount; classId++)
    scores[classId] += computeDotProduct(vector, weights.offsetBy(classId * columnCount), columnCount);
}
