// The slow path: one pair at a time, without cancellation or overflow, for pairs whose tiled sums are inaccurate.
import { allocateArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { densifyVector } from "../vectors/vectors";
import { DistanceContext } from "./context";
import { computePower } from "./power";

/** A difference below this fraction of its terms has lost five of its sixteen digits, and is recomputed. */
export const CANCELLATION_THRESHOLD: f64 = 1e-5;

function allocateDenseVector(context: DistanceContext, text: u32, scale: f64): Ptr<f64> {
  const values = allocateArray<f64>(context.featureCount);
  densifyVector(context.vectors, text, context.featureCount, scale, values);
  return values;
}

/** Returns (Σ |a − b|^p)^exponent. */
export function computeExactMinkowski(
  context: DistanceContext,
  left: u32,
  right: u32,
  scales: Ptr<f64>,
  p: f64,
  exponent: f64,
): f64 {
  if (left == right) return 0;
  const mark = getArenaMark();
  const a = allocateDenseVector(context, left, scales[left]);
  const b = allocateDenseVector(context, right, scales[right]);
  let maxAbsDiff: f64 = 0;
  for (let column: u32 = 0; column < context.featureCount; column++)
    maxAbsDiff = max(maxAbsDiff, abs(a[column] - b[column]));
  let sum: f64 = 0;
  if (maxAbsDiff > 0)
    for (let column: u32 = 0; column < context.featureCount; column++)
      sum += computePower(abs(a[column] - b[column]) / maxAbsDiff, p);
  resetArena(mark);
  return Math.pow(maxAbsDiff, p * exponent) * Math.pow(sum, exponent);
}

function centerVector(values: Ptr<f64>, featureCount: u32): void {
  // Subtracting the first value first makes a constant vector exactly zero.
  const firstValue = values[0];
  let sum: f64 = 0;
  for (let column: u32 = 0; column < featureCount; column++) sum += values[column] - firstValue;
  for (let column: u32 = 0; column < featureCount; column++)
    values[column] = values[column] - firstValue - sum / <f64>featureCount;
}

/** Returns the cosine, or the correlation if `isCentered`. The result is 0 if either vector is zero. */
export function computeExactCosine(context: DistanceContext, left: u32, right: u32, isCentered: bool): f64 {
  if (left == right) return 1;
  const mark = getArenaMark();
  const a = allocateDenseVector(context, left, 1);
  const b = allocateDenseVector(context, right, 1);
  if (isCentered) {
    centerVector(a, context.featureCount);
    centerVector(b, context.featureCount);
  }
  let ab: f64 = 0,
    aa: f64 = 0,
    bb: f64 = 0;
  for (let column: u32 = 0; column < context.featureCount; column++) {
    ab += a[column] * b[column];
    aa += a[column] * a[column];
    bb += b[column] * b[column];
  }
  resetArena(mark);
  if (aa == 0 || bb == 0) return 0;
  return ab / (aa == bb ? aa : sqrt(aa) * sqrt(bb));
}
