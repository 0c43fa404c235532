import { expect, test } from "vitest";
import { sampleRounds } from "../../../../src/analyses/shared/verification/impostors/sampling.ts";
import { classifyScore } from "../../../../src/analyses/shared/verification/core/metrics.ts";
import { verify as verifyByDefault } from "../../../../src/api/index.ts";
import { encodeLabels } from "../../../../src/clustering/labels.ts";
import { TextRole } from "../../../../src/engine/generated/kernels.ts";
import { DISTANCES, fitVectorizers, isFeatureInRound, getTokens } from "../../../reference/methods.js";
import { computeMean } from "../../../reference/statistics.js";
import { collectNotices } from "../../../support/authored-texts.js";
import { omitProvenance } from "../../../support/results.js";
import { generateTexts } from "../../../support/synthetic.js";

const verify = (known, unknown, options) => verifyByDefault(known, unknown, { method: "impostors", ...options });

const texts = generateTexts({ authorCount: 14, wordCount: 4000 });
/** Two texts by each of the first 12 authors. */
const knownTexts = texts.filter((_, index) => index < 36 && index % 3 < 2);
const unknownTexts = texts
  .filter((_, index) => index % 3 === 2)
  .map(({ author, text }) => ({ name: `by-${author}`, author: null, text }));
const defaultResult = await verify(knownTexts, unknownTexts);
const vectorizers = fitVectorizers(knownTexts, 30);

/** Returns a function from a candidate to its score for `vector`, computed round by round against `references`. */
function createReferenceScorer(references, vector, roundSamples, { measure }) {
  const computeDistances = (query, selectFeatures) =>
    references.map((text) => DISTANCES[measure](selectFeatures(query), selectFeatures(text.vector)));
  const rounds = Array.from({ length: roundSamples.roundCount }, (_, round) => {
    const features = [...vector.keys()].filter((feature) => isFeatureInRound(roundSamples, round, feature));
    return computeDistances(vector, (values) => features.map((feature) => values[feature])).map((distance, i) => ({
      author: references[i].author,
      isImpostor: roundSamples.roles[round * knownTexts.length + references[i].textIndex] === TextRole.Impostor,
      distance,
    }));
  });
  const scoreRound = (entries, candidate) => {
    const listDistances = (predicate) => entries.filter(predicate).map(({ distance }) => distance);
    const candidateDistances = listDistances(({ author }) => author === candidate);
    const impostorDistances = listDistances(({ author, isImpostor }) => author !== candidate && isImpostor);
    return Number(Math.min(...candidateDistances) < Math.min(...impostorDistances));
  };
  return (candidate) => computeMean(rounds.map((entries) => scoreRound(entries, candidate)));
}

test.each([
  { measure: "cosine", rounds: 13 },
  { measure: "cosine", rounds: 1 },
  { measure: "burrows", rounds: 8 },
  { measure: "minmax", rounds: 11 },
])("scores and calibration by $measure in $rounds rounds match the reference implementation", async (settings) => {
  const testTexts = unknownTexts.slice(10);
  const { verifications, calibrations } = await verify(knownTexts, testTexts, { ...settings, mfw: 30, seed: 5 });
  const { toFrequencies, toZScores } = vectorizers;
  const toVector = settings.measure === "minmax" ? toFrequencies : toZScores;
  const references = knownTexts.map((text, textIndex) => ({ ...text, textIndex, vector: toVector(getTokens(text)) }));
  const roundSamples = sampleRounds(5, settings.rounds, 30, encodeLabels(knownTexts.map(({ author }) => author)));
  const createScorer = (vector, isIncluded = () => true) =>
    createReferenceScorer(references.filter(isIncluded), vector, roundSamples, settings);

  const scorers = new Map(testTexts.map((text) => [text.name, createScorer(toVector(getTokens(text)))]));
  expect(verifications).toHaveLength(4 * 12);
  expect(verifications.map(({ score }) => score)).toEqual(
    verifications.map(({ text, candidate }) => scorers.get(text)(candidate)),
  );
  // The unknown texts are as long as the known texts, so those are the calibration passages.
  const [{ present: positiveScores, withheld: negativeScores }] = calibrations;
  expect(positiveScores).toEqual(
    references.map(({ name, author, vector }) => createScorer(vector, (text) => text.name !== name)(author)),
  );
  const candidates = [...new Set(knownTexts.map(({ author }) => author))];
  const computeNegativeScore = ({ author, vector }) =>
    Math.max(...candidates.map(createScorer(vector, (text) => text.author !== author)));
  expect(negativeScores.slice(0, 4)).toEqual(references.slice(0, 4).map(computeNegativeScore));
});

test("the unit of length is the n-gram if n-grams are counted", async () => {
  const { unit, notices } = await collectNotices(verify, knownTexts.slice(0, 6), unknownTexts.slice(0, 1), {
    features: "words:2",
  });
  expect(unit).toBe("n-gram");
  expect(notices.join(" ")).toMatch(/passages of 3,999 n-grams/);
});

test("true authors are confirmed, and no candidate is confirmed for the two absent authors", () => {
  const confirmations = defaultResult.verifications.filter(({ verdict }) => verdict === "same");
  expect(confirmations.map(({ text, candidate }) => [text, candidate])).toEqual(
    unknownTexts.slice(0, 12).map(({ name }) => [name, name.slice(3)]),
  );
});

test("texts in `impostors` count like the texts of other known authors", async () => {
  const options = { impostors: [texts[2], ...knownTexts.slice(2)] };
  const { notices, ...result } = await collectNotices(verify, knownTexts.slice(0, 2), unknownTexts, options);
  expect(omitProvenance(result)).toEqual(
    omitProvenance(await verify(knownTexts, unknownTexts, { candidate: knownTexts[0].author })),
  );
  expect(notices).toContain(`Excluded from the impostors for having a known author: ${texts[2].name}.`);
});

test("a work gives the same result in several files as in one", async () => {
  const chapters = knownTexts.flatMap(({ name, author, text }) => {
    const tokens = text.split(" ");
    return [0, 1].map((i) => ({
      name: `${name}${i}`,
      author,
      work: name,
      tokens: tokens.slice(2000 * i, 2000 * (i + 1)),
    }));
  });
  expect(omitProvenance(await verify(chapters, unknownTexts))).toEqual(omitProvenance(defaultResult));
});

test("each text length has its own calibration, up to the length of the known works", async () => {
  const tokens = [...getTokens(texts[2]), ...getTokens(texts[2])];
  const testTexts = [1200, 8000, 1000, 2000].map((length) => ({ name: `n${length}`, tokens: tokens.slice(0, length) }));
  const { verifications, calibrations } = await verify(knownTexts, testTexts, { candidate: knownTexts[0].author });
  expect(verifications.map(({ calibration }) => calibration)).toEqual([1000, 4000, 1000, 2000]);
  expect(calibrations.map(({ words, passages }) => [words, passages])).toEqual([
    [1000, 96],
    [2000, 48],
    [4000, 24],
  ]);
});

test("a known work is not compared with itself, and single works give no c@1", async () => {
  const singleWorks = knownTexts.filter((_, index) => index % 2 === 0);
  const { verifications, calibrations } = await verify(singleWorks, [singleWorks[0]], {
    candidate: singleWorks[0].author,
  });
  expect(verifications).toMatchObject([{ score: 0, verdict: "undecided" }]);
  expect(calibrations).toMatchObject([{ present: [], different: null, cAt1: null, auc: null }]);
});

test("a candidate whose only work is the unknown text is undecided, regardless of the thresholds", async () => {
  const { verifications, calibrations } = await verify(knownTexts.slice(1), [knownTexts[1]]);
  expect(classifyScore(0, calibrations[0])).toBe("different");
  expect(verifications.find(({ candidate }) => candidate === knownTexts[1].author)).toMatchObject({
    score: 0,
    verdict: "undecided",
  });
});

test("the seed changes the scores", async () => {
  expect((await verify(knownTexts, unknownTexts, { seed: 2 })).verifications).not.toEqual(defaultResult.verifications);
});

test.each(["cosine", "burrows", "minmax"])("identical texts give no confirmation and no NaN by %s", async (measure) => {
  const identicalTexts = knownTexts.map((text) => ({ ...text, text: "one two two" }));
  const testTexts = [
    { name: "same", text: "one two two" },
    { name: "other", text: "three" },
  ];
  const result = await verify(identicalTexts, testTexts, { measure });
  expect(new Set(result.verifications.map(({ score, verdict }) => `${score} ${verdict}`))).toEqual(
    new Set(["0 undecided"]),
  );
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test.for([
  [{ candidate: "nobody" }, 6, "UsageError", "candidate", /`candidate` names "nobody"/],
  [{}, 4, "InputError", "impostors", /needs texts by 3 authors.*`impostors`/],
])("the options %j with %i known texts are rejected", async ([options, textCount, name, option, message]) => {
  await expect(verify(knownTexts.slice(0, textCount), unknownTexts, options)).rejects.toMatchObject({
    name,
    option,
    message: expect.stringMatching(message),
  });
});
