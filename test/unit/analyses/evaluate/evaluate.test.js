import { expect, test } from "vitest";
import { attribute, evaluate } from "../../../../src/api/index.ts";
import { Engine } from "../../../../src/engine/engine.ts";
import { collectNotices, generateSplit } from "../../../support/authored-texts.js";
import { generateTexts } from "../../../support/synthetic.js";

/** Starting workers would take longer than the larger cases here. */
const engine = new Engine({ threads: 1, useCallingThread: true });
const { knownTexts, unknownTexts } = generateSplit();

test.for(["ridge", "delta", "centroid", "knn"])(
  "leave-one-work-out gives the predictions of %s trained without that work",
  async (classifier) => {
    // The styles are weak and the features few, so selecting or scaling them on a test text would change predictions.
    const texts = generateTexts({
      authorCount: 3,
      textsPerAuthor: 6,
      wordCount: 80,
      vocabularySize: 200,
      style: 0.3,
    }).map((text, index) => ({ ...text, work: `w${index >> 1}` }));
    const options = { classifier, mfw: 30 };
    const { scheme, evaluations } = await evaluate(texts, { ...options, folds: "works" });
    const expected = [];
    for (const [work, testTexts] of Map.groupBy(texts, (text) => text.work)) {
      const trainingTexts = texts.filter((text) => text.work !== work);
      const result = await attribute(trainingTexts, testTexts, { ...options, deciding: 0 });
      expected.push(...result.texts.map(({ name, author, predicted }) => ({ name, author, predicted })));
    }
    expect(scheme).toBe("leave-one-work-out");
    expect(evaluations[0].predictions).toEqual(expected);
  },
);

test("lists of classifiers and features are compared in one run", async () => {
  const options = { classifier: "ridge,delta", features: "words,chars:3+words@50", folds: 2 };
  const { scheme, chance, evaluations } = await evaluate(knownTexts, undefined, options);
  expect([scheme, chance]).toEqual(["2-fold", 0.25]);
  expect(evaluations.map(({ classifier, features, total }) => `${classifier} ${features} ${total}`)).toEqual([
    "ridge words 16",
    "ridge chars:3+words@50 16",
    "delta words 16",
    "delta chars:3+words@50 16",
  ]);
});

test("shuffled authors score at chance", async () => {
  const texts = generateTexts({ authorCount: 4, textsPerAuthor: 40, wordCount: 300, vocabularySize: 120 });
  const measureAccuracy = async (shuffle) =>
    (await evaluate(texts, { shuffle, folds: 4, engine })).evaluations[0].accuracy;
  expect(await measureAccuracy(false)).toBeGreaterThan(0.95);
  expect(Math.abs((await measureAccuracy(true)) - 0.25)).toBeLessThan(0.1);
});

test("a fixed split excludes test texts from works in the training corpus", async () => {
  const testTexts = [...unknownTexts, { ...knownTexts[0], name: "sequel", work: knownTexts[0].name }];
  const { scheme, evaluations, notices } = await collectNotices(evaluate, knownTexts, testTexts, {});
  expect([scheme, evaluations[0].total]).toEqual(["fixed split", 4]);
  expect(notices).toContain("Excluded 1 test text from works in the training corpus.");
  await expect(evaluate(knownTexts, knownTexts)).rejects.toThrow(
    /Every test text belongs to a work in the training corpus/,
  );
});

test("with too many authors for a confusion matrix, texts are attributed but not scored", async () => {
  const texts = Array.from({ length: 5001 }, (_, i) => ({
    name: `t${i}`,
    author: `a${i}`,
    text: "wa ".repeat(i % 7) + "wb",
  }));
  const options = { classifier: "delta", engine };
  const result = await attribute(texts, [{ ...texts[3], name: "new" }], options);
  expect(texts.find(({ author }) => author === result.texts[0].predicted).text).toBe(texts[3].text);
  expect(result.scorecard).toBeNull();
  await expect(evaluate(texts, undefined, options)).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    message: expect.stringContaining("at most 5,000 authors, and there are 5,001"),
  });
});

test("a corpus with one work per author is rejected", async () => {
  await expect(evaluate(generateTexts({ textsPerAuthor: 1 }))).rejects.toThrow(/No author has two works/);
});
