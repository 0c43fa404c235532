import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "@uwdata/flechette";
import { expect, test } from "vitest";
import { loadAnalysis } from "../../../src/analyses/registry.ts";
import { loadEncoders } from "../../../src/analyses/shared/output/encoders.ts";
import { cluster, count, distances, InputError, neighbours, sweep } from "../../../src/api/index.ts";
import { captureBytes, createSuiteDirectory, createTempDirectory, parseCsv, runBurrows } from "../../support/run.js";
import { generateTexts, toFiles } from "../../support/synthetic.js";

const corpusDirectory = createSuiteDirectory(toFiles(generateTexts()));
const outputCache = new Map();

/** Returns what `command` writes to a pipe for the corpus. Each output is computed once. */
function getOutput(command, format) {
  return outputCache.getOrInsertComputed(`${command} ${format}`, () =>
    captureBytes(command, corpusDirectory, "--format", format),
  );
}

async function encodeResult(name, result, format) {
  const chunks = await (await loadEncoders(await loadAnalysis(name))).get(format).encode(result);
  return Buffer.concat([...chunks].map((chunk) => Buffer.from(chunk)));
}

const writeTempFile = (name, content) => join(createTempDirectory({ [name]: content }), name);

test.each(Object.entries({ count, distances, neighbours, sweep }))(
  "Arrow has the CSV's columns for %s",
  async (name, runAnalysis) => {
    const result = await runAnalysis(corpusDirectory);
    const expected = parseCsv(String(await encodeResult(name, result, "csv")));
    for (const format of ["arrow", "arrow-stream"])
      expect(tableFromIPC(await encodeResult(name, result, format)).toArray()).toEqual(expected);
  },
);

test.each(["csv", "arrow", "arrow-stream", "npy"])("a table goes through a pipe as %s", async (format) => {
  const { stdout } = runBurrows("distances", "-", "--mfw", 50, "--format", "json", {
    input: getOutput("count", format),
  });
  const expected = await distances(corpusDirectory, { mfw: 50 });
  expect(JSON.parse(stdout).distances).toEqual(expected.distances.map((row) => [...row]));
});

test.each(["arrow", "npy"])("a table and a distance matrix read the same from a .%s file as from a pipe", (format) => {
  for (const [command, ...args] of [
    ["count", "distances"],
    ["distances", "cluster", "--precomputed"],
  ]) {
    const input = getOutput(command, format);
    expect(runBurrows(...args, writeTempFile(`t.${format}`, input))).toMatchObject({
      status: 0,
      stdout: runBurrows(...args, "-", { input }).stdout,
    });
  }
});

test.each(["csv", "arrow", "npy"])("a distance matrix in %s has the same clustering as its texts", async (format) => {
  const input = getOutput("distances", format);
  const { stdout } = runBurrows("cluster", "-", "--precomputed", "--format", "json", { input });
  expect(JSON.parse(stdout).merges).toEqual((await cluster(corpusDirectory)).merges);
});

test.each([
  ["_text,a,b,c\na,0,1,2\nb,1,0,3\nc,2,4,0\n", "must be symmetric"],
  ["_text,b,a,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", "another order"],
  ["_text,x,y\na,0,1\nb,1,0\nc,2,3\n", "must be square"],
])("an invalid distance matrix is rejected: %j", async (content, message) => {
  const result = cluster(writeTempFile("matrix.csv", content), { precomputed: true });
  await expect(result).rejects.toThrow(InputError);
  await expect(result).rejects.toThrow(message);
});

test.each(["npy", "arrow", "arrows"])("the error for a truncated .%s file names it", async (extension) => {
  const path = join(createTempDirectory(), `complete.${extension}`);
  runBurrows("count", corpusDirectory, "-o", path);
  const bytes = readFileSync(path);
  for (const length of [40, bytes.length - 3000, bytes.length - 2004]) {
    const result = distances(writeTempFile(`partial.${extension}`, bytes.subarray(0, length)));
    await expect(result, `${length} bytes`).rejects.toThrow(InputError);
    await expect(result, `${length} bytes`).rejects.toThrow(/^.*partial\.\w+:? .*truncated.*$/);
  }
});

// Written by Polars's write_ipc, with CompatLevel.oldest(). Its LZ4 blocks have checksums, and it compresses empty buffers.
test.each(["lz4", "zstd"])("reads Arrow that Polars compressed with %s", (codec) => {
  const { stdout } = runBurrows("count", join(import.meta.dirname, "../../fixtures", `polars-${codec}.arrow`));
  expect(stdout).toBe("_text,_author,_tokens,b,a\na_x,,3,2,1\nb_y,,5,3,2\n");
});
