import { expect, test } from "vitest";
import { buildClassificationReport, computeAccuracy } from "../../../src/classifiers/metrics.ts";

/** "ab" is a text by a that is attributed to b. */
const parseOutcomes = (pairs) => pairs.split(" ").map(([author, predicted]) => ({ author, predicted }));

test("a classification report has the confusion matrix, macro-F1 and Wilson's interval", () => {
  const report = buildClassificationReport(["a", "b", "c", "d"], parseOutcomes("aa aa aa ab bb bb ba cc cc cc"));
  expect(report.confusion).toEqual([
    [3, 1, 0, 0],
    [1, 2, 0, 0],
    [0, 0, 3, 0],
    [0, 0, 0, 0],
  ]);
  expect(report.macroF1).toBeCloseTo((3 / 4 + 2 / 3 + 1) / 3, 12);
  expect(report.interval).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
});

test("duplicate outcomes within a work do not narrow the interval", () => {
  for (const pairs of ["aa aa aa ab", "aa aa"]) {
    const outcomes = parseOutcomes(pairs).map((outcome, index) => ({ ...outcome, work: `w${index}` }));
    expect(computeAccuracy([...outcomes, ...outcomes, ...outcomes]).interval).toEqual(
      computeAccuracy(outcomes).interval.map((bound) => expect.closeTo(bound, 12)),
    );
  }
});
