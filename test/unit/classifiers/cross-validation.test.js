import * as fc from "fast-check";
import { expect, test } from "vitest";
import { assignFolds } from "../../../src/classifiers/cross-validation.ts";

test("each work is in one fold, and no fold has all works of an author", async () => {
  const workCountsArbitrary = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 2, maxLength: 6 });
  await fc.assert(
    fc.property(workCountsArbitrary, fc.integer({ min: 2, max: 12 }), fc.nat(), (workCounts, foldCount, seed) => {
      const worksByAuthor = workCounts.map((length, i) => Array.from({ length }, (_, j) => `${i}/${j}`));
      const samples = worksByAuthor.flatMap((works, i) => works.map((work) => ({ info: { author: `a${i}`, work } })));
      const folds = assignFolds([...samples, ...samples], foldCount, seed);
      expect(folds.flatMap((fold) => [...fold]).sort()).toEqual(
        worksByAuthor.filter((works) => works.length > 1).flat(),
      );
      expect(folds.filter((fold) => worksByAuthor.some((works) => works.every((work) => fold.has(work))))).toEqual([]);
    }),
  );
});
