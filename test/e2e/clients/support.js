// What the tests of the Python and R packages share: a call of every analysis, and what the command gives for it.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { ANALYSIS_NAMES, loadAnalysis } from "../../../src/analyses/registry.ts";
import { formatFlag } from "../../../src/options/flags.ts";
import { formatClientName } from "../../../src/private-server/job/spelling.ts";
import { ANALYSIS_CALLS, knownTexts, unknownTexts } from "../../support/analysis-calls.js";
import { omitProvenance } from "../../support/results.js";
import { captureBytes, createTempDirectory } from "../../support/run.js";
import { toFiles } from "../../support/synthetic.js";
import { join } from "node:path";
import { readFileSync } from "node:fs";

/** Returns the standard output. The error of a failed program has its output as the message. */
export async function runProgram(program, args, { input = "", ...options } = {}) {
  const pendingOutput = promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options });
  pendingOutput.child.stdin.end(input);
  return (await pendingOutput.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

/** Returns the calls. A client runs `functionName(...paths, ...keywords)`, and saves a model as `modelPath`. */
export async function listClientCalls(language) {
  const [knownDirectory, unknownDirectory] = [knownTexts, unknownTexts].map((texts) =>
    createTempDirectory(toFiles(texts)),
  );
  const directory = createTempDirectory({ "rows.data": "a,b,x\na,c,x\nd,b,y\nd,e,y\n" });
  return Array.fromAsync(ANALYSIS_NAMES, async (name) => {
    const { options = {}, hasUnknownInput } = ANALYSIS_CALLS[name] ?? {};
    const [firstInput] = (await loadAnalysis(name)).inputs;
    const firstPath = firstInput?.kind === "examples" ? join(directory, "rows.data") : knownDirectory;
    return {
      name,
      options,
      functionName: formatClientName(name, language),
      paths: firstInput ? [firstPath, ...(hasUnknownInput ? [unknownDirectory] : [])] : [],
      keywords: Object.fromEntries(
        Object.entries(options).map(([key, value]) => [formatClientName(key, language), value]),
      ),
      modelPath: join(directory, `${name}.model`),
    };
  });
}

/**
 * `outcome` has the function's `parameters` and, unless it returned a model, its whole `result` and its table's `header`
 * and `rows`.
 */
export async function expectCommandOutcome({ name, options, paths, modelPath }, outcome, language) {
  const analysis = await loadAnalysis(name);
  const expectedNames = [...analysis.inputs.map((input) => input.name), ...Object.keys(analysis.options), "threads"];
  expect(outcome.parameters, name).toEqual(expectedNames.map((key) => formatClientName(key, language)));

  const operands = name === "knn" ? ["-f", paths[0], "-t", "leave_one_out"] : paths;
  const flags = Object.entries(options).flatMap(([key, value]) => [formatFlag(key), value]);
  const { toTable, fileFormat } = (await analysis.loadView()).default;
  const output = captureBytes(...name.split("-"), ...operands, ...flags, "--format", fileFormat ?? "json");
  if (fileFormat) return expect(output.equals(readFileSync(modelPath)), name).toBe(true);

  const expected = JSON.parse(output);
  expect(expected.provenance ? outcome.result : omitProvenance(outcome.result), name).toEqual(expected);
  const { header, rows } = toTable(expected);
  const expectedRows = Array.from(rows, (row) => row.flatMap((cell) => (ArrayBuffer.isView(cell) ? [...cell] : cell)));
  expect([outcome.header, outcome.rows], name).toEqual([header, expectedRows]);
}
