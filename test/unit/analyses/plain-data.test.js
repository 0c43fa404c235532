import { expect, test } from "vitest";
import { ANALYSIS_NAMES, loadAnalysis } from "../../../src/analyses/registry.ts";
import { toHtml, toSvg } from "../../../src/api/index.ts";
import { ANALYSIS_CALLS, callAnalysis, knownTexts } from "../../support/analysis-calls.js";

const unlabeledTexts = knownTexts.map(({ text }, index) => ({ name: `text${index}`, text }));
const knnRows = {
  rows: [
    [1, "a"],
    [2, "a"],
    [8, "b"],
    [9, "b"],
  ],
  labels: ["x", "x", "y", "y"],
};

const CASES = [
  ...Object.keys(ANALYSIS_CALLS).map((name) => ({ name, variant: "" })),
  { name: "inspect", variant: "" },
  { name: "knn", variant: "", input: knnRows },
  { name: "cluster", variant: " by PAM, without authors", input: unlabeledTexts, options: { method: "pam" } },
  { name: "sweep", variant: " with a leaderboard", options: { leaderboard: true, eval: "ward" } },
];

test("every analysis with a report has a case", async () => {
  const analyses = await Promise.all(ANALYSIS_NAMES.map(loadAnalysis));
  const expectedNames = analyses.filter(({ loadReport }) => loadReport).map(({ name }) => name);
  expect(new Set(CASES.map(({ name }) => name))).toEqual(new Set(expectedNames));
});

for (const { name, variant, input, options } of CASES) {
  test(`the result of ${name}${variant}, its clone and its JSON render the same HTML and SVG`, async () => {
    const result = await callAnalysis(name, input, options);
    const renderResult = async (value) => `${await toHtml(name, value)}${await toSvg(name, value)}`;
    const expected = await renderResult(result);
    expect(await renderResult(structuredClone(result)), "clone").toBe(expected);
    expect(await renderResult(JSON.parse(JSON.stringify(result))), "JSON").toBe(expected);
  });
}
