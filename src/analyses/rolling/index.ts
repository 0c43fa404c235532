// Rolling attribution (Eder 2016): the nearest author in each sliding window of a text that may have several authors.
import { describeReference, findOwnGroups } from "../../classifiers/leakage.ts";
import { encodeLabels } from "../../clustering/labels.ts";
import type { WorkSettings } from "../../corpus/work-options.ts";
import { MAX_LISTED_NAMES } from "../../corpus/validation.ts";
import { type CorpusInput, getHoldOutGroup, type TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import { selectionOptions, wordOptions } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { findStringIndices, copyInStrings, getStringCount } from "../../features/string-table.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { FrequencyTable, StringTable, Tabulable } from "../../features/types.ts";
import { buildVocabulary } from "../../features/tables/vocabulary.ts";
import { checkLargestGroups } from "../../features/works/groups.ts";
import { estimateDistanceMs, estimateVectorBytes } from "../../measures/cost.ts";
import { parseMethod, assertMeasurable } from "../../measures/method.ts";
import { pickMethod, methodOptions } from "../../measures/options.ts";
import { defineOption, mentionOption } from "../../options/options.ts";
import { acceptInteger, acceptNumber, acceptOneOf, acceptString } from "../../options/values.ts";
import { InputError, LimitError } from "../../utils/errors.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { openDisjointInputs } from "../shared/known-corpus.ts";
import { AGGREGATIONS, chooseAggregation } from "./aggregation.ts";
import { classifyWindows } from "./classification.ts";
import { assignAuthors, buildSegments, listChangePoints } from "./segmentation.ts";
import { readRunningText, type RunningText, tabulateFiles } from "./text.ts";
import type { RollingResult, RollingWindow } from "./types.ts";
import windowDistancesTask, { NEIGHBOR_COUNT, type WindowDistancesInput } from "./window-distances.task.ts";

const MAX_WINDOWS = 200_000;
/** Each batch scales the known texts again, so it also has at least as many windows as there are known texts. */
const MIN_BATCH_SIZE = 128;

const options = {
  window: defineOption(acceptInteger(1), "window length in words", 5000),
  step: defineOption(acceptInteger(1), "offset in words from one window to the next", 500),
  penalty: defineOption(
    acceptNumber(0, 1000),
    "Viterbi penalty for a change of author; 0 takes each window's nearest author",
    1,
  ),
  by: defineOption(
    acceptOneOf(AGGREGATIONS),
    "distance to an author: the ridge classifier's negated score, the nearest text, or the mean over the author's texts (default: regression, unless `measure` is set)",
  ),
  chapters: defineOption(acceptString("TEXT"), "mark a chapter at each line that starts with this, such as CHAPTER"),
  mfw: defineOption(acceptInteger(1), "number of most frequent words", 2000),
  ...methodOptions,
  ...selectionOptions,
  ...wordOptions,
};

/** Returns the rows of the known texts that have an author and, to prevent leakage, are not the running text's work. */
async function selectReferenceRows(
  table: FrequencyTable,
  runningText: RunningText,
  settings: WorkSettings,
  job: Job,
): Promise<number[]> {
  const { texts } = table;
  const features = table.tokenization ? undefined : table;
  const reference = describeReference(table, features);
  const fileTable = await tabulateFiles(runningText, settings, job);
  const ownGroups = new Set((await findOwnGroups(fileTable, reference, features, settings, job)).flat());
  if (ownGroups.size > 0) checkLargestGroups(table, job);
  const excludeRows = (rows: number[], reason: string, shouldExclude: (row: number) => boolean): number[] => {
    const names = rows.filter(shouldExclude).map((row) => texts[row].name);
    if (names.length > 0)
      job.emitNotice(`Excluded from the known texts for ${reason}: ${formatList(names, "and", MAX_LISTED_NAMES)}.`);
    return rows.filter((row) => !shouldExclude(row));
  };
  const labeledRows = excludeRows([...texts.keys()], "having no author", (row) => texts[row].author === null);
  return excludeRows(labeledRows, "being the same work as the text", (row) =>
    ownGroups.has(getHoldOutGroup(texts[row])),
  );
}

function countWindows(textName: string, wordCount: number, windowSize: number, step: number): number {
  if (wordCount < windowSize) {
    throw new InputError(
      `${mentionOption("window", windowSize)} is longer than ${textName}, which has ${formatCount(wordCount, "word")}. Use a smaller \`window\` and \`step\`.`,
    );
  }
  const windowCount = Math.floor((wordCount - windowSize) / step) + 1;
  if (windowCount <= MAX_WINDOWS) return windowCount;
  throw new LimitError(
    `${formatInteger(windowCount)} windows exceed the limit of ${formatInteger(MAX_WINDOWS)}. Use a larger \`step\`.`,
  );
}

/** Returns the index of each of `tokenNames` among `featureNames`, or −1. */
function buildColumnMap(tokenNames: StringTable, featureNames: StringTable): Int32Array {
  return withWorkspace((workspace) => {
    const columnMap = findStringIndices(
      workspace,
      featureNames,
      copyInStrings(workspace, tokenNames),
      getStringCount(tokenNames),
    );
    return workspace.copyOutShared(Int32Array, columnMap, getStringCount(tokenNames));
  });
}

function describeWindows(
  { windowCount, windowSize, step, authorDistances, neighborIndices, neighborDistances }: WindowDistancesInput,
  nearestPairs: Uint32Array,
  knownTexts: TextInfo[],
  authors: string[],
): RollingWindow[] {
  return Array.from({ length: windowCount }, (_, windowIndex) => {
    const [firstId, secondId] = [nearestPairs[2 * windowIndex], nearestPairs[2 * windowIndex + 1]];
    const start = windowIndex * step;
    const rowOffset = windowIndex * authors.length;
    return {
      start,
      end: start + windowSize,
      centre: start + Math.floor(windowSize / 2),
      first: authors[firstId],
      second: authors[secondId],
      margin: authorDistances[rowOffset + secondId] - authorDistances[rowOffset + firstId],
      nearest: knownTexts.slice(0, NEIGHBOR_COUNT).map((_, rank) => {
        const { name, author } = knownTexts[neighborIndices[windowIndex * NEIGHBOR_COUNT + rank]];
        return { text: name, author: author!, distance: neighborDistances[windowIndex * NEIGHBOR_COUNT + rank] };
      }),
    };
  });
}

export default defineAnalysis({
  name: "rolling",
  summary: "Attribute each sliding window of a text, and find where the author changes.",
  inputs: [
    { name: "known", kind: "corpus" },
    { name: "text", kind: "corpus" },
  ],
  options,
  examples: [
    "burrows rolling known collaboration.txt",
    "burrows rolling known collaboration.txt --chapters CHAPTER -o strip.svg",
    "burrows rolling known play.xml --window 2000 --step 200",
  ],
  tasks: [windowDistancesTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run(inputs: [Tabulable, CorpusInput], settings, job): Promise<RollingResult> {
    const { window: windowSize, step } = settings;
    const [knownInput, textInput] = await openDisjointInputs(inputs, settings, job);
    const table = await tabulate(knownInput, { ...settings, features: "words", segment: undefined }, job, {
      scoring: { holdsOutWorks: false, hasCandidates: true },
    });
    const runningText = await readRunningText(textInput as CorpusInput, settings.chapters, settings, job);
    const { tokens, files, chapters } = runningText;
    const fileNames = files.map(({ info }) => info.name);
    const textName = formatList(fileNames, "and", 2);
    const windowCount = countWindows(textName, tokens.length, windowSize, step);
    if (tokens.length < 2 * windowSize) {
      job.emitNotice(
        "The text is shorter than two windows, so a change of author is unlikely to be detected. Use a smaller `window` and `step`.",
      );
    }

    const referenceRows = await selectReferenceRows(table, runningText, settings, job);
    const knownTexts = referenceRows.map((row) => table.texts[row]);
    const authors = [...new Set(knownTexts.map(({ author }) => author!))];
    if (authors.length < 2) {
      throw new InputError(
        `Rolling attribution needs two known authors, and there ${authors.length === 1 ? "is one" : "are none"}. Add texts, or label them with \`metadata\` or \`names\`.`,
      );
    }
    const method = pickMethod(settings);
    assertMeasurable(method, knownTexts.length);
    const aggregation = chooseAggregation(knownTexts, settings, job);
    const selection = selectColumns(table, settings, [settings.mfw], job, {
      rowIndices: referenceRows.length < table.texts.length ? referenceRows : undefined,
    });
    const [columnCount] = selection.widths;
    const batchSize = Math.max(MIN_BATCH_SIZE, knownTexts.length);
    const vocabulary = buildVocabulary(table, selection);
    const bytesPerThread = 2 * estimateVectorBytes(selection) + 12 * batchSize * Math.min(columnCount, windowSize);
    job.assertMemoryAvailable(
      windowCount * (17 * authors.length + 600) + job.engine.threads * bytesPerThread,
      `Comparing ${formatCount(windowCount, "window")} with ${formatCount(authors.length, "author")}`,
      "Use a larger `step`.",
    );

    const input: WindowDistancesInput = {
      selection,
      method,
      authorIds: encodeLabels(knownTexts.map(({ author }) => author)),
      authorCount: authors.length,
      aggregation,
      tokens,
      columnMap: buildColumnMap(runningText.vocabulary, vocabulary.blocks[0].featureNames),
      windowSize,
      step,
      windowCount,
      batchSize,
      authorDistances: createSharedArray(Float64Array, windowCount * authors.length),
      neighborIndices: createSharedArray(Int32Array, windowCount * NEIGHBOR_COUNT),
      neighborDistances: createSharedArray(Float64Array, windowCount * NEIGHBOR_COUNT),
    };
    const estimatedMs = estimateDistanceMs(
      selection,
      parseMethod(method),
      windowCount * (knownTexts.length + 50),
      columnCount,
    );
    await job.run(windowDistancesTask, input, {
      stage: "rolling",
      itemCount: Math.ceil(windowCount / batchSize),
      estimatedMs,
    });
    if (aggregation === "regression") {
      const knownCorpus = { input: knownInput, table, selection, vocabulary };
      await classifyWindows(job, knownCorpus, runningText, { ...input, authors }, settings);
    }

    // Overlapping windows count the same words repeatedly, so the penalty scales with the windows per window length.
    const switchPenalty = settings.penalty * Math.max(1, windowSize / step);
    const { nearestPairs, viterbiPath } = assignAuthors(input.authorDistances, authors.length, switchPenalty);
    const windows = describeWindows(input, nearestPairs, knownTexts, authors);
    const segments = buildSegments(viterbiPath, windows, authors, tokens.length);
    return {
      text: textName,
      words: tokens.length,
      window: windowSize,
      step,
      authors,
      windows,
      hands: segments,
      changes: listChangePoints(segments, runningText),
      chapters,
    };
  },
});
