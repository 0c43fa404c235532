import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeInputs } from "../../../../src/analyses/knn/inputs.ts";
import { knn } from "../../../../src/api/index.ts";
import { classifyMatrix } from "../../../../src/classifiers/knn/classify.ts";
import { knnOptions, WEIGHTINGS } from "../../../../src/classifiers/knn/options.ts";
import { Engine } from "../../../../src/engine/engine.ts";
import { Job } from "../../../../src/engine/job.ts";
import { resolveOptions } from "../../../../src/options/options.ts";
import { fitDistance, predictClass } from "../../../reference/knn.js";
import { expectAllClose } from "../../../support/authored-texts.js";
import { createRandom } from "../../../support/random.js";

const job = new Job(new Engine({ threads: 1, useCallingThread: true }));
const WEIGHTING_NAMES = Object.keys(WEIGHTINGS);

const VALUE_GENERATORS = {
  float: (random) => random() * 20 - 5,
  integer: (random) => Math.floor(random() * 5),
  sparse: (random) => (random() < 0.05 ? 1000 * random() : 0),
  symbol: (random) => "abcd"[Math.floor(random() * 4)],
};

function generateExamples(seed, rowCount, columnTypes, classCount = 3) {
  const random = createRandom(seed);
  return {
    rows: Array.from({ length: rowCount }, () => columnTypes.map((type) => VALUE_GENERATORS[type](random))),
    labels: Array.from({ length: rowCount }, () => `c${Math.floor(random() * classCount)}`),
  };
}

const removeRow = ({ rows, labels }, row) => ({ rows: rows.toSpliced(row, 1), labels: labels.toSpliced(row, 1) });
const formatMetrics = (metrics) => ["O", ...metrics.map((metric, column) => `${metric}${column + 1}`)].join(":");
const listDistances = (predictions) => predictions.map(({ distance }) => distance);

function computeHeldOutDistance(examples, row, metrics, options) {
  return Math.min(...fitDistance(removeRow(examples, row), metrics, options).computeDistances(examples.rows[row]));
}

const problemArbitrary = fc.record({
  seed: fc.nat(),
  rowCount: fc.integer({ min: 3, max: 70 }),
  classCount: fc.constantFrom(2, 4, 60),
  columns: fc.array(
    fc.tuple(fc.constantFrom(...Object.keys(VALUE_GENERATORS)), fc.constantFrom(..."N N N O O M E I".split(" "))),
    {
      maxLength: 40,
    },
  ),
  weighting: fc.constantFrom(...WEIGHTING_NAMES),
  bins: fc.constantFrom(2, 7, 20),
});

/** The first column is never ignored. */
function buildProblem({ seed, rowCount, classCount, columns, ...settings }) {
  const columnTypes = ["float", ...columns.map(([type]) => type)];
  const metrics = ["N", ...columns.map(([, metric]) => metric)];
  return {
    trainingSet: generateExamples(seed, rowCount, columnTypes, classCount),
    testSet: generateExamples(seed + 1, 4, columnTypes),
    metrics,
    options: { ...settings, metric: formatMetrics(metrics) },
  };
}

describe("compared with the reference implementation", () => {
  test("all five weights and the nearest distance agree, under any mix of metrics", () =>
    fc.assert(
      fc.property(problemArbitrary, async (problem) => {
        const { trainingSet, testSet, metrics, options } = buildProblem(problem);
        testSet.rows[0][0] = "?";
        const { weights, predictions } = await knn(trainingSet, testSet, options);
        const reference = fitDistance(trainingSet, metrics, options);
        const flattenWeights = (columns) => columns.flatMap((column) => WEIGHTING_NAMES.map((name) => column[name]));
        expectAllClose(flattenWeights(weights), flattenWeights(reference.weights), 9);
        const expectedDistances = testSet.rows.map((query) => Math.min(...reference.computeDistances(query)));
        expectAllClose(listDistances(predictions), expectedDistances, 8);
      }),
      { numRuns: 60 },
    ));

  test("leave-one-out equals training without the row", () =>
    fc.assert(
      fc.property(problemArbitrary, async (problem) => {
        const { trainingSet, metrics, options } = buildProblem({
          ...problem,
          rowCount: Math.min(problem.rowCount, 25),
        });
        const { predictions } = await knn(trainingSet, undefined, options);
        const expectedDistances = trainingSet.rows.map((_, row) =>
          computeHeldOutDistance(trainingSet, row, metrics, options),
        );
        expectAllClose(listDistances(predictions), expectedDistances, 8);
      }),
      { numRuns: 30 },
    ));

  test("the prefix tree, which searches short rows of symbols, gives the same nearest distances", () =>
    fc.assert(
      fc.property(
        fc.nat(),
        fc.array(fc.constantFrom("O", "M"), { minLength: 4, maxLength: 4 }),
        async (seed, metrics) => {
          const trainingSet = generateExamples(seed, 90, ["symbol", "integer", "sparse", "symbol"]);
          const options = { metric: formatMetrics(metrics), weighting: "gr", bins: 20 };
          const { predictions } = await knn(trainingSet, undefined, options);
          for (let row = 0; row < 90; row += 4)
            expect(predictions[row].distance).toBeCloseTo(
              computeHeldOutDistance(trainingSet, row, metrics, options),
              10,
            );
        },
      ),
      { numRuns: 12 },
    ));

  test("all rows at a distance vote, and ties go to the next distance, the larger class and the earlier class", () =>
    fc.assert(
      fc.property(
        fc.nat(),
        fc.integer({ min: 2, max: 90 }),
        fc.integer({ min: 1, max: 7 }),
        async (seed, rowCount, k) => {
          const columnTypes = ["symbol", "symbol", "integer", "integer"];
          const [trainingSet, testSet] = [
            generateExamples(seed, rowCount, columnTypes),
            generateExamples(seed + 1, 20, columnTypes),
          ];
          const { predictions, classes } = await knn(trainingSet, testSet, { weighting: "nw", k });
          const expected = testSet.rows.map((query) => {
            const distances = trainingSet.rows.map(
              (row) => row.filter((value, column) => value !== query[column]).length,
            );
            return predictClass(distances, trainingSet.labels, k, classes);
          });
          expect(JSON.stringify(predictions.map(({ predicted, votes }) => ({ predicted, votes })))).toBe(
            JSON.stringify(expected),
          );
        },
      ),
      { numRuns: 60 },
    ));

  test("a held-out row is not its own neighbor, and each class's nearest row is found", async () => {
    const trainingSet = generateExamples(5, 100, Array(70).fill("float"));
    const classIds = Uint32Array.from(trainingSet.labels, (label) => Number(label[1]));
    const settings = resolveOptions(knnOptions, { metric: "N", sloppy: true });
    const matrix = { columnCount: 70, values: Float64Array.from(trainingSet.rows.flat()), classIds };
    const { voteResults } = await classifyMatrix(job, matrix, settings, {
      isLeaveOneOut: true,
      needsClassDistances: true,
    });
    const { computeDistances } = fitDistance(trainingSet, Array(70).fill("N"), settings);
    for (const row of [0, 41, 99]) {
      const distances = computeDistances(trainingSet.rows[row]);
      const expected = [0, 1, 2].map((classId) =>
        Math.min(...distances.filter((_, i) => classIds[i] === classId && i !== row)),
      );
      expectAllClose(voteResults[row].classDistances, expected, 10);
    }
  });
});

test("in sloppy leave-one-out, a row does not count toward the frequency of its own value", async () => {
  const trainingSet = { rows: [["x"], ["x"], ["y"], ["y"], ["z"]], labels: ["a", "a", "b", "b", "a"] };
  const computeDistance = async (row, leastCount) =>
    (await knn(trainingSet, { metric: "M", weighting: "nw", sloppy: true, leastCount })).predictions[row].distance;
  // Only the row's own label would put z at distance 0 from x. TiMBL 6.5 gives the same distances.
  expect([await computeDistance(4, 1), await computeDistance(0, 2)]).toEqual([1, 0]);
});

describe("votes", () => {
  const trainingSet = { rows: [[0], [1], [3], [10]], labels: ["a", "b", "b", "c"] };
  const predictPoint = async (x, options) =>
    (await knn(trainingSet, { rows: [[x]] }, { metric: "N", weighting: "nw", k: 3, ...options })).predictions[0];

  test.each([
    ["Z", 1, 2],
    ["ID", 10, 5 + 2.5],
    ["IL", 1, 2 / 3],
    ["ED:2:2", Math.exp(-0.02), Math.exp(-0.08) + Math.exp(-0.32)],
  ])("are weighted by distance under the decay %s", async (decay, a, b) => {
    expect((await predictPoint(-1, { decay })).votes).toEqual([
      { label: "a", votes: expect.closeTo(a, 12) },
      { label: "b", votes: expect.closeTo(b, 12) },
    ]);
  });

  test("favor the nearest row even if all are below machine epsilon", async () => {
    expect((await predictPoint(-10, { decay: "ED:100" })).predicted).toBe("a");
  });

  test("come only from identical rows with `exact`", async () => {
    expect((await predictPoint(0, { exact: true })).votes).toEqual([{ label: "a", votes: 1 }]);
    expect((await predictPoint(0, {})).predicted).toBe("b");
  });
});

test("a row's cosine distance from itself is never below 0", async () => {
  const examples = generateExamples(3, 200, ["float", "float", "float"]);
  const { predictions, correct } = await knn(examples, examples, { metric: "C" });
  expect(Math.min(...listDistances(predictions))).toBe(0);
  expect(correct).toBe(200);
});

describe("the number parser", () => {
  async function parseNumbers(strings) {
    const { encodedRows } = await encodeInputs(job, [{ content: strings.map((string) => `${string},a\n`).join("") }]);
    return Array.from(encodedRows.codes, (code) => encodedRows.numbers[code]);
  }

  test("rounds exactly as JavaScript does", async () => {
    const random = createRandom(1);
    const drawInteger = (bound) => Math.floor(random() * bound);
    const drawDigits = () => Array.from({ length: 1 + drawInteger(22) }, () => drawInteger(10)).join("");
    const decimals = Array.from({ length: 15_000 }, () => `${drawDigits()}e${drawInteger(91) - 60}`);
    const frequencies = Array.from({ length: 15_000 }, () => String(-drawInteger(501) / Math.ceil(1e9 ** random())));
    const halfwayCases = ["9007199254740993", "4503599627370496.5", "4503599627370497.5", "1125899906842624.125"];
    const strings = [...decimals, ...frequencies, ...halfwayCases, "+.5", "5.", "1E+2", "1e-999"];
    const numbers = await parseNumbers(strings);
    expect(numbers).toHaveLength(strings.length);
    expect(strings.filter((string, i) => !Object.is(numbers[i], Number(string)))).toEqual([]);
  });

  test("treats malformed and infinite numbers as symbols", async () => {
    const strings = ["?", "-", ".", "1e", "1e+", "e5", "1.2.3", "0x10", "NaN", "Infinity", "1e999", "12abc", "--1"];
    expect(await parseNumbers(strings)).toEqual(strings.map(() => NaN));
  });
});
