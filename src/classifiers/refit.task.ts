// Predicts texts that belong to the training data, each by a classifier that is fitted again without them.
import { Engine } from "../engine/engine.ts";
import { Job } from "../engine/job.ts";
import { defineTask } from "../engine/task.ts";
import type { Selection } from "../features/types.ts";
import { reportSharedGarbage } from "../utils/typed-arrays.ts";
import {
  assertFitMemoryAvailable,
  canFitAuthors,
  fitClassifier,
  predictSamples,
  type TrainingData,
} from "./pipeline.ts";
import { CELLS_PER_MS } from "./cross-validation.ts";
import { CLASSIFIERS } from "./registry.ts";
import { getSampleGroup, type Sample } from "./samples.ts";
import type { Prediction } from "./shared/types.ts";

export interface Refit {
  excludedGroups: readonly string[];
  testSamples: Sample[];
}

interface RefitInput {
  trainingData: TrainingData;
  /** Maps the table of the test samples to the columns of the training features. */
  testSelection: Selection;
  contributionCount: number;
  /** The items. */
  refits: Refit[];
}

/** Undefined if the remaining samples cannot be fitted, as when they lack an author. */
type RefitResult = Prediction[] | undefined;

function estimateRefitBytes({ settings, size }: TrainingData): number {
  return CLASSIFIERS[settings.classifier].estimateBytes(size, 1);
}

async function runRefit(job: Job, input: RefitInput, { excludedGroups, testSamples }: Refit): Promise<RefitResult> {
  const { samples, features, settings, size } = input.trainingData;
  const remainingSamples = samples.filter((sample) => !excludedGroups.includes(getSampleGroup(sample)));
  if (!canFitAuthors(remainingSamples, size.authorCount)) return undefined;
  const { pipeline } = await fitClassifier(job, remainingSamples, features, settings, false);
  return predictSamples(job, pipeline, input.testSelection, testSamples, input.contributionCount);
}

/** Each refit runs on one thread. Shared memory that several threads have seen is freed only after each has collected it. */
const refitTask = defineTask("refit", async (input: RefitInput, { items }) => {
  const job = new Job(new Engine({ threads: 1, useCallingThread: true }));
  const results: [refitIndex: number, result: RefitResult][] = [];
  for await (const index of items) {
    results.push([index, await runRefit(job, input, input.refits[index])]);
    reportSharedGarbage(estimateRefitBytes(input.trainingData));
  }
  return results;
});

export default refitTask;

/** Returns the result of each of `input.refits`. They all keep the features of the full fit. */
export async function predictByRefits(job: Job, input: RefitInput): Promise<RefitResult[]> {
  const { refits, trainingData } = input;
  const { size } = trainingData;
  if (refits.length <= 1) return Array.fromAsync(refits, (refit) => runRefit(job, input, refit));
  const concurrentCount = Math.min(refits.length, job.engine.threads);
  assertFitMemoryAvailable(job, size, concurrentCount * estimateRefitBytes(trainingData));
  const plan = {
    stage: "refitting",
    itemCount: refits.length,
    estimatedMs: (refits.length * size.cellCount) / CELLS_PER_MS,
  };
  const resultByIndex = new Map((await job.run(refitTask, input, plan)).flat());
  return refits.map((_, index) => resultByIndex.get(index));
}
