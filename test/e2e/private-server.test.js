// The protocol of the Python and R packages, without either language.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { request } from "node:http";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { distances } from "burrows";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeClient } from "../../scripts/package/declarations.js";
import { ANALYSIS_NAMES, loadAnalysis } from "../../src/analyses/registry.ts";
import { decodeMessage, encodeMessage } from "../../src/private-server/job/message.ts";
import { createSuiteDirectory, PROJECT_ROOT } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";

const texts = generateTexts({ wordCount: 300 });
const corpusDirectory = createSuiteDirectory(toFiles(texts));

let child;
let socketPath;
beforeAll(async () => {
  const args = [join(PROJECT_ROOT, "dist/private-server.cjs"), "r"];
  child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit"] });
  [socketPath] = await once(createInterface(child.stdout), "line");
});
afterAll(() => child.kill());

/** Returns the last message of the response. */
async function callEngine(route, fields, headers = {}) {
  const clientRequest = request({ socketPath, method: "POST", path: `/v1/${route}`, headers });
  clientRequest.end(Buffer.concat(encodeMessage(fields).map((chunk) => Buffer.from(chunk))));
  let bytes = Buffer.concat(await (await once(clientRequest, "response"))[0].toArray());
  while (bytes.indexOf('{"progress"') === 0) bytes = bytes.subarray(bytes.indexOf("\n") + 1);
  return { ...decodeMessage(bytes), bytes };
}

test("a message keeps its arrays, and has a repeated matrix once", () => {
  const matrix = [Float64Array.of(1, NaN), Float64Array.of(-0, 1e300)];
  const fields = {
    bytes: Uint8Array.of(1, 2, 3),
    matrix,
    nested: [{ matrix, ragged: [matrix[0], Int32Array.of(-1)] }],
  };
  const [line, ...chunks] = encodeMessage(fields);
  expect(JSON.parse(line).byteLength).toBe(8 + 32 + 8);
  expect(decodeMessage(Buffer.concat([Buffer.from(line), ...chunks]))).toEqual(fields);
});

test("a relative path, decoded texts and a sparse matrix give the library's distances", async () => {
  const expected = (await distances(texts, { keepCase: true })).distances;
  const headers = { "burrows-directory": encodeURIComponent(dirname(corpusDirectory)) };
  const { result, table, notices } = await callEngine(
    "distances",
    { corpus: basename(corpusDirectory), keep_case: true, mfw: null },
    headers,
  );
  expect([result.distances, table.columns[1]]).toEqual([expected, expected]);
  expect(notices.map(({ isRoutine }) => isRoutine)).toEqual([true, true]);

  const corpus = texts.map(({ name, text }) => ({ name, text: Buffer.from(text), isDecoded: true }));
  expect((await callEngine("distances", { corpus })).result.distances).toEqual(expected);

  const matrix = { shape: [3, 2], data: [1, 2, 3, 4], indices: [0, 0, 1, 1], indptr: [0, 1, 3, 4] };
  const denseTable = { texts: ["1", "2", "3"].map((name) => ({ name })), features: ["1", "2"] };
  expect((await callEngine("distances", { corpus: { matrix } })).result.distances).toEqual(
    (
      await distances({
        ...denseTable,
        counts: [
          [1, 0],
          [2, 3],
          [0, 4],
        ],
      })
    ).distances,
  );
});

test("a response can be sent back to be rendered", async () => {
  const { bytes: response } = await callEngine("cluster", { corpus: corpusDirectory });
  const { file } = await callEngine("render", { analysis: "cluster", response, format: "nwk" });
  expect(String(Buffer.from(file))).toContain(texts[0].name);
});

test("an error spells its option as the language does", async () => {
  expect(await callEngine("count", { corpus: corpusDirectory, keep_case: 1 })).toMatchObject({
    error: expect.stringContaining("`keep_case` expects"),
    type: "UsageError",
    code: "INVALID_OPTION",
    option: "keep_case",
  });
});

test.each(["python", "r"])("the description for %s has every option of every analysis", async (language) => {
  const { functions } = await describeClient(language);
  for (const name of ANALYSIS_NAMES) {
    const keywords = functions.find(({ route }) => route === name).options.map((option) => option.name);
    const expectedKeys = [...Object.keys((await loadAnalysis(name)).options), "threads"];
    expect(keywords.map((keyword) => keyword.replaceAll("_", ""))).toEqual(
      expectedKeys.map((key) => key.toLowerCase()),
    );
  }
});

test.skipIf(process.platform === "win32")(
  "the socket is private, and is removed once standard input closes",
  async () => {
    expect(statSync(dirname(socketPath)).mode & 0o777).toBe(0o700);
    child.stdin.end();
    await once(child, "exit");
    expect(existsSync(dirname(socketPath))).toBe(false);
  },
);
