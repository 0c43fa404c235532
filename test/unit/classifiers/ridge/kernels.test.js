import { expect, test } from "vitest";
import { attribute } from "../../../../src/api/index.ts";
import { computeMeanVector, fitRidge, fitRidgeVectorizer } from "../../../reference/classifiers.js";
import { expectAllClose, generateSplit, getScores, removeLabels } from "../../../support/authored-texts.js";
import { generateTexts } from "../../../support/synthetic.js";

const DEFAULT_BLOCKS = ["chars:3", "chars:4", "words", "words:2", "shapes:5"];

/** Capitalizes some words, so that the word shapes vary. */
function generateCasedSplit(options) {
  const capitalize = (texts) => texts.map((text) => ({ ...text, text: text.text.replaceAll(/\bw(?=[a-c]\b)/g, "W") }));
  const { knownTexts, unknownTexts } = generateSplit(options);
  return { knownTexts: capitalize(knownTexts), unknownTexts: capitalize(unknownTexts) };
}

function fitReference(knownTexts, authors, mfw) {
  const vectorizer = fitRidgeVectorizer(knownTexts, DEFAULT_BLOCKS, mfw);
  const groups = knownTexts.map((text) => ({ author: text.author, vectors: [vectorizer.vectorizeText(text)] }));
  return { ...vectorizer, ...fitRidge(groups, authors, knownTexts.length / authors.length) };
}

test("the scores match a reference regression, even if the authors have unequal amounts of text", async () => {
  // The kernels process the authors in strips of 8, so the counts cover partial, full and multiple strips.
  for (const [index, authorCount] of [2, 3, 5, 8, 11, 17].entries()) {
    const mfw = 25 - 4 * index;
    const split = generateCasedSplit({ authorCount, wordCount: 80, seed: index });
    const knownTexts = split.knownTexts.slice(index % 4);
    const { authors, texts } = await attribute(knownTexts, split.unknownTexts, { mfw });
    const { vectorizeText, predictScores } = fitReference(knownTexts, authors, mfw);
    texts.forEach((text, i) =>
      expectAllClose(getScores(text, authors), predictScores(vectorizeText(split.unknownTexts[i])), 6),
    );
  }
});

test("the listed features are the largest contributions to the margin", async () => {
  const { knownTexts, unknownTexts } = generateCasedSplit({ wordCount: 100 });
  const { authors, texts } = await attribute(knownTexts, unknownTexts, { mfw: 20, deciding: 4 });
  const { features, vectorizeText, weights } = fitReference(knownTexts, authors, 20);
  texts.forEach(({ candidates, deciding: contributions }, index) => {
    const [bestWeights, secondWeights] = candidates.map(({ author }) => weights[authors.indexOf(author)]);
    const expected = vectorizeText(unknownTexts[index]).map((value, column) => ({
      ...features[column],
      use: value > 0 ? "more" : "less",
      weight: value * (bestWeights[column] - secondWeights[column]),
    }));
    const listWeights = (entries) => entries.map(({ weight }) => weight);
    expected.sort((a, b) => b.weight - a.weight);
    expectAllClose(listWeights(contributions), listWeights(expected.slice(0, 4)), 6);
    // N-grams that always occur together have equal weights, so their order is not compared.
    for (const contribution of contributions)
      expect(expected).toContainEqual({ ...contribution, weight: expect.closeTo(contribution.weight, 6) });
  });
});

test("a long text's score is the mean over its chunks", async () => {
  const { knownTexts } = generateSplit();
  const chunks = generateTexts({ authorCount: 1, textsPerAuthor: 11, wordCount: 1000, vocabularySize: 120 });
  const longText = { name: "long", text: chunks.map(({ text }) => text).join(" ") };
  const { authors, texts } = await attribute(knownTexts, [longText], { features: "words" });
  const chunkResult = await attribute(knownTexts, removeLabels(chunks), { features: "words" });
  expectAllClose(
    getScores(texts[0], authors),
    computeMeanVector(chunkResult.texts.map((text) => getScores(text, authors))),
    6,
  );
});
