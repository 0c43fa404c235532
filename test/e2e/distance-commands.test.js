// What only the command does for the analyses of distances: flags, operands, output formats and exit statuses.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createTempDirectory, parseCsv, runBurrows } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";

const texts = generateTexts();
const writeCorpus = (corpus = texts) => createTempDirectory(toFiles(corpus));

describe("cluster", () => {
  test("writes CSV to a pipe, and Newick by extension", () => {
    const directory = writeCorpus();
    const rows = parseCsv(runBurrows("cluster", directory, "--method", "pam").stdout);
    expect(Object.keys(rows[0])).toEqual(["text", "author", "cluster", "silhouette", "medoid"]);
    expect(rows.every(({ author, medoid }) => medoid.startsWith(`${author}_`))).toBe(true);
    const treePath = join(createTempDirectory(), "tree.nwk");
    runBurrows("cluster", directory, "-o", treePath);
    const leafNames = readFileSync(treePath, "utf8").match(/\w+_\w+/g);
    expect(leafNames.sort()).toEqual(texts.map(({ name }) => name).sort());
  });

  test("gives the same clusters for the matrix that `distances` wrote as for the texts", () => {
    const directory = writeCorpus();
    const matrixPath = join(createTempDirectory(), "distances.csv");
    runBurrows("distances", directory, "-o", matrixPath);
    const { stdout } = runBurrows("cluster", matrixPath, "--precomputed");
    expect(parseCsv(stdout)).toHaveLength(12);
    expect(stdout).toBe(runBurrows("cluster", directory).stdout);
  });
});

test("consensus writes the nodes for Gephi with their metadata", () => {
  const directory = writeCorpus(["a_one", "a_two", "b_one"].map((name, index) => ({ ...texts[index], name })));
  const metadataPath = join(createTempDirectory({ "m.csv": "file,label,year\na_one,=1+1,1890\n" }), "m.csv");
  const { stdout } = runBurrows("consensus", directory, "--metadata", metadataPath, "--format", "nodes");
  expect(stdout).toContain("Id,Label,author,work,_label,year\n");
  expect(stdout).toContain("a_one,a_one,a,a_one,'=1+1,1890\n");
});

test("neighbours writes a row per neighbor, and says when there are fewer than were requested", () => {
  const { stdout, stderr } = runBurrows("neighbours", writeCorpus(), "-k", 50);
  expect(stderr).toContain("each text has 11 others");
  expect(stdout).toMatch(/^text,author,rank,neighbour,neighbour_author,distance\n/);
  const rows = parseCsv(stdout);
  expect(rows).toHaveLength(12 * 11);
  expect(rows.filter(({ rank }) => rank <= 2).every((row) => row.author === row.neighbour_author)).toBe(true);
});

test("project writes loadings of unit length", () => {
  const rows = parseCsv(runBurrows("project", writeCorpus(), "--mfw", 50, "--format", "loadings").stdout);
  expect(Math.hypot(...rows.map(({ PC2 }) => PC2))).toBeCloseTo(1, 12);
});

describe("sweep", () => {
  test("loads a custom transform from a module", () => {
    const source = "export const transforms = { sign: (z) => Number(z > 0) };";
    const modulePath = join(createTempDirectory({ "custom.mjs": source }), "custom.mjs");
    const flags = "--transform sign,binary --measure burrows --mfw 50 --eval gap".split(" ");
    const rows = parseCsv(runBurrows("sweep", writeCorpus(), "--define", modulePath, ...flags).stdout);
    expect(rows.map(({ transform }) => transform)).toEqual(["sign", "binary"]);
    expect(rows[0].score).toBeCloseTo(rows[1].score, 12);
  });

  test("reads paths as several corpora only if each has several authors", () => {
    const directories = [texts, generateTexts({ seed: 2 })].map((corpus) => writeCorpus(corpus));
    const runSweep = (...args) => runBurrows("sweep", ...args, "--mfw", 50, "--eval", "ward");
    expect(parseCsv(runSweep(...directories).stdout).map(({ corpus }) => corpus)).toEqual(
      directories.flatMap((directory) => [directory, directory, directory]),
    );
    expect(parseCsv(runSweep(...directories, "--leaderboard").stdout)[0]).toMatchObject({
      rank: 1,
      verdict: "leader",
      difference_low: 0,
    });

    const { stdout, stderr } = runSweep(directories[0]);
    expect(runSweep(...texts.map(({ name }) => join(directories[0], `${name}.txt`)))).toMatchObject({ stdout, stderr });
    const halves = [texts.slice(0, 6), texts.slice(6)].map((corpus) => writeCorpus(corpus));
    expect(runSweep(...halves, "--together", "--label", "name").stderr).toMatch(/^12 texts, 4 authors/);
  });
});

test.each([
  ["cluster -k 16", 2, "16 clusters, but there are only 12 texts"],
  ["explain --text nothing", 1, "--text nothing is not in the corpus"],
  ["project --method mds --format loadings", 2, "MDS has no loadings. Use --method pca"],
])("%s fails with status %i and no output", (commandLine, status, message) => {
  const [command, ...flags] = commandLine.split(" ");
  expect(runBurrows(command, writeCorpus(), ...flags)).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
