import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TILE_SIZE } from "../../../src/measures/distance-context.ts";
import { DOT_PRODUCT } from "../../../src/measures/method.ts";
import {
  computeMaxError,
  computeReferenceDistances,
  computeSquare,
  generateZipfRows,
  MEASURES,
  TRANSFORMS,
} from "../../reference/measures.js";
import { computeDotProduct } from "../../reference/statistics.js";
import { createRandom } from "../../support/random.js";
import { computeSquares } from "./support.js";

/** A root or an arccosine magnifies the rounding error of a value that is nearly 0. */
function getTolerance({ measure, norm }) {
  if (measure === "angular") return 1e-6;
  return measure.startsWith("minkowski:0") && norm !== "none" ? 1e-3 : 1e-10;
}

const wideRows = generateZipfRows(createRandom(7), 41, 700);

describe.each(Object.keys(MEASURES))("%s", (measure) => {
  test("agrees with its definition under every transform and norm, at sizes that do not fill a tile", async () => {
    const parameters = fc.record({
      seed: fc.nat(),
      rowCount: fc.integer({ min: 3, max: 37 }),
      columnCount: fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 120, max: 400 })),
      transform: fc.constantFrom(...Object.keys(TRANSFORMS)),
      // Hoover's measure counts unequal values, and under a norm their equality depends on rounding.
      norm: fc.constantFrom(...(measure === "hoover-p1" ? ["none"] : ["none", "l1", "l2", "l2.5"])),
      isIncremental: fc.boolean(),
    });
    const checkDistances = ({ seed, rowCount, columnCount, transform, norm, isIncremental }) => {
      const rows = generateZipfRows(createRandom(seed), rowCount, columnCount);
      const method = { measure, transform, norm };
      const mfwSizes = [Math.ceil(columnCount / 3), columnCount];
      computeSquares(rows, method, mfwSizes, { isIncremental }).forEach((square, sizeIndex) => {
        const expected = computeReferenceDistances(rows, method, mfwSizes[sizeIndex]);
        expect(computeMaxError(square, expected)).toBeLessThan(getTolerance(method));
      });
    };
    await fc.assert(fc.property(parameters, checkDistances), { numRuns: 30 });
  });

  test("is bit-identical whether or not its sums were extended from smaller MFW sizes", () => {
    const squares = computeSquares(wideRows, { measure }, [3, 130, 131, 400, 700], { isIncremental: true });
    expect(squares.at(-1)).toEqual(computeSquares(wideRows, { measure })[0]);
  });
});

test.each(["minkowski:0.5", "minkowski:1"])("%s under a norm is bit-identical from cached panels", (measure) => {
  const args = [wideRows, { measure, norm: "l2" }, [131, 700]];
  expect(computeSquares(...args, { isIncremental: true })).toEqual(computeSquares(...args));
});

test.each(["none", "l2"])("Manhattan distance under the norm %s is bit-identical in every lane of a panel", (norm) => {
  const rows = generateZipfRows(createRandom(3), 50, 300);
  const method = { measure: "minkowski:1", scaling: "none", norm };
  const [square] = computeSquares(rows, method);
  const [shiftedSquare] = computeSquares([rows[0], rows[1], ...rows], method);
  expect(rows.flatMap((_, row) => [...shiftedSquare.subarray(52 * (row + 2) + 2, 52 * (row + 3))])).toEqual([
    ...square,
  ]);
});

describe("where blocks of dense, frequent and rare features alternate", () => {
  const random = createRandom(12);
  // The long run of rare features has more cells than the kernel lists at once.
  const densities = [1, 0.05, 0.5, 0.9, ...Array(7).fill(0.17), 0, 0.3, 0.01];
  const columnDensities = Array.from({ length: 128 * densities.length - 5 }, (_, column) => densities[column >> 7]);
  const rows = Array.from({ length: TILE_SIZE + 31 }, () =>
    columnDensities.map((density) => (random() < density ? random() : 0)),
  );

  test.each(["minkowski:1", "minkowski:2", "cosine"])("%s agrees with its definition", (measure) => {
    const [square] = computeSquares(rows, { measure, scaling: "none" });
    for (const row of [0, 1, 13, TILE_SIZE - 1, TILE_SIZE, rows.length - 1]) {
      const expected = rows.map((vector, column) => (column === row ? 0 : MEASURES[measure](rows[row], vector)));
      expect(computeMaxError(square.subarray(row * rows.length, (row + 1) * rows.length), expected)).toBeLessThan(
        1e-13,
      );
    }
  });
});

test("the square root of one difference is correct to fifteen digits, in an even and an odd column", () => {
  const random = createRandom(13);
  const values = [0, ...Array.from({ length: 300 }, () => 10 ** (200 * random() - 100))];
  for (const column of [0, 1]) {
    const rows = values.map((value) => [0, 0].with(column, value));
    const [square] = computeSquares(rows, { measure: "minkowski:0.5", scaling: "none" });
    const errors = values.slice(1).map((value, row) => Math.abs(square[row + 1] / Math.sqrt(value) - 1));
    expect(Math.max(...errors)).toBeLessThan(1e-15);
  }
});

test.each(["burrows", "quadratic", "cosine", "minkowski:0.5"])("%s is correct across tile boundaries", (measure) => {
  const rows = generateZipfRows(createRandom(3), TILE_SIZE + 19, 16);
  expect(
    computeMaxError(computeSquares(rows, { measure })[0], computeReferenceDistances(rows, { measure })),
  ).toBeLessThan(1e-10);
});

test("identical texts are at a distance of exactly 0", () => {
  const rows = generateZipfRows(createRandom(5), 20, 300);
  rows[17] = rows[2];
  for (const measure of Object.keys(MEASURES).filter((name) => name !== "hoover-p1")) {
    for (const transform of ["none", "ternary"]) {
      for (const norm of ["none", "l2"]) {
        const [square] = computeSquares(rows, { measure, transform, norm }, [300], { isIncremental: true });
        expect(square[17 * 20 + 2], `${measure} ${transform} ${norm}`).toBe(0);
      }
    }
  }
});

test.each(["burrows", "quadratic", "minkowski:4"])(
  "%s keeps its precision between nearly identical texts",
  (measure) => {
    const rows = generateZipfRows(createRandom(6), 10, 200);
    rows[1] = rows[0].with(3, rows[0][3] * (1 + 1e-6));
    for (const norm of ["none", "l1"]) {
      const [square] = computeSquares(rows, { measure, norm }, [200], { isIncremental: true });
      expect(square[1] / computeReferenceDistances(rows, { measure, norm })[1]).toBeCloseTo(1, 6);
    }
  },
);

test("a constant feature contributes nothing, even if its mean has a rounding error", () => {
  const rows = generateZipfRows(createRandom(8), 7, 5);
  const paddedRows = rows.map((row) => [...row, 0.1]);
  expect(computeSquares(paddedRows, { measure: "quadratic" })).toEqual(computeSquares(rows, { measure: "quadratic" }));
});

test("a zero vector has a cosine of 0 with every other, and remains zero under a norm", () => {
  const rows = [
    [1, 5],
    [2, 3],
    [3, 1],
  ];
  expect([...computeSquares(rows, { measure: "cosine" })[0]]).toEqual([0, 1, 2, 1, 0, 1, 2, 1, 0]);
  expect([...computeSquares(rows, { measure: "minkowski:1", norm: "l1" })[0]]).toEqual([0, 1, 2, 1, 0, 1, 2, 1, 0]);
});

test("a very large P neither overflows nor underflows", () => {
  const rows = [
    [0, 0],
    [3000, 4000],
    [3e-5, 4e-5],
  ];
  const [square] = computeSquares(rows, { measure: "minkowski:900", scaling: "none" });
  expect(square[1] / 4000).toBeCloseTo(1, 12);
  expect(square[2] / 4e-5).toBeCloseTo(1, 12);
});

test("unscaled values may be negative, or far from 0", () => {
  const random = createRandom(9);
  for (const drawValue of [() => (random() < 0.5 ? 0 : random() - 0.5), () => 1e9 + random()]) {
    const rows = Array.from({ length: 19 }, () => Array.from({ length: 150 }, drawValue));
    for (const measure of ["minkowski:1", "minkowski:2", "cosine"]) {
      const [square] = computeSquares(rows, { measure, scaling: "none" });
      expect(computeMaxError(square, computeSquare(rows, MEASURES[measure]))).toBeLessThan(1e-12);
    }
  }
});

test("column statistics can come from the first rows alone", () => {
  const rows = generateZipfRows(createRandom(10), 23, 150);
  for (const transform of ["none", "quantile"]) {
    const method = { measure: "burrows", transform };
    const [square] = computeSquares(rows, method, [150], { fittedRowCount: 15 });
    expect(computeMaxError(square, computeReferenceDistances(rows, method, 150, 15))).toBeLessThan(1e-10);
  }
});

test("dot products include each text with itself", () => {
  const rows = generateZipfRows(createRandom(11), 21, 300);
  const expected = rows.flatMap((a) => rows.map((b) => computeDotProduct(a, b)));
  expect(computeMaxError(computeSquares(rows, DOT_PRODUCT)[0], expected)).toBeLessThan(1e-13);
});
