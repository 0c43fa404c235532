// The R source package as users get it: checked and installed outside the checkout.
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { createExampleFiles, extractExamples } from "../../support/doc-examples.js";
import { createSuiteDirectory, createTempDirectory, PROJECT_ROOT } from "../../support/run.js";
import { expectCommandOutcome, listClientCalls, runProgram } from "./support.js";

const { BURROWS_RSCRIPT: rscript, BURROWS_INSTALL: shouldInstall } = process.env;

describe.skipIf(!rscript || !shouldInstall)("the R package", { timeout: 600_000 }, () => {
  const directory = createSuiteDirectory();
  // R CMD check installs the package into this directory.
  const checkDirectory = join(directory, "burrows.Rcheck");
  const runScript = (path, options) =>
    runProgram(rscript, [path], { cwd: directory, env: { ...process.env, R_LIBS: checkDirectory }, ...options });

  beforeAll(async () => {
    await runProgram(process.execPath, [join(PROJECT_ROOT, "scripts/package.js"), "r", "--output", directory]);
    // Without a repository, the check of dependency cycles needs no network.
    const profilePath = join(directory, "Rprofile");
    writeFileSync(profilePath, "options(repos = character())\n");
    const args = ["CMD", "check", "--no-manual", ...globSync("*.tar.gz", { cwd: directory })];
    const env = { ...process.env, R_PROFILE_USER: profilePath };
    await runProgram(join(dirname(rscript), "R"), args, { cwd: directory, env });
  }, 600_000);

  test("passes R CMD check, which runs its own tests, with no error or warning", () => {
    expect(readFileSync(join(checkDirectory, "00check.log"), "utf8")).toMatch(/^Status: (OK|\d+ NOTEs?)$/m);
  });

  test("has every option of every analysis, and gives the command's numbers", async () => {
    const calls = await listClientCalls("r");
    const output = await runScript(join(import.meta.dirname, "run_calls.R"), { input: JSON.stringify(calls) });
    const outcomes = JSON.parse(output);
    for (const [index, call] of calls.entries()) await expectCommandOutcome(call, outcomes[index], "r");
  });

  test("runs the manual's examples", async () => {
    const examples = ["README.md", "docs/r.md"].flatMap((page) => extractExamples(page, ["r"]));
    const cwd = createTempDirectory({
      ...createExampleFiles(),
      "examples.R": examples.map(({ code }) => code).join(""),
    });
    const output = await runScript("examples.R", { cwd });
    for (const { expectedOutput } of examples) expect(output).toContain(expectedOutput);
  });
});
