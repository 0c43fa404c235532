// Trains a model: fits the pipeline, measures its accuracy on held-out works, and calibrates its probabilities.
import type { Job } from "../engine/job.ts";
import type { Tabulable } from "../features/types.ts";
import { resolveOptions } from "../options/options.ts";
import { groupBy, sum } from "../utils/lists.ts";
import { fitCalibration } from "./calibration.ts";
import { computeMedianCoverages } from "./coverage.ts";
import { findSingleWorkAuthors } from "./cross-validation.ts";
import { type PredictedPassage, predictHeldOutPassages } from "./held-out.ts";
import { describeReference } from "./leakage.ts";
import { describeFit } from "./effective-settings.ts";
import { computeAccuracy, type HeldOutAccuracy } from "./metrics.ts";
import type { Model } from "./model.ts";
import { fitOpenSetCalibration } from "./open-set.ts";
import { type ClassifierSettings, fittingOptions } from "./options.ts";
import { fitPipeline, type FitResult, MIN_TRAINING_ROWS, type TrainingData } from "./pipeline.ts";
import { CLASSIFIERS } from "./registry.ts";
import { getSampleGroup, listLabeledSamples } from "./samples.ts";
import { tabulateTrainingTexts } from "./vectorization.ts";

/** All but `model` are absent for a model that was loaded without its training texts. */
export interface RefittableModel {
  model: Model;
  trainingData?: TrainingData;
  baselineTrainingData?: TrainingData | undefined;
}

function computeHeldOutAccuracy(passages: PredictedPassage[], groupColumn: string | undefined): HeldOutAccuracy | null {
  if (passages.length === 0) return null;
  return {
    ...computeAccuracy(
      passages.map(({ authorId, predictedId, work }) => ({ author: authorId, predicted: predictedId, work })),
    ),
    works: new Set(passages.map(({ work }) => work)).size,
    words: Math.round(sum(passages.map(({ wordCount }) => wordCount)) / passages.length) || null,
    ...(groupColumn && { groupBy: groupColumn }),
  };
}

/** Fits Cosine Delta with the defaults of `classifier: "delta"`. Returns undefined if there are too few texts. */
async function fitBaseline(input: Tabulable, settings: ClassifierSettings, job: Job): Promise<FitResult | undefined> {
  const { tokenizer, normalize, replace, groupBy: groupColumn } = settings;
  const baselineSettings = {
    ...settings,
    ...resolveOptions(fittingOptions, { classifier: "delta", tokenizer, normalize, replace, groupBy: groupColumn }),
  };
  const table = await tabulateTrainingTexts(input, baselineSettings, job, {
    keepsAllFeatures: false,
    holdsOutWorks: false,
  });
  const samples = listLabeledSamples(table, job);
  return samples.length < MIN_TRAINING_ROWS ? undefined : fitPipeline(job, table, samples, baselineSettings);
}

export async function trainModel(
  input: Tabulable,
  settings: ClassifierSettings,
  job: Job,
  needsBaseline: boolean,
): Promise<RefittableModel> {
  const usesChunks = CLASSIFIERS[settings.classifier].chunkLength !== undefined;
  const table = await tabulateTrainingTexts(input, settings, job, {
    keepsAllFeatures: !usesChunks,
    holdsOutWorks: true,
  });
  const samples = listLabeledSamples(table, job);
  // The closed form holds out the rows of one author at a time, which is only part of a work with several authors.
  const hasCoauthoredWork = groupBy(samples, getSampleGroup).some((workSamples) =>
    workSamples.some(({ info }) => info.author !== workSamples[0].info.author),
  );
  const fitResult = await fitPipeline(job, table, samples, settings, !hasCoauthoredWork);
  const { pipeline, selection, trainingData } = fitResult;
  const { withoutWork, withoutAuthor } = await predictHeldOutPassages(job, table, fitResult);
  const isChunked = pipeline.chunkLength !== undefined;
  const calibration = fitCalibration(withoutWork, { isChunked, isBounded: table.identity !== undefined });
  const scoreScale = fitResult.heldOut?.scoreScale ?? null;
  const baselineResult = needsBaseline ? await fitBaseline(input, settings, job.withoutNotices()) : undefined;
  const model: Model = {
    kind: "model",
    ...pipeline,
    ...describeReference(table, pipeline.vocabulary),
    heldOut: computeHeldOutAccuracy(withoutWork, table.groupColumn),
    calibration,
    openSet: calibration && fitOpenSetCalibration(withoutWork, withoutAuthor, scoreScale, isChunked),
    singleWorkAuthors: findSingleWorkAuthors(samples),
    medianCoverages: computeMedianCoverages(pipeline.vocabulary, { selection, samples }),
    baseline: baselineResult?.pipeline ?? null,
  };
  job.reportSettings(describeFit(table, settings));
  return { model, trainingData, baselineTrainingData: baselineResult?.trainingData };
}
