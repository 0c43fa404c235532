// The analyses that classify or contrast texts give bit-identical results for any thread count. They are tested
// together because starting the workers takes longer than the analyses.
import { beforeAll, expect, test } from "vitest";
import { attribute, evaluate, knn, rolling, verify, zeta } from "../../../src/api/index.ts";
import { generateSplit } from "../../support/authored-texts.js";
import { createRandom } from "../../support/random.js";
import { runOnEachThreadCount } from "../../support/synthetic.js";

const { knownTexts, unknownTexts } = generateSplit({ style: 0.3 });
const manyAuthorSplit = generateSplit({ authorCount: 10, textsPerAuthor: 3 });
const splicedText = { name: "spliced", text: unknownTexts.map(({ text }) => text).join(" ") };
const random = createRandom(9);
const drawInteger = (bound) => Math.floor(random() * bound);
const examples = {
  rows: Array.from({ length: 300 }, () => [
    random(),
    drawInteger(5),
    "abcd"[drawInteger(4)],
    random() < 0.05 ? random() : 0,
    random(),
  ]),
  labels: Array.from({ length: 300 }, () => `c${drawInteger(3)}`),
};

const CALLS = [
  ...["ridge", "delta", "centroid", "knn", "svm", "nsc"].map((classifier) => [
    `attribute with ${classifier}`,
    (engine) => attribute(knownTexts, unknownTexts, { classifier, engine }),
  ]),
  ["evaluate", (engine) => evaluate(knownTexts, { classifier: "ridge,knn", engine })],
  ["knn", (engine) => knn(examples, { metric: "N:M3", k: 3, engine })],
  ["verify", (engine) => verify(manyAuthorSplit.knownTexts, manyAuthorSplit.unknownTexts, { engine })],
  ["rolling", (engine) => rolling(knownTexts, [splicedText], { window: 100, step: 2, engine })],
  ["zeta", (engine) => zeta(knownTexts, { contrast: knownTexts[0].author, slice: 50, engine })],
];

let resultsByThreadCount;

beforeAll(async () => {
  resultsByThreadCount = await runOnEachThreadCount(async (engine) => {
    const results = new Map();
    for (const [name, runAnalysis] of CALLS) results.set(name, await runAnalysis(engine));
    return results;
  });
});

test.for(CALLS)("%s is identical for 1, 2 and 5 threads", ([name]) => {
  const [expected, ...actualResults] = resultsByThreadCount.map((results) => results.get(name));
  expect(actualResults).toEqual([expected, expected]);
});
