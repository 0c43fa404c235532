// The entry point of `burrows`: runs the subcommand, and converts its outcome to an exit status.
import { ANALYSIS_NAMES, loadAnalysis } from "../../analyses/registry.ts";
import { restartIfAddressSpaceIsLow } from "../../platform/node/address-space.ts";
import type { Loader } from "../../utils/objects.ts";
import { BurrowsError, UsageError } from "../../utils/errors.ts";
import { createAnalysisCommand } from "./analysis.ts";
import type { Command } from "../command.ts";
import { writeStderr, writeStdout } from "../output.ts";
import { suggestName } from "../suggest.ts";

const EXIT_TIMEOUT_MS = 200;

const COMMAND_MODULES: Record<string, Loader<Command>> = {
  demo: () => import("./demo.ts"),
  knn: () => import("./knn.ts"),
  merge: () => import("./merge.ts"),
  serve: () => import("./serve.ts"),
};

/** A command module replaces the generated command of the same name. */
const commands = new Map<string, () => Promise<Command>>([
  ...ANALYSIS_NAMES.map((name) => [name, async () => createAnalysisCommand(await loadAnalysis(name))] as const),
  ...Object.entries(COMMAND_MODULES).map(([name, load]) => [name, async () => (await load()).default] as const),
]);

async function dispatchCommand(args: string[]): Promise<void> {
  if (args[0] === "help" && args.length > 1) return dispatchCommand([...args.slice(1), "--help"]);
  const [firstArgument = "--help", secondArgument] = args;
  if (["--help", "-h", "help"].includes(firstArgument))
    return writeStdout([await (await import("../help.ts")).formatOverview(commands)]);
  if (["--version", "-V"].includes(firstArgument))
    return writeStdout([`${(await import("../../utils/version.ts")).version}\n`]);

  const loadTwoWordCommand = commands.get(`${firstArgument}-${secondArgument}`);
  const load = loadTwoWordCommand ?? commands.get(firstArgument);
  if (load) return (await load()).run(args.slice(loadTwoWordCommand ? 2 : 1));

  const names = [...commands.keys()].map((name) => name.replace("-", " "));
  const subcommandNames = names.filter((name) => name.startsWith(`${firstArgument} `));
  if (subcommandNames.length > 0 && args.includes("--help")) return dispatchCommand(["--help"]);
  const hint =
    subcommandNames.length > 0
      ? ` Use ${subcommandNames.map((name) => `"${name}"`).join(" or ")}.`
      : await suggestName(firstArgument, names);
  throw new UsageError(`There is no command "${firstArgument}".${hint} See burrows --help.`);
}

function reportError(error: unknown): number {
  const { code, message, stack } = error as NodeJS.ErrnoException;
  // The reader closed the pipe early, as `head` does.
  if (code === "EPIPE") return 0;
  writeStderr(`burrows: ${message}`);
  if (process.env.BURROWS_DEBUG) writeStderr(stack ?? "");
  else if (!(error instanceof BurrowsError))
    writeStderr("This may be a bug in burrows. Set BURROWS_DEBUG=1 for the stack trace.");
  return error instanceof UsageError ? 2 : 1;
}

/**
 * Lets the process exit naturally, since `process.exit` can deadlock with V8's compiler threads right after a job
 * (nodejs/node#54918). The timeout covers open handles, such as a timer in a user's module or a terminating worker.
 */
function scheduleExit(status: number): void {
  process.exitCode = status;
  setTimeout(() => process.exit(), EXIT_TIMEOUT_MS).unref();
}

restartIfAddressSpaceIsLow();
dispatchCommand(process.argv.slice(2)).then(
  () => scheduleExit(0),
  (error) => scheduleExit(reportError(error)),
);
