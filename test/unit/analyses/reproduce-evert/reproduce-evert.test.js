import { expect, test } from "vitest";
import { formatConclusions } from "../../../../src/analyses/reproduce-evert/conclusions.ts";
import view from "../../../../src/analyses/reproduce-evert/view.ts";
import { reproduceEvert, sweep } from "../../../../src/api/index.ts";
import { computeMean } from "../../../reference/statistics.js";
import { generateTexts } from "../../../support/synthetic.js";

const getRowKey = (row) => [row.measure, row.transform, row.norm, row.skip, row.mfw, row.eval].join();

test("the study's scores are a sweep's with case kept, and its findings are differences of their means", async () => {
  const texts = generateTexts({ authorCount: 6, wordCount: 500, style: 0.5 }).map((text) => ({
    ...text,
    text: text.text.replaceAll("a w", "a W"),
  }));
  const { scores, findings } = await reproduceEvert(texts, { repeats: 1 });
  const { rows } = await sweep(texts, {
    keepCase: true,
    mfw: [20, 150],
    measure: "minkowski:4,angular",
    transform: "ternary",
    skip: [0, 200],
    eval: "pam,ward",
  });
  const scoresByKey = new Map(scores.map((row) => [getRowKey(row), row.score]));
  for (const row of rows) expect(scoresByKey.get(getRowKey(row))).toBe(row.score);

  const mfwSizes = [...new Set(scores.map(({ mfw }) => mfw))].filter((mfw) => mfw >= 100 && mfw <= 5000);
  const computeMeanScore = (norm) =>
    computeMean(mfwSizes.map((mfw) => scoresByKey.get(`minkowski:2,none,${norm},0,${mfw},pam`)));
  expect(findings[0].difference).toBeCloseTo(computeMeanScore("l2") - computeMeanScore("none"), 12);
});

test.each([
  [
    ["better", "worse", "better", "noise", "better"],
    /outlier hypothesis is partly supported.*key-profile hypothesis is supported.*favors the key-profile hypothesis/,
  ],
  [
    ["better", "noise", "noise", "worse", "worse"],
    /outlier hypothesis is supported.*key-profile hypothesis is not supported.*favors the outlier hypothesis/,
  ],
  [
    ["noise", "noise", "worse", "noise", "noise"],
    /outlier hypothesis is undecided.*not supported: ternarizing loses.*do not differ significantly/,
  ],
])("the conclusions follow the verdicts %j", (verdicts, expected) => {
  const keys = [
    "clampedVsBaseline",
    "clampedVsNormalized",
    "ternaryVsBaseline",
    "ternaryVsCosine",
    "ternaryVsClamped",
    "normalizedVsBaseline",
  ];
  const contrasts = Object.fromEntries(
    keys.map((key, index) => [key, { difference: 0.1, verdict: verdicts[index] ?? "better" }]),
  );
  const points = ["minkowski:2", "angular"].flatMap((measure) =>
    [0, 0.01].map((share) => ({ measure, share, mean: 1 })),
  );
  expect(formatConclusions(contrasts, { points }).join(" ")).toMatch(expected);
});

test("on a tiny corpus the study omits the infeasible experiments, and tests no hypothesis", async () => {
  const notices = [];
  const texts = generateTexts({ authorCount: 2, wordCount: 200, vocabularySize: 60 });
  const summary = await view.toSummary(await reproduceEvert(texts, { onNotice: (notice) => notices.push(notice) }));
  expect(notices).toContain("Omitted the experiments that skip more words than there are.");
  expect(summary).toMatch(/PAM\/Ward[^]*Outliers of size[^]*Learning curves[^]*neither hypothesis is tested/);
  expect(summary).not.toMatch(/NaN/);
});
