// Reference implementations for the tests of verify, rolling, consensus and zeta.
import { computeFrequencies, computeMoments, rankItems } from "./classifiers.js";
import { computeDotProduct, computeMean, computeSum } from "./statistics.js";

export const getTokens = (text) => text.tokens ?? text.text.split(" ");

/** Returns functions from tokens to vectors over the `mfw` most frequent words of `knownTexts`. */
export function fitVectorizers(knownTexts, mfw) {
  const tokenLists = knownTexts.map(getTokens);
  const words = rankItems(tokenLists.flat(), mfw);
  const toFrequencies = (tokens) => computeFrequencies(tokens, words);
  const { means, deviations } = computeMoments(tokenLists.map(toFrequencies));
  const toZScores = (tokens) =>
    toFrequencies(tokens).map((value, column) => (value - means[column]) / deviations[column]);
  return { toFrequencies, toZScores };
}

/** Gauss–Jordan elimination, which needs no pivoting for a positive definite matrix. */
export function invertMatrix(matrix) {
  let rows = matrix.map((row, i) => [...row, ...row.map((_, j) => Number(i === j))]);
  for (const k of matrix.keys()) {
    const pivotRow = rows[k].map((value) => value / rows[k][k]);
    rows = rows.map((row, i) => (i === k ? pivotRow : row.map((value, j) => value - row[k] * pivotRow[j])));
  }
  return rows.map((row) => row.slice(matrix.length));
}

/** Whether a round of `verify` samples a feature, by the sign of an entry of Sylvester's Hadamard matrix. */
export function isFeatureInRound({ featureBins, subsetCount }, round, feature) {
  const isNegative = (round & (featureBins[feature] % subsetCount)).toString(2).replaceAll("0", "").length % 2 === 1;
  return isNegative === featureBins[feature] >= subsetCount;
}

export const DISTANCES = {
  cosine: (a, b) => 1 - computeDotProduct(a, b) / Math.sqrt(computeDotProduct(a, a) * computeDotProduct(b, b)),
  burrows: (a, b) => computeMean(a.map((value, i) => Math.abs(value - b[i]))),
  minmax: (a, b) =>
    1 - computeSum(a.map((value, i) => Math.min(value, b[i]))) / computeSum(a.map((value, i) => Math.max(value, b[i]))),
};

/** Returns the support of each split of a consensus tree, keyed by `formatSplit`. */
export function listSplits({ tree, texts }) {
  const leavesByNode = tree.map(({ text }) => (text === null ? [] : [text]));
  for (let node = tree.length - 1; node > 0; node--) leavesByNode[tree[node].parent].push(...leavesByNode[node]);
  const splits = tree.flatMap(({ support }, node) =>
    support === null ? [] : [[formatSplit(leavesByNode[node], texts), support]],
  );
  return Object.fromEntries(splits);
}

/** Names a split by the texts on the side that does not have the first text. */
export function formatSplit(textIndices, texts) {
  const sideTexts = texts.filter((_, textIndex) => textIndices.includes(textIndex) !== textIndices.includes(0));
  return sideTexts.map(({ name }) => name).join(" ");
}
