// The nearest text or centroid at each width of a selection, by sums that are extended from one width to the next.
import { withWorkspace } from "../../engine/workspace.ts";
import type { Selection } from "../../features/types.ts";
import { DistanceCalculator } from "../../measures/distance-calculator.ts";
import { DistanceContext } from "../../measures/distance-context.ts";
import { hasVectorsPerSize, type Method, parseMethod } from "../../measures/method.ts";
import { computeSparseFrequencies, stackRows } from "../shared/rows.ts";
import { BATCH_SIZE, type NearestState, prepareReferences } from "./distances.task.ts";

/** The running sums of about this many pairs are kept at a time. */
const PAIRS_PER_BATCH = 2 ** 21;

/** A selection for several sizes interleaves its blocks, which changes the result of a method that may use column ranks. */
export function canSweep({ blocks }: Selection, method: Method): boolean {
  if (blocks.length === 1) return true;
  const compiledMethod = parseMethod(method);
  const isCustomized = method.transform !== "none" || method.scaling || method.define || compiledMethod.metric.formula;
  return !isCustomized && !hasVectorsPerSize(compiledMethod);
}

/** See `Classifier.sweep`. `state` is fitted at the largest width of `testSelection`. */
export function sweepNearest(state: NearestState, testSelection: Selection): Uint32Array[] {
  const { textCount, widths } = testSelection;
  const rows = stackRows(state.rows, computeSparseFrequencies(testSelection));
  const predictionsByWidth = new Map(widths.map((width) => [width, new Uint32Array(textCount)]));
  withWorkspace((workspace) => {
    const references = prepareReferences(workspace, { ...state, rows });
    const { vectors, compiledMethod, classes, firstReferenceRow, firstTestRow } = references;
    const referenceCount = firstTestRow - firstReferenceRow;
    const batchSize = Math.min(textCount, Math.max(BATCH_SIZE, Math.floor(PAIRS_PER_BATCH / referenceCount)));
    const distances = workspace.allocate(Float64Array, batchSize * referenceCount);
    const authorIds = workspace.allocate(Uint32Array, batchSize);
    const predictBatch = (startText: number, count: number): void => {
      const calculator = new DistanceCalculator(new DistanceContext(vectors, true), compiledMethod);
      const startRow = firstTestRow + startText;
      const bounds = [startRow, startRow + count, firstReferenceRow, firstTestRow] as const;
      for (const [width, predictions] of predictionsByWidth) {
        calculator.writeRectangle(bounds, width, distances, referenceCount);
        workspace.kernels.findBestClasses(distances, 1, count, classes, referenceCount, authorIds);
        predictions.set(workspace.view(Uint32Array, authorIds, count), startText);
      }
    };
    for (let startText = 0; startText < textCount; startText += batchSize)
      workspace.withScope(() => predictBatch(startText, Math.min(batchSize, textCount - startText)));
  });
  return widths.map((width) => predictionsByWidth.get(width)!);
}
