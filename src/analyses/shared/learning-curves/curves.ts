// The learning curves of `curve` and `reproduce evert`.
import { countLabels } from "../../../clustering/labels.ts";
import { encodeTextLabels } from "../../../clustering/scores.ts";
import type { Job } from "../../../engine/job.ts";
import { selectColumns } from "../../../features/select.ts";
import { tabulateSpans, type TokenStream } from "../../../features/tables/tokens.ts";
import type { FrequencyTable } from "../../../features/types.ts";
import { assertMeasurable } from "../../../measures/method.ts";
import { InputError, LimitError } from "../../../utils/errors.ts";
import { formatCount, formatInteger, formatList } from "../../../utils/format.ts";
import { sum } from "../../../utils/lists.ts";
import { createSharedArray } from "../../../utils/typed-arrays.ts";
import { assertScorable } from "../scorable.ts";
import { computeSummaryStats } from "../summary-stats.ts";
import { getTokenNoun } from "../unit.ts";
import classificationTask from "./classification.task.ts";
import clusteringTask from "./clustering.task.ts";
import { type CurveExperiment, getTextLength } from "./fragments.ts";
import type { CurvePoint, CurveResult } from "./types.ts";

const LOG_SPACED_LENGTHS = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000];
const MAX_DEFAULT_LENGTH_COUNT = 9;
/** Agreement is a fraction of the texts that are long enough for two fragments, and is unreliable if those are few. */
const MIN_AGREEMENT_TEXT_COUNT = 10;
/** A thread's 4 GiB must hold the distance matrix and a copy, at 16 bytes per pair of texts, and the fragments. */
const MAX_TEXT_COUNT = 15_000;
/** The approximate time to draw and count one token. */
const MS_PER_TOKEN = 3e-6;

function getSortedTextLengths(stream: TokenStream): number[] {
  return stream.texts.map((_, text) => getTextLength(stream, text)).sort((a, b) => a - b);
}

/** Returns the `requestedLengths` that fit in some text or, by default, the longest few that fit in half of the texts. */
export function chooseFragmentLengths(
  stream: TokenStream,
  requestedLengths: readonly number[] | undefined,
  job: Job,
): number[] {
  const textLengths = getSortedTextLengths(stream);
  const [medianLength, maxLength] = [textLengths[textLengths.length >> 1], textLengths.at(-1)!];
  if (!requestedLengths) {
    const defaultLengths = LOG_SPACED_LENGTHS.filter((length) => length <= medianLength).slice(
      -MAX_DEFAULT_LENGTH_COUNT,
    );
    return defaultLengths.length > 0 ? defaultLengths : [medianLength];
  }
  const skippedLengths = requestedLengths.filter((length) => length > maxLength).map(formatInteger);
  const reason = `the longest text has ${formatCount(maxLength, getTokenNoun(stream))}`;
  if (skippedLengths.length === requestedLengths.length)
    throw new InputError(`\`length\` exceeds every text: ${reason}. Use a smaller value.`);
  if (skippedLengths.length > 0)
    job.emitNotice(`Skipped \`length\` ${formatList(skippedLengths, "and", 3)}: ${reason}.`);
  return requestedLengths.filter((length) => length <= maxLength).sort((a, b) => a - b);
}

export function tabulateFullTexts(stream: TokenStream): FrequencyTable {
  const { texts, starts } = stream;
  const spans = texts.flatMap((_, text) => [starts[text], starts[text + 1]]);
  return tabulateSpans(stream, spans, texts);
}

/** `table` is the result of `tabulateFullTexts` for the experiment's stream. */
export async function computeLearningCurves(
  job: Job,
  experiment: CurveExperiment,
  table: FrequencyTable,
  evals: string[],
): Promise<CurveResult> {
  const { stream, method, samplingMethod, lengths, repeatCount } = experiment;
  const { texts } = stream;
  if (texts.length > MAX_TEXT_COUNT) {
    throw new LimitError(
      `A curve supports at most ${formatCount(MAX_TEXT_COUNT, "text")}, and there are ${formatInteger(texts.length)}. Use a sample of them.`,
    );
  }
  const labels = encodeTextLabels(texts);
  const workCount = countLabels(labels.works);
  assertScorable(texts, ["nn"]);
  const textCountsByWork = new Uint32Array(workCount);
  for (const work of labels.works) textCountsByWork[work]++;
  assertMeasurable(method, texts.length - textCountsByWork.reduce((max, textCount) => Math.max(max, textCount)));
  const [mfw] = selectColumns(table, experiment.selectionSettings, [experiment.mfw], job).widths;

  const textLengths = getSortedTextLengths(stream);
  const tokenCounts = lengths.map((length) => sum(textLengths.map((textLength) => Math.min(textLength, length))));
  const bytesPerThread = 16 * texts.length ** 2 + 28 * tokenCounts.at(-1)!;
  const maxThreads = job.getMaxThreads(
    bytesPerThread,
    `A curve of ${formatCount(texts.length, "text")}`,
    "Use fewer texts or a shorter `length`.",
  );
  const trialCount = lengths.length * repeatCount;
  const estimatedMs =
    trialCount + (trialCount * texts.length ** 2 * mfw) / 2e7 + repeatCount * MS_PER_TOKEN * sum(tokenCounts);

  const scores = createSharedArray(Float64Array, trialCount * evals.length);
  const correctCounts = createSharedArray(Int32Array, trialCount);
  const agreementCounts = createSharedArray(Int32Array, trialCount);
  await job.run(
    clusteringTask,
    { ...experiment, method: { ...method, isForClustering: true }, evals, scores },
    { stage: "clustering fragments", itemCount: trialCount, estimatedMs, maxThreads },
  );
  await job.run(
    classificationTask,
    { ...experiment, table, labels, correctCounts, agreementCounts },
    { stage: "classifying fragments", itemCount: workCount, estimatedMs: 2 * estimatedMs, maxThreads },
  );

  const buildPoints = (
    curve: CurvePoint["curve"],
    evalName: string,
    getScore: (trialIndex: number, eligibleCount: number) => number,
  ): CurvePoint[] =>
    lengths.flatMap((length, lengthIndex) => {
      const minTextLength = curve === "agreement" ? 2 * length : length;
      const eligibleCount = textLengths.filter((textLength) => textLength >= minTextLength).length;
      if (curve === "agreement" && eligibleCount < Math.min(MIN_AGREEMENT_TEXT_COUNT, texts.length / 2)) return [];
      const repeatScores = Array.from({ length: repeatCount }, (_, repeatIndex) =>
        getScore(lengthIndex * repeatCount + repeatIndex, eligibleCount),
      );
      return [{ curve, eval: evalName, length, texts: eligibleCount, ...computeSummaryStats(repeatScores) }];
    });
  const points = [
    ...evals.flatMap((evalName, evalIndex) =>
      buildPoints("clustering", evalName, (trialIndex) => scores[trialIndex * evals.length + evalIndex]),
    ),
    ...buildPoints("classification", "nn", (trialIndex) => correctCounts[trialIndex] / texts.length),
    ...buildPoints("agreement", "nn", (trialIndex, eligibleCount) => agreementCounts[trialIndex] / eligibleCount),
  ];
  return {
    texts,
    measure: method.measure,
    mfw,
    unit: getTokenNoun(stream),
    sample: samplingMethod,
    repeats: repeatCount,
    points,
  };
}
