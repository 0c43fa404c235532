import * as fc from "fast-check";
import { expect, test } from "vitest";
import { attribute, explain, toSvg, zeta } from "../../../../../src/api/index.ts";
import { sum } from "../../../../../src/utils/lists.ts";
import { formatResult } from "../../../../support/encode-result.js";
import { generateTexts } from "../../../../support/synthetic.js";

/** Gries's formula, from the words of `texts`. */
function expectDirectDispersion(dispersion, word, texts) {
  const works = [...Map.groupBy(texts, (text) => text.work ?? text.name)].map(([work, parts]) => {
    const words = parts.flatMap(({ text }) => text.split(" "));
    return { work, length: words.length, count: words.filter((token) => token === word).length };
  });
  const [totalCount, totalLength] = [sum(works.map(({ count }) => count)), sum(works.map(({ length }) => length))];
  expect(dispersion === null).toBe(works.length < 2 || totalCount === 0);
  if (dispersion === null) return;
  const excesses = works.map(({ count, length }) => count / totalCount - length / totalLength);
  const topIndex = works.findIndex(({ work }) => work === dispersion.work);
  expect([dispersion.dp, excesses[topIndex], dispersion.share]).toEqual(
    [sum(excesses.map(Math.abs)) / 2, Math.max(...excesses), works[topIndex].count / totalCount].map((value) =>
      expect.closeTo(value, 12),
    ),
  );
}

const filterByAuthor = (texts, author) => texts.filter((text) => text.author === author);

test("the dispersions of `zeta` and `explain` follow Gries's formula, over works", async () => {
  const arbitraryText = fc.array(fc.constantFrom(..."a b c d e f g h".split(" ")), { minLength: 6, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(fc.array(arbitraryText, { minLength: 5, maxLength: 10 }), async (wordLists) => {
      const texts = wordLists.map((words, index) => ({
        name: `t${index}`,
        author: "xy"[index % 2],
        work: `${"xy"[index % 2]}${index % 3}`,
        text: words.join(" "),
      }));
      const { preferred, avoided } = await zeta(texts, { contrast: "x,y", slice: 3, threshold: 0 });
      const { profiles, separators, pair } = await explain(texts, { text: "t0", part: ["profiles", "separators"] });
      for (const [features, author] of [
        [preferred, "x"],
        [avoided, "y"],
        [[...pair.words, ...profiles.flatMap(({ below }) => below)]],
        ...profiles.map((profile) => [profile.above, profile.author]),
        ...separators.map((feature) => [[feature], feature.author]),
      ]) {
        for (const { word, dispersion } of features)
          expectDirectDispersion(dispersion, word, author ? filterByAuthor(texts, author) : texts);
      }
    }),
    { numRuns: 25 },
  );
});

test("a name that one work supplies is marked in every output, and a habit of all works is not", async () => {
  const knownTexts = generateTexts({ authorCount: 2, textsPerAuthor: 4, wordCount: 600, vocabularySize: 60 }).map(
    (text, index) => {
      const extraWords = index === 0 ? " mary whilst mary" : index < 4 ? " whilst" : "";
      const sentences = text.text.match(/(\S+ ?){20}/g).map((sentence) => sentence.trim() + extraWords);
      return { ...text, text: sentences.join(" ") + (index === 1 ? " mary" : "") };
    },
  );
  const [{ author, name }] = knownTexts;
  const zetaResult = await zeta(knownTexts, { contrast: [author], slice: 100 });
  const findDispersion = (word) => zetaResult.preferred.find((marker) => marker.word === word).dispersion;
  expect(findDispersion("mary")).toMatchObject({ work: name, share: 60 / 61, singleWork: true });
  expect(findDispersion("whilst").singleWork).toBe(false);
  expect(await formatResult("zeta", zetaResult, "table")).toContain(`mary (98.4% in ${name})`);
  expect(await toSvg("zeta", zetaResult)).toMatch(/>† rests on a single work<.*>mary†</s);

  const letter = [{ name: "letter", text: `${knownTexts[2].text}${" mary".repeat(80)}` }];
  const result = await attribute(knownTexts, letter, { features: "words", deciding: 30 });
  for (const entry of result.dispersions)
    expectDirectDispersion(entry.dispersion, entry.feature, filterByAuthor(knownTexts, entry.author));
  expect(await formatResult("attribute", result, "table")).toContain(`‹mary› (98.4% in ${name})`);
  expect(await formatResult("attribute", result, "features")).toContain(`,${name},${60 / 61},1\n`);
});
