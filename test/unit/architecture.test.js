// The rules of docs/architecture.md that the linter cannot check.
import { globSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { ANALYSIS_NAMES } from "../../src/analyses/registry.ts";
import { loadTask } from "../../src/worker/tasks.ts";
import { PROJECT_ROOT } from "../support/run.js";

const listFiles = (pattern) => globSync(pattern, { cwd: PROJECT_ROOT });
const readSource = (file) => readFileSync(join(PROJECT_ROOT, file), "utf8");

/** Returns the directories that each directory imports from. */
function buildDirectoryGraph(files) {
  const graph = new Map();
  for (const file of files) {
    const targets = graph.getOrInsert(dirname(file), new Set());
    for (const [, specifier] of readSource(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g))
      targets.add(dirname(join(dirname(file), specifier)));
    targets.delete(dirname(file));
  }
  return graph;
}

function findCycles(graph) {
  const cycles = [];
  const visited = new Set();
  const visitDirectory = (directory, path) => {
    if (path.includes(directory)) return cycles.push([...path.slice(path.indexOf(directory)), directory].join(" → "));
    if (visited.has(directory)) return;
    visited.add(directory);
    for (const target of graph.get(directory) ?? []) visitDirectory(target, [...path, directory]);
  };
  for (const directory of graph.keys()) visitDirectory(directory, []);
  return cycles;
}

test.each(["src", "assembly"])("no directories in %s import each other", (tree) => {
  expect(findCycles(buildDirectoryGraph(listFiles(`${tree}/**/*.ts`)))).toEqual([]);
});

test("every directory of an analysis is in the registry", () => {
  const names = listFiles("src/analyses/*/index.ts").map((file) => basename(dirname(file)));
  expect(names.toSorted()).toEqual(ANALYSIS_NAMES.toSorted());
});

test("a worker finds every task", async () => {
  for (const file of listFiles("src/**/*.task.ts")) {
    const { default: task } = await import(join(PROJECT_ROOT, file));
    expect(await loadTask(task.name), file).toBe(task);
  }
});

test("messages outside the command line and the server do not spell options as flags", () => {
  const flagLines = listFiles("src/**/*.ts")
    .filter((file) => !/^src.(cli|server|platform)/.test(file))
    .flatMap((file) =>
      readSource(file)
        .split("\n")
        .map((line) => `${file}: ${line.trim()}`),
    )
    .filter((line) => /["`' (]--[a-z]/.test(line) && !/burrows [a-z]+ |var\(--|: (\/\/|\/?\*)/.test(line));
  expect(flagLines).toEqual([]);
});

test("the library bundles for a browser without any module of Node", async () => {
  const warnings = [];
  const { output } = await build({
    input: ["index", "arrays"].map((name) => join(PROJECT_ROOT, `src/api/${name}.ts`)),
    platform: "browser",
    write: false,
    onLog: (_level, { code, message }) => code === "UNRESOLVED_IMPORT" && warnings.push(message),
  });
  const moduleIds = output.flatMap((chunk) => chunk.moduleIds ?? []);
  expect(warnings).toEqual([]);
  expect(moduleIds.filter((id) => /platform.node|^node:/.test(id))).toEqual([]);
  expect(moduleIds.filter((id) => /src.analyses.[^/\\]+.index\.ts$/.test(id))).toHaveLength(ANALYSIS_NAMES.length);
});
