import { expect, test } from "vitest";
import { verify } from "../../../../../src/api/index.ts";
import { expectAllClose, generateSplit } from "../../../../support/authored-texts.js";

const { knownTexts, unknownTexts } = generateSplit({ textsPerAuthor: 3 });

test.each([
  ["burrows", { measure: "sum(abs(a - b))" }],
  ["cosine", { measure: "angular" }],
  [
    "burrows",
    { measure: "power:1", define: { measures: { power: { formula: "sum(abs(a - b)^p)", parameters: { p: 2 } } } } },
  ],
  ["minmax", { measure: "1 - sum(min(a, b)) / sum(max(a, b))", scaling: "none" }],
])("the kernel for %s gives the scores of the equivalent method %j", async (measure, formulaOptions) => {
  const listScores = async (options) => {
    const { verifications } = await verify(knownTexts, unknownTexts, { ...options, mfw: 60, rounds: 12 });
    return verifications.map(({ score }) => score);
  };
  const expectedScores = await listScores({ measure });
  expect(new Set(expectedScores).size).toBeGreaterThan(1);
  expectAllClose(await listScores(formulaOptions), expectedScores, 9);
});

test("an invalid formula is refused with the feature's rank", async () => {
  const result = verify(knownTexts, unknownTexts, { measure: "sum(sqrt(a * b))", mfw: 60, rounds: 4 });
  await expect(result).rejects.toThrow(/sqrt\(-.*\) is NaN at the feature of rank \d/);
});

test("the options of a measure conflict with the method ridge", async () => {
  const result = verify(knownTexts, unknownTexts, { method: "ridge", transform: "ternary" });
  await expect(result).rejects.toMatchObject({ code: "CONFLICTING_OPTIONS", option: "transform" });
});
