import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { beforeAll, describe, expect, test } from "vitest";
import { distances, measures, sweep } from "../../../../src/api/index.ts";
import { Engine } from "../../../../src/engine/engine.ts";
import { Job } from "../../../../src/engine/job.ts";
import { selectAllColumns } from "../../../../src/features/select.ts";
import { TILE_SIZE } from "../../../../src/measures/distance-context.ts";
import matrixTask from "../../../../src/measures/matrix.task.ts";
import { computeDistanceMatrix } from "../../../../src/measures/matrix.ts";
import { findNearestNeighbors } from "../../../../src/measures/nearest.ts";
import { findNearestColumns } from "../../../reference/clustering.js";
import {
  computeMaxError,
  computeSquare,
  fitZScore,
  generateZipfRows,
  MEASURES,
  standardizeRows,
  toSparseRows,
} from "../../../reference/measures.js";
import { createRandom } from "../../../support/random.js";
import { PROJECT_ROOT } from "../../../support/run.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts();
const inlineJob = new Job(new Engine({ threads: 1, useCallingThread: true }));
const createMethod = (measure) => ({ measure, transform: "none", norm: "none" });
const computeFlatDistances = async (options) => (await distances(texts, options)).distances.flatMap((row) => [...row]);

describe("over several tiles", () => {
  const textCount = 2 * TILE_SIZE + 5;
  const selection = selectAllColumns(toSparseRows(generateZipfRows(createRandom(1), textCount, 150)));
  const method = createMethod("burrows");
  const groups = new Uint32Array(textCount).map((_, text) => text >> 2);
  const MEASURE_NAMES = ["cosine", "burrows", "minkowski:1.5"];
  const getRow = (matrix, row) => matrix.subarray(row * textCount, (row + 1) * textCount);
  let runs, square;

  // The results on 1, 2 and 5 threads. Starting the workers takes longer than any one of them.
  beforeAll(async () => {
    const define = { measures: { custom: { metric: MEASURES.cosine }, composed: { metric: "cosine" } } };
    runs = await runOnEachThreadCount(async (engine) => {
      const job = new Job(engine);
      const matrices = {};
      for (const measure of MEASURE_NAMES)
        matrices[measure] = await computeDistanceMatrix(job, selection, createMethod(measure));
      return {
        matrices,
        neighbors: await findNearestNeighbors(job, selection, method, 3, { groups }),
        customSweep: await sweep(texts, {
          measure: "cosine,custom,composed",
          mfw: [20, 90],
          eval: "gap",
          define,
          engine,
        }),
      };
    });
    square = runs[0].matrices.burrows;
  });

  test.each(MEASURE_NAMES)("%s is bit-identical on 1, 2 and 5 threads", (measure) => {
    const [expectedBytes, ...remainingBytes] = runs.map(({ matrices }) => Buffer.from(matrices[measure].buffer));
    expect(remainingBytes.map((bytes) => bytes.equals(expectedBytes))).toEqual([true, true]);
  });

  test("a worker can write to a matrix of 4 GiB", async () => {
    const buffer = new SharedArrayBuffer(2 ** 32);
    const engine = new Engine({ threads: 1, inlineBelowMs: 0 });
    await engine
      .run(
        matrixTask,
        { selection, method, bounds: [0, textCount, 0, textCount], buffer },
        { itemCount: 1, estimatedMs: 1 },
      )
      .finally(() => engine.close());
    expect(new Float64Array(buffer)[textCount]).toBe(square[textCount]);
  });

  test("a matrix against references is a submatrix of the square one", async () => {
    const submatrix = await computeDistanceMatrix(inlineJob, selection, method, { referenceCount: 400 });
    const expected = new Float64Array((textCount - 400) * 400);
    for (let row = 400; row < textCount; row++) expected.set(getRow(square, row).subarray(0, 400), (row - 400) * 400);
    expect(computeMaxError(submatrix, expected)).toBe(0);
  });

  test("the nearest neighbors are those of the full matrix, outside each text's group, on any number of threads", () => {
    const expected = [...groups.keys()].flatMap((text) =>
      findNearestColumns(getRow(square, text), 3, (column) => groups[column] !== groups[text]),
    );
    for (const { neighbors } of runs) expect([...neighbors.indices]).toEqual(expected);
  });

  test("a sweep scores custom measures together with built-in ones, on any number of threads", () => {
    for (const { customSweep } of runs) {
      const means = customSweep.methods.map(({ mean }) => mean.toFixed(9));
      expect(means).toEqual(Array(3).fill(means[0]));
    }
  });
});

test("rotated:K is the Euclidean distance on whitened principal components", async () => {
  const rows = generateZipfRows(createRandom(2), 14, 30);
  const { leftSingularVectors } = new SingularValueDecomposition(new Matrix(standardizeRows(rows)), {
    autoTranspose: true,
  });
  const scores = leftSingularVectors
    .to2DArray()
    .map((row) => row.slice(0, 4).map((value) => value * Math.sqrt(rows.length - 1)));
  const actual = await computeDistanceMatrix(
    inlineJob,
    selectAllColumns(toSparseRows(rows)),
    createMethod("rotated:4"),
  );
  expect(computeMaxError(actual, computeSquare(scores, MEASURES["minkowski:2"]))).toBeLessThan(1e-8);
});

describe("a custom measure", () => {
  test("composed of built-in components equals the same settings as separate options", async () => {
    const define = { measures: { custom: { transform: "clamp:2", norm: "l2", metric: "manhattan", average: true } } };
    expect(await computeFlatDistances({ measure: "custom", define })).toEqual(
      await computeFlatDistances({ measure: "burrows", transform: "clamp:2", norm: "l2" }),
    );
  });

  test("written as functions equals the built-in measure that it implements", async () => {
    const custom = {
      scaling: (frequencies) => fitZScore([...frequencies]),
      transform: (z) => Math.max(-1, Math.min(1, z)),
      metric: MEASURES.burrows,
      norm: "l1",
    };
    const actual = await computeFlatDistances({ measure: "custom", define: { measures: { custom } } });
    const expected = await computeFlatDistances({ measure: "burrows", transform: "clamp:1", norm: "l1" });
    expect(computeMaxError(actual, expected)).toBeLessThan(1e-12);
  });

  test("may be a decreasing function of the counts", async () => {
    const define = { transforms: { negate: (z) => -z } };
    const actual = await computeFlatDistances({ measure: "burrows", transform: "negate", define });
    expect(computeMaxError(actual, await computeFlatDistances({ measure: "burrows" }))).toBeLessThan(1e-12);
  });

  test("without z-scores conflicts with a transform of z-scores", async () => {
    const define = { measures: { hellinger: { scaling: "sqrt", metric: "euclidean" } } };
    await expect(distances(texts, { measure: "hellinger", transform: "binary", define })).rejects.toMatchObject({
      code: "CONFLICTING_OPTIONS",
      option: "transform",
      message: expect.stringContaining("applies to z-scores"),
    });
  });

  test.each([
    [() => NaN, "INVALID_INPUT", '"broken" in `define` failed: it returned NaN'],
    ["absent", "INVALID_OPTION", '"broken" in `define` expects one of the metrics'],
  ])("is named in the error if its metric is %s", async (metric, code, message) => {
    const define = { measures: { broken: { metric } } };
    await expect(distances(texts, { measure: "broken", define })).rejects.toMatchObject({
      code,
      option: "define",
      message: expect.stringContaining(message),
    });
  });
});

test("the manual gives every measure's formula", async () => {
  const manual = readFileSync(join(PROJECT_ROOT, "docs/measures.md"), "utf8").replaceAll("\\|", "|");
  for (const { name, formula } of (await measures()).measures) expect(manual).toContain(`| \`${name}\` | ${formula} |`);
});
