import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import buildReport from "../../../../src/analyses/sweep/report.ts";
import { distances, explain, sweep } from "../../../../src/api/index.ts";
import { computeMean } from "../../../reference/statistics.js";
import { formatResult } from "../../../support/encode-result.js";
import { createTempDirectory, parseCsv } from "../../../support/run.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 4, wordCount: 500, style: 0.4 });
const POWER_FORMULA = "sum(log(1 + abs(a - b)^p))";

test("formulas and a module's functions give the same bits on 1, 2 and 5 threads", async () => {
  const directory = createTempDirectory({
    "custom.mjs": "export const measures = { first: { metric: (a, b) => Math.abs(a[0] - b[0]) } };",
  });
  const options = {
    measure: `${POWER_FORMULA},jensen-shannon,rank-turbulence,first`,
    parameter: { p: [0.7, 2] },
    define: pathToFileURL(join(directory, "custom.mjs")),
    mfw: "20:200:60",
    eval: "gap",
  };
  const [rows, ...remainingRuns] = await runOnEachThreadCount(
    async (engine) => (await sweep(texts, { ...options, engine })).rows,
  );
  expect(rows).toHaveLength(5 * 4);
  expect(remainingRuns).toEqual([rows, rows]);
});

test("scalings and parameters are axes, with a column each and a figure per parameter", async () => {
  const commonOptions = { mfw: [40, 80], eval: "gap" };
  const result = await sweep(texts, {
    ...commonOptions,
    measure: `burrows,${POWER_FORMULA}`,
    scaling: "z,ranks",
    parameter: "p=0.5:1.5:0.5",
  });
  const rows = parseCsv(await formatResult("sweep", result));
  expect(Object.keys(rows[0]).slice(-3)).toEqual(["score", "scaling", "p"]);
  expect(rows).toHaveLength(2 * (1 + 3) * 2);

  const single = await sweep(texts, { ...commonOptions, measure: "sum(log(1 + abs(a - b)^1.5))", scaling: "ranks" });
  const expectedScores = single.rows.map(({ score }) => score);
  const matchingRows = result.rows.filter(({ scaling, parameter }) => scaling === "ranks" && parameter?.p === 1.5);
  expect(matchingRows.map(({ score }) => score)).toEqual(expectedScores);

  const figure = buildReport(result).sections.find(({ name }) => name === "gap-by-p");
  const points = figure.draw().data.rows;
  expect(points).toHaveLength(2 * 3);
  expect(points).toContainEqual([`${POWER_FORMULA}, scaling ranks`, 1.5, computeMean(expectedScores)]);
});

test.each([sweep, distances])("%o names the texts and the feature at which a formula is NaN", async (runAnalysis) => {
  const corpus = ["red red blue", "red red red", "red red red red", "red blue red"].map((text, index) => ({
    name: `${index < 2 ? "ann" : "bob"}_${index}`,
    text,
  }));
  await expect(runAnalysis(corpus, { measure: "sum(abs(a - b) / (a + b))", scaling: "none", mfw: 2 })).rejects.toThrow(
    'The texts are "bob_2" and "ann_1". The feature is "blue".',
  );
});

test("explain gives each word's share of a formula that is one sum", async () => {
  const options = { measure: "sum(log(1 + abs(a - b)))", mfw: 30, top: 30, part: "pair" };
  const { pair } = await explain(texts, { ...options, text: texts[0].name });
  const terms = pair.words.map(({ first, second }) => Math.log(1 + Math.abs(first - second)));
  expect(computeMean(terms) * 30).toBeCloseTo(pair.distance, 10);
  pair.words.forEach(({ share }, index) => expect(share).toBeCloseTo(terms[index] / pair.distance, 12));
});
