import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { verify } from "../../src/api/index.ts";
import { computeMean } from "../reference/statistics.js";
import { getCorpusPath, SHARED_DIRECTORY } from "../support/shared.js";

test.skipIf(!SHARED_DIRECTORY)("verify is accurate and calibrated on the training problems of PAN 2014", async () => {
  const results = [];
  for (const subset of readdirSync(getCorpusPath("pan14")))
    results.push(await verify(undefined, undefined, { pairs: getCorpusPath("pan14", subset) }));
  expect(results.map(({ metrics }) => metrics.problems)).toEqual([96, 100, 200, 100, 100, 100]);
  expect(computeMean(results.map(({ metrics }) => metrics.auc))).toBeGreaterThanOrEqual(0.885);
  expect(computeMean(results.map(({ metrics }) => metrics.cllr))).toBeLessThanOrEqual(0.66);
  const claims = results.flatMap(({ verifications }) => verifications).filter((row) => row.log10LikelihoodRatio > 1);
  expect(computeMean(claims.map(({ truth }) => Number(truth)))).toBeGreaterThanOrEqual(0.95);
});
