// Reads corpora, and generates inputs in the scratch directory.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expandPath, runBurrows } from "./commands.js";

/** The `--segment` length that divides the English novels into approximately this many texts. */
export const SEGMENT_LENGTHS = { 200: 50_000, "2,000": 5800, "20,000": 585 };

/** Returns `{ name, text }` for each file of `corpus`, in sorted order. `name` lacks the extension. */
export function readTexts({ corpora }, corpus) {
  const directory = join(corpora, corpus);
  return readdirSync(directory)
    .sort()
    .map((fileName) => ({ name: basename(fileName, ".txt"), text: readFileSync(join(directory, fileName), "utf8") }));
}

export const removeByteOrderMark = (text) => text.replace("\uFEFF", "");

/** Calls `write(tempPath)` unless the input exists. The rename keeps an interrupted run from leaving a partial input. */
export async function ensureInput(context, pathTemplate, write) {
  const path = expandPath(context, pathTemplate);
  if (existsSync(path)) return;
  const tempPath = join(dirname(path), `temp-${basename(path)}`);
  rmSync(tempPath, { recursive: true, force: true });
  await write(tempPath);
  renameSync(tempPath, path);
}

/** Creates a directory from the `[fileName, content]` pairs of `generateFiles()`. A repeated name appends to its file. */
export function ensureCorpus(context, pathTemplate, generateFiles) {
  return ensureInput(context, pathTemplate, (directory) => {
    mkdirSync(directory);
    for (const [fileName, content] of generateFiles()) appendFileSync(join(directory, fileName), content);
  });
}

/** Returns the path of the table that `burrows count` writes for `corpus` and `flags`, and a `prepare` that creates it. */
export function defineCountTable(corpus, flags, extension = "npy") {
  const tablePath = `$SCRATCH/${`${corpus} ${flags}`.replace(/\W+/g, "-")}.${extension}`;
  const args = ["count", `$CORPORA/${corpus}`, ...flags.split(" ")];
  const prepare = (context) => ensureInput(context, tablePath, (path) => runBurrows(context, [...args, "-o", path]));
  return { tablePath, prepare };
}
