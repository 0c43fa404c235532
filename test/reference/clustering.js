// Naive implementations of clustering and its scores, on a distance matrix that is an array of rows.
import { computeDeviation, computeMean, computeSum, createRange } from "./statistics.js";

/** Numbers the labels from 0, in order of first appearance. */
export const renumberLabels = (labels) => labels.map((label) => [...new Set(labels)].indexOf(label));

export function computeMedoidCost(matrix, medoids) {
  let cost = 0;
  for (const row of matrix) cost += medoids.reduce((min, medoid) => Math.min(min, row[medoid]), Infinity);
  return cost;
}

/** Returns the medoids in ascending order. Ties go to the earlier entering text, then to the earlier leaving medoid. */
export function findMedoids(matrix, k) {
  const selectCheapest = (candidates) =>
    candidates
      .map((medoids) => ({ medoids, cost: computeMedoidCost(matrix, medoids) }))
      .reduce((a, b) => (b.cost < a.cost - 1e-9 ? b : a)).medoids;
  let medoids = [];
  const listNonMedoids = () => createRange(matrix.length).filter((text) => !medoids.includes(text));
  while (medoids.length < k) medoids = selectCheapest(listNonMedoids().map((text) => [...medoids, text]));
  for (let previousMedoids; previousMedoids !== medoids;) {
    previousMedoids = medoids.sort((a, b) => a - b);
    const swaps = listNonMedoids().flatMap((text) => medoids.map((_, index) => medoids.with(index, text)));
    medoids = selectCheapest([medoids, ...swaps]);
  }
  return medoids;
}

function reducePairs(matrix, a, b, accumulate, initialValue) {
  let result = initialValue;
  for (const i of a) for (const j of b) result = accumulate(result, matrix[i][j]);
  return result;
}

/** Returns the distance between the clusters `a` and `b`, from the linkage's definition and not its update formula. */
export function computeClusterDistance(matrix, method, a, b) {
  if (method === "single") return reducePairs(matrix, a, b, Math.min, Infinity);
  if (method === "complete") return reducePairs(matrix, a, b, Math.max, 0);
  if (method === "average") return reducePairs(matrix, a, b, (total, x) => total + x, 0) / (a.length * b.length);
  const addTerm = (total, x) => total + (method === "ward" ? x * x : x);
  const computeScatter = (cluster) => reducePairs(matrix, cluster, cluster, addTerm, 0) / cluster.length;
  const increase = Math.max(0, computeScatter([...a, ...b]) - computeScatter(a) - computeScatter(b));
  return method === "ward" ? Math.sqrt(increase) : increase;
}

/** Returns the labels at `k` clusters, always merging the two nearest. */
export function clusterByLinkage(matrix, method, k) {
  let clusters = createRange(matrix.length).map((text) => [text]);
  while (clusters.length > k) {
    let nearestPair = { distance: Infinity };
    for (const [index, a] of clusters.entries()) {
      for (const b of clusters.slice(index + 1)) {
        const distance = computeClusterDistance(matrix, method, a, b);
        if (distance < nearestPair.distance) nearestPair = { distance, a, b };
      }
    }
    const { a, b } = nearestPair;
    clusters = [...clusters.filter((cluster) => cluster !== a && cluster !== b), [...a, ...b]];
  }
  return renumberLabels(matrix.map((_, text) => clusters.findIndex((cluster) => cluster.includes(text))));
}

const listPairs = (count) => createRange(count).flatMap((i) => createRange(i).map((j) => [i, j]));
const countValues = (values) => [...Map.groupBy(values, (value) => value).values()].map(({ length }) => length);
const computeEntropy = (values) =>
  -computeSum(countValues(values).map((n) => (n / values.length) * Math.log(n / values.length)));
const groupByCluster = (authors, labels) => [...Map.groupBy(authors, (_, text) => labels[text]).values()];

export const AGREEMENT_SCORES = {
  ari(authors, labels) {
    const pairs = listPairs(authors.length);
    const countPairs = (isSameAuthor, isSameCluster) =>
      pairs.filter(
        ([i, j]) => (authors[i] === authors[j]) === isSameAuthor && (labels[i] === labels[j]) === isSameCluster,
      ).length;
    const [a, b, c, d] = [
      countPairs(true, true),
      countPairs(true, false),
      countPairs(false, true),
      countPairs(false, false),
    ];
    return b + c === 0 ? 1 : (2 * (a * d - b * c)) / ((a + b) * (b + d) + (a + c) * (c + d));
  },
  "v-measure"(authors, labels) {
    const entropySum = computeEntropy(authors) + computeEntropy(labels);
    const jointEntropy = computeEntropy(authors.map((author, text) => `${author} ${labels[text]}`));
    return entropySum === 0 ? 1 : (2 * (entropySum - jointEntropy)) / entropySum;
  },
  purity: (authors, labels) =>
    computeSum(groupByCluster(authors, labels).map((members) => Math.max(...countValues(members)))) / authors.length,
  errors: (authors, labels) => computeSum(groupByCluster(authors, labels).map((members) => new Set(members).size - 1)),
};

export function computeStandardizedGap(matrix, authors) {
  const pairs = listPairs(matrix.length);
  const computePairMean = (isSameAuthor) =>
    computeMean(pairs.filter(([i, j]) => (authors[i] === authors[j]) === isSameAuthor).map(([i, j]) => matrix[i][j]));
  return (computePairMean(false) - computePairMean(true)) / computeDeviation(pairs.map(([i, j]) => matrix[i][j]));
}

/** Returns the `k` columns of `row` with the smallest distances among those that `isCandidate` accepts. Ties keep their order. */
export function findNearestColumns(row, k, isCandidate) {
  const nearestColumns = [];
  for (let column = 0; column < row.length; column++) {
    if (!isCandidate(column) || (nearestColumns.length === k && row[column] >= row[nearestColumns[k - 1]])) continue;
    nearestColumns.push(column);
    nearestColumns.sort((a, b) => row[a] - row[b]).splice(k);
  }
  return nearestColumns;
}

export function computeSilhouetteWidths(matrix, labels) {
  const clusters = Map.groupBy(labels.keys(), (text) => labels[text]);
  return matrix.map((row, text) => {
    const computeMeanDistance = (members) => computeMean(members.map((member) => row[member]));
    const peers = clusters.get(labels[text]).filter((member) => member !== text);
    if (peers.length === 0) return 0;
    const a = computeMeanDistance(peers);
    const b = Math.min(
      ...[...clusters].map(([label, members]) => (label === labels[text] ? Infinity : computeMeanDistance(members))),
    );
    return (b - a) / Math.max(a, b);
  });
}
