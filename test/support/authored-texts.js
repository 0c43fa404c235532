import { expect } from "vitest";
import { generateTexts } from "./synthetic.js";

/** Generates texts, and uses the last text of each author as an unknown one. */
export function generateSplit({ textsPerAuthor = 5, ...shape } = {}) {
  const texts = generateTexts({ authorCount: 4, wordCount: 300, vocabularySize: 120, ...shape, textsPerAuthor });
  return {
    knownTexts: texts.filter((_, index) => index % textsPerAuthor < textsPerAuthor - 1),
    unknownTexts: texts.filter((_, index) => index % textsPerAuthor === textsPerAuthor - 1),
  };
}

export const removeLabels = (texts) => texts.map(({ text }, index) => ({ name: `letter${index}`, text }));

/** Returns an attribution's scores in the order of `authors`. */
export const getScores = ({ candidates }, authors) =>
  authors.map((name) => candidates.find(({ author }) => author === name).score);

/** `toBeCloseTo` for each element, with one assertion. A failure lists the [index, actual, expected] that differ. */
export function expectAllClose(actualValues, expectedValues, digitCount) {
  const length = Math.max(actualValues.length, expectedValues.length);
  const entries = Array.from({ length }, (_, i) => [i, actualValues[i], expectedValues[i]]);
  expect(entries.filter(([, actual, expected]) => !(Math.abs(actual - expected) < 10 ** -digitCount / 2))).toEqual([]);
}

/** Calls a library function, and adds its notices to the result. The last argument must be the options. */
export async function collectNotices(runAnalysis, ...args) {
  const notices = [];
  const result = await runAnalysis(...args.with(-1, { ...args.at(-1), onNotice: (notice) => notices.push(notice) }));
  return { ...result, notices };
}
