import { describe, expect, test } from "vitest";
import view from "../../../../src/analyses/reproduce-schmidt/view.ts";
import { reproduceSchmidt } from "../../../../src/api/index.ts";
import { collectNotices } from "../../../support/authored-texts.js";
import { createTempDirectory } from "../../../support/run.js";
import { generateTexts, toFiles } from "../../../support/synthetic.js";

/** Returns a text for each of `wordCounts`. Every word is long enough to pass the paper's filter. */
function generateArticles(author, wordCounts) {
  const shape = { authorCount: 1, textsPerAuthor: wordCounts.length, wordCount: 400, vocabularySize: 60 };
  return generateTexts({ ...shape, seed: author.charCodeAt(0) }).map(({ text }, index) => ({
    name: `${author}_${"abcdefghijkl"[index]}`,
    author,
    text: text.replaceAll(/\bw/g, "word-").split(" ").slice(0, wordCounts[index]).join(" "),
  }));
}

const corpus = [
  ...generateArticles("few", [400, 400, 400]),
  ...generateArticles("long", [300, 100, 300, 300, 300, 300, 300, 110]),
  ...generateArticles("many", Array(9).fill(400)),
  ...generateArticles("next", [200, 200, 200, 200]),
  ...generateArticles("short", [150, 150, 150, 150, 150]),
];
const selectionOptions = { authors: 2, minTexts: 4, maxTexts: 8, texts: 6, mfw: 20 };
const listNames = (texts) => texts.map(({ name }) => name);

describe("without a test corpus", () => {
  test("authors are selected by the number and length of their texts, and a third of the longest texts is held out", async () => {
    const { corpus: summary, trainingTexts, testTexts } = await reproduceSchmidt(corpus, undefined, selectionOptions);
    expect(summary).toMatchObject([
      { author: "long", trainingTexts: 4, testTexts: 2, words: 1800, meanLength: 300 },
      { author: "next", trainingTexts: 3, testTexts: 1, words: 800, meanLength: 200 },
    ]);
    const expectedTexts = corpus.filter(({ name }) => /^(long_[^bh]|next)/.test(name));
    expect(listNames([...trainingTexts, ...testTexts]).sort()).toEqual(listNames(expectedTexts));
    const firstAuthorWords = expectedTexts
      .filter(({ author }) => author === "long")
      .flatMap(({ text }) => text.split(" "));
    expect(summary[0].vocabulary).toBe(new Set(firstAuthorWords).size);
  });

  test("the parts of a work stay on one side", async () => {
    const parts = corpus.map((text, index) => ({ ...text, work: `${text.author}${index >> 1}` }));
    const workByName = new Map(parts.map(({ name, work }) => [name, work]));
    const { trainingTexts, testTexts } = await reproduceSchmidt(parts, undefined, selectionOptions);
    const [trainingWorks, testWorks] = [trainingTexts, testTexts].map(
      (texts) => new Set(texts.map(({ name }) => workByName.get(name))),
    );
    expect([testWorks.size > 0, testWorks.isDisjointFrom(trainingWorks)]).toEqual([true, true]);
    const singleWorks = corpus.map((text) => ({ ...text, work: text.author }));
    await expect(reproduceSchmidt(singleWorks, undefined, selectionOptions)).rejects.toThrow("No author has two works");
  });

  test("the seed determines the split", async () => {
    const listTestNames = async (seed) =>
      listNames((await reproduceSchmidt(corpus, { ...selectionOptions, seed })).testTexts);
    const testNames = await listTestNames(2);
    expect(await listTestNames(2)).toEqual(testNames);
    expect(await listTestNames(3)).not.toEqual(testNames);
  });

  test("a corpus without two eligible authors is rejected, with a hint", async () => {
    await expect(reproduceSchmidt(corpus)).rejects.toMatchObject({
      option: "minTexts",
      message: expect.stringMatching(/0 authors have 15 to 30 texts.*9, 8, 5, 4 or 3.*`minTexts`/),
    });
  });
});

test("the output has every score, and warns that features were selected on the test texts too", async () => {
  const directory = createTempDirectory({ ...toFiles(corpus), "empty_a.txt": "" });
  const { notices, ...result } = await collectNotices(reproduceSchmidt, directory, { minTexts: 3 });
  const { header, rows } = view.toTable(result);
  expect(rows.map((row) => row[header.indexOf("total")])).toEqual(Array(15).fill(10));
  expect(notices.join()).toContain("selected on the training and test texts together");
  expect(await view.toSummary(result, 100)).toMatch(/table 1[^]*table 2[^]*table 3[^]*table 4[^]*were selected/);
});
