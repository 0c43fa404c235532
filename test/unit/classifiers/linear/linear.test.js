import { describe, expect, test } from "vitest";
import { attribute, evaluate } from "../../../../src/api/index.ts";
import { computeMeanVector, fitVectorizer } from "../../../reference/classifiers.js";
import { computeSum } from "../../../reference/statistics.js";
import { expectAllClose, generateSplit, getScores } from "../../../support/authored-texts.js";

const computeDotProduct = (a, b) => computeSum(a.map((value, i) => value * b[i]));
const subtractVectors = (a, b) => a.map((value, i) => value - b[i]);

/** The first author has fewer texts than the others. */
function createProblem(seed, mfw) {
  const split = generateSplit({ authorCount: 3, style: 0.4, seed });
  const knownTexts = split.knownTexts.slice(1);
  const { vectorizeText } = fitVectorizer(knownTexts, "words", mfw);
  const authors = [...new Set(knownTexts.map(({ author }) => author))];
  const rowsByAuthor = authors.map((name) => knownTexts.filter(({ author }) => author === name).map(vectorizeText));
  return { ...split, knownTexts, vectorizeText, authors, rowsByAuthor, center: computeMeanVector(rowsByAuthor.flat()) };
}

function computePooledDeviations(groups) {
  const residuals = groups.flatMap((rows) => rows.map((row) => subtractVectors(row, computeMeanVector(rows))));
  return residuals[0].map((_, column) =>
    Math.sqrt(computeSum(residuals.map((row) => row[column] ** 2)) / (residuals.length - groups.length)),
  );
}

/** Solves the dual by exact steps on every pair of rows in turn, and returns the decision function. */
function fitReferenceSvm(positiveRows, negativeRows, cost) {
  const rows = [...positiveRows, ...negativeRows];
  const labels = rows.map((_, i) => (i < positiveRows.length ? 1 : -1));
  const gram = rows.map((a) => rows.map((b) => computeDotProduct(a, b)));
  const [minima, maxima] = [Math.min, Math.max].map((pick) => labels.map((label) => pick(0, label * cost)));
  const coefficients = rows.map(() => 0);
  const computeResidual = (i) => labels[i] - computeDotProduct(coefficients, gram[i]);
  for (let pass = 0; pass < 300; pass++) {
    for (const i of rows.keys()) {
      for (let j = 0; j < i; j++) {
        const freeStep = (computeResidual(i) - computeResidual(j)) / (gram[i][i] + gram[j][j] - 2 * gram[i][j]);
        const maxStep = Math.min(maxima[i] - coefficients[i], coefficients[j] - minima[j]);
        const minStep = Math.max(minima[i] - coefficients[i], coefficients[j] - maxima[j]);
        const step = Math.max(minStep, Math.min(maxStep, freeStep));
        coefficients[i] += step;
        coefficients[j] -= step;
      }
    }
  }
  const listResiduals = (bounds) =>
    coefficients.flatMap((coefficient, i) => (Math.abs(coefficient - bounds[i]) > 1e-12 ? computeResidual(i) : []));
  const intercept = (Math.max(...listResiduals(maxima)) + Math.min(...listResiduals(minima))) / 2;
  return (vector) => intercept + computeSum(rows.map((row, i) => coefficients[i] * computeDotProduct(row, vector)));
}

test.for([
  [1, 31, 1],
  [2, 30, 0.01],
  [3, 5, 0.3],
])("svm gives the mean one-against-one decision value (seed %i, mfw %i, cost %d)", async ([seed, mfw, cost]) => {
  const { knownTexts, unknownTexts, vectorizeText, authors, rowsByAuthor, center } = createProblem(seed, mfw);
  const deviations = computePooledDeviations([rowsByAuthor.flat()]);
  const scaleRow = (row) => subtractVectors(row, center).map((value, column) => value / deviations[column]);
  const scaledGroups = rowsByAuthor.map((rows) => rows.map(scaleRow));
  const machines = scaledGroups.map((a) => scaledGroups.flatMap((b) => (a === b ? [] : fitReferenceSvm(a, b, cost))));
  const { texts } = await attribute(knownTexts, unknownTexts, { classifier: "svm", mfw, cost });
  for (const [index, text] of unknownTexts.entries()) {
    const vector = scaleRow(vectorizeText(text));
    const expectedScores = machines.map(([first, second]) => (first(vector) + second(vector)) / 2);
    expectAllClose(getScores(texts[index], authors), expectedScores, 3);
  }
});

describe.for([0, 1, 2])("nsc with shrinkage %d", (shrinkage) => {
  test("gives the discriminant of the shrunken centroids, and each feature's contribution to the margin", async () => {
    const { knownTexts, unknownTexts, vectorizeText, authors, rowsByAuthor, center } = createProblem(shrinkage + 1, 31);
    const deviations = computePooledDeviations(rowsByAuthor);
    const median = deviations.toSorted((a, b) => a - b)[15];
    const scaleRow = (row) => subtractVectors(row, center).map((value, i) => value / (deviations[i] + median));
    const centroids = rowsByAuthor.map((rows) => {
      const threshold = shrinkage * Math.sqrt(1 / rows.length - 1 / knownTexts.length);
      return scaleRow(computeMeanVector(rows)).map((z) => Math.sign(z) * Math.max(0, Math.abs(z) - threshold));
    });
    const { texts } = await attribute(knownTexts, unknownTexts, { classifier: "nsc", mfw: 31, shrinkage });
    for (const [index, text] of texts.entries()) {
      const vector = scaleRow(vectorizeText(unknownTexts[index]));
      const expectedScores = centroids.map(
        (centroid, i) =>
          computeDotProduct(vector, centroid) -
          computeDotProduct(centroid, centroid) / 2 +
          Math.log(rowsByAuthor[i].length / knownTexts.length),
      );
      expectAllClose(getScores(text, authors), expectedScores, 9);
      const [best, second] = text.candidates.map(({ author }) => centroids[authors.indexOf(author)]);
      const contributions = vector.map((value, i) => value * (best[i] - second[i])).filter((weight) => weight > 0);
      expectAllClose(
        text.deciding.map(({ weight }) => weight),
        contributions.sort((a, b) => b - a).slice(0, 10),
        9,
      );
    }
  });
});

test("`cost` and `shrinkage` are axes of a grid", async () => {
  const { knownTexts } = generateSplit({ style: 0.3 });
  const { evaluations } = await evaluate(knownTexts, {
    classifier: "svm,nsc",
    cost: "0.01,1",
    shrinkage: "0,1",
    mfw: 40,
  });
  const runs = [{ cost: 0.01 }, { cost: 1 }, { shrinkage: 0 }, { shrinkage: 1 }];
  expect(evaluations).toHaveLength(runs.length);
  for (const [index, run] of runs.entries()) {
    const single = await evaluate(knownTexts, { classifier: run.cost ? "svm" : "nsc", mfw: 40, ...run });
    expect(evaluations[index]).toMatchObject(single.evaluations[0]);
  }
});
