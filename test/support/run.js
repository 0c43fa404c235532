import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, onTestFinished } from "vitest";

export { parseCsv } from "./csv.js";

export const PROJECT_ROOT = join(import.meta.dirname, "../..");
export const CLI_PATH = join(PROJECT_ROOT, "dist/cli.cjs");

/** Runs the real command. If the last argument is an object, it has the options for `spawnSync`. */
export function runBurrows(...args) {
  const options = typeof args.at(-1) === "object" ? args.pop() : {};
  return spawnSync(process.execPath, [CLI_PATH, ...args.map(String)], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    ...options,
  });
}

/** Runs the command, and returns its standard output as bytes. */
export function captureBytes(...args) {
  return runBurrows(...args, { encoding: "buffer" }).stdout;
}

/** Returns a directory with `files`, keyed by relative path. It is removed when the current test ends. */
export function createTempDirectory(files = {}) {
  return createDirectory(files, onTestFinished);
}

/** Like `createTempDirectory`, for the top level of a test file whose tests only read the directory. */
export function createSuiteDirectory(files = {}) {
  return createDirectory(files, afterAll);
}

/** Returns a temporary directory with `files`, in which the package is installed as a link to this checkout. */
export function createTempProject(files = {}) {
  const directory = createTempDirectory(files);
  mkdirSync(join(directory, "node_modules"));
  symlinkSync(PROJECT_ROOT, join(directory, "node_modules/burrows"));
  return directory;
}

function createDirectory(files, registerCleanup) {
  const directory = mkdtempSync(join(tmpdir(), "burrows-"));
  registerCleanup(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

/** Returns the `spawnSync` options with which Node runs `script` before the command. */
export function withPreload(script) {
  const path = join(createTempDirectory({ "preload.cjs": script }), "preload.cjs");
  return { env: { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(path)}` } };
}
