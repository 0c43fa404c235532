// The build and its products, outside the conditions of this checkout. package.test.js installs the package itself.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  globSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { distances, toSvg } from "../../src/api/index.ts";
import { createTempDirectory, createTempProject, PROJECT_ROOT } from "../support/run.js";
import { generateTexts } from "../support/synthetic.js";

function runNode(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout;
}

function copyFromProject(directory, ...paths) {
  for (const path of paths) cpSync(join(PROJECT_ROOT, path), join(directory, path), { recursive: true });
}

test("a bundle of the library uses workers beside the package, and the calling thread without it", async () => {
  const texts = generateTexts({ wordCount: 50 });
  const project = createTempProject({
    "app.mjs": `
      import { distances, Engine, toPdf, toPng, toSvg } from "burrows";
      let workerCount = 0;
      process.on("worker", () => workerCount++);
      const result = await distances(${JSON.stringify(texts)}, { engine: new Engine({ threads: 2, inlineBelowMs: 0 }) });
      const svg = await toSvg("distances", result);
      const png = await toPng("distances", result).then((bytes) => String.fromCharCode(...bytes.subarray(1, 4)), String);
      const pdf = await toPdf("distances", result).then((bytes) => String.fromCharCode(...bytes.subarray(1, 4)), String);
      console.log(JSON.stringify({ workerCount, rows: result.distances, svg, png, pdf }));`,
  });
  await build({ input: join(project, "app.mjs"), platform: "node", output: { file: join(project, "out/app.mjs") } });
  const result = await distances(texts);
  const expected = { rows: result.distances.map((row) => [...row]), svg: await toSvg("distances", result) };
  expect(JSON.parse(runNode(project, "out/app.mjs"))).toEqual({ ...expected, workerCount: 2, png: "PNG", pdf: "PDF" });

  const deployment = createTempDirectory({ "app.mjs": readFileSync(join(project, "out/app.mjs")) });
  expect(JSON.parse(runNode(deployment, "app.mjs"))).toEqual({
    ...expected,
    workerCount: 0,
    png: expect.stringContaining("Install burrows"),
    pdf: expect.stringContaining("Install burrows"),
  });
});

function createCacheKey(v8Version, source) {
  const parameters = "exports, require, module, __filename, __dirname";
  return Buffer.from(`/* ${v8Version} */ (function (${parameters}) {${source}\n}) // End of the cache key`);
}

test("the code cache is ignored if the source changed, even at equal length, or if V8's version differs", () => {
  const directory = createTempDirectory({ "texts/a_b.txt": "the river" });
  copyFromProject(directory, "dist/cli.cjs", "dist/kernels.wasm", "dist/program");
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(directory, "node_modules"));
  const readHeader = () => runNode(directory, "dist/cli.cjs", "count", "texts").split("\n")[0];
  const editedFiles = globSync(join(directory, "dist/program/*.cjs"))
    .map((path) => ({ path, source: readFileSync(path, "utf8") }))
    .filter(({ path, source }) => source.includes('"_tokens"') && existsSync(`${path}.v8`))
    .map(({ path, source }) => {
      const bytecode = readFileSync(`${path}.v8`).subarray(createCacheKey(process.versions.v8, source).length);
      return { path, bytecode, source: source.replaceAll('"_tokens"', '"_TOKENS"') };
    });
  for (const { path, source } of editedFiles) writeFileSync(path, source);
  expect(readHeader()).toContain("_TOKENS");

  /** Stores the old bytecode under a key with the edited source. */
  const rewriteCacheKeys = (v8Version) => {
    for (const { path, source, bytecode } of editedFiles)
      writeFileSync(`${path}.v8`, Buffer.concat([createCacheKey(v8Version, source), bytecode]));
  };
  // With a matching key the old bytecode runs, which shows that the cache is used and that V8 would not reject it.
  rewriteCacheKeys(process.versions.v8);
  expect(readHeader()).toContain("_tokens");
  rewriteCacheKeys(process.versions.v8.replace(/\d$/, (digit) => String((Number(digit) + 1) % 10)));
  expect(readHeader()).toContain("_TOKENS");
});

test("the build ignores stray files among its scripts", () => {
  const directory = createTempDirectory({
    "scripts/.DS_Store": "\0\0\0\x01Bud1",
    "scripts/build/.DS_Store": "\0\0\0\x01Bud1",
  });
  copyFromProject(directory, "scripts", "package.json", "dist/.built");
  for (const name of ["src", "node_modules"]) symlinkSync(join(PROJECT_ROOT, name), join(directory, name));
  // Every step is loaded, but only the fastest is out of date.
  const setStampTime = (name, time) => utimesSync(join(directory, "dist/.built", name), time / 1000, time / 1000);
  for (const name of readdirSync(join(directory, "dist/.built"))) setStampTime(name, Date.now() + 60_000);
  // The stamp of `program` is a source of `code-cache`.
  setStampTime("code-cache", Date.now() + 120_000);
  setStampTime("demo", 0);
  runNode(directory, "scripts/build.js");
  expect(readdirSync(join(directory, "dist/demo"))).toEqual(readdirSync(join(PROJECT_ROOT, "dist/demo")));
});
