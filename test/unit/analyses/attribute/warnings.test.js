// Inputs for which an ordinary prediction would mislead.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import attributeAnalysis from "../../../../src/analyses/attribute/index.ts";
import countView from "../../../../src/analyses/count/view.ts";
import evaluateAnalysis from "../../../../src/analyses/evaluate/index.ts";
import { attribute, count, encodeIndex, tabulate, train } from "../../../../src/api/index.ts";
import { Engine } from "../../../../src/engine/engine.ts";
import { Job } from "../../../../src/engine/job.ts";
import { encodeCsv } from "../../../../src/formats/csv.ts";
import { resolveOptions } from "../../../../src/options/options.ts";
import { collectNotices, expectAllClose, generateSplit, getScores } from "../../../support/authored-texts.js";
import { omitProvenance } from "../../../support/results.js";
import { createTempDirectory } from "../../../support/run.js";
import { generateTexts, toFiles } from "../../../support/synthetic.js";

const { knownTexts, unknownTexts } = generateSplit();
const getProbabilities = (texts) => texts.map(({ probability }) => probability);

describe("a text from a known work", () => {
  // Every word is a feature, so excluding a work does not change the feature selection.
  const split = generateSplit({ vocabularySize: 25 });

  test.for(["ridge", "delta", "centroid", "knn"])("gets the scores of %s without that work", async (classifier) => {
    const options = { classifier, features: "words", secondOpinion: true };
    const testTexts = [split.knownTexts[1], split.unknownTexts[0], split.knownTexts[9]];
    const { authors, texts, scorecard, notices } = await collectNotices(
      attribute,
      split.knownTexts,
      testTexts,
      options,
    );
    for (const [index, testText] of testTexts.entries()) {
      const remainingTexts = split.knownTexts.filter((text) => text !== testText);
      const [expected] = (await attribute(remainingTexts, [testText], options)).texts;
      expectAllClose(getScores(texts[index], authors), getScores(expected, authors), 6);
      expect(texts[index].cosineDelta).toBe(expected.cosineDelta);
    }
    expect(scorecard.total).toBe(3);
    expect(notices.join()).toContain(`without the text's own work: ${testTexts[0].name} and ${testTexts[2].name}.`);
  });

  test("does not leak its label to ridge or to Cosine Delta", async () => {
    const trueAuthor = knownTexts[0].author;
    const mislabeledTexts = knownTexts.with(0, { ...knownTexts[0], author: knownTexts[4].author });
    const [text] = (await attribute(mislabeledTexts, [mislabeledTexts[0]], { secondOpinion: true })).texts;
    expect([text.predicted, text.cosineDelta]).toEqual([trueAuthor, trueAuthor]);
  });

  test.for([
    { cause: "a saved model cannot be refitted", getKnownInput: () => train(knownTexts) },
    { cause: "too little would remain to refit without that work", getKnownInput: () => knownTexts.slice(0, 13) },
  ])("has no probability and is excluded from accuracy if $cause", async ({ cause, getKnownInput }) => {
    const result = await attribute(await getKnownInput(), [knownTexts[12], unknownTexts[0]]);
    expect(getProbabilities(result.texts)).toEqual([null, expect.any(Number)]);
    expect(result.scorecard.total).toBe(1);
    expect(result.caveats.join()).toContain(
      `${knownTexts[12].name}: the text's work is in the training data, and ${cause}, so the prediction has no probability`,
    );
  });
});

test.for([{}, { classifier: "delta" }, { features: "chars:3" }])(
  "a text in another language has no probability, with %o",
  async (options) => {
    const russianText = { name: "ru", text: "Все счастливые семьи похожи друг на друга. ".repeat(40) };
    const { texts, caveats } = await attribute(knownTexts, [russianText, unknownTexts[0]], options);
    expect(getProbabilities(texts)).toEqual([null, expect.any(Number)]);
    expect(caveats).toContainEqual(expect.stringMatching(/^ru: .*language or spelling may differ/));
  },
);

test("a text that is much shorter than the known texts gets a warning", async () => {
  const { caveats } = await attribute(knownTexts, [{ name: "note", text: "wa wb wc" }, unknownTexts[0]]);
  expect(caveats).toContainEqual(expect.stringMatching(/^note: .*under a quarter .* mean length of 300 words/));
});

test("a label that matches no known author is dropped if it is from a file name, and kept if it is explicit", async () => {
  const directory = createTempDirectory({
    "disputed_49.txt": unknownTexts[0].text,
    "AWB_letter.txt": unknownTexts[1].text,
  });
  const readLabels = async (input) => (await attribute(knownTexts, input)).texts.map(({ author }) => author);
  expect(await readLabels(directory)).toEqual(["awb", null]);
  expect(await readLabels([{ ...unknownTexts[0], author: "Stranger" }])).toEqual(["Stranger"]);
});

describe("`segment`", () => {
  const addCommas = (texts) => texts.map((entry) => ({ ...entry, text: entry.text.replaceAll("wa ", "wa, ") }));

  test("gives the same segments for every classifier", async () => {
    const listSegments = async (classifier) => {
      const { texts } = await attribute(addCommas(knownTexts), addCommas(unknownTexts), { classifier, segment: 50 });
      return texts.map(({ name }) => name);
    };
    expect(await listSegments("ridge")).toEqual(await listSegments("delta"));
  });

  test("omits Cosine Delta if its segments would differ from the model's", async () => {
    const model = await train(addCommas(knownTexts));
    const options = { segment: 50, secondOpinion: true };
    const { texts, notices } = await collectNotices(attribute, model, addCommas(unknownTexts), options);
    expect(texts[0]).not.toHaveProperty("cosineDelta");
    expect(notices.join()).toContain("Cosine Delta is omitted");
  });
});

describe("counts instead of texts", () => {
  const createFile = (name, content) => join(createTempDirectory({ [name]: content }), name);
  const saveIndex = async (options) => createFile("counts.burrows", encodeIndex(await tabulate(unknownTexts, options)));
  const saveCsv = async (texts, options) => {
    const chunks = encodeCsv(countView.toTable(await count(texts, options)));
    return createFile("counts.csv", Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))));
  };

  test("disable chunking of the unknown texts if the known texts were counted whole", async () => {
    const split = generateSplit({ textsPerAuthor: 3, wordCount: 2200 });
    const table = await count(split.knownTexts);
    expect(omitProvenance(await attribute(table, split.unknownTexts))).toEqual(
      omitProvenance(await attribute(table, await count(split.unknownTexts))),
    );
  });

  test("get a notice if they are truncated, and are rejected if most features are missing", async () => {
    const attributeCsv = async (texts, options) =>
      (
        await collectNotices(attribute, knownTexts, await saveCsv(texts, options), { features: "words" })
      ).notices.join();
    expect(await attributeCsv(unknownTexts, { mfw: 80 })).toMatch(
      /is truncated, and lacks 40 of the 120 known features, which count as 0/,
    );
    await expect(attributeCsv(unknownTexts, { mfw: 20 })).rejects.toThrow("lacks 100 of");
    expect(await attributeCsv([unknownTexts[0]], {})).not.toContain("truncated");
  });

  test.each([
    [{}, { features: undefined }, /with `features\W+words[^,]*, and the known \w+ with `features/],
    [{ keepCase: true }, {}, /with `keepCase[^`]*`, and the known \w+ without `keepCase`\./],
    [{ keep: "digits" }, {}, /with `keep\W+digits[^,]*, and the known \w+ without `keep`\./],
    [{}, { keepCase: true }, /without `keepCase`, and the known \w+ with `keepCase[^`]*`\./],
  ])(
    "are rejected if they were counted with %j, and the known texts with %j",
    async (indexOptions, options, pattern) => {
      await expect(
        attribute(knownTexts, await saveIndex(indexOptions), { features: "words", ...options }),
      ).rejects.toThrow(new RegExp(`^The unknown texts were counted ${pattern.source}`));
    },
  );

  test("give the results of their texts if they have more blocks than the known texts", async () => {
    const rankCandidates = async (input) => {
      const { texts } = await attribute(knownTexts, input, { classifier: "delta" });
      return Object.fromEntries(texts.map(({ name, candidates }) => [name, candidates]));
    };
    expect(await rankCandidates(await saveIndex({ features: "chars:2+words" }))).toEqual(
      await rankCandidates(createTempDirectory(toFiles(unknownTexts))),
    );
  });
});

describe("the memory check", () => {
  /** Returns a job whose check fails if `shouldFail`, and the list of the stages that it starts. */
  function createLimitedJob(shouldFail) {
    const stages = [];
    const job = new Job(new Engine({ threads: 1 }), { onProgress: ({ stage }) => stages.push(stage) });
    job.assertMemoryAvailable = (byteCount, operationLabel) => {
      if (shouldFail(byteCount, operationLabel)) throw new Error(operationLabel);
    };
    job.withCallbacks = () => job;
    return { job, stages };
  }

  test("rejects too much text before any is read", async () => {
    const { job, stages } = createLimitedJob((byteCount) => byteCount > 1e6);
    const inputs = [generateTexts({ wordCount: 3000 }), unknownTexts];
    await expect(attributeAnalysis.run(inputs, resolveOptions(attributeAnalysis.options), job)).rejects.toThrow(
      "Ridge on",
    );
    expect(stages).toEqual([]);
  });

  test("applies to cross-validation", async () => {
    const { job } = createLimitedJob((_, operationLabel) => operationLabel.startsWith("Fitting"));
    await expect(evaluateAnalysis.run([knownTexts], resolveOptions(evaluateAnalysis.options), job)).rejects.toThrow(
      "Fitting",
    );
  });
});

describe("a text without the punctuation or the capitals of the known texts", () => {
  const punctuate = ({ text, ...info }) => ({
    ...info,
    text: text.replaceAll(/w(\w+) (\w+ \w+ \w+) (\w+ \w+ \w+)/g, "W$1 $2, $3."),
  });
  const [punctuatedKnown, [punctuatedText]] = [knownTexts, unknownTexts].map((texts) => texts.map(punctuate));

  test.for([
    ["punctuation", (text) => text.replaceAll(/[,.]/g, "")],
    ["commas", (text) => text.replaceAll(",", "")],
    ["capitals", (text) => text.toLowerCase()],
  ])("has no probability if it lacks %s, unless the features ignore that", async ([name, strip]) => {
    const testTexts = [punctuatedText, { ...punctuatedText, name: "stripped", text: strip(punctuatedText.text) }];
    const { texts, caveats } = await attribute(await train(punctuatedKnown), testTexts);
    expect(getProbabilities(texts)).toEqual([expect.any(Number), null]);
    expect(texts[1].noneProbability).toBeNull();
    expect(caveats.join()).toContain(`stripped: the text has almost no ${String(name)}`);
    const { texts: wordResults } = await attribute(punctuatedKnown, testTexts, { features: "words+words:2" });
    expect(wordResults[1].probability).toBeCloseTo(wordResults[0].probability, 12);
  });

  test("has a probability without commas if a known text has none either", async () => {
    const removeCommas = (input) => ({ ...input, text: input.text.replaceAll(",", "") });
    const { texts } = await attribute(punctuatedKnown.with(0, removeCommas(punctuatedKnown[0])), [
      removeCommas(punctuatedText),
    ]);
    expect(getProbabilities(texts)).toEqual([expect.any(Number)]);
  });
});
