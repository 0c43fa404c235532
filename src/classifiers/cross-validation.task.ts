import { Engine } from "../engine/engine.ts";
import { Job } from "../engine/job.ts";
import { defineTask } from "../engine/task.ts";
import type { FrequencyTable } from "../features/types.ts";
import type { ClassifierSettings } from "./options.ts";
import { fitAndPredict } from "./pipeline.ts";
import { getSampleGroup, type Sample } from "./samples.ts";
import type { Prediction } from "./shared/types.ts";

interface CrossValidationInput {
  table: FrequencyTable;
  samples: Sample[];
  settings: ClassifierSettings;
  /** The items. */
  folds: { heldOutGroups: Set<string>; testSamples: Sample[] }[];
}

interface FoldResult {
  foldIndex: number;
  /** The name of each author id. */
  authors: string[];
  predictions: Prediction[];
}

/** Each fold runs on one thread, since a single fit has serial stages and too few items to parallelize well. */
export default defineTask("cross-validation", async (input: CrossValidationInput, { items }) => {
  const { table, samples, settings, folds } = input;
  const job = new Job(new Engine({ threads: 1, useCallingThread: true }));
  const foldResults: FoldResult[] = [];
  for await (const foldIndex of items) {
    const { heldOutGroups, testSamples } = folds[foldIndex];
    const trainingSamples = samples.filter((sample) => !heldOutGroups.has(getSampleGroup(sample)));
    foldResults.push({ foldIndex, ...(await fitAndPredict(job, table, trainingSamples, testSamples, settings)) });
  }
  return foldResults;
});
