// Times each case of bench/cases/ as a complete process, interleaved with its baselines: the peer and another checkout.
import { mkdirSync, mkdtempDisposableSync } from "node:fs";
import { join } from "node:path";
import { formatAgreement, isClose } from "../harness/answers.js";
import { ALL_CASES, JOB_CASES } from "../harness/cases.js";
import {
  buildBurrowsCommand,
  expandArguments,
  PROJECT_ROOT,
  runCommand,
  runWithPeakMemory,
} from "../harness/commands.js";
import { describeCommit } from "../harness/results.js";
import { computeMedian, computeSum, roundFigure } from "../harness/statistics.js";

const DEFAULT_PEER_TARGET = "2×";
const DEFAULT_CHECKOUT_TARGET = "0.95×";

const listTitles = (cases) => cases.map(({ title }) => title);

const HEADLINE_TABLE = {
  heading: "Headline jobs",
  isHeadline: true,
  columns: ["Job", "burrows", "Peer", "Ratio", "Range", "Target", "Answers"],
  titles: listTitles(JOB_CASES.filter(({ peer }) => peer)),
};

const CHECKOUT_TABLE = {
  heading: "Against another checkout",
  description: "The targets apply when the baseline is the release, commit bfe6ec9.",
  columns: ["Case", "burrows", "Baseline", "Ratio", "Range", "Target", "Answers", "Baseline commit"],
  titles: listTitles(ALL_CASES),
};

const PEER_TABLE = {
  heading: "Against peers",
  description: `The target is ${DEFAULT_PEER_TARGET}. Below 1×, the peer is faster. The peers of \`neighbours\` and \`project\` start from a table of counts, and burrows from the texts. For a report, the peer draws only the first figure.`,
  columns: ["Case", "burrows", "Peer", "Ratio", "Answers"],
  titles: listTitles(ALL_CASES.filter(({ job, peer }) => peer && !job)),
};

const STANDALONE_TABLE = {
  heading: "Without a peer",
  description:
    "The `scaling` cases divide `english` into segments and use up to 1,000 MFW, to show how time and memory grow. Ten times the texts is a hundred times the pairs.",
  columns: ["Case", "burrows"],
  titles: listTitles(ALL_CASES.filter(({ peer }) => !peer)),
};

/** One side of a comparison: a command with its timings. */
class Side {
  /** In seconds. */
  timings = [];
  #command;
  #maxSeconds;
  #isRepeatable;
  #peakBytes;

  /** Runs `command` once to warm the caches and measure memory. That run is a timing only if it is not repeated. */
  constructor(command, context, maxSeconds, getSeconds) {
    const { stdout, seconds, peakBytes } = runWithPeakMemory(command, context.scratch);
    this.firstRun = { ...context, stdout };
    this.#command = command;
    this.#maxSeconds = maxSeconds;
    this.#peakBytes = peakBytes;
    this.#isRepeatable = !getSeconds && seconds <= maxSeconds;
    if (!this.#isRepeatable) this.timings.push(getSeconds?.(this.firstRun) ?? seconds);
  }

  addTiming() {
    if (this.#isRepeatable && computeSum(this.timings) <= this.#maxSeconds)
      this.timings.push(runCommand(this.#command).seconds);
  }

  formatCell() {
    const time = `${roundFigure(computeMedian(this.timings))} s`;
    return this.#peakBytes ? `${time}, ${Math.round(this.#peakBytes / 1e6)} MB` : time;
  }
}

/** Returns undefined if `settings` lack the interpreter or the directory that the peer needs. */
function buildPeerCommand({ program, args, isExternal }, context, { pythonCommand, peerScriptDirectory }) {
  if (program === "burrows") return buildBurrowsCommand(context, args);
  if (program === "node") return [process.execPath, ...expandArguments(context, args)];
  const directory = isExternal ? peerScriptDirectory : join(PROJECT_ROOT, "bench/peers");
  return pythonCommand && directory && [...pythonCommand, join(directory, program), ...expandArguments(context, args)];
}

/** Returns the cells for both times, the ratio of the medians, and the range of the ratios of single rounds. */
function formatComparison(subject, baseline) {
  const baselineSeconds = computeMedian(baseline.timings);
  const ratio = baselineSeconds / computeMedian(subject.timings);
  const roundRatios = subject.timings.map((seconds, round) => (baseline.timings[round] ?? baselineSeconds) / seconds);
  const range = `${roundFigure(Math.min(...roundRatios))}–${roundFigure(Math.max(...roundRatios))}×`;
  return {
    cells: [subject.formatCell(), baseline.formatCell(), `${roundFigure(ratio)}×`],
    range: roundRatios.length > 1 ? range : "",
  };
}

async function* measureCase(benchmarkCase, settings) {
  const { title, job, args, driver, prepare, readAnswer, peer, checkoutTarget } = benchmarkCase;
  const { corpora, scratch, baselineCheckout, runCount, maxSeconds } = settings;
  using outputRoot = mkdtempDisposableSync(join(scratch, "output-"));

  function createContext(sideName, checkout) {
    const output = join(outputRoot.path, sideName);
    mkdirSync(output);
    return { checkout, corpora, scratch, output };
  }

  async function startBurrowsSide(sideName, checkout) {
    const context = createContext(sideName, checkout);
    await prepare?.(context);
    return new Side(buildBurrowsCommand(context, args, driver), context, maxSeconds);
  }

  function startPeerSide() {
    const context = createContext("peer", PROJECT_ROOT);
    const command = buildPeerCommand(peer, context, settings);
    if (!command && !baselineCheckout)
      console.error(`${title}: its peer needs --python${peer.isExternal ? " and --peer-scripts" : ""}.`);
    return command && new Side(command, context, maxSeconds, peer.getSeconds);
  }

  const subject = await startBurrowsSide("subject", PROJECT_ROOT);
  const checkoutSide = baselineCheckout && (await startBurrowsSide("checkout", baselineCheckout));
  // A comparison with only a checkout also omits the peers that need no Python.
  const peerSide = peer && (settings.pythonCommand || !baselineCheckout) && startPeerSide();
  const sides = [subject, checkoutSide, peerSide].filter(Boolean);
  // The order is reversed in every other round, so that no side always inherits the same cache state.
  for (let round = 0; round < runCount; round++)
    for (const side of round % 2 === 0 ? sides : sides.toReversed()) side.addTiming();

  if (sides.length === 1) {
    yield { table: STANDALONE_TABLE, cells: [title, subject.formatCell()] };
    return;
  }
  const answer = await readAnswer(subject.firstRun);
  if (peerSide) {
    const isCorrect = peer.matches?.(answer, peerSide.firstRun);
    const { cells, range } = formatComparison(subject, peerSide);
    const jobCells = job ? [range, peer.target ?? DEFAULT_PEER_TARGET] : [];
    const table = job ? HEADLINE_TABLE : PEER_TABLE;
    yield { table, cells: [title, ...cells, ...jobCells, formatAgreement(isCorrect)], isCorrect };
  }
  if (checkoutSide) {
    const isCorrect = isClose(answer, await readAnswer(checkoutSide.firstRun));
    const { cells, range } = formatComparison(subject, checkoutSide);
    const target = checkoutTarget ?? DEFAULT_CHECKOUT_TARGET;
    const commit = describeCommit(baselineCheckout);
    yield {
      table: CHECKOUT_TABLE,
      cells: [title, ...cells, range, target, formatAgreement(isCorrect), commit],
      isCorrect,
    };
  }
}

/** A case that fails, such as one with an option that the baseline checkout lacks, does not stop the others. */
async function* measureCases(cases, settings) {
  for (const benchmarkCase of cases) {
    try {
      yield* measureCase(benchmarkCase, settings);
    } catch (error) {
      console.error(`${benchmarkCase.title}: ${error.message}`);
      process.exitCode = 1;
    }
  }
}

export default {
  cases: ALL_CASES,
  tables: [HEADLINE_TABLE, CHECKOUT_TABLE, PEER_TABLE, STANDALONE_TABLE],
  measure: measureCases,
};
