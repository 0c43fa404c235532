import { expect, test } from "vitest";
import { withWorkspace } from "../../../../../src/engine/workspace.ts";
import { computeDeviation, computeMean, createRange } from "../../../../reference/statistics.js";

function injectIntoZeros(cellCount, outlierCount, seed) {
  return withWorkspace((workspace) => {
    const values = workspace.allocateZeroed(Float64Array, cellCount);
    workspace.kernels.injectOutliers(values, cellCount, outlierCount, 2, 6, seed);
    return workspace.copyOut(Float64Array, values, cellCount);
  });
}

test("exactly the requested number of cells is replaced, uniformly by position, sign and magnitude", () => {
  const draws = createRange(2000).map((seed) => injectIntoZeros(10, 3, seed));
  expect(draws.every((values) => values.filter(Boolean).length === 3)).toBe(true);
  for (const cell of createRange(10))
    expect(computeMean(draws.map((values) => Number(values[cell] !== 0)))).toBeCloseTo(0.3, 1);
  const outliers = injectIntoZeros(50_000, 50_000, 1);
  const magnitudes = outliers.map(Math.abs);
  expect(magnitudes.every((magnitude) => magnitude >= 2 && magnitude <= 6)).toBe(true);
  expect(computeMean(outliers.map(Math.sign))).toBeCloseTo(0, 1);
  expect(computeMean(magnitudes)).toBeCloseTo(4, 1);
  expect(computeDeviation(magnitudes)).toBeCloseTo(4 / Math.sqrt(12), 1);
});
