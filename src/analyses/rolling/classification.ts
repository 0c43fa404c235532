// Scores the windows with the ridge classifier of `attribute`, fitted on the selected words of the known texts.
import { classifierOptions } from "../../classifiers/options.ts";
import { fitClassifier, predictSamples } from "../../classifiers/pipeline.ts";
import { listSamples, type Sample } from "../../classifiers/samples.ts";
import type { TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import type { WordSettings } from "../../features/options.ts";
import { tabulateSpans } from "../../features/tables/tokens.ts";
import { countWithVocabulary } from "../../features/tables/vocabulary.ts";
import type { FrequencyTable, Selection, Tabulable, Vocabulary } from "../../features/types.ts";
import { resolveOptions } from "../../options/options.ts";
import { sum } from "../../utils/lists.ts";
import type { RunningText } from "./text.ts";
import type { WindowDistancesInput } from "./window-distances.task.ts";

/** Windows are counted in batches of about this many words, which bounds the memory. */
const WORDS_PER_BATCH = 5_000_000;
const MIN_CHUNK_LENGTH = 1000;
/** A larger corpus gets longer chunks, since the time of the fit is cubic in their number. */
const MAX_CHUNKS = 500;

const createSample = (info: TextInfo, row: number): Sample => ({ info, rows: [row], wordCount: 0 });

interface KnownCorpus {
  input: Tabulable;
  table: FrequencyTable;
  /** The rows of `table` to fit on, and their columns. */
  selection: Selection;
  vocabulary: Vocabulary;
}

/** Splits long known texts into chunks, from which the fit learns how much each word varies within a work. */
async function buildTrainingSamples(
  job: Job,
  { input, table, selection, vocabulary }: KnownCorpus,
  windowSize: number,
  settings: WordSettings,
): Promise<{ samples: Sample[]; selection: Selection }> {
  const rows = [...(selection.rowIndices ?? table.texts.keys())];
  const lengths = rows.map((row) => table.tokenCounts?.[row] ?? 0);
  const chunkLength = Math.max(MIN_CHUNK_LENGTH, windowSize, Math.ceil(sum(lengths) / MAX_CHUNKS));
  if (lengths.every((length) => length < 1.5 * chunkLength))
    return { samples: rows.map((row) => createSample(table.texts[row], row)), selection };
  const names = new Set(rows.map((row) => table.texts[row].name));
  const chunks = await countWithVocabulary(input, vocabulary, settings, job.withoutNotices(), { chunkLength });
  return { samples: listSamples(chunks.table).filter(({ info }) => names.has(info.name)), selection: chunks.selection };
}

/** Writes each author's negated score to `authorDistances`, in the order of `authors`. */
export async function classifyWindows(
  job: Job,
  knownCorpus: KnownCorpus,
  runningText: RunningText,
  { columnMap, windowSize, step, windowCount, authorDistances, authors }: WindowDistancesInput & { authors: string[] },
  wordSettings: WordSettings,
): Promise<void> {
  const { vocabulary } = knownCorpus;
  const { samples, selection } = await buildTrainingSamples(job, knownCorpus, windowSize, wordSettings);
  const settings = resolveOptions(classifierOptions, { classifier: "ridge" });
  const { pipeline } = await fitClassifier(job, samples, { selection, vocabulary }, settings, false);
  const fittedIds = authors.map((author) => pipeline.authors.indexOf(author));

  const batchSize = Math.ceil(WORDS_PER_BATCH / windowSize);
  for (let firstWindow = 0; firstWindow < windowCount; firstWindow += batchSize) {
    const textCount = Math.min(batchSize, windowCount - firstWindow);
    const infos = Array.from({ length: textCount }, () => runningText.files[0].info);
    const spans = infos.flatMap((_, index) => [
      (firstWindow + index) * step,
      (firstWindow + index) * step + windowSize,
    ]);
    const [{ rows, totals }] = tabulateSpans(runningText, spans, infos).blocks;
    const windows: Selection = { textCount, widths: selection.widths, blocks: [{ rows, totals, columnMap }] };
    const predictions = await predictSamples(job, pipeline, windows, infos.map(createSample));
    predictions.forEach(({ scores }, index) =>
      authorDistances.set(
        fittedIds.map((authorId) => -scores[authorId]),
        (firstWindow + index) * authors.length,
      ),
    );
  }
}
