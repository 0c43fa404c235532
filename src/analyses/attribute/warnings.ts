import { isTooShort } from "../../classifiers/calibration.ts";
import { COVERAGE_FEATURE_COUNT, type FeatureClassName } from "../../classifiers/coverage.ts";
import { formatSampleNames, getSampleGroup, type Sample } from "../../classifiers/samples.ts";
import type { RefittableModel } from "../../classifiers/training.ts";
import { DOMINANT_FRACTION } from "../../features/works/groups.ts";
import { formatCount } from "../../utils/format.ts";
import { groupBy, sum } from "../../utils/lists.ts";

const OUT_OF_DISTRIBUTION_WARNINGS: Record<FeatureClassName, string> = {
  frequent: `the ${COVERAGE_FEATURE_COUNT} most frequent known features cover less than half as much of the text as of the median known text. Its language or spelling may differ, so the prediction is unreliable and has no probability.`,
  punctuation:
    'the text has almost no punctuation, unlike the known texts, so the prediction is unreliable and has no probability. Set `features: "words+words:2"`, which ignores punctuation.',
  commas:
    'the text has almost no commas, unlike the known texts, so the prediction is unreliable and has no probability. Set `features: "words+words:2"`, which ignores punctuation.',
  capitals:
    'the text has almost no capitals, unlike the known texts, so the prediction is unreliable and has no probability. Set `features: "words+words:2"`, which ignores case.',
};

/** The samples whose predictions get no probability. */
interface UnreliableSamples {
  /** They were predicted by a fit that includes their own work. */
  leakedSamples: Set<Sample>;
  outOfDistributionSamples: Map<Sample, FeatureClassName>;
  /** They were predicted by a fit that lacks nearly all of an author's text. */
  depletedSamples: Set<Sample>;
}

/** Returns the `refittedSamples` whose own groups have at least DOMINANT_FRACTION of some author's words. */
export function findDepletedSamples(
  { model, trainingData }: RefittableModel,
  refittedSamples: Sample[],
  getOwnGroups: (sample: Sample) => string[],
): Set<Sample> {
  if (refittedSamples.length === 0 || !model.documents) return new Set();
  const trainingSamples = trainingData!.samples;
  const sumLengths = (samples: Sample[]): number => sum(samples.map(({ wordCount }) => wordCount || 1));
  const samplesByGroup = Map.groupBy(trainingSamples, getSampleGroup);
  const lengthByAuthor = new Map(
    groupBy(trainingSamples, ({ info }) => info.author).map((samples) => [samples[0].info.author, sumLengths(samples)]),
  );
  const isDepleting = (sample: Sample): boolean => {
    const removedSamples = getOwnGroups(sample).flatMap((group) => samplesByGroup.get(group) ?? []);
    return groupBy(removedSamples, ({ info }) => info.author).some(
      (samples) => sumLengths(samples) >= DOMINANT_FRACTION * lengthByAuthor.get(samples[0].info.author)!,
    );
  };
  return new Set(
    groupBy(refittedSamples, getOwnGroups)
      .filter(([sample]) => isDepleting(sample))
      .flat(),
  );
}

export function listSampleWarnings(
  { model: { calibration }, trainingData }: RefittableModel,
  samples: Sample[],
  { leakedSamples, outOfDistributionSamples, depletedSamples }: UnreliableSamples,
): string[] {
  const shortSamples = samples.filter(
    (sample) => calibration && isTooShort(calibration, sample.wordCount) && !outOfDistributionSamples.has(sample),
  );
  const [cause, hint] = trainingData
    ? ["too little would remain to refit without that work", "Add other works by the same authors."]
    : ["a saved model cannot be refitted", "Pass the known texts instead of the model."];
  return [
    leakedSamples.size > 0 &&
      `${formatSampleNames(leakedSamples)}: the text's work is in the training data, and ${cause}, so the prediction has no probability and is excluded from accuracy. ${hint}`,
    depletedSamples.size > 0 &&
      `${formatSampleNames(depletedSamples)}: the text's work is nearly all the known text by its author, and was held out, so the prediction is unreliable and has no probability. Add other works by the same authors.`,
    ...groupBy(outOfDistributionSamples, ([, className]) => className).map(
      (entries) =>
        `${formatSampleNames(entries.map(([sample]) => sample))}: ${OUT_OF_DISTRIBUTION_WARNINGS[entries[0][1]]}`,
    ),
    shortSamples.length > 0 &&
      `${formatSampleNames(shortSamples)}: the text has under a quarter of the held-out passages' mean length of ${formatCount(calibration![0].wordCount, "word")}, so the held-out accuracy does not apply and the probability is approximate.`,
  ].filter((warning) => warning !== false);
}
