import { deepStrictEqual } from "node:assert";
import { describe, expect, it } from "vitest";
import { computeCriticalScore } from "../../../../src/analyses/collocations/statistics.ts";
import { collocations } from "../../../../src/api/index.ts";
import { Workspace } from "../../../../src/engine/workspace.ts";
import { getFeatureNames, selectColumns } from "../../../../src/features/select.ts";
import { tabulate } from "../../../../src/features/tables/tabulate.ts";
import { countFeatures, listNgrams, rankByScore } from "../../../reference/features.js";
import { computeSum } from "../../../reference/statistics.js";
import { formatResult } from "../../../support/encode-result.js";
import { generateTexts } from "../../../support/synthetic.js";
import { createSettings, job, loadDenseFrequencies, runOnEachEngine } from "../../features/support.js";

const texts = [
  ...generateTexts({ authorCount: 3, textsPerAuthor: 2, wordCount: 900, vocabularySize: 60 }),
  ...generateTexts({ authorCount: 1, textsPerAuthor: 1, wordCount: 9000, vocabularySize: 60 }).map(({ text }) => ({
    name: "z",
    author: null,
    text,
  })),
];

function listPhrases({ text }, { length = 2, window = 1 }) {
  const words = text.split(" ");
  if (length === 3) return listNgrams(words, 3, " ");
  return words.flatMap((word, i) => words.slice(i + 1, i + 1 + window).map((nextWord) => `${word} ${nextWord}`));
}

function computeGSquared(observed, expected) {
  return 2 * computeSum(observed.map((value, cell) => (value > 0 ? value * Math.log(value / expected[cell]) : 0)));
}

function computeScores(corpus, { statistic = "t", minLength = 1, minCount = 1, stopwords = [], window = 1, length }) {
  const wordCounts = countFeatures(corpus.flatMap(({ text }) => text.split(" ")));
  const total = computeSum([...wordCounts.values()]);
  const phrases = corpus.flatMap((text) => listPhrases(text, { length, window }));
  const sampleCount = phrases.length;
  const scores = [...countFeatures(phrases)].flatMap(([phrase, count]) => {
    const phraseWords = phrase.split(" ");
    const [firstCount, lastCount] = [phraseWords[0], phraseWords.at(-1)].map((word) => wordCounts.get(word));
    const expected = phraseWords.reduce((product, word) => (product * wordCounts.get(word)) / total, sampleCount);
    const isExcluded = [phraseWords[0], phraseWords.at(-1)].some(
      (word) => word.length < minLength || stopwords.includes(word),
    );
    if (isExcluded || count < minCount || count <= expected) return [];
    const jointCount = count / window;
    const table = [
      jointCount,
      firstCount - jointCount,
      lastCount - jointCount,
      total - firstCount - lastCount + jointCount,
    ];
    const expectedTable = [firstCount, total - firstCount].flatMap((row) =>
      [lastCount, total - lastCount].map((column) => (row * column) / total),
    );
    const score = {
      t: (count - expected) / Math.sqrt(count),
      pmi: Math.log2(count / expected),
      "log-likelihood":
        length === 3
          ? computeGSquared([count, sampleCount - count], [expected, sampleCount - expected])
          : computeGSquared(table, expectedTable),
    };
    return [[phrase, score[statistic]]];
  });
  return new Map(scores);
}

describe("collocations", () => {
  it("gives t = 2.6417 for Schmidt's example", async () => {
    const fillerCount = 255_434 - 40 - 69 - 102;
    const text = `${"berliner republik ".repeat(7)}${"berliner x ".repeat(33)}${"republik x ".repeat(62)}${"x ".repeat(fillerCount + 7)}`;
    const [topCollocation] = (await collocations([{ name: "zeit", text }], { alpha: 0.005 })).collocations;
    expect(text.trim().split(" ")).toHaveLength(255_434);
    expect(topCollocation).toMatchObject({ words: "berliner republik", count: 7, score: expect.closeTo(2.6417, 4) });
  });

  it.each([
    {},
    { minLength: 3 },
    { window: 4, stopwords: ["wa", "wc"] },
    { length: 3, minCount: 2, stopwords: ["wa"] },
    { statistic: "pmi", minCount: 3 },
    { statistic: "log-likelihood" },
    { statistic: "log-likelihood", window: 3 },
    { statistic: "log-likelihood", length: 3 },
  ])("scores and counts by author as the reference does, with %j", async (options) => {
    const expected = computeScores(texts, options);
    const result = await collocations(texts, { minLength: 1, top: 1_000_000, ...options });
    const byAuthor = result.authors.map(({ author }) =>
      countFeatures(texts.filter((text) => text.author === author).flatMap((text) => listPhrases(text, options))),
    );
    const actualScores = new Map(result.collocations.map(({ words, score }) => [words, score]));
    deepStrictEqual([...actualScores.keys()], rankByScore(actualScores));
    deepStrictEqual(new Set(actualScores.keys()), new Set(expected.keys()));
    expect(Math.max(...[...actualScores].map(([words, score]) => Math.abs(score - expected.get(words))))).toBeLessThan(
      1e-9,
    );
    deepStrictEqual(
      result.collocations.map((collocation) => collocation.byAuthor),
      [...actualScores.keys()].map((words) => byAuthor.map((counts) => counts.get(words) ?? 0)),
    );
    expect(result.authors.map(({ used }) => used)).toEqual(
      byAuthor.map((counts) => [...actualScores.keys()].filter((words) => counts.has(words)).length),
    );
  });

  it("has the critical values of the tables, and keeps what reaches them", async () => {
    expect([
      computeCriticalScore("t", 0.005),
      computeCriticalScore("t", 0.05),
      computeCriticalScore("log-likelihood", 0.025),
    ]).toEqual([2.5758293, 1.6448536, 3.8414588].map((value) => expect.closeTo(value, 6)));
    const significantResult = await collocations(texts, { minLength: 1, alpha: 0.05, top: 1000 });
    expect(significantResult.collocations).toHaveLength(
      [...computeScores(texts, {}).values()].filter((t) => t >= 1.6448536).length,
    );
  });

  it("sums words on a thread that has read no text", () => {
    const workspace = new Workspace();
    const { kernels } = workspace;
    const counter = kernels.createRowCounter(false);
    kernels.countIds(counter, workspace.copyIn(Uint32Array.of(1, 4, 3, 1, 1, 4, 2)), 7, 5);
    kernels.closeCounterRow(counter);
    expect([...workspace.view(Float64Array, kernels.getListItems(kernels.getCounterSums(counter)), 5)]).toEqual([
      0, 3, 1, 1, 2,
    ]);
  });

  it("is the same on 1, 2 and 5 threads", async () => {
    const [expected, ...results] = await runOnEachEngine((engine) =>
      collocations(texts, { engine, minLength: 1, window: 2 }),
    );
    expect(results).toEqual([expected, expected]);
  });

  it("as features have the value t times their frequency, with t from the fitted texts", async () => {
    const table = await tabulate(texts, createSettings({ features: "collocations:3" }), job);
    const selection = selectColumns(table, {}, [10_000], job, { fitRowCount: 4 });
    const scores = computeScores(texts.slice(0, 4), { minLength: 3 });
    const names = getFeatureNames(table, selection);
    const pairs = listPhrases(texts[5], {});
    const counts = countFeatures(pairs);
    deepStrictEqual(new Set(names), new Set(scores.keys()));
    expect(loadDenseFrequencies(selection)[5]).toEqual(
      names.map((name) => expect.closeTo((scores.get(name) * (counts.get(name) ?? 0)) / pairs.length, 12)),
    );
  });
});

describe("the output and options of collocations", () => {
  const texts = [
    { name: "ann_a", text: "united states of the united states" },
    { name: "bob_b", text: "in the united states" },
  ];

  it("has a column per author, and shows how many collocations each uses", async () => {
    const result = await collocations(texts);
    expect(await formatResult("collocations", result)).toMatch(
      /^_collocation,_score,_count,ann,bob\nunited states,1\.316\d+,3,2,1\n$/,
    );
    expect(await formatResult("collocations", result, "table")).toMatch(/ann +1 +2\nbob +1 +1\n$/);
  });

  it.each([
    [{ length: 3, window: 2 }, "window", "`window` applies only to pairs"],
    [{ statistic: "pmi", alpha: 0.01 }, "alpha", "`alpha` needs a significance test"],
  ])("rejects %j", async (options, option, message) => {
    const expectedError = {
      name: "UsageError",
      code: "CONFLICTING_OPTIONS",
      option,
      message: expect.stringContaining(message),
    };
    await expect(collocations(texts, options)).rejects.toMatchObject(expectedError);
  });

  it("rejects a corpus without word order", async () => {
    const table = { texts: [{ name: "x", tokens: 3 }], features: ["a"], counts: [[1]] };
    const expectedError = { name: "InputError", message: expect.stringContaining("words in their order") };
    await expect(collocations(table)).rejects.toMatchObject(expectedError);
  });
});
