// Evaluates a formula on one pair of dense vectors, to explain a distance or an error.
import { withWorkspace } from "../../engine/workspace.ts";
import { sum } from "../../utils/lists.ts";
import { type Expression, findSubexpressions, FUNCTION_OPCODES, isReduction, VARIABLES } from "./expression.ts";
import { allocateOutput, Program } from "./program.ts";

/** The values of a formula's variables for each feature. */
export interface PairValues {
  a: Float64Array;
  b: Float64Array;
  rank: Float64Array;
}

/** Scales `vector` to length 1 in the norm `p`. A zero vector stays zero. */
export function normalizeVector(vector: Float64Array, p: number): Float64Array {
  const length = sum(vector.map((value) => Math.abs(value) ** p)) ** (1 / p) || 1;
  return vector.map((value) => value / length);
}

/** Returns the value of `expression` for each feature. */
export function evaluateByFeature(expression: Expression, pair: PairValues): Float64Array {
  const featureCount = pair.a.length;
  const reductions = findSubexpressions([expression], isReduction);
  const totals = reductions.map(({ operator, operands: [term] }) => {
    const terms = evaluateByFeature(term, pair);
    return operator === "sum" ? sum(terms) : terms.reduce((x, y) => Math.max(x, y));
  });
  return withWorkspace((workspace) => {
    const program = new Program(workspace, [...reductions, VARIABLES.a, VARIABLES.b, VARIABLES.rank], [expression]);
    totals.forEach((total, index) => program.setInput(index, total));
    [pair.a, pair.b, pair.rank].forEach((values, index) =>
      program.setInputArray(totals.length + index, workspace.copyIn(values)),
    );
    program.setFeatureCount(featureCount);
    const output = allocateOutput(workspace, featureCount);
    program.run(featureCount, output);
    return workspace.copyOut(Float64Array, output, featureCount);
  });
}

export function formatNumber(value: number): string {
  return String(Number(value.toPrecision(6)));
}

/** The innermost operation that made a value NaN or infinite. */
interface InvalidOperation {
  /** Such as "0 / 0 is NaN". */
  description: string;
  /** The feature at which it happened, if it is inside a reduction. */
  column: number | undefined;
}

/** `expression` must not be finite for `pair`, or inside a reduction, for its feature `column`. */
export function findInvalidOperation(expression: Expression, pair: PairValues, column?: number): InvalidOperation {
  const { operator, operands } = expression;
  if (isReduction(expression)) {
    const invalidColumn = evaluateByFeature(operands[0], pair).findIndex((term) => !Number.isFinite(term));
    if (invalidColumn >= 0) return findInvalidOperation(operands[0], pair, invalidColumn);
    return { description: "a sum overflows", column: undefined };
  }
  const [result, ...values] = [expression, ...operands].map((item) => evaluateByFeature(item, pair)[column ?? 0]);
  const invalidIndex = operator === "if" ? (values[0] === 0 ? 2 : 1) : values.findIndex((x) => !Number.isFinite(x));
  if (invalidIndex >= 0) return findInvalidOperation(operands[invalidIndex], pair, column);
  const texts = values.map(formatNumber);
  const operation = operator in FUNCTION_OPCODES ? `${operator}(${texts.join(", ")})` : texts.join(` ${operator} `);
  return { description: `${operation || "a constant"} is ${result}`, column };
}
