import { describe, expect, test } from "vitest";
import { deserializeSweep, serializeSweep } from "../../../../src/analyses/sweep/serializer.ts";
import { summarizeMethods } from "../../../../src/analyses/sweep/summary.ts";
import view from "../../../../src/analyses/sweep/view.ts";
import { distances, sweep, tabulate } from "../../../../src/api/index.ts";
import { computeMean } from "../../../reference/statistics.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 5, wordCount: 600, style: 0.4 });
const gridOptions = {
  mfw: "10:130:40",
  measure: "burrows,quadratic,angular,minkowski:4,stylo:eder",
  transform: "none,ternary",
  norm: "none,l1",
  skip: [0, 5],
};
const corpora = [
  generateTexts({ authorCount: 12, wordCount: 600, style: 0.6 }),
  generateTexts({ authorCount: 8, wordCount: 600, style: 0.6, seed: 2 }),
];
const leaderboardOptions = { mfw: [60, 120], measure: "cosine,angular,rotated:1", eval: "nn,errors" };

test("every score and interval is bit-identical on 1, 2 and 5 threads", async () => {
  const [results, ...remainingRuns] = await runOnEachThreadCount(async (engine) => [
    await sweep(texts, { ...gridOptions, eval: "pam,ward,nn,gap", engine }),
    await sweep(corpora, { ...leaderboardOptions, engine }),
  ]);
  expect(results[0].rows).toHaveLength(4 * 5 * 2 * 2 * 2 * 4);
  expect(remainingRuns).toEqual([results, results]);
});

test("each cell of a grid scores the matrix that `distances` gives for its settings", async () => {
  const table = await tabulate(texts);
  const { rows } = await sweep(table, {
    ...gridOptions,
    transform: "none,clamp:1",
    culling: [0, 80],
    mfw: [10, 60],
    eval: "nn",
  });
  for (const { measure, transform, norm, skip, culling, mfw, score } of rows) {
    const result = await distances(table, { measure, transform, norm, skip, culling, mfw });
    const correctRows = result.distances.filter((row, text) => {
      const candidateDistances = row.with(text, Infinity);
      return (
        result.texts[candidateDistances.indexOf(Math.min(...candidateDistances))].author === result.texts[text].author
      );
    });
    expect(score).toBeCloseTo(correctRows.length / texts.length, 12);
  }
});

test("each row is streamed once, and progress ends at its total", async () => {
  const streamedRows = [];
  const events = [];
  const { rows } = await sweep(texts, {
    ...gridOptions,
    onRows: (batch) => streamedRows.push(...batch),
    onProgress: (progress) => events.push(progress),
  });
  const toSortedJson = (items) => items.map((item) => JSON.stringify(item)).sort();
  expect(toSortedJson(streamedRows)).toEqual(toSortedJson(rows));
  expect(events.at(-1)).toMatchObject({ stage: "sweeping", done: events.at(-1).total });
});

test("a transform of z-scores is skipped, with a notice, for a measure that has none", async () => {
  const notices = [];
  const { methods } = await sweep(texts, {
    measure: "cosine,minmax",
    transform: "none,ternary",
    mfw: 50,
    eval: "nn",
    onNotice: (notice) => notices.push(notice),
  });
  expect(methods.map(({ measure, transform }) => `${measure} ${transform}`)).toEqual([
    "cosine none",
    "cosine ternary",
    "minmax none",
  ]);
  expect(notices.join()).toContain('`measure: "minmax"` does not use them');
});

test("identical texts get finite scores", async () => {
  const identicalTexts = texts.map((text) => ({ ...text, text: "one two two" }));
  const { rows } = await sweep(identicalTexts, {
    ...gridOptions,
    skip: 0,
    measure: "burrows,angular,rotated:2,hoover-p1",
    eval: "pam,ward,nn,gap,v-measure",
  });
  expect(rows.filter(({ score }) => !Number.isFinite(score))).toEqual([]);
});

test("the best range is the longest run of MFW sizes that includes the best score and stays near it", () => {
  const grid = { series: [{}], mfwSizes: [1, 2, 3, 4, 5, 6, 7, 8, 9], evals: ["nn"] };
  const [{ best }] = summarizeMethods(grid, [[0.9, 0.5, 0.895, 0.9, 0.5, 0.895, 0.895, 0.895, 0.1]]);
  expect(best).toEqual({ score: 0.9, from: 3, to: 4 });
});

test("a notice says when authors with a single work lower the nearest-neighbor score", async () => {
  const notices = [];
  await sweep(texts.slice(2), { mfw: 50, onNotice: (notice) => notices.push(notice) });
  expect(notices.join()).toContain("nn counts 1 of 13 texts as wrong");
});

test("an error in one of several corpora names that corpus, and keeps its option", async () => {
  await expect(sweep([texts, texts.slice(0, 3)], { mfw: 50 })).rejects.toMatchObject({
    option: "metadata",
    message: expect.stringMatching(/^corpus 2: .*all the texts have the same author/),
  });
});

test("the content of a part has the keys of version 1, in their order", () => {
  const json =
    '{"grid":{"series":[{"measure":"cosine","transform":"none","norm":"l2","skip":1,"culling":2}],"cuts":[10],"evals":["nn"]},' +
    '"corpora":[{"name":"a","texts":[{"name":"b","author":null,"work":"c","metadata":{"d":"e"}}],"scores":[[1]],"leftOut":[[0]]}],' +
    '"leaderboard":{"requested":true,"seed":3}}';
  expect(JSON.stringify(serializeSweep(deserializeSweep(JSON.parse(json))))).toBe(json);
});

describe("the leaderboard", () => {
  test("ranks methods by their mean over MFW sizes and corpora; a poor one is `worse`, and an equal one `noise`", async () => {
    const result = await sweep(corpora, leaderboardOptions);
    for (const [index, corpus] of corpora.entries()) {
      const rows = (await sweep(corpus, leaderboardOptions)).rows.map((row) => ({
        ...row,
        corpus: `corpus ${index + 1}`,
      }));
      expect(result.rows.slice(12 * index, 12 * index + 12)).toEqual(rows);
    }
    const { standings } = result.leaderboard;
    for (const { measure, eval: evalName, score, low, high } of standings) {
      const rows = result.rows.filter((row) => row.measure === measure && row.eval === evalName);
      expect(score).toBeCloseTo(computeMean(rows.map((row) => row.score)), 12);
      expect(low <= score && score <= high).toBe(true);
    }
    expect(standings.slice(0, 3).map(({ measure, rank, verdict }) => `${rank} ${measure} ${verdict}`)).toEqual([
      "1 cosine leader",
      "1 angular noise",
      "3 rotated:1 worse",
    ]);
    expect(standings.at(-1)).toMatchObject({ eval: "errors", measure: "rotated:1" });
    expect(standings.at(-1).difference).toBeGreaterThan(0);
    expect(await view.toSummary(result, 80)).toMatch(/rank +method +mean +95% interval[^]*leader/);
  });

  test("has intervals that vary slightly with the seed, and none with too few authors", async () => {
    const getThirdEntry = async (corpus, seed) =>
      (await sweep(corpus, { ...leaderboardOptions, leaderboard: true, seed })).leaderboard.standings[2];
    const [a, b] = [await getThirdEntry(corpora[0], 1), await getThirdEntry(corpora[0], 2)];
    expect(a.differenceLow).not.toBe(b.differenceLow);
    expect(a.differenceLow).toBeCloseTo(b.differenceLow, 1);
    expect(await getThirdEntry(corpora[0].slice(0, 12), 1)).toMatchObject({
      low: null,
      differenceHigh: null,
      verdict: "untested",
    });
  });
});
