import { isDeepStrictEqual } from "node:util";
import {
  adjustedRandIndex,
  Engine,
  InputError,
  linkage,
  nearestRows,
  overlapKnn,
  pairwiseDistances,
  pam,
  zScores,
} from "burrows/arrays";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { computeMaxAbsDiff, generateRows, toCsrMatrix, toDenseMatrix } from "../../reference/arrays.js";
import { findNearestColumns } from "../../reference/clustering.js";
import { computeSquare, MEASURES, standardizeRows } from "../../reference/measures.js";
import { runOnEachThreadCount } from "../../support/synthetic.js";

const rows = generateRows(40, 30, { density: 0.5 });
const queries = generateRows(7, 30, { density: 0.5, seed: 2 });
const rowZScores = standardizeRows(rows);
const queryZScores = standardizeRows(queries, rows);

const computeDistanceRows = (leftRows, rightRows, measure) =>
  leftRows.map((a) => rightRows.map((b) => MEASURES[measure](a, b)));

function createTestEngine(settings) {
  const engine = new Engine(settings);
  onTestFinished(() => engine.close());
  return engine;
}

describe("results", () => {
  test("z-scores use the sample deviation, of the references if there are any", async () => {
    expect(computeMaxAbsDiff((await zScores(toDenseMatrix(rows))).data, rowZScores.flat())).toBeLessThan(1e-12);
    const { shape, data } = await zScores(queries, { references: toCsrMatrix(rows) });
    expect(shape).toEqual([7, 30]);
    expect(computeMaxAbsDiff(data, queryZScores.flat())).toBeLessThan(1e-12);
  });

  test("z-scores are returned with their means and deviations, and a constant column gives 0", async () => {
    const { data, means, deviations } = await zScores([1, 2, 3].map((value) => [value, 5]));
    expect([...data]).toEqual([-1, 0, 0, 0, 1, 0]);
    expect([...means]).toEqual([2, 5]);
    expect([...deviations]).toEqual([1, 0]);
  });

  test("distances equal their definitions for any shape, density, sign and storage format", async () => {
    const parameters = fc.record({
      rowCount: fc.integer({ min: 3, max: 25 }),
      columnCount: fc.integer({ min: 30, max: 70 }),
      density: fc.constantFrom(0.4, 1),
      minValue: fc.constantFrom(-1, 0),
      seed: fc.nat(),
      measure: fc.constantFrom("burrows", "minkowski:2", "cosine"),
      scaling: fc.constantFrom(undefined, "none"),
    });
    await fc.assert(
      fc.property(parameters, async ({ rowCount, columnCount, measure, scaling, ...generatorOptions }) => {
        const input = generateRows(rowCount, columnCount, generatorOptions);
        const expected = computeSquare(scaling ? input : standardizeRows(input), MEASURES[measure]);
        const { data } = await pairwiseDistances(toDenseMatrix(input), { measure, scaling });
        expect(computeMaxAbsDiff(data, expected)).toBeLessThan(1e-10);
        expect((await pairwiseDistances(toCsrMatrix(input), { measure, scaling })).data).toEqual(data);
        expect((await pairwiseDistances(input, { measure, scaling })).data).toEqual(data);
      }),
      { numRuns: 60 },
    );
  });

  test("distances from queries to references use the references' statistics", async () => {
    const { shape, data } = await pairwiseDistances(toCsrMatrix(queries), {
      references: toDenseMatrix(rows),
      measure: "burrows",
    });
    expect(shape).toEqual([7, 40]);
    expect(computeMaxAbsDiff(data, computeDistanceRows(queryZScores, rowZScores, "burrows").flat())).toBeLessThan(
      1e-12,
    );
  });

  test.each([Float32Array, Int8Array, Uint16Array, Int32Array])(
    "any typed array is accepted: %o",
    async (arrayType) => {
      const integerRows = rows.map((row) => row.map((value) => Math.round(50 * Math.abs(value))));
      expect(await pairwiseDistances(toDenseMatrix(integerRows, arrayType))).toEqual(
        await pairwiseDistances(integerRows),
      );
    },
  );

  test("neighbors are the smallest entries of each row of distances", async () => {
    const findExpectedIndices = (distanceRows, k, isCandidate) =>
      distanceRows.flatMap((distances, row) => findNearestColumns(distances, k, (column) => isCandidate(row, column)));
    const square = computeDistanceRows(rowZScores, rowZScores, "cosine");
    const { indices, distances } = await nearestRows(rows, { k: 3 });
    expect([...indices]).toEqual(findExpectedIndices(square, 3, (a, b) => a !== b));
    const expectedDistances = [...indices].map((column, entry) => square[Math.floor(entry / 3)][column]);
    expect(computeMaxAbsDiff(distances, expectedDistances)).toBeLessThan(1e-12);

    const groups = rows.map((_, row) => `work ${row % 4}`);
    expect([...(await nearestRows(rows, { k: 3, groups })).indices]).toEqual(
      findExpectedIndices(square, 3, (a, b) => groups[a] !== groups[b]),
    );
    const queryResult = await nearestRows(queries, { k: 99, references: rows });
    expect(queryResult.shape).toEqual([7, 40]);
    expect([...queryResult.indices]).toEqual(
      findExpectedIndices(computeDistanceRows(queryZScores, rowZScores, "cosine"), 40, () => true),
    );
  });

  test("overlap kNN predicts from the one informative column", async () => {
    const trainMatrix = toCsrMatrix([
      [1, 0],
      [1, 7],
      [2, 0],
      [2, 7],
    ]);
    const testMatrix = { shape: [2, 2], data: Float64Array.of(2, 9, 1, 0) };
    const { predictions } = await overlapKnn(trainMatrix, ["a", "a", "b", "b"], { test: testMatrix });
    expect(predictions.map(({ predicted }) => predicted)).toEqual(["b", "a"]);
  });

  const points = [0, 1, 3, 10, 14, 15].map((point) => [point]);
  const square = computeDistanceRows(points, points, "burrows");
  const triangle = Float64Array.from(square.flatMap((distances, row) => distances.slice(row + 1)));

  test("PAM and linkage accept a square matrix or its upper triangle", async () => {
    for (const distances of [square, toDenseMatrix(square), toCsrMatrix(square), triangle]) {
      expect(await pam(distances, 2)).toEqual({
        labels: Uint32Array.of(0, 0, 0, 1, 1, 1),
        medoids: [1, 4],
        objective: 8 / 6,
      });
      expect(await linkage(distances, { method: "single" })).toEqual(
        toDenseMatrix([
          [0, 1, 1, 2],
          [4, 5, 1, 2],
          [2, 6, 2, 3],
          [3, 7, 4, 3],
          [8, 9, 7, 6],
        ]),
      );
    }
  });

  test("a large triangle gives the results of its square, and an invalid cell is found on either side of the last tile", async () => {
    const { shape, data } = await pairwiseDistances(generateRows(520, 10, { density: 1 }));
    const upperTriangle = data.filter((_, cell) => cell % 520 > cell / 520);
    expect(await linkage(upperTriangle)).toEqual(await linkage({ shape, data }));
    expect(await pam(upperTriangle, 3)).toEqual(await pam({ shape, data }, 3));
    const linkWithCell = (row, column, value) => linkage({ shape, data: data.with(row * 520 + column, value) });
    await expect(linkWithCell(519, 300, 7)).rejects.toThrow("has 7 in row 519, column 300");
    await expect(linkWithCell(519, 300, Infinity)).rejects.toThrow(/Infinity in row 519, column 300.*finite/);
    await expect(linkWithCell(300, 519, NaN)).rejects.toThrow(/NaN in row 300, column 519.*finite/);
    await expect(linkWithCell(519, 519, NaN)).rejects.toThrow(/NaN in row 519, column 519.*finite/);
  });

  test("a Buffer is read as an array of bytes", async () => {
    expect(await linkage(Buffer.from(triangle))).toEqual(await linkage(triangle));
  });

  test("the adjusted Rand index has its known values", () => {
    expect(adjustedRandIndex(["a", "a", "b", "b"], Int32Array.of(9, 9, -1, -1))).toBe(1);
    expect(adjustedRandIndex([0, 0, 1, 1], [0, 0, 1, 2])).toBeCloseTo(4 / 7, 14);
    expect(adjustedRandIndex([0, 0, 1, 1], [0, 1, 0, 1])).toBeCloseTo(-0.5, 14);
  });
});

describe("invalid input", () => {
  const validRows = [
    [1, 2],
    [3, 4],
    [5, 0],
  ];
  const csr = toCsrMatrix(validRows);
  // prettier-ignore
  test.each([
    [() => zScores([[1, 2], [3, NaN], [5, 6]]), "matrix has NaN in row 1, column 1"],
    [() => zScores({ ...csr, data: Float64Array.of(1, 2, 3, 4, Infinity) }), "Infinity in row 2, column 0"],
    [() => zScores([[1, 2], [3], [5, 6]]), "matrix[1] has 1 value, but the first row has 2"],
    [() => zScores([[1, 2], [3, null], [5, 6]]), "matrix[1][1] is null, not a number"],
    [() => zScores({ shape: [3, 2], data: new Float64Array(5) }), "matrix.data has 5 values, but the shape [3, 2] requires 6"],
    [() => zScores({ shape: [3, 2], data: new BigInt64Array(6) }), "other than of BigInts"],
    [() => zScores(new Float64Array(6)), "must be an array of rows, or { shape"],
    [() => zScores(null), "must be an array of rows, or { shape"],
    [() => zScores({ shape: "32", data: new Float64Array(6) }), "must be an array of rows, or { shape"],
    [() => zScores([[1e200], [-1e200], [0]]), "column 0 of matrix are too large for z-scores"],
    [() => linkage([1, 2e200, 3]), "2e+200 in row 0, column 2"],
    [() => zScores([]), "matrix has no rows"],
    [() => zScores(validRows.slice(1)), "z-scores need at least 3"],
    [() => zScores({ ...csr, indptr: [0, 4, 2, 5] }), "matrix.indptr[2] is 2"],
    [() => zScores({ ...csr, indptr: [0, 2, 4] }), "matrix.indptr has 3 values"],
    [() => zScores({ ...csr, indices: [0, 1, 1, 0, 0] }), "the column 0 in row 1"],
    [() => zScores({ ...csr, indices: Int32Array.of(0, 1, 0, 1, -1) }), "the column -1 in row 2"],
    [() => zScores({ ...csr, indices: [0, 1, 0, 1, 0.5] }), "matrix.indices[4] is 0.5, not an index"],
    [() => pairwiseDistances([[1]], { references: validRows }), "matrix has 1 column, but references has 2"],
    [() => nearestRows(validRows, { groups: [1, 2] }), "groups has 2 labels for 3 rows"],
    [() => overlapKnn(validRows, ["a", "b", null]), "labels[2] is null"],
    [() => pam(validRows, 2), "must be square"],
    [() => pam([1, 2, 3], 4), "3 rows cannot form 4 clusters"],
    [() => linkage([1, 2]), "has 2 values, but an upper triangle has n(n − 1)/2"],
    [() => linkage([1, -2, 3]), "-2 in row 0, column 2"],
    [() => linkage([[0, 1], [2, 0]]), "has 2 in row 1, column 0 (counted from 0). The matrix must be symmetric, and its transpose has 1"],
    [() => linkage([[0, 1], [1, 3]]), "The diagonal must be 0"],
    [async () => adjustedRandIndex([1, 2], [1, NaN]), "clusters[1] is NaN"],
  ])("%#: $1", async (callFunction, message) => {
    const error = await callFunction().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error).toMatchObject({ code: "INVALID_INPUT", message: expect.stringContaining(message) });
  });

  test("a sparse matrix with too many columns is rejected, however few cells it has", async () => {
    await expect(pairwiseDistances({ ...csr, shape: [3, 2 ** 31 - 1] })).rejects.toMatchObject({
      code: "LIMIT_EXCEEDED",
      message: expect.stringContaining("the limit is 16,777,216"),
    });
  });

  test("groups conflict with references", async () => {
    await expect(nearestRows(validRows, { groups: [1, 2, 3], references: validRows })).rejects.toMatchObject({
      code: "CONFLICTING_OPTIONS",
      option: "groups",
    });
  });
});

describe("the engine", () => {
  test("results do not depend on the thread count, and inputs are not modified", async () => {
    const manyRows = generateRows(600, 40, { density: 0.3 });
    const input = toCsrMatrix(manyRows);
    const results = await runOnEachThreadCount(async (engine) => {
      const square = await pairwiseDistances(input, { engine });
      const squareBytes = Buffer.from(square.data.slice().buffer);
      const derivedResults = await Promise.all([
        zScores(input, { engine }),
        nearestRows(input, { engine }),
        pam(square, 4, { engine }),
        linkage(square, { engine }),
      ]);
      expect(squareBytes.equals(new Uint8Array(square.data.buffer))).toBe(true);
      return [squareBytes, derivedResults];
    });
    expect(results.map((result) => isDeepStrictEqual(result, results[0]))).toEqual([true, true, true]);
    expect(isDeepStrictEqual(input, toCsrMatrix(manyRows))).toBe(true);
  });

  test("concurrent calls each get their own result", async () => {
    const engine = createTestEngine({ threads: 2, inlineBelowMs: 0 });
    const inputs = Array.from({ length: 12 }, (_, seed) => generateRows(20 + seed, 10, { seed }));
    const results = await Promise.all(inputs.map((input) => pairwiseDistances(input, { engine })));
    for (const [index, input] of inputs.entries()) expect(results[index]).toEqual(await pairwiseDistances(input));
  });

  test("a long call reports progress without blocking the event loop, and stops when aborted", async () => {
    const engine = createTestEngine({ threads: 2 });
    const largeMatrix = { shape: [20_000, 50], data: new Float64Array(1e6).map((_, cell) => Math.sin(cell)) };
    const controller = new AbortController();
    const events = [];
    const onProgress = (progress) => events.push(progress) === 3 && controller.abort(new Error("canceled"));
    await expect(
      nearestRows(largeMatrix, { engine, measure: "minkowski:1.5", signal: controller.signal, onProgress }),
    ).rejects.toThrow("canceled");
    expect(events.map(({ stage, done, total }) => stage === "measuring" && done < total)).toEqual([true, true, true]);
    expect((await pairwiseDistances(rows, { engine })).shape).toEqual([40, 40]);
  });

  test("a closed engine rejects further calls", async () => {
    const engine = new Engine({ threads: 1 });
    await engine.close();
    await expect(pairwiseDistances(rows, { engine })).rejects.toThrow("closed");
  });
});
