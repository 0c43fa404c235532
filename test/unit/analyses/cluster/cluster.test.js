import { describe, expect, test } from "vitest";
import { createDistanceLookup } from "../../../../src/analyses/cluster/distance-sample.ts";
import view from "../../../../src/analyses/cluster/view.ts";
import { linkage } from "../../../../src/api/arrays.ts";
import { cluster, distances, InputError, sweep, toHtml, toSvg, UsageError } from "../../../../src/api/index.ts";
import { formatDendrogramLines } from "../../../../src/formats/dendrogram.ts";
import { formatNewickMerges } from "../../../../src/formats/newick.ts";
import { TILE_SIZE } from "../../../../src/measures/distance-context.ts";
import * as reference from "../../../reference/clustering.js";
import { computeMaxError } from "../../../reference/measures.js";
import { computeMean, createRange } from "../../../reference/statistics.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 5, textsPerAuthor: 3 });
const authors = texts.map(({ author }) => author);
const unlabeledTexts = texts.map(({ text }, index) => ({ name: `text${String.fromCharCode(97 + index)}`, text }));
const computeMatrix = async (options) => (await distances(texts, options)).distances;
const getLabels = (result) => result.texts.map((text) => text.cluster - 1);
const getSilhouettes = (result) => result.texts.map(({ silhouette }) => silhouette);

test.each(["ward", "ward.D", "complete", "average", "single"])(
  "%s gives the reference clusters and silhouettes at every k that it tries",
  async (method) => {
    const matrix = await computeMatrix({ mfw: 30 });
    const result = await cluster(unlabeledTexts, { mfw: 30, method });
    expect(result.candidates.map(({ k }) => k)).toEqual(createRange(15).slice(2));
    for (const { k, silhouette } of result.candidates) {
      const widths = reference.computeSilhouetteWidths(matrix, reference.clusterByLinkage(matrix, method, k));
      expect(silhouette).toBeCloseTo(computeMean(widths), 12);
    }
    expect(result.silhouette).toBe(Math.max(...result.candidates.map(({ silhouette }) => silhouette)));
    expect(getLabels(result)).toEqual(reference.clusterByLinkage(matrix, method, result.k));
    expect(
      computeMaxError(getSilhouettes(result), reference.computeSilhouetteWidths(matrix, getLabels(result))),
    ).toBeLessThan(5e-13);
  },
);

test("without labels, Ward and PAM find the five authors, identically on 1, 2 and 5 threads", async () => {
  const [results, ...remainingRuns] = await runOnEachThreadCount((engine) =>
    Promise.all(["ward", "pam"].map((method) => cluster(unlabeledTexts, { method, mfw: 100, engine }))),
  );
  expect(remainingRuns).toEqual([results, results]);
  for (const result of results) {
    expect(result).toMatchObject({ k: 5, chosenBy: "silhouette", ari: null });
    expect(getLabels(result)).toEqual(reference.renumberLabels(authors));
  }
});

test("with labels there is a cluster per author, and quadratic is clustered by its square root", async () => {
  const result = await cluster(texts, { measure: "quadratic", mfw: 8 });
  const labels = reference.clusterByLinkage(await computeMatrix({ measure: "minkowski:2", mfw: 8 }), "ward", 5);
  expect(result).toMatchObject({ k: 5, chosenBy: "authors" });
  expect(result.merges).toEqual((await cluster(texts, { measure: "minkowski:2", mfw: 8 })).merges);
  expect(result.ari).toBeCloseTo(reference.AGREEMENT_SCORES.ari(authors, labels), 12);
});

test("if one text has no author, k is chosen by silhouette and the other texts are still scored", async () => {
  const result = await cluster([...texts.slice(1), { ...texts[0], name: "disputed", author: null }], { mfw: 100 });
  expect(result).toMatchObject({ chosenBy: "silhouette", k: 5, ari: 1 });
});

test.each([1, 15])("k = %i has silhouette 0", async (k) => {
  for (const method of ["ward", "pam"]) {
    const result = await cluster(texts, { k, method });
    expect([new Set(getLabels(result)).size, result.silhouette]).toEqual([k, 0]);
  }
});

test("a matrix of several tiles gives the dendrogram and the silhouettes of the full square", async () => {
  const options = { segment: 38, mfw: 40 };
  const [matrix, result] = [await computeMatrix(options), await cluster(texts, options)];
  const heights = (await linkage(matrix)).data.filter((_, cell) => cell % 4 === 2);
  expect(matrix.length).toBeGreaterThan(TILE_SIZE);
  expect(result.merges.map(({ height }) => height)).toEqual([...heights]);
  expect(
    computeMaxError(getSilhouettes(result), reference.computeSilhouetteWidths(matrix, getLabels(result))),
  ).toBeLessThan(5e-13);
  expect(matrix.every((row, a) => row.every((distance, b) => result.distance(a, b) === distance))).toBe(true);
});

describe("the distance sample", () => {
  test("is the upper triangle of all texts, up to 1,000 of them", async () => {
    const matrix = await computeMatrix();
    const { sampleIndices, sampleDistances } = JSON.parse(JSON.stringify(await cluster(texts)));
    expect(sampleIndices).toEqual(createRange(15));
    expect(sampleDistances).toEqual(matrix.map((row, text) => [...row.subarray(text + 1)]));
  });

  test("has 1,000 texts of a larger corpus, evenly spaced in the leaf order", async () => {
    const result = await cluster(texts, { segment: 22, mfw: 10 });
    const { sampleIndices, sampleDistances, order, distance } = result;
    const expectedIndices = createRange(1000).map((index) => order[Math.floor(((index + 0.5) * 1020) / 1000)]);
    expect([order.length, sampleDistances.length, sampleDistances[0].length]).toEqual([1020, 1000, 999]);
    expect(sampleIndices).toEqual(expectedIndices.sort((a, b) => a - b));
    const getDistance = createDistanceLookup(result);
    expect(sampleIndices.every((a) => sampleIndices.every((b) => getDistance(a, b) === distance(a, b)))).toBe(true);
  });
});

test.each([
  ["cluster", cluster, /id="heat-map"[^]*id="pairs"/],
  ["distances", distances, /id="result"/],
])("a copy of the result of %s renders the same report", async (name, runAnalysis, expectedSections) => {
  const result = await runAnalysis(texts.slice(0, 6));
  const html = await toHtml(name, result);
  expect(html).toMatch(expectedSections);
  expect(await toHtml(name, structuredClone(result))).toBe(html);
  expect(await toHtml(name, JSON.parse(JSON.stringify(result)))).toBe(html);
});

test.each(["single", "average"])(
  "a sweep scores the same clusters of %s linkage, even when distances tie",
  async (method) => {
    for (const segment of [300, 38]) {
      const options = { segment, mfw: 8, measure: "burrows", transform: "ternary", norm: "none" };
      const { rows } = await sweep(texts, { ...options, eval: method });
      expect(rows[0].score).toBeCloseTo((await cluster(texts, { ...options, method })).ari, 12);
    }
  },
);

test("distances whose squares overflow are rejected for clustering, and still ordered for a heat map", async () => {
  const createScaledMeasure = (scale) => ({
    measure: "scaled",
    define: { measures: { scaled: { metric: (a, b) => scale * Math.abs(a[0] - b[0]) } } },
  });
  for (const runAnalysis of [cluster, sweep])
    await expect(runAnalysis(texts, { ...createScaledMeasure(1e200), mfw: 5 })).rejects.toThrow(
      "a distance is above 1.0e+100",
    );
  const getHeatMapLabels = async (scale) =>
    (await toSvg("distances", await distances(texts, createScaledMeasure(scale)))).match(/aw\w_\w+/g);
  const expected = await getHeatMapLabels(1);
  expect(new Set(expected).size).toBe(texts.length);
  expect([await getHeatMapLabels(1e200), await getHeatMapLabels(1e-200)]).toEqual([expected, expected]);
});

test("more than 22,000 texts are rejected before any distance is computed", async () => {
  await expect(cluster(texts, { segment: 1 })).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    option: "segment",
    message: expect.stringContaining("Clustering takes at most 22,000 texts, not 22,500."),
  });
});

test.each([
  [15, { k: 16 }, UsageError, "k", /16 clusters, but there are only 15 texts/],
  [15, { method: "median" }, UsageError, "method", /`method` expects pam, ward/],
  [2, {}, InputError, "segment", /at least 3 texts/],
  [1, {}, InputError, "segment", /at least 3 texts/],
])("%i texts with %j are rejected", async (textCount, options, errorClass, option, message) => {
  const error = await cluster(texts.slice(0, textCount), options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(errorClass);
  expect(error).toMatchObject({ option, message: expect.stringMatching(message) });
});

describe("the view", () => {
  const merges = [
    { left: 0, right: 2, height: 1, size: 2 },
    { left: 1, right: 3, height: 3, size: 3 },
  ];

  test("Newick has branch lengths, and quotes names with reserved characters", () => {
    expect(formatNewickMerges(["a_b", "it's (x):\n1", "c,d"], merges)).toBe("('it''s (x): 1':3,(a_b:1,'c,d':1):2);\n");
  });

  test("the terminal's dendrogram is drawn to scale", () => {
    expect(formatDendrogramLines(merges, [1, 0, 2], 7)).toEqual(["──────┐", "──┬───┘", "──┘"]);
  });

  test("the summary is a dendrogram or, for PAM, a list with the medoids", async () => {
    expect(await view.toSummary(await cluster(texts), 80)).toMatch(/─┐[^]*5 clusters, one per author/);
    expect((await view.toSummary(await cluster(texts, { method: "pam" }), 80)).match(/\(medoid\)/g)).toHaveLength(5);
  });

  test("each cluster of PAM is one internal node in Newick", async () => {
    const [newick] = view.formats.newick.encode(await cluster(texts.slice(0, 7), { method: "pam" }));
    expect(newick.replace(/_\w+/g, "")).toBe("((awa,awa,awa),(awb,awb,awb),awc);\n");
  });
});
