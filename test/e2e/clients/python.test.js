// The wheels as users get them: installed offline into new virtual environments, and run without a Node on the PATH.
import { cpSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { createExampleFiles, extractExamples } from "../../support/doc-examples.js";
import { createSuiteDirectory, createTempDirectory, PROJECT_ROOT } from "../../support/run.js";
import { expectCommandOutcome, listClientCalls, runProgram } from "./support.js";

const { BURROWS_PYTHON: basePython, BURROWS_INSTALL: shouldInstall } = process.env;
const clientDirectory = join(PROJECT_ROOT, "clients/python");

describe.skipIf(!basePython || !shouldInstall)("the Python package", { timeout: 600_000 }, () => {
  const directory = createSuiteDirectory();
  let runPython;
  let runPortablePython;

  /** Returns a function that runs the environment's Python. NumPy and the other dependencies are the base Python's. */
  async function installWheel(name, pattern) {
    const binDirectory = join(directory, name, "bin");
    const run = (args, { path = binDirectory, ...options } = {}) =>
      runProgram(join(binDirectory, "python"), args, { cwd: directory, env: { PATH: path }, ...options });
    await runProgram(basePython, ["-m", "venv", "--system-site-packages", "--without-pip", dirname(binDirectory)]);
    await run(["-m", "pip", "install", "--no-index", ...globSync(pattern, { cwd: directory })]);
    return run;
  }

  beforeAll(async () => {
    await runProgram(process.execPath, [join(PROJECT_ROOT, "scripts/package.js"), "python", "--output", directory]);
    [runPython, runPortablePython] = await Promise.all([
      installWheel("bundled", "*-none-!(any).whl"),
      installWheel("portable", "*-none-any.whl"),
    ]);
  }, 600_000);

  test("has every option of every analysis, and gives the command's numbers", async () => {
    const calls = await listClientCalls("python");
    const output = await runPython([join(import.meta.dirname, "run_calls.py")], { input: JSON.stringify(calls) });
    for (const [index, outcome] of JSON.parse(output).entries())
      await expectCommandOutcome(calls[index], outcome, "python");
  });

  test("passes its own tests, Ruff and mypy", async () => {
    const cwd = createTempDirectory();
    cpSync(clientDirectory, cwd, { recursive: true });
    const [generatedFile] = globSync("bundled/lib/*/site-packages/burrows/_generated.py", { cwd: directory });
    const runTool = (...args) => runPython(["-m", ...args], { cwd });
    const runRuff = (...args) => runProgram(join(dirname(basePython), "ruff"), args, { cwd });
    await runRuff("format", "--check");
    cpSync(join(directory, generatedFile), join(cwd, "src/burrows/_generated.py"));
    expect(await Promise.all([runRuff("check"), runTool("mypy"), runTool("pytest", "-q")])).toEqual([
      expect.stringContaining("All checks passed"),
      expect.stringContaining("Success"),
      expect.stringMatching(/\d+ passed/),
    ]);
  });

  test("runs the manual's examples", async () => {
    const examples = ["README.md", "docs/python.md"].flatMap((page) => extractExamples(page, ["python"]));
    const cwd = createTempDirectory(createExampleFiles());
    const output = await runPython(["-c", examples.map(({ code }) => code).join("")], { cwd });
    for (const { expectedOutput } of examples) expect(output).toContain(expectedOutput);
  });

  test("includes the command, and Node's license", async () => {
    expect(await runPython(["-m", "burrows", "demo"])).toContain("cosine");
    expect(globSync("bundled/lib/*/site-packages/burrows/_engine/NODE-LICENSE.txt", { cwd: directory })).not.toEqual(
      [],
    );
  });

  test("without its own Node, uses the one on the PATH, or says what to install", async () => {
    const args = ["-c", "import burrows; print(len(burrows.count(['owl', 'mill'])))"];
    expect(await runPortablePython(args, { path: dirname(process.execPath) })).toBe("2\n");
    await expect(runPortablePython(args)).rejects.toThrow("needs Node 26 or later");
  });
});
