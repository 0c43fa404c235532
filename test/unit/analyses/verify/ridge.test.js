import { expect, test } from "vitest";
import { verify } from "../../../../src/api/index.ts";
import { collectNotices } from "../../../support/authored-texts.js";
import { omitProvenance } from "../../../support/results.js";
import { generateTexts } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 14, wordCount: 2000 });
/** Two texts by each of the first 12 authors. */
const knownTexts = texts.filter((_, index) => index < 36 && index % 3 < 2);
const toUnknown = ({ author, text }) => ({ name: `by-${author}`, author: null, text });
const unknownTexts = texts.filter((_, index) => index % 3 === 2).map(toUnknown);
const result = await verify(knownTexts, unknownTexts);

const listConfirmations = ({ verifications }) =>
  verifications.filter(({ verdict }) => verdict === "same").map(({ text, candidate }) => `${text} ${candidate}`);
const expectedConfirmations = unknownTexts.slice(0, 12).map(({ name }) => `${name} ${name.slice(3)}`);
const mapTexts = (inputs, convertText) => inputs.map((input) => ({ ...input, text: convertText(input.text) }));

test("true authors are confirmed, and no candidate is confirmed for the two absent authors", () => {
  expect(listConfirmations(result)).toEqual(expectedConfirmations);
});

test("the score is the posterior at even odds, and the ratio is the calibrated correlation within the bound", () => {
  const [{ ratios }] = result.calibrations;
  const bound = Math.log10(3 * 11 ** 2);
  expect(result).toMatchObject({ method: "ridge", rounds: null, referenceAuthors: 11, maxLog10LikelihoodRatio: bound });
  expect(ratios.isFitted).toBe(true);
  for (const { score, log10LikelihoodRatio, correlation } of result.verifications) {
    const unboundedRatio = Math.log10(Math.exp(ratios.slope * correlation + ratios.intercept));
    expect(log10LikelihoodRatio).toBeCloseTo(Math.min(bound, Math.max(-bound, unboundedRatio)), 10);
    expect(score / (1 - score)).toBeCloseTo(10 ** log10LikelihoodRatio, 6);
  }
});

test("a result depends neither on `candidate` nor on other unknown texts of the same length", async () => {
  const [{ features: _features, ...expected }] = result.verifications;
  const { verifications } = await verify(knownTexts, unknownTexts.slice(0, 1), { candidate: expected.candidate });
  expect(verifications).toMatchObject([expected]);
});

test("one reference author supports a ratio of at most 3, and so no verdict", async () => {
  const { verifications, calibrations, notices } = await collectNotices(
    verify,
    knownTexts.slice(0, 4),
    unknownTexts,
    {},
  );
  expect(Math.max(...verifications.map((row) => Math.abs(row.log10LikelihoodRatio)))).toBe(Math.log10(3));
  expect(new Set(verifications.map(({ verdict }) => verdict))).toEqual(new Set(["undecided"]));
  expect(calibrations[0].ratios.isFitted).toBe(false);
  expect(notices.join(" ")).toMatch(/limited to between 1\/3 and 3\. Add 8 authors or more.*`impostors`/);
});

test("with three authors, no ratio that wrong candidates reach in the calibration confirms a candidate", async () => {
  // The third author is unlike the first two, and so makes any other author resemble them.
  const unlikeTexts = mapTexts(knownTexts.slice(4, 6), (text) => text.replaceAll("w", "v"));
  const { verifications, calibrations } = await verify([...knownTexts.slice(0, 4), ...unlikeTexts], unknownTexts);
  expect(calibrations[0].same).toBeGreaterThan(Math.max(...calibrations[0].withheld));
  expect(listConfirmations({ verifications }).filter((pair) => !expectedConfirmations.includes(pair))).toEqual([]);
});

test("a candidate whose only work is the unknown text gets no evidence", async () => {
  const { verifications } = await verify(knownTexts.slice(1), [knownTexts[1]], { candidate: knownTexts[1].author });
  expect(verifications).toMatchObject([
    { score: 0.5, log10LikelihoodRatio: 0, correlation: null, verdict: "undecided" },
  ]);
});

test("a work gives the same result in several files as in one", async () => {
  const chapters = knownTexts.flatMap(({ name, author, text }) =>
    [0, 1].map((i) => ({
      name: `${name}${i}`,
      author,
      work: name,
      tokens: text.split(" ").slice(1000 * i, 1000 * (i + 1)),
    })),
  );
  expect(omitProvenance(await verify(chapters, unknownTexts))).toEqual(omitProvenance(result));
});

test("a script without spaces is verified", async () => {
  const characters = new Map();
  const toHan = (text) =>
    text.replace(/\w+ ?/g, (word) =>
      characters.getOrInsert(word.trim(), String.fromCodePoint(0x4e00 + characters.size)),
    );
  const hanResult = await verify(mapTexts(knownTexts, toHan), mapTexts(unknownTexts, toHan));
  expect(
    hanResult.verifications
      .filter((_, row) => row % 12 === 0 && row < 12 * 12)
      .map(({ text, candidate }) => `${text} ${candidate}`),
  ).toEqual(expectedConfirmations);
  expect(expectedConfirmations).toEqual(expect.arrayContaining(listConfirmations(hanResult)));
  expect(listConfirmations(hanResult).length).toBeGreaterThanOrEqual(10);
});

test("of texts with many passages, only the true author has a ratio above 10", async () => {
  const longTexts = generateTexts({ authorCount: 4, textsPerAuthor: 2, wordCount: 30_000, vocabularySize: 100 });
  const longResult = await verify(
    longTexts.filter((_, index) => index % 2 === 0),
    [toUnknown(longTexts[3])],
  );
  const supportedRows = longResult.verifications.filter(({ log10LikelihoodRatio }) => log10LikelihoodRatio > 1);
  expect(supportedRows).toMatchObject([{ candidate: "awb" }]);
});

test("punctuation and case that the unknown texts lack are removed from the known ones", async () => {
  // Each text is one passage, so that punctuation moves no boundary.
  const [plainTexts, testTexts] = [knownTexts.slice(0, 8), unknownTexts.slice(0, 2)].map((inputs) =>
    mapTexts(inputs, (text) => text.slice(0, 3000)),
  );
  const editedTexts = mapTexts(plainTexts, (text) => text.replaceAll(" wa ", ". Wa "));
  const { verifications, calibrations, notices } = await collectNotices(verify, editedTexts, testTexts, {});
  expect(calibrations[0].ratios.ignored).toEqual(["punctuation", "case"]);
  expect(notices).toContain("Ignoring punctuation and case for 2 texts, since only one side has any.");
  const expected = await verify(plainTexts, testTexts);
  expect(verifications).toMatchObject(
    expected.verifications.map(({ correlation }) => ({ correlation: expect.closeTo(correlation, 10) })),
  );
});

test("a word that only the text and its candidate use is among the features that weigh most", async () => {
  const addMarker = (input) => ({ ...input, text: input.text.replaceAll(" wa ", " wa ß ") });
  const markedTexts = knownTexts.map((input, index) => (index < 2 ? addMarker(input) : input));
  const { verifications } = await verify(markedTexts, [addMarker(unknownTexts[0])]);
  expect(verifications[0].features).toContainEqual({
    block: "words:1",
    feature: "ß",
    usage: "more",
    weight: expect.toSatisfy((weight) => weight > 0),
  });
});

test.each(["one", "one two two"])("known texts that are all %j give no confirmation and no NaN", async (text) => {
  const testTexts = [
    { name: "same", text },
    { name: "other", text: "three" },
  ];
  const identicalResult = await verify(
    mapTexts(knownTexts, () => text),
    testTexts,
  );
  expect(listConfirmations(identicalResult)).toEqual([]);
  expect(JSON.parse(JSON.stringify(identicalResult))).toEqual(identicalResult);
});

test("an option of General Impostors selects that method, unless `method` contradicts it", async () => {
  const { method, verifications } = await verify(knownTexts, unknownTexts.slice(0, 1), { rounds: 4 });
  expect([method, verifications[0].log10LikelihoodRatio]).toEqual(["impostors", null]);
  await expect(verify(knownTexts, unknownTexts, { method: "ridge", mfw: 100 })).rejects.toMatchObject({
    code: "CONFLICTING_OPTIONS",
    option: "mfw",
  });
});

test("the settings in the provenance repeat the run", async () => {
  const inputs = [knownTexts.slice(0, 6), unknownTexts.slice(0, 1)];
  const { provenance, verifications } = await verify(...inputs);
  expect((await verify(...inputs, provenance.settings)).verifications).toEqual(verifications);
});

test("one author is too few", async () => {
  await expect(verify(knownTexts.slice(0, 2), unknownTexts)).rejects.toMatchObject({
    name: "InputError",
    option: "impostors",
  });
});
