import type { ClassifierSettings } from "../../classifiers/options.ts";
import type { Sample } from "../../classifiers/samples.ts";
import { predictAtSizes, type Split } from "../../classifiers/sweep.ts";
import { Engine } from "../../engine/engine.ts";
import { Job } from "../../engine/job.ts";
import { defineTask } from "../../engine/task.ts";
import type { FrequencyTable } from "../../features/types.ts";
import { createGarbageReporter } from "../../utils/typed-arrays.ts";

/** A fit whose predictions only choose among the settings. */
export interface InnerSplit extends Split {
  /** For each test sample, the outer fold whose choice it counts for. */
  outerFolds: number[];
}

export interface EvaluateTaskInput {
  table: FrequencyTable;
  authors: string[];
  series: ClassifierSettings[];
  mfwSizes: (number | undefined)[];
  /** The samples that the ordinary splits test, each once. They are the same objects as in `splits`. */
  testSamples: Sample[];
  splits: (Split | InnerSplit)[];
  /** The items. Each is a split's index times the number of series, plus a series' index. */
  cells: number[];
  bytesPerFit: number;
  /** Output, indexed by series, MFW size and test sample: an index into `authors`. */
  predictedIds: Uint32Array;
  /** Output, indexed by series, MFW size and outer fold: the number of correct inner predictions. */
  innerCorrectCounts: Uint32Array;
}

/** Returns a function that fits one series on one split, and writes its outputs. */
export function createCellRunner(job: Job, input: EvaluateTaskInput): (item: number) => Promise<void> {
  const { table, series, mfwSizes, testSamples, predictedIds, innerCorrectCounts } = input;
  const idsByAuthor = new Map(input.authors.map((author, authorId) => [author, authorId]));
  const indicesBySample = new Map(testSamples.map((sample, index) => [sample, index]));
  const outerFoldCount = innerCorrectCounts.length / (series.length * mfwSizes.length);
  return async (item) => {
    const seriesIndex = input.cells[item] % series.length;
    const split = input.splits[Math.floor(input.cells[item] / series.length)];
    const predictionsBySize = await predictAtSizes(job, table, split, series[seriesIndex], mfwSizes);
    for (const [sizeIndex, predictions] of predictionsBySize.entries()) {
      const setting = seriesIndex * mfwSizes.length + sizeIndex;
      split.testSamples.forEach((sample, index) => {
        if (!("outerFolds" in split))
          predictedIds[setting * testSamples.length + indicesBySample.get(sample)!] = idsByAuthor.get(
            predictions[index],
          )!;
        else if (predictions[index] === sample.info.author)
          Atomics.add(innerCorrectCounts, setting * outerFoldCount + split.outerFolds[index], 1);
      });
    }
  };
}

/** Each fit runs on one thread, since it has serial stages and too few items to parallelize well. */
export default defineTask("evaluate/evaluate", async (input: EvaluateTaskInput, { items }) => {
  const runCell = createCellRunner(new Job(new Engine({ threads: 1, useCallingThread: true })), input);
  const reportGarbage = createGarbageReporter();
  for await (const item of items) {
    await runCell(item);
    reportGarbage(input.bytesPerFit);
  }
});
