import { expect, test } from "vitest";
import { verify } from "../../../../src/api/index.ts";
import { computeNormalizedCorrelation, fitKernelVectorizer } from "../../../reference/verification.js";
import { generateTexts } from "../../../support/synthetic.js";

/** Some words become punctuation, capitalized words and numbers. */
const decorateWord = (word) =>
  ({ wa: ",", wb: "." })[word] ?? (word.endsWith("c") ? word.toUpperCase() : word.endsWith("z") ? `1${word}` : word);

test.each([1, 2])("correlations match the reference implementation, with seed %i", async (seed) => {
  const texts = generateTexts({ authorCount: 4, wordCount: 250, seed }).map(({ text, ...labels }) => ({
    ...labels,
    tokens: text.split(" ").map(decorateWord),
  }));
  // The authors have one to three texts. The last unknown text is a known work, which must be left out.
  const knownTexts = texts.filter((_, index) => index % 3 <= index / 3 - Number(index % 3 > 0) / 2);
  const unknownTexts = [{ name: "letter", author: null, tokens: texts[2].tokens }, knownTexts.at(-1)];
  const { verifications } = await verify(knownTexts, unknownTexts);
  const toVector = fitKernelVectorizer(knownTexts.map(({ tokens }) => tokens));
  const vectors = new Map([...knownTexts, ...unknownTexts].map(({ name, tokens }) => [name, toVector(tokens)]));
  expect(verifications).toHaveLength(2 * 4);
  for (const { text, candidate, correlation } of verifications) {
    const listVectors = (isCandidate) =>
      knownTexts
        .filter(({ name, author }) => name !== text && (author === candidate) === isCandidate)
        .map(({ name }) => vectors.get(name));
    expect(correlation).toBeCloseTo(
      computeNormalizedCorrelation(listVectors(true), vectors.get(text), listVectors(false)),
      6,
    );
  }
});
