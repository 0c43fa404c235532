import * as fc from "fast-check";
import { expect, test } from "vitest";
import { concordance, count, Engine } from "../../../../src/api/index.ts";
import { formatResult } from "../../../support/encode-result.js";

// prettier-ignore
const FRAGMENTS = [
  "the", "The", "THE", "don’t", "don't", "well-known", "e\u0301te\u0301", "été", "İstanbul", "ﬁn", "ſo", "ΟΔΟΣ", "ὁδός",
  "Война", "שָׁלוֹם", "السلام", "हिन्दी", "ภาษาไทย", "紫式部", "ひらがな", "한국어", "𐌰𐌱", "😀", "x1", "1984", "vnto",
  "a\u200db", "co\u00adop", "“", "”", "—", "--", "...", ",", "'", "␣", "=", "\u0001",
];
const SEPARATORS = [" ", " ", " ", "", "\n", " \t ", "\u00a0"];

const arbitraryText = fc
  .array(fc.tuple(fc.constantFrom(...FRAGMENTS), fc.constantFrom(...SEPARATORS)), { minLength: 5, maxLength: 25 })
  .map((pairs) => `so be it ${pairs.flat().join("")}`);

const arbitraryRules = fc.record(
  {
    keepCase: fc.boolean(),
    keep: fc.subarray(["apostrophes", "hyphens", "digits", "punctuation", "typography"], { minLength: 1 }),
    tokenizer: fc.constantFrom("unicode", "legacy"),
  },
  { requiredKeys: [] },
);

const toCorpus = (texts) => texts.map((text, index) => ({ name: `t${index}`, author: `a${index}`, text }));

async function expectCountsToAgree(corpus, options) {
  const table = await count(corpus, { ...options, mfw: 100 });
  const { queries } = await concordance(corpus, { ...options, query: table.features });
  const countRows = ({ occurrences }) => corpus.map((_, row) => occurrences.filter(({ text }) => text === row).length);
  expect(queries.map((result) => [result.query, countRows(result)])).toEqual(
    table.features.map((feature, column) => [feature, table.counts.map((row) => row[column])]),
  );
}

test("every feature has as many rows in each text as `count` gives it, in any script and under any token rules", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(arbitraryText, { minLength: 1, maxLength: 3 }),
      arbitraryRules,
      fc.constantFrom("words", "words:2", "words:3", "chars:1", "chars:3", "chars:5"),
      (texts, rules, features) => expectCountsToAgree(toCorpus(texts), { ...rules, features }),
    ),
    { numRuns: 40 },
  );
});

test("the features of a tokenized corpus are found as they are", () =>
  expectCountsToAgree([{ name: "t", tokens: ["NOUN", "don't", "New York", "noun", "?!", "NOUN"] }], {}));

test("matches and contexts continue across the slices of a long text, on any number of threads", async () => {
  // The slices end at every offset within the phrase, since the length of the numbers varies.
  const text = Array.from({ length: 9000 }, (_, index) => `${index ** 2}\n One, two three`).join("; ");
  const line = text.replace(/\s+/g, " ");
  const engine = new Engine({ threads: 2, inlineBelowMs: 0 });
  for (const [query, source, pattern, getPosition] of [
    ["one two THREE", line, /One, two three/g, (_, rank) => 3 * rank + 1],
    ["chars:3=e, two thr", line.toLowerCase(), /e, two thr/g, ({ index }) => index + 1],
  ]) {
    const expectedLines = Array.from(source.matchAll(pattern), (match, rank) => {
      const [start, end] = [match.index, match.index + match[0].length];
      const [left, right] = [source.slice(Math.max(0, start - 30), start), source.slice(end, end + 30)];
      return [getPosition(match, rank), left, match[0], right].join("|");
    });
    const [{ occurrences }] = (await concordance(toCorpus([text, text]), { query, context: 30, engine })).queries;
    const lines = occurrences.map(({ position, left, match, right }) => [position, left, match, right].join("|"));
    expect(lines.join("\n") === [...expectedLines, ...expectedLines].join("\n"), query).toBe(true);
  }
  await engine.close();
});

test("a typed query is tokenized as the texts are, and a notice explains one without a match", async () => {
  const notices = [];
  const result = await concordance(toCorpus(["=I don’t know, Mary.", "Mary in 1850"]), {
    query: ["Don't", "MARY", "1850", "john"],
    context: 7,
    onNotice: (notice) => notices.push(notice),
  });
  expect(await formatResult("concordance", result)).toBe(
    [
      "feature,text,author,position,left,match,right",
      `don t,t0,a0,2,"'=I ",don't," know, "`,
      'mary,t0,a0,5," know, ",Mary,.',
      'mary,t1,a1,1,,Mary," in 185"\n',
    ].join("\n"),
  );
  expect(notices.slice(1)).toEqual([
    '`query: "Don\'t"` is read as "don t".',
    '`query: "1850"` has no words. For digits or punctuation, set `keep`.',
    '`query: "john"` does not occur.',
  ]);
});

test.each([
  [{}, "`query` is missing"],
  [{ query: ["a", "chars:2=ab"] }, "both words and character n-grams"],
  [{ query: "commas", features: "surface" }, "must be words or characters"],
  [{ query: "chars:1=a", context: 0 }, "more than 2,000,000 occurrences"],
])("%j is rejected", ({ query, ...options }, expectedMessage) =>
  expect(
    concordance(toCorpus([query === "chars:1=a" ? "a ".repeat(2_000_001) : "a"]), { query, ...options }),
  ).rejects.toMatchObject({
    message: expect.stringContaining(expectedMessage),
    option: "query",
  }),
);
