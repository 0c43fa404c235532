// Loads bench/cases/. Each file's default export is an array of cases, with these fields:
//
//   name                 The title is "JOB FILE: NAME", such as "A sweep: 450 scores".
//   args                 The arguments of `burrows`, with the placeholders of commands.js.
//   driver?              A script in bench/drivers/ that takes `args` instead of the command.
//   prepare?(context)    Generates the inputs. It is called for each checkout, and is not timed.
//   readAnswer?(run)     Extracts the values to compare. A `run` is a context with `stdout`. The default returns `stdout`.
//                        Another checkout must give the same answer, with numbers equal to 1e-10.
//   job?                 The letter of a headline job.
//   checkoutTarget?      The ratio to reach against the released checkout.
//   peer?
//     program            A script in bench/peers/ or, with `isExternal`, in --peer-scripts; or "node"; or "burrows".
//     args
//     matches?(answer, peerRun)   Whether the peer's output agrees with the result of `readAnswer`.
//     getSeconds?(peerRun)        A time to use instead of the wall time. The peer then runs only once.
//     target?            The ratio to reach against the peer.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";

async function loadCaseFile(fileName) {
  const { default: definitions } = await import(`../cases/${fileName}`);
  return definitions.map((definition) => ({
    readAnswer: ({ stdout }) => stdout,
    ...definition,
    title: `${definition.job ? `${definition.job} ` : ""}${basename(fileName, ".js")}: ${definition.name}`,
  }));
}

const fileNames = readdirSync(join(import.meta.dirname, "../cases")).filter((name) => name.endsWith(".js"));
const cases = (await Promise.all(fileNames.sort().map(loadCaseFile))).flat();

export const JOB_CASES = cases.filter(({ job }) => job).sort((a, b) => a.job.localeCompare(b.job));
export const ALL_CASES = [...JOB_CASES, ...cases.filter(({ job }) => !job)];
