import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TILE_SIZE } from "../../../src/measures/distance-context.ts";
import {
  computeJensenShannon,
  computeRankTurbulence,
  generateFormula,
  rankDescending,
  scaleWithoutCentering,
} from "../../reference/formulas.js";
import {
  computeMaxError,
  computeSquare,
  generateZipfRows,
  MEASURES,
  normalizeRow,
  standardizeRows,
} from "../../reference/measures.js";
import { computeDotProduct } from "../../reference/statistics.js";
import { createRandom } from "../../support/random.js";
import { computeSquares } from "./support.js";

const LORENTZIAN = "sum(log(1 + abs(a - b)))";
const computeLorentzian = (a, b) => a.reduce((total, x, index) => total + Math.log(1 + Math.abs(x - b[index])), 0);

const sliceColumns = (rows, columnCount) => rows.map((row) => row.slice(0, columnCount));

function generateDenseRows(random, rowCount, columnCount) {
  return Array.from({ length: rowCount }, () => Array.from({ length: columnCount }, () => 4 * random() - 2));
}

test("random formulas agree with a naive evaluator on dense and sparse tables, at sizes that do not fill a tile", async () => {
  const parameters = fc.record({
    seed: fc.nat(),
    rowCount: fc.oneof(fc.integer({ min: 3, max: 6 }), fc.integer({ min: 13, max: 15 })),
    columnCount: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 130, max: 290 })),
    generateRows: fc.constantFrom(generateZipfRows, generateZipfRows, generateDenseRows),
    scaling: fc.constantFrom("z", "none"),
    norm: fc.constantFrom("none", "none", "l2"),
    isIncremental: fc.boolean(),
  });
  const checkFormula = ({ seed, rowCount, columnCount, generateRows, scaling, norm, isIncremental }) => {
    const random = createRandom(seed);
    const { formula, computeDistance } = generateFormula(random);
    // Under a norm, a few z-scores can be equal up to rounding, which would decide a comparison.
    const rows = generateRows(random, rowCount, norm === "none" ? columnCount : columnCount + 30);
    const mfwSizes = [Math.ceil(0.6 * rows[0].length), rows[0].length];
    const vectors = scaling === "z" ? standardizeRows(rows) : rows;
    computeSquares(rows, { measure: formula, scaling, norm }, mfwSizes, { isIncremental }).forEach((square, index) => {
      const normalizedVectors = sliceColumns(vectors, mfwSizes[index]).map((row) => normalizeRow(row, norm));
      expect(computeMaxError(square, computeSquare(normalizedVectors, computeDistance)), formula).toBeLessThan(1e-9);
    });
  };
  await fc.assert(fc.property(parameters, checkFormula), { numRuns: 60 });
});

test.each([
  ["log(abs(a - b))^2", (x) => Math.log(x) ** 2, -300, 300],
  ["log2(abs(a - b))^2", (x) => Math.log2(x) ** 2, -1, 1],
  ["log1p(abs(a - b))", Math.log1p, -30, 30],
  ["exp(abs(a - b))", Math.exp, -10, 2.85],
  ["exp(-abs(a - b))", (x) => Math.exp(-x), -10, 2.8],
  ["tanh(abs(a - b))", Math.tanh, -10, 2],
  ["abs(a - b)^17.3", (x) => x ** 17.3, -2, 2],
])("%s is correct to 13 digits", (term, computeTerm, minExponent, maxExponent) => {
  const random = createRandom(1);
  const values = Array.from({ length: 100 }, () => 10 ** (minExponent + (maxExponent - minExponent) * random()));
  const rows = [0, ...values].map((value) => [value]);
  const [square] = computeSquares(rows, { measure: `max(if(a * b == 0 && a != b, ${term}, 0))`, scaling: "none" });
  const errors = values.map((value, row) => Math.abs(square[row + 1] / computeTerm(value) - 1));
  expect(Math.max(...errors)).toBeLessThan(1e-13);
});

test.each(["log(a + b)", "xlogy(a != b, a + b)"])(
  "%s keeps its bits if its batch needs the scalar logarithm",
  (term) => {
    const random = createRandom(3);
    const rows = Array.from({ length: 11 }, () => [10 ** (20 * random() - 10)]);
    const [tabulatedDistances, mixedDistances] = [1, 1e305].map((firstValue) => {
      const [square] = computeSquares([[firstValue], ...rows], { measure: `max(abs(${term}))`, scaling: "none" });
      expect(square[1]).toBeCloseTo(Math.log(firstValue + rows[0][0]), 10);
      return square.filter((_, index) => index >= 12 && index % 12 > 0);
    });
    expect(mixedDistances).toEqual(tabulatedDistances);
  },
);

describe("a sum that skips absent cells", () => {
  const rows = generateZipfRows(createRandom(2), TILE_SIZE + 17, 190);

  test("is correct across tile boundaries", () => {
    const [square] = computeSquares(rows, { measure: LORENTZIAN });
    const vectors = standardizeRows(rows);
    for (const row of [0, 13, TILE_SIZE - 1, TILE_SIZE, rows.length - 1]) {
      const expected = vectors.map((vector) => computeLorentzian(vectors[row], vector));
      expect(computeMaxError(square.subarray(row * rows.length, (row + 1) * rows.length), expected)).toBeLessThan(
        1e-12,
      );
    }
  });

  test.each([LORENTZIAN, "jensen-shannon", "rank-turbulence:0.5"])(
    "%s is bit-identical whether or not smaller MFW sizes came first, and 0 for identical texts",
    (measure) => {
      const wideRows = generateZipfRows(createRandom(3), 29, 700);
      wideRows[17] = wideRows[2];
      const squares = computeSquares(wideRows, { measure }, [3, 130, 131, 400, 700], { isIncremental: true });
      expect(squares[3]).toEqual(computeSquares(sliceColumns(wideRows, 400), { measure })[0]);
      expect(squares[4][17 * 29 + 2]).toBe(0);
    },
  );

  test("ignores an invalid term for two absent cells if every pair has a stored one", () => {
    const denseRows = generateZipfRows(createRandom(4), 9, 300).map((row) => row.map((value) => value + 1));
    const [square] = computeSquares(denseRows, { measure: "sum((a - b)^2 / (a + b))", scaling: "none" });
    const computeDistance = (a, b) => a.reduce((total, x, index) => total + (x - b[index]) ** 2 / (x + b[index]), 0);
    expect(computeMaxError(square, computeSquare(denseRows, computeDistance))).toBeLessThan(1e-12);
  });
});

describe("at each MFW size", () => {
  const rows = generateZipfRows(createRandom(5), 17, 310);
  const mfwSizes = [7, 150, 310];
  const computeManhattan = (vectors) => computeSquare(vectors, MEASURES["minkowski:1"]);

  test.each([
    [{ measure: "jensen-shannon" }, computeJensenShannon],
    [{ measure: "jensen-shannon", norm: "l2" }, computeJensenShannon],
    [{ measure: "rank-turbulence" }, (selectedRows) => computeRankTurbulence(selectedRows, 1)],
    [{ measure: "rank-turbulence:0.3", norm: "l2" }, (selectedRows) => computeRankTurbulence(selectedRows, 0.3)],
    [
      { measure: "minkowski:1", scaling: "ranks" },
      (selectedRows) => computeManhattan(selectedRows.map(rankDescending)),
    ],
    [
      { measure: "minkowski:1", scaling: "uncentered-z" },
      (selectedRows) => computeManhattan(scaleWithoutCentering(selectedRows)),
    ],
    [
      { measure: "minkowski:1", transform: "tanh(x / c) * (n - rank + 1) / n", parameter: { c: 2 } },
      (selectedRows) =>
        computeManhattan(
          standardizeRows(selectedRows).map((row) =>
            row.map((x, index) => Math.tanh(x / 2) * (1 - index / row.length)),
          ),
        ),
    ],
  ])("%j agrees with its definition", (method, computeExpected) => {
    computeSquares(rows, method, mfwSizes, { isIncremental: true }).forEach((square, index) =>
      expect(computeMaxError(square, computeExpected(sliceColumns(rows, mfwSizes[index])))).toBeLessThan(1e-11),
    );
  });
});

test("a sum with a condition on one text is correct across tile boundaries", () => {
  const rows = generateZipfRows(createRandom(6), TILE_SIZE + 5, 4);
  const measure = "sum(if(a > 0.1, a * abs(b - sum(a * b)), 0)) + sum(if(b > 0.1, b * abs(a - sum(a * b)), 0))";
  const computeDirected = (a, b) =>
    a.reduce((total, x, index) => total + (x > 0.1 ? x * Math.abs(b[index] - computeDotProduct(a, b)) : 0), 0);
  const expected = computeSquare(rows, (a, b) => computeDirected(a, b) + computeDirected(b, a));
  expect(computeMaxError(computeSquares(rows, { measure, scaling: "none" })[0], expected)).toBeLessThan(1e-13);
});

test("labbe scales the longer text's counts to the length of the shorter", () => {
  const [shortCounts, longCounts] = [
    [5, 3, 2, 0],
    [8, 12, 0, 20],
  ];
  const rows = [shortCounts.map((count) => count / 10), longCounts.map((count) => count / 40)];
  expect(computeSquares(rows, { measure: "labbe" })[0][1]).toBeCloseTo((3 + 0 + 2 + 5) / (2 * 10), 14);
});
