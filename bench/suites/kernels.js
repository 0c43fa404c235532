// Measures single kernels on one core, warm, with benchmark.js.
//
// A case's `createWorkload(workloadFactories)` returns the function to time, and one call of that processes `amount` units.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Benchmark from "benchmark";
import { roundFigure } from "../harness/statistics.js";

const PEAK_ITERATION_COUNT = 100_000;
const PEAK_ELEMENTS_PER_ITERATION = 24;
const WORD_COUNT = 1e6;
const VOCABULARY_SIZE = 50_000;
const BLOCK_SHAPE = { rowCount: 576, featureCount: 1024 };
const AUTHOR_COUNT = 25;

const peakCase = {
  title: "kernels: 128-bit peak, multiply and add without loads",
  amount: (PEAK_ELEMENTS_PER_ITERATION * PEAK_ITERATION_COUNT) / 1e9,
  unit: "G elements/s",
  async createWorkload() {
    const { compileString } = await import("assemblyscript/asc");
    const source = readFileSync(join(import.meta.dirname, "../assembly/peak.ts"), "utf8");
    const { binary } = await compileString(source, { enable: ["simd"], optimizeLevel: 3, runtime: "stub" });
    const { runMultiplyAdds } = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports;
    return () => runMultiplyAdds(PEAK_ITERATION_COUNT, 0.5);
  },
};

const countingCase = {
  title: `kernels: counting words, vocabulary of ${VOCABULARY_SIZE.toLocaleString("en")}`,
  amount: WORD_COUNT / 1e6,
  unit: "M words/s",
  createWorkload: ({ createCountingWorkload }) => createCountingWorkload(WORD_COUNT, VOCABULARY_SIZE),
};

function defineDistanceCase(measure, density, norm = "none") {
  return {
    title: `kernels: ${measure}${norm === "none" ? "" : ` with norm ${norm}`}, ${Math.round(density * 100)}% of cells stored`,
    amount: (BLOCK_SHAPE.rowCount ** 2 * BLOCK_SHAPE.featureCount) / 1e9,
    unit: "G pair-elements/s",
    createWorkload: ({ createDistanceWorkload }) => createDistanceWorkload({ ...BLOCK_SHAPE, density, measure, norm }),
  };
}

function defineScoringCase(scoreName, textCount) {
  return {
    title: `kernels: ${scoreName}, ${textCount.toLocaleString("en")} texts, ${AUTHOR_COUNT} authors`,
    amount: 1,
    unit: "matrices/s",
    createWorkload: ({ createScoringWorkload }) => createScoringWorkload(scoreName, textCount, AUTHOR_COUNT),
  };
}

const CASES = [
  peakCase,
  countingCase,
  ...[1, 0.3, 0.14, 0.05].map((density) => defineDistanceCase("cosine", density)),
  ...[1, 0.14].map((density) => defineDistanceCase("burrows", density)),
  defineDistanceCase("burrows", 1, "l2"),
  ...["minkowski:0.5", "minkowski:4", "minkowski:1.5"].map((measure) => defineDistanceCase(measure, 1)),
  ...["pam", "ward", "nn"].flatMap((name) => [defineScoringCase(name, 75), defineScoringCase(name, 1138)]),
];

const TABLE = {
  heading: "Kernels",
  description:
    "One core, warm, the fastest sample of all rounds. Rates count every feature of every pair, whether or not its cell is stored.",
  columns: ["Case", "Rate"],
  titles: CASES.map(({ title }) => title),
};

/** Interleaves the cases and keeps the fastest sample of each, since a shared machine can be slow for several seconds. */
async function* measureCases(cases, { runCount }) {
  const workloadFactories = await import("./kernel-workloads.js");
  const workloads = await Promise.all(cases.map(async ({ createWorkload }) => createWorkload(workloadFactories)));
  const minSeconds = cases.map(() => Infinity);
  for (let round = 0; round < runCount; round++) {
    for (const [i, workload] of workloads.entries()) {
      const { error, stats } = new Benchmark(cases[i].title, workload, { maxTime: 0.1, minSamples: 2 }).run();
      if (error) throw error;
      minSeconds[i] = Math.min(minSeconds[i], ...stats.sample);
    }
  }
  for (const [i, { title, amount, unit }] of cases.entries())
    yield { table: TABLE, cells: [title, `${roundFigure(amount / minSeconds[i])} ${unit}`] };
}

export default { cases: CASES, tables: [TABLE], measure: measureCases };
