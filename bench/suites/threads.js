// Measures the speedup from a second thread, for a complete command and for each of its parallel stages.
import { execFile } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { JOB_CASES } from "../harness/cases.js";
import { buildBurrowsCommand, expandArguments, PROJECT_ROOT, runCommand } from "../harness/commands.js";
import { computeMedian } from "../harness/statistics.js";

const CASES = JOB_CASES.filter(({ job }) => "BCDEF".includes(job)).map(({ job, args, prepare }) => ({
  title: `threads: job ${job}`,
  args,
  prepare,
}));

const TABLE = {
  heading: "Threads",
  description: `The serial fraction is the Karp–Flatt estimate for the complete command, so it includes Node's startup, the setup that each thread repeats and any memory contention. Sixteen cores can give at most 1 / (fraction + (1 − fraction)/16). "Two processes" is the speedup of the longest stage in two independent processes, which approximates the machine's limit.

The target for a job's longest stage is 1.8×. In C and D, each thread computes the z-scores, and one thread writes the file after the stage. In E, a thread that takes over some MFW sizes first recomputes the sums of the smaller sizes. In F, the worker starts late and builds a separate vocabulary.`,
  columns: [
    "Case",
    "Speedup on two threads",
    "Serial fraction",
    "Speedup by stage (time on one thread)",
    "Two processes",
  ],
  titles: CASES.map(({ title }) => title),
};

async function measureRound(context, args) {
  const buildCommand = (threadCount, driver) =>
    buildBurrowsCommand(context, [...expandArguments(context, args), "--threads", String(threadCount)], driver);
  const timeCommand = (threadCount) => runCommand(buildCommand(threadCount)).seconds;
  async function timeStages(threadCount) {
    const [program, ...driverArgs] = buildCommand(threadCount, "stages.js");
    return JSON.parse((await promisify(execFile)(program, driverArgs)).stdout);
  }

  // The first run that writes a large file allocates pages of the file cache, which later runs reuse.
  timeCommand(2);
  const [oneThreadSeconds, twoThreadSeconds] = [timeCommand(1), timeCommand(2)];
  return {
    oneThread: { command: oneThreadSeconds, ...(await timeStages(1)) },
    twoThreads: { command: twoThreadSeconds, ...(await timeStages(2)) },
    twoProcesses: (await Promise.all([timeStages(1), timeStages(1)]))[0],
  };
}

function formatCells(rounds) {
  const getSeconds = (mode, stage) => computeMedian(rounds.map((round) => round[mode][stage]));
  const computeSpeedup = (stage, mode = "twoThreads") => getSeconds("oneThread", stage) / getSeconds(mode, stage);
  const formatStage = (stage) =>
    `${stage} ${computeSpeedup(stage).toFixed(2)}× (${getSeconds("oneThread", stage).toFixed(2)} s)`;
  const stages = Object.keys(rounds[0].twoProcesses);
  const [longestStage] = stages.toSorted((a, b) => getSeconds("oneThread", b) - getSeconds("oneThread", a));
  const serialFraction = 2 / computeSpeedup("command") - 1;
  const commandTimes = ["oneThread", "twoThreads"].map((mode) => `${getSeconds(mode, "command").toFixed(2)} s`);
  return [
    `${computeSpeedup("command").toFixed(2)}× (${commandTimes.join(" to ")})`,
    `${Math.round(100 * serialFraction)}%`,
    stages.map(formatStage).join(", "),
    `${(2 * computeSpeedup(longestStage, "twoProcesses")).toFixed(2)}×`,
  ];
}

async function* measureCases(cases, { corpora, scratch, runCount }) {
  for (const { title, args, prepare } of cases) {
    using outputDirectory = mkdtempDisposableSync(join(scratch, "output-"));
    const context = { checkout: PROJECT_ROOT, corpora, scratch, output: outputDirectory.path };
    await prepare?.(context);
    const rounds = [];
    while (rounds.length < runCount) rounds.push(await measureRound(context, args));
    yield { table: TABLE, cells: [title, ...formatCells(rounds)] };
  }
}

export default { cases: CASES, tables: [TABLE], measure: measureCases };
