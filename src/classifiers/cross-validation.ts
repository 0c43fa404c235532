// Cross-validation that is stratified by author and grouped: no work, or other group, is in both the training and the test set.
import { collectDistinctValues } from "../corpus/labels/class-authors.ts";
import type { Job } from "../engine/job.ts";
import type { FrequencyTable } from "../features/types.ts";
import { pickMethod } from "../measures/options.ts";
import { groupBy, sampleEvenly } from "../utils/lists.ts";
import { Random } from "../utils/random.ts";
import crossValidationTask from "./cross-validation.task.ts";
import type { ClassifierSettings } from "./options.ts";
import { assertFitMemoryAvailable, estimateTrainingSize } from "./pipeline.ts";
import { CLASSIFIERS } from "./registry.ts";
import { getSampleGroup, type Sample } from "./samples.ts";
import { BYTES_PER_SCORE } from "./shared/predictions.ts";
import type { Prediction } from "./shared/types.ts";

/** The approximate throughput of one core for feature selection, fitting and prediction together. */
export const CELLS_PER_MS = 20_000;

interface HeldOutPrediction extends Prediction {
  sample: Sample;
  /** The name of each author id in this sample's fold. */
  authors: string[];
}

/** A single work cannot be held out, since that would leave its author without training data. Nor can a single group. */
export function findSingleWorkAuthors(samples: Sample[]): string[] {
  return groupBy(samples, ({ info }) => info.author)
    .filter((authorSamples) => new Set(authorSamples.map(getSampleGroup)).size === 1)
    .map(([{ info }]) => info.author!);
}

/**
 * Returns the groups of each fold. Each author's groups are assigned round-robin, and a single group to no fold. A group
 * with several authors counts for the one who has the fewest groups, so that no fold removes that author.
 */
export function assignFolds(samples: Sample[], maxFoldCount: number, seed: number): Set<string>[] {
  const groupsByAuthor = collectDistinctValues(
    samples.map(({ info }) => info.author),
    samples.map(getSampleGroup),
  );
  const countGroups = ({ info }: Sample): number => groupsByAuthor.get(info.author!)!.size;
  const representatives = groupBy(samples, getSampleGroup)
    .map((groupSamples) => groupSamples.reduce((a, b) => (countGroups(b) < countGroups(a) ? b : a)))
    .filter((sample) => countGroups(sample) > 1);
  const random = new Random(seed);
  const shuffledGroups = groupBy(representatives, ({ info }) => info.author).flatMap((authorSamples) =>
    random.shuffle(authorSamples.map(getSampleGroup)),
  );
  return groupBy(shuffledGroups.keys(), (index) => index % maxFoldCount).map(
    (indices) => new Set(indices.map((index) => shuffledGroups[index])),
  );
}

/** Predicts the samples of each fold, with feature selection, scaling and fitting on the other samples alone. */
export async function crossValidate(
  job: Job,
  table: FrequencyTable,
  samples: Sample[],
  foldGroups: Set<string>[],
  settings: ClassifierSettings,
  maxSamplesPerFold = Infinity,
): Promise<HeldOutPrediction[]> {
  const size = estimateTrainingSize(table, samples, settings);
  const concurrentFoldCount = Math.min(foldGroups.length, job.engine.threads);
  const fitBytes = concurrentFoldCount * CLASSIFIERS[settings.classifier].estimateBytes(size, 1);
  const resultBytes =
    Math.min(samples.length, maxSamplesPerFold * foldGroups.length) * size.authorCount * BYTES_PER_SCORE;
  assertFitMemoryAvailable(job, size, fitBytes + resultBytes);
  const folds = foldGroups.map((heldOutGroups) => ({
    heldOutGroups,
    testSamples: sampleEvenly(
      samples.filter((sample) => heldOutGroups.has(getSampleGroup(sample))),
      maxSamplesPerFold,
    ),
  }));
  const taskSettings = { ...settings, define: pickMethod(settings).define } as ClassifierSettings;
  const threadResults = await job.run(
    crossValidationTask,
    { table, samples, settings: taskSettings, folds },
    { stage: "cross-validating", itemCount: folds.length, estimatedMs: (folds.length * size.cellCount) / CELLS_PER_MS },
  );
  return threadResults
    .flat()
    .sort((a, b) => a.foldIndex - b.foldIndex)
    .flatMap(({ foldIndex, authors, predictions }) =>
      predictions.map((prediction, i) => ({ ...prediction, sample: folds[foldIndex].testSamples[i], authors })),
    );
}
