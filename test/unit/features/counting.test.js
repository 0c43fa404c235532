import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { count, sweep } from "../../../src/api/index.ts";
import { openCorpus } from "../../../src/corpus/sources/open.ts";
import { countSources } from "../../../src/features/counting/count-sources.ts";
import { mergeCounts } from "../../../src/features/counting/merge-counts.ts";
import { getFeatureNames, selectColumns } from "../../../src/features/select.ts";
import { createStringDecoder } from "../../../src/features/string-table.ts";
import { labelCounts, tabulate } from "../../../src/features/tables/tabulate.ts";
import { tabulateSpans, tokenizeCorpus } from "../../../src/features/tables/tokens.ts";
import {
  buildVocabulary,
  countWithVocabulary,
  getBlockWidths,
  getVocabularyNames,
} from "../../../src/features/tables/vocabulary.ts";
import {
  buildExpectedTable,
  countFeatures,
  extractFeatureRows,
  listNgrams,
  rankByScore,
  simplifyCountResult,
  tokenizeText,
} from "../../reference/features.js";
import { omitProvenance } from "../../support/results.js";
import { createTempDirectory } from "../../support/run.js";
import { createRandom, generateTexts } from "../../support/synthetic.js";
import {
  arbitraryText,
  arbitraryTokenOptions,
  createSettings,
  engine,
  expectTable,
  job,
  loadDenseFrequencies,
  MAX_MFW,
  nameTexts,
  runOnEachEngine,
} from "./support.js";

const ALL_BLOCK_KINDS = "words+words:2+chars:3+shapes:4+collocations:1+surface";
const sampleTexts = generateTexts({ wordCount: 700 });

const rankFeatures = (rows) => rankByScore(countFeatures(rows.flat()));

describe("n-grams", () => {
  it("match the reference, with or without segments, for any mfw", async () => {
    const property = fc.property(
      fc.array(arbitraryText, { minLength: 1, maxLength: 4 }),
      arbitraryTokenOptions,
      fc.constantFrom("words", "words:2", "words:4", "chars:1", "chars:2", "chars:5", "shapes:1", "shapes:5"),
      fc.constantFrom(undefined, 5, 11),
      fc.constantFrom(1, 7, MAX_MFW),
      async (texts, tokenOptions, features, segment, mfw) => {
        const options = { ...tokenOptions, features, segment };
        const rows = texts.flatMap((text) => extractFeatureRows(text, options));
        fc.pre(rows.flat().length > 0);
        const expected = buildExpectedTable(rows, rankFeatures(rows).slice(0, mfw));
        expectTable(await count(nameTexts(texts), { ...options, mfw, engine }), expected);
      },
    );
    await fc.assert(property, { numRuns: 400 });
  });

  it.each(["words:3", "chars:4", "shapes:5"])("of %s span the slices of a long text", async (features) => {
    // Each text has over two slices of 64 KiB.
    const texts = generateTexts({ authorCount: 1, textsPerAuthor: 2, wordCount: 40_000, vocabularySize: 30 }).map(
      ({ text }) => text.replaceAll(" wa ", " \n wa "),
    );
    const expected = buildExpectedTable(texts.flatMap((text) => extractFeatureRows(text, { features })));
    expectTable(await count(nameTexts(texts), { features, mfw: MAX_MFW, engine }), expected);
  });

  it.each([undefined, 9000])(
    "of several lengths are correct as the alphabet grows, in segments of %s",
    async (segment) => {
      // There are far more 4-grams than the n-gram cache holds, and then more symbols than it supports.
      const random = createRandom(1);
      const characters = [60, 126, 127, 128, 400].flatMap((alphabetSize) =>
        Array.from({ length: 20_000 }, () => String.fromCodePoint(0x4e00 + Math.floor(random() * alphabetSize))),
      );
      // Each of these characters is one word.
      const rowLength = segment ?? characters.length;
      const rows = Array.from({ length: Math.floor(characters.length / rowLength) }, (_, row) =>
        characters.slice(row * rowLength, (row + 1) * rowLength).join(""),
      );
      const settings = createSettings({ features: "chars:2+chars:3+chars:4+chars:5", segment });
      const table = await tabulate(nameTexts([characters.join("")]), settings, job);
      for (const block of table.blocks) {
        const { starts, columns, values } = block.rows;
        const decodeName = createStringDecoder(block.featureNames);
        const mismatchedRows = rows.filter((text, row) => {
          const ngrams = Array.from({ length: text.length - block.spec.n + 1 }, (_, i) =>
            text.slice(i, i + block.spec.n),
          );
          const expectedCounts = countFeatures(ngrams);
          for (let cell = starts[row]; cell < starts[row + 1]; cell++) {
            const name = decodeName(columns[cell]);
            if (expectedCounts.get(name) !== values[cell]) return true;
            expectedCounts.delete(name);
          }
          return expectedCounts.size > 0;
        });
        expect([starts.length - 1, mismatchedRows.length]).toEqual([rows.length, 0]);
      }
    },
  );

  const variedTexts = generateTexts({ authorCount: 10, textsPerAuthor: 2, wordCount: 2000, style: 1 });

  it.each(["words", "words:2", "chars:3"])(
    "of %s have the same top ranks when the merge is pruned",
    async (features) => {
      const rows = variedTexts.flatMap(({ text }) => extractFeatureRows(text, { features }));
      const expected = buildExpectedTable(rows, rankFeatures(rows).slice(0, 60));
      for (const result of await runOnEachEngine((engine) => count(variedTexts, { engine, features, mfw: 60 })))
        expectTable(result, expected);
    },
  );

  it("are the same on 1, 2 and 5 threads", async () => {
    const [expected, ...results] = await runOnEachEngine(async (engine) =>
      JSON.stringify(await count(variedTexts, { engine, features: ALL_BLOCK_KINDS, segment: 450, mfw: 300 })),
    );
    expect(results).toEqual([expected, expected]);
  });
});

describe("long word n-grams", () => {
  /** Returns words of three letters, among which no long phrase repeats. */
  function generateUniquePhrases(wordCount) {
    let state = 1;
    const drawLetter = () => String.fromCharCode(97 + ((state = (state * 48271) % 2147483647) % 26));
    return Array.from({ length: wordCount }, () => drawLetter() + drawLetter() + drawLetter()).join(" ");
  }
  const texts = nameTexts(Array(40).fill(generateUniquePhrases(240_000)));

  it("are rejected as soon as the first texts show that there will be too many", async () => {
    await expect(count(texts, { features: "words:12", engine })).rejects.toMatchObject({
      code: "LIMIT_EXCEEDED",
      option: "features",
      message: expect.stringMatching(/over 80,000,000 distinct phrases.*shorter n-grams in `features`/),
    });
  });

  it("are counted if the corpus is within the limit", async () => {
    const result = await count(texts.slice(0, 1), { features: "words:12", mfw: 3, engine });
    expect([result.texts[0].tokens, [...result.counts[0]]]).toEqual([240_000 - 11, [1, 1, 1]]);
  });
});

describe("blocks", () => {
  it("each have the same counts as alone, at their own size", async () => {
    const combinedResult = await count(sampleTexts, { features: "chars:3@7+words+words:2@2", mfw: 4 });
    const blockResults = [
      await count(sampleTexts, { features: "chars:3", mfw: 7 }),
      await count(sampleTexts, { mfw: 4 }),
      await count(sampleTexts, { features: "words:2", mfw: 2 }),
    ];
    const prefixes = ["chars:3=", "", "words:2="];
    expect(combinedResult.features).toEqual(
      blockResults.flatMap(({ features }, index) => features.map((name) => prefixes[index] + name)),
    );
    expect(simplifyCountResult(combinedResult).counts).toEqual(
      sampleTexts.map((_, row) => blockResults.flatMap(({ counts }) => [...counts[row]])),
    );
  });

  it("are interleaved in a sweep, so that each MFW size is a prefix with the features of a run at that size", async () => {
    const table = await tabulate(sampleTexts, createSettings({ features: "words+chars:2+words:2@5" }), job);
    const mfwSizes = [3, 10, 40];
    const sweepSelection = selectColumns(table, {}, mfwSizes, job);
    const getColumnsByName = (selection, width) => {
      const rows = loadDenseFrequencies(selection);
      const names = getFeatureNames(table, selection).slice(0, width);
      return Object.fromEntries(names.map((name, column) => [name, rows.map((row) => row[column])]));
    };
    expect(sweepSelection.widths).toEqual([11, 25, 85]);
    for (const [index, mfw] of mfwSizes.entries()) {
      const expected = getColumnsByName(selectColumns(table, {}, [mfw], job));
      expect(getColumnsByName(sweepSelection, sweepSelection.widths[index])).toEqual(expected);
    }
  });

  it("keep their own ranks for measures that weight by rank, whatever the other MFW sizes", async () => {
    const computeGaps = async (mfw) =>
      (await sweep(sampleTexts, { features: "words+chars:2", measure: "stylo:eder", eval: "gap", mfw })).rows;
    expect((await computeGaps([10, 40])).at(-1).score).toBeCloseTo((await computeGaps(40))[0].score, 10);
  });

  it.each(["chars", "words:0", "chars:4000", "surface:2", "words+words:1", "words@0", "words+", "pos"])(
    "reject %s",
    async (features) => {
      await expect(count(sampleTexts, { features })).rejects.toMatchObject({
        code: "INVALID_OPTION",
        option: "features",
        message: expect.stringMatching(/^`features` (expects|names words twice)/),
      });
    },
  );
});

describe("surface", () => {
  const computeMeasures = async (text, options) => {
    const { features, counts } = await count(nameTexts([text]), { features: "surface", ...options });
    return Object.fromEntries(features.map((name, column) => [name, counts[0][column]]));
  };

  it.each([{}, { keep: "punctuation" }])("measures lengths, punctuation and rare words with %j", async (options) => {
    expect(await computeMeasures('"Oh, no!" Él said -- no; (why?) So: oh — oh...', options)).toEqual({
      "word length": 21 / 9,
      "sentence length": 3,
      commas: 1 / 9,
      semicolons: 1 / 9,
      colons: 1 / 9,
      "question marks": 1 / 9,
      "exclamation marks": 1 / 9,
      dashes: 2 / 9,
      parentheses: 1 / 9,
      "quotation marks": 2 / 9,
      "words used once": 4 / 9,
      "words used twice": 1 / 9,
    });
  });

  it("counts rare words in complete windows of 200, so that their fraction does not depend on length", async () => {
    const words = tokenizeText(sampleTexts[0].text);
    const wordCounts = [0, 200, 400].flatMap((start) => [...countFeatures(words.slice(start, start + 200)).values()]);
    expect(await computeMeasures(sampleTexts[0].text)).toMatchObject({
      "words used once": wordCounts.filter((wordCount) => wordCount === 1).length / 600,
      "words used twice": wordCounts.filter((wordCount) => wordCount === 2).length / 600,
    });
  });
});

describe("chunks", () => {
  it("drop nothing, and merge a short remainder into the previous row", async () => {
    const words = tokenizeText(sampleTexts[0].text);
    const texts = nameTexts([40, 100, 149, 150, 320].map((length) => words.slice(0, length).join(" ")));
    const table = await tabulate(texts, createSettings({ features: "words:2" }), job, { chunkLength: 100 });
    expect([...table.tokenCounts]).toEqual([40, 100, 149, 100, 50, 100, 100, 120]);
    expect([...table.documentIndices]).toEqual([0, 1, 2, 3, 3, 4, 4, 4]);
    const selection = selectColumns(table, {}, [MAX_MFW], job);
    const { counts } = buildExpectedTable(
      [listNgrams(words.slice(199, 320), 2, " ")],
      getFeatureNames(table, selection),
    );
    expect(loadDenseFrequencies(selection)[7]).toEqual(counts[0].map((value) => value / 120));
  });

  it("have the characters up to the end of their last word, however cleaning changes the text", async () => {
    const property = fc.property(arbitraryText, fc.integer({ min: 1, max: 400 }), async (unit, chunkLength) => {
      // The text is many times longer than the spans in which a passage is cleaned.
      const repeatCount = Math.ceil(3000 / unit.length);
      const texts = nameTexts([`${unit} end `.repeat(repeatCount)]);
      const options = { features: "chars:3", keepCase: true };
      const [ngrams] = extractFeatureRows(texts[0].text, options);
      const table = await tabulate(texts, createSettings(options), job, { chunkLength });
      const { counts } = await count(table, { mfw: MAX_MFW, engine });
      const columnSums = counts.reduce((sums, row) => sums.map((sum, column) => sum + row[column]));
      expect(columnSums.join()).toBe(buildExpectedTable([ngrams]).counts[0].join());

      const unitTokenCount = tokenizeText(`${unit} end`, options).length;
      const alignedTable = await tabulate(texts, createSettings(options), job, { chunkLength: unitTokenCount });
      const unitLength = (ngrams.length + 3) / repeatCount;
      expect([...alignedTable.blocks[0].totals]).toEqual(
        Array.from({ length: repeatCount }, (_, row) => unitLength - 3 * Number(row === 0)),
      );
    });
    await fc.assert(property, { numRuns: 60 });
  });

  it("are the same wherever the last slice of a text starts", async () => {
    // A slice has 16,384 of these words.
    const lengths = [16_000, 16_384, 16_385, 16_499, 16_500, 17_000, 17_499, 17_500];
    const texts = nameTexts(lengths.map((length) => "abc ".repeat(length)));
    const table = await tabulate(texts, createSettings({ features: "words:2+chars:4" }), job, { chunkLength: 1000 });
    const expectedLengths = lengths.flatMap((length) => {
      const fullChunkCount = Math.round(length / 1000) - 1;
      return [...Array(fullChunkCount).fill(1000), length - 1000 * fullChunkCount];
    });
    expect([...table.tokenCounts]).toEqual(expectedLengths);
    const isFirst = (row) => table.documentIndices[row] !== table.documentIndices[row - 1];
    const rowSums = table.blocks.map(({ rows: { starts, values } }) =>
      expectedLengths.map((_, row) =>
        values.subarray(starts[row], starts[row + 1]).reduce((sum, value) => sum + value),
      ),
    );
    expect(rowSums).toEqual([
      expectedLengths.map((length, row) => length - isFirst(row)),
      expectedLengths.map((length, row) => 4 * length - 4 * isFirst(row)),
    ]);
  });
});

describe("rows that are copied out in batches", () => {
  // There are so many distinct words that a batch ends inside a text, and some counts overflow their packed cells.
  const random = createRandom(1);
  const vocabulary = Array.from({ length: 20_000 }, (_, rank) =>
    rank.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]),
  );
  const wordLists = [0, 1].map(() => Array.from({ length: 100_330 }, () => vocabulary[Math.floor(20_000 ** random())]));
  const texts = nameTexts(wordLists.map((words) => words.join(" ")));

  it("are complete when the last chunk of a text is merged into the previous one", async () => {
    const rows = wordLists.flatMap((words) =>
      Array.from({ length: 100 }, (_, row) => words.slice(1000 * row, row < 99 ? 1000 * (row + 1) : undefined)),
    );
    const table = await tabulate(texts, createSettings(), job, { chunkLength: 1000 });
    expectTable(await count(table, { mfw: 40 }), buildExpectedTable(rows, rankFeatures(wordLists).slice(0, 40)));
  });

  it("are complete as sequences", async () => {
    const stream = await tokenizeCorpus(texts, createSettings({ segment: 1000 }), job);
    const expectedWords = wordLists.flatMap((words) => words.slice(0, 100_000));
    expect(Array.from(stream.tokens, createStringDecoder(stream.vocabulary)).join()).toBe(expectedWords.join());
  });
});

it("batched small files keep their names, order and counts on any number of threads, among other formats", async () => {
  // Files are batched once there are more than 1,024.
  const names = Array.from({ length: 1500 }, (_, index) => `a_${1000 + index}`);
  const rows = names.map((_, index) => ["all", "x".repeat(1 + (index % 7)), "y".repeat(1 + (index % 11))]);
  const files = names.map((name, index) =>
    index % 1000 === 7 ? [`${name}.html`, `<p>${rows[index].join(" ")}</p>`] : [`${name}.txt`, rows[index].join(" ")],
  );
  const directory = createTempDirectory(Object.fromEntries(files));
  for (const result of await runOnEachEngine((engine) => count(directory, { engine }))) {
    expect(result.texts.map(({ name }) => name).join()).toBe(names.join());
    expectTable(result, buildExpectedTable(rows));
  }
});

it("a vocabulary gives later texts the columns and values that they would have had in the same table", async () => {
  const settings = createSettings({ features: ALL_BLOCK_KINDS, keepCase: true });
  const knownTable = await tabulate(sampleTexts.slice(0, 9), settings, job, { maxMfw: 30 });
  const knownSelection = selectColumns(knownTable, {}, [30], job);
  const vocabulary = structuredClone(buildVocabulary(knownTable, knownSelection));
  const fullTable = await tabulate(sampleTexts, settings, job);
  const expectedRows = loadDenseFrequencies(selectColumns(fullTable, {}, [30], job, { fitRowCount: 9 }));
  const countFrequencies = async (corpus) =>
    loadDenseFrequencies((await countWithVocabulary(corpus, vocabulary, createSettings(), job)).selection);
  expect(getBlockWidths(vocabulary)).toEqual([30, 30, 30, 2, 30, 12]);
  expect(getVocabularyNames(vocabulary, [...expectedRows[0].keys()])).toEqual(
    getFeatureNames(knownTable, knownSelection),
  );
  expect(await countFrequencies(sampleTexts.slice(9))).toEqual(expectedRows.slice(9));
  expect(await countFrequencies(fullTable)).toEqual(expectedRows);
});

it("the counts of separate runs merge into those of one run", async () => {
  const options = { features: ALL_BLOCK_KINDS, segment: 300 };
  const settings = createSettings(options);
  const { sources } = await openCorpus(sampleTexts, settings, job);
  const runs = await Promise.all(
    [sources.slice(0, 5), [], sources.slice(5)].map((runSources) => countSources(runSources, settings, job)),
  );
  const mergedTable = await labelCounts(await mergeCounts(runs, job), settings, job);
  const results = [await count(mergedTable, { mfw: MAX_MFW }), await count(sampleTexts, { ...options, mfw: MAX_MFW })];
  const [actualJson, expectedJson] = results.map((result) => JSON.stringify(omitProvenance(result)));
  expect(actualJson === expectedJson).toBe(true);
});

it("spans of tokens are counted like texts of those words", async () => {
  const stream = await tokenizeCorpus(sampleTexts, createSettings(), job);
  const words = sampleTexts.flatMap(({ text }) => tokenizeText(text));
  const spans = [5, 300, 250, 1000, 7, 8];
  const rows = [words.slice(5, 300), words.slice(250, 1000), words.slice(7, 8)];
  expect([...stream.starts]).toEqual([0, ...sampleTexts.map((_, index) => 700 * (index + 1))]);
  expectTable(await count(tabulateSpans(stream, spans, stream.texts.slice(0, 3))), buildExpectedTable(rows));
});
