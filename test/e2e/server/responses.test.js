import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sweep } from "burrows";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ANALYSIS_NAMES, loadAnalysis } from "../../../src/analyses/registry.ts";
import { omitProvenance } from "../../support/results.js";
import { captureBytes, createSuiteDirectory, createTempDirectory, runBurrows } from "../../support/run.js";
import { toFiles, generateTexts } from "../../support/synthetic.js";
import { startServer } from "./support.js";

const texts = generateTexts();
const unknown = generateTexts({ textsPerAuthor: 1, wordCount: 1000 }).map(({ text }, index) => ({
  name: `q${index}`,
  text,
}));
const [corpusDirectory, unknownDirectory] = [texts, unknown].map((corpus) => createSuiteDirectory(toFiles(corpus)));
let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());

const withContentType = (type) => ({ headers: { "content-type": type } });

test("the first line of output is a URL on 127.0.0.1", () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:[1-9]\d*$/);
});

test.each([
  ["count", { mfw: 30, keepCase: true }, ["--mfw", 30, "--keep-case"]],
  ["distances", { measure: "burrows", segment: 500 }, ["--measure", "burrows", "--segment", 500]],
  ["neighbours", { k: 2, culling: 50 }, ["-k", 2, "--culling", 50]],
  ["cluster", { features: "chars:2" }, ["--features", "chars:2"]],
  ["project", { mfw: 50 }, ["--mfw", 50]],
  ["sweep", { mfw: [20, 80], measure: ["cosine"] }, ["--mfw", "20,80", "--measure", "cosine"]],
])("%s returns the command's result, from texts and from an upload", async (name, options, flags) => {
  const expected = omitProvenance(JSON.parse(runBurrows(name, corpusDirectory, ...flags, "--format", "json").stdout));
  expect((await server.send(`/v1/${name}`, { texts, ...options })).json).toEqual(expected);
  const { id } = (await server.send("/v1/corpora", { texts })).json;
  await server.send("/v1/count", { corpus: id, segment: 700 });
  for (const _ of ["cache miss", "cache hit"])
    expect((await server.send(`/v1/${name}`, { corpus: id, ...options })).json).toEqual(expected);
});

test("a table in any format gives the distances of its texts", async () => {
  const expected = captureBytes("distances", corpusDirectory, "--mfw", 100, "--format", "npy");
  const requestBytes = async (body, options) =>
    (await server.send("/v1/distances?mfw=100&format=npy", body, options)).bytes;
  expect(await requestBytes({ table: (await server.send("/v1/count", { texts })).json })).toEqual(expected);
  expect(await requestBytes(captureBytes("count", corpusDirectory), withContentType("text/csv"))).toEqual(expected);
  for (const format of ["arrow", "arrow-stream", "npy", "burrows"])
    expect(await requestBytes(captureBytes("count", corpusDirectory, "--format", format)), format).toEqual(expected);
});

test("a table of several blocks keeps the totals of each", async () => {
  const table = (await server.send("/v1/count", { texts, features: "words+chars:2" })).json;
  const requestBytes = async (input) => (await server.send("/v1/distances?mfw=50&format=npy", input)).bytes;
  expect(await requestBytes({ table })).toEqual(await requestBytes({ texts, features: "words+chars:2" }));
});

test("sweep takes several corpora, as texts, ids or tables", async () => {
  const secondCorpus = generateTexts({ seed: 2, style: 0.2 });
  const expected = JSON.parse(JSON.stringify(omitProvenance(await sweep([texts, secondCorpus], { mfw: [20, 50] }))));
  const { id } = (await server.send("/v1/corpora", { texts })).json;
  const table = (await server.send("/v1/count", { texts })).json;
  for (const firstCorpus of [texts, id, table])
    expect((await server.send("/v1/sweep", { corpus: [firstCorpus, secondCorpus], mfw: [20, 50] })).json).toEqual(
      expected,
    );
});

test("a clustering's figure of distances equals the command's", async () => {
  const { bytes } = await server.send("/v1/cluster?format=svg&figure=pairs", { texts });
  expect(bytes).toEqual(captureBytes("cluster", corpusDirectory, "--format", "svg", "--figure", "pairs"));
});

test("the terminal summary equals the command's", async () => {
  const { bytes } = await server.send("/v1/attribute?format=table", { known: texts, unknown });

  expect(String(bytes)).toBe(runBurrows("attribute", corpusDirectory, unknownDirectory, "--format", "table").stdout);
});

test("texts can be sent as the files of a form, in any format", async () => {
  const files = { ...toFiles(texts), "awz_page.html": "<!doctype html><p>wa <b>wb</b> wa</p>" };
  const form = new FormData();
  for (const [name, content] of Object.entries(files)) form.append("texts", new Blob([content]), name);
  form.append("mfw", "7");
  const response = await fetch(`${server.url}/v1/count?format=csv`, { method: "POST", body: form });
  expect(await response.text()).toBe(runBurrows("count", createTempDirectory(files), "--mfw", 7).stdout);
  expect((await server.send("/v1/count", "x", withContentType("multipart/form-data; boundary=b"))).status).toBe(400);
});

test("an unlabeled matrix is accepted, and its rows are numbered", async () => {
  const matrix = [
    [-0.2, 0.2],
    [0.1, 0.6],
    [-0.2, 0.3],
  ];
  const { json } = await server.send("/v1/distances", { matrix, measure: "pydelta:euclidean" });
  expect(json.texts.map(({ name }) => name)).toEqual(["1", "2", "3"]);
  expect(json.distances[0]).toEqual([0, expect.closeTo(0.5, 14), expect.closeTo(0.1, 14)]);
});

test("Accept chooses the format, a long response is complete, and notices are in a header", async () => {
  const { bytes, headers } = await server.send(
    "/v1/distances",
    { texts, segment: 30 },
    { headers: { accept: "text/csv" } },
  );
  expect(bytes.length).toBeGreaterThan(5e6);
  expect(bytes.equals(captureBytes("distances", corpusDirectory, "--segment", 30))).toBe(true);
  expect(headers["content-type"]).toBe("text/csv; charset=utf-8");
  expect(JSON.parse(headers["burrows-notices"])[0]).toMatch(/^12 texts, 4 authors/);
});

test("a text's name cannot inject a header", async () => {
  const name = "Ø\r\nset-cookie: x";
  const { headers } = await server.send("/v1/count", { texts: [...texts, { name, text: "" }] });
  expect(headers["set-cookie"]).toBeUndefined();
  expect(JSON.parse(headers["burrows-notices"]).join()).toContain(name);
});

test("a sweep's rows can be streamed as lines", async () => {
  const request = { texts, mfw: "20:100:20" };
  const { bytes, headers } = await server.send("/v1/sweep?format=ndjson", request);
  const { rows } = (await server.send("/v1/sweep", request)).json;
  expect(headers["content-type"]).toBe("application/x-ndjson");
  expect(String(bytes).trim().split("\n").sort()).toEqual(rows.map((row) => JSON.stringify(row)).sort());
});

test("a model attributes as the command does, whether trained here, uploaded or loaded at the start", async () => {
  const file = join(createTempDirectory(), "styles.model");
  runBurrows("train", corpusDirectory, "-o", file);
  const expected = runBurrows("attribute", file, unknownDirectory).stdout;
  expect(expected).toMatch(/^text,author,predicted/);
  const requestBytes = async (targetServer, input) =>
    String((await targetServer.send("/v1/attribute?format=csv", { ...input, texts: unknown })).bytes);

  for (const body of [{ texts }, readFileSync(file)])
    expect(await requestBytes(server, { model: (await server.send("/v1/models", body)).json.id })).toBe(expected);
  expect(await requestBytes(server, { known: texts })).toBe(expected);
  const modelServer = await startServer([file, "--threads", 1]);
  onTestFinished(modelServer.stop);
  expect(await requestBytes(modelServer, { model: "styles" })).toBe(expected);
  expect((await modelServer.send("/v1/distances", { corpus: "styles" })).status).toBe(422);
});

test("an upload is deleted by its percent-encoded id, and only from its collection", async () => {
  const file = join(createTempDirectory(), "Brontë novels.burrows");
  runBurrows("count", corpusDirectory, "-o", file);
  const indexServer = await startServer([file, "--threads", 1]);
  onTestFinished(indexServer.stop);
  const deleteUpload = (collection) =>
    indexServer.send(`/v1/${collection}/${encodeURIComponent("Brontë novels")}`, undefined, { method: "DELETE" });
  expect([(await deleteUpload("models")).status, (await deleteUpload("corpora")).status]).toEqual([404, 200]);
  expect((await indexServer.send("/v1/corpora")).json).toEqual([]);
});

test("knn takes rows", async () => {
  const { json } = await server.send("/v1/knn", {
    train: { rows: [["a"], ["b"]], labels: ["x", "y"] },
    test: { rows: [["b"]] },
  });
  expect(json.predictions[0].predicted).toBe("y");
});

test("the OpenAPI document has every analysis with every option, the error body, and no dangling reference", async () => {
  const { json, bytes } = await server.send("/openapi.json");
  for (const name of ANALYSIS_NAMES) {
    const { properties } = json.paths[`/v1/${name}`].post.requestBody.content["application/json"].schema;
    expect(Object.keys(properties), name).toEqual(
      expect.arrayContaining(Object.keys((await loadAnalysis(name)).options)),
    );
  }
  const { mfw } = json.paths["/v1/distances"].post.requestBody.content["application/json"].schema.properties;
  expect(mfw).toMatchObject({ type: "integer", minimum: 1, default: 2000 });
  expect(Object.keys(json.components.schemas.error.properties)).toEqual(["error", "code", "option"]);
  for (const [, path] of String(bytes).matchAll(/"\$ref":"#\/([^"]+)"/g)) expect(json).toHaveProperty(path.split("/"));
});

test("a list in the query is a repeated key, or one value with commas", async () => {
  const stopwords = texts[0].text.split(" ").slice(0, 2);
  const cases = [
    { name: "sweep", options: { measure: ["burrows", "cosine"] } },
    { name: "count", options: { stopwords } },
    { name: "count", options: { stopwords: stopwords.slice(0, 1) } },
  ];
  for (const { name, options } of cases) {
    const expected = await server.send(`/v1/${name}`, { texts, ...options });
    expect(expected.status).toBe(200);
    const [[key, values]] = Object.entries(options);
    for (const query of [values.map((value) => `${key}=${value}`).join("&"), `${key}=${values.join()}`])
      expect((await server.send(`/v1/${name}?${query}`, { texts })).json, query).toEqual(expected.json);
  }
});

test.each([
  ["text/csv, */*;q=0.1", "text/csv"],
  ["text/csv; charset=utf-8", "text/csv"],
  ["application/json;q=0.2, TEXT/CSV;q=0.9", "text/csv"],
  ["*/*", "application/json"],
  ["audio/ogg", "application/json"],
])("Accept: %s selects %s", async (accept, expectedType) => {
  const { headers } = await server.send("/v1/count?mfw=3", { texts }, { headers: { accept } });
  expect(headers["content-type"].split(";")[0]).toBe(expectedType);
});

test("HEAD is answered like GET, without the body", async () => {
  const response = await fetch(`${server.url}/health`, { method: "HEAD" });
  expect([response.status, await response.text()]).toEqual([200, ""]);
});
