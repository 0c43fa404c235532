// Splits texts into passages, and groups those into the rows of the kernel. A row is the mean of its passages' vectors.
import type { Job } from "../../../../engine/job.ts";
import { LimitError } from "../../../../utils/errors.ts";
import { formatInteger } from "../../../../utils/format.ts";
import { groupBy, sampleEvenly, sum } from "../../../../utils/lists.ts";
import type { ReferenceSet, Span } from "../core/reference-set.ts";

/** In tokens. The mean square root of a frequency depends on the length of the text, so long texts are split. */
const PASSAGE_LENGTH = 1200;
const MAX_PASSAGES_PER_TEXT = 64;
/** The pool's passages are sampled if there are more than about this many. */
const MAX_POOL_PASSAGES = 2600;
/** Long texts are split into several rows until there are about this many, so that each cohort is large enough. */
const TARGET_POOL_SIZE = 320;
/** Parts of a shorter text are too alike to count as several members of a cohort. */
const MIN_ROW_PASSAGES = 8;
/** The time of the regression is cubic in the number of rows. */
const MAX_POOL_SIZE = 1000;
const MAX_AUTHORS = 3000;
/** For a pool with one row per text. The rows of long texts are means of many passages, with less noise to smooth. */
const RIDGE_PENALTY = 0.3;
/** With fewer passages per row, the variance of a feature is mostly sampling noise, and scaling by it does harm. */
const MIN_SCALED_PASSAGES = 3;

/** No more tokens of a text are used. */
export const MAX_SAMPLE_LENGTH = MAX_PASSAGES_PER_TEXT * PASSAGE_LENGTH;

export type Row = Span[];

/** The rows of the reference texts, which alone determine the features and their scales. */
export interface Pool {
  rows: Row[];
  /** By text: its indices in `rows`. Empty for a text that was not sampled. */
  rowIndicesByText: number[][];
  penalty: number;
  scalesFeatures: boolean;
}

/** Returns at most `maxCount` evenly spaced passages of equal length, which cover the span unless there are more. */
export function splitIntoPassages({ start, end }: Span, maxCount = MAX_PASSAGES_PER_TEXT): Span[] {
  const passageCount = Math.max(1, Math.round((end - start) / PASSAGE_LENGTH));
  const getBound = (index: number): number => start + Math.floor(((end - start) * index) / passageCount);
  const passages = Array.from({ length: passageCount }, (_, i) => ({ start: getBound(i), end: getBound(i + 1) }));
  return sampleEvenly(passages, maxCount);
}

/** Returns the indices of about `MAX_POOL_SIZE` texts at most, by limiting the number of texts per author. */
function samplePoolTexts({ texts, textIndicesByAuthor }: ReferenceSet, job: Job): Set<number> {
  if (textIndicesByAuthor.length > MAX_AUTHORS) {
    throw new LimitError(
      `Verification supports at most ${formatInteger(MAX_AUTHORS)} authors, and there are ${formatInteger(textIndicesByAuthor.length)}. Pass fewer, or use \`method: "impostors"\`.`,
    );
  }
  if (texts.length <= MAX_POOL_SIZE) return new Set(texts.keys());
  let quota = 1;
  while (sum(textIndicesByAuthor.map(({ length }) => Math.min(length, quota + 1))) <= MAX_POOL_SIZE) quota++;
  const textIndices = new Set(textIndicesByAuthor.flatMap((indices) => sampleEvenly(indices, quota)));
  if (textIndices.size < texts.length)
    job.emitNotice(
      `Using ${formatInteger(textIndices.size)} of ${formatInteger(texts.length)} works, at most ${quota} per author.`,
    );
  return textIndices;
}

export function buildPool(referenceSet: ReferenceSet, job: Job): Pool {
  const textIndices = samplePoolTexts(referenceSet, job);
  const maxPassageCount = Math.min(MAX_PASSAGES_PER_TEXT, Math.ceil(MAX_POOL_PASSAGES / textIndices.size));
  const maxRowCount = Math.ceil(TARGET_POOL_SIZE / textIndices.size);
  const rows: Row[] = [];
  const rowIndicesByText = referenceSet.texts.map((text, textIndex) => {
    if (!textIndices.has(textIndex)) return [];
    const passages = splitIntoPassages(text, maxPassageCount);
    const rowCount = Math.min(maxRowCount, Math.floor(passages.length / MIN_ROW_PASSAGES)) || 1;
    const textRows = groupBy(passages.keys(), (index) => Math.floor((index * rowCount) / passages.length));
    return textRows.map((indices) => rows.push(indices.map((index) => passages[index])) - 1);
  });
  const penalty = (RIDGE_PENALTY * textIndices.size) / rows.length;
  return { rows, rowIndicesByText, penalty, scalesFeatures: rows.flat().length >= MIN_SCALED_PASSAGES * rows.length };
}
