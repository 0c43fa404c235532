import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../server/support.js";
import { CLI_PATH, runBurrows, createTempDirectory } from "../../support/run.js";
import { toFiles, generateTexts } from "../../support/synthetic.js";

const { BURROWS_PYTHON: python } = process.env;

/** Returns a function that runs a program in a directory with counts.csv and `burrows` on PATH, and returns its output. */
function createProgramRunner() {
  const cwd = createTempDirectory();
  runBurrows("count", createTempDirectory(toFiles(generateTexts())), "--mfw", 100, "-o", join(cwd, "counts.csv"));
  symlinkSync(CLI_PATH, join(cwd, "burrows"));
  const env = {
    ...process.env,
    PATH: cwd + delimiter + process.env.PATH,
  };
  return (program, ...args) => {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
    expect(status, stderr).toBe(0);
    return stdout;
  };
}

test.skipIf(!python)(
  "distances agree with SciPy to 1e-10, and Python and burrows read each other's files",
  async () => {
    const server = await startServer();
    onTestFinished(server.stop);
    expect(createProgramRunner()(python, join(import.meta.dirname, "agreement.py"), server.url)).toBe("agreed\n");
  },
);
