// Helpers for the classifiers' prediction tasks.
import type { Pointer } from "../../engine/generated/kernels.ts";
import type { Workspace } from "../../engine/workspace.ts";
import type { Contribution, Prediction } from "./types.ts";

/** A fit without one author must still have two to tell apart. */
export const MIN_OPEN_SET_AUTHORS = 3;

/** The approximate throughput of one core. */
export const MULTIPLY_ADDS_PER_MS = 2_000_000;
/** A prediction stores a score and a rank per author. */
export const BYTES_PER_SCORE = 12;

/** Returns the author ids by descending score. Ties go to the lower id. */
export function rankAuthors(scores: Float64Array): Uint32Array {
  return Uint32Array.from(scores.keys()).sort((a, b) => scores[b] - scores[a]);
}

/**
 * Returns the `maxCount` largest positive `contributions`. `deviations` has the text's difference from the baseline.
 */
export function selectTopContributions(
  workspace: Workspace,
  contributions: Pointer<"f64">,
  deviations: Pointer<"f64">,
  columnCount: number,
  maxCount: number,
): Contribution[] {
  const columns = workspace.allocate(Uint32Array, maxCount);
  const selectedCount = workspace.kernels.selectTopContributions(contributions, columnCount, maxCount, columns);
  const weights = workspace.view(Float64Array, contributions, columnCount);
  const deviationValues = workspace.view(Float64Array, deviations, columnCount);
  return Array.from(workspace.view(Uint32Array, columns, selectedCount), (column) => ({
    column,
    weight: weights[column],
    isAboveBaseline: deviationValues[column] > 0,
  }));
}

/** One thread's partial result. */
export type IndexedPredictions = [textIndex: number, prediction: Prediction][];

/** Returns the predictions of all threads in text order. */
export function mergePredictions(threadResults: IndexedPredictions[]): Prediction[] {
  return threadResults
    .flat()
    .sort(([a], [b]) => a - b)
    .map(([, prediction]) => prediction);
}
