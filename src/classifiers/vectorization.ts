// Converts corpora to the feature counts that a classifier is trained on or applied to.
import { decodeUtf8 } from "#platform";
import { getFormatByName, normalizeKey } from "../corpus/names.ts";
import { openReusableCorpus, openCorpus } from "../corpus/sources/open.ts";
import type { CorpusSettings } from "../corpus/options.ts";
import type { Source } from "../corpus/types.ts";
import type { Job } from "../engine/job.ts";
import { parseFeatures } from "../features/blocks.ts";
import { isFrequencyTable, tabulate } from "../features/tables/tabulate.ts";
import type { BlockSpec, FrequencyTable, SelectedBlock, Selection, StringTable, Tabulable } from "../features/types.ts";
import { countWithVocabulary } from "../features/tables/vocabulary.ts";
import { addCaseVariants } from "../features/word-lists.ts";
import { hasInferredLabels } from "../features/works/scoring.ts";
import { findSketchBlock } from "../features/works/sketches.ts";
import { InputError } from "../utils/errors.ts";
import { formatBytes, formatCount, formatInteger } from "../utils/format.ts";
import { sum } from "../utils/lists.ts";
import type { ClassifierSettings } from "./options.ts";
import { formatFeatureBlocks, type PipelineFields } from "./pipeline.ts";
import { CLASSIFIERS } from "./registry.ts";
import { excludeWordlessSamples, listSamples, type Sample } from "./samples.ts";

/** Texts, counted in the features of a fitted pipeline. */
export interface VectorizedTexts {
  table: FrequencyTable;
  selection: Selection;
  samples: Sample[];
}

/** A block's peak memory per byte of text that is split into chunks, as measured on novels. */
const MEMORY_PER_TEXT_BYTE: Record<BlockSpec["kind"], number> = {
  chars: 5,
  shapes: 1,
  words: 3,
  collocations: 4,
  surface: 0,
};

/** Returns an input that can be counted several times with different features, even if it is a pipe. */
export async function openReusableInput(input: Tabulable, settings: CorpusSettings, job: Job): Promise<Tabulable> {
  return isFrequencyTable(input) ? input : openReusableCorpus(input, settings, job);
}

/** The estimate is low, so that markup and images never make a job fail the memory check. */
function estimateTextBytes(source: Source): number {
  const format = getFormatByName(source.file);
  return format === "text" ? source.size : format === "pdf" ? 0 : source.size / 4;
}

/** A table of chunks is many times larger than its texts, so the memory is checked before they are read. */
async function assertChunksFitInMemory(
  input: Tabulable,
  features: string,
  settings: CorpusSettings,
  job: Job,
): Promise<void> {
  const corpus = isFrequencyTable(input) ? input : await openCorpus(input, settings, job);
  if (corpus.kind !== "texts") return;
  const textBytes = sum(corpus.sources.map(estimateTextBytes));
  job.assertMemoryAvailable(
    textBytes * sum(parseFeatures(features).map(({ kind }) => MEMORY_PER_TEXT_BYTE[kind])),
    `Ridge on ${formatBytes(textBytes)} of text`,
    'Use less text, fewer `features`, or `classifier: "centroid"`.',
  );
}

/** Counts texts with the classifier's defaults. Set `keepsAllFeatures` if each fold will rank the features itself. */
export async function tabulateTrainingTexts(
  input: Tabulable,
  settings: ClassifierSettings,
  job: Job,
  { keepsAllFeatures, holdsOutWorks }: { keepsAllFeatures: boolean; holdsOutWorks: boolean },
): Promise<FrequencyTable> {
  const { defaultTokenization, defaultMfw, chunkLength } = CLASSIFIERS[settings.classifier];
  const tokenization = settings.features === undefined ? defaultTokenization : undefined;
  const features = settings.features ?? "words";
  if (chunkLength) await assertChunksFitInMemory(input, tokenization?.features ?? features, settings, job);
  const isSegmented = settings.segment !== undefined;
  // Punctuation tokens would count toward `segment`, so the boundaries would differ from other commands'.
  const keep = isSegmented ? settings.keep : [...new Set([...(settings.keep ?? []), ...(tokenization?.keep ?? [])])];
  // The caller did not ask to keep case, and so expects "he" to remove "He".
  const stopwords = settings.stopwords && !settings.keepCase ? addCaseVariants(settings.stopwords) : settings.stopwords;
  return tabulate(input, { ...settings, features }, job, {
    textOverrides: tokenization && { ...tokenization, keep, stopwords },
    maxMfw: keepsAllFeatures ? undefined : (settings.mfw ?? defaultMfw),
    chunkLength: isSegmented ? undefined : chunkLength,
    scoring: { holdsOutWorks, hasCandidates: true },
  });
}

/**
 * A table that was truncated at some rank has no counts for rarer features. Throws if it lacks most selected features.
 */
function checkTruncation({ blocks, widths: [featureCount] }: Selection, job: Job): void {
  const presentCount = sum(
    blocks.map((block) => block.columnMap.reduce((count, column) => count + Number(column >= 0), 0)),
  );
  const isTruncated = ({ rows, totals }: SelectedBlock): boolean =>
    totals !== null && sum(rows.values) < 0.999 * sum(totals);
  if (presentCount === featureCount || !blocks.some(isTruncated)) return;
  const problem = `The table of unknown texts is truncated, and lacks ${formatInteger(featureCount - presentCount)} of the ${formatCount(featureCount, "known feature")}`;
  const hint = "Pass the texts, count them with a larger `mfw`, or fit with a smaller one.";
  if (2 * presentCount < featureCount) throw new InputError(`${problem}. ${hint}`);
  job.emitNotice(`${problem}, which count as 0. ${hint}`);
}

/** Whether any feature has a letter or a digit, which is false only in a study of punctuation. */
function hasAnyWord({ bytes }: StringTable): boolean {
  const text = decodeUtf8(bytes, 0, bytes.length);
  return /[a-z\d]/i.test(text) || /[\p{L}\p{N}]/u.test(text);
}

/**
 * Counts texts in the features of `pipeline`. A label that matches a training author gets that author's spelling. Any
 * other label is dropped if it was only inferred from a path, as in `disputed_49`.
 */
export async function vectorizeTexts(
  input: Tabulable,
  { vocabulary, chunkLength, authors }: PipelineFields,
  settings: ClassifierSettings,
  job: Job,
): Promise<VectorizedTexts> {
  const { features: _features, ...readSettings } = settings;
  if (chunkLength) await assertChunksFitInMemory(input, formatFeatureBlocks(vocabulary), settings, job);
  const { table, selection } = await countWithVocabulary(input, vocabulary, readSettings, job, {
    chunkLength: settings.segment === undefined ? chunkLength : undefined,
  });
  checkTruncation(selection, job);

  const { featureNames } = vocabulary.blocks[findSketchBlock(vocabulary.blocks)];
  const samples = hasAnyWord(featureNames)
    ? excludeWordlessSamples(table, listSamples(table), job)
    : listSamples(table);
  if (samples.every(({ info }) => info.author === null)) return { table, selection, samples };
  const authorsByKey = new Map(authors.map((author) => [normalizeKey(author), author]));
  const isInferred = hasInferredLabels(table);
  for (const sample of samples) {
    const { author } = sample.info;
    const trainingAuthor = author && authorsByKey.get(normalizeKey(author));
    sample.info = { ...sample.info, author: trainingAuthor ?? (isInferred ? null : author) };
  }
  return { table, selection, samples };
}
