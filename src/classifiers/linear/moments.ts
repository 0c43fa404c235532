import type { Handle, Pointer } from "../../engine/generated/kernels.ts";
import type { Workspace } from "../../engine/workspace.ts";

export interface ClassMoments {
  /** A row per class. */
  means: Pointer<"f64">;
  /** Each column's pooled within-class standard deviation. */
  deviations: Float64Array;
}

/** With one class, these are the means and the sample standard deviations of the columns. */
export function computeClassMoments(
  workspace: Workspace,
  rows: Handle<"SparseRows">,
  columnCount: number,
  classIds: Uint32Array,
  classCount: number,
): ClassMoments {
  const { kernels } = workspace;
  const means = workspace.allocateZeroed(Float64Array, classCount * columnCount);
  const deviations = workspace.allocateZeroed(Float64Array, columnCount);
  kernels.computeClassMoments(rows, workspace.copyIn(classIds), classCount, means, deviations);
  kernels.convertToDeviations(deviations, means, columnCount, Math.max(1, classIds.length - classCount));
  return { means, deviations: workspace.copyOut(Float64Array, deviations, columnCount) };
}

/** Returns the factors that standardize the columns. A constant column gets 0, so that it is ignored. */
export function invertDeviations(deviations: Float64Array): Float64Array {
  return deviations.map((deviation) => (deviation > 0 ? 1 / deviation : 0));
}
