import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import { sum } from "../../utils/lists.ts";
import type { HeldOutRow, HeldOutScores } from "../shared/types.ts";
import { computeHeldOutScores } from "./held-out-scores.ts";
import type { GroupPlan, HoldOutUnit } from "./row-groups.ts";

/**
 * Added to every entry of the Gram matrix, this acts as an almost unpenalized intercept. Without an intercept, held-out
 * scores would leak: centered rows sum to 0, so the remaining works would determine the held-out one.
 */
export const INTERCEPT_TERM = 100;

/** Target vectors of equal norm, as in optimal scoring, reduce the bias toward authors with more text. */
export function computeTargets(authorRowCounts: Float64Array): Float64Array {
  const meanRowCount = sum(authorRowCounts) / authorRowCounts.length;
  return authorRowCounts.map((rowCount) => Math.sqrt(meanRowCount / rowCount));
}

interface SolveInput {
  /** Each block's term of the Gram matrix. */
  blockProducts: Float64Array[];
  plan: GroupPlan;
  authorCount: number;
  lambda: number;
  /** For each text to score by the full fit, the indices of the groups whose mean it is. */
  testGroupIndices: number[][];
}

export interface Solution {
  /** The dual coefficients: a row of authors per training group. */
  coefficients: Float64Array;
  intercepts: Float64Array;
  heldOut: HeldOutScores;
  /** By test text. */
  testScores: Float64Array[];
}

export default defineTask("ridge-solve", async (input: SolveInput, { workspace }): Promise<Solution> => {
  const { blockProducts, plan, authorCount, lambda, testGroupIndices } = input;
  const { kernels } = workspace;
  const { groups, trainingGroupCount, holdOutUnits } = plan;
  const cellCount = groups.length * trainingGroupCount;
  const gram = workspace.allocate(Float64Array, cellCount);
  workspace.view(Float64Array, gram, cellCount).fill(INTERCEPT_TERM);
  for (const products of blockProducts)
    workspace.withScope(() => kernels.addScaledVector(gram, workspace.copyIn(products), 1, cellCount));

  const authorIds = new Uint32Array(trainingGroupCount);
  const authorRowCounts = new Float64Array(authorCount);
  for (const { authorId, startGroup, endGroup, rowCount } of holdOutUnits) {
    authorIds.fill(authorId, startGroup, endGroup);
    authorRowCounts[authorId] += rowCount;
  }
  const targets = computeTargets(authorRowCounts);
  const penalties = workspace.copyIn(
    Float64Array.from(authorIds, (_, groupIndex) => lambda / groups[groupIndex].length),
  );
  const coefficients = workspace.allocateZeroed(Float64Array, trainingGroupCount * authorCount);
  const classes = workspace.copyIn(authorIds);
  const ridgeFit = kernels.fitKernelRidge(
    gram,
    penalties,
    classes,
    workspace.copyIn(targets),
    trainingGroupCount,
    authorCount,
    coefficients,
  );

  const intercepts = workspace.allocateZeroed(Float64Array, authorCount);
  for (let groupIndex = 0; groupIndex < trainingGroupCount; groupIndex++) {
    const groupCoefficients = offsetPointer(Float64Array, coefficients, groupIndex * authorCount);
    kernels.addScaledVector(intercepts, groupCoefficients, INTERCEPT_TERM, authorCount);
  }

  /** Scores the validation rows of adjacent `units` by a fit without those units. */
  const predictWithout = (units: HoldOutUnit[]): HeldOutRow[] => {
    const validationRows = units.flatMap((unit) => unit.validationRows);
    if (validationRows.length === 0) return [];
    const output = workspace.allocateZeroed(Float64Array, validationRows.length * authorCount);
    const gramRows = workspace.copyIn(Uint32Array.from(validationRows, ({ groupIndex }) => groupIndex));
    const [startGroup, endGroup] = [units[0].startGroup, units.at(-1)!.endGroup];
    kernels.predictRidgeHeldOut(ridgeFit, startGroup, endGroup, gram, gramRows, validationRows.length, output);
    const scores = workspace.copyOutShared(Float64Array, output, validationRows.length * authorCount);
    return validationRows.map(({ row }, i) => ({
      row,
      scores: scores.subarray(i * authorCount, (i + 1) * authorCount),
    }));
  };
  const testScores = testGroupIndices.map((groupIndices) => {
    const scoreSums = workspace.allocateZeroed(Float64Array, authorCount);
    for (const groupIndex of groupIndices) {
      const gramRow = offsetPointer(Float64Array, gram, groupIndex * trainingGroupCount);
      kernels.addLinearCombination(scoreSums, gramRow, coefficients, trainingGroupCount, authorCount);
    }
    return workspace.view(Float64Array, scoreSums, authorCount).map((score) => score / groupIndices.length);
  });
  return {
    coefficients: workspace.copyOutShared(Float64Array, coefficients, trainingGroupCount * authorCount),
    intercepts: workspace.copyOut(Float64Array, intercepts, authorCount),
    heldOut: computeHeldOutScores(holdOutUnits, authorRowCounts, targets, predictWithout),
    testScores,
  };
});
