// A direct implementation of the s-normalized partial correlation, for texts that are one passage long.
import { invertMatrix } from "./methods.js";
import { computeDotProduct, computeMean } from "./statistics.js";

const PENALTY = 0.3;

function computeMedian(values) {
  const sortedValues = values.toSorted((a, b) => a - b);
  return (sortedValues[values.length >> 1] + sortedValues[(values.length - 1) >> 1]) / 2;
}

function countItems(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

const listNgrams = (symbols, n, separator) =>
  symbols.slice(n - 1).map((_, i) => symbols.slice(i, i + n).join(separator));

/** Returns the items that are in most of `lists`, with ties broken by `tieCounts` and then by name. */
function rankBySpread(lists, maxCount, minListCount, tieCounts = new Map()) {
  return [...countItems(lists.flatMap((list) => [...new Set(list)]))]
    .filter(([, listCount]) => listCount >= minListCount)
    .sort(([a, aCount], [b, bCount]) => bCount - aCount || tieCounts.get(b) - tieCounts.get(a) || (a < b ? -1 : 1))
    .slice(0, maxCount)
    .map(([item]) => item);
}

/** Returns a function from tokens to a vector, such that the kernel is 100 plus the dot product of two vectors. */
export function fitKernelVectorizer(poolTokens) {
  const lowercaseTokens = poolTokens.map((tokens) => tokens.map((token) => token.toLowerCase()));
  const unmasked = new Set(rankBySpread(lowercaseTokens, 150, 1, countItems(lowercaseTokens.flat())));
  const maskToken = (token) => {
    if (unmasked.has(token.toLowerCase()) || /^\W$/.test(token)) return token;
    return /^\d/.test(token) ? "<0>" : /^[A-Z]/.test(token) ? "<A>" : "<a>";
  };
  const extractors = [
    ...[2, 3, 4].map((n) => (tokens) => listNgrams(`${tokens.join(" ")} `.split(""), n, "")),
    ...[1, 2].map((n) => (tokens) => listNgrams(tokens, n, " ")),
    ...[1, 2, 3].map((n) => (tokens) => listNgrams(tokens.map(maskToken), n, " ")),
  ];
  const blocks = extractors.map((extractNgrams, blockIndex) => {
    const features = rankBySpread(poolTokens.map(extractNgrams), 2000, 2);
    const toRoots = (tokens) => {
      const ngrams = extractNgrams(tokens);
      const counts = countItems(ngrams);
      return features.map((feature) => Math.sqrt((counts.get(feature) ?? 0) / ngrams.length));
    };
    const rows = poolTokens.map(toRoots);
    const means = features.map((_, column) => computeMean(rows.map((row) => row[column])));
    const center = (row) => row.map((value, column) => value - means[column]);
    const variance = computeMean(rows.map(center).map((row) => computeDotProduct(row, row)));
    return (tokens) =>
      center(toRoots(tokens)).map((value) => value * Math.sqrt((blockIndex === 3 ? 3 : 1) / (10 * variance)));
  });
  return (tokens) => blocks.flatMap((toVector) => toVector(tokens));
}

export function computeNormalizedCorrelation(knownVectors, unknownVector, referenceVectors) {
  const computeKernel = (a, b) => 100 + computeDotProduct(a, b);
  const inverse = invertMatrix(
    referenceVectors.map((a, i) => referenceVectors.map((b, j) => computeKernel(a, b) + (i === j ? PENALTY : 0))),
  );
  const [known, unknown] = [knownVectors, [unknownVector]].map((vectors) => {
    const mean = unknownVector.map((_, column) => computeMean(vectors.map((vector) => vector[column])));
    const products = referenceVectors.map((vector) => computeKernel(mean, vector));
    const coefficients = inverse.map((row) => computeDotProduct(row, products));
    const variance = computeKernel(mean, mean) + PENALTY / vectors.length - computeDotProduct(products, coefficients);
    const cohort = coefficients.map((value, j) => value / Math.sqrt(inverse[j][j] * variance));
    return { mean, products, coefficients, variance, cohort };
  });
  const covariance = computeKernel(known.mean, unknown.mean) - computeDotProduct(known.products, unknown.coefficients);
  const correlation = covariance / Math.sqrt(known.variance * unknown.variance);
  const zScores = [known, unknown].map(({ cohort }) => {
    const median = computeMedian(cohort);
    const deviation = 1.4826 * computeMedian(cohort.map((value) => Math.abs(value - median)));
    return (correlation - median) / Math.max(deviation, 0.005);
  });
  return 3 * Math.asinh(computeMean(zScores) / 3);
}
