export const createRange = (length) => Array.from({ length }, (_, index) => index);
export const computeSum = (values) => values.reduce((total, value) => total + value, 0);
export const computeMean = (values) => computeSum(values) / values.length;

/** The sample standard deviation. */
export function computeDeviation(values) {
  const mean = computeMean(values);
  return Math.sqrt(computeSum(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
}

export function computeDotProduct(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
