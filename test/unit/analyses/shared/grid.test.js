// Every row of a grid equals the single run with its settings.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { attribute, consensus, evaluate, sweep, train } from "../../../../src/api/index.ts";
import buildAttributeReport from "../../../../src/analyses/attribute/report.ts";
import buildEvaluateReport from "../../../../src/analyses/evaluate/report.ts";
import attributeView from "../../../../src/analyses/attribute/view.ts";
import evaluateView from "../../../../src/analyses/evaluate/view.ts";
import sweepView from "../../../../src/analyses/sweep/view.ts";
import { Engine } from "../../../../src/engine/engine.ts";
import { generateSplit, removeLabels } from "../../../support/authored-texts.js";
import { generateTexts } from "../../../support/synthetic.js";

const engine = new Engine({ threads: 1, useCallingThread: true });

/** The styles are weak, so that the settings disagree. */
const generateCorpus = (seed, shape) =>
  generateSplit({ authorCount: 3, wordCount: 200, vocabularySize: 150, style: 0.3, seed, ...shape });

const omitNulls = (settings) => Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== null));

const mfwSizes = fc.uniqueArray(fc.integer({ min: 5, max: 200 }), { minLength: 3, maxLength: 3 });

const GRIDS = [
  { classifier: "ridge", features: "words,chars:2+words@20+surface", lambda: "0.05,2" },
  { classifier: "delta,centroid", measure: "burrows,stylo:eder", features: "words+chars:2" },
  { classifier: "delta", measure: "minkowski:p", parameter: "p=1,3", norm: "none,l2" },
  { classifier: "centroid", transform: "none,clamp:1", segment: "60,100" },
  { classifier: "knn,centroid", k: "1,3", culling: "0,40" },
  { classifier: "delta", skip: "0:4:4", culling: "0,60" },
];

/** Returns the options of the single run that `settings` describes. */
function toSingleOptions({ p, ...settings }) {
  return { ...omitNulls(settings), ...(p && { parameter: { p } }), engine };
}

describe.for(GRIDS)("a grid of %j", (grid) => {
  test("has the evaluations of single runs, in cross-validation and on a test corpus", () =>
    fc.assert(
      fc.asyncProperty(fc.integer({ min: 1, max: 1000 }), mfwSizes, async (seed, mfw) => {
        const { knownTexts, unknownTexts } = generateCorpus(seed);
        for (const testTexts of [undefined, unknownTexts]) {
          const scheme = { folds: testTexts ? undefined : 2 };
          const { evaluations } = await evaluate(knownTexts, testTexts, {
            ...grid,
            ...scheme,
            mfw,
            nestedFolds: 0,
            engine,
          });
          expect(new Set(evaluations.map(({ settings }) => JSON.stringify(settings))).size).toBe(evaluations.length);
          for (const evaluation of evaluations) {
            const single = await evaluate(knownTexts, testTexts, {
              ...toSingleOptions(evaluation.settings),
              ...scheme,
            });
            expect(evaluation).toMatchObject(single.evaluations[0]);
          }
        }
      }),
      { numRuns: 1, seed: GRIDS.indexOf(grid) },
    ));
});

test("a test corpus gets the predictions of attribute, also for texts of several chunks", async () => {
  const { knownTexts, unknownTexts } = generateCorpus(2, {
    authorCount: 5,
    textsPerAuthor: 3,
    wordCount: 2100,
    style: 0.05,
  });
  const options = { features: "words+chars:2", engine };
  const { evaluations } = await evaluate(knownTexts, unknownTexts, { ...options, mfw: "10,40,90", nestedFolds: 0 });
  for (const { settings, predictions } of evaluations) {
    const { texts } = await attribute(knownTexts, unknownTexts, { ...options, mfw: settings.mfw });
    expect(predictions.map(({ predicted }) => predicted)).toEqual(texts.map(({ predicted }) => predicted));
  }
});

describe("evaluate", () => {
  test("has a column for each axis, which is empty for a classifier without it", async () => {
    const options = {
      classifier: "ridge,delta",
      features: "words",
      mfw: "60,20",
      lambda: "0.5:1:0.5",
      folds: 2,
      engine,
    };
    const result = await evaluate(generateCorpus(1).knownTexts, options);
    const { header, rows } = evaluateView.toTable(result);
    expect(header.slice(8).join()).toBe("scheme,mfw,lambda,rank,difference,difference_low,difference_high,verdict");
    expect(rows.map((row) => `${row[0]} ${row[9]} ${row[10]}`)).toEqual([
      "ridge 20 0.5",
      "ridge 60 0.5",
      "ridge 20 1",
      "ridge 60 1",
      "delta 20 null",
      "delta 60 null",
    ]);
    for (const figure of buildEvaluateReport(result).sections.slice(0, 2)) {
      const cells = [...figure.draw().data.rows].flat();
      expect(cells).toEqual(expect.arrayContaining(result.evaluations.map(({ accuracy }) => accuracy)));
    }
    expect(result.provenance.settings).toMatchObject({ mfw: [60, 20], lambda: [0.5, 1] });
  });

  test("ranks by accuracy, and finds a useless setting worse", async () => {
    const texts = generateTexts({ textsPerAuthor: 8, wordCount: 400, vocabularySize: 100, style: 1 });
    const { evaluations, nested } = await evaluate(texts, { classifier: "centroid", mfw: "1,80,90", folds: 4, engine });
    expect(evaluations.map(({ rank, verdict }) => `${rank} ${verdict}`)).toEqual(["3 worse", "1 leader", "1 noise"]);
    expect(evaluations[0].difference).toBeCloseTo(evaluations[0].accuracy - 1, 12);
    expect(nested).toMatchObject({ correct: 32, total: 32 });
    expect(nested.choices).not.toContain(0);
  });

  test("with shuffled labels, the nested estimate is at chance, and the best setting is above it", async () => {
    const grid = { classifier: "delta", mfw: "2:40:2", skip: "0,40", folds: 3, nestedFolds: 3, shuffle: true, engine };
    const [bestCounts, nestedCounts] = [[], []];
    for (let seed = 1; seed <= 12; seed++) {
      const texts = generateTexts({ authorCount: 2, textsPerAuthor: 15, wordCount: 150, vocabularySize: 100, seed });
      const { evaluations, nested } = await evaluate(texts, { ...grid, seed });
      bestCounts.push(Math.max(...evaluations.map(({ correct }) => correct)));
      nestedCounts.push(nested.correct);
    }
    const [best, nested] = [bestCounts, nestedCounts].map((counts) => counts.reduce((a, b) => a + b) / (12 * 30));
    expect(best).toBeGreaterThan(0.62);
    expect(Math.abs(nested - 0.5)).toBeLessThan(0.07);
  });

  test.for([
    [{ mfw: "1:9000:1", culling: "0:10:1" }, "LIMIT_EXCEEDED"],
    [{ classifier: "delta", lambda: "1,2" }, "CONFLICTING_OPTIONS"],
  ])("rejects %j", ([options, code]) =>
    expect(evaluate(generateCorpus(1).knownTexts, options)).rejects.toMatchObject({ code }),
  );
});

describe("attribute", () => {
  const { knownTexts, unknownTexts } = generateCorpus(3);
  // The known text is attributed by a refit.
  const texts = [...removeLabels(unknownTexts), knownTexts[0]];

  test.for([
    { classifier: "ridge,delta", mfw: "20,80" },
    { classifier: "centroid", features: "words,chars:2", segment: "60,100", culling: 30 },
  ])("has the results of single runs, and their votes, for %j", async (options) => {
    const result = await attribute(knownTexts, texts, { ...options, engine });
    const { runs, best } = result.grid;
    expect(runs).toHaveLength(4);
    for (const { settings, isGood, ...run } of runs) {
      const features = options.features && settings.features;
      expect(await attribute(knownTexts, texts, toSingleOptions({ ...settings, features }))).toMatchObject({
        texts: run.texts,
        heldOut: run.heldOut,
      });
      expect(isGood).toBe(run.heldOut.accuracy >= runs[best].heldOut.interval[0]);
    }
    expect(result.heldOut.accuracy).toBe(Math.max(...runs.map(({ heldOut }) => heldOut.accuracy)));

    for (const { name, segment, votes, dissent } of result.grid.texts) {
      const predictions = runs.map((run) =>
        segment && run.settings.segment !== segment
          ? undefined
          : run.texts.find((text) => text.name === name).predicted,
      );
      for (const { author, count } of votes)
        expect(predictions.filter((value) => value === author)).toHaveLength(count);
      expect(dissent).toEqual(
        [...runs.keys()].filter((index) => ![undefined, votes[0].author].includes(predictions[index])),
      );
    }
    const { header, rows } = attributeView.toTable(result);
    expect(rows.map((row) => row[header.indexOf("predicted")])).toEqual(
      runs.flatMap((run) => run.texts.map(({ predicted }) => predicted)),
    );
    expect(header).toEqual(expect.arrayContaining(Object.keys(options)));
  });

  test("applies stop words and token rules as a single run does", async () => {
    const options = { stopwords: knownTexts[0].text.split(" ").slice(0, 5), keep: "hyphens", mfw: 40, engine };
    const { grid } = await attribute(knownTexts, texts, { ...options, classifier: "ridge,delta" });
    for (const { classifier, texts: attributions } of grid.runs)
      expect(attributions).toEqual((await attribute(knownTexts, texts, { ...options, classifier })).texts);
  });

  test("draws the fraction of the settings at each size that agree with the majority", async () => {
    const result = await attribute(knownTexts, texts.slice(0, 1), {
      classifier: "delta,centroid",
      mfw: "5,20,80",
      engine,
    });
    const {
      runs,
      texts: [{ votes }],
    } = result.grid;
    const agreements = runs.map((run) => Number(run.texts[0].predicted === votes[0].author) / 2);
    const { rows } = buildAttributeReport(result).sections[0].draw().data;
    expect([...rows].flat().filter((cell) => typeof cell === "number")).toEqual(
      [0, 1, 2].map((size) => agreements[size] + agreements[size + 3]),
    );
  });

  test("rejects lists for a model", async () => {
    const model = await train(knownTexts, { classifier: "delta", engine });
    await expect(attribute(model, texts, { mfw: "10,20" })).rejects.toMatchObject({ code: "CONFLICTING_OPTIONS" });
  });
});

test("sweep has the rows of single runs for each of features and segment", async () => {
  const { knownTexts } = generateCorpus(4);
  const options = { mfw: "10,40", measure: "burrows", engine };
  const result = await sweep(knownTexts, { ...options, features: "words,chars:2", segment: "50:100:50" });
  const expected = [];
  for (const features of ["words", "chars:2"]) {
    for (const segment of [50, 100]) {
      const { rows } = await sweep(knownTexts, { ...options, features, segment });
      expected.push(...rows.map((row) => ({ ...row, features, segment })));
    }
  }
  expect(result.rows).toEqual(expected);
  expect(sweepView.toTable(result).header.slice(-3)).toEqual(["score", "features", "segment"]);
});

test("the network of consensus is the sum of those of its settings", async () => {
  const { knownTexts } = generateCorpus(5);
  const { grid, edges } = await consensus(knownTexts, {
    mfw: "10,40",
    features: "words,chars:2",
    skip: "0,3",
    measure: "burrows,cosine",
    engine,
  });
  const expected = {};
  for (const settings of grid) {
    for (const { source, target, weight } of (await consensus(knownTexts, { ...settings, engine })).edges)
      expected[`${source} ${target}`] = (expected[`${source} ${target}`] ?? 0) + weight;
  }
  expect(grid).toHaveLength(16);
  expect(Object.fromEntries(edges.map(({ source, target, weight }) => [`${source} ${target}`, weight]))).toEqual(
    expected,
  );
});
