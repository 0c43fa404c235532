// Dense reference implementations of the classifiers in docs/attribution.md, for texts of letters and single spaces.
import { Matrix, solve } from "ml-matrix";
import { computeDotProduct, computeSum } from "./statistics.js";

export const computeMeanVector = (vectors) =>
  vectors[0].map((_, column) => computeSum(vectors.map((row) => row[column])) / vectors.length);

export function countItems(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Returns the `mfw` most frequent items. Ties are in alphabetical order. */
export function rankItems(items, mfw) {
  const entries = [...countItems(items)].sort(([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1));
  return entries.slice(0, mfw).map(([item]) => item);
}

export function computeFrequencies(items, featureNames) {
  const counts = countItems(items);
  return featureNames.map((name) => (counts.get(name) ?? 0) / items.length);
}

function listNgrams({ text }, block) {
  const [kind, n = 1] = block.split(":");
  const shapes = text.replaceAll(/\w+/g, (word) => (word < "a" ? "A" : "a"));
  const units = { chars: text, shapes, words: text.split(" ") }[kind];
  const ngrams = [];
  for (let end = Number(n); end <= units.length; end++) ngrams.push(units.slice(end - n, end));
  return kind === "words" ? ngrams.map((words) => words.join(" ")) : ngrams;
}

/** Returns the most frequent features of `knownTexts`, and a function from any text to their frequencies. */
export function fitVectorizer(knownTexts, block, mfw) {
  const ngramsByText = new Map(knownTexts.map((text) => [text, listNgrams(text, block)]));
  const featureNames = rankItems([...ngramsByText.values()].flat(), mfw);
  const vectorizeText = (text) => computeFrequencies(ngramsByText.get(text) ?? listNgrams(text, block), featureNames);
  return { featureNames, vectorizeText };
}

export function computeMoments(rows) {
  const means = computeMeanVector(rows);
  const deviations = means.map((mean, column) =>
    Math.sqrt(computeSum(rows.map((row) => (row[column] - mean) ** 2)) / (rows.length - 1)),
  );
  return { means, deviations };
}

/** Returns a function that subtracts the column means of `rows`, and divides by their deviations to the `exponent`. */
export function fitScaler(rows, exponent) {
  const { means, deviations } = computeMoments(rows);
  return (row) =>
    row.map((value, column) =>
      deviations[column] < 1e-14 ? 0 : (value - means[column]) / deviations[column] ** exponent,
    );
}

export function fitRidgeVectorizer(knownTexts, blocks, mfw) {
  const blockWeights = blocks.map((block) => ({ words: 3, chars: 1, shapes: 0.4 })[block.split(":")[0]]);
  const blockVectorizers = blocks.map((block, blockIndex) => {
    const { featureNames, vectorizeText } = fitVectorizer(knownTexts, block, mfw);
    const rootsByText = new Map();
    const getRoots = (text) => rootsByText.getOrInsertComputed(text, () => vectorizeText(text).map(Math.sqrt));
    const scaleRow = fitScaler(knownTexts.map(getRoots), 0.5);
    const vectorizeBlock = (text) => {
      const vector = scaleRow(getRoots(text));
      const factor = Math.sqrt(blockWeights[blockIndex] / computeSum(blockWeights) / computeDotProduct(vector, vector));
      return vector.map((value) => value * factor);
    };
    return { features: featureNames.map((feature) => ({ feature, block })), vectorizeBlock };
  });
  return {
    features: blockVectorizers.flatMap(({ features }) => features),
    vectorizeText: (text) => blockVectorizers.flatMap(({ vectorizeBlock }) => vectorizeBlock(text)),
  };
}

/** Fits `groups` of { author, vectors } in the primal. The last of each author's `weights` is the intercept's. */
export function fitRidge(groups, authors, meanRowCount, lambda = 0.05) {
  const countRows = (name) =>
    computeSum(groups.filter(({ author }) => author === name).map(({ vectors }) => vectors.length));
  const targets = authors.map((name) => Math.sqrt(meanRowCount / countRows(name)));
  const x = new Matrix(groups.map(({ vectors }) => [...computeMeanVector(vectors), 10]));
  const y = new Matrix(groups.map(({ author }) => authors.map((name, i) => (name === author ? targets[i] : 0))));
  const weightedTranspose = x
    .clone()
    .mulColumnVector(groups.map(({ vectors }) => vectors.length))
    .transpose();
  const weights = solve(weightedTranspose.mmul(x).add(Matrix.eye(x.columns).mul(lambda)), weightedTranspose.mmul(y))
    .transpose()
    .to2DArray();
  return {
    weights,
    predictScores: (vector) => weights.map((authorWeights) => computeDotProduct(authorWeights, [...vector, 10])),
  };
}
