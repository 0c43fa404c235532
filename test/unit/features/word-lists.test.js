import { describe, expect, it } from "vitest";
import {
  attribute,
  count,
  encodeIndex,
  encodeModel,
  loadIndex,
  loadModel,
  loadWordList,
  tabulate,
  train,
} from "../../../src/api/index.ts";
import { parseReplacements, parseWordList } from "../../../src/corpus/tables/lists.ts";
import { simplifyCountResult } from "../../reference/features.js";
import { generateTexts } from "../../support/synthetic.js";
import { engine, MAX_MFW, nameTexts } from "./support.js";

const countText = async (text, options) =>
  simplifyCountResult(await count(nameTexts([text]), { mfw: MAX_MFW, engine, ...options }));

async function listNotices(corpus, options) {
  const notices = [];
  await count(corpus, { ...options, engine, onNotice: (notice) => notices.push(notice) });
  return notices.filter((notice) => notice.includes("never match"));
}

describe("stop words", () => {
  const stopwords = ["mihi", "Tibi"];

  it.each([
    ["Mihi dixit mihi, et tibi mihique tibi.", "dixit, et mihique."],
    ["dixit tibi mihi et ".repeat(9000), "dixit et ".repeat(9000)],
  ])("are removed before character n-grams are formed (%#)", async (text, remainingText) => {
    const features = "chars:4";
    expect(await countText(text, { features, stopwords })).toEqual(await countText(remainingText, { features }));
  });

  it("are part of an index of character n-grams", async () => {
    const options = { features: "words+chars:3", mfw: MAX_MFW };
    const texts = nameTexts(["dixit mihi et tibi"]);
    const index = loadIndex(encodeIndex(await tabulate(texts, { features: options.features, stopwords })));
    expect((await count(index, { ...options, stopwords })).counts).toEqual(
      (await count(texts, { ...options, stopwords })).counts,
    );
    await expect(count(index, { stopwords: ["et"] })).rejects.toThrow("counted with `stopwords` of length 2");
    expect((await count(index, { features: "words@9", stopwords: ["et"] })).features).toEqual([
      "dixit",
      "mihi",
      "tibi",
    ]);
  });

  it("are stored in a model with the spelling rules, and match in any case by default", async () => {
    const texts = generateTexts({ wordCount: 300 });
    const model = loadModel(
      encodeModel(await train(texts, { stopwords, normalize: "latin", replace: [["zzz", "tibi"]] })),
    );
    const attributeText = async (text) => (await attribute(model, [{ name: "x", text }])).texts[0];
    const { text } = texts[0];
    expect(await attributeText(text.replaceAll("u", "v"))).toEqual(await attributeText(text));
    const { stopwords: removedWords, replace } = model.vocabulary.tokenization;
    expect(removedWords).toEqual(expect.arrayContaining(["Mihi", "MIHI", "tibi"]));
    expect(replace).toEqual([["zzz", "tibi"]]);
  });
});

describe("entries", () => {
  it.each([
    [{ normalize: "latin,marks" }, "vōs", "uos"],
    [{ keep: "apostrophes" }, "don^t", "don't"],
    [{ tokenizer: "stylo:English.all" }, "Don’t", "don^t"],
    [{ replace: [["vos", "you"]] }, "vos", "you"],
  ])("are spelled like the texts with %j", async (options, entry, expected) => {
    expect((await countText("Don't, vos", { ...options, words: [entry] })).features).toEqual([expected]);
  });

  it("are named if they can never match", async () => {
    const stopwords = ["absent", "he'd", "x-ray", "of the", "漢字"];
    expect(await listNotices(nameTexts(["a b"]), { stopwords })).toEqual([
      '4 entries of `stopwords` can never match a word: "he\'d", "x-ray", "of the" and "漢字". Set `keep: "apostrophes,hyphens"`.',
    ]);
    const options = { stopwords: stopwords.slice(0, 4), keep: "apostrophes,hyphens", features: "words:2" };
    expect(await listNotices(nameTexts(["a b"]), options)).toEqual([]);
    expect(await listNotices([{ name: "a", tokens: ["PRP$", "NN"] }], { stopwords: ["PRP$"] })).toEqual([]);
  });
});

describe("files", () => {
  it.each([
    " | Comment, with a comma\r\nder | article\r\n\r\ndie\t| article\r\nund\r\n",
    "der # article\ndie\nund",
    "der die und\n",
    "der 40\ndie 30\nund 20\n",
    "word count\n  40 der\n  30 die\n   2 und\n",
    "1. der\n2. die\n3. und\n",
    '["der", "die",\n "\\u0075nd"]',
    '{"de": ["der", "die", "und"]}',
    "stop <- c('der', 'die', 'und')",
    "der, die, und",
  ])("%j is a list of three words", async (text) => {
    expect(await parseWordList(Buffer.from(text))).toEqual(["der", "die", "und"]);
  });

  it("keep a phrase on each line", async () => {
    expect(await parseWordList(Buffer.from("of the\nin a\n"))).toEqual(["of the", "in a"]);
  });

  it.each([
    "# Rules\nvnto unto\ngonna  going to\n*h*\n",
    "from,to\r\nvnto,unto\r\ngonna,going to\r\n*h*,\r\n",
    "vnto\tunto\ngonna\tgoing to\n*h*\t\n",
    "vnto -> unto\ngonna → going to\n*h* =>\n",
  ])("%j has three rules", async (text) => {
    expect(await parseReplacements(Buffer.from(text))).toEqual([
      ["vnto", "unto"],
      ["gonna", "going to"],
      ["*h*", ""],
    ]);
  });
});

describe("bundled lists", () => {
  it.each([
    ["stopwords:German", "und"],
    ["stopwords:de", "und"],
    ["stopwords:deu", "und"],
    ["stopwords:no", "ikke"],
    ["pronouns:latin", "mihi"],
  ])("%s has %s", async (name, word) => {
    expect(await loadWordList(name)).toContain(word);
  });

  it("are listed if the language has none", async () => {
    await expect(loadWordList("pronouns:klingon")).rejects.toThrow("dutch, english, french");
  });
});

it("`cutoff` limits the ranking before culling and stop words", async () => {
  const texts = nameTexts(["a a a a a b b c d", "b b c c d"]);
  expect((await count(texts, { cutoff: 3, culling: 100, stopwords: ["b"], engine })).features).toEqual(["c"]);
  expect((await count(texts, { cutoff: 2, skip: 1, engine })).features).toEqual(["b"]);
});
