// Detects texts that are unlike all training texts, by how much of them some classes of training features cover.
// A classifier predicts an author for any input: for another script it confidently picks whoever uses "the" least, and
// for a text without punctuation whoever uses the fewest commas.
import { createStringDecoder } from "../features/string-table.ts";
import type { SelectedBlock, Selection, Vocabulary } from "../features/types.ts";
import { getBlockWidths } from "../features/tables/vocabulary.ts";
import { sampleEvenly, sum } from "../utils/lists.ts";
import type { Sample } from "./samples.ts";
import { computeSparseFrequencies, selectTableRows } from "./shared/rows.ts";
import type { VectorizedTexts } from "./vectorization.ts";

export const COVERAGE_FEATURE_COUNT = 100;
const MAX_SAMPLED_TEXTS = 50;

interface FeatureClass {
  /** `rank` starts at 0 in the block. */
  includes: (rank: number, getName: () => string, isWordBlock: boolean) => boolean;
  /** A text is out of distribution if its coverage is below this fraction of the training median. */
  minRelativeCoverage: number;
  /** A text is tested only if it is long enough to expect this many occurrences of the features. */
  minExpectedCount: number;
}

const FEATURE_CLASSES = {
  frequent: { includes: (rank) => rank < COVERAGE_FEATURE_COUNT, minRelativeCoverage: 0.5, minExpectedCount: 5 },
  punctuation: {
    // An apostrophe or hyphen within a word often survives the removal of punctuation.
    includes: (_, getName, isWordBlock) => (isWordBlock ? /^\p{P}/u : /\p{P}/u).test(getName()),
    minRelativeCoverage: 0.2,
    minExpectedCount: 8,
  },
  // Some cleaning removes all marks but those that end a sentence.
  commas: { includes: (_, getName) => /[,،、，]/u.test(getName()), minRelativeCoverage: 0.05, minExpectedCount: 30 },
  capitals: { includes: (_, getName) => /\p{Lu}/u.test(getName()), minRelativeCoverage: 0.05, minExpectedCount: 8 },
} satisfies Record<string, FeatureClass>;

export type FeatureClassName = keyof typeof FEATURE_CLASSES;
/** The summed frequency of each class of features in a text. */
export type Coverages = Record<FeatureClassName, number>;

const CLASS_NAMES = Object.keys(FEATURE_CLASSES) as FeatureClassName[];
/** Rarer features add little to a coverage. */
const MAX_CLASSIFIED_FEATURES = 1000;

function buildCoverages(getCoverage: (className: FeatureClassName) => number): Coverages {
  return Object.fromEntries(CLASS_NAMES.map((className) => [className, getCoverage(className)])) as Coverages;
}

/**
 * Returns the coverages of each sample's middle row by words, or else by character n-grams. They are 0 if the vocabulary
 * has neither block.
 */
function computeCoverages(vocabulary: Vocabulary, selection: Selection, samples: Sample[]): Coverages[] {
  const specs = vocabulary.blocks.map(({ spec }) => spec);
  const wordBlockIndex = specs.findIndex(({ name }) => name === "words");
  const blockIndex = wordBlockIndex >= 0 ? wordBlockIndex : specs.findIndex(({ kind }) => kind === "chars");
  if (blockIndex < 0) return samples.map(() => buildCoverages(() => 0));
  const widths = getBlockWidths(vocabulary);
  const startColumn = sum(widths.slice(0, blockIndex));
  const featureCount = Math.min(widths[blockIndex], MAX_CLASSIFIED_FEATURES);
  const decodeName = createStringDecoder(vocabulary.blocks[blockIndex].featureNames);
  const classesByRank = Array.from({ length: featureCount }, (_, rank) =>
    CLASS_NAMES.filter((className) =>
      (FEATURE_CLASSES[className] as FeatureClass).includes(rank, () => decodeName(rank), wordBlockIndex >= 0),
    ),
  );
  const block = selection.blocks[blockIndex];
  const classifiedBlock: SelectedBlock = {
    ...block,
    columnMap: block.columnMap.map((column) => (classesByRank[column - startColumn]?.length ? column : -1)),
  };
  const middleRows = Uint32Array.from(samples, ({ rows }) => rows[rows.length >> 1]);
  const { starts, columns, values } = computeSparseFrequencies({
    ...selectTableRows(selection, middleRows),
    blocks: [classifiedBlock],
  });
  return samples.map((_, index) => {
    const coverages = buildCoverages(() => 0);
    for (let cell = starts[index]; cell < starts[index + 1]; cell++)
      for (const className of classesByRank[columns[cell] - startColumn]) coverages[className] += values[cell];
    return coverages;
  });
}

function isClassMissing(
  className: FeatureClassName,
  sample: Sample,
  coverages: Coverages,
  medians: Coverages,
): boolean {
  const { minExpectedCount, minRelativeCoverage } = FEATURE_CLASSES[className];
  const median = medians[className];
  return sample.wordCount * median >= minExpectedCount && coverages[className] < minRelativeCoverage * median;
}

export function computeMedianCoverages(
  vocabulary: Vocabulary,
  { selection, samples }: Omit<VectorizedTexts, "table">,
): Coverages {
  const sampledTexts = sampleEvenly(samples, MAX_SAMPLED_TEXTS);
  const coverages = computeCoverages(vocabulary, selection, sampledTexts);
  const medians = buildCoverages(
    (className) => coverages.map((coverage) => coverage[className]).sort((a, b) => a - b)[coverages.length >> 1],
  );
  // If a known text has no commas, that is an author's style, and a median of 0 disables the test.
  const isCommaFreeStyle = sampledTexts.some((sample, i) => isClassMissing("commas", sample, coverages[i], medians));
  return isCommaFreeStyle ? { ...medians, commas: 0 } : medians;
}

/** Returns the samples that are out of distribution, each with the first class of features that it lacks. */
export function findOutOfDistributionSamples(
  vocabulary: Vocabulary,
  medianCoverages: Coverages,
  { selection, samples }: VectorizedTexts,
): Map<Sample, FeatureClassName> {
  const coverages = computeCoverages(vocabulary, selection, samples);
  const entries = samples.flatMap((sample, index) => {
    const missingClass = CLASS_NAMES.find((className) =>
      isClassMissing(className, sample, coverages[index], medianCoverages),
    );
    return missingClass ? [[sample, missingClass] as const] : [];
  });
  return new Map(entries);
}
