import { MAX_LISTED_NAMES } from "../corpus/validation.ts";
import { getHoldOutGroup, type TextInfo } from "../corpus/types.ts";
import type { Job } from "../engine/job.ts";
import type { FrequencyTable } from "../features/types.ts";
import { getSketch, hasWords } from "../features/works/sketches.ts";
import { InputError } from "../utils/errors.ts";
import { formatCount, formatList } from "../utils/format.ts";
import { groupBy, sum } from "../utils/lists.ts";

/** One text to train on or to classify. */
export interface Sample {
  info: TextInfo;
  /** Its rows in a frequency table: one, or one per chunk. */
  rows: number[];
  /** 0 if the table has no lengths. */
  wordCount: number;
}

export function formatSampleNames(samples: Iterable<Sample>): string {
  const names = Array.from(samples, ({ info }) => info.name);
  return formatList(names, "and", MAX_LISTED_NAMES);
}

/** Returns a sample per document or, if the table was counted with `segment`, per segment. */
export function listSamples(table: FrequencyTable): Sample[] {
  const isSegmented = table.tokenization?.segment !== undefined;
  return groupBy(table.texts.keys(), (row) => (isSegmented ? row : table.documentIndices[row])).map((rows) => ({
    info: isSegmented ? table.texts[rows[0]] : table.documents[table.documentIndices[rows[0]]],
    rows,
    wordCount: sum(rows.map((row) => table.tokenCounts?.[row] ?? 0)),
  }));
}

export function getSampleGroup({ info }: Sample): string {
  return getHoldOutGroup(info);
}

export function getDocumentIndex({ documentIndices }: FrequencyTable, { rows }: Sample): number {
  return documentIndices[rows[0]];
}

/** Whether a sample has no word. It can still have punctuation marks, which some classifiers count. */
function isWordless(table: FrequencyTable, sample: Sample): boolean {
  const { identity, tokenization } = table;
  return Boolean(identity && tokenization && !hasWords(getSketch(identity.sketches, getDocumentIndex(table, sample))));
}

/** Returns the samples that have words, and emits a notice about the others. Throws if none has. */
export function excludeWordlessSamples(table: FrequencyTable, samples: Sample[], job: Job): Sample[] {
  const wordlessSamples = new Set(samples.filter((sample) => isWordless(table, sample)));
  const names = formatSampleNames(wordlessSamples);
  if (wordlessSamples.size === samples.length)
    throw new InputError(`The corpus contains no texts: there are no words in ${names}.`);
  if (wordlessSamples.size > 0) job.emitNotice(`Excluded for having no words: ${names}.`);
  return samples.filter((sample) => !wordlessSamples.has(sample));
}

/** Returns the samples that have an author. Throws if there are fewer than two authors. */
export function listLabeledSamples(table: FrequencyTable, job: Job): Sample[] {
  const allSamples = listSamples(table);
  // A corpus without any words is a study of punctuation.
  const samples = allSamples.every((sample) => isWordless(table, sample))
    ? allSamples
    : excludeWordlessSamples(table, allSamples, job);
  const labeledSamples = samples.filter(({ info }) => info.author !== null);
  const authors = [...new Set(labeledSamples.map(({ info }) => info.author!))];
  if (authors.length < 2) {
    const problem = authors.length === 0 ? "have no authors" : `are all by ${authors[0]}`;
    throw new InputError(
      `The known texts ${problem}, and attribution needs at least two authors. Name files as author_title.txt, use one directory with a subdirectory per author, or set \`metadata\`.`,
    );
  }
  const unlabeledSamples = samples.filter(({ info }) => info.author === null);
  if (unlabeledSamples.length > 0) {
    job.emitNotice(
      `Excluded ${formatCount(unlabeledSamples.length, "known text")} without an author: ${formatSampleNames(unlabeledSamples)}.`,
    );
  }
  return labeledSamples;
}
