// Delta as a nearest-neighbor classifier: it predicts the author of the nearest training text.
import type { Job } from "../../engine/job.ts";
import { assertMeasurable, type Method } from "../../measures/method.ts";
import { methodOptions, pickMethod } from "../../measures/options.ts";
import type { Settings } from "../../options/options.ts";
import { formatCount } from "../../utils/format.ts";
import { mergePredictions, MULTIPLY_ADDS_PER_MS } from "../shared/predictions.ts";
import { computeSparseFrequencies, stackRows } from "../shared/rows.ts";
import type { Classifier, LabeledRows, Prediction } from "../shared/types.ts";
import { isValidSparseMatrix } from "../shared/validation.ts";
import distancesTask, { BATCH_SIZE, type DistancesInput, type NearestState } from "./distances.task.ts";

const BYTES_PER_CELL = 12;

export async function predictByDistance(job: Job, input: DistancesInput, textCount: number): Promise<Prediction[]> {
  const itemCount = Math.ceil(textCount / BATCH_SIZE);
  const cellCount = input.rows.columns.length;
  job.assertMemoryAvailable(
    BYTES_PER_CELL * cellCount * Math.min(itemCount, job.engine.threads),
    `Attributing ${formatCount(textCount, "text")}`,
    "Pass fewer texts at a time, or use a smaller `mfw` or fewer `threads`.",
  );
  const estimatedMs = (cellCount * (textCount + 40)) / MULTIPLY_ADDS_PER_MS;
  return mergePredictions(await job.run(distancesTask, input, { stage: "attributing", itemCount, estimatedMs }));
}

/** Throws if the state's method is invalid. */
export function isValidNearestState(state: NearestState, columnCount: number, authorCount: number): boolean {
  const { rows, hasCentroids, authorIds, method } = state;
  assertMeasurable(method, authorIds.length);
  return (
    state.authorCount === authorCount &&
    authorIds instanceof Uint32Array &&
    authorIds.every((authorId) => authorId < authorCount) &&
    new Set(authorIds).size === authorCount &&
    isValidSparseMatrix(rows, authorIds.length + (hasCentroids ? authorCount : 0), columnCount)
  );
}

type NearestClassifier = Classifier<NearestState, Settings<typeof methodOptions>>;

export function fitNearest({ selection, authorIds, authorCount }: LabeledRows, method: Method): NearestState {
  assertMeasurable(method, selection.textCount);
  return { rows: computeSparseFrequencies(selection), hasCentroids: false, authorIds, authorCount, method };
}

/** Returns the two methods of a classifier that fit its state. */
export function defineFitMethods(fitState: typeof fitNearest): Pick<NearestClassifier, "fit" | "sweep"> {
  return {
    fit: async (_job, trainingSet, settings) => ({ state: fitState(trainingSet, pickMethod(settings)) }),
    async sweep(_job, trainingRows, { selection }, settings) {
      const { canSweep, sweepNearest } = await import("./sweep.ts");
      const method = pickMethod(settings);
      return canSweep(selection, method) ? sweepNearest(fitState(trainingRows, method), selection) : undefined;
    },
  };
}

export const nearestNeighborClassifier: NearestClassifier = {
  options: methodOptions,
  defaultMfw: 2000,

  estimateBytes: ({ cellCount }, threadCount) => BYTES_PER_CELL * cellCount * (threadCount + 2),

  ...defineFitMethods(fitNearest),

  predict(job, state, { selection }, contributionCount) {
    const rows = stackRows(state.rows, computeSparseFrequencies(selection));
    return predictByDistance(job, { ...state, rows, contributionCount }, selection.textCount);
  },

  isValidState: isValidNearestState,
};
