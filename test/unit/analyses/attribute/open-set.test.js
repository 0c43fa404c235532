import * as fc from "fast-check";
import { expect, test } from "vitest";
import view from "../../../../src/analyses/attribute/view.ts";
import { attribute, train } from "../../../../src/api/index.ts";
import { fitLogisticModel } from "../../../../src/classifiers/logistic.ts";
import { computeMean } from "../../../reference/statistics.js";
import { generateTexts } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 9, textsPerAuthor: 5, wordCount: 1000, style: 1 });
const knownTexts = texts.slice(0, 30).filter((_, index) => index % 5 < 4);
const presentTexts = texts.slice(0, 30).filter((_, index) => index % 5 === 4);
const absentTexts = texts.slice(30);
const listNoneProbabilities = async (...args) => (await attribute(...args)).texts.map((text) => text.noneProbability);

test.for(["ridge", "delta", "centroid"])("%s separates known from absent authors", async (classifier) => {
  const model = await train(knownTexts, { classifier });
  const [present, absent] = await Promise.all(
    [presentTexts, absentTexts].map((unknownTexts) => listNoneProbabilities(model, unknownTexts)),
  );
  expect(computeMean(present)).toBeLessThan(0.25);
  expect(computeMean(absent)).toBeGreaterThan(0.75);
  // 24 held-out works support odds of at most 25 to 1.
  expect(Math.min(...present)).toBeGreaterThanOrEqual(1 / 26);
  expect(Math.max(...absent)).toBeLessThanOrEqual(25 / 26 + 1e-15);
});

test("the prior changes the odds by Bayes' rule, and the other unknown texts change nothing", async () => {
  const model = await train(knownTexts);
  const unknownTexts = [...presentTexts, ...absentTexts];
  const evenProbabilities = await listNoneProbabilities(model, unknownTexts);
  const property = fc.asyncProperty(fc.nat(unknownTexts.length - 1), fc.nat(100), async (index, percent) => {
    const [nonePrior, even] = [percent / 100, evenProbabilities[index]];
    const [actual] = await listNoneProbabilities(model, [unknownTexts[index]], { nonePrior });
    expect(actual).toBeCloseTo((nonePrior * even) / (nonePrior * even + (1 - nonePrior) * (1 - even)), 12);
  });
  await fc.assert(property, { numRuns: 10 });
});

test("a few words are no evidence that the author is absent", async () => {
  const excerpts = presentTexts.map((text) => ({ ...text, text: text.text.split(" ").slice(0, 15).join(" ") }));
  expect(computeMean(await listNoneProbabilities(knownTexts, excerpts))).toBeCloseTo(0.45, 0.5);
});

test("the summary and the table report it, and two known authors get a caveat instead", async () => {
  const result = await attribute(knownTexts, [presentTexts[0], absentTexts[0]]);
  expect(await view.toSummary(result)).toContain(`probably none of them wrote ${absentTexts[0].name}.`);
  expect(view.toTable(result).header.at(-1)).toBe("none_probability");
  const closedResult = await attribute(knownTexts.slice(0, 8), [presentTexts[0]]);
  expect(closedResult.texts[0]).toMatchObject({ probability: expect.any(Number), noneProbability: null });
  expect(closedResult.caveats.join()).toContain("only chooses among the 2 known authors");
});

test("logistic regression on a binary score recovers its likelihood ratios", () => {
  const flatPrior = { mean: { slope: 0, intercept: 0 }, deviation: { slope: 1e6, intercept: 1e6 } };
  const { slope, intercept } = fitLogisticModel([1, 1, 1, 0], [1, 0, 0, 0, 0], 10, flatPrior);
  expect(Math.exp(intercept)).toBeCloseTo(0.25 / 0.8, 8);
  expect(Math.exp(slope + intercept)).toBeCloseTo(0.75 / 0.2, 8);
});
