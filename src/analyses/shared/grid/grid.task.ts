import { createScorer, type TextLabels } from "../../../clustering/scores.ts";
import type { Handle } from "../../../engine/generated/kernels.ts";
import { defineTask } from "../../../engine/task.ts";
import { loadFrequencies } from "../../../features/frequencies.ts";
import type { Selection } from "../../../features/types.ts";
import { DistanceCalculator, prepareVectorsForAnySize } from "../../../measures/distance-calculator.ts";
import { DistanceContext } from "../../../measures/distance-context.ts";
import { type Method, parseMethod } from "../../../measures/method.ts";
import type { Vectors } from "../../../measures/vectors.ts";
import type { CurveGroup, GridItem } from "./plan.ts";

interface GridTaskInput {
  selections: Selection[];
  groups: CurveGroup[];
  gridItems: GridItem[];
  define: Method["define"];
  labels: TextLabels;
  evals: string[];
  /** Output, indexed by curve, MFW size and eval. */
  scores: Float64Array;
  /** Output, indexed by curve, MFW size, eval and excluded author. */
  jackknifeScores: Float64Array | undefined;
}

export default defineTask("grid", async (input: GridTaskInput, { workspace, items }) => {
  const { selections, groups, gridItems, define, labels, evals, scores, jackknifeScores } = input;
  const { kernels } = workspace;
  const scoreMatrix = createScorer(workspace, labels, evals);
  const matrix = workspace.allocate(Float64Array, labels.authors.length ** 2);
  const jackknifeStride = (jackknifeScores?.length ?? 0) / (scores.length / evals.length);

  // The arena is a stack of the vectors and then the current group's sums. Each is kept until an item needs another.
  const baseMark = kernels.getArenaMark();
  let cachedVectors: { key: string; vectors: Vectors; endMark: Handle<"ArenaMark"> } | undefined;
  let cachedGroup: { group: CurveGroup; calculators: DistanceCalculator[] } | undefined;

  function createCalculators(group: CurveGroup): DistanceCalculator[] {
    const compiledMethods = group.methods.map((method) => parseMethod({ ...method, define }));
    if (cachedVectors?.key !== group.vectorsKey) {
      kernels.resetArena(baseMark);
      const frequencies = loadFrequencies(workspace, selections[group.selectionIndex]);
      const vectors = prepareVectorsForAnySize(workspace, frequencies, compiledMethods[0]);
      cachedVectors = { key: group.vectorsKey, vectors, endMark: kernels.getArenaMark() };
    }
    kernels.resetArena(cachedVectors.endMark);
    const context = new DistanceContext(cachedVectors.vectors, true);
    return compiledMethods.map((method) => new DistanceCalculator(context, method));
  }

  for await (const item of items) {
    const { groupIndex, startIndex, endIndex } = gridItems[item];
    const group = groups[groupIndex];
    if (cachedGroup?.group !== group) cachedGroup = { group, calculators: createCalculators(group) };
    const { widths } = selections[group.selectionIndex];
    for (let sizeIndex = startIndex; sizeIndex < endIndex; sizeIndex++) {
      cachedGroup.calculators.forEach((calculator, methodIndex) => {
        const cell = group.methods[methodIndex].curveIndex * widths.length + sizeIndex;
        const cellJackknifeScores = jackknifeScores?.subarray(cell * jackknifeStride, (cell + 1) * jackknifeStride);
        calculator.writeSquare(widths[sizeIndex], matrix);
        scores.set(scoreMatrix(matrix, cellJackknifeScores), cell * evals.length);
      });
    }
  }
});
