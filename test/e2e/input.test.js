// The parts of reading a corpus that depend on the process: standard streams, file descriptors and output paths.
import { spawnSync } from "node:child_process";
import { closeSync, linkSync, openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { createPdf, createZip } from "../support/file-formats.js";
import { CLI_PATH, createTempDirectory, parseCsv, runBurrows } from "../support/run.js";

const FILES = { "ann_one.txt": "The cat and the dog.", "bob_two.txt": "A dog, the dog" };
const COUNTS_CSV = "_text,_author,_tokens,dog,the,a,and,cat\nann_one,ann,5,1,2,0,1,1\nbob_two,bob,4,2,1,1,0,0\n";

test("count writes a row per text and a column per word, and reports what it read", () => {
  expect(runBurrows("count", createTempDirectory(FILES))).toMatchObject({
    status: 0,
    stdout: COUNTS_CSV,
    stderr: "2 texts, 2 authors (from file names), 9 words, 2 works\nUsing 5 features.\n",
  });
});

test.each(["csv", "json", "burrows"])("counts in the format %s are read from standard input", (format) => {
  const { stdout } = runBurrows("count", createTempDirectory(FILES), "--format", format, { encoding: "buffer" });
  expect(runBurrows("count", "-", { input: stdout }).stdout).toBe(COUNTS_CSV);
});

test.each([
  ["a directory", ["."]],
  ["a list of files", ["a_x.txt", "b_x.txt", "log.txt", "out.txt"]],
])("the files that receive the command's output are not texts of %s", (_, operands) => {
  const cwd = createTempDirectory({
    "a_x.txt": "one two",
    "b_x.txt": "two",
    "out.txt": "earlier",
    "log.txt": "said so",
  });
  const descriptors = ["out.txt", "log.txt"].map((file) => openSync(join(cwd, file), "a"));
  runBurrows("count", ...operands, "--mfw", 2, { cwd, stdio: ["ignore", ...descriptors] });
  for (const descriptor of descriptors) closeSync(descriptor);
  expect(readFileSync(join(cwd, "out.txt"), "utf8")).toBe(
    "earlier_text,_author,_tokens,two,one\na_x,a,2,1,1\nb_x,b,1,1,0\n",
  );
  expect(readFileSync(join(cwd, "log.txt"), "utf8")).toContain("Not read as texts: log.txt and out.txt.\n2 texts");
});

test("one error lists every unreadable file with its reason, and there is no result", () => {
  const flippedZip = createZip({ "x.txt": "some words" }, { level: 0 });
  flippedZip[36] ^= 1;
  const cases = {
    "binary.txt": [Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"), "binary.txt: it is binary"],
    "tags.xml": ["<TEI>\n<p>\n</q></TEI>", "tags.xml: line 3 is not well-formed XML"],
    "short.xml": ["<TEI>\n<p>word", "short.xml: line 2 is not well-formed XML"],
    "short.txt.gz": [gzipSync("some words").subarray(0, 15), "short.txt.gz: it is corrupt"],
    "short.zip": [createZip({ "x.txt": "word" }).subarray(0, 50), "short.zip: its zip data are corrupt"],
    "flipped.zip": [flippedZip, "flipped/x.txt: its zip data are corrupt"],
    "fake.docx": ["word", "fake.docx: its zip data are corrupt"],
    "fake.pdf": ["%PDF-1.4 word", "fake.pdf: it is corrupt"],
    "scan.pdf": [createPdf([[]]), "scan.pdf: it has no text layer"],
    "old.txt": ["{\\rtf1 word}", "old.txt: its format is not supported"],
    "rows.jsonl": ['{"text":"a"}\n{"text"', "rows.jsonl: line 2 is not a JSON object"],
    "short.conllu": ["1\tword\n", "short.conllu: line 1 is not CoNLL-U"],
  };
  const directory = createTempDirectory({
    "valid.txt": "word",
    ...Object.fromEntries(Object.entries(cases).map(([name, [content]]) => [name, content])),
  });
  symlinkSync("nowhere", join(directory, "link.txt"));
  const { status, stdout, stderr } = runBurrows("count", directory);
  expect([status, stdout]).toEqual([1, ""]);
  for (const [, reason] of [...Object.values(cases), [null, "link.txt: it is a broken symbolic link"]])
    expect(stderr).toContain(reason);
  expect(stderr.trim().split("\n")).toHaveLength(Object.keys(cases).length + 2);
});

test("a corpus may have many more files than the limit on open files", () => {
  const directory = createTempDirectory({ "a_0.txt": "one two", "b_0.txt": "one three" });
  for (let index = 1; index < 1000; index++)
    for (const author of "ab") linkSync(join(directory, `${author}_0.txt`), join(directory, `${author}_${index}.txt`));
  const command = [process.execPath, CLI_PATH, "count", directory, "--threads", "2"];
  const script = 'ulimit -n 128 && exec "$@" >/dev/null';
  expect(spawnSync("sh", ["-c", script, "sh", ...command], { encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("2,000 texts, 2 authors (from file names), 4,000 words"),
  });
});

test("--encoding applies to metadata and word lists, and a file that a flag names is not a text", () => {
  const encodeLegacy = (text) => iconv.encode(text, "cp866");
  const cwd = createTempDirectory({
    "c/a.txt": "да нет",
    "c/m.txt": encodeLegacy("file;author\na;Чехов\n"),
    "w.txt": encodeLegacy("нет\n"),
  });
  const { stdout } = runBurrows("count", "c", "--metadata", "c/m.txt", "--words", "w.txt", "--encoding", "cp866", {
    cwd,
  });
  expect(stdout).toBe("_text,_author,_tokens,нет\na,Чехов,2,1\n");
});

describe("-o", () => {
  test("does not overwrite a file that a flag names, or a directory", () => {
    const metadata = "file,author\na_x,Ann\n";
    const cwd = createTempDirectory({ "c/a_x.txt": "one", "m.csv": metadata });
    const writeTo = (path) => runBurrows("count", "c", "--metadata", "m.csv", "--format", "csv", "-o", path, { cwd });
    expect(writeTo("m.csv")).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("would overwrite an input"),
    });
    expect(readFileSync(join(cwd, "m.csv"), "utf8")).toBe(metadata);
    expect(writeTo("c")).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("it is a directory") });
  });

  test("does not overwrite an index that is being read", () => {
    const cwd = createTempDirectory(FILES);
    expect(runBurrows("count", ".", "--mfw", 10, "-o", "a.burrows", { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("An index contains every feature. Pass --mfw to"),
    });
    expect(runBurrows("count", "a.burrows", "-o", "a.burrows", { cwd })).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("would overwrite an input"),
    });
  });

  test("replaces an earlier result among the texts, which is not read as a text", () => {
    const cwd = createTempDirectory(FILES);
    writeFileSync(join(cwd, "counts.csv"), COUNTS_CSV.replace("dog", "earlier"));
    expect(runBurrows("count", ".", "-o", "counts.csv", { cwd }).status).toBe(0);
    expect(parseCsv(readFileSync(join(cwd, "counts.csv"), "utf8"))).toEqual(parseCsv(COUNTS_CSV));
  });

  test("does not save a summary, which a later run would read as a text, among the texts", () => {
    const cwd = createTempDirectory({ "c/a_x.txt": "one", "c/b_x.txt": "two" });
    const saveSummary = (path) => runBurrows("inspect", "c", "--format", "table", "-o", path, { cwd });
    expect(saveSummary("c/summary.txt")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("among the texts in c"),
    });
    expect([saveSummary("summary.txt").status, readdirSync(join(cwd, "c")).length]).toEqual([0, 2]);
  });
});

test.each([
  ["c/summary.txt", "table", 2],
  ["c/sub/summary.txt", "table", 2],
  ["c/README.txt", "table", 0],
  ["summary.txt", "table", 0],
  ["c/summary.txt", "csv", 0],
])("standard output redirected to %s as %s gives status %i", (path, format, expectedStatus) => {
  const cwd = createTempDirectory({ "c/a_x.txt": "one", "c/sub/b_x.txt": "two" });
  const descriptor = openSync(join(cwd, path), "w");
  const stdio = ["ignore", descriptor, "pipe"];
  const { status, stderr } = runBurrows("inspect", "c", "--label", "name", "--format", format, { cwd, stdio });
  closeSync(descriptor);
  expect([status, stderr.includes("among the texts in c")]).toEqual([expectedStatus, expectedStatus === 2]);
});
