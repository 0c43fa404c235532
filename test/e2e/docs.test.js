// Runs the manual's examples and follows its links. clients/ runs those in other languages.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startServer } from "./server/support.js";
import { createExampleFiles, extractExamples, readProjectFile } from "../support/doc-examples.js";
import { CLI_PATH, createTempProject, PROJECT_ROOT } from "../support/run.js";
import { getCorpusPath, SHARED_DIRECTORY } from "../support/shared.js";

const PAGES = ["README.md", ...readdirSync(join(PROJECT_ROOT, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);

const SERVE_PATTERN = /^burrows serve (.*) &\n/m;
const DEFAULT_URL = "http://127.0.0.1:8642";

function runProgram(command, args, cwd) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  expect(status, args.at(-1) + stderr).toBe(0);
  return stderr + stdout;
}

/** The manual shows terminal output, so such examples get `--format table`. A server gets a free port. */
async function runShell({ code, expectedOutput }, cwd) {
  const preamble = `
    burrows() { "${process.execPath}" "${CLI_PATH}" "$@" ${expectedOutput ? "--format table" : ""}; }
    curl() { command curl --fail --silent --show-error --noproxy "*" "$@"; }
  `;
  const runBash = (script) => runProgram("bash", ["-e", "-o", "pipefail", "-c", preamble + script], cwd);
  const [setupCode, args, clientCode] = code.split(SERVE_PATTERN);
  if (!clientCode) return runBash(code);
  runBash(setupCode);
  const { url, stop } = await startServer(args.split(" "), { cwd });
  onTestFinished(stop);
  return runBash(clientCode.replaceAll(DEFAULT_URL, url));
}

/** A module whose first line is a comment with a file's name is saved for the examples after it. */
function runModule({ code }, cwd) {
  const file = /^\/\/ (\S+\.mjs)\n/.exec(code)?.[1];
  if (file) writeFileSync(join(cwd, file), code);
  return runProgram(process.execPath, ["--input-type=module", "--eval", code], cwd);
}

async function expectExamplesToRun(page, cwd) {
  for (const example of extractExamples(page, ["sh", "js"])) {
    const output = await { sh: runShell, js: runModule }[example.language](example, cwd);
    expect(output.split("\n")).toEqual(expect.arrayContaining(example.expectedOutput.split("\n").filter(Boolean)));
  }
}

describe("the examples run", () => {
  const excludedPages = ["docs/tutorial.md", "docs/server.md", "docs/performance.md", "docs/architecture.md"];
  test.each(PAGES.filter((page) => !excludedPages.includes(page)))("in %s", (page) =>
    expectExamplesToRun(page, createTempProject(createExampleFiles())),
  );

  test.skipIf(spawnSync("curl", ["--version"]).error)("in docs/server.md, with curl", () =>
    expectExamplesToRun("docs/server.md", createTempProject(createExampleFiles())),
  );

  test.skipIf(!SHARED_DIRECTORY)("in the tutorial, and draw its figure", async () => {
    const project = createTempProject();
    cpSync(getCorpusPath("federalist"), join(project, "federalist"), { recursive: true });
    await expectExamplesToRun("docs/tutorial.md", project);
    await expect(readFileSync(join(project, "verdicts.svg"), "utf8")).toMatchFileSnapshot(
      "../../docs/images/verdicts.svg",
    );
  });
});

/** Returns the anchors that GitHub generates for a page's headings. */
const listAnchors = (page) =>
  [...readProjectFile(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("every link in %s leads to a file, and to a heading in it", (page) => {
  const links = [...readProjectFile(page).matchAll(/\]\((?!https?:)([^)]+)/g)].map(([, link]) => link);
  const brokenLinks = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(PROJECT_ROOT, target)) || (anchor && !listAnchors(target).includes(anchor));
  });
  expect(brokenLinks).toEqual([]);
});

test("the README lists every page", () => {
  expect(PAGES.filter((page) => !readProjectFile("README.md").includes(`](${page})`))).toEqual(["README.md"]);
});
