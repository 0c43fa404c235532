import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { count } from "../../../src/api/index.ts";
import { getFeatureNames, selectColumns } from "../../../src/features/select.ts";
import { tabulate } from "../../../src/features/tables/tabulate.ts";
import { buildExpectedTable, countFeatures, rankByScore, tokenizeText } from "../../reference/features.js";
import { generateTexts } from "../../support/synthetic.js";
import { createSettings, job, loadDenseFrequencies, nameTexts } from "./support.js";

const texts = generateTexts({ wordCount: 120, vocabularySize: 90 });
const rows = texts.map(({ text }) => tokenizeText(text));
const arbitraryWordList = fc.option(fc.subarray([...new Set(rows.flat()), "absent"]), { nil: undefined });

const listFeatures = async (corpus, options) => (await count(nameTexts(corpus), options)).features;

describe("selection", () => {
  it("applies culling and word lists, then skip, then mfw, using only the fitted rows", async () => {
    const table = await tabulate(texts, createSettings(), job);
    const arbitraryOptions = fc.record({
      skip: fc.nat(8),
      culling: fc.constantFrom(0, 25, 50, 100),
      words: arbitraryWordList,
      stopwords: arbitraryWordList,
    });
    const arbitraryRowIndices = fc.option(fc.shuffledSubarray([...rows.keys()], { minLength: 1 }), { nil: undefined });
    const arbitraryFitRowCount = fc.option(fc.integer({ min: 1, max: 12 }), { nil: undefined });
    const property = fc.property(
      arbitraryOptions,
      fc.integer({ min: 1, max: 100 }),
      arbitraryRowIndices,
      arbitraryFitRowCount,
      (options, mfw, rowIndices, fitRowCount) => {
        const selectedRows = rowIndices?.map((row) => rows[row]) ?? rows;
        const fitRows = selectedRows.slice(0, fitRowCount);
        const features = rankByScore(countFeatures(fitRows.flat()))
          .filter(
            (word) => 100 * fitRows.filter((row) => row.includes(word)).length >= options.culling * fitRows.length,
          )
          .filter((word) => (options.words?.includes(word) ?? true) && !options.stopwords?.includes(word))
          .slice(options.skip, options.skip + mfw);
        fc.pre(features.length > 0);
        const selection = selectColumns(table, options, [mfw], job, { rowIndices, fitRowCount });
        expect(getFeatureNames(table, selection)).toEqual(features);
        expect(loadDenseFrequencies(selection)).toEqual(
          buildExpectedTable(selectedRows, features).counts.map((row) => row.map((value) => value / 120)),
        );
      },
    );
    await fc.assert(property, { numRuns: 200 });
  });

  it("counts enough ranks to fill `mfw` after skip, culling or stopwords", async () => {
    const corpus = ["a a a a a b b b c c d e", "b c d e"];
    expect(await listFeatures(corpus, { mfw: 2, skip: 2 })).toEqual(["c", "d"]);
    expect(await listFeatures(corpus, { mfw: 2, culling: 100 })).toEqual(["b", "c"]);
    expect(await listFeatures(corpus, { mfw: 2, stopwords: ["a", "b"] })).toEqual(["c", "d"]);
    expect(await listFeatures(corpus, { mfw: 2, words: ["e"] })).toEqual(["e"]);
  });

  it("breaks ties by code point, however long the common prefix", async () => {
    const words = ["z", "é", "ｚ", "𐐨", ...["", "a", "ab", "b"].map((suffix) => "k".repeat(20) + suffix)];
    expect(await listFeatures([words.toReversed().join(" ")])).toEqual([...words.slice(4), ...words.slice(0, 4)]);
  });

  it("normalizes a list's entries like the texts' words", async () => {
    const corpus = ["The café don't the other"];
    const words = ["THE", "cafe\u0301", "don’t"];
    expect(await listFeatures(corpus, { keep: "apostrophes", words })).toEqual(["the", "café", "don't"]);
    expect(await listFeatures(corpus, { keepCase: true, words: ["The"] })).toEqual(["The"]);
  });

  it("applies lists to the words of an n-gram, and not to other blocks", async () => {
    const corpus = ["a b c d"];
    expect(await listFeatures(corpus, { features: "words:2", stopwords: ["b"] })).toEqual(["c d"]);
    expect(await listFeatures(corpus, { features: "words:2", words: ["a", "b", "c d"] })).toEqual(["a b", "c d"]);
    expect(await listFeatures(corpus, { features: "words+chars:1@2", words: ["d"] })).toEqual([
      "d",
      "chars:1= ",
      "chars:1=a",
    ]);
  });

  it("names the options that excluded every feature", async () => {
    await expect(listFeatures(["a b", "c"], { culling: 100 })).rejects.toThrow(
      "No feature is left after `culling: 100`.",
    );
    await expect(listFeatures(["a b"], { skip: 2 })).rejects.toThrow("No feature is left after `skip: 2`.");
    await expect(listFeatures(["a b"], { features: "words:3" })).rejects.toThrow("The texts have no words:3 features.");
  });
});
