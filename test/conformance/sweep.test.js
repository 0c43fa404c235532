import { readFileSync } from "node:fs";
import { count, distances, reproduceEvert, sweep, tabulate } from "burrows";
import { zScores } from "burrows/arrays";
import { beforeAll, describe, expect, test } from "vitest";
import { computeMean } from "../reference/statistics.js";
import { measureAgreement } from "../support/agreement.js";
import { parseCsv } from "../support/csv.js";
import { getCorpusPath, getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";

const GRID_OPTIONS = {
  measure: "minkowski:0.5,minkowski:1,minkowski:2,minkowski:4,angular",
  transform: "none,clamp:2,ternary",
  norm: "none,l1,l2",
};

const readReferenceRows = (...path) => parseCsv(readFileSync(getReferencePath(...path), "utf8"));

describe.skipIf(!SHARED_DIRECTORY)("a sweep agrees with NumPy, SciPy, kmedoids and fastcluster", () => {
  test.each([
    ["english.csv", "english", {}],
    ["german.csv", "german", {}],
    ["english-grid.csv", "english", GRID_OPTIONS],
    ["english-segments.csv", "english", { segment: 10_000 }],
  ])("on %s", async (file, corpus, options) => {
    const { rows } = await sweep(getCorpusPath(corpus), options);
    const agreement = measureAgreement(rows, readReferenceRows("sweep", file));
    expect(agreement.hasSameCells).toBe(true);
    expect(agreement.pamMeanDifference).toBeLessThanOrEqual(0.005);
    expect(Math.min(agreement.wardEqualFraction, agreement.nnEqualFraction)).toBeGreaterThanOrEqual(0.99);
  });
});

describe.skipIf(!SHARED_DIRECTORY)("with case kept, the English novels give the values of Evert et al. (2016)", () => {
  let table;
  beforeAll(async () => void (table = await tabulate(getCorpusPath("english"), { keepCase: true })));
  const findRow = (name) => table.texts.findIndex((text) => text.name === name);

  test("all 33 z-scores", async () => {
    const { texts, features, counts } = await count(table, { keepCase: true, mfw: 150 });
    const { data } = await zScores(texts.map(({ tokens }, row) => Array.from(counts[row], (value) => value / tokens)));
    const getZScores = (name) =>
      Array.from(data.subarray(150 * findRow(name)).subarray(0, 11), (z) => Number(z.toFixed(2)));
    expect(features.slice(0, 11).join(" ")).toBe("the and to of a I in was that he her");
    expect(getZScores("hardy_madding")).toEqual([0.53, -0.23, -0.32, 0.2, 1.66, -0.37, 1.04, 0.52, -0.44, -0.92, 0.03]);
    expect(getZScores("hardy_tess")).toEqual([0.75, -0.48, -0.08, 0.51, -0.24, -0.87, 0.6, 0.41, -0.14, -0.47, 1.39]);
    expect(getZScores("dickens_oliver")).toEqual([
      1.05, 0.15, -0.71, -0.56, 0.37, -1.01, -0.06, -0.74, -0.28, 0.48, -0.94,
    ]);
  });

  test("both Manhattan distances", async () => {
    const result = await distances(table, { keepCase: true, mfw: 150, measure: "minkowski:1" });
    const formatDistance = (name) => result.distances[findRow("hardy_madding")][findRow(name)].toFixed(2);
    expect(["hardy_tess", "dickens_oliver"].map(formatDistance)).toEqual(["74.56", "101.91"]);
  });

  test("90% of Ward's published scores and 80% of PAM's within 0.0006, with a mean difference under 0.005", async () => {
    const getRowKey = (row) => [row.measure, row.transform, row.norm, row.skip, row.mfw, row.eval].join();
    const publishedRows = readReferenceRows("evert/published.csv").filter((row) => row.corpus === "english");
    const study = await reproduceEvert(getCorpusPath("english"), { repeats: 1 });
    // Two of the published plots use different MFW sizes.
    const extraSweep = await sweep(table, {
      keepCase: true,
      mfw: publishedRows.filter((row) => row.transform === "quantile").map((row) => row.mfw),
      measure: "minkowski:1,minkowski:2,angular",
      transform: "quantile,clamp:1",
      eval: "pam",
    });
    const scores = new Map([...extraSweep.rows, ...study.scores].map((row) => [getRowKey(row), row.score]));

    for (const [evalName, minFraction] of Object.entries({ ward: 0.9, pam: 0.8 })) {
      const differences = publishedRows
        .filter((row) => row.eval === evalName)
        .map((row) => Math.abs(scores.get(getRowKey(row)) - row.score));
      expect(computeMean(differences.map((difference) => Number(difference <= 0.0006)))).toBeGreaterThanOrEqual(
        minFraction,
      );
      expect(computeMean(differences)).toBeLessThanOrEqual(0.005);
    }
    expect(study.conclusions.join(" ")).toMatch(/raises Quadratic Delta.*key-profile hypothesis is supported/);
  });
});

test.skipIf(!SHARED_DIRECTORY)(
  "PAM is within 0.02, on average, of the scores of Pronin and Kazartsev (2026)",
  async () => {
    const publishedRows = readReferenceRows("pronin/published-english.csv");
    const listValues = (key) => [...new Set(publishedRows.map((row) => row[key]))].join();
    const options = { measure: listValues("measure"), mfw: listValues("mfw"), eval: "pam", keepCase: true };
    const { rows } = await sweep(getCorpusPath("english"), options);
    expect(measureAgreement(rows, publishedRows).pamMeanDifference).toBeLessThanOrEqual(0.02);
  },
);
