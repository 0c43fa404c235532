import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { consensus, count, distances, rolling, zeta } from "../../src/api/index.ts";
import { parseCsv, runBurrows } from "../support/run.js";
import { getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";
import { listTokens } from "../unit/features/support.js";
import { listSplits } from "../reference/methods.js";

const tokenizer = "stylo:English.all";

const readStyloFile = (...path) => readFileSync(getReferencePath("stylo", ...path), "utf8");

const readStyloTexts = (names) =>
  names.map((name) => ({
    name,
    author: name.split("_")[0],
    text: readStyloFile("corpus", `${name}.txt`),
  }));

function parseStyloTable(text) {
  const rows = text
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => /^"(.*)" (.*)$/.exec(line));
  return { names: rows.map(([, name]) => name), values: rows.map(([, , cells]) => cells.split(" ").map(Number)) };
}

const getTokenOptions = ({ language, preserveCase, features, ngram }) => ({
  tokenizer: `stylo:${language}`,
  keepCase: preserveCase,
  features: `${features === "c" ? "chars" : "words"}:${ngram}`,
});

const findMaxDifference = (rows, computeValue) =>
  Math.max(...rows.map((row, i) => Math.max(...row.map((value, j) => Math.abs(value - computeValue(i, j))))));

describe.skipIf(!SHARED_DIRECTORY)("compared with stylo", () => {
  let manifest, texts;
  const readExpected = (file) => JSON.parse(readStyloFile("expected", file));
  const gridOptions = { tokenizer, measure: "burrows", mfw: "100:500:100", method: "ward.D" };

  beforeAll(() => {
    manifest = JSON.parse(readStyloFile("manifest.json"));
    texts = readStyloTexts(manifest.corpus.samples);
  });

  test("every mode gives stylo's tokens for its sample", async () => {
    for (const sample of manifest.tokens) {
      const tokens = await listTokens(readStyloFile(sample.input), getTokenOptions(sample));
      expect(tokens, sample.file).toEqual(JSON.parse(readStyloFile(sample.file)));
    }
  });

  test("the frequency tables of words and n-grams are stylo's", async () => {
    const variants = manifest.variants.filter(({ sampleSize }) => !sampleSize);
    for (const variant of [{ ...manifest.defaults, file: manifest.files.frequencies }, ...variants]) {
      const { names, values } = parseStyloTable(readStyloFile(variant.file));
      const result = await count(texts, { ...getTokenOptions(variant), mfw: variant.listCutoff });
      const computePercentage = (column, row) => (100 * result.counts[row][column]) / result.texts[row].tokens;
      expect(result.features, variant.file).toEqual(names);
      expect(findMaxDifference(values, computePercentage), variant.file).toBeLessThan(1e-13);
    }
  });

  test("all distances are stylo's, with culling and start.at", async () => {
    for (const { file, distance, mfw, culling, startAt } of manifest.distances) {
      const selection = { mfw, culling, skip: startAt - 1, cutoff: manifest.defaults.listCutoff };
      const result = await distances(texts, { tokenizer, measure: `stylo:${distance}`, ...selection });
      const expected = parseCsv(readStyloFile(file)).map((row) =>
        manifest.corpus.samples.map((name) => Number(row[name])),
      );
      const maxDifference = findMaxDifference(expected, (row, column) => result.distances[row][column]);
      expect(maxDifference / Math.max(...expected[0]), file).toBeLessThan(1e-10);
    }
  });

  test("stylo's own configuration gives its table", () => {
    const [corpus, config] = ["corpus", "stylo_config.txt"].map((name) => getReferencePath("stylo", name));
    const { stdout } = runBurrows("count", corpus, "--stylo-config", config, "--format", "stylo");
    const [actual, expected] = [stdout, readStyloFile(manifest.files.frequencies)].map(parseStyloTable);
    expect(actual.names).toEqual(expected.names);
    expect(findMaxDifference(expected.values, (row, column) => actual.values[row][column])).toBeLessThan(1e-13);
  });

  test("the consensus tree has the same splits", async () => {
    const splits = readExpected("consensus_splits.json").map((side) => side.join(" "));
    expect(Object.keys(listSplits(await consensus(texts, gridOptions))).sort()).toEqual(splits.sort());
  });

  test("the network has the same weights, with each pair once", async () => {
    const { edges } = await consensus(texts, gridOptions);
    const expectedEdges = parseCsv(readStyloFile("expected", "consensus_EDGES.csv")).filter(
      ({ Source, Target }) => Source < Target,
    );
    expect(edges.map(({ source, target, weight }) => [texts[source].name, texts[target].name, weight])).toEqual(
      expectedEdges.map(({ Source, Target, Weight }) => [Source, Target, Weight]),
    );
  });

  test.each(["craig", "eder"])(
    "%s's Zeta gives the same scores, and also lists the words that only one side uses",
    async (method) => {
      const { preferred, avoided } = await zeta(texts, { tokenizer, contrast: "doyle,hardy", slice: 1000, method });
      const actualByWord = new Map([...preferred, ...avoided].map((word) => [word.word, word]));
      const lines = readStyloFile("expected", `zeta_${method}.csv`).trim().split("\n").slice(1);
      // A score of exactly 0.1 is not above 0.1, but stylo's rounding errors put some above it.
      const expectedRows = lines.map((line) => line.split(",")).filter(([, score]) => Math.abs(score) > 0.1 + 1e-12);
      const isExclusive = ({ primary, secondary }) => method === "eder" && primary * secondary === 0;
      const comparableWords = [...actualByWord.values()].filter((word) => !isExclusive(word)).map(({ word }) => word);
      expect(comparableWords.sort()).toEqual(expectedRows.map(([word]) => word).sort());
      for (const [word, score, primary, secondary] of expectedRows) {
        expect(actualByWord.get(word)).toMatchObject({
          [method]: expect.closeTo(Number(score), 11),
          primary: expect.closeTo(primary / 100, 11),
          secondary: expect.closeTo(secondary / 100, 11),
        });
      }
      expect(actualByWord.get("until")).toMatchObject({ eder: 1, secondary: 0 });
    },
  );

  test("rolling finds the same three nearest texts, at the same distances", async () => {
    const settings = { tokenizer, window: 2000, step: 500, mfw: 100, measure: "burrows" };
    const { windows } = await rolling(readStyloTexts(manifest.split.primary), readStyloTexts(["hardy_tess"]), settings);
    const { centres, predicted, ranking, distances } = readExpected("rolling_delta.json");
    expect(windows.map(({ centre }) => centre)).toEqual(centres);
    expect(windows.map(({ first }) => first)).toEqual(predicted);
    expect(windows.map(({ nearest }) => nearest.map(({ author }) => author))).toEqual(ranking);
    expect(windows.flatMap(({ nearest }) => nearest.map(({ distance }) => distance))).toEqual(
      distances.flat().map((distance) => expect.closeTo(distance, 10)),
    );
  });
});
