import { TextRole } from "../../../../engine/generated/kernels.ts";
import { groupBy } from "../../../../utils/lists.ts";
import { Random } from "../../../../utils/random.ts";
import { createSharedArray } from "../../../../utils/typed-arrays.ts";

/** The limit on one author's texts in a round is never lower than this. */
const MIN_QUOTA = 3;

/**
 * The features and impostors of each round. All passages and candidates use the same rounds, so scores are comparable.
 */
export interface RoundSamples {
  roundCount: number;
  /** `roundCount`, rounded up to a power of two. */
  subsetCount: number;
  /** Each feature's bin, of 2 × `subsetCount`. See assembly/analyses/verify/feature-subsets.ts. */
  featureBins: Uint32Array;
  /** A row per round, with each text's `TextRole`. */
  roles: Uint8Array;
}

/**
 * An author with more texts is more likely to have the nearest one by chance, so each author's texts in a round are
 * limited to the median number per author. Returns the authors above that quota.
 */
function findOverQuotaAuthors(authorIds: Uint32Array): { textIndices: number[]; excessCount: number }[] {
  const textsByAuthor = groupBy(authorIds.keys(), (textIndex) => authorIds[textIndex]);
  const textCounts = textsByAuthor.map(({ length }) => length).sort((a, b) => a - b);
  const quota = Math.max(MIN_QUOTA, textCounts[textCounts.length >> 1]);
  return textsByAuthor
    .filter(({ length }) => length > quota)
    .map((textIndices) => ({ textIndices, excessCount: textIndices.length - quota }));
}

export function sampleRounds(
  seed: number,
  roundCount: number,
  featureCount: number,
  authorIds: Uint32Array,
): RoundSamples {
  const subsetCount = 2 ** Math.ceil(Math.log2(roundCount));
  const random = new Random(seed);
  const bins = random.shuffle(new Uint32Array(2 * subsetCount).map((_, bin) => bin));
  const featureBins = random.shuffle(new Uint32Array(featureCount).map((_, feature) => bins[feature % bins.length]));
  const textCount = authorIds.length;
  const roles = createSharedArray(Uint8Array, roundCount * textCount).fill(TextRole.Reference);
  const allTextIndices = [...authorIds.keys()];
  const overQuotaAuthors = findOverQuotaAuthors(authorIds);
  for (let round = 0; round < roundCount; round++) {
    const assignRole = (textIndices: number[], count: number, role: TextRole): void => {
      for (const textIndex of random.shuffle(textIndices, count).slice(0, count))
        roles[round * textCount + textIndex] = role;
    };
    assignRole(allTextIndices, Math.ceil(textCount / 2), TextRole.Impostor);
    for (const { textIndices, excessCount } of overQuotaAuthors)
      assignRole(textIndices, excessCount, TextRole.Excluded);
  }
  return { roundCount, subsetCount, featureBins, roles };
}
