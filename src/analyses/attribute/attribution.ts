// Applies a model to unknown texts.
import { computeProbabilities } from "../../classifiers/calibration.ts";
import { findOutOfDistributionSamples } from "../../classifiers/coverage.ts";
import { findOwnGroups } from "../../classifiers/leakage.ts";
import { buildClassificationReport, MAX_SCORED_AUTHORS } from "../../classifiers/metrics.ts";
import { listModelWarnings, type Model } from "../../classifiers/model.ts";
import { computeNoneProbability } from "../../classifiers/open-set.ts";
import {
  type FittedPipeline,
  formatFeatureBlocks,
  predictSamples,
  type TrainingData,
} from "../../classifiers/pipeline.ts";
import { predictByRefits } from "../../classifiers/refit.task.ts";
import { formatSampleNames, getDocumentIndex, type Sample } from "../../classifiers/samples.ts";
import { BYTES_PER_SCORE } from "../../classifiers/shared/predictions.ts";
import type { Contribution, Prediction } from "../../classifiers/shared/types.ts";
import type { RefittableModel } from "../../classifiers/training.ts";
import { type VectorizedTexts, vectorizeTexts } from "../../classifiers/vectorization.ts";
import type { Job } from "../../engine/job.ts";
import { getFeaturePrefix } from "../../features/blocks.ts";
import type { Tabulable, Vocabulary } from "../../features/types.ts";
import { getBlockWidths, getVocabularyNames } from "../../features/tables/vocabulary.ts";
import { findRedundantCopies } from "../../features/works/scoring.ts";
import { formatCount } from "../../utils/format.ts";
import { groupBy } from "../../utils/lists.ts";
import { listFeatureDispersions } from "./dispersion.ts";
import type { AttributeSettings } from "./options.ts";
import type { AttributeResult, Attribution, FeatureContribution } from "./types.ts";
import { findDepletedSamples, listSampleWarnings } from "./warnings.ts";

/** The approximate size of a candidate or a feature contribution in the result. */
const BYTES_PER_LIST_ENTRY = 150;

/** For each unknown text that belongs to the training data, by name: the groups that contain its work. */
type OwnGroups = ReadonlyMap<string, string[]>;

function describeContributions(vocabulary: Vocabulary, contributions: Contribution[]): FeatureContribution[] {
  const { blocks } = vocabulary;
  let columnCount = 0;
  const blockEnds = getBlockWidths(vocabulary).map((width) => (columnCount += width));
  const columns = contributions.map(({ column }) => column);
  const featureNames = getVocabularyNames(vocabulary, columns);
  return contributions.map(({ column, weight, isAboveBaseline }, index) => {
    const { spec } = blocks[blockEnds.findIndex((blockEnd) => column < blockEnd)];
    return {
      feature: featureNames[index].slice(getFeaturePrefix(spec, blocks.length).length),
      block: spec.name,
      use: isAboveBaseline ? "more" : "less",
      weight,
    };
  });
}

function buildAttribution(
  model: Model,
  { info, wordCount }: Sample,
  { scores, ranking, topContributions }: Prediction,
  isReliable: boolean,
  { top: maxCandidateCount, nonePrior }: AttributeSettings,
): Attribution {
  const [calibration, openSet] = isReliable ? [model.calibration, model.openSet] : [null, null];
  const probabilities = calibration && computeProbabilities(calibration, scores, wordCount);
  const candidates = Array.from(ranking.subarray(0, maxCandidateCount), (authorId) => ({
    author: model.authors[authorId],
    score: scores[authorId],
    probability: probabilities?.[authorId] ?? null,
  }));
  return {
    ...info,
    predicted: candidates[0].author,
    probability: candidates[0].probability,
    margin: Math.max(0, scores[ranking[0]] - scores[ranking[1]]),
    candidates,
    deciding: describeContributions(model.vocabulary, topContributions),
    noneProbability: openSet && computeNoneProbability(openSet, scores, wordCount, nonePrior),
  };
}

/**
 * Predicts each sample by a refit without its own groups and no others, so that no result depends on the other
 * samples. `leakedSamples` are those for which no such refit is possible.
 */
async function predictWithoutLeakage(
  job: Job,
  [pipeline, trainingData]: [FittedPipeline, TrainingData | undefined],
  { selection, samples }: VectorizedTexts,
  ownGroupsByName: OwnGroups,
  contributionCount = 0,
): Promise<{ predictions: Map<Sample, Prediction>; leakedSamples: Set<Sample> }> {
  const samplesInTraining = samples.filter(({ info }) => ownGroupsByName.has(info.name));
  const refits = groupBy(samplesInTraining, ({ info }) => ownGroupsByName.get(info.name)!.join("\0")).map(
    (testSamples) => ({ testSamples, excludedGroups: ownGroupsByName.get(testSamples[0].info.name)! }),
  );
  const refitResults = trainingData
    ? await predictByRefits(job, { trainingData, testSelection: selection, contributionCount, refits })
    : [];
  const predictions = new Map<Sample, Prediction>();
  const addPredictions = (testSamples: Sample[], results: Prediction[] = []): void =>
    results.forEach((prediction, index) => predictions.set(testSamples[index], prediction));
  refitResults.forEach((results, index) => addPredictions(refits[index].testSamples, results));
  const leakedSamples = new Set(samplesInTraining.filter((sample) => !predictions.has(sample)));
  const otherSamples = samples.filter((sample) => !predictions.has(sample));
  if (otherSamples.length > 0)
    addPredictions(otherSamples, await predictSamples(job, pipeline, selection, otherSamples, contributionCount));
  return { predictions, leakedSamples };
}

async function addBaselinePredictions(
  attributions: Attribution[],
  { model: { vocabulary, baseline }, baselineTrainingData }: RefittableModel,
  unknownInput: Tabulable,
  ownGroupsByName: OwnGroups,
  settings: AttributeSettings,
  job: Job,
): Promise<void> {
  if (!baseline) return;
  if (settings.segment && vocabulary.tokenization?.keep?.some((name) => name !== "typography"))
    return job.emitNotice("Cosine Delta is omitted, since its tokens would give different segments for `segment`.");
  const vectorizedTexts = await vectorizeTexts(unknownInput, baseline, settings, job.withoutNotices());
  const { predictions } = await predictWithoutLeakage(
    job,
    [baseline, baselineTrainingData],
    vectorizedTexts,
    ownGroupsByName,
  );
  const authorIdsByName = new Map(predictions.entries().map(([{ info }, { ranking }]) => [info.name, ranking[0]]));
  for (const attribution of attributions)
    attribution.cosineDelta = baseline.authors[authorIdsByName.get(attribution.name) ?? -1];
}

export async function applyModel(
  refittableModel: RefittableModel,
  unknownInput: Tabulable,
  settings: AttributeSettings,
  job: Job,
): Promise<AttributeResult> {
  const { model, trainingData } = refittableModel;
  const { classifier, authors, vocabulary, heldOut } = model;
  const vectorizedTexts = await vectorizeTexts(unknownInput, model, settings, job);
  const { table, samples } = vectorizedTexts;
  const listEntryCount = Math.min(settings.top, authors.length) + settings.deciding;
  job.assertMemoryAvailable(
    samples.length * (BYTES_PER_SCORE * authors.length + BYTES_PER_LIST_ENTRY * listEntryCount),
    `Attributing ${formatCount(samples.length, "text")} among ${formatCount(authors.length, "author")}`,
    "Pass fewer texts at a time, or use a smaller `top` or `deciding`.",
  );
  const groupsByDocument = await findOwnGroups(table, model, vocabulary, settings, job);
  const getOwnGroups = (sample: Sample): string[] => groupsByDocument[getDocumentIndex(table, sample)];
  const samplesInTraining = samples.filter((sample) => getOwnGroups(sample).length > 0);
  const ownGroupsByName = new Map(samplesInTraining.map((sample) => [sample.info.name, getOwnGroups(sample)]));
  const { predictions, leakedSamples } = await predictWithoutLeakage(
    job,
    [model, trainingData],
    vectorizedTexts,
    ownGroupsByName,
    settings.deciding,
  );
  const refittedSamples = samplesInTraining.filter((sample) => !leakedSamples.has(sample));
  if (refittedSamples.length > 0)
    job.emitNotice(
      `To prevent leakage, attributed by a refit without the text's own ${model.documents?.groupColumn ?? "work"}: ${formatSampleNames(refittedSamples)}.`,
    );

  const outOfDistributionSamples = findOutOfDistributionSamples(vocabulary, model.medianCoverages, vectorizedTexts);
  const depletedSamples = findDepletedSamples(refittableModel, refittedSamples, getOwnGroups);
  const unreliableSamples = { leakedSamples, outOfDistributionSamples, depletedSamples };
  const attributions = samples.map((sample) => {
    const isUnreliable = Object.values(unreliableSamples).some((sampleSet) => sampleSet.has(sample));
    return buildAttribution(model, sample, predictions.get(sample)!, !isUnreliable, settings);
  });
  if (settings.secondOpinion)
    await addBaselinePredictions(attributions, refittableModel, unknownInput, ownGroupsByName, settings, job);

  const contributions = samples.map((sample) => predictions.get(sample)!.topContributions);
  const knownAuthors = new Set<string | null>(authors);
  const copyIndices = findRedundantCopies(table);
  const outcomes = attributions.filter(
    (attribution, index): attribution is Attribution & { author: string } =>
      knownAuthors.has(attribution.author) &&
      !leakedSamples.has(samples[index]) &&
      !copyIndices.has(getDocumentIndex(table, samples[index])),
  );
  const isScored = outcomes.length > 0 && authors.length <= MAX_SCORED_AUTHORS;
  if (outcomes.length > 0 && !isScored)
    job.emitNotice(`Accuracy is not computed for more than ${formatCount(MAX_SCORED_AUTHORS, "author")}.`);
  return {
    classifier,
    features: formatFeatureBlocks(vocabulary),
    authors,
    texts: attributions,
    heldOut,
    scorecard: isScored ? buildClassificationReport(authors, outcomes) : null,
    caveats: [...listModelWarnings(model), ...listSampleWarnings(refittableModel, samples, unreliableSamples)],
    dispersions: trainingData ? listFeatureDispersions(trainingData, attributions, contributions) : [],
    nonePrior: settings.nonePrior,
  };
}
