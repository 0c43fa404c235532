// The two evaluation schemes: cross-validation, and a fixed split into a training and a test corpus.
import { assignFolds, findSingleWorkAuthors } from "../../classifiers/cross-validation.ts";
import { describeReference, findOwnGroups } from "../../classifiers/leakage.ts";
import type { ClassifierSettings } from "../../classifiers/options.ts";
import { estimateTrainingSize, inferChunkLength, listTableRows } from "../../classifiers/pipeline.ts";
import { CLASSIFIERS } from "../../classifiers/registry.ts";
import { getDocumentIndex, getSampleGroup, type Sample } from "../../classifiers/samples.ts";
import type { Split } from "../../classifiers/sweep.ts";
import { appendTestRows, unionSelections } from "../../classifiers/test-rows.ts";
import { vectorizeTexts } from "../../classifiers/vectorization.ts";
import { MAX_LISTED_NAMES } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { selectColumns } from "../../features/select.ts";
import { buildVocabulary } from "../../features/tables/vocabulary.ts";
import type { FrequencyTable, Selection, Tabulable } from "../../features/types.ts";
import { checkLargestGroups } from "../../features/works/groups.ts";
import { findRedundantCopies } from "../../features/works/scoring.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount, formatList } from "../../utils/format.ts";
import { groupBy } from "../../utils/lists.ts";
import { DEFAULT_FOLD_COUNT } from "./options.ts";

interface SchemePlan {
  scheme: string;
  /** It has the rows of all samples. */
  table: FrequencyTable;
  splits: Split[];
}

/** `series` are the settings that will be fitted on `table`. */
export function planCrossValidation(
  table: FrequencyTable,
  samples: Sample[],
  series: ClassifierSettings[],
  foldCount: number | "works" = DEFAULT_FOLD_COUNT,
  job: Job,
): SchemePlan {
  const folds = assignFolds(samples, foldCount === "works" ? samples.length : foldCount, series[0].seed);
  if (folds.length === 0) {
    throw new InputError(
      "No author has two works, so none can be held out. Add works, pass a test corpus, or name the works in `metadata`.",
    );
  }
  const groupNoun = table.groupColumn ?? "work";
  const singleWorkAuthors = findSingleWorkAuthors(samples);
  if (singleWorkAuthors.length > 0) {
    job.emitNotice(
      `Only one ${groupNoun} is known by ${formatList(singleWorkAuthors, "and", MAX_LISTED_NAMES)}, so it is used for training but not tested.`,
    );
  }
  for (const [settings] of groupBy(series, ({ classifier }) => classifier)) {
    const { columnCount } = estimateTrainingSize(table, samples, settings);
    job.emitNotice(
      `Using up to ${formatCount(columnCount, "feature")} for ${settings.classifier}, selected in each fold.`,
    );
  }
  return {
    scheme: folds.every(({ size }) => size === 1) ? `leave-one-${groupNoun}-out` : `${folds.length}-fold`,
    table,
    splits: folds.map((heldOutGroups) => ({
      trainingSamples: samples.filter((sample) => !heldOutGroups.has(getSampleGroup(sample))),
      testSamples: samples.filter((sample) => heldOutGroups.has(getSampleGroup(sample))),
    })),
  };
}

/** Returns the columns that any of `series` selects from `samples`. */
function selectAllFeatures(
  table: FrequencyTable,
  samples: Sample[],
  series: ClassifierSettings[],
  job: Job,
): Selection {
  const rowIndices = listTableRows(samples);
  const getMfw = ({ mfw, classifier }: ClassifierSettings): number => mfw ?? CLASSIFIERS[classifier].defaultMfw;
  const distinctSeries = groupBy(series, (settings) => `${settings.skip} ${settings.culling} ${getMfw(settings)}`);
  return unionSelections(
    distinctSeries.map(([settings]) => selectColumns(table, settings, [getMfw(settings)], job, { rowIndices })),
  );
}

export async function planFixedSplit(
  table: FrequencyTable,
  trainingSamples: Sample[],
  testInput: Tabulable,
  series: ClassifierSettings[],
  job: Job,
): Promise<SchemePlan> {
  const [settings] = series;
  const selection = selectAllFeatures(table, trainingSamples, series, job);
  const vocabulary = buildVocabulary(table, selection);
  const authors = [...new Set(trainingSamples.map(({ info }) => info.author!))].sort();
  const chunkLength = inferChunkLength(table, CLASSIFIERS[settings.classifier].chunkLength);
  const vectorizedTexts = await vectorizeTexts(testInput, { vocabulary, authors, chunkLength }, settings, job);
  const { table: testTable, samples } = vectorizedTexts;
  const knownAuthors = new Set<string | null>(authors);
  const labeledSamples = samples.filter(({ info }) => knownAuthors.has(info.author));
  const ownGroups = await findOwnGroups(testTable, describeReference(table, vocabulary), vocabulary, settings, job);
  const unseenSamples = labeledSamples.filter((sample) => ownGroups[getDocumentIndex(testTable, sample)].length === 0);
  if (unseenSamples.length < labeledSamples.length) checkLargestGroups(table, job.withoutNotices());
  const copyIndices = findRedundantCopies(testTable);
  const testSamples = unseenSamples.filter((sample) => !copyIndices.has(getDocumentIndex(testTable, sample)));
  const { groupColumn } = table;
  if (testSamples.length === 0) {
    throw new InputError(
      labeledSamples.length === 0
        ? "No test text is labeled with a known author, so accuracy cannot be computed. Use burrows attribute."
        : groupColumn
          ? `Every test text shares its ${groupColumn} with a training text, which would inflate accuracy. To accept that, set \`groupBy: "work"\`.`
          : "Every test text belongs to a work in the training corpus. Omit the test corpus to run cross-validation.",
    );
  }
  const unlabeledCount = samples.length - labeledSamples.length;
  const leakedCount = labeledSamples.length - unseenSamples.length;
  const copyCount = unseenSamples.length - testSamples.length;
  if (unlabeledCount > 0)
    job.emitNotice(`Excluded ${formatCount(unlabeledCount, "test text")} without a known author.`);
  if (leakedCount > 0)
    job.emitNotice(
      `Excluded ${formatCount(leakedCount, "test text")} from ${groupColumn ? `${groupColumn} groups` : "works"} in the training corpus.`,
    );
  if (copyCount > 0) job.emitNotice(`Excluded ${formatCount(copyCount, "copy", "copies")} of other test texts.`);
  const offsetRows = (sample: Sample): Sample => ({
    ...sample,
    rows: sample.rows.map((row) => table.texts.length + row),
  });
  return {
    scheme: "fixed split",
    table: appendTestRows(table, selection, testTable, vectorizedTexts.selection),
    splits: [{ trainingSamples, testSamples: testSamples.map(offsetRows) }],
  };
}
