import * as fc from "fast-check";
import { expect, test } from "vitest";
import { assignAuthors } from "../../../../src/analyses/rolling/segmentation.ts";
import { attribute, rolling, tabulate } from "../../../../src/api/index.ts";
import { DISTANCES, fitVectorizers, getTokens } from "../../../reference/methods.js";
import { computeMean, computeSum } from "../../../reference/statistics.js";
import { collectNotices, expectAllClose } from "../../../support/authored-texts.js";
import { omitProvenance } from "../../../support/results.js";
import { generateTexts } from "../../../support/synthetic.js";

const texts = generateTexts({ wordCount: 3000 });
const knownTexts = texts.filter((_, index) => index % 3 < 2);
const [firstText, secondText] = [texts[2], texts[8]];
const splicedText = { name: "spliced", text: `${firstText.text} unseen ${secondText.text}` };
const excerpt = { name: "text", tokens: getTokens(splicedText).slice(2500, 3500) };

const runRolling = async (known, text, options) => omitProvenance(await rolling(known, [text], options));
const sortByDistance = (entries) => entries.toSorted((a, b) => a.distance - b.distance);

test("incremental counts give the distances of windows that are counted separately", async () => {
  const { toZScores } = fitVectorizers(knownTexts, 40);
  const vectors = knownTexts.map((text) => toZScores(getTokens(text)));
  const property = fc.property(
    fc.integer({ min: 1, max: 1000 }),
    fc.integer({ min: 2, max: 300 }),
    fc.constantFrom("cosine", "burrows"),
    fc.constantFrom("mean", "nearest"),
    async (windowSize, step, measure, by) => {
      const { windows } = await runRolling(knownTexts, excerpt, { window: windowSize, step, measure, by, mfw: 40 });
      const expectedWindows = Array.from({ length: Math.floor((1000 - windowSize) / step) + 1 }, (_, index) => {
        const [start, end] = [index * step, index * step + windowSize];
        const vector = toZScores(excerpt.tokens.slice(start, end));
        const neighbors = sortByDistance(
          knownTexts.map(({ name, author }, i) => ({
            text: name,
            author,
            distance: DISTANCES[measure](vector, vectors[i]),
          })),
        );
        const [first, second] = sortByDistance(
          Array.from(
            Map.groupBy(neighbors, ({ author }) => author),
            ([author, entries]) => {
              const distances = entries.map(({ distance }) => distance);
              return { author, distance: by === "mean" ? computeMean(distances) : distances[0] };
            },
          ),
        );
        const margin = second.distance - first.distance;
        return { start, end, first: first.author, second: second.author, margin, nearest: neighbors.slice(0, 3) };
      });
      const formatExactFields = (window) =>
        JSON.stringify(window, ["start", "end", "first", "second", "nearest", "text", "author"]);
      const listFloats = ({ margin, nearest }) => [margin, ...nearest.map(({ distance }) => distance)];
      expect(windows.map(formatExactFields)).toEqual(expectedWindows.map(formatExactFields));
      expectAllClose(windows.flatMap(listFloats), expectedWindows.flatMap(listFloats), 10);
    },
  );
  await fc.assert(property, {
    numRuns: 15,
    examples: [
      [200, 2, "cosine", "mean"],
      [30, 70, "burrows", "mean"],
      [1000, 5, "cosine", "nearest"],
    ],
  });
});

test("by default, a window gets the scores that attribute's classifier gives its words", async () => {
  const imbalancedTexts = [...texts.slice(3, 6), knownTexts[0], knownTexts[4]];
  const { windows } = await runRolling(imbalancedTexts, excerpt, { window: 400, step: 150, mfw: 40 });
  const passages = windows.map(({ start, end }) => ({ name: `w${start}`, tokens: excerpt.tokens.slice(start, end) }));
  const { texts: attributions } = await attribute(imbalancedTexts, passages, { features: "words", mfw: 40 });
  expect(windows).toMatchObject(
    attributions.map(({ candidates: [first, second], margin }) => ({
      first: first.author,
      second: second.author,
      margin: expect.closeTo(margin, 9),
    })),
  );
});

test("the Viterbi path has the lowest cost of all paths", async () => {
  const distancesArbitrary = fc.array(fc.array(fc.nat(9), { minLength: 3, maxLength: 3 }), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.property(distancesArbitrary, fc.constantFrom(0, 0.4, 1, 3), (distances, penalty) => {
    const meanDeviation = computeMean(
      distances.map((row) => Math.sqrt(computeSum(row.map((value) => (value - computeMean(row)) ** 2)) / 2)),
    );
    const computeCost = (path) =>
      computeSum(
        path.map(
          (authorId, i) => distances[i][authorId] + (i > 0 && authorId !== path[i - 1] ? penalty * meanDeviation : 0),
        ),
      );
    const paths = distances.reduce(
      (prefixes) => prefixes.flatMap((path) => [0, 1, 2].map((authorId) => [...path, authorId])),
      [[]],
    );
    const { viterbiPath } = assignAuthors(Float64Array.from(distances.flat()), 3, penalty);
    expect(computeCost([...viterbiPath])).toBeCloseTo(Math.min(...paths.map(computeCost)), 9);
  });
  await fc.assert(property);
});

test("a text shorter than two windows gets a notice", async () => {
  const { notices } = await collectNotices(rolling, knownTexts, [splicedText], {});
  expect(notices.join(" ")).toMatch(/shorter than two windows.*`window`/);
});

test("for another measure, `by` defaults to nearest, or to mean if one author has over twice as many texts as another", async () => {
  const runWith = (known, by) => runRolling(known, splicedText, { window: 1000, measure: "burrows", by });
  const imbalancedTexts = [...texts.slice(3, 6), knownTexts[0], knownTexts[4]];
  const imbalancedResult = await runWith(imbalancedTexts);
  expect(await runWith(knownTexts)).toEqual(await runWith(knownTexts, "nearest"));
  expect(imbalancedResult).toEqual(await runWith(imbalancedTexts, "mean"));
  expect(imbalancedResult).not.toEqual(await runWith(imbalancedTexts, "nearest"));
});

test("a change of author is found, and the segments partition the text", async () => {
  const { hands: segments, changes } = await runRolling(knownTexts, splicedText, { window: 1000, step: 50 });
  const [{ at: offset }] = changes;
  expect(Math.abs(offset - 3000)).toBeLessThan(500);
  expect(segments).toEqual([
    { author: firstText.author, start: 0, end: offset },
    { author: secondText.author, start: offset, end: 6001 },
  ]);
  const followingWords = getTokens(splicedText).slice(offset, offset + 8);
  expect(changes).toEqual([
    { at: offset, from: firstText.author, to: secondText.author, excerpt: followingWords.join(" ") },
  ]);
});

test("the text's own work and texts without an author are excluded from the known texts", async () => {
  const extendedTexts = [...knownTexts, firstText, { ...secondText, author: null }];
  const { notices, ...result } = await collectNotices(rolling, extendedTexts, [firstText], { window: 1000 });
  expect(notices.join("\n")).toMatch(
    new RegExp(`no author: ${secondText.name}.*same work as the text: ${firstText.name}`, "s"),
  );
  expect(omitProvenance(result)).toEqual(await runRolling(knownTexts, firstText, { window: 1000 }));
});

test("a frequency table of the known texts gives the same result as texts that are too short to split", async () => {
  const options = { window: 2500, step: 40 };
  expect(await runRolling(await tabulate(knownTexts), splicedText, options)).toEqual(
    await runRolling(knownTexts, splicedText, options),
  );
});

test("the files of a text are its chapters", async () => {
  const { chapters, words } = await rolling(knownTexts, [firstText, secondText]);
  expect({ chapters, words }).toEqual({
    words: 6000,
    chapters: [
      { at: 0, label: firstText.name },
      { at: 3000, label: secondText.name },
    ],
  });
});

test("a short text, a single author and too many windows are rejected", async () => {
  await expect(rolling(knownTexts, [firstText])).rejects.toMatchObject({
    option: "window",
    message: expect.stringMatching(/`window: 5000` is longer than .* 3,000 words/),
  });
  await expect(rolling(texts.slice(0, 3), [splicedText])).rejects.toThrow(/needs two known authors/);
  await expect(rolling(knownTexts, [{ name: "long", text: "wa ".repeat(210_000) }], { step: 1 })).rejects.toMatchObject(
    {
      code: "LIMIT_EXCEEDED",
      option: "step",
      message: expect.stringMatching(/limit of 200,000.*`step`/),
    },
  );
});
