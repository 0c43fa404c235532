// Scores the training texts by fits without their work, and by fits without their author. Calibration needs both.
import { getHoldOutGroup } from "../corpus/types.ts";
import type { Job } from "../engine/job.ts";
import type { FrequencyTable } from "../features/types.ts";
import { groupBy } from "../utils/lists.ts";
import type { HeldOutPassage } from "./calibration.ts";
import { assignFolds, crossValidate } from "./cross-validation.ts";
import { canFitAuthors, type FitResult } from "./pipeline.ts";
import { getSampleGroup, type Sample } from "./samples.ts";
import { MIN_OPEN_SET_AUTHORS, rankAuthors } from "./shared/predictions.ts";
import type { HeldOutRow } from "./shared/types.ts";

const WORK_FOLD_COUNT = 10;
const AUTHOR_FOLD_COUNT = 5;
const MAX_SAMPLES_PER_FOLD = 200;

export type PredictedPassage = HeldOutPassage & { predictedId: number };

export interface HeldOutPassages {
  withoutWork: PredictedPassage[];
  /** Empty for fewer than MIN_OPEN_SET_AUTHORS authors. */
  withoutAuthor: HeldOutPassage[];
}

/** Returns the groups of each fold, which are all those of some authors. */
function assignAuthorFolds(samples: Sample[]): Set<string>[] {
  const samplesByAuthor = groupBy(samples, ({ info }) => info.author);
  return groupBy(samplesByAuthor.keys(), (index) => index % AUTHOR_FOLD_COUNT).map(
    (indices) => new Set(indices.flatMap((index) => samplesByAuthor[index].map(getSampleGroup))),
  );
}

/** Uses the fit's closed-form scores if it has them, and cross-validation otherwise. */
export async function predictHeldOutPassages(
  job: Job,
  table: FrequencyTable,
  { pipeline: { authors }, heldOut, trainingData: { samples, settings } }: FitResult,
): Promise<HeldOutPassages> {
  const idsByAuthor = new Map(authors.map((author, authorId) => [author, authorId]));
  const buildPassage = ({ info, wordCount }: Omit<Sample, "rows">, scores: Float64Array): HeldOutPassage => ({
    scores,
    authorId: idsByAuthor.get(info.author!)!,
    work: getHoldOutGroup(info),
    wordCount,
  });
  const isOpenSet = authors.length >= MIN_OPEN_SET_AUTHORS;

  if (heldOut) {
    const infosByRow = new Map(samples.flatMap(({ info, rows }) => rows.map((row) => [row, info])));
    const convertRow = ({ row, scores }: HeldOutRow): HeldOutPassage =>
      buildPassage({ info: infosByRow.get(row)!, wordCount: table.tokenCounts?.[row] ?? 0 }, scores);
    return {
      withoutWork: heldOut.withoutWork.map((row) => ({ ...convertRow(row), predictedId: rankAuthors(row.scores)[0] })),
      withoutAuthor: heldOut.withoutAuthor.map(convertRow),
    };
  }

  const predictFolds = async (folds: Set<string>[], minAuthorCount: number): Promise<PredictedPassage[]> => {
    const fittableFolds = folds.filter((heldOutGroups) => {
      const trainingSamples = samples.filter((sample) => !heldOutGroups.has(getSampleGroup(sample)));
      return canFitAuthors(trainingSamples, minAuthorCount);
    });
    const predictions = await crossValidate(job, table, samples, fittableFolds, settings, MAX_SAMPLES_PER_FOLD);
    return predictions.map(({ sample, scores, ranking }) => ({
      ...buildPassage(sample, scores),
      predictedId: ranking[0],
    }));
  };
  return {
    withoutWork: await predictFolds(assignFolds(samples, WORK_FOLD_COUNT, settings.seed), authors.length),
    withoutAuthor: isOpenSet ? await predictFolds(assignAuthorFolds(samples), MIN_OPEN_SET_AUTHORS - 1) : [],
  };
}
