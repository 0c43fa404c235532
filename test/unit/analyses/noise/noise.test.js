import { expect, test } from "vitest";
import view from "../../../../src/analyses/noise/view.ts";
import { noise, sweep } from "../../../../src/api/index.ts";
import { computeDeviation } from "../../../reference/statistics.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 6 });

test("without outliers the scores are the sweep's, for every type of method", async () => {
  const measure = "burrows,quadratic,cosine,stylo:eder,rotated:4";
  const options = { mfw: 60, measure, transform: "none,clamp:1,quantile", norm: "none,l2", eval: "gap" };
  const { points } = await noise(texts, { ...options, share: 0, repeats: 2 });
  const { rows } = await sweep(texts, options);
  expect(points).toHaveLength(30);
  points.forEach((point, index) => {
    expect(rows[index]).toMatchObject({ measure: point.measure, transform: point.transform, norm: point.norm });
    expect(point.mean).toBeCloseTo(rows[index].score, 8);
    expect(point.deviation).toBe(0);
  });
});

test("outliers are injected before the transform, and give chance scores once they replace every value", async () => {
  const options = {
    mfw: 100,
    measure: "quadratic",
    transform: "none,ternary",
    share: [0.05, 1],
    size: 50,
    eval: "ward",
  };
  const [sparsePoint, saturatedPoint, ternaryPoint] = (await noise(texts, options)).points;
  expect(sparsePoint.mean).toBeLessThan(0.2);
  expect(Math.abs(saturatedPoint.mean)).toBeLessThan(0.1);
  expect(ternaryPoint.mean).toBeGreaterThan(0.95);
  expect(sparsePoint).toMatchObject({ low: Math.min(...sparsePoint.scores), high: Math.max(...sparsePoint.scores) });
  expect(sparsePoint.deviation).toBeCloseTo(computeDeviation(sparsePoint.scores), 12);
});

test("the draws depend on the seed, and not on the thread count or the other fractions", async () => {
  const options = { mfw: 50, eval: "gap", measure: "cosine", repeats: 3 };
  const [result, ...remainingResults] = await runOnEachThreadCount((engine) =>
    noise(texts, { ...options, share: [0.1, 0.2], engine }),
  );
  expect(remainingResults).toEqual([result, result]);
  expect(new Set(result.points[1].scores).size).toBe(3);
  expect((await noise(texts, { ...options, share: 0.2 })).points[0]).toEqual(result.points[1]);
  expect((await noise(texts, { ...options, share: 0.2, seed: 2 })).points[0].mean).not.toBe(result.points[1].mean);
});

test("the view has a row for each method and fraction", async () => {
  const result = await noise(texts, { repeats: 2 });
  expect(view.toTable(result).rows).toHaveLength(21);
  expect(await view.toSummary(result)).toMatch(/0\.5% +\d\.\d{3} ± /);
});

test.each([
  ["measure", "minmax", "Outliers replace z-scores"],
  ["size", "1,2,3", "`size` expects one value or two"],
  ["share", 5, "`share` expects a number from 0 to 1"],
])("%s %s is rejected", async (option, value, message) => {
  await expect(noise(texts, { [option]: value })).rejects.toMatchObject({
    code: "INVALID_OPTION",
    option,
    message: expect.stringContaining(message),
  });
});
