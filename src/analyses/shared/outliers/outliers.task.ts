import { createScorer, type TextLabels } from "../../../clustering/scores.ts";
import { defineTask } from "../../../engine/task.ts";
import type { Selection } from "../../../features/types.ts";
import { DistanceCalculator } from "../../../measures/distance-calculator.ts";
import { DistanceContext } from "../../../measures/distance-context.ts";
import { type Method, parseMethod } from "../../../measures/method.ts";
import { Vectors } from "../../../measures/vectors.ts";
import { Random } from "../../../utils/random.ts";
import { loadZScores } from "../z-scores.ts";

interface OutliersTaskInput {
  selection: Selection;
  labels: TextLabels;
  /** The first scaling step of each is `z`. */
  methods: Method[];
  evals: string[];
  /** Each is an item. */
  trials: { outlierCount: number; repeatIndex: number }[];
  magnitudeRange: [min: number, max: number];
  seed: number;
  /** Output, indexed by trial, method and eval. */
  scores: Float64Array;
}

export default defineTask("outliers", async (input: OutliersTaskInput, { workspace, items }) => {
  const { selection, labels, methods, evals, trials, magnitudeRange, seed, scores } = input;
  const zScores = loadZScores(workspace, selection);
  const { rowCount, columnCount } = zScores;
  const compiledMethods = methods.map(parseMethod);
  const scoreMatrix = createScorer(workspace, labels, evals);
  const matrix = workspace.allocate(Float64Array, rowCount ** 2);

  /** Scores the methods that have `vectorsKey`. Within a trial, all methods get the same outliers. */
  function runTrial(trialIndex: number, vectorsKey: string): void {
    const { outlierCount, repeatIndex } = trials[trialIndex];
    const values = zScores.densifyRows();
    const kernelSeed = new Random(seed, repeatIndex, outlierCount).nextFloat();
    workspace.kernels.injectOutliers(values, rowCount * columnCount, outlierCount, ...magnitudeRange, kernelSeed);
    const { scaling, transform } = compiledMethods.find((method) => method.vectorsKey === vectorsKey)!;
    const context = new DistanceContext(
      Vectors.fromDense(workspace, values, rowCount, columnCount).applySteps([...scaling.slice(1), ...transform]),
    );
    for (const [methodIndex, method] of compiledMethods.entries()) {
      if (method.vectorsKey !== vectorsKey) continue;
      new DistanceCalculator(context, method).writeSquare(columnCount, matrix);
      scores.set(scoreMatrix(matrix), (trialIndex * methods.length + methodIndex) * evals.length);
    }
  }

  const vectorsKeys = new Set(compiledMethods.map(({ vectorsKey }) => vectorsKey));
  for await (const trialIndex of items) {
    for (const vectorsKey of vectorsKeys) workspace.withScope(() => runTrial(trialIndex, vectorsKey));
  }
});
