import { describe, expect, test } from "vitest";
import { attribute, count, train } from "../../../src/api/index.ts";
import { computeMeanVector, fitScaler, fitVectorizer } from "../../reference/classifiers.js";
import { DISTANCES } from "../../reference/methods.js";
import { computeSum } from "../../reference/statistics.js";
import { expectAllClose, generateSplit, getScores, removeLabels } from "../../support/authored-texts.js";
import { omitProvenance } from "../../support/results.js";

const { knownTexts, unknownTexts } = generateSplit();
const longSplit = generateSplit({ wordCount: 1400 });
const getPredictions = ({ texts }) => texts.map(({ predicted }) => predicted);

describe.for(["ridge", "delta", "centroid", "knn", "svm", "nsc"])("%s", (classifier) => {
  test("predicts the authors of unlabeled texts, with probabilities that sum to 1", async () => {
    const result = await attribute(longSplit.knownTexts, removeLabels(longSplit.unknownTexts), { classifier });
    expect(getPredictions(result)).toEqual(longSplit.unknownTexts.map(({ author }) => author));
    expect(result.scorecard).toBeNull();
    expect(result.heldOut).toMatchObject({ total: 16, works: 16, words: 1400 });
    for (const { author, candidates, margin, deciding: contributions } of result.texts) {
      expect(author).toBeNull();
      expect(computeSum(candidates.map(({ probability }) => probability))).toBeCloseTo(1, 12);
      expect(margin).toBe(candidates[0].score - candidates[1].score);
      expect(contributions).toHaveLength(10);
    }
  });

  test("gives a text the same result regardless of the other unknown texts", async () => {
    const model = await train(knownTexts, { classifier });
    const outlier = { name: "zz", text: "wa wa wa wb quite other words ".repeat(50) };
    const batchResult = await attribute(model, [...unknownTexts, outlier]);
    const singleResult = await attribute(model, [unknownTexts[2]]);
    expect(singleResult.texts[0]).toEqual(batchResult.texts[2]);
  });

  test("accepts frequency tables instead of texts", async () => {
    const [knownTable, unknownTable] = await Promise.all([knownTexts, unknownTexts].map((texts) => count(texts)));
    const expected = omitProvenance(await attribute(knownTexts, unknownTexts, { classifier, features: "words" }));
    expect(omitProvenance(await attribute(knownTable, unknownTable, { classifier }))).toEqual(expected);
    expect(omitProvenance(await attribute(knownTable, unknownTexts, { classifier }))).toEqual(expected);
  });

  test.for([
    ["identical texts", ["so it is", "so it is", "so it is", "so it is"]],
    ["single letters", ["a", "b", "c", "d"]],
  ])("gives only finite numbers on %s", async ([, contents]) => {
    const texts = [contents, contents].flat().map((text, i) => ({ name: `t${i}`, author: `a${i % 2}`, text }));
    const testTexts = [
      { name: "other", text: "日本語" },
      { name: "same", text: contents[0] },
    ];
    for (const { margin, candidates } of (await attribute(texts, testTexts, { classifier })).texts) {
      const values = [margin, ...candidates.flatMap(({ score, probability }) => [score, probability])];
      expect(values.filter((value) => !Number.isFinite(value))).toEqual([]);
    }
  });
});

describe("the distance-based classifiers", () => {
  const { featureNames, vectorizeText } = fitVectorizer(knownTexts, "words", 40);
  const scaleRow = fitScaler(knownTexts.map(vectorizeText), 1);
  const computeZScores = (text) => scaleRow(vectorizeText(text));
  const getAuthorVectors = (name) => knownTexts.filter(({ author }) => author === name).map(computeZScores);

  test.for(["cosine", "burrows"])(
    "score by negated %s distances, with z-scores from the known texts alone",
    async (measure) => {
      for (const [classifier, getReferences] of [
        ["delta", getAuthorVectors],
        ["centroid", (name) => [computeMeanVector(getAuthorVectors(name))]],
      ]) {
        const { authors, texts } = await attribute(knownTexts, unknownTexts, { classifier, measure, mfw: 40 });
        texts.forEach((text, index) => {
          const vector = computeZScores(unknownTexts[index]);
          const expected = authors.map(
            (name) => -Math.min(...getReferences(name).map((reference) => DISTANCES[measure](vector, reference))),
          );
          expectAllClose(getScores(text, authors), expected, 10);
        });
      }
    },
  );

  test("compute a centroid as the mean of the transformed vectors", async () => {
    const binarize = (vector) => vector.map((value) => Number(value > 0));
    const options = { classifier: "centroid", measure: "burrows", transform: "binary", mfw: 40 };
    const { authors, texts } = await attribute(knownTexts, unknownTexts, options);
    const vector = binarize(computeZScores(unknownTexts[0]));
    const expected = authors.map(
      (name) => -DISTANCES.burrows(vector, computeMeanVector(getAuthorVectors(name).map(binarize))),
    );
    expectAllClose(getScores(texts[0], authors), expected, 10);
  });

  test("list first the feature that most favors the nearest centroid", async () => {
    const { texts } = await attribute(knownTexts, unknownTexts, {
      classifier: "centroid",
      measure: "burrows",
      mfw: 40,
    });
    const [bestCentroid, secondCentroid] = texts[0].candidates.map(({ author }) =>
      computeMeanVector(getAuthorVectors(author)),
    );
    const contributions = computeZScores(unknownTexts[0]).map(
      (value, column) => Math.abs(value - secondCentroid[column]) - Math.abs(value - bestCentroid[column]),
    );
    const column = contributions.indexOf(Math.max(...contributions));
    expect(texts[0].deciding[0]).toEqual({
      feature: featureNames[column],
      block: "words",
      use: bestCentroid[column] > secondCentroid[column] ? "more" : "less",
      weight: expect.closeTo(contributions[column], 10),
    });
  });
});

test("`secondOpinion` gives the predictions of the delta classifier", async () => {
  const hardSplit = generateSplit({ authorCount: 8, style: 0.2 });
  const { texts } = await attribute(hardSplit.knownTexts, hardSplit.unknownTexts, { secondOpinion: true });
  expect(texts.map(({ cosineDelta }) => cosineDelta)).toEqual(
    getPredictions(await attribute(hardSplit.knownTexts, hardSplit.unknownTexts, { classifier: "delta" })),
  );
});

test("with k above 1, kNN's scores are fractions of the votes", async () => {
  const { texts } = await attribute(knownTexts, unknownTexts, { classifier: "knn", k: 5 });
  for (const { candidates } of texts) {
    expect(computeSum(candidates.map(({ score }) => score))).toBeCloseTo(1, 12);
    expect(candidates.map(({ score }) => (5 * score) % 1)).toEqual([0, 0, 0, 0]);
  }
});

test("a text counts toward accuracy only if its label is a known author", async () => {
  const texts = [
    { ...unknownTexts[0], author: unknownTexts[0].author.toUpperCase() },
    { ...unknownTexts[1], author: "Stranger" },
  ];
  expect((await attribute(knownTexts, texts)).scorecard).toMatchObject({ total: 1, correct: 1 });
});

test("with `segment`, each segment is attributed separately", async () => {
  const [, { name, author }] = unknownTexts;
  const { texts } = await attribute(knownTexts, [unknownTexts[1]], { segment: 150 });
  expect(texts.map((text) => [text.name, text.predicted])).toEqual([
    [`${name}#1`, author],
    [`${name}#2`, author],
  ]);
});

test("known texts by a single author are rejected", async () => {
  await expect(attribute(knownTexts.slice(0, 4), unknownTexts)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining("are all by awa, and attribution needs at least two"),
  });
});
