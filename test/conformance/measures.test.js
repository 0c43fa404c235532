// Distances, clusterings and projections against stylo, R and pydelta.
import { readdirSync, readFileSync } from "node:fs";
import { cluster, distances, project, tabulate } from "burrows";
import Papa from "papaparse";
import { beforeAll, describe, expect, test } from "vitest";
import { runLinkage } from "../../src/clustering/agglomerative.ts";
import { encodeLabels } from "../../src/clustering/labels.ts";
import { computeLeafOrder, LINKAGES, listMerges } from "../../src/clustering/linkage.ts";
import { runPam } from "../../src/clustering/pam.ts";
import { createScorer } from "../../src/clustering/scores.ts";
import { withWorkspace } from "../../src/engine/workspace.ts";
import { computeErrorUpToSign } from "../reference/measures.js";
import { parseCsv } from "../support/csv.js";
import { getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";

const readReference = (path) => readFileSync(getReferencePath(path), "utf8");
const readStyloJson = (name) => JSON.parse(readReference(`stylo/expected/${name}.json`));
const getStyloTablePath = () => getReferencePath("stylo/expected/table_with_frequencies.txt");

function readDistanceMatrix(path) {
  const [header, ...rows] = Papa.parse(readReference(path), { skipEmptyLines: true, delimiter: "," }).data;
  return { names: header.slice(1), square: Float64Array.from(rows.flatMap((row) => row.slice(1))) };
}

function expectDistances(result, path) {
  const { names, square } = readDistanceMatrix(path);
  expect(result.texts.map(({ name }) => name)).toEqual(names);
  const actual = result.distances.flatMap((row) => [...row]);
  const errors = square.map((expected, cell) => Math.abs(actual[cell] - expected) / (Math.abs(expected) + 0.01));
  expect(Math.max(...errors)).toBeLessThan(1e-10);
}

const expectNear = (actual, expected) => expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-10 * expected);
const computeMerges = (square, method) =>
  listMerges(withWorkspace((workspace) => runLinkage(workspace, square, method)));

describe.skipIf(!SHARED_DIRECTORY)("stylo's distances, from its frequency table", () => {
  const cases = SHARED_DIRECTORY ? JSON.parse(readReference("stylo/manifest.json")).distances : [];
  test.each(cases)("$file", async ({ file, distance, mfw, culling, startAt }) => {
    const options = { measure: `stylo:${distance}`, mfw, culling, skip: startAt - 1 };
    expectDistances(await distances(getStyloTablePath(), options), `stylo/${file}`);
  });
});

describe.skipIf(!SHARED_DIRECTORY).each([100, 500])("stylo at %i MFW", (mfw) => {
  test("the five linkages and PAM match to 1e-10", () => {
    const { names, square } = readDistanceMatrix(`stylo/expected/distances/delta_${mfw}.csv`);
    const expectedTrees = readStyloJson(`hclust_delta_${mfw}`);
    const toRNode = (node) => (node < names.length ? -node - 1 : node - names.length + 1);
    for (const method of LINKAGES) {
      const expected = expectedTrees[method === "ward" ? "ward.D2" : method];
      const merges = computeMerges(square, method);
      expect(merges.map(({ left, right }) => [toRNode(left), toRNode(right)])).toEqual(expected.merge);
      merges.forEach(({ height }, index) => expectNear(height, expected.height[index]));
      expect(computeLeafOrder(merges).map((text) => text + 1)).toEqual(expected.order);
    }
    const expected = readStyloJson(`pam_delta_${mfw}`);
    const { objective, labels } = withWorkspace((workspace) =>
      runPam(workspace, workspace.copyIn(square), names.length, 6),
    );
    expectNear(objective, expected.objective.swap);
    expect([...labels].map((label) => label + 1)).toEqual(expected.labels);
  });

  test("PAM on the frequency table has R's objective and silhouette", async () => {
    const expected = readStyloJson(`pam_delta_${mfw}`);
    const result = await cluster(getStyloTablePath(), { measure: "stylo:delta", method: "pam", mfw });
    expect(result.objective).toBeCloseTo(expected.objective.swap, 11);
    expect(result.silhouette).toBeCloseTo(expected.averageSilhouette, 11);
  });

  test("the principal components match", async () => {
    const { coordinates, axes } = await project(getStyloTablePath(), { mfw });
    const expected = readStyloJson(`pca_correlation_${mfw}`);
    expect(computeErrorUpToSign(coordinates, expected.coordinates)).toBeLessThan(1e-10);
    for (const [index, { variance, share }] of axes.entries()) {
      expect(Math.sqrt(variance)).toBeCloseTo(expected.sdev[index], 10);
      expect(share).toBeCloseTo(expected.varianceShare[index], 10);
    }
  });

  test("MDS of Delta matches", async () => {
    const { coordinates, axes } = await project(getStyloTablePath(), { mfw, measure: "burrows" });
    const expected = readStyloJson(`mds_delta_${mfw}`);
    expect(computeErrorUpToSign(coordinates, expected.coordinates)).toBeLessThan(1e-10);
    for (const [index, { variance }] of axes.entries())
      expect(variance * 17).toBeCloseTo(expected.eigenvalues[index], 10);
  });
});

describe.skipIf(!SHARED_DIRECTORY)("pydelta", () => {
  let table;
  beforeAll(async () => void (table = await tabulate(getReferencePath("pydelta/corpus"), { keepCase: true })));

  const files = SHARED_DIRECTORY ? readdirSync(getReferencePath("pydelta/expected/distances")) : [];
  test.each(files)("the distances from the raw texts match %s", async (file) => {
    const options = { measure: `pydelta:${file.replace(".csv", "")}`, mfw: 200, keepCase: true };
    expectDistances(await distances(table, options), `pydelta/expected/distances/${file}`);
  });

  test("Ward's dendrograms and the scores match to 1e-10 for every Delta", () => {
    const expectedMerges = parseCsv(readReference("pydelta/expected/ward_linkage.csv"));
    for (const row of parseCsv(readReference("pydelta/expected/evaluation.csv"))) {
      const { names, square } = readDistanceMatrix(`pydelta/expected/distances/${row.delta}.csv`);
      const merges = computeMerges(square, "ward");
      for (const { step, left, right, height, size } of expectedMerges.filter(({ delta }) => delta === row.delta)) {
        expect(merges[step]).toMatchObject({ left, right, size });
        expectNear(merges[step].height, height);
      }
      const labels = { authors: encodeLabels(names.map((name) => name.split("_")[0])), works: encodeLabels(names) };
      const evals = ["ward", "v-measure", "purity", "errors", "gap"];
      const scores = withWorkspace((workspace) => createScorer(workspace, labels, evals)(workspace.copyIn(square)));
      const expectedScores = [row.ari, row.v_measure, row.purity, row.cluster_errors, row.simple_score];
      scores.forEach((score, index) => expectNear(score, expectedScores[index]));
    }
  });
});
