// Feature selection followed by a classifier: fitted on some samples of a table, then applied to other texts.
import { encodeLabels } from "../clustering/labels.ts";
import { getHoldOutGroup } from "../corpus/types.ts";
import type { Job } from "../engine/job.ts";
import { formatFeatures } from "../features/blocks.ts";
import { resolveMfwSizes } from "../features/column-order.ts";
import { selectColumns } from "../features/select.ts";
import type { FrequencyTable, Selection, Vocabulary } from "../features/types.ts";
import { buildVocabulary } from "../features/tables/vocabulary.ts";
import { formatCount } from "../utils/format.ts";
import { sum } from "../utils/lists.ts";
import type { ClassifierSettings } from "./options.ts";
import { type ClassifierName, CLASSIFIERS, type ClassifierStates } from "./registry.ts";
import { getSampleGroup, type Sample } from "./samples.ts";
import { selectTableRows } from "./shared/rows.ts";
import type {
  HeldOutRow,
  HeldOutScores,
  LabeledRows,
  Prediction,
  TestSet,
  TrainingSet,
  TrainingSize,
} from "./shared/types.ts";

/** z-scores need three rows. */
export const MIN_TRAINING_ROWS = 3;

/** The fields that do not depend on the classifier. */
export interface PipelineFields {
  /** Sorted. An author's index is the author id. */
  authors: string[];
  vocabulary: Vocabulary;
  /** If set, long texts are split into chunks of about this many words. */
  chunkLength?: number | undefined;
}

/** A union that is discriminated by `classifier`. */
export type FittedPipeline<Names extends ClassifierName = ClassifierName> = {
  [Name in Names]: PipelineFields & { classifier: Name; state: ClassifierStates[Name] };
}[Names];

/** What a pipeline was fitted on, from which it can be fitted again. It is plain data. */
export interface TrainingData {
  samples: Sample[];
  features: SelectedFeatures & Pick<PipelineFields, "chunkLength">;
  settings: ClassifierSettings;
  size: TrainingSize;
}

export interface FitResult {
  pipeline: FittedPipeline;
  /** The selected columns of the table. */
  selection: Selection;
  /** Each `row` is a row of the table. */
  heldOut: HeldOutScores | undefined;
  trainingData: TrainingData;
}

/** Returns the blocks in the syntax of the option `features`. */
export function formatFeatureBlocks(source: Vocabulary | FrequencyTable): string {
  return formatFeatures(source.blocks.map((block) => block.spec));
}

export function listTableRows(samples: Sample[]): number[] {
  return samples.flatMap(({ rows }) => rows);
}

/** Whether `samples` have at least `authorCount` authors and MIN_TRAINING_ROWS rows. */
export function canFitAuthors(samples: Sample[], authorCount: number): boolean {
  const authors = new Set(samples.map(({ info }) => info.author));
  return authors.size >= authorCount && listTableRows(samples).length >= MIN_TRAINING_ROWS;
}

/** Test texts must be chunked like the training texts, which in a table or an index may not be chunked at all. */
export function inferChunkLength(table: FrequencyTable, defaultLength: number | undefined): number | undefined {
  if (!defaultLength || !table.tokenization) return undefined;
  return (
    table.tokenization.segment ??
    (table.tokenCounts!.every((length) => length < 1.5 * defaultLength) ? defaultLength : undefined)
  );
}

export function estimateTrainingSize(
  table: FrequencyTable,
  samples: Sample[],
  settings: ClassifierSettings,
): TrainingSize {
  const { blocks } = table;
  const [mfw] = resolveMfwSizes(table, settings, [settings.mfw ?? CLASSIFIERS[settings.classifier].defaultMfw]);
  const rowCount = sum(samples.map(({ rows }) => rows.length));
  const columnCounts = blocks.map(({ spec, rows }) => Math.min(rows.width, spec.size ?? mfw));
  return {
    rowCount,
    columnCount: sum(columnCounts),
    cellCount: sum(blocks.map(({ rows }, i) => Math.min(rows.columns.length, rowCount * columnCounts[i]))),
    blockCount: blocks.length,
    workCount: new Set(samples.map(getSampleGroup)).size,
    authorCount: new Set(samples.map(({ info }) => info.author)).size,
  };
}

export function assertFitMemoryAvailable(job: Job, { rowCount, authorCount }: TrainingSize, byteCount: number): void {
  const operationLabel = `Fitting ${formatCount(rowCount, "passage")} by ${formatCount(authorCount, "author")}`;
  job.assertMemoryAvailable(byteCount, operationLabel, "Use a smaller `mfw`, or fewer `features` or `threads`.");
}

type SelectedFeatures = Pick<TrainingSet, "selection" | "vocabulary">;

/** Ranks and selects columns from `samples` alone. Throws a LimitError if a fit on them would exceed the memory. */
function selectFeatures(
  job: Job,
  table: FrequencyTable,
  samples: Sample[],
  settings: ClassifierSettings,
): SelectedFeatures {
  const classifier = CLASSIFIERS[settings.classifier];
  const size = estimateTrainingSize(table, samples, settings);
  assertFitMemoryAvailable(job, size, classifier.estimateBytes(size, job.engine.threads));
  const tableRows = listTableRows(samples);
  const selection = selectColumns(table, settings, [settings.mfw ?? classifier.defaultMfw], job, {
    rowIndices: tableRows.length < table.texts.length ? tableRows : undefined,
  });
  return { selection, vocabulary: buildVocabulary(table, selection) };
}

/** `authors` has the name of each author id. */
export function buildLabeledRows(
  samples: Sample[],
  selection: Selection,
): { labeledRows: LabeledRows; authors: string[] } {
  const authors = [...new Set(samples.map(({ info }) => info.author!))].sort();
  const idsByAuthor = new Map(authors.map((author, authorId) => [author, authorId]));
  const rowInfos = samples.flatMap(({ info, rows }) => rows.map(() => info));
  const labeledRows = {
    selection: selectTableRows(selection, Uint32Array.from(listTableRows(samples))),
    authorCount: authors.length,
    authorIds: Uint32Array.from(rowInfos, ({ author }) => idsByAuthor.get(author!)!),
    workIds: encodeLabels(rowInfos.map(getHoldOutGroup)),
  };
  return { labeledRows, authors };
}

export function buildTestSet(samples: Sample[], selection: Selection): TestSet {
  const rowStarts = new Uint32Array(samples.length + 1);
  samples.forEach(({ rows }, i) => (rowStarts[i + 1] = rowStarts[i] + rows.length));
  return { selection: selectTableRows(selection, Uint32Array.from(listTableRows(samples))), rowStarts };
}

export async function fitClassifier<Name extends ClassifierName>(
  job: Job,
  samples: Sample[],
  features: TrainingData["features"],
  settings: ClassifierSettings & { classifier: Name },
  needsHeldOutRows: boolean,
): Promise<{ pipeline: FittedPipeline<Name>; heldOut: HeldOutScores | undefined }> {
  const classifier: Name = settings.classifier;
  const { vocabulary, chunkLength } = features;
  const { labeledRows, authors } = buildLabeledRows(samples, features.selection);
  const trainingSet = { ...labeledRows, vocabulary };
  const { state, heldOut } = await CLASSIFIERS[classifier].fit(job, trainingSet, settings, needsHeldOutRows);
  return { pipeline: { classifier, authors, vocabulary, chunkLength, state }, heldOut };
}

/** Selects the features and fits the classifier, both from `samples` alone. */
export async function fitPipeline(
  job: Job,
  table: FrequencyTable,
  samples: Sample[],
  settings: ClassifierSettings,
  needsHeldOutRows = false,
): Promise<FitResult> {
  const features = {
    ...selectFeatures(job, table, samples, settings),
    chunkLength: inferChunkLength(table, CLASSIFIERS[settings.classifier].chunkLength),
  };
  const { pipeline, heldOut } = await fitClassifier(job, samples, features, settings, needsHeldOutRows);
  const tableRows = listTableRows(samples);
  const mapToTable = (rows: HeldOutRow[]): HeldOutRow[] =>
    rows.map(({ row, scores }) => ({ row: tableRows[row], scores }));
  return {
    pipeline,
    selection: features.selection,
    heldOut: heldOut && {
      ...heldOut,
      withoutWork: mapToTable(heldOut.withoutWork),
      withoutAuthor: mapToTable(heldOut.withoutAuthor),
    },
    trainingData: { samples, features, settings, size: estimateTrainingSize(table, samples, settings) },
  };
}

/** `selection` must map the table of `samples` to the columns of the pipeline's vocabulary. */
export function predictSamples<Name extends ClassifierName>(
  job: Job,
  pipeline: FittedPipeline<Name>,
  selection: Selection,
  samples: Sample[],
  contributionCount = 0,
): Promise<Prediction[]> {
  const classifier = CLASSIFIERS[pipeline.classifier];
  return classifier.predict(job, pipeline.state, buildTestSet(samples, selection), contributionCount);
}

/** Fits on some samples of a table only to predict others. `authors` has the name of each author id. */
export async function fitAndPredict<Name extends ClassifierName>(
  job: Job,
  table: FrequencyTable,
  trainingSamples: Sample[],
  testSamples: Sample[],
  settings: ClassifierSettings & { classifier: Name },
): Promise<{ authors: string[]; predictions: Prediction[] }> {
  const name: Name = settings.classifier;
  const classifier = CLASSIFIERS[name];
  const features = selectFeatures(job, table, trainingSamples, settings);
  const { labeledRows, authors } = buildLabeledRows(trainingSamples, features.selection);
  const trainingSet = { ...labeledRows, vocabulary: features.vocabulary };
  const testSet = buildTestSet(testSamples, features.selection);
  if (classifier.fitPredict && testSet.selection.textCount <= trainingSet.selection.textCount)
    return { authors, predictions: await classifier.fitPredict(job, trainingSet, testSet, settings) };
  const { state } = await classifier.fit(job, trainingSet, settings, false);
  return { authors, predictions: await classifier.predict(job, state, testSet, 0) };
}
