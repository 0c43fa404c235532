import { expect, test } from "vitest";
import view from "../../../../src/analyses/explain/view.ts";
import { distances, explain } from "../../../../src/api/index.ts";
import { MEASURES } from "../../../reference/measures.js";
import { computeDeviation, computeMean, computeSum } from "../../../reference/statistics.js";
import { fitZScores, splitWords } from "../../../reference/z-scores.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts();
const mfw = 41;
const { words, computeZScores } = fitZScores(texts.map(splitWords), mfw);
const z = texts.map(splitWords).map(computeZScores);
const allWordsOptions = { mfw, top: mfw };
const explainPair = async (options) =>
  (await explain(texts, { ...allWordsOptions, text: texts[1].name, against: texts[7].name, ...options })).pair;
const normalizeVector = (vector) => vector.map((x) => x / Math.hypot(...vector));
const computeTerms = (a, b, p) => a.map((x, column) => Math.abs(x - b[column]) ** p);

test.each([
  [{ measure: "burrows" }, computeTerms(z[1], z[7], 1).map((term) => term / mfw)],
  [{ measure: "quadratic" }, computeTerms(z[1], z[7], 2)],
  [{ measure: "cosine" }, computeTerms(normalizeVector(z[1]), normalizeVector(z[7]), 2).map((term) => term / 2)],
  [{ measure: "minkowski:0.5", norm: "l2" }, computeTerms(normalizeVector(z[1]), normalizeVector(z[7]), 0.5)],
  [{ measure: "stylo:eder" }, computeTerms(z[1], z[7], 1).map((term, column) => (term * (mfw - column + 1)) / mfw)],
])("with %j, a word's contribution times the distance is its term", async (method, terms) => {
  const pair = await explainPair(method);
  expect(pair.distance).toBeCloseTo((await distances(texts, { mfw, ...method })).distances[1][7], 10);
  expect(pair.words).toHaveLength(mfw);
  for (const { word, share } of pair.words) expect(share * pair.distance).toBeCloseTo(terms[words.indexOf(word)], 10);
  expect(pair.words).toEqual(pair.words.toSorted((a, b) => b.share - a.share));
});

test.each(["minmax", "pydelta:canberra", "pydelta:correlation", "pydelta:chebyshev", "minkowski:100"])(
  "the contributions to %s add up to 1, and to 0 for a text against itself",
  async (measure) => {
    const sumContributions = (pair) => computeSum(pair.words.map(({ share }) => share));
    expect(sumContributions(await explainPair({ measure }))).toBeCloseTo(1, 12);
    expect(sumContributions(await explainPair({ measure, against: texts[1].name }))).toBe(0);
  },
);

test("the second text defaults to the nearest from another work", async () => {
  const ranking = [...texts.keys()].sort((a, b) => MEASURES.cosine(z[1], z[a]) - MEASURES.cosine(z[1], z[b]));
  const corpus = texts.map((text, index) => ({
    ...text,
    work: ranking.slice(0, 2).includes(index) ? "shared" : text.name,
  }));
  expect((await explain(corpus, { mfw, text: texts[1].name })).pair.texts[1]).toBe(texts[ranking[2]].name);
});

test("profiles, separators, lengths and distributions follow from the z-scores, on any number of threads", async () => {
  const [result, ...remainingResults] = await runOnEachThreadCount((engine) =>
    explain(texts, { ...allWordsOptions, engine }),
  );
  expect(remainingResults).toEqual([result, result]);
  const getZScores = (word, author) =>
    z.filter((_, text) => texts[text].author === author).map((row) => row[words.indexOf(word)]);

  expect(result.profiles).toHaveLength(4);
  for (const { author, above, below } of result.profiles) {
    for (const [keyWords, sign] of [
      [above, 1],
      [below, -1],
    ]) {
      const computeStrength = (word) =>
        sign * computeMean(getZScores(word, author)) - computeDeviation(getZScores(word, author));
      const expected = words.filter((word) => getZScores(word, author).every((x) => sign * x > 0));
      expect(keyWords.map(({ word }) => word)).toEqual(
        expected.sort((a, b) => computeStrength(b) - computeStrength(a)),
      );
      expect(keyWords[0].deviation).toBeCloseTo(computeDeviation(getZScores(keyWords[0].word, author)), 10);
    }
  }

  expect(result.separators).toHaveLength(mfw);
  for (const { word, rank, share, author } of result.separators) {
    const means = texts.map((text) => computeMean(getZScores(word, text.author)));
    expect(share).toBeCloseTo(computeDeviation(means) ** 2, 10);
    expect([words[rank - 1], computeMean(getZScores(word, author))]).toEqual([word, Math.max(...means)]);
  }

  result.lengths.forEach(({ length, positive, negative }, text) => {
    expect(length).toBeCloseTo(Math.hypot(...z[text]), 10);
    expect(positive).toBeCloseTo(Math.hypot(...z[text].filter((x) => x > 0)), 10);
    expect(negative).toBeCloseTo(Math.hypot(...z[text].filter((x) => x < 0)), 10);
  });

  const values = z.flat();
  const computeFraction = (predicate) => values.filter(predicate).length / values.length;
  const histograms = Object.fromEntries(result.distributions.map(({ transform, shares }) => [transform, shares]));
  histograms.none.forEach((fraction, bin) =>
    expect(fraction).toBe(computeFraction((x) => Math.round(10 * x) === bin - 40)),
  );
  expect(histograms.ternary[50]).toBe(computeFraction((x) => x > 0.4307272993));
  expect(histograms["clamp:2"][60]).toBe(computeFraction((x) => x >= 1.95));
});

test("one section gives a table of only its columns, and sections that need authors are omitted without them", async () => {
  const unlabeledTexts = texts.map(({ text }, index) => ({ name: "abcdefghijkl"[index], text }));
  const { header, rows } = view.toTable(await explain(unlabeledTexts, { part: "lengths" }));
  expect(header).toEqual(["part", "text", "author", "length", "positive", "negative"]);
  expect(rows).toHaveLength(12);
  const notices = [];
  const result = await explain(unlabeledTexts, { onNotice: (notice) => notices.push(notice) });
  expect(await view.toSummary(result)).toMatch(/Vector lengths[^]*Distribution of values/);
  expect(notices).toContain("The profiles are omitted: they need author labels.");
  await expect(explain(unlabeledTexts, { author: "x" })).rejects.toThrow("The profiles need author labels");
});

test.each([
  [{ text: "nothing" }, "InputError", "text", '`text: "nothing"` is not in the corpus. It has aw'],
  [{ author: "nobody" }, "InputError", "author", '`author: "nobody"` is not in the corpus'],
  [{ against: texts[0].name }, "UsageError", "text", "Name it with `text`"],
  [{ text: texts[0].name, measure: "hoover-p1" }, "UsageError", "measure", "not a sum over words"],
  [{ measure: "minmax", transform: "ternary" }, "UsageError", "transform", "applies to z-scores"],
])("%j is rejected", async (options, name, option, message) => {
  await expect(explain(texts, options)).rejects.toMatchObject({
    name,
    option,
    message: expect.stringContaining(message),
  });
});
