import { expect, test } from "vitest";
import { sampleRounds } from "../../../../../src/analyses/shared/verification/impostors/sampling.ts";
import { TextRole } from "../../../../../src/engine/generated/kernels.ts";
import { isFeatureInRound } from "../../../../reference/methods.js";

test("each round samples half of the features and half of the texts, and any two overlap in about a quarter", () => {
  const authorIds = Uint32Array.from({ length: 40 }, (_, textIndex) => textIndex >> 1);
  const roundSamples = sampleRounds(1, 100, 3000, authorIds);
  const features = [...roundSamples.featureBins.keys()];
  const subsets = [0, 1, 2, 37, 99].map(
    (round) => new Set(features.filter((feature) => isFeatureInRound(roundSamples, round, feature))),
  );
  for (const [i, subset] of subsets.entries()) {
    expect(Math.abs(subset.size - 1500)).toBeLessThan(15);
    expect(roundSamples.roles.subarray(40 * i, 40 * i + 40).filter((role) => role === TextRole.Impostor)).toHaveLength(
      20,
    );
    for (const earlierSubset of subsets.slice(0, i))
      expect(Math.abs(subset.intersection(earlierSubset).size - 750)).toBeLessThan(15);
  }
});

test("a round has at most the median number of texts per author, and every text is in some round", () => {
  const authorIds = Uint32Array.from([2, 4, 20].flatMap((textCount, authorId) => Array(textCount).fill(authorId)));
  const { roles } = sampleRounds(1, 100, 10, authorIds);
  const textsByRound = Array.from({ length: 100 }, (_, round) =>
    [...authorIds.keys()].filter((textIndex) => roles[26 * round + textIndex] !== TextRole.Excluded),
  );
  expect(new Set(textsByRound.map((textIndices) => textIndices.map((i) => authorIds[i]).join("")))).toEqual(
    new Set(["0011112222"]),
  );
  expect(new Set(textsByRound.flat()).size).toBe(26);
});
