import { labelTexts } from "../../corpus/labels/assign.ts";
import type { GroupSettings } from "../../corpus/work-options.ts";
import { openCorpus } from "../../corpus/sources/open.ts";
import { LabelSource, type TextInfo } from "../../corpus/types.ts";
import { formatNames, validateDocuments } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { mentionOption } from "../../options/options.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { type CountingOptions, countSources, type RawCounts } from "../counting/count-sources.ts";
import type { TableSettings } from "../options.ts";
import { pickTokenization } from "../token-rules.ts";
import type { BlockSpec, FrequencyTable, Tabulable, Tokenization } from "../types.ts";
import { reportUnmatchableEntries } from "../unmatchable-entries.ts";
import { identifyRows, identifyTexts } from "../works/identity.ts";
import { findRedundantCopies, prepareForScoring, type Scoring } from "../works/scoring.ts";
import { packSketches } from "../works/sketches.ts";
import { getDocumentLengths, selectIdentity } from "../works/subset.ts";
import { selectDocuments } from "./where.ts";

/** The selection settings that determine how many features a table needs. In a sweep, some are lists. */
interface PlannedSelection {
  skip?: number | readonly number[] | undefined;
  culling?: number | readonly number[] | undefined;
  words?: readonly string[] | undefined;
  stopwords?: readonly string[] | undefined;
  where?: readonly string[] | undefined;
}

export interface TabulateOptions extends CountingOptions {
  /** The largest `mfw` that will be selected. Without it every feature is kept, which ranking within a fold needs. */
  maxMfw?: number | undefined;
  /** Overrides the settings if the corpus is texts, but not if it is a table or an index. */
  textOverrides?: Partial<Tokenization> | undefined;
  /** The settings that come from known texts, which an index must match even if they are the defaults. */
  requiredKeys?: readonly (keyof Tokenization)[];
  /** Set by an analysis that scores or trains on the labels, for which copies are excluded. */
  scoring?: Scoring | undefined;
}

/** A text is tiny if it has fewer words than this, and less than TINY_FRACTION of the upper quartile's. */
const MIN_RELIABLE_LENGTH = 2000;
const TINY_FRACTION = 0.1;

const LABEL_SOURCE_DESCRIPTIONS: Record<LabelSource, string> = {
  [LabelSource.Metadata]: "metadata",
  [LabelSource.NamePattern]: "the name pattern",
  [LabelSource.TeiHeader]: "TEI headers",
  [LabelSource.TextRow]: "the rows",
  [LabelSource.DocumentHeader]: "document headers",
  [LabelSource.FrequencyTable]: "the table",
  [LabelSource.Caller]: "the labels given",
  [LabelSource.FileName]: "file names",
  [LabelSource.Directory]: "directories",
};

export function isFrequencyTable(input: unknown): input is FrequencyTable {
  return (input as FrequencyTable | null)?.kind === "frequency-table";
}

function getRequiredFeatureCount(
  spec: BlockSpec,
  maxMfw: number | undefined,
  { skip = 0, culling = 0, words, stopwords, where }: PlannedSelection,
): number {
  const isFiltered = words !== undefined || stopwords !== undefined || [culling].flat().some((percent) => percent > 0);
  return maxMfw === undefined || isFiltered || where ? Infinity : (spec.size ?? maxMfw) + Math.max(...[skip].flat());
}

/** Returns a summary such as "75 texts, 25 authors (from file names), 11,769,990 words, 75 works". */
export function describeCorpus(
  texts: readonly TextInfo[],
  labelSources: readonly LabelSource[],
  tokenCount: number | null,
  keep: readonly string[] = [],
): string {
  const authorCount = new Set(texts.map(({ author }) => author).filter((author) => author !== null)).size;
  const sourceList = formatList(labelSources.map((source) => LABEL_SOURCE_DESCRIPTIONS[source]));
  const tokenSuffix = keep.includes("punctuation") ? " and punctuation marks" : "";
  return [
    formatCount(texts.length, "text"),
    authorCount === 0 ? "no authors" : `${formatCount(authorCount, "author")}${sourceList && ` (from ${sourceList})`}`,
    ...(tokenCount === null ? [] : [formatCount(tokenCount, "word") + tokenSuffix]),
    formatCount(new Set(texts.map(({ work }) => work)).size, "work"),
  ].join(", ");
}

/** Emits a notice about the texts that are shorter than `segment`, or throws if all are. */
function reportShortTexts(documents: RawCounts["documents"], segment: number, job: Job): void {
  const shortFiles = documents.filter(({ rowCount }) => rowCount === 0).map(({ info }) => info.file);
  if (shortFiles.length === documents.length) {
    const maxTokenCount = documents.reduce((max, { tokenCount }) => Math.max(max, tokenCount), 0);
    throw new InputError(
      `${mentionOption("segment", segment)} is longer than every text. The longest has ${formatCount(maxTokenCount, "word")}.`,
    );
  }
  if (shortFiles.length === 0) return;
  job.emitNotice(
    `Excluded ${formatCount(shortFiles.length, "text")} of under ${formatCount(segment, "word")}: ${formatNames(shortFiles)}.`,
  );
}

/** The frequencies of a tiny text are mostly sampling error, which distorts the z-scores of all texts. */
function reportTinyTexts(table: FrequencyTable, job: Job): void {
  if (!table.tokenCounts || table.tokenization?.segment !== undefined) return;
  const lengths = getDocumentLengths(table);
  const upperQuartile = lengths.toSorted()[Math.floor(0.75 * lengths.length)];
  const minLength = Math.min(MIN_RELIABLE_LENGTH, TINY_FRACTION * upperQuartile);
  const descriptions = table.documents.flatMap(({ name }, index) =>
    lengths[index] < minLength ? `${name} (${formatCount(lengths[index], "word")})` : [],
  );
  if (descriptions.length === 0) return;
  job.emitNotice(
    `Much shorter than the other texts, which can distort the results for all: ${formatNames(descriptions)}.`,
  );
}

/** Validates and labels the counted documents, finds their copies, emits the summary and applies `where`. */
export async function labelCounts(rawCounts: RawCounts, settings: TableSettings, job: Job): Promise<FrequencyTable> {
  const { tokenCounts, blocks } = rawCounts;
  const tokenization = pickTokenization(settings);
  const { keep, segment, samples } = tokenization;
  const includedDocuments = validateDocuments(
    rawCounts.documents.map(({ info }) => info),
    rawCounts.documents.map(({ tokenCount }) => tokenCount),
    job,
  ).map((index) => rawCounts.documents[index]);
  const infos = includedDocuments.map(({ info }) => info);
  const labeling = labelTexts(infos, settings, job);
  const { labelSources } = labeling;
  const sketches = includedDocuments.flatMap(({ sketch }) => (sketch ? [sketch] : []));
  const { texts: labeledTexts, identity } =
    sketches.length === infos.length
      ? await identifyTexts(labeling, packSketches(sketches), settings, job)
      : { ...labeling, identity: undefined };
  const totalTokenCount = includedDocuments.reduce((total, { tokenCount }) => total + tokenCount, 0);
  const summary = describeCorpus(labeledTexts, labelSources, totalTokenCount, keep);
  if (segment !== undefined) reportShortTexts(includedDocuments, segment, job);
  job.emitNotice(
    segment === undefined
      ? summary
      : `${summary}, in ${formatCount(tokenCounts.length, samples ? "sample" : "segment")} of ${formatInteger(segment)}`,
  );

  const documents: TextInfo[] = [];
  const texts: TextInfo[] = [];
  const documentIndices = new Uint32Array(tokenCounts.length);
  includedDocuments.forEach(({ rowCount }, index) => {
    const text = labeledTexts[index];
    for (let rowNumber = 1; rowNumber <= rowCount; rowNumber++) {
      documentIndices[texts.length] = documents.length;
      texts.push(rowCount > 1 || segment !== undefined ? { ...text, name: `${text.name}#${rowNumber}` } : text);
    }
    if (rowCount > 0) documents.push(text);
  });
  const table: FrequencyTable = {
    kind: "frequency-table",
    texts,
    tokenCounts,
    documents,
    documentIndices,
    labelSources,
    tokenization,
    blocks,
    identity:
      identity &&
      selectIdentity(
        identity,
        [...infos.keys()].filter((index) => includedDocuments[index].rowCount > 0),
      ),
  };
  return selectDocuments(table, settings.where, job);
}

/** Counts a corpus of texts, or returns the counts of a table or an index. */
async function readTable(
  input: Tabulable,
  settings: TableSettings & PlannedSelection,
  job: Job,
  { maxMfw, textOverrides, requiredKeys, scoring, ...countingOptions }: TabulateOptions,
): Promise<FrequencyTable> {
  const corpus = isFrequencyTable(input) ? input : await openCorpus(input, settings, job);
  if (corpus.kind === "texts") {
    const textSettings = { ...settings, ...textOverrides };
    const countTexts = async (mfw: number | undefined, countingJob: Job): Promise<FrequencyTable> => {
      const getRequestedFeatures = (spec: BlockSpec): number => getRequiredFeatureCount(spec, mfw, settings);
      const options = { getRequestedFeatures, ...countingOptions };
      return labelCounts(
        await countSources(corpus.sources, textSettings, countingJob, options),
        textSettings,
        countingJob,
      );
    };
    const table = await countTexts(maxMfw, job);
    // Without the copies, other features may be the most frequent.
    const needsAllFeatures = scoring && maxMfw !== undefined && findRedundantCopies(table).size > 0;
    return needsAllFeatures ? countTexts(undefined, job.withoutNotices()) : table;
  }
  if (countingOptions.keepsSequence)
    throw new InputError(
      "This analysis needs the words in their order, which a table or an index lacks. Pass the texts.",
    );
  const { loadPrecomputedTable, rerankFrequencies } = await import("./precomputed.ts");
  const table = await loadPrecomputedTable(corpus, settings, job, requiredKeys);
  const identifiedTable = corpus.kind === "table" ? await identifyRows(table, settings, job) : table;
  const tokenCount = table.tokenCounts && sum(table.tokenCounts);
  job.emitNotice(describeCorpus(identifiedTable.texts, table.labelSources, tokenCount, table.tokenization?.keep));
  const selectedTable = selectDocuments(identifiedTable, settings.where, job);
  return corpus.kind === "table" && selectedTable !== identifiedTable
    ? rerankFrequencies(selectedTable, corpus.table, settings)
    : selectedTable;
}

/** Returns the table of a corpus of any kind. */
export async function tabulate(
  input: Tabulable,
  settings: TableSettings & PlannedSelection & GroupSettings,
  job: Job,
  options: TabulateOptions = {},
): Promise<FrequencyTable> {
  const table = await readTable(input, settings, job, options);
  // Texts that are counted in given features, or as sequences, are not compared with each other.
  if (!options.getRequestedFeatures && !options.keepsSequence) reportTinyTexts(table, job);
  if (!options.requiredKeys) reportUnmatchableEntries(table, settings, job);
  return options.scoring ? prepareForScoring(table, options.scoring, settings, job) : table;
}
