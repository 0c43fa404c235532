import type { Handle } from "../../../../engine/generated/kernels.ts";
import { defineTask } from "../../../../engine/task.ts";

/** Added to every entry of the kernel, this acts as an almost unpenalized intercept. */
const INTERCEPT_TERM = 100;

/** The comparisons of one candidate's rows with some unknown rows, which all have the same reference. */
export interface TrialGroup {
  knownRows: Uint32Array;
  /** The rows of the pool that are not in the reference. They include `knownRows`. */
  excludedRows: Uint32Array;
  unknownRows: number[];
}

export interface GroupScores {
  groupIndex: number;
  /** By unknown row. */
  scores: number[];
  /** With `keepsCoefficients`, the coefficient of each pool row for the known side, and then for each unknown row. */
  coefficients: Float64Array[];
}

export interface Kernel {
  terms: Float64Array[];
  rowCount: number;
  poolSize: number;
  penalty: number;
}

interface ScoreInput extends Kernel {
  /** The items. */
  groups: TrialGroup[];
  keepsCoefficients: boolean;
}

export default defineTask("verification-scores", async (input: ScoreInput, { workspace, items }) => {
  const { terms, rowCount, poolSize, penalty, groups, keepsCoefficients } = input;
  const { kernels } = workspace;
  const cellCount = rowCount * (poolSize + 1);
  const kernel = workspace.allocate(Float64Array, cellCount);
  workspace.view(Float64Array, kernel, cellCount).fill(INTERCEPT_TERM);
  for (const term of terms)
    workspace.withScope(() => kernels.addScaledVector(kernel, workspace.copyIn(term), 1, cellCount));
  const regression = kernels.createRegression(kernel, rowCount, poolSize, penalty);
  const unknownRow = workspace.allocate(Uint32Array, 1);

  const scoreGroup = (groupIndex: number): GroupScores => {
    const { knownRows, excludedRows, unknownRows } = groups[groupIndex];
    kernels.excludeRegressionRows(regression, workspace.copyIn(excludedRows), excludedRows.length);
    const knownPointer = workspace.copyIn(knownRows);
    const known = kernels.regressRows(regression, knownPointer, knownRows.length);
    const coefficients: Float64Array[] = [];
    const keepCoefficients = (residual: Handle<"Residual">): void => {
      if (keepsCoefficients)
        coefficients.push(workspace.copyOut(Float64Array, kernels.getResidualCoefficients(residual), poolSize));
    };
    keepCoefficients(known);
    const scores = unknownRows.map((row) =>
      workspace.withScope(() => {
        workspace.view(Uint32Array, unknownRow, 1)[0] = row;
        const unknown = kernels.regressRows(regression, unknownRow, 1);
        keepCoefficients(unknown);
        return kernels.computeNormalizedScore(regression, known, knownPointer, knownRows.length, unknown);
      }),
    );
    return { groupIndex, scores, coefficients };
  };
  const results: GroupScores[] = [];
  for await (const groupIndex of items) results.push(workspace.withScope(() => scoreGroup(groupIndex)));
  return results;
});
