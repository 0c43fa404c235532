// Naive IB1: it computes every distance in full, and recomputes all statistics for each held-out row.
import { computeSum } from "./statistics.js";

const listDistinct = (values) => [...new Set(values)];

function computeEntropy(counts) {
  const total = computeSum(counts);
  return -computeSum(counts.filter(Boolean).map((count) => (count / total) * Math.log2(count / total)));
}

/** Returns the distinct values in each bin. A symbolic feature has a bin per value. */
function binValues(values, isNumeric, binCount) {
  const distinctValues = listDistinct(values);
  if (!isNumeric) return distinctValues.map((value) => [value]);
  distinctValues.sort((a, b) => a - b);
  const [binSize, remainder] = [Math.floor(distinctValues.length / binCount), distinctValues.length % binCount];
  const bins = Array.from({ length: binCount }, (_, i) => distinctValues.splice(0, binSize + (i < remainder ? 1 : 0)));
  return bins.filter((bin) => bin.length > 0);
}

/** Returns the five weights of a column, and its range if it is numeric. */
function computeWeights(values, labels, metric, binCount) {
  const range = Math.max(...values) - Math.min(...values);
  const isNumeric = "NE".includes(metric) && values.every((value) => typeof value === "number") && range > 0;
  const classes = listDistinct(labels);
  const contingencyTable = binValues(values, isNumeric, binCount).map((bin) => {
    const classCounts = classes.map(() => 0);
    for (const [row, value] of values.entries()) if (bin.includes(value)) classCounts[classes.indexOf(labels[row])]++;
    return classCounts;
  });
  const rowCount = values.length;
  const binSizes = contingencyTable.map(computeSum);
  const classSizes = classes.map((_, j) => computeSum(contingencyTable.map((counts) => counts[j])));
  const conditionalEntropy = computeSum(
    contingencyTable.map((counts, i) => (binSizes[i] / rowCount) * computeEntropy(counts)),
  );
  const informationGain = Math.max(0, computeEntropy(classSizes) - conditionalEntropy);
  const splitInformation = computeEntropy(binSizes);
  const getExpected = (i, j) => (binSizes[i] * classSizes[j]) / rowCount;
  const chiSquared = computeSum(
    contingencyTable.map((counts, i) =>
      computeSum(counts.map((count, j) => (count - getExpected(i, j)) ** 2 / getExpected(i, j))),
    ),
  );
  const degreesOfFreedom = Math.min(contingencyTable.length, classes.length) - 1;
  return {
    nw: 1,
    gr: splitInformation ? informationGain / splitInformation : 0,
    ig: informationGain,
    x2: chiSquared,
    sv: degreesOfFreedom ? chiSquared / rowCount / degreesOfFreedom : 0,
    range: isNumeric ? range : 0,
  };
}

function computeValueDifference(x, y, values, labels) {
  const [xLabels, yLabels] = [x, y].map((value) => labels.filter((_, row) => values[row] === value));
  if (xLabels.length === 0) return 1;
  const getFraction = (subset, name) => subset.filter((label) => label === name).length / subset.length;
  return (
    computeSum(
      listDistinct([...xLabels, ...yLabels]).map((name) =>
        Math.abs(getFraction(xLabels, name) - getFraction(yLabels, name)),
      ),
    ) / 2
  );
}

/** Returns the weights of each column, and a function from a query to its distance to each training row. */
export function fitDistance({ rows, labels }, metrics, { weighting, bins: binCount }) {
  const columns = metrics.map((_, column) => rows.map((row) => row[column]));
  const weights = metrics.map((metric, column) => computeWeights(columns[column], labels, metric, binCount));
  const computeDifference = (x, y, column) => {
    const [metric, { range }] = [metrics[column], weights[column]];
    if (x === y || metric === "I") return 0;
    if (metric === "M") return computeValueDifference(x, y, columns[column], labels);
    if (range === 0 || typeof x !== "number") return 1;
    return (metric === "N" ? Math.abs(x - y) : Math.sqrt(Math.abs(x * x - y * y))) / range;
  };
  const computeDistances = (query) =>
    rows.map((row) =>
      computeSum(row.map((y, column) => weights[column][weighting] * computeDifference(query[column], y, column))),
    );
  return { weights, computeDistances };
}

/** Returns the predicted class and the votes. `distances` must be exact. Every neighbor has one vote. */
export function predictClass(distances, labels, k, classes) {
  const distinctDistances = listDistinct(distances).sort((a, b) => a - b);
  const countRows = (name, radius) => labels.filter((label, row) => label === name && distances[row] <= radius).length;
  const countVotes = (groupCount) => {
    const radius = distinctDistances[Math.min(groupCount, distinctDistances.length) - 1] + Number.EPSILON / 2;
    const entries = classes.map((label) => ({ label, votes: countRows(label, radius) }));
    const topEntries = entries.filter((a) => entries.every((b) => b.votes <= a.votes));
    return { votes: entries.filter((entry) => entry.votes > 0), topLabels: topEntries.map(({ label }) => label) };
  };
  const [firstVote, tieBreakVote] = [countVotes(k), countVotes(k + 1)];
  const { votes, topLabels } =
    firstVote.topLabels.length > 1 && tieBreakVote.topLabels.length === 1 ? tieBreakVote : firstVote;
  return { predicted: topLabels.toSorted((a, b) => countRows(b, Infinity) - countRows(a, Infinity))[0], votes };
}
