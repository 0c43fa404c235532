// A linear support vector machine on z-scores, one author against one. docs/attribution.md defines the method.
import { estimateStoredCellCount } from "../../measures/cost.ts";
import { defineOption, type Settings } from "../../options/options.ts";
import { acceptNumber } from "../../options/values.ts";
import { LimitError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";
import { linearMethods } from "../linear/classifier.ts";
import type { LinearState } from "../linear/state.ts";
import { MULTIPLY_ADDS_PER_MS } from "../shared/predictions.ts";
import type { Classifier } from "../shared/types.ts";
import fitTask from "./fit.task.ts";

/** The Gram matrix and its copy for a pair of authors must fit in one WebAssembly memory. */
const MAX_ROW_COUNT = 12_000;

export const svmOptions = {
  cost: defineOption(acceptNumber(1e-6, 1000), "svm's penalty C for margin violations: a smaller value is smoother", 1),
};

export const svmClassifier: Classifier<LinearState, Settings<typeof svmOptions>> = {
  ...linearMethods,
  options: svmOptions,
  defaultMfw: 2000,

  estimateBytes: ({ rowCount, cellCount, columnCount, authorCount }, threadCount) =>
    24 * cellCount + 16 * Math.min(rowCount, MAX_ROW_COUNT) ** 2 + 8 * columnCount * authorCount * (threadCount + 2),

  async fit(job, { selection, authorIds, workIds, authorCount }, { cost }) {
    if (authorIds.length > MAX_ROW_COUNT) {
      throw new LimitError(
        `The SVM supports at most ${formatInteger(MAX_ROW_COUNT)} training texts, and there are ${formatInteger(authorIds.length)}. Use a longer \`segment\`, or \`classifier: "ridge"\`.`,
      );
    }
    const estimatedMs = (estimateStoredCellCount(selection) * (authorIds.length / 2 + 50)) / MULTIPLY_ADDS_PER_MS;
    const input = { selection, authorIds, workIds, authorCount, cost };
    const [state] = await job.run(fitTask, input, { stage: "fitting", itemCount: 1, estimatedMs });
    return { state };
  },
};
