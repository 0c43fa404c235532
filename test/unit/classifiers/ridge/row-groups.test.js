import * as fc from "fast-check";
import { expect, test } from "vitest";
import { attribute } from "../../../../src/api/index.ts";
import { classifierOptions } from "../../../../src/classifiers/options.ts";
import { fitAndPredict, fitPipeline } from "../../../../src/classifiers/pipeline.ts";
import { planRowGroups } from "../../../../src/classifiers/ridge/row-groups.ts";
import { listLabeledSamples } from "../../../../src/classifiers/samples.ts";
import { tabulateTrainingTexts } from "../../../../src/classifiers/vectorization.ts";
import { Engine } from "../../../../src/engine/engine.ts";
import { Job } from "../../../../src/engine/job.ts";
import { resolveOptions } from "../../../../src/options/options.ts";
import { sampleEvenly } from "../../../../src/utils/lists.ts";
import { fitRidge, fitRidgeVectorizer } from "../../../reference/classifiers.js";
import { expectAllClose, getScores } from "../../../support/authored-texts.js";
import { generateTexts } from "../../../support/synthetic.js";

const engine = new Engine({ threads: 1, useCallingThread: true });
const job = new Job(engine);

/** Three authors with this many texts each are just above the 800 rows from which long works are averaged. */
const GROUPED_TEXT_COUNT = 270;

const generateShortTexts = (textsPerAuthor) =>
  generateTexts({ authorCount: 3, textsPerAuthor, wordCount: 40, vocabularySize: 30 });

test.for([
  ["one row per group", 9, (index) => Math.floor(index / 3)],
  ["groups within long works", GROUPED_TEXT_COUNT, (index) => Math.floor(index / 90)],
  ["groups of short works", GROUPED_TEXT_COUNT, (index) => (index % 90 < 20 ? 9 + index : Math.floor(index / 90))],
])("closed-form scores match a fit without the work or the author: %s", async ([, textsPerAuthor, getWorkId]) => {
  const texts = generateShortTexts(textsPerAuthor).map((text, index) => ({
    ...text,
    name: `t${1e4 + index}`,
    work: `w${getWorkId(index)}`,
  }));
  const settings = resolveOptions(classifierOptions, { features: "words", mfw: 12 });
  const table = await tabulateTrainingTexts(texts, settings, job, { keepsAllFeatures: false, holdsOutWorks: false });
  const { pipeline, heldOut } = await fitPipeline(job, table, listLabeledSamples(table, job), settings, true);

  const vectors = texts.map(fitRidgeVectorizer(texts, ["words"], 12).vectorizeText);
  const authorIds = Uint32Array.from(texts, ({ author }) => pipeline.authors.indexOf(author));
  const workIds = Uint32Array.from(texts, ({ work }) => work.slice(1));
  const plan = planRowGroups({ authorCount: 3, authorIds, workIds }, true);
  const groups = plan.groups.slice(0, plan.trainingGroupCount).map((rows) => ({
    author: texts[rows[0]].author,
    works: rows.map((row) => texts[row].work),
    vectors: rows.map((row) => vectors[row]),
  }));
  expect(heldOut.withoutWork.length).toBe(Math.min(texts.length, 600));
  const predictScores = (remainingGroups, authors, row) =>
    fitRidge(remainingGroups, authors, texts.length / 3).predictScores(vectors[row]);
  for (const { row, scores } of sampleEvenly(heldOut.withoutWork, 14)) {
    const unit = plan.holdOutUnits.find(({ validationRows }) => validationRows.some((entry) => entry.row === row));
    const unitWorks = groups.slice(unit.startGroup, unit.endGroup).flatMap(({ works }) => works);
    const remainingGroups = groups.filter(({ works }) => !unitWorks.includes(works[0]));
    expect(unitWorks).toContain(texts[row].work);
    expectAllClose(scores, predictScores(remainingGroups, pipeline.authors, row), 6);
  }
  for (const { row, scores } of sampleEvenly(heldOut.withoutAuthor, 6)) {
    const otherAuthors = pipeline.authors.filter((author) => author !== texts[row].author);
    const remainingGroups = groups.filter(({ author }) => otherAuthors.includes(author));
    // The baseline is 1/2 for two authors of equal size, and 1/3 for three.
    const expectedScores = predictScores(remainingGroups, otherAuthors, row).map((score) => (4 * score - 1) / 3);
    expectAllClose(scores.filter(Number.isFinite), expectedScores, 6);
  }
});

test.for([
  ["one row per group", 9, "words+chars:2"],
  ["averaged rows", GROUPED_TEXT_COUNT, "words+chars:2"],
  ["weighted columns", 9, "words+collocations:1"],
])(
  "a fold's scores from the Gram matrix match a model of the other folds: %s",
  async ([, textsPerAuthor, features]) => {
    const knownTexts = generateShortTexts(textsPerAuthor).map((text, index) => ({
      ...text,
      work: `${text.author}${index % 9}`,
    }));
    const testTexts = [30, 1200, 3400].map((wordCount, seed) => ({
      ...generateTexts({ authorCount: 1, textsPerAuthor: 1, wordCount, vocabularySize: 60, seed })[0],
      name: `z${seed}`,
    }));
    const settings = resolveOptions(classifierOptions, { features, mfw: 20 });
    const table = await tabulateTrainingTexts([...knownTexts, ...testTexts], settings, job, {
      keepsAllFeatures: true,
      holdsOutWorks: true,
    });
    const samples = listLabeledSamples(table, job);
    const { predictions } = await fitAndPredict(job, table, samples.slice(0, -3), samples.slice(-3), settings);
    const { authors, texts } = await attribute(knownTexts, testTexts, { features, mfw: 20, engine });
    const actualScores = predictions.flatMap(({ scores }) => [...scores]);
    const expectedScores = texts.flatMap((text) => getScores(text, authors));
    expectAllClose(actualScores, expectedScores, 6);
  },
);

test("the groups have every row once, are bounded in number, and never split a work between hold-out units", async () => {
  const workSize = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 900 }));
  const authorWorkSizes = fc.array(workSize, { minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.property(fc.array(authorWorkSizes, { minLength: 2, maxLength: 8 }), (workSizesByAuthor) => {
      const workIds = Uint32Array.from(
        workSizesByAuthor.flatMap((sizes, authorId) =>
          sizes.flatMap((size, i) => Array(size).fill(100 * authorId + i)),
        ),
      );
      const authorIds = workIds.map((workId) => Math.floor(workId / 100));
      const plan = planRowGroups({ authorIds, workIds, authorCount: workSizesByAuthor.length }, true);
      const { groups, trainingGroupCount, holdOutUnits } = plan;
      expect(Uint32Array.from(groups.slice(0, trainingGroupCount).flat()).sort().join()).toBe(
        [...workIds.keys()].join(),
      );
      expect(trainingGroupCount).toBeLessThan(1250);
      const unitWorkIds = holdOutUnits.flatMap(({ startGroup, endGroup }) => [
        ...new Set(groups.slice(startGroup, endGroup).flatMap((group) => group.map((row) => workIds[row]))),
      ]);
      expect(unitWorkIds.length).toBe(workSizesByAuthor.flat().length);
      const rowCounts = workSizesByAuthor.map((sizes) => sizes.reduce((a, b) => a + b));
      const validatedUnits = holdOutUnits.filter(({ validationRows }) => validationRows.length > 0);
      expect(validatedUnits.filter(({ authorId, rowCount }) => rowCount >= rowCounts[authorId])).toEqual([]);
    }),
    { numRuns: 25 },
  );
});

test("up to 5,000 chunks of short works are not averaged", () => {
  const workIds = Uint32Array.from({ length: 5000 }, (_, row) => Math.floor(row / 2));
  const authorIds = workIds.map((workId) => Math.floor(workId / 50));
  expect(planRowGroups({ authorIds, workIds, authorCount: 50 }, false).trainingGroupCount).toBe(5000);
});
