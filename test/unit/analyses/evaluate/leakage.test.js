// No text may be evidence for itself, whatever its name.
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { attribute, cluster, count, evaluate, inspect, sweep, tabulate, train } from "../../../../src/api/index.ts";
import { collectNotices, generateSplit } from "../../../support/authored-texts.js";
import { createTempDirectory } from "../../../support/run.js";
import { createRandom, generateTexts, toFiles } from "../../../support/synthetic.js";

const OPTIONS = { features: "words", mfw: 60 };
const TITLES = ["löwen", "winter", "harbor", "garden"];

/**
 * Returns `sourceCount` sets of `partCount` texts. Each set has its own word frequencies, so a label that is assigned to
 * several sets can be predicted only by leakage within a set.
 */
const generateSources = (sourceCount, partCount, wordCount = 300) =>
  Map.groupBy(
    generateTexts({ authorCount: sourceCount, textsPerAuthor: partCount, wordCount, vocabularySize: 120, style: 1 }),
    ({ author }) => author,
  )
    .values()
    .map((texts) => texts.map(({ text }) => text))
    .toArray();

const parts = generateSources(12, 3).flatMap((texts, index) =>
  texts.map((text, part) => ({ author: `zoë${"abcd"[index % 4]}`, title: TITLES[index >> 2], number: part + 1, text })),
);
const nameParts = (formatName) => parts.map((part) => ({ name: formatName(part), text: part.text }));
const wholeTexts = parts
  .filter(({ number }) => number === 1)
  .map(({ author, title, text }) => ({ name: `${author}_${title}`, text }));

/** Returns the held-out accuracies of `evaluate`, `sweep` and `train`. */
async function computeScores(texts, options) {
  const { evaluations } = await evaluate(texts, { ...OPTIONS, ...options });
  const { rows } = await sweep(texts, { ...OPTIONS, eval: "nn", ...options });
  const { heldOut } = await train(texts, { ...OPTIONS, ...options });
  return [evaluations[0].accuracy, rows[0].score, heldOut.accuracy];
}

/** Inserts `insertionCount` words at random positions, as another edition does. */
function editText(text, insertionCount, seed) {
  const random = createRandom(seed);
  const words = text.split(" ");
  for (let i = 0; i < insertionCount; i++) words.splice(random() * words.length, 0, `variant${"abcdefgh"[i % 8]}`);
  return words.join(" ");
}

test("the naming and the Unicode form of parts do not change a held-out score", async () => {
  const expectedScores = await computeScores(
    parts.map((part, index) => ({ ...part, name: `t${index}`, work: part.author + part.title })),
  );
  expect(Math.max(...expectedScores)).toBeLessThan(0.5);
  const namings = fc.constantFrom(
    ({ author, title, number }) => `${author}_${title}_ch${number}`,
    ({ author, title, number }) => `${author}_${title}-part${number}`,
    ({ author, title, number }) => `${author}_${title} (${number})`,
    ({ author, title, number }) => `${author}_${title}_${"I".repeat(number)}`,
    ({ author, title, number }) => `${author}/${title} ${number}`,
    ({ author, title, number }) => `${author}/${title}/0${number}`,
    ({ author, title, number }) => `${author}/${title}/chapter_0${number}`,
  );
  await fc.assert(
    fc.asyncProperty(namings, fc.integer({ min: 0, max: 3 }), async (formatName, decomposedPartCount) => {
      const texts = nameParts((part) => formatName(part).normalize(part.number <= decomposedPartCount ? "NFD" : "NFC"));
      expect(await computeScores(texts)).toEqual(expectedScores);
    }),
    { numRuns: 12 },
  );
});

describe("copies", () => {
  const addCopies = (indices, insertionCount) => [
    ...wholeTexts,
    ...indices.map((index, seed) => ({
      name: `${wholeTexts[index].name.split("_")[0]}_another edition ${"x".repeat(seed + 1)}z`,
      text: editText(wholeTexts[index].text, insertionCount, seed).toUpperCase(),
    })),
  ];

  test("change no held-out score and no prediction", async () => {
    const unknownTexts = [{ name: "letter", text: parts[1].text }];
    const computeResults = async (texts) => [
      await computeScores(texts),
      (await attribute(texts, unknownTexts, OPTIONS)).texts,
    ];
    const expectedResults = await computeResults(wholeTexts);
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.nat(11), { minLength: 1, maxLength: 15 }),
        fc.nat(2),
        async (indices, insertionCount) => {
          expect(await computeResults(addCopies(indices, insertionCount))).toEqual(expectedResults);
        },
      ),
      { numRuns: 8 },
    );
  });

  test("inflate the scores only with `keepCopies`", async () => {
    const texts = addCopies([...wholeTexts.keys()], 1);
    expect((await computeScores(texts, { keepCopies: true }))[1]).toBe(1);
    const { notices } = await collectNotices(sweep, texts, OPTIONS);
    expect(notices[0]).toMatch(/^24 texts, .* 12 works$/);
    expect(notices[1]).toContain("Excluded 12 copies");
  });

  test.each([
    ["an index", tabulate],
    ["a table of counts", (texts) => count(texts, { mfw: 100 })],
  ])("are found in %s", async (_, buildTable) => {
    const { rows } = await sweep(await buildTable(addCopies([...wholeTexts.keys()], 1)), { mfw: 60, eval: "nn" });
    expect(rows[0].score).toBe((await computeScores(wholeTexts))[1]);
  });

  test("do not confirm a wrong label", async () => {
    const { knownTexts, unknownTexts } = generateSplit();
    const [{ text, author }] = unknownTexts;
    const misfiledTexts = [...knownTexts, { name: "misfiled", author: unknownTexts[1].author, text }];
    const queries = [{ name: "query", text: editText(text, 1, 0) }];
    expect((await attribute(misfiledTexts, queries, OPTIONS)).texts[0].predicted).toBe(author);
    expect((await attribute(await train(misfiledTexts, OPTIONS), queries)).texts[0].probability).toBeNull();
  });

  test.each([
    [30, 4000, 200],
    [200, 400, 4],
    [2100, 60, 1],
  ])(
    "are told from %i independent samples of %i words, despite %i insertions",
    async (textCount, wordCount, insertionCount) => {
      const samples = generateTexts({ authorCount: 1, textsPerAuthor: textCount, wordCount, vocabularySize: 300 });
      const originals = samples.filter((_, index) => index % (textCount / 10) === 0);
      const copies = originals.map(({ name, text }, seed) => ({
        name: `${name}copy`,
        text: editText(text, insertionCount, seed),
      }));
      const { warnings } = await inspect([...samples, ...copies]);
      expect(warnings.filter(({ kind }) => kind === "duplicate").map(({ texts }) => texts)).toEqual(
        originals.map(({ name }) => [name, `${name}copy`]),
      );
    },
  );
});

describe("numbered files", () => {
  const essays = generateTexts({ authorCount: 3, textsPerAuthor: 12, wordCount: 200, vocabularySize: 120 });
  const nameEssays = (title) => essays.map(({ author, text }, index) => ({ name: `${author}_${title}${index}`, text }));

  test("are separate works if they are named for a kind of text", async () => {
    expect(await computeScores(nameEssays("essay_"))).toEqual(await computeScores(nameEssays("")));
  });

  test("stop a run if they are nearly all of an author, until `works` is set", async () => {
    const texts = nameEssays("spectator_");
    const letter = { name: `${essays[0].author}_letter`, text: parts[0].text };
    const message = /12 numbered files of \w+_spectator .* `works: "files"`/;
    await expect(sweep(texts, { eval: "nn" })).rejects.toThrow(message);
    await expect(evaluate([...texts, letter])).rejects.toThrow(message);
    await expect(attribute([...texts, letter], texts.slice(0, 3))).rejects.toThrow(message);
    expect(await computeScores(texts, { works: "files" })).toEqual(await computeScores(nameEssays("")));
  });

  test("give no probability if their work, which is held out, is nearly all of an author", async () => {
    const texts = essays.map((essay, index) => ({ ...essay, work: index < 11 ? "novel" : essay.name }));
    const { notices, ...result } = await collectNotices(attribute, texts, texts.slice(0, 1), OPTIONS);
    expect(result.texts[0].probability).toBeNull();
    expect(notices).toContainEqual(expect.stringMatching(/removes most of their class: novel \(91.7% of/));
  });
});

describe("a class other than the author", () => {
  const texts = generateSources(12, 3).flatMap((sourceTexts, index) =>
    sourceTexts.map((text, titleIndex) => ({
      name: `writer${"abcdefghijkl"[index]}_${TITLES[titleIndex]}`,
      gender: "fm"[index % 2],
      text,
    })),
  );
  const metadata = texts.map(({ name, gender }) => ({ name, gender, school: name.split("_")[0] }));
  const corpus = texts.map(({ name, text }) => ({ name, text }));

  test("is scored with each author held out, unless `groupBy` says otherwise", async () => {
    const scores = await computeScores(corpus, { metadata, label: "gender" });
    expect(Math.max(...scores)).toBeLessThan(0.7);
    expect(await computeScores(corpus, { metadata, label: "gender", groupBy: "school" })).toEqual(scores);
    expect(Math.min(...(await computeScores(corpus, { metadata, label: "gender", groupBy: "work" })))).toBeGreaterThan(
      Math.max(...scores),
    );
    await expect(evaluate(corpus, { metadata, label: "gender", groupBy: "year" })).rejects.toThrow(
      "`groupBy` expects work,",
    );
  });

  test("may come from the directories", async () => {
    const nestedTexts = texts.map(({ name, gender, text }) => ({ name: `${gender}/${name}`, text }));
    expect(await computeScores(nestedTexts, { label: "folder" })).toEqual(
      await computeScores(corpus, { metadata, label: "gender" }),
    );
  });
});

describe("attribute", () => {
  const { knownTexts, unknownTexts } = generateSplit();

  test("does not train on an unknown directory inside the known one", async () => {
    const directory = createTempDirectory(
      toFiles([
        ...knownTexts.map(({ author, text }, index) => ({ name: `${author}/known${index}`, text })),
        ...unknownTexts.map(({ text }, index) => ({ name: `pending/query${index}`, text })),
      ]),
    );
    const { authors, texts } = await attribute(directory, join(directory, "pending"), OPTIONS);
    expect(authors).not.toContain("pending");
    const notices = [];
    const [firstPath, ...otherPaths] = authors.map((author) => join(directory, author));
    const options = { onNotice: (notice) => notices.push(notice) };
    await expect(attribute(firstPath, otherPaths, options)).rejects.toThrow("a subdirectory per author");
    expect(notices[0]).toContain("Got 4 paths for two corpora");
    expect(texts.map(({ predicted }) => predicted)).toEqual(unknownTexts.map(({ author }) => author));
  });

  test("predicts nothing for a text without words", async () => {
    const digits = { name: "digits", text: "1234 ... 56, 78." };
    const { texts, notices } = await collectNotices(attribute, knownTexts, [digits, unknownTexts[0]], {});
    expect(texts.map(({ name }) => name)).toEqual([unknownTexts[0].name]);
    expect(notices).toContain("Excluded for having no words: digits.");
    await expect(attribute(knownTexts, [digits])).rejects.toThrow("no words in digits");
  });

  test("is no more certain than Laplace's rule of succession", async () => {
    const longTexts = generateTexts({ authorCount: 4, textsPerAuthor: 1, wordCount: 5000, vocabularySize: 120 }).slice(
      0,
      1,
    );
    const { texts, heldOut } = await attribute(
      knownTexts,
      [...unknownTexts, { name: "long", text: longTexts[0].text }],
      OPTIONS,
    );
    expect(heldOut.works).toBe(16);
    expect(Math.max(...texts.map(({ probability }) => probability))).toBe(1 - 1 / 18);
    for (const { candidates } of texts)
      expect(candidates.reduce((total, { probability }) => total + probability, 0)).toBeCloseTo(1, 12);
  });
});

test("the baseline is the majority class", async () => {
  const texts = generateTexts({ authorCount: 3, textsPerAuthor: 6, wordCount: 100 }).filter(
    (_, index) => index < 6 || index % 3 === 0,
  );
  expect((await evaluate(texts, OPTIONS)).chance).toBe(6 / 10);
});

test("a notice names the texts that are much shorter than the others", async () => {
  const note = { name: "zoëa_note", text: "only a few words" };
  expect((await collectNotices(cluster, [...wholeTexts, note], {})).notices).toContainEqual(
    expect.stringMatching(/^Much shorter .* zoëa_note \(4 words\)/),
  );
  expect((await collectNotices(cluster, wholeTexts, {})).notices.join()).not.toContain("Much shorter");
});
