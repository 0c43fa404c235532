import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { reproduceSchmidt } from "../../src/api/index.ts";
import { getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";

const REFERENCE_IDS = { words: "mfw", filtered: "colloc-filtered", unfiltered: "colloc", bigrams: "bigram" };

const readReference = (name) => readFileSync(getReferencePath("timbl/schmidt-de/expected", name));
const readReferenceJson = (name) => JSON.parse(readReference(name));

function formatReferenceId({ features, metric }) {
  const ids = features.split("+").map((kind) => REFERENCE_IDS[kind]);
  return `${ids.join("_")}.m${metric}`;
}

describe.skipIf(!SHARED_DIRECTORY)("on the German substitute corpus, from the raw texts", () => {
  let result;
  beforeAll(async () => {
    result = await reproduceSchmidt(
      getReferencePath("timbl/schmidt-de/train"),
      getReferencePath("timbl/schmidt-de/test"),
    );
  }, 60_000);

  test.each(SHARED_DIRECTORY ? readReferenceJson("manifest.json").cases : [])(
    "$id gives TiMBL's predictions",
    (expected) => {
      const actual = result.experiments.find((experiment) => formatReferenceId(experiment) === expected.id);
      expect(actual.predictions).toEqual(readReferenceJson(expected.predictions).map(({ predicted }) => predicted));
      expect(actual).toMatchObject({ correct: expected.correct, total: expected.total });
    },
  );

  test("both lists of bigrams match the reference", () => {
    const readBigrams = (id) =>
      readReferenceJson("features.json")[id].map(({ pair, count, t }) => ({
        bigram: pair.join(" "),
        count,
        t: expect.closeTo(t, 10),
      }));
    expect(result.bigrams).toEqual(readBigrams("colloc"));
    expect(result.filteredBigrams).toEqual(readBigrams("colloc-filtered"));
  });

  test("table 4 counts the nonzero columns of the reference's feature files", () => {
    for (const [key, splitName] of Object.entries({ training: "train", test: "test" })) {
      const content = gunzipSync(readReference(`colloc-filtered.${splitName}.gz`)).toString();
      const rows = content
        .trim()
        .split("\n")
        .map((line) => line.split(","));
      for (const counts of result.collocationsPerAuthor) {
        const authorRows = rows.filter((row) => row.at(-1) === counts.author);
        expect(counts[key]).toBe(
          authorRows[0].filter((_, column) => authorRows.some((row) => Number(row[column]) > 0)).length,
        );
      }
    }
  });

  test("table 1 has the total word count, and the default classifier gets at least 54 of 60", () => {
    expect(result.corpus.reduce((total, { words }) => total + words, 0)).toBe(249_757);
    expect(result.ours.correct).toBeGreaterThanOrEqual(54);
  });
});
