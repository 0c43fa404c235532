// Builds and runs command lines.
//
// A `context` holds four directories: `checkout`, the built burrows to run, and `corpora`, `scratch` and `output`, which
// replace $CORPORA, $SCRATCH and $OUTPUT in arguments. Each side of a comparison has a separate `output`.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const PROJECT_ROOT = join(import.meta.dirname, "../..");

const GNU_TIME_PATH = "/usr/bin/time";
const HAS_GNU_TIME = process.platform === "linux" && existsSync(GNU_TIME_PATH);
/** V8's maximum string length. */
const MAX_STDOUT_BYTES = 2 ** 29 - 24;

// Node reads these certificates at every start, which would be included in each time.
delete process.env.NODE_EXTRA_CA_CERTS;

export const getCliPath = (checkout) => join(checkout, "dist/cli.cjs");

export function expandPath(context, template) {
  return template.replace(/\$(CORPORA|SCRATCH|OUTPUT)\b/g, (_, name) => context[name.toLowerCase()]);
}

/** `args` is an array, or a string that is split at spaces before the directories are substituted. */
export function expandArguments(context, args) {
  return (typeof args === "string" ? args.trim().split(/ +/) : args).map((arg) => expandPath(context, arg));
}

/** Runs the `burrows` command of `context.checkout` or, with `driver`, that script of bench/drivers/. */
export function buildBurrowsCommand(context, args, driver) {
  const program = driver
    ? [join(PROJECT_ROOT, "bench/drivers", driver), context.checkout]
    : [getCliPath(context.checkout)];
  return [process.execPath, ...program, ...expandArguments(context, args)];
}

/** Returns the wall time and the standard output of `command`. Throws if its exit status is not 0. */
export function runCommand(command) {
  const [program, ...args] = command;
  const startMs = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", maxBuffer: MAX_STDOUT_BYTES });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${error?.message ?? stderr}`);
  return { seconds: (performance.now() - startMs) / 1000, stdout };
}

/** Like `runCommand`, and also returns the maximum resident set size as `peakBytes` where GNU time is installed. */
export function runWithPeakMemory(command, scratch) {
  if (!HAS_GNU_TIME) return runCommand(command);
  const reportPath = join(scratch, "peak-memory.txt");
  const result = runCommand([GNU_TIME_PATH, "-f", "%M", "-o", reportPath, ...command]);
  return { ...result, peakBytes: 1024 * Number(readFileSync(reportPath, "utf8")) };
}

/** Runs `burrows` outside any measurement, and returns its standard output. */
export function runBurrows(context, args) {
  return runCommand(buildBurrowsCommand(context, args)).stdout;
}
