// Zeta (Burrows 2007; Craig and Kinney 2009): words that one group of texts uses consistently and another does not.
import { MAX_LISTED_NAMES } from "../../corpus/validation.ts";
import type { CorpusInput, TextInfo } from "../../corpus/types.ts";
import { MarkerCount, MarkerKind } from "../../engine/generated/kernels.ts";
import type { Job } from "../../engine/job.ts";
import { featureBlocksType, selectionOptions, wordOptions } from "../../features/options.ts";
import { tokenizeCorpus } from "../../features/tables/tokens.ts";
import { defineOption, mentionOption } from "../../options/options.ts";
import { acceptInteger, acceptNumber, acceptOneOf } from "../../options/values.ts";
import { InputError, LimitError, UsageError } from "../../utils/errors.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { findLabels, acceptLabelList } from "../shared/named-labels.ts";
import { getTokenNoun } from "../shared/unit.ts";
import countMarkersTask, { type MarkerOccurrences } from "./count-markers.task.ts";
import countPresenceTask from "./count-presence.task.ts";
import { addDispersions } from "./dispersion.ts";
import { type Marker, selectMarkers } from "./markers.ts";
import { chooseSliceLength, DEFAULT_SLICE_LENGTH, type SideIndex, type Slicing, sliceTexts } from "./slicing.ts";
import type { ZetaResult, ZetaSide, ZetaSlice } from "./types.ts";

const MIN_RELIABLE_SLICES = 10;
const MAX_SLICES = 1_000_000;
/** A limit on the summed length of the slices, which with `overlap` can far exceed that of the corpus. */
const MAX_SLICED_TOKENS = 5e9;
const MS_PER_TOKEN = 2e-6;

const options = {
  contrast: defineOption(acceptLabelList("A,B"), "the two labels to compare, or one to compare with the rest"),
  method: defineOption(acceptOneOf(["craig", "eder"]), "craig is p − q, and eder is (p − q) / (p + q)", "craig"),
  slice: defineOption(acceptInteger(1), "slice length in words (default: 3000, or less for short texts)"),
  overlap: defineOption(acceptInteger(0), "number of words by which adjacent slices overlap", 0),
  threshold: defineOption(acceptNumber(0, 1), "list the words whose absolute score is above this", 0.1),
  minCount: defineOption(acceptInteger(1), "exclude words with fewer occurrences in both sides together", 3),
  top: defineOption(acceptInteger(1), "maximum number of preferred words, and of avoided words"),
  words: selectionOptions.words,
  stopwords: selectionOptions.stopwords,
  features: defineOption(
    featureBlocksType,
    "what to count, and the unit of `slice`: words, words:N or chars:N",
    "words",
  ),
  ...wordOptions,
};

/** Returns the labels of the two sides, and each text's side. "The rest" excludes the texts without a label. */
function assignSides(
  texts: readonly TextInfo[],
  contrast: string | readonly string[],
  job: Job,
): { sideLabels: string[]; sideIndices: SideIndex[] } {
  const labels = new Set(texts.flatMap(({ author }) => author ?? []));
  if (labels.size < 2)
    throw new InputError(
      `Zeta needs two labels, and the texts have ${labels.size}. Label them with \`metadata\` or \`names\`.`,
    );
  const contrastLabels = findLabels(contrast, labels, "`contrast`");
  const [primaryLabel, secondaryLabel] = contrastLabels;
  if (contrastLabels.length > 2 || primaryLabel === secondaryLabel)
    throw new UsageError(
      `\`contrast\` expects one label or two different ones, but got ${formatList(contrastLabels, "and", MAX_LISTED_NAMES)}.`,
    );
  const unlabeledCount = texts.filter(({ author }) => author === null).length;
  if (!secondaryLabel && unlabeledCount > 0)
    job.emitNotice(`Excluded ${formatCount(unlabeledCount, "text")} without a label.`);
  const isSecondary = (author: string | null): boolean =>
    secondaryLabel ? author === secondaryLabel : author !== null;
  return {
    sideLabels: [primaryLabel, secondaryLabel ?? "the rest"],
    sideIndices: texts.map(({ author }) => (author === primaryLabel ? 0 : isSecondary(author) ? 1 : null)),
  };
}

function describeSides(sideLabels: string[], { slicedTexts, sliceLength, starts }: Slicing, unit: string): ZetaSide[] {
  return sideLabels.map((label, sideIndex) => {
    const sideTexts = slicedTexts.filter((text) => text.sideIndex === sideIndex);
    const sliceCounts = sideTexts.map(({ sliceCount }) => sliceCount).filter((sliceCount) => sliceCount > 0);
    if (sliceCounts.length > 0) return { label, texts: sliceCounts.length, slices: sum(sliceCounts) };
    const maxLength = sideTexts.reduce(
      (max, { textIndex }) => Math.max(max, starts[textIndex + 1] - starts[textIndex]),
      0,
    );
    throw new InputError(
      `${mentionOption("slice", sliceLength)} is longer than every text of ${label}. The longest has ${formatCount(maxLength, unit)}.`,
    );
  });
}

function assertSliceCountWithinLimit({ totalSliceCount, sliceLength }: Slicing): void {
  const maxSliceCount = Math.min(MAX_SLICES, Math.floor(MAX_SLICED_TOKENS / sliceLength));
  if (totalSliceCount <= maxSliceCount) return;
  throw new LimitError(
    `${formatInteger(totalSliceCount)} slices of ${formatCount(sliceLength, "word")} exceed the limit of ${formatInteger(maxSliceCount)}. ` +
      "Use a smaller `overlap` or a larger `slice`.",
  );
}

function planRun({ slicedTexts, totalSliceCount, sliceLength }: Slicing): { itemCount: number; estimatedMs: number } {
  return { itemCount: slicedTexts.length, estimatedMs: totalSliceCount * sliceLength * MS_PER_TOKEN };
}

async function countMarkers(
  slicing: Slicing,
  texts: readonly TextInfo[],
  preferredMarkers: Marker[],
  avoidedMarkers: Marker[],
  job: Job,
): Promise<{ slices: ZetaSlice[]; occurrences: MarkerOccurrences[] }> {
  const markerKinds = createSharedArray(Uint8Array, slicing.vocabularySize).fill(MarkerKind.None);
  for (const { wordId } of preferredMarkers) markerKinds[wordId] = MarkerKind.Preferred;
  for (const { wordId } of avoidedMarkers) markerKinds[wordId] = MarkerKind.Avoided;
  const markerCounts = createSharedArray(Uint32Array, MarkerCount.Length * slicing.totalSliceCount);
  const threadResults = await job.run(
    countMarkersTask,
    { ...slicing, markerKinds, markerCounts },
    { stage: "scoring slices", ...planRun(slicing) },
  );
  const slices = slicing.slicedTexts.flatMap(({ textIndex, sideIndex, firstSlice, sliceCount }) =>
    Array.from({ length: sliceCount }, (_, sliceIndex): ZetaSlice => {
      const offset = MarkerCount.Length * (firstSlice + sliceIndex);
      const distinctCount = markerCounts[offset + MarkerCount.Distinct];
      return {
        text: texts[textIndex].name,
        side: sideIndex === 0 ? "primary" : "secondary",
        start: sliceIndex * slicing.step,
        preferred: markerCounts[offset + MarkerCount.Preferred] / distinctCount,
        avoided: markerCounts[offset + MarkerCount.Avoided] / distinctCount,
      };
    }),
  );
  return { slices, occurrences: threadResults.flat() };
}

export default defineAnalysis({
  name: "zeta",
  summary: "Find the words that one author or group prefers and avoids.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options,
  examples: [
    "burrows zeta novels --contrast doyle,hardy",
    "burrows zeta novels --contrast doyle --method eder -o doyle.svg",
    "burrows zeta novels --metadata novels.csv --label gender --contrast female,male",
  ],
  tasks: [countMarkersTask, countPresenceTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [CorpusInput], settings, job): Promise<ZetaResult> {
    const { contrast, method, overlap } = settings;
    if (!contrast)
      throw new UsageError('`contrast` is missing. Name two labels, as in `contrast: "doyle,hardy"`, or one.');
    const stream = await tokenizeCorpus(corpus, settings, job);
    const { sideLabels, sideIndices } = assignSides(stream.texts, contrast, job);
    const unit = getTokenNoun(stream);
    const sliceLength = settings.slice ?? chooseSliceLength(stream, sideIndices);
    if (!settings.slice && sliceLength < DEFAULT_SLICE_LENGTH)
      job.emitNotice(
        `The texts are short, so slices have ${formatCount(sliceLength, unit)}. \`slice\` sets another length.`,
      );
    if (overlap >= sliceLength) {
      throw new UsageError(`\`overlap\` must be less than \`slice\`, which is ${sliceLength}, but is ${overlap}.`, {
        code: "CONFLICTING_OPTIONS",
      });
    }
    const slicing = sliceTexts(stream, sideIndices, sliceLength, sliceLength - overlap);
    const [primary, secondary] = describeSides(sideLabels, slicing, unit);
    assertSliceCountWithinLimit(slicing);
    const shortTextNames = slicing.slicedTexts
      .filter(({ sliceCount }) => sliceCount === 0)
      .map(({ textIndex }) => stream.texts[textIndex].name);
    if (shortTextNames.length > 0)
      job.emitNotice(
        `Too short for a \`slice\` of ${formatInteger(sliceLength)}: ${formatList(shortTextNames, "and", MAX_LISTED_NAMES)}.`,
      );
    for (const { label, slices: sliceCount } of [primary, secondary]) {
      if (sliceCount < MIN_RELIABLE_SLICES)
        job.emitNotice(
          `With only ${formatCount(sliceCount, "slice")} of ${label}, many words score by chance. Use a smaller \`slice\`.`,
        );
    }

    const threadResults = await job.run(countPresenceTask, slicing, { stage: "slicing", ...planRun(slicing) });
    const { preferredMarkers, avoidedMarkers } = selectMarkers(
      stream,
      threadResults,
      [primary.slices, secondary.slices],
      settings,
    );
    const { slices, occurrences } = await countMarkers(slicing, stream.texts, preferredMarkers, avoidedMarkers, job);
    const [preferred, avoided] = addDispersions(stream, slicing, occurrences, [preferredMarkers, avoidedMarkers]);
    return { method, primary, secondary, preferred, avoided, slices };
  },
});
