import { describe, expect, test } from "vitest";
import * as api from "../../../src/api/index.ts";
import { collectNotices, removeLabels } from "../../support/authored-texts.js";
import { omitProvenance } from "../../support/results.js";
import { generateTexts } from "../../support/synthetic.js";

const burrows = { ...api };
const { attribute, count, encodeIndex, loadIndex, tabulate, train } = burrows;
const texts = generateTexts({ textsPerAuthor: 4, wordCount: 400 }).map((text, index) => ({
  ...text,
  metadata: { year: String(1850 + 10 * (index % 4)), Gender: index < 8 ? "F" : "M", city: index ? "York" : "Rome, NY" },
}));
const where = "year=1860..";
const selectedTexts = texts.filter((_, index) => index % 4 > 0);
const listNames = (items) => items.map(({ name }) => name);

test.for([
  ["gender=f", [0, 1, 2, 3, 4, 5, 6, 7]],
  [" GENDER != F ", [8, 9, 10, 11, 12, 13, 14, 15]],
  [
    ["gender=M", "year=1860..1870"],
    [9, 10, 13, 14],
  ],
  [
    ["year=..1850, 1880.0", `author=${texts[0].author},${texts[4].author}`],
    [0, 3, 4, 7],
  ],
  ['city="Rome, NY"', [0]],
  [`name=${texts[5].name}`, [5]],
])("%j selects the texts %j", async ([conditions, indices]) => {
  const result = await count(texts, { where: conditions });
  expect(listNames(result.texts)).toEqual(indices.map((index) => texts[index].name));
});

test.for([
  ["year", /expects COLUMN=VALUE/],
  ["year>=1860", /expects COLUMN=VALUE/],
  ["year==1860", /expects COLUMN=VALUE/],
  ["year=1899..1860", /ascending range/],
  ["year=a..b", /ascending range/],
  ["genre=novel", /expects the column .*year.*"genre"/],
  ["gender=X", /No text is left .* has F and M/],
])("rejects %s", async ([condition, message]) => {
  await expect(count(texts, { where: condition })).rejects.toThrow(message);
});

test("names the texts whose value cannot be in a range", async () => {
  const corpus = texts.with(1, { ...texts[1], metadata: { year: "c. 1860" } });
  const { notices } = await collectNotices(count, corpus, { where });
  expect(notices).toContainEqual(expect.stringContaining(`year is not a number: ${texts[1].name}.`));
});

describe("gives the result of a corpus of only the selected texts", () => {
  test.for([
    ["count", { mfw: 30, features: "words+chars:3" }],
    ["count", { mfw: 10_000, segment: 150 }],
    ["distances", { mfw: 30, culling: 50 }],
    ["evaluate", { classifier: "delta", mfw: 30 }],
    ["inspect", {}],
    ["collocations", {}],
    ["concordance", { query: "wf" }],
    ["zeta", { contrast: texts[0].author, slice: 100 }],
    ["curve", { length: 100, repeats: 2, mfw: 30 }],
  ])("in %s with %j", async ([name, options]) => {
    const expected = omitProvenance(await burrows[name](selectedTexts, options));
    expect(omitProvenance(await burrows[name](texts, { ...options, where }))).toEqual(expected);
  });

  test("in a saved index", async () => {
    const expected = omitProvenance(await count(selectedTexts, { mfw: 50 }));
    const fullIndex = loadIndex(encodeIndex(await tabulate(texts)));
    expect(omitProvenance(await count(fullIndex, { mfw: 50, where }))).toEqual(expected);
    const filteredIndex = loadIndex(encodeIndex(await tabulate(texts, { where })));
    expect(omitProvenance(await count(filteredIndex, { mfw: 50 }))).toEqual(expected);
  });

  test("in a table of relative frequencies", async () => {
    const full = await count(texts, { mfw: 10_000 });
    const table = {
      texts: full.texts.map(({ tokens: _tokens, ...text }) => text),
      features: full.features,
      counts: full.counts.map((row) => Array.from(row, (value) => value / 400)),
    };
    const [actual, expected] = [
      burrows.distances(table, { mfw: 20, where }),
      burrows.distances(selectedTexts, { mfw: 20 }),
    ];
    expect(omitProvenance(await actual)).toEqual(omitProvenance(await expected));
  });

  const unknownTexts = removeLabels(generateTexts({ textsPerAuthor: 1, wordCount: 400, seed: 2 }));
  test.for([
    ["attribute", { secondOpinion: true }],
    ["attribute", { classifier: "delta", mfw: "20,40" }],
    ["verify", {}],
    ["rolling", { window: 200, step: 100, mfw: 30 }],
  ])("in the known texts of %s with %j", async ([name, options]) => {
    const expected = omitProvenance(await burrows[name](selectedTexts, unknownTexts, options));
    expect(omitProvenance(await burrows[name](texts, unknownTexts, { ...options, where }))).toEqual(expected);
  });
});

test("a model cannot be filtered", async () => {
  const model = await train(texts, { classifier: "delta" });
  await expect(attribute(model, texts, { where })).rejects.toThrow("Pass `where` to burrows train");
});
