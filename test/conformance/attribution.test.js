// The default classifier on real corpora. The defaults are the same for all of them.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { attribute, evaluate, rolling } from "../../src/api/index.ts";
import { computeSum } from "../reference/statistics.js";
import { getCorpusPath, getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";

const isCorrect = ({ author, predicted }) => author === predicted;

function readTexts(...pathSegments) {
  return readdirSync(getCorpusPath(...pathSegments)).map((file) => ({
    name: file.slice(0, -4),
    text: readFileSync(getCorpusPath(...pathSegments, file), "utf8"),
  }));
}

const readExcerpts = (name) => ["train", "test"].flatMap((splitName) => readTexts(name, splitName));

describe.skipIf(!SHARED_DIRECTORY)("the default classifier", { timeout: 60_000 }, () => {
  test.for([
    ["english-short", 0.81],
    ["german-short", 0.925],
  ])("on %s has an accuracy of at least %d, and is not overconfident", async ([name, minAccuracy]) => {
    const texts = readExcerpts(name);
    const results = [];
    for (const novel of ["novel1", "novel2", "novel3"]) {
      results.push(
        await attribute(
          ...[false, true].map((isTestSet) => texts.filter((text) => text.name.includes(novel) === isTestSet)),
        ),
      );
    }
    expect(computeSum(results.map(({ scorecard }) => scorecard.accuracy)) / 3).toBeGreaterThanOrEqual(minAccuracy);
    for (const { heldOut, scorecard, texts: attributions } of results) {
      expect(heldOut.accuracy).toBeLessThanOrEqual(scorecard.accuracy + 0.05);
      const confidentAttributions = attributions.filter(({ probability }) => probability >= 0.9);
      expect(confidentAttributions.length).toBeGreaterThan(attributions.length / 6);
      expect(confidentAttributions.filter(isCorrect).length / confidentAttributions.length).toBeGreaterThanOrEqual(0.9);
    }
  });

  test("gets at least 54 of 60 on the substitute for Schmidt's corpus", async () => {
    const { scorecard } = await attribute(
      ...["train", "test"].map((splitName) => getReferencePath("timbl", "schmidt-de", splitName)),
    );
    expect(scorecard.total).toBe(60);
    expect(scorecard.correct).toBeGreaterThanOrEqual(54);
  });

  test("attributes all 12 disputed Federalist papers to Madison", async () => {
    const { texts } = await attribute(getCorpusPath("federalist", "known"), getCorpusPath("federalist", "disputed"));
    expect(texts.map(({ predicted }) => predicted)).toEqual(Array(12).fill("Madison"));
    expect(texts.filter(({ noneProbability }) => noneProbability >= 0.5)).toEqual([]);
  });

  test("gives Hamilton 90% of the rolling windows of his essays, held out ten at a time", async () => {
    const texts = readTexts("federalist", "known");
    const essays = texts.filter(({ name }) => name.startsWith("Hamilton"));
    const windows = [];
    for (let start = 0; start + 10 <= essays.length; start += 10) {
      const heldOutEssays = essays.slice(start, start + 10);
      const joinedText = { name: "joined", text: heldOutEssays.map(({ text }) => text).join("\n") };
      const knownTexts = texts.filter((text) => !heldOutEssays.includes(text));
      windows.push(...(await rolling(knownTexts, [joinedText])).windows);
    }
    expect(windows.filter(({ first }) => first === "Hamilton").length).toBeGreaterThanOrEqual(0.9 * windows.length);
  });

  test("scores at chance when the authors of english-short are shuffled", async () => {
    const { chance, evaluations } = await evaluate(readExcerpts("english-short"), { shuffle: true, folds: 3 });
    expect(evaluations[0].interval[0]).toBeLessThan(chance);
    expect(evaluations[0].accuracy).toBeLessThan(2.5 * chance);
  });
});
