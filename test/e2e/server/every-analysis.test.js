// Each analysis through each interface: the command on texts, its route, and the library on a saved index.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ANALYSIS_NAMES, loadAnalysis } from "../../../src/analyses/registry.ts";
import { toSvg } from "../../../src/api/index.ts";
import { formatFlag } from "../../../src/options/flags.ts";
import { ANALYSIS_CALLS, callAnalysis, knownTexts as texts, unknownTexts } from "../../support/analysis-calls.js";
import { omitProvenance } from "../../support/results.js";
import { createSuiteDirectory, createTempDirectory, runBurrows } from "../../support/run.js";
import { toFiles } from "../../support/synthetic.js";
import { startServer } from "./support.js";

const corpusDirectory = createSuiteDirectory(toFiles(texts));
const unknownDirectory = createSuiteDirectory(toFiles(unknownTexts));
const indexPath = join(createSuiteDirectory(), "corpus.burrows");

let server;
let openApiDocument;
beforeAll(async () => {
  server = await startServer(["--threads", 1]);
  openApiDocument = (await server.send("/openapi.json")).json;
  runBurrows("count", corpusDirectory, "-o", indexPath);
});
afterAll(() => server.stop());

function runForJson(...args) {
  const { status, stdout, stderr } = runBurrows(...args, "--format", "json");
  expect(status, stderr).toBe(0);
  return omitProvenance(JSON.parse(stdout));
}

function expectToMatchOpenApi(name, result) {
  const { paths, components } = openApiDocument;
  const { schema } = paths[`/v1/${name}`].post.responses[200].content["application/json"];
  const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
  expect(ajv.validate({ ...schema, components }, result), ajv.errorsText()).toBe(true);
  expect(ajv.validate({ ...schema, components }, {}), "an empty result").toBe(false);
}

test("this file covers every analysis", () => {
  expect([...Object.keys(ANALYSIS_CALLS), "inspect", "knn", "measures", "train"].sort()).toEqual(
    ANALYSIS_NAMES.toSorted(),
  );
});

test.each(Object.entries(ANALYSIS_CALLS))("%s has the same result through every interface", async (name, call) => {
  const { options = {}, hasUnknownInput, needsWordOrder } = call;
  const flags = Object.entries(options).flatMap(([key, value]) => [formatFlag(key), value]);
  const expected = runForJson(
    ...name.split("-"),
    corpusDirectory,
    ...(hasUnknownInput ? [unknownDirectory] : []),
    ...flags,
  );

  const [firstInput, secondInput] = (await loadAnalysis(name)).inputs;
  const request = {
    [firstInput.name]: texts,
    ...(hasUnknownInput && { [secondInput.name]: unknownTexts }),
    ...options,
  };
  expect((await server.send(`/v1/${name}`, request)).json).toEqual(expected);
  expectToMatchOpenApi(name, expected);
  expect(String((await server.send(`/v1/${name}?format=svg`, request)).bytes)).toBe(await toSvg(name, expected));
  expect(String((await server.send(`/v1/${name}?format=html`, request)).bytes)).toContain("<svg");

  const indexOutcome = await callAnalysis(name, indexPath).then(
    (result) => JSON.parse(JSON.stringify(omitProvenance(result))),
    (error) => error.message,
  );
  const wordOrderMessage = expect.stringMatching(/needs? the words in their order/);
  expect(indexOutcome).toEqual(needsWordOrder ? wordOrderMessage : expected);
});

test("inspect, knn, measures and train return the results of their commands", async () => {
  const inspection = runForJson("inspect", corpusDirectory);
  // The `file` of an in-memory text is its name.
  for (const text of inspection.texts) text.file = text.name;
  expect((await server.send("/v1/inspect", { texts })).json).toEqual(inspection);
  expectToMatchOpenApi("inspect", inspection);
  expectToMatchOpenApi("train", (await server.send("/v1/train", { texts })).json);
  const content = "a,b,x\na,c,x\nd,b,y\nd,e,y\n";
  const directory = createTempDirectory({ "rows.data": content });
  expect((await server.send("/v1/knn", { train: { content } })).json).toEqual(
    runForJson("knn", "-f", join(directory, "rows.data"), "-t", "leave_one_out"),
  );
  expect((await server.send("/v1/measures", {})).json).toEqual(runForJson("measures"));
  runBurrows("train", corpusDirectory, "-o", join(directory, "a.model"));
  const { bytes } = await server.send("/v1/train?format=model", { texts });
  expect(bytes.equals(readFileSync(join(directory, "a.model")))).toBe(true);
});
