export const computeSum = (values) => values.reduce((sum, value) => sum + value, 0);

export const computeMean = (values) => computeSum(values) / values.length;

export function computeMedian(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

export function computeQuantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.floor(fraction * values.length)];
}

/** Rounds to three significant digits, which is the precision of the tables. */
export const roundFigure = (value) => Number(value.toPrecision(3));
