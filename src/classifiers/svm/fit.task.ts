import type { Pointer } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import { DistanceCalculator } from "../../measures/distance-calculator.ts";
import { DOT_PRODUCT } from "../../measures/method.ts";
import { mentionOption } from "../../options/options.ts";
import { LimitError } from "../../utils/errors.ts";
import { computeClassMoments, invertDeviations } from "../linear/moments.ts";
import type { LinearState } from "../linear/state.ts";
import type { LabeledRows } from "../shared/types.ts";

type FitInput = LabeledRows & { cost: number };

/** Fits a machine for each pair of authors, and returns the mean of each author's machines, in the dual form. */
function fitAuthorPairs(
  workspace: Workspace,
  gram: Pointer<"f64">,
  { authorIds, authorCount, cost }: FitInput,
): { coefficientsByAuthor: Float64Array[]; intercepts: Float64Array } {
  const rowsByAuthor = Map.groupBy(authorIds.keys(), (row) => authorIds[row]);
  const coefficientsByAuthor = Array.from({ length: authorCount }, () => new Float64Array(authorIds.length));
  const intercepts = new Float64Array(authorCount);
  const fitPair = (positiveId: number, negativeId: number): void => {
    const positiveRows = rowsByAuthor.get(positiveId)!;
    const rowIndices = Uint32Array.from(positiveRows.concat(rowsByAuthor.get(negativeId)!));
    const coefficients = workspace.allocate(Float64Array, rowIndices.length);
    const intercept = workspace.kernels.fitSupportVectors(
      gram,
      authorIds.length,
      workspace.copyIn(rowIndices),
      rowIndices.length,
      positiveRows.length,
      cost,
      coefficients,
    );
    if (Number.isNaN(intercept))
      throw new LimitError(`The SVM does not converge with ${mentionOption("cost", cost)}. Use a smaller value.`);
    intercepts[positiveId] += intercept / (authorCount - 1);
    intercepts[negativeId] -= intercept / (authorCount - 1);
    workspace.view(Float64Array, coefficients, rowIndices.length).forEach((coefficient, i) => {
      coefficientsByAuthor[positiveId][rowIndices[i]] += coefficient / (authorCount - 1);
      coefficientsByAuthor[negativeId][rowIndices[i]] -= coefficient / (authorCount - 1);
    });
  };
  for (let negativeId = 1; negativeId < authorCount; negativeId++)
    for (let positiveId = 0; positiveId < negativeId; positiveId++)
      workspace.withScope(() => fitPair(positiveId, negativeId));
  return { coefficientsByAuthor, intercepts };
}

function fitMachines(workspace: Workspace, input: FitInput): LinearState {
  const { kernels } = workspace;
  const { selection, authorIds, authorCount } = input;
  const [rowCount, columnCount] = [authorIds.length, selection.widths.at(-1)!];
  const rows = loadFrequencies(workspace, selection);
  const { means, deviations } = computeClassMoments(workspace, rows, columnCount, new Uint32Array(rowCount), 1);
  const scales = workspace.copyIn(invertDeviations(deviations));
  // The intercept absorbs any translation, so the rows are scaled but not centered, and stay sparse.
  kernels.multiplyColumnsByWeights(rows, scales);
  const gram = workspace.allocate(Float64Array, rowCount ** 2);
  const calculator = DistanceCalculator.fromRows(workspace, rows, DOT_PRODUCT);
  calculator.writeRectangle([0, rowCount, 0, rowCount], columnCount, gram, rowCount);

  const { coefficientsByAuthor, intercepts } = fitAuthorPairs(workspace, gram, input);
  const weights = workspace.allocateZeroed(Float64Array, authorCount * columnCount);
  coefficientsByAuthor.forEach((coefficients, authorId) => {
    const authorWeights = offsetPointer(Float64Array, weights, authorId * columnCount);
    for (let row = 0; row < rowCount; row++)
      if (coefficients[row] !== 0) kernels.addSparseRowToDense(rows, row, coefficients[row], authorWeights);
    kernels.multiplyElementwise(authorWeights, scales, columnCount);
  });
  const centerScores = workspace.copyIn(intercepts);
  kernels.scoreLinearClasses(means, weights, columnCount, authorCount, centerScores);
  return {
    center: workspace.copyOutShared(Float64Array, means, columnCount),
    weights: workspace.copyOutShared(Float64Array, weights, authorCount * columnCount),
    intercepts: workspace.copyOutShared(Float64Array, centerScores, authorCount),
  };
}

/** Has one item. */
export default defineTask("svm-fit", async (input: FitInput, { workspace, items }) => {
  await Array.fromAsync(items);
  return fitMachines(workspace, input);
});
