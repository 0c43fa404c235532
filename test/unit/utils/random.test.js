import { expect, test } from "vitest";
import { Random } from "../../../src/utils/random.ts";

const drawFloats = (random) => Array.from({ length: 4 }, () => random.nextFloat());

/** Pearson's statistic for outcomes that should be equally likely. */
function computeChiSquared(outcomes, categoryCount) {
  const counts = new Map();
  for (const outcome of outcomes) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  expect(counts.size).toBe(categoryCount);
  const expected = outcomes.length / categoryCount;
  return [...counts.values()].reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
}

test("a seed and item ids determine a stream, and any other key gives a different one", () => {
  expect(drawFloats(new Random(1, 2))).toEqual(drawFloats(new Random(1, 2)));
  const keys = [[0], [1], [0, 0], [1, 2], [2, 1], [1, 2, 0], [2 ** 31 - 1, 2]];
  expect(new Set(keys.flatMap((key) => drawFloats(new Random(...key)))).size).toBe(4 * keys.length);
});

test("the first draws of consecutive items are independent", () => {
  const drawPair = (item) => `${new Random(1, 2 * item).nextInteger(4)} ${new Random(1, 2 * item + 1).nextInteger(4)}`;
  const outcomes = Array.from({ length: 8000 }, (_, item) => drawPair(item));
  expect(computeChiSquared(outcomes, 16)).toBeLessThan(37.7); // p = 0.001 at 15 degrees of freedom
});

test("every order of a shuffle is equally likely", () => {
  const outcomes = Array.from({ length: 6000 }, (_, item) => new Random(1, item).shuffle(Uint8Array.of(0, 1, 2, 3)));
  expect(computeChiSquared(outcomes.map(String), 24)).toBeLessThan(49.7); // p = 0.001 at 23 degrees of freedom
});

test("a sample is uniform, has no duplicates, and does not modify its source", () => {
  const items = Object.freeze(["a", "b", "c", "d"]);
  const outcomes = Array.from({ length: 6000 }, (_, item) => new Random(1, item).sample(items, 2).join(""));
  expect(computeChiSquared(outcomes, 12)).toBeLessThan(31.3); // p = 0.001 at 11 degrees of freedom
  expect(new Random(1).sample(items, 9).toSorted()).toEqual(items);
});
