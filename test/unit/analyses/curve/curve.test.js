import { expect, test } from "vitest";
import view from "../../../../src/analyses/curve/view.ts";
import { FragmentSampler } from "../../../../src/analyses/shared/learning-curves/fragments.ts";
import { curve, sweep } from "../../../../src/api/index.ts";
import { withWorkspace } from "../../../../src/engine/workspace.ts";
import { Random } from "../../../../src/utils/random.ts";
import { MEASURES } from "../../../reference/measures.js";
import { computeMean, createRange } from "../../../reference/statistics.js";
import { fitZScores, splitWords } from "../../../reference/z-scores.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 4, wordCount: 600, style: 0.6 }).map((text, index) => ({
  ...text,
  work: `${index === 1 ? 0 : index}`,
}));
const findPoint = ({ points }, name, length) => points.find((point) => point.curve === name && point.length === length);

/** For each of `randoms`, returns the token positions of its fragments. All are drawn by one `FragmentSampler`. */
function drawPositions(samplingMethod, textLength, length, fragmentCount, randoms) {
  const stream = { tokens: Uint32Array.from(createRange(textLength)), starts: [0, textLength] };
  return withWorkspace((workspace) => {
    const sampler = new FragmentSampler(workspace, { stream, samplingMethod }, 0);
    const output = workspace.allocate(Uint32Array, fragmentCount * length);
    return randoms.map((random) => {
      sampler.drawFragments(length, fragmentCount, random, output);
      const positions = [...workspace.copyOut(Uint32Array, output, fragmentCount * length)];
      return createRange(fragmentCount).map((fragment) => positions.slice(fragment * length, (fragment + 1) * length));
    });
  });
}

const createRandoms = (count) => createRange(count).map((item) => new Random(1, item));

test("two passages are contiguous and disjoint, and can reach both ends of the text", () => {
  const draws = drawPositions("passage", 20, 6, 2, createRandoms(200));
  expect(draws.every((fragments) => new Set(fragments.flat()).size === 12)).toBe(true);
  expect(draws.flat().every((passage) => passage.every((position, offset) => position === passage[0] + offset))).toBe(
    true,
  );
  expect(new Set(draws.flatMap(([firstPassage]) => firstPassage))).toEqual(new Set(createRange(20)));
});

test("bags contain each token at most once and with equal probability, independently of earlier draws", () => {
  const draws = drawPositions("bag", 10, 4, 2, createRandoms(2000));
  expect(draws.every((fragments) => new Set(fragments.flat()).size === 8)).toBe(true);
  for (const fragment of [0, 1]) {
    for (const position of createRange(10))
      expect(computeMean(draws.map((fragments) => Number(fragments[fragment].includes(position))))).toBeCloseTo(0.4, 1);
  }
  expect(drawPositions("bag", 10, 4, 2, [new Random(1, 1999)])).toEqual(draws.slice(-1));
});

test.each(["passage", "bag"])("all three %s curves equal a naive computation on the same fragments", async (sample) => {
  const [mfw, length, repeatCount] = [25, 150, 3];
  const result = await curve(texts, { mfw, length, repeats: repeatCount, sample, eval: "gap" });
  const tokenLists = texts.map(splitWords);
  const drawFragments = (text, repeatIndex, fragmentCount) =>
    drawPositions(sample, 600, length, fragmentCount, [new Random(1, length, repeatIndex, text)])[0].map((positions) =>
      positions.map((position) => tokenLists[text][position]),
    );
  const classifiers = texts.map(({ work }) => {
    const knownTexts = texts.filter((text) => text.work !== work);
    const { computeZScores } = fitZScores(knownTexts.map(splitWords), mfw);
    const knownVectors = knownTexts.map(splitWords).map(computeZScores);
    return (fragment) => {
      const query = computeZScores(fragment);
      const distances = knownVectors.map((vector) => MEASURES.cosine(query, vector));
      return knownTexts[distances.indexOf(Math.min(...distances))].author;
    };
  });

  for (const repeatIndex of createRange(repeatCount)) {
    const getScore = (name) => findPoint(result, name, length).scores[repeatIndex];
    const shortenedTexts = texts.map((text, index) => ({
      ...text,
      text: drawFragments(index, repeatIndex, 1)[0].join(" "),
    }));
    const { rows } = await sweep(shortenedTexts, { mfw, measure: "cosine", eval: "gap" });
    expect(getScore("clustering")).toBeCloseTo(rows[0].score, 10);

    const predictions = classifiers.map((predictAuthor, text) =>
      drawFragments(text, repeatIndex, 2).map(predictAuthor),
    );
    expect(getScore("classification")).toBe(
      predictions.filter(([author], text) => author === texts[text].author).length / 12,
    );
    expect(getScore("agreement")).toBe(predictions.filter(([a, b]) => a === b).length / 12);
  }
});

test("a text shorter than the length is used in full, and each point counts the texts that are long enough", async () => {
  const unevenTexts = texts.with(5, { ...texts[5], text: splitWords(texts[5]).slice(0, 200).join(" ") });
  const notices = [];
  const result = await curve(unevenTexts, {
    length: [150, 600, 601],
    eval: "gap",
    mfw: 30,
    onNotice: (notice) => notices.push(notice),
  });
  expect(result.points.map((point) => `${point.curve} ${point.length} ${point.texts}`)).toEqual([
    "clustering 150 12",
    "clustering 600 11",
    "classification 150 12",
    "classification 600 11",
    "agreement 150 11",
  ]);
  const { rows } = await sweep(unevenTexts, { mfw: 30, measure: "cosine", eval: "gap" });
  expect(findPoint(result, "clustering", 600).mean).toBeCloseTo(rows[0].score, 10);
  expect(notices).toContain("Skipped `length` 601: the longest text has 600 words.");
});

test("agreement is omitted at a length where only one text is long enough for two fragments", async () => {
  const doubledText = { ...texts[0], text: `${texts[0].text} ${texts[0].text}` };
  const { points } = await curve(texts.with(0, doubledText), { length: [300, 500] });
  expect(points.filter((point) => point.curve === "agreement").map(({ length }) => length)).toEqual([300]);
});

test("texts of a few words still get a point, and the summary states the majority baseline", async () => {
  const contents = { a_1: "a b c a", a_2: "a b a d", a_3: "a c a b", b_1: "d d c e", b_2: "e d d b" };
  const result = await curve(
    Object.entries(contents).map(([name, text]) => ({ name, author: name[0], work: name, text })),
  );
  expect(result.points.map((point) => `${point.curve} ${point.length}`)).toEqual(["clustering 4", "classification 4"]);
  expect(await view.toSummary(result)).toMatch(/most frequent author would score 0.600/);
});

test("the curves depend on the seed, and not on the thread count", async () => {
  const options = { sample: "bag", repeats: 2, eval: "gap" };
  const [result, ...remainingResults] = await runOnEachThreadCount((engine) => curve(texts, { ...options, engine }));
  expect(remainingResults).toEqual([result, result]);
  expect((await curve(texts, { ...options, seed: 2 })).points[0].mean).not.toBe(result.points[0].mean);
});

test("the default lengths are log-spaced up to the length of the texts", async () => {
  const result = await curve(texts, { repeats: 2 });
  const { header, rows } = view.toTable(result);
  expect(rows.filter(([name]) => name === "clustering").map((row) => row[header.indexOf("length")])).toEqual([
    10, 20, 50, 100, 200, 500,
  ]);
  expect(await view.toSummary(result)).toMatch(/length +clustering \(pam\) +classification +agreement/);
});

test("a length that exceeds every text is rejected", async () => {
  await expect(curve(texts, { length: 1000 })).rejects.toMatchObject({
    name: "InputError",
    option: "length",
    message: expect.stringContaining("`length` exceeds every text: the longest text has 600 words"),
  });
});

test("a curve of too many texts is rejected before any distance is computed", async () => {
  const manyTexts = createRange(15_001).map((index) => ({
    name: `t${index}`,
    author: `a${index % 7}`,
    text: `x y w${index}`,
  }));
  const stages = new Set();
  await expect(curve(manyTexts, { onProgress: ({ stage }) => stages.add(stage) })).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    message: expect.stringContaining("at most 15,000 texts"),
  });
  expect(stages).not.toContain("clustering fragments");
});

test("a work that is classified in several batches has each of its texts scored once", async () => {
  // At full length a fragment is its text, so every repeat has the same accuracy.
  const chapters = texts.map((text, index) => ({ ...text, work: `${index < 3 ? 0 : index}` }));
  const [singleBatch, severalBatches] = await Array.fromAsync([1, 700], async (repeats) =>
    findPoint(await curve(chapters, { length: [599, 600], repeats, mfw: 20, eval: "nn" }), "classification", 600),
  );
  expect([severalBatches.low, severalBatches.high]).toEqual([singleBatch.mean, singleBatch.mean]);
});
