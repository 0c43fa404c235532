import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  attribute,
  cluster,
  consensus,
  count,
  distances,
  Engine,
  evaluate,
  explain,
  neighbours,
  project,
  sweep,
  train,
} from "../../../src/api/index.ts";
import { mfwOption } from "../../../src/measures/options.ts";
import { isDefaultSetting, resolveOptions } from "../../../src/options/options.ts";
import { createTempDirectory } from "../../support/run.js";
import { createRandom, generateTexts } from "../../support/synthetic.js";

// The texts differ in length, so ranking by mean relative frequency would differ from ranking by count.
const corpus = generateTexts({ wordCount: 900, vocabularySize: 120, style: 0.4 }).map((text, index) => ({
  ...text,
  text: text.text
    .split(" ")
    .slice(0, 150 + 61 * index)
    .join(" "),
}));
const counted = await count(corpus);
const allColumns = [...counted.features.keys()];

const VALUE_FUNCTIONS = {
  counts: (wordCount) => wordCount,
  shares: (wordCount, tokens) => wordCount / tokens,
  "f32 shares": (wordCount, tokens) => Math.fround(wordCount / tokens),
  "rounded percent": (wordCount, tokens) => Number(((100 * wordCount) / tokens).toFixed(2)),
  "square roots": (wordCount, tokens) => Math.sqrt(wordCount / tokens),
};

const buildTable = (unit, columns) => ({
  texts: counted.texts.map(({ name, author }) => ({ name, author })),
  features: columns.map((column) => counted.features[column]),
  counts: counted.texts.map(({ tokens }, row) =>
    columns.map((column) => VALUE_FUNCTIONS[unit](counted.counts[row][column], tokens)),
  ),
});

async function collectNotices(analysis, ...inputs) {
  const notices = [];
  await analysis(...inputs.slice(0, -1), { ...inputs.at(-1), onNotice: (notice) => notices.push(notice) });
  return notices;
}

describe("the order of a table's columns", () => {
  const computeResults = async (table) => {
    const options = { mfw: 30, classifier: "delta" };
    const predictions = (await attribute(table, table, options)).texts;
    return [
      (await sweep(table, { mfw: "10,40", measure: "cosine,stylo:eder" })).rows,
      (await distances(table, { mfw: 25, skip: 2, culling: 20 })).distances,
      (await evaluate(table, options)).evaluations,
      predictions.map(({ predicted, probability }) => [predicted, probability]),
    ];
  };

  test.each(Object.keys(VALUE_FUNCTIONS))("changes no score or prediction from %s", async (unit) => {
    const expected = await computeResults(buildTable(unit, allColumns));
    await fc.assert(
      fc.property(fc.shuffledSubarray(allColumns, { minLength: allColumns.length }), async (columns) => {
        expect(await computeResults(buildTable(unit, columns))).toEqual(expected);
      }),
      { numRuns: 3 },
    );
  });

  test.each(["shares", "f32 shares"])("becomes that of the texts' counts for %s", async (unit) => {
    expect((await count(buildTable(unit, allColumns.toReversed()))).features).toEqual(counted.features);
  });

  test.each(["counts", "shares"])("is kept for %s with `tableOrder`", async (unit) => {
    const table = buildTable(unit, allColumns.toReversed());
    expect((await count(table, { tableOrder: "stored" })).features).toEqual(table.features);
  });

  test.each([
    ['"a_x" "b_y"\n"the" 6 6\n"to" 2.9 2.9\n"of" 3 3\n"a" 1 1\n', ["the", "to", "of", "a"]],
    ["_text,_author,the,to,of,a\na_x,a,6,2.9,3,1\nb_y,b,6,2.9,3,1\n", ["the", "to", "of", "a"]],
    ["text,the,to,of,a\na_x,6,2.9,3,1\nb_y,6,2.9,3,1\n", ["the", "of", "to", "a"]],
    ['"a_x" "b_y"\n"a" 1 1\n"of" 3 3\n"the" 6 6\n"to" 2.9 2.9\n', ["the", "of", "to", "a"]],
  ])("is kept only if stylo or count ranked them: %j", async (content, features) => {
    expect((await count(join(createTempDirectory({ "t.txt": content }), "t.txt"))).features).toEqual(features);
  });

  test("is kept for z-scores", async () => {
    const table = { texts: [{ name: "x" }], features: ["a", "b"], counts: [[-1, 1.5]] };
    expect((await count(table, { tableValues: "shares" })).features).toEqual(["a", "b"]);
  });
});

describe("a matrix without feature names", () => {
  // Only the columns beyond every default size distinguish the authors.
  const [width, signalStart] = [5400, 5000];
  const random = createRandom(3);
  const centroids = [0, 1, 2].map(() => Array.from({ length: width }, () => random() - 0.5));
  const createMatrix = (prefix) => ({
    texts: Array.from({ length: 9 }, (_, row) => ({ name: `t${row}`, author: `a${row % 3}` })),
    features: Array.from({ length: width }, (_, column) => `${prefix}${column}`),
    counts: Array.from({ length: 9 }, (_, row) =>
      centroids[row % 3].map((mean, column) => random() - 0.5 + (column < signalStart ? 0 : 20 * mean)),
    ),
  });
  const matrix = createMatrix("");

  test.each(["", "V", "column_"])("with the prefix %j is used whole", async (prefix) => {
    expect(await cluster(createMatrix(prefix), { k: 3 })).toMatchObject({ mfw: width, ari: 1 });
  });

  test("is cut if `mfw` is given, even as its default", async () => {
    expect((await cluster(matrix, { mfw: 2000 })).mfw).toBe(2000);
    expect((await sweep(matrix, { mfw: "10,20", eval: "nn", measure: "cosine" })).rows).toHaveLength(2);
  });

  test("is swept at its width, and used whole in every fold", async () => {
    expect((await sweep(matrix, { eval: "nn", measure: "cosine" })).rows).toMatchObject([{ mfw: width, score: 1 }]);
    const engine = new Engine({ threads: 2, inlineBelowMs: 0 });
    const result = await evaluate(matrix, { classifier: "delta", engine }).finally(() => engine.close());
    expect(result.evaluations[0].accuracy).toBe(1);
  });

  test.each(Object.entries({ consensus, count, distances, explain, neighbours, project, train }))(
    "is used whole by %s",
    async (_, analysis) => {
      expect(await collectNotices(analysis, matrix, {})).toContain("Using 5,400 features.");
    },
  );
});

test("a run says how many features it used", async () => {
  const options = { mfw: 20, classifier: "delta" };
  expect(await collectNotices(sweep, corpus, { mfw: "10:30:10" })).toContain("Using 10 to 30 features.");
  expect(await collectNotices(attribute, await train(corpus, options), corpus, {})).toContain("Using 20 features.");
  expect(await collectNotices(evaluate, corpus, options)).toContain(
    "Using up to 20 features for delta, selected in each fold.",
  );
});

test("settings record which options were omitted", () => {
  const options = { mfw: mfwOption };
  const settings = resolveOptions(options);
  const variants = [settings, { ...settings }, resolveOptions(options, settings)];
  expect(variants.map((variant) => isDefaultSetting(variant, "mfw"))).toEqual([true, true, true]);
  expect(isDefaultSetting({ ...settings, mfw: 7 }, "mfw")).toBe(false);
  expect(isDefaultSetting(resolveOptions(options, { mfw: 2000 }), "mfw")).toBe(false);
});
