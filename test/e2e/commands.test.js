import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "npyjs";
import { describe, expect, test } from "vitest";
import { isAnalysisName, loadAnalysis } from "../../src/analyses/registry.ts";
import { distances, sweep, UsageError } from "../../src/api/index.ts";
import { createAnalysisCommand } from "../../src/cli/commands/analysis.ts";
import { formatHelp } from "../../src/cli/help.ts";
import {
  CLI_PATH,
  runBurrows,
  createSuiteDirectory,
  createTempDirectory,
  parseCsv,
  PROJECT_ROOT,
} from "../support/run.js";
import { toFiles, generateTexts } from "../support/synthetic.js";

const texts = generateTexts();
const corpusDirectory = createSuiteDirectory(toFiles(texts));

test("a sweep in a pipe is CSV, equal to the library's rows, and says what it read", async () => {
  const { stdout, stderr, status } = runBurrows("sweep", corpusDirectory, "--mfw", "50:150:50");
  const { rows } = await sweep(texts, { mfw: [50, 100, 150] });
  expect(stdout.split("\n")[0]).toBe("measure,transform,norm,skip,mfw,eval,score");
  expect(rows).toMatchObject(parseCsv(stdout));
  expect([status, stderr]).toEqual([
    0,
    "12 texts, 4 authors (from file names), 18,000 words, 12 works\nUsing 50 to 150 features.\n",
  ]);
});

test("a sweep's terminal summary gives each method a curve, a mean and a best range", () => {
  const { stdout } = runBurrows("sweep", corpusDirectory, "--mfw", "10:100:10", "--eval", "ward", "--format", "table");
  expect(stdout.match(/^(burrows|quadratic|cosine) +[▁-█]{10} +\d\.\d{3} +\d\.\d{3} +\d+(–\d+)?$/gm)).toHaveLength(3);
});

test("distances are the same in CSV, JSON and .npy", async () => {
  const outputDirectory = createTempDirectory();
  const expected = (await distances(texts, { mfw: 100 })).distances.map((row) => [...row]);
  for (const extension of ["csv", "json", "npy"])
    runBurrows("distances", corpusDirectory, "--mfw", 100, "-o", join(outputDirectory, `d.${extension}`));
  expect(readdirSync(outputDirectory)).toEqual(["d.csv", "d.json", "d.npy"]);
  expect(JSON.parse(readFileSync(join(outputDirectory, "d.json"), "utf8")).distances).toEqual(expected);
  expect(
    parseCsv(readFileSync(join(outputDirectory, "d.csv"), "utf8")).map((row) => texts.map(({ name }) => row[name])),
  ).toEqual(expected);
  const { data, shape } = await load(new Uint8Array(readFileSync(join(outputDirectory, "d.npy"))).buffer);
  expect([shape, [...data]]).toEqual([[12, 12], expected.flat()]);
});

test("without labels, distances and clusters still work, and a sweep says what it needs", () => {
  const unlabeledDirectory = createTempDirectory(
    Object.fromEntries(texts.map(({ text }, index) => [`text${index}.txt`, text])),
  );
  expect(
    ["distances", "cluster"].map((command) => parseCsv(runBurrows(command, unlabeledDirectory).stdout).length),
  ).toEqual([12, 12]);
  const { status, stdout, stderr } = runBurrows("sweep", unlabeledDirectory);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/no text has an author label\. Name the files author_title\.txt/);
});

describe("invalid usage", () => {
  test.each([
    ["--mfw 500:100:100", /--mfw expects an ascending range/],
    ["--mfw 100:500:0", /--mfw expects an ascending range/],
    ["--mfw 1:1000000000:1", /larger step/],
    ["--mfw ten", /got "ten"/],
    ["--mfw", /--mfw needs a value/],
    ["--measure burrow", /--measure expects .* "burrow"/],
    ["--measure constructor", /--measure expects/],
    ["--measure minkowski:0", /minkowski:P with P a number/],
    ["--transform clamp", /clamp:C with C a number/],
    ["--measure minmax --transform ternary", /does not use them/],
    ["--norm max", /--norm expects none, l1, l2/],
    ["--eval best", /--eval expects/],
    ["--threads 0", /--threads expects/],
    ["--keep-case=yes", /takes no value/],
    ["--format yaml", /--format expects table, csv, json/],
  ])("sweep %s is a one-line UsageError", async (flags, message) => {
    const command = createAnalysisCommand(await loadAnalysis("sweep"));
    const error = await command.run([corpusDirectory, ...flags.split(" ")]).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message.split("\n")).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    ["--mfw 0", /--mfw expects an integer/],
    ["--mfv 100", /Did you mean --mfw\?/],
    ["-o out.xyz", /names no format.* add --format\./],
    ["--mfw 1:9000:1 --skip 0:200:1", /the limit is 2,000,000/],
  ])("sweep %s prints one line and exits with 2", (flags, message) => {
    const { status, stdout, stderr } = runBurrows("sweep", corpusDirectory, ...flags.split(" "));
    expect([status, stdout, stderr.split("\n").length]).toEqual([2, "", 2]);
    expect(stderr).toMatch(message);
  });

  test("an unknown command, and a missing corpus", () => {
    expect(runBurrows("swep")).toMatchObject({ status: 2, stderr: expect.stringContaining("Did you mean sweep?") });
    expect(runBurrows("sweep")).toMatchObject({
      status: 2,
      stderr: "burrows: CORPUS is missing. Use: burrows sweep CORPUS\n",
    });
  });
});

describe("invalid input prints the cause and exits with 1", () => {
  test.each([
    ["a missing path", () => [join(createTempDirectory(), "nowhere")], /nowhere/],
    ["a directory with no texts", () => [createTempDirectory()], /no texts/],
    ["two texts", () => [createTempDirectory(toFiles(texts.slice(0, 2)))], /z-scores need at least 3/],
    ["segments longer than any text", () => [corpusDirectory, "--segment", 9999], /--segment/],
    ["skipping every word", () => [corpusDirectory, "--skip", 9999], /--skip/],
    [
      "a missing output directory",
      () => [corpusDirectory, "-o", join(createTempDirectory(), "no/d.csv")],
      /does not exist/,
    ],
  ])("%s", (_, createArgs, message) => {
    const { status, stdout, stderr } = runBurrows("distances", ...createArgs());
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr.trimEnd().split("\n").at(-1)).toMatch(message);
  });
});

test("every command that the overview lists has help with a sentence and examples", async () => {
  const names = [
    ...runBurrows("--help")
      .stdout.split("Commands:")[1]
      .split("\n\n")[0]
      .matchAll(/^ {2}(\w+(?: \w+)?) {2}/gm),
  ].map((match) => match[1]);
  expect(names).toEqual(expect.arrayContaining(["count", "distances", "cluster", "sweep", "demo"]));
  // Generated commands share their code, so two of them are enough to test the dispatch.
  const spawnedAnalyses = ["sweep", "reproduce-evert"];
  for (const name of names.map((name) => name.replace(" ", "-"))) {
    const isGenerated = isAnalysisName(name) && name !== "knn";
    const help =
      isGenerated && !spawnedAnalyses.includes(name)
        ? formatHelp(createAnalysisCommand(await loadAnalysis(name)).syntax)
        : runBurrows(...name.split("-"), "--help").stdout;
    expect(help, name).toMatch(/^Usage: burrows .+\n\n[A-Z].+\.\n[^]+Examples:\n {2}\S/);
  }
});

// util-linux's `script` provides a pseudoterminal.
test.runIf(process.platform === "linux" && !spawnSync("script", ["--version"]).error)(
  "a long stage shows a progress bar on a terminal",
  async () => {
    const flags = "--segment 12 --mfw 1:400:1 --measure minkowski:1.1,minkowski:1.2,minkowski:1.3 --threads 1";
    const commandLine = `exec "${process.execPath}" "${CLI_PATH}" sweep "${corpusDirectory}" ${flags}`;
    const child = spawn("script", ["--quiet", "--command", commandLine, "/dev/null"]);
    const exit = once(child, "exit");
    let output = "";
    child.stdout.on("data", (text) => {
      // Sends Ctrl-C when the first bar appears.
      if (!output.includes("%") && text.includes("%")) child.stdin.write("\x03");
      output += text;
    });
    await exit;
    expect(output).toMatch(/sweeping [█░]+ \d+%/);
  },
);

test("a reader that closes the pipe early is no error", () => {
  const commandLine = `set -o pipefail; "$0" "$1" distances "$2" --segment 50 | head -c 5`;
  expect(
    spawnSync("bash", ["-c", commandLine, process.execPath, CLI_PATH, corpusDirectory], { encoding: "utf8" }),
  ).toMatchObject({
    status: 0,
    stdout: "_text",
  });
});

test("the demo sweeps a real corpus, in which Cosine Delta finds most presidents", () => {
  const { stdout, stderr } = runBurrows("demo", "--format", "csv");
  expect(stderr).toMatch(/\d+ texts, \d+ authors/);
  expect(
    parseCsv(stdout).find((row) => row.measure === "cosine" && row.eval === "nn" && row.mfw === 2000).score,
  ).toBeGreaterThan(0.6);
});

test.each([
  ["succeeded", "burrows", 0],
  ["failed", "no-such", 2],
])("a command that %s exits although the user's module has left a timer running", (_, measure, status) => {
  const modulePath = join(
    createTempDirectory({ "mine.mjs": "setInterval(() => {}, 50); export const measures = {};" }),
    "mine.mjs",
  );
  const args = ["distances", join(PROJECT_ROOT, "dist/demo"), "--define", modulePath, "--measure", measure];
  expect(runBurrows(...args, { timeout: 30_000 }).status).toBe(status);
});

test("on an older Node, the error names the required version", () => {
  const directory = createTempDirectory({
    "old.cjs": 'Object.defineProperty(process.versions, "node", { value: "24.11.0" });',
  });
  const args = ["--require", join(directory, "old.cjs"), CLI_PATH, "measures"];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(status).toBe(1);
  expect(stderr).toContain("burrows needs Node 26 or later, and this is Node 24.11.0.");
});
