// Random formulas with a naive evaluator, and naive implementations of the built-in measures that are formulas.
import { computeSquare, normalizeRow, standardizeRows } from "./measures.js";
import { computeDeviation } from "./statistics.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Operations that are finite and well-conditioned for any operands, as a text template and a function. */
const OPERATIONS = [
  ["($1 + $2)", (x, y) => x + y],
  ["($1 - $2)", (x, y) => x - y],
  ["abs($1 - $2)", (x, y) => Math.abs(x - y)],
  ["($1 * tanh($2))", (x, y) => x * Math.tanh(y)],
  ["($1 / (1 + ($2)^2))", (x, y) => x / (1 + y ** 2)],
  ["min($1, $2)", Math.min],
  ["max($1, $2)", Math.max],
  ["(-$1)", (x) => -x],
  ["sqrt(1 + abs($1))", (x) => Math.sqrt(1 + Math.abs(x))],
  ["log(0.5 + abs($1))", (x) => Math.log(0.5 + Math.abs(x))],
  ["log2(3 + abs($1))", (x) => Math.log2(3 + Math.abs(x))],
  ["log10(2 + abs($1))", (x) => Math.log10(2 + Math.abs(x))],
  ["log1p(abs($1))", (x) => Math.log1p(Math.abs(x))],
  ["exp(-($1)^2)", (x) => Math.exp(-(x ** 2))],
  ["acos(tanh($1) / 2)", (x) => Math.acos(Math.tanh(x) / 2)],
  ["abs($1)^1.3", (x) => Math.abs(x) ** 1.3],
  ["(1 + abs($1))^-1.5", (x) => (1 + Math.abs(x)) ** -1.5],
  ["pow(1 + abs($1), tanh($2))", (x, y) => (1 + Math.abs(x)) ** Math.tanh(y)],
  ["xlogy($1, 1 + abs($2))", (x, y) => x * Math.log(1 + Math.abs(y))],
];

/** Terms whose value at a feature is exact, so that rounding cannot change a comparison. */
const CELL_TERMS = [
  ...Array(3).fill(["A", (a) => a]),
  ...Array(3).fill(["B", (_, b) => b]),
  ["(rank / n)", (_a, _b, rank, n) => rank / n],
  ["(1 / rank)", (_a, _b, rank) => 1 / rank],
  ["(A > B)", (a, b) => Number(a > b)],
  ["(A <= 0 || B != 0)", (a, b) => Number(a <= 0 || b !== 0)],
  ["(A > 0 && !(B >= 0.01))", (a, b) => Number(a > 0 && b < 0.01)],
  ["if(A == B, 2, sign(A))", (a, b) => (a === b ? 2 : Math.sign(a))],
  ["(A < B ? floor(A) : ceil(B))", (a, b) => (a < b ? Math.floor(a) : Math.ceil(b))],
];

const REDUCTIONS = [
  ["sum", sum],
  ["sum", sum],
  ["mean", (values) => sum(values) / values.length],
  ["max", (values) => Math.max(...values)],
  ["min", (values) => Math.min(...values)],
];

/** `evaluate(a, b)` returns the value at each feature. In `text`, A and B stand for the two texts. */
function generateExpression(random, depth, isPerFeature) {
  const pickItem = (items) => items[Math.floor(random() * items.length)];
  if (isPerFeature && depth <= 0) {
    if (random() < 0.1) return { text: "0.75", evaluate: (a) => a.map(() => 0.75) };
    const [text, computeTerm] = pickItem(CELL_TERMS);
    return { text, evaluate: (a, b) => a.map((value, index) => computeTerm(value, b[index], index + 1, a.length)) };
  }
  if (random() < (isPerFeature ? 0.1 : depth > 2 ? 0.6 : 1)) {
    const [name, reduceValues] = isPerFeature ? pickItem(REDUCTIONS.slice(2)) : pickItem(REDUCTIONS);
    const term = (random() < 0.2 ? generateConditionalTerm : generateExpression)(random, depth - 1, true);
    return {
      text: `${name}(${term.text})`,
      evaluate: (a, b) => Array(a.length).fill(reduceValues(term.evaluate(a, b))),
    };
  }
  const [template, applyOperation] = pickItem(OPERATIONS);
  const operands = template.match(/\$\d/g).map(() => generateExpression(random, depth - 1, isPerFeature));
  return {
    text: template.replace(/\$(\d)/g, (_, position) => operands[position - 1].text),
    evaluate(a, b) {
      const columns = operands.map(({ evaluate }) => evaluate(a, b));
      return a.map((_, index) => applyOperation(...columns.map((values) => values[index])));
    },
  };
}

/** Returns a term with a condition on one text, and a nested reduction of both. */
function generateConditionalTerm(random, depth) {
  const { text, evaluate } = generateExpression(random, depth, true);
  return {
    text: `if(A > 0, ${text} + max(A - B), 0)`,
    evaluate(a, b) {
      const maxDifference = Math.max(...a.map((value, index) => value - b[index]));
      return evaluate(a, b).map((value, index) => (a[index] > 0 ? value + maxDifference : 0));
    },
  };
}

/** Returns a symmetric formula whose values are at least 0, and the function that computes it for two vectors. */
export function generateFormula(random) {
  for (;;) {
    const { text, evaluate } = generateExpression(random, 3, false);
    if (!/[AB]/.test(text)) continue;
    const [forward, reversed] = ["ab", "ba"].map(([a, b]) => text.replaceAll("A", a).replaceAll("B", b));
    return {
      formula: `abs(${forward}) + abs(${reversed})`,
      computeDistance: (a, b) => Math.abs(evaluate(a, b)[0]) + Math.abs(evaluate(b, a)[0]),
    };
  }
}

/** Returns 1 for the largest value, and the mean of their ranks for equal values. */
export function rankDescending(values) {
  return values.map((value) => 0.5 + sum(values.map((other) => (other > value ? 1 : other === value ? 0.5 : 0))));
}

export function scaleWithoutCentering(rows) {
  const deviations = rows[0].map((_, column) => computeDeviation(rows.map((row) => row[column])));
  return rows.map((row) => row.map((value, column) => (deviations[column] > 0 ? value / deviations[column] : 0)));
}

export function computeJensenShannon(rows) {
  const computeDivergence = (p, q) =>
    sum(p.map((value, index) => (value === 0 ? 0 : value * Math.log((2 * value) / (value + q[index])))));
  const distributions = scaleWithoutCentering(rows).map((row) => normalizeRow(row, "l1"));
  return computeSquare(distributions, (p, q) => Math.sqrt((computeDivergence(p, q) + computeDivergence(q, p)) / 2));
}

export function computeRankTurbulence(rows, alpha) {
  const computeTerm = (r, s) => Math.abs(r ** -alpha - s ** -alpha) ** (1 / (alpha + 1));
  const rankings = standardizeRows(rows).map(
    (row) => new Map(rankDescending(row).flatMap((rank, column) => (row[column] > 0 ? [[column, rank]] : []))),
  );
  return computeSquare(rankings, (a, b) => {
    const [absentA, absentB] = [a.size + b.size / 2, b.size + a.size / 2];
    const columns = [...new Set([...a.keys(), ...b.keys()])];
    const divergence = sum(columns.map((column) => computeTerm(a.get(column) ?? absentA, b.get(column) ?? absentB)));
    const normalizer =
      sum([...a.values()].map((rank) => computeTerm(rank, absentA))) +
      sum([...b.values()].map((rank) => computeTerm(rank, absentB)));
    return normalizer > 0 ? divergence / normalizer : 0;
  });
}
