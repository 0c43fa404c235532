// The methods of a classifier whose fitted state is a linear model of relative frequencies.
import { mergePredictions, MULTIPLY_ADDS_PER_MS } from "../shared/predictions.ts";
import type { Classifier } from "../shared/types.ts";
import { isValidFloatArray } from "../shared/validation.ts";
import predictTask, { BATCH_SIZE } from "./predict.task.ts";
import type { LinearState } from "./state.ts";

export const linearMethods: Pick<Classifier<LinearState, unknown>, "predict" | "isValidState"> = {
  async predict(job, state, { selection }, contributionCount) {
    const { textCount } = selection;
    const runPlan = {
      stage: "attributing",
      itemCount: Math.ceil(textCount / BATCH_SIZE),
      estimatedMs: (textCount * (state.weights.length + 20 * state.center.length)) / MULTIPLY_ADDS_PER_MS,
    };
    return mergePredictions(await job.run(predictTask, { state, selection, contributionCount }, runPlan));
  },

  isValidState: ({ center, weights, intercepts }, columnCount, authorCount) =>
    isValidFloatArray(center, columnCount) &&
    isValidFloatArray(weights, authorCount * columnCount) &&
    isValidFloatArray(intercepts, authorCount),
};
