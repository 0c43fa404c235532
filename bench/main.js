// Selects the cases, measures them, and prints or records a table row for each.
import { existsSync, mkdirSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { getCliPath } from "./harness/commands.js";
import { describeMachine, describeRun, formatHeader, formatRow, recordRow } from "./harness/results.js";
import { selectCases } from "./harness/selection.js";
import comparisons from "./suites/comparisons.js";
import interfaces from "./suites/interfaces.js";
import kernels from "./suites/kernels.js";
import server from "./suites/server.js";
import threads from "./suites/threads.js";

/**
 * A suite has `cases`, each with a unique `title`; the `tables` that its rows belong to; and a generator
 * `measure(cases, settings)` of rows `{ table, cells, isCorrect }`.
 */
const SUITES = [comparisons, interfaces, server, threads, kernels];

const USAGE = `Usage: npm run bench -- [SELECTOR...] [options]

A SELECTOR is job letters (A, A-I, C,M-P) or a regular expression for titles (sweep:, ^kernels). The default is every case.

  --list              print the titles of the selected cases, and run nothing
  --corpora DIR       the corpora; without them, only the kernels run
  --python COMMAND    compare with the peers, which this Python runs
  --peer-scripts DIR  the directory of the external peers: baseline.py, svm.py, neighbours.py
  --checkout DIR      compare with another built checkout of burrows
  --runs N            the maximum number of timed runs of each command (default: 5)
  --max-seconds N     stop repeating a command once its runs total this time (default: 8)
  --scratch DIR       keep the generated inputs here for later runs (default: a temporary directory)
  --write             update the measured rows in bench/results.md and docs/performance.md`;

const FLAGS = {
  list: { type: "boolean" },
  corpora: { type: "string" },
  python: { type: "string" },
  "peer-scripts": { type: "string" },
  checkout: { type: "string" },
  runs: { type: "string", default: "5" },
  "max-seconds": { type: "string", default: "8" },
  scratch: { type: "string" },
  write: { type: "boolean" },
  help: { type: "boolean" },
};

function exitWithUsageError(message) {
  console.error(`${message} See \`npm run bench -- --help\`.`);
  process.exit(2);
}

function parseCommandLine() {
  try {
    const { values: flags, positionals: selectors } = parseArgs({ allowPositionals: true, options: FLAGS });
    return { flags, selectors, selections: SUITES.map((suite) => [suite, selectCases(suite.cases, selectors)]) };
  } catch (error) {
    return exitWithUsageError(error.message);
  }
}

function resolveSettings(flags, temporaryDirectory) {
  const resolvePath = (name) => {
    if (flags[name] === undefined) return undefined;
    if (!existsSync(flags[name])) exitWithUsageError(`--${name}: ${flags[name]} does not exist.`);
    return resolve(flags[name]);
  };
  const settings = {
    corpora: resolvePath("corpora"),
    scratch: resolve(flags.scratch ?? temporaryDirectory),
    pythonCommand: flags.python?.split(" "),
    peerScriptDirectory: resolvePath("peer-scripts"),
    baselineCheckout: resolvePath("checkout"),
    runCount: Number(flags.runs),
    maxSeconds: Number(flags["max-seconds"]),
  };
  const { baselineCheckout, runCount, maxSeconds } = settings;
  if (!Number.isInteger(runCount) || runCount < 1)
    exitWithUsageError(`--runs expects a positive integer, but got "${flags.runs}".`);
  if (!(maxSeconds >= 0))
    exitWithUsageError(`--max-seconds expects a non-negative number, but got "${flags["max-seconds"]}".`);
  if (baselineCheckout && !existsSync(getCliPath(baselineCheckout)))
    exitWithUsageError(`--checkout: ${getCliPath(baselineCheckout)} does not exist. Build that checkout first.`);
  return settings;
}

async function runBenchmarks({ flags, selectors, selections }) {
  const runnable = selections.filter(([suite, cases]) => cases.length > 0 && (flags.corpora || suite === kernels));
  if (runnable.length === 0) exitWithUsageError("The selected cases need --corpora.");
  using temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), "burrows-bench-"));
  const settings = resolveSettings(flags, temporaryDirectory.path);
  mkdirSync(settings.scratch, { recursive: true });
  const allTables = SUITES.flatMap(({ tables }) => tables);
  const run = describeRun(selectors, flags);

  console.log(describeMachine());
  let previousTable;
  for (const [suite, cases] of runnable) {
    for await (const { table, cells, isCorrect = true } of suite.measure(cases, settings)) {
      if (table !== previousTable) console.log(`\n${formatHeader(table.columns)}`);
      previousTable = table;
      console.log(formatRow(cells));
      if (!isCorrect) process.exitCode = 1;
      if (flags.write) recordRow(allTables, table, cells, run);
    }
  }
}

const commandLine = parseCommandLine();
const titles = commandLine.selections.flatMap(([, cases]) => cases.map(({ title }) => title));
if (commandLine.flags.help) console.log(USAGE);
else if (titles.length === 0) exitWithUsageError(`No case matches ${commandLine.selectors.join(" ")}.`);
else if (commandLine.flags.list) console.log(titles.join("\n"));
else await runBenchmarks(commandLine);
