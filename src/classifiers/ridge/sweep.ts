// Ridge at each width of a selection. Each block's products are extended from one width to the next, so that only the
// linear system is solved anew.
import type { Pointer } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import type { Selection } from "../../features/types.ts";
import { DistanceCalculator } from "../../measures/distance-calculator.ts";
import { DOT_PRODUCT } from "../../measures/method.ts";
import { selectBlock, selectTableRows } from "../shared/rows.ts";
import type { LabeledRows, TestSet } from "../shared/types.ts";
import { createRootLoader } from "./root-frequencies.ts";
import { estimateGroupCounts } from "./row-groups.ts";
import { computeTargets, INTERCEPT_TERM } from "./solve.task.ts";

/** Each block keeps a sum for each test row and training row. */
const MAX_TEST_ROWS = 5000;

/** Adds a block's term over its first `width` columns to `gram`. Widths must ascend. `products` is scratch space. */
type GramAccumulator = (width: number, products: Pointer<"f64">, gram: Pointer<"f64">) => void;

/** `selection` has one block, and its training rows come first. The columns of the other blocks are empty. */
function createGramAccumulator(
  workspace: Workspace,
  selection: Selection,
  trainingRowCount: number,
  norm: number,
): GramAccumulator {
  const { kernels } = workspace;
  const rowCount = selection.textCount;
  const columnCount = selection.widths.at(-1)!;
  const rows = createRootLoader(workspace, selection, 0, columnCount)([...Array(rowCount).keys()]);
  const moments = workspace.allocateZeroed(Float64Array, 2 * columnCount);
  const scales = workspace.allocate(Float64Array, columnCount);
  const center = workspace.allocate(Float64Array, columnCount);
  for (let row = 0; row < trainingRowCount; row++) kernels.accumulateRootMoments(rows, row, moments);
  kernels.fitRidgeScales(moments, trainingRowCount, columnCount, scales, center);
  kernels.multiplyColumnsByWeights(rows, scales);

  const calculator = DistanceCalculator.fromRows(workspace, rows, DOT_PRODUCT, { isIncremental: true });
  const centerProducts = workspace.allocateZeroed(Float64Array, rowCount);
  const squareSums = workspace.allocateZeroed(Float64Array, rowCount);
  let [previousWidth, centerSquaredNorm] = [0, 0];
  return (width, products, gram) => {
    const testProducts = offsetPointer(Float64Array, products, trainingRowCount ** 2);
    calculator.writeRectangle([0, trainingRowCount, 0, trainingRowCount], width, products, trainingRowCount);
    calculator.writeRectangle([trainingRowCount, rowCount, 0, trainingRowCount], width, testProducts, trainingRowCount);
    centerSquaredNorm += kernels.extendRidgeRowSums(rows, center, previousWidth, width, centerProducts, squareSums);
    previousWidth = width;
    const rowSums = [centerProducts, squareSums, centerSquaredNorm] as const;
    kernels.addRidgeBlockGram(products, rowCount, trainingRowCount, ...rowSums, norm, gram);
  };
}

/**
 * See `Classifier.sweep`. `norms` has each block's norm. Returns undefined if rows would be averaged: a group's mean
 * depends on the normalization of its rows, and so changes with the width.
 */
export function sweepRidge(
  { selection, authorIds, workIds, authorCount }: LabeledRows,
  { selection: testSelection, rowStarts }: TestSet,
  norms: readonly number[],
  lambda: number,
): Uint32Array[] | undefined {
  const [trainingRowCount, testRowCount] = [selection.textCount, testSelection.textCount];
  const counts = { rowCount: trainingRowCount, workCount: new Set(workIds).size, authorCount };
  if (estimateGroupCounts(counts).trainingGroupCount < trainingRowCount || testRowCount > MAX_TEST_ROWS)
    return undefined;

  const allRows = selectTableRows(
    selection,
    Uint32Array.from([...selection.rowIndices!, ...testSelection.rowIndices!]),
  );
  const textCount = rowStarts.length - 1;
  const textIndices = new Uint32Array(testRowCount);
  for (let text = 0; text < textCount; text++) textIndices.fill(text, rowStarts[text], rowStarts[text + 1]);
  const authorRowCounts = new Float64Array(authorCount);
  for (const authorId of authorIds) authorRowCounts[authorId]++;

  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const accumulators = norms.map((norm, blockIndex) =>
      createGramAccumulator(workspace, selectBlock(allRows, blockIndex), trainingRowCount, norm),
    );
    const cellCount = allRows.textCount * trainingRowCount;
    const [products, gram] = [cellCount, cellCount].map((length) => workspace.allocate(Float64Array, length));
    const labels = [
      workspace.copyIn(authorIds),
      workspace.copyIn(computeTargets(authorRowCounts)),
      authorCount,
    ] as const;
    const rowTexts = workspace.copyIn(textIndices);
    const allAuthorIds = workspace.copyIn(Uint32Array.from(authorRowCounts.keys()));
    const predictAtWidth = (width: number): Uint32Array => {
      workspace.view(Float64Array, gram, cellCount).fill(INTERCEPT_TERM);
      for (const addBlock of accumulators) addBlock(width, products, gram);
      return workspace.withScope(() => {
        const scores = workspace.allocateZeroed(Float64Array, textCount * authorCount);
        const predictions = workspace.allocate(Uint32Array, textCount);
        kernels.fitAndPredictKernelRidge(gram, trainingRowCount, testRowCount, lambda, ...labels, rowTexts, scores);
        kernels.findBestClasses(scores, -1, textCount, allAuthorIds, authorCount, predictions);
        return workspace.copyOut(Uint32Array, predictions, textCount);
      });
    };
    const predictionsByWidth = new Map<number, Uint32Array>();
    return selection.widths.map((width) => predictionsByWidth.getOrInsertComputed(width, predictAtWidth));
  });
}
