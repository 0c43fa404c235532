// The first phase of counting: each thread reads some of the sources, and counts them with ids of its own.
import { createPlainTextInfo, estimateReadMs } from "../../corpus/documents/read.ts";
import { type CorpusSettings, needsTags, selectReadSettings } from "../../corpus/options.ts";
import type { DocumentInfo, Source } from "../../corpus/types.ts";
import { omitIncludedSources } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { sum } from "../../utils/lists.ts";
import { addSketches, getBatchedSketch } from "../works/sketches.ts";
import countTextsTask, { type ThreadResult } from "./count-texts.task.ts";
import { type CountingPlan, getMaxNgramLength } from "./counter.ts";
import { assertMemoryForNgrams } from "./long-ngrams.ts";
import { batchSources, splitLargeSources } from "./source-batches.ts";

const TOKENIZED_BYTES_PER_MS = 300_000;
/** For each block other than single words. */
const BLOCK_BYTES_PER_MS = 100_000;
const MS_PER_SOURCE = 0.02;

export interface CountedDocument {
  info: DocumentInfo;
  tokenCount: number;
  rowCount: number;
  /** Absent in a version 1 part. */
  sketch?: Uint32Array | undefined;
}

/**
 * Maps the threads' rows to those of the table. A slot is a position among all the threads' rows in text order. A row of
 * the table has one slot, or one for each byte range of a text that was split.
 */
export interface RowLayout {
  slotsByThread: Uint32Array[];
  /** Row r of the table is the slots from `rowBounds[r]` to `rowBounds[r + 1]`. */
  rowBounds: number[];
}

export interface ReadPhaseResult extends RowLayout {
  threadResults: ThreadResult[];
  documents: CountedDocument[];
}

/** Adds a value for each row of each thread to `sums`, which has an entry for each row of the table. */
export function sumByRow(
  { slotsByThread, rowBounds }: RowLayout,
  valuesByThread: readonly ArrayLike<number>[],
  sums: Float64Array,
): Float64Array {
  const valueBySlot = new Float64Array(rowBounds.at(-1)!);
  slotsByThread.forEach((slots, thread) =>
    slots.forEach((slot, row) => (valueBySlot[slot] = valuesByThread[thread][row])),
  );
  for (let row = 0; row < sums.length; row++) {
    for (let slot = rowBounds[row]; slot < rowBounds[row + 1]; slot++) sums[row] += valueBySlot[slot];
  }
  return sums;
}

function restoreTextOrder(
  threadResults: ThreadResult[],
  sources: readonly Source[],
  continuations: ReadonlySet<Source>,
): ReadPhaseResult {
  const slotsByThread = threadResults.map(({ rowLengths }) => new Uint32Array(rowLengths.length));
  // The documents of a source are consecutive in one thread's result.
  const [threadBySource, firstDocumentBySource, firstRowBySource] = [0, 1, 2].map(
    () => new Uint32Array(sources.length),
  );
  threadResults.forEach(({ documents: { sourceIndices, rowCounts } }, thread) => {
    for (let index = sourceIndices.length - 1, row = slotsByThread[thread].length; index >= 0; index--) {
      const sourceIndex = sourceIndices[index];
      threadBySource[sourceIndex] = thread;
      firstDocumentBySource[sourceIndex] = index;
      firstRowBySource[sourceIndex] = row -= rowCounts[index];
    }
  });

  const documents: CountedDocument[] = [];
  const rowBounds: number[] = [];
  let slot = 0;
  sources.forEach((source, sourceIndex) => {
    const thread = threadBySource[sourceIndex];
    const { sourceIndices, infos, tokenCounts, rowCounts } = threadResults[thread].documents;
    const isContinuation = continuations.has(source);
    let row = firstRowBySource[sourceIndex];
    for (let index = firstDocumentBySource[sourceIndex]; sourceIndices[index] === sourceIndex; index++) {
      const info = infos[index] ?? createPlainTextInfo(source);
      if (!isContinuation) documents.push({ info, tokenCount: 0, rowCount: 0 });
      const document = documents.at(-1)!;
      if (info.error) document.info.error ??= info.error;
      document.tokenCount += tokenCounts[index];
      document.sketch = addSketches(document.sketch, getBatchedSketch(threadResults[thread].sketchBatches, index));
      for (const endRow = row + rowCounts[index]; row < endRow; row++) {
        if (!isContinuation || document.rowCount === 0) {
          rowBounds.push(slot);
          document.rowCount++;
        }
        slotsByThread[thread][row] = slot++;
      }
    }
  });
  rowBounds.push(slot);
  return { threadResults, documents, slotsByThread, rowBounds };
}

/** The work is divided for `threads` threads. */
export async function readSources(
  originalSources: readonly Source[],
  settings: CorpusSettings,
  plan: Omit<CountingPlan, "corpusBytes">,
  job: Job,
  threads = job.engine.threads,
): Promise<ReadPhaseResult> {
  const { ngramSpecs, hasSurface } = plan;
  const corpusBytes = originalSources.reduce((total, { size }) => total + size, 0);
  const extraBlockCount = ngramSpecs.filter(({ kind, n }) => kind !== "words" || n > 1).length + Number(hasSurface);
  assertMemoryForNgrams(getMaxNgramLength(ngramSpecs, "words"), corpusBytes, job);

  // Only the counts of single words in unsegmented texts are the sum of the counts of their byte ranges.
  const canSplit = extraBlockCount === 0 && !plan.segment && !plan.chunkLength && !needsTags(settings) && threads > 1;
  const { sources, continuations } = splitLargeSources(originalSources, canSplit ? corpusBytes / threads : Infinity);
  const msPerByte = 1 / TOKENIZED_BYTES_PER_MS + extraBlockCount / BLOCK_BYTES_PER_MS;
  const costsMs = sources.map((source) => MS_PER_SOURCE + estimateReadMs(source) + source.size * msPerByte);
  const estimatedMs = sum(costsMs);
  job.engine.prepare(estimatedMs);

  const batches = batchSources(sources, costsMs, corpusBytes / threads);
  const threadResults = await job.run(
    countTextsTask,
    {
      batches,
      settings: selectReadSettings(settings),
      plan: { ...plan, corpusBytes },
    },
    { stage: "counting", itemCount: batches.length, estimatedMs },
  );
  if (continuations.size > 0 && threadResults.some(({ needsWholeFiles }) => needsWholeFiles))
    return readSources(originalSources, settings, plan, job, 1);
  const result = restoreTextOrder(threadResults, sources, continuations);
  // Which files are parts of others is known only once they have been read.
  const textSources = omitIncludedSources(originalSources, result.documents);
  return textSources.length < originalSources.length ? readSources(textSources, settings, plan, job) : result;
}
