import * as fc from "fast-check";
import { expect, test } from "vitest";
import { zeta } from "../../../../src/api/index.ts";
import { countItems } from "../../../reference/classifiers.js";
import { getTokens } from "../../../reference/methods.js";
import { collectNotices, expectAllClose } from "../../../support/authored-texts.js";
import { generateTexts } from "../../../support/synthetic.js";

const texts = generateTexts();
const [firstAuthor, secondAuthor] = new Set(texts.map(({ author }) => author));

/** Returns the set of words in each slice. */
function listSlices(sideTexts, sliceLength, step) {
  return sideTexts.map(getTokens).flatMap((tokens) => {
    const starts = [...tokens.keys()].filter((start) => start % step === 0 && start + sliceLength <= tokens.length);
    return starts.map((start) => new Set(tokens.slice(start, start + sliceLength)));
  });
}

test("the scores, their order and the slices' coordinates match a direct count", async () => {
  const optionsArbitrary = fc.record({
    slice: fc.integer({ min: 150, max: 1500 }),
    overlap: fc.nat(100),
    minCount: fc.integer({ min: 1, max: 9 }),
    method: fc.constantFrom("craig", "eder"),
    contrast: fc.constantFrom([secondAuthor], [secondAuthor, firstAuthor]),
  });
  const property = fc.property(optionsArbitrary, async (options) => {
    const { slice: sliceLength, overlap, minCount, method, contrast } = options;
    const textsBySide = [
      texts.filter(({ author }) => author === secondAuthor),
      texts.filter(({ author }) => author !== secondAuthor && author === (contrast[1] ?? author)),
    ];
    const slicesBySide = textsBySide.map((sideTexts) => listSlices(sideTexts, sliceLength, sliceLength - overlap));
    const expectedWords = [...countItems(textsBySide.flat().flatMap(getTokens))].flatMap(([word, occurrenceCount]) => {
      const [p, q] = slicesBySide.map((slices) => slices.filter((words) => words.has(word)).length / slices.length);
      const entry = { word, craig: p - q, eder: (p - q) / (p + q), primary: p, secondary: q };
      return Math.abs(entry[method]) > 0.1 + 1e-12 && occurrenceCount >= minCount ? [entry] : [];
    });

    const { preferred, avoided, slices } = await zeta(texts, options);
    const [actual, expected] = [[...preferred, ...avoided], expectedWords].map((entries) =>
      entries.sort((a, b) => (a.word < b.word ? -1 : 1)),
    );
    const listNumbers = ({ craig, eder, primary, secondary }) => [craig, eder, primary, secondary];
    expect(actual.map(({ word }) => word)).toEqual(expected.map(({ word }) => word));
    expectAllClose(actual.flatMap(listNumbers), expected.flatMap(listNumbers), 12);
    const scores = [...preferred, ...avoided.toReversed()].map((entry) => entry[method]);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    const computeFraction = (words, markers) => markers.filter(({ word }) => words.has(word)).length / words.size;
    expect(slices.filter(({ side }) => side === "primary")).toMatchObject(
      slicesBySide[0].map((words) => ({
        preferred: computeFraction(words, preferred),
        avoided: computeFraction(words, avoided),
      })),
    );
    expect(slices).toHaveLength(slicesBySide.flat().length);
  });
  await fc.assert(property, { numRuns: 12 });
});

test("`words`, `stopwords` and `top` filter the lists", async () => {
  const listPreferred = async (options) =>
    (await zeta(texts, { contrast: firstAuthor, slice: 300, ...options })).preferred.map(({ word }) => word);
  const words = await listPreferred({});
  expect(await listPreferred({ top: 5, stopwords: [words[1].toUpperCase()] })).toEqual([
    words[0],
    ...words.slice(2, 6),
  ]);
  expect(await listPreferred({ words: [words[4], words[2]] })).toEqual([words[2], words[4]]);
});

test("the default slice length is reduced until 90% of each side's texts have a slice", async () => {
  const lengthsByAuthor = { a: [40, ...Array(9).fill(1270)], b: [3000, 9000] };
  const unevenTexts = Object.entries(lengthsByAuthor).flatMap(([author, lengths]) =>
    lengths.map((length, index) => ({ name: `${author}${index}`, author, text: "word ".repeat(length) })),
  );
  const { primary, secondary, notices } = await collectNotices(zeta, unevenTexts, { contrast: "a,b" });
  expect([primary, secondary]).toMatchObject([
    { texts: 9, slices: 9 },
    { texts: 2, slices: 2 + 7 },
  ]);
  expect(notices.join(" ")).toMatch(/slices have 1,200 words.*Too short.*: a0/);
});

test("labels may contain commas, and the rest excludes unlabeled texts", async () => {
  const labels = ["Kafka, Franz", "Kafka", "Mann, Thomas", null];
  const labeledTexts = texts.map((text, index) => ({ ...text, author: labels[Math.floor(index / 3)] }));
  const describeSides = async (contrast) => {
    const { primary, secondary } = await zeta(labeledTexts, { contrast, slice: 500 });
    return [primary.label, secondary.label, secondary.texts];
  };
  expect(await describeSides("kafka,franz,Mann, Thomas")).toEqual(["Kafka, Franz", "Mann, Thomas", 3]);
  expect(await describeSides("Kafka,Mann, Thomas")).toEqual(["Kafka", "Mann, Thomas", 3]);
  expect(await describeSides("Kafka, Franz")).toEqual(["Kafka, Franz", "the rest", 6]);
});

test.each([
  [{}, "UsageError", "contrast", /`contrast` is missing/],
  [{ contrast: "nobody" }, "UsageError", "contrast", /"nobody", which is none of the labels "awa"/],
  [{ contrast: "awa,awa" }, "UsageError", "contrast", /two different/],
  [{ contrast: "awa", overlap: 3000 }, "UsageError", "overlap", /`overlap` must be less than `slice`/],
  [
    { contrast: "awa", slice: 3000 },
    "InputError",
    "slice",
    /`slice: 3000` is longer than every text of awa. The longest has 1,500 words/,
  ],
])("the options %j are rejected", async (options, name, option, message) => {
  await expect(zeta(texts, options)).rejects.toMatchObject({ name, option, message: expect.stringMatching(message) });
});

test("more slices than the limit are rejected", async () => {
  const longTexts = ["a", "b"].map((author) => ({ name: author, author, text: "one two ".repeat(63_000) }));
  await expect(zeta(longTexts, { contrast: "a", slice: 100_000, overlap: 99_999 })).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    option: "overlap",
    message: expect.stringMatching(/limit of 50,000.*`overlap`/),
  });
});

test("a side with few slices gets a notice", async () => {
  const { notices } = await collectNotices(zeta, generateTexts({ wordCount: 1000 }), { contrast: "awa", slice: 500 });
  expect(notices.filter((notice) => notice.includes("by chance"))).toEqual([
    expect.stringMatching(/only 6 slices of awa/),
  ]);
});
