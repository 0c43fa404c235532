import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runLinkage, runLinkageInPlace } from "../../../src/clustering/agglomerative.ts";
import { encodeLabels } from "../../../src/clustering/labels.ts";
import { LINKAGE_CODES, LINKAGES, listMerges } from "../../../src/clustering/linkage.ts";
import { runPam } from "../../../src/clustering/pam.ts";
import { createScorer } from "../../../src/clustering/scores.ts";
import { withWorkspace, Workspace } from "../../../src/engine/workspace.ts";
import * as reference from "../../reference/clustering.js";
import { computeSquare, MEASURES } from "../../reference/measures.js";
import { computeMean, createRange } from "../../reference/statistics.js";
import { createRandom } from "../../support/random.js";

/** Returns the row-major distances between random points. With a `gridSize`, many are equal and some are 0. */
function generateDistances(pointCount, seed, gridSize) {
  const random = createRandom(seed);
  const drawCoordinate = () => (gridSize ? Math.floor(random() * gridSize) : random());
  const points = createRange(pointCount).map(() => createRange(4).map(drawCoordinate));
  return computeSquare(points, (a, b) => Math.sqrt(MEASURES.quadratic(a, b)));
}

function toRows(square) {
  const size = Math.sqrt(square.length);
  return createRange(size).map((row) => Array.from(square.subarray(row * size, (row + 1) * size)));
}

const createSquareArbitrary = (minSize, gridSizes) =>
  fc
    .tuple(fc.integer({ min: minSize, max: 23 }), fc.nat(), fc.constantFrom(...gridSizes))
    .map((parameters) => generateDistances(...parameters));

/** The kernels read past the end of a row, so the matrix is followed by values that would corrupt any result. */
function withMatrix(square, callback) {
  const paddedSquare = new Float64Array(square.length + 3);
  paddedSquare.set(square);
  paddedSquare.set([-Infinity, NaN, -1e300], square.length);
  return withWorkspace((workspace) => callback(workspace, workspace.copyIn(paddedSquare), Math.sqrt(square.length)));
}

const computeMerges = (square, method) =>
  listMerges(withWorkspace((workspace) => runLinkage(workspace, square, method)));
const computeScores = (square, labels, evals, jackknifeScores) =>
  withMatrix(square, (workspace, matrix) => createScorer(workspace, labels, evals)(matrix, jackknifeScores));

test("PAM finds the reference medoids for every k, also with ties and identical texts", async () => {
  await fc.assert(
    fc.property(createSquareArbitrary(1, [0, 0, 1, 2, 3]), fc.nat(), (square, kSeed) => {
      const rows = toRows(square);
      const k = 1 + (kSeed % rows.length);
      const { medoids, labels, objective } = withMatrix(square, (...args) => runPam(...args, k));
      expect(medoids.toSorted((a, b) => a - b)).toEqual(reference.findMedoids(rows, k));
      expect(objective * rows.length).toBeCloseTo(reference.computeMedoidCost(rows, medoids), 10);
      expect(computeMean(rows.map((row, text) => row[medoids[labels[text]]]))).toBeCloseTo(objective, 10);
      expect(medoids.map((medoid) => labels[medoid])).toEqual(createRange(k));
    }),
    { numRuns: 300 },
  );
});

test.each(LINKAGES)("%s linkage always merges a nearest pair of clusters, at their distance", async (method) => {
  await fc.assert(
    fc.property(createSquareArbitrary(1, [0, 0, 1, 2, 3]), (square) => {
      const rows = toRows(square);
      const computeDistance = (a, b) => reference.computeClusterDistance(rows, method, a, b);
      const clusters = new Map(createRange(rows.length).map((text) => [text, [text]]));
      for (const [mergeIndex, { left, right, height, size }] of computeMerges(square, method).entries()) {
        const members = [...clusters.values()];
        const distances = members.flatMap((a, i) => members.slice(i + 1).map((b) => computeDistance(a, b)));
        expect(height).toBeCloseTo(Math.min(...distances), 6);
        expect(height).toBeCloseTo(computeDistance(clusters.get(left), clusters.get(right)), 6);
        const mergedCluster = [...clusters.get(left), ...clusters.get(right)];
        expect(mergedCluster).toHaveLength(size);
        clusters.set(rows.length + mergeIndex, mergedCluster);
        clusters.delete(left);
        clusters.delete(right);
      }
      expect(clusters.size).toBe(1);
    }),
    { numRuns: 40 },
  );
});

const computeLineDistances = (points) => computeSquare(points, (a, b) => Math.abs(a - b));
const random = createRandom(3);
const LARGE_SQUARES = [
  ["random points", generateDistances(901, 7, 0)],
  [
    "decreasing spacings, which leave every merge to NN-chain",
    computeLineDistances(createRange(600).map((index) => Math.log(index + 1.5))),
  ],
  [
    "close pairs at such spacings, which allow one round",
    computeLineDistances(createRange(1100).map((index) => Math.log(2.5 + (index >> 1)) + 1e-6 * random())),
  ],
];
const TIED_SQUARES = [57, 500, 501, 803].map((textCount) => [textCount, generateDistances(textCount, 2, 6)]);
const tiedSquare = generateDistances(640, 2, 6);
const tiedRows = toRows(tiedSquare);

describe.each(LINKAGES)("%s linkage of many texts, in passes over the rows", (method) => {
  const computeMergesInWorkspace = (linkMatrix, square) =>
    withMatrix(square, (workspace, matrix, textCount) => {
      const { pairs, heights } = linkMatrix(workspace, matrix, textCount, method);
      return listMerges({
        pairs: workspace.copyOut(Uint32Array, pairs, 2 * (textCount - 1)),
        heights: workspace.copyOut(Float64Array, heights, textCount - 1),
      });
    });
  const runNnChainOnly = (workspace, matrix, textCount) => {
    const { kernels } = workspace;
    const dendrogram = kernels.createDendrogram(textCount, LINKAGE_CODES[method]);
    const pairs = workspace.allocate(Uint32Array, 2 * textCount);
    const heights = workspace.allocate(Float64Array, textCount);
    kernels.advanceNnChain(kernels.createNnChain(dendrogram, matrix, textCount), textCount);
    kernels.sortDendrogram(dendrogram, pairs, heights);
    return { pairs, heights };
  };

  test.each(LARGE_SQUARES)("gives the dendrogram of NN-chain for %s", (_, square) => {
    const [merges, chainMerges] = [computeMerges(square, method), computeMergesInWorkspace(runNnChainOnly, square)];
    expect(computeMergesInWorkspace(runLinkageInPlace, square)).toEqual(merges);
    const formatNodes = ({ left, right, size }) => `${left},${right},${size}`;
    expect(merges.map(formatNodes).join(" ")).toBe(chainMerges.map(formatNodes).join(" "));
    const errors = merges.map(({ height }, index) => Math.abs(height / chainMerges[index].height - 1));
    expect(Math.max(...errors)).toBeLessThan(1e-10);
  });

  test.each(TIED_SQUARES)(
    "breaks ties among %i texts in the same way inside and outside the workspace",
    (_, square) => {
      expect(computeMergesInWorkspace(runLinkageInPlace, square)).toEqual(computeMerges(square, method));
    },
  );

  test("merges clusters at their distance when many distances are equal", () => {
    const clusters = createRange(tiedRows.length).map((text) => [text]);
    const errors = computeMerges(tiedSquare, method).map(({ left, right, height }) => {
      clusters.push([...clusters[left], ...clusters[right]]);
      return Math.abs(height - reference.computeClusterDistance(tiedRows, method, clusters[left], clusters[right]));
    });
    expect(Math.max(...errors)).toBeLessThan(1e-6);
    expect(new Set(clusters.at(-1)).size).toBe(tiedRows.length);
  });
});

test("every score equals its definition, on all texts and with each author excluded", async () => {
  await fc.assert(
    fc.property(createSquareArbitrary(12, [0]), fc.integer({ min: 3, max: 5 }), (square, k) => {
      const rows = toRows(square);
      const authors = createRange(rows.length).map((text) => text % k);
      const works = createRange(rows.length).map((text) => text % (2 * k));
      const medoids = reference.findMedoids(rows, k);
      const clusterings = [
        ["pam", rows.map((row) => medoids.reduce((a, b) => (row[b] < row[a] ? b : a)))],
        ...LINKAGES.map((method) => [method, reference.clusterByLinkage(rows, method, k)]),
      ];
      const neighbors = rows.flatMap((row, text) =>
        reference.findNearestColumns(row, 1, (candidate) => works[candidate] !== works[text]),
      );
      // Each definition receives a function that removes the excluded author's entries from a list by text.
      const definitions = Object.entries({
        ...Object.fromEntries(
          clusterings.flatMap(([method, labels]) =>
            Object.entries(reference.AGREEMENT_SCORES).map(([name, computeScore]) => [
              `${method}:${name}`,
              (filterTexts) => computeScore(filterTexts(authors), filterTexts(labels)),
            ]),
          ),
        ),
        nn: (filterTexts) => {
          const texts = filterTexts(createRange(rows.length));
          const correctCount = texts.filter((text) => authors[neighbors[text]] === authors[text]).length;
          return correctCount / (texts.filter((text) => texts.includes(neighbors[text])).length || 1);
        },
        gap: (filterTexts) =>
          reference.computeStandardizedGap(filterTexts(rows).map(filterTexts), filterTexts(authors)),
      });
      const jackknifeScores = new Float64Array(definitions.length * k);
      const evals = definitions.map(([name]) => name);
      const labels = { authors: encodeLabels(authors), works: encodeLabels(works) };
      const scores = computeScores(square, labels, evals, jackknifeScores);
      const excludeAuthor = (author) => (values) => values.filter((_, text) => authors[text] !== author);
      for (const [evalIndex, [name, computeScore]] of definitions.entries()) {
        expect(scores[evalIndex], name).toBeCloseTo(computeScore(excludeAuthor(-1)), 10);
        for (const author of createRange(k))
          expect(jackknifeScores[evalIndex * k + author], name).toBeCloseTo(computeScore(excludeAuthor(author)), 10);
      }
    }),
    { numRuns: 15 },
  );
});

test("identical texts of one work get finite scores, and no text is its own neighbor", () => {
  const labels = { authors: encodeLabels("aabb"), works: encodeLabels("wwww") };
  const scores = computeScores(generateDistances(4, 1, 1), labels, ["nn", "gap", "pam", "ward", "v-measure"]);
  expect(scores.slice(0, 2)).toEqual([0, 0]);
  expect(scores.every(Number.isFinite)).toBe(true);
});

test("a matrix that spans the address 2 GiB gives the same scores", () => {
  const square = generateDistances(301, 5, 0);
  const labels = {
    authors: encodeLabels(createRange(301).map((text) => text % 7)),
    works: encodeLabels(createRange(301)),
  };
  const evals = ["pam", "nn", "gap", ...LINKAGES];
  const workspace = new Workspace();
  workspace.allocate(Uint8Array, 2 ** 31 - 4 * 301 ** 2);
  const matrix = workspace.copyIn(square);
  expect(createScorer(workspace, labels, evals)(matrix)).toEqual(computeScores(square, labels, evals));
});
