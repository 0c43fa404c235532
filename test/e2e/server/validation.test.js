import { existsSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ANALYSIS_NAMES, loadAnalysis } from "../../../src/analyses/registry.ts";
import { resolveOptions } from "../../../src/options/options.ts";
import { createAccessGuards } from "../../../src/server/access.ts";
import { formatMentionsAsJson } from "../../../src/server/protocol/http-error.ts";
import { serverOptions } from "../../../src/server/protocol/settings.ts";
import { runBurrows, createTempDirectory } from "../../support/run.js";
import { toFiles, generateTexts } from "../../support/synthetic.js";
import { startServer } from "./support.js";

const texts = generateTexts({ wordCount: 300 });
let server;
beforeAll(async () => {
  server = await startServer([
    "--max-body",
    2,
    "--max-job",
    50,
    "--max-uploads",
    1,
    "--allow-host",
    "lab.test",
    "--allow-origin",
    "https://app.test/",
  ]);
});
afterAll(() => server.stop());

test.each(
  [
    ["/v1/count", "{", 400, "not JSON", "INVALID_INPUT", null],
    ["/v1/count", Buffer.from('{"a":"\xe9"}', "latin1"), 400, "UTF-8"],
    ["/v1/count", "[]", 400, "a JSON object"],
    ["/v1/count", {}, 400, "needs corpus, texts, table or matrix"],
    ["/v1/count", { texts: [] }, 400, "texts is invalid"],
    ["/v1/count", { texts: [{ name: "a", text: 7 }] }, 400, "texts[0].text is invalid"],
    ["/v1/count", { texts, matrix: [[1]] }, 400, "the same input"],
    ["/v1/count", { texts, mfw: 0 }, 400, "`mfw` expects", "INVALID_OPTION", "mfw"],
    ["/v1/count", { texts, output: "x.csv" }, 400, 'no option "output"', "UNKNOWN_OPTION", "output"],
    ["/v1/count?format=gif", { texts }, 400, "`format` expects", "INVALID_OPTION", "format"],
    ["/v1/count?mfw=1&mfw=2", { texts }, 400, "twice", "INVALID_OPTION", "mfw"],
    ["/v1/count?format=svg&figure=pie", { texts }, 400, "`figure` expects", "INVALID_OPTION", "figure"],
    [
      "/v1/distances",
      {
        matrix: [
          [1, 2],
          [3, null],
        ],
      },
      400,
      "matrix[1][1] is invalid",
    ],
    ["/v1/distances", { matrix: [[1, 2], [3], [4, 5]] }, 422, "1 value"],
    ["/v1/distances", { texts: texts.slice(0, 2) }, 422, "at least 3"],
    ["/v1/distances", Buffer.from("\x93NUMPY\x01\x00", "latin1"), 422, "truncated"],
    ["/v1/distances", { texts, segment: 1 }, 422, "--max-job is 50 MB", "OUT_OF_MEMORY"],
    ["/v1/count", " ".repeat(2_000_001), 413, "--max-body", "LIMIT_EXCEEDED", null],
    [
      "/v1/corpora",
      { texts: [{ name: "a", text: "a ".repeat(400_000) }] },
      413,
      "--max-uploads",
      "LIMIT_EXCEEDED",
      null,
    ],
    ["/v1/count", { corpus: "nobody" }, 404, "No upload", "NOT_FOUND", null],
    ["/v1/constructor", {}, 404, "no route at", "NOT_FOUND", null],
    ["/v1/count", undefined, 405, "takes POST", "METHOD_NOT_ALLOWED", null],
  ].map(([path, body, status, message, code, option]) => ({ path, body, status, message, code, option })),
)("$path is rejected with $status: $message", async ({ path, body, status, message, code, option }) => {
  const response = await server.send(path, body);
  expect(response).toMatchObject({
    status,
    json: { error: expect.stringContaining(message), ...(code && { code }), ...(option !== undefined && { option }) },
  });
  expect(Object.keys(response.json)).toEqual(["error", "code", "option"]);
});

test("an error names an option and its value as a JSON request spells them", () => {
  expect(formatMentionsAsJson('Add `keepCase`, or use `label: "folder"`.')).toBe(
    'Add `keepCase`, or use `"label": "folder"`.',
  );
});

test("a body without a length has the same limit, and one of an unsupported type or encoding is rejected", async () => {
  expect(
    (await server.send("/v1/count", " ".repeat(3e6), { headers: { "transfer-encoding": "chunked" } })).status,
  ).toBe(413);
  expect((await server.send("/v1/count", "x", { headers: { "content-type": "image/gif" } })).status).toBe(415);
  expect((await server.send("/v1/count", "x", { headers: { "content-encoding": "gzip" } })).status).toBe(415);
});

test("uploads stay within their budget, and the least recently used is evicted first", async () => {
  const uploadCorpus = async () =>
    (await server.send("/v1/corpora", { texts: [{ name: "a", text: "a ".repeat(100_000) }] })).json.id;
  const [first, second] = [await uploadCorpus(), await uploadCorpus()];
  await server.send("/v1/count", { corpus: first });
  const third = await uploadCorpus();
  expect((await server.send("/v1/corpora")).json.map(({ id }) => id)).toEqual([first, third]);
  expect((await server.send("/v1/count", { corpus: second })).status).toBe(404);
  expect((await server.send(`/v1/corpora/${first}`, undefined, { method: "DELETE" })).status).toBe(200);
  expect((await server.send("/v1/count", { corpus: first })).status).toBe(404);
});

test("no input and no option of any analysis opens a path or loads a module", async () => {
  const spyScript = `
    const fs = require("node:fs");
    for (const name of ["statSync", "openSync", "readFileSync", "readdirSync"]) {
      const original = fs[name];
      fs[name] = (path, ...rest) => (/private/.test(path) && fs.writeSync(2, "touched " + path + "\\n"), original(path, ...rest));
    }`;
  const directory = createTempDirectory({
    "spy.cjs": spyScript,
    "private.mjs": 'import { writeFileSync } from "node:fs"; writeFileSync(new URL("loaded", import.meta.url), "");',
    ...toFiles(texts.map((text) => ({ ...text, name: `private/${text.name}` }))),
  });
  const spyFlags = ["--require", join(directory, "spy.cjs")];
  const env = { ...process.env, NODE_OPTIONS: spyFlags.join(" ") };
  expect(runBurrows("count", join(directory, "private"), { env }).stderr).toContain("touched");
  const spiedServer = await startServer(["--threads", 1], { nodeFlags: spyFlags });
  onTestFinished(spiedServer.stop);

  const path = join(directory, "private.mjs");
  const testedOptions = new Set();
  const smallCorpus = generateTexts({ authorCount: 2, textsPerAuthor: 2, wordCount: 20 });
  for (const name of ANALYSIS_NAMES) {
    const { inputs, options } = await loadAnalysis(name);
    const fields = inputs.map((input) => input.name);
    const validFields = Object.fromEntries(fields.map((field) => [field, smallCorpus]));
    for (const field of fields) {
      for (const value of [
        join(directory, "private"),
        [path],
        [[path]],
        { path },
        { kind: "index", path },
        [{ name: "a", path }],
      ])
        expect([400, 404], `${name} ${field}`).toContain(
          (await spiedServer.send(`/v1/${name}`, { ...validFields, [field]: value })).status,
        );
    }
    for (const [key, option] of Object.entries(options)) {
      if (testedOptions.size === testedOptions.add(option).size) continue;
      for (const value of [path, [path]])
        expect(
          (await spiedServer.send(`/v1/${name}`, { ...validFields, [key]: value })).status,
          `${name} ${key}`,
        ).toBeLessThan(500);
    }
  }
  expect(spiedServer.getStderr()).toBe("");
  expect(existsSync(join(directory, "loaded"))).toBe(false);
});

describe("access", () => {
  const getStatus = async (headers) => (await server.send("/health", undefined, { headers })).status;

  test("Host must be a name of the server", async () => {
    for (const host of ["localhost:9", "127.0.0.1", "[::1]:80", "LAB.test"])
      expect(await getStatus({ host }), host).toBe(200);
    for (const host of ["other.test", "127.0.0.1.other.test", "localhost@other.test"])
      expect(await getStatus({ host }), host).toBe(403);
  });

  test("Origin must be the server's own, or allowed", async () => {
    for (const origin of ["https://other.test", "null", "http://127.0.0.1:1"])
      expect(await getStatus({ origin }), origin).toBe(403);
    expect(await getStatus({ origin: server.url })).toBe(200);
    const { status, headers } = await server.send("/v1/count", undefined, {
      method: "OPTIONS",
      headers: { origin: "https://app.test" },
    });
    expect([status, headers["access-control-allow-origin"]]).toEqual([204, "https://app.test"]);
  });

  test("any address but loopback needs a token", async () => {
    const createGuards = (options) => createAccessGuards(resolveOptions(serverOptions, options));
    for (const host of ["0.0.0.0", "::", "lab.test", "127.lab.test"])
      expect(() => createGuards({ host })).toThrow("needs a token");
    const app = new Hono()
      .use(...createGuards({ host: "0.0.0.0", token: "secret" }))
      .get("/", (context) => context.text("allowed"))
      .onError(({ message }, context) => context.text(message));
    const getOutcome = async (host) =>
      (await app.request("/", { headers: { host, authorization: "Bearer secret" } })).text();
    expect(await getOutcome("192.0.2.7:8642")).toBe("allowed");
    expect(await getOutcome("other.test")).toContain("--allow-host");
  });

  test("a token, once set, is required for every request", async () => {
    const tokenServer = await startServer(["--threads", 1], { env: { ...process.env, BURROWS_TOKEN: "secret" } });
    onTestFinished(tokenServer.stop);
    const getStatusWithToken = async (authorization) =>
      (await tokenServer.send("/openapi.json", undefined, { headers: { authorization } })).status;
    expect(await Promise.all(["", "Bearer secre", "secret", "Bearer secret"].map(getStatusWithToken))).toEqual([
      401, 401, 401, 200,
    ]);
  });

  test("the error for a port in use names it", () => {
    const { port } = new URL(server.url);
    expect(runBurrows("serve", "--port", port)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`port ${port} of 127.0.0.1: it is in use. Choose another --port or --host.`),
    });
  });
});
