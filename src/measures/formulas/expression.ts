// The syntax tree of a formula.
import { Opcode } from "../../engine/generated/kernels.ts";

/** The element-wise functions that a formula can call. */
export const FUNCTION_OPCODES = {
  abs: Opcode.Abs,
  sign: Opcode.Sign,
  floor: Opcode.Floor,
  ceil: Opcode.Ceil,
  sqrt: Opcode.Sqrt,
  log: Opcode.Log,
  log2: Opcode.Log2,
  log10: Opcode.Log10,
  log1p: Opcode.Log1p,
  exp: Opcode.Exp,
  tanh: Opcode.Tanh,
  acos: Opcode.Acos,
  pow: Opcode.Power,
  xlogy: Opcode.XLogY,
  min: Opcode.Min,
  max: Opcode.Max,
  if: Opcode.Select,
};

export const OPCODES = {
  ...FUNCTION_OPCODES,
  "+": Opcode.Add,
  "-": Opcode.Subtract,
  "*": Opcode.Multiply,
  "/": Opcode.Divide,
  "<": Opcode.Less,
  "<=": Opcode.LessOrEqual,
  "==": Opcode.Equal,
  "!=": Opcode.NotEqual,
  "&&": Opcode.And,
  "||": Opcode.Or,
  negate: Opcode.Negate,
  absDiff: Opcode.AbsDiff,
};

/** What the value of an expression varies with, as bit flags. */
export const Dependency = {
  LeftCell: 1,
  RightCell: 2,
  Feature: 4,
  /** Through a reduction over that text's cells. */
  LeftText: 8,
  RightText: 16,
  FeatureCount: 32,
} as const;

export const PER_FEATURE = Dependency.LeftCell | Dependency.RightCell | Dependency.Feature;

export type Operation = keyof typeof OPCODES;
/** The reductions over features. `mean` and `min` are written with these. */
export type Reduction = "sum" | "maximum";

export interface Expression {
  operator: Operation | Reduction | "number" | "variable";
  operands: readonly Expression[];
  /** Present for a number. */
  value?: number;
  /** Expressions with the same key have the same value, bit for bit. */
  key: string;
  dependencies: number;
}

function createVariable(key: string, dependencies: number): Expression {
  return { operator: "variable", operands: [], key, dependencies };
}

export const VARIABLES = {
  a: createVariable("a", Dependency.LeftCell),
  b: createVariable("b", Dependency.RightCell),
  rank: createVariable("rank", Dependency.Feature),
  n: createVariable("n", Dependency.FeatureCount),
  /** The feature's value in the texts that lack it. Users cannot name it. */
  absent: createVariable("absent", Dependency.Feature),
};

export const COMMUTATIVE_OPERATORS = new Set(["+", "*", "min", "max", "==", "!=", "&&", "||", "absDiff"]);

/** The operations that JavaScript rounds as the kernels do, so that it can apply them to constants. */
const CONSTANT_FOLDS: Partial<Record<Expression["operator"], (x: number, y: number) => number>> = {
  "+": (x, y) => x + y,
  "-": (x, y) => x - y,
  "*": (x, y) => x * y,
  "/": (x, y) => x / y,
  negate: (x) => -x,
};

export function createNumber(value: number): Expression {
  return { operator: "number", operands: [], value, key: Object.is(value, -0) ? "-0" : String(value), dependencies: 0 };
}

export function isReduction({ operator }: Expression): boolean {
  return operator === "sum" || operator === "maximum";
}

/** Whether `expression` is a reduction that has a value for each pair of texts, rather than for each text. */
export function isPairReduction(expression: Expression): boolean {
  const bothTexts = Dependency.LeftText | Dependency.RightText;
  return isReduction(expression) && (expression.dependencies & bothTexts) === bothTexts;
}

/** A reduction of neither text's values, such as sum(rank), is computed like one of the left text's. */
function getReductionDependencies(termDependencies: number): number {
  const usesLeft = termDependencies & (Dependency.LeftCell | Dependency.LeftText);
  const usesRight = termDependencies & (Dependency.RightCell | Dependency.RightText);
  const texts = (usesLeft && Dependency.LeftText) | (usesRight && Dependency.RightText);
  return (texts || Dependency.LeftText) | Dependency.FeatureCount;
}

/** Returns the expression that applies `operator`, simplified in ways that keep its value. */
export function applyOperator(operator: Operation | Reduction, ...operands: Expression[]): Expression {
  const [x, y] = operands;
  const fold = CONSTANT_FOLDS[operator];
  if (fold && operands.every(({ value }) => value !== undefined)) return createNumber(fold(x.value!, y?.value ?? 0));
  if (operator === "abs" && x.operator === "-") return applyOperator("absDiff", ...x.operands);
  if (operator === "pow" && y.value === 1) return x;
  const keys = operands.map(({ key }) => key);
  const key = `${operator}(${(COMMUTATIVE_OPERATORS.has(operator) ? keys.sort() : keys).join(",")})`;
  const dependencies = operands.reduce((flags, operand) => flags | operand.dependencies, 0);
  const expression = { operator, operands, key, dependencies };
  return isReduction(expression) ? { ...expression, dependencies: getReductionDependencies(dependencies) } : expression;
}

export function dependsOnlyOn({ dependencies }: Expression, allowedDependencies: number): boolean {
  return (dependencies & ~allowedDependencies) === 0;
}

/** Returns `expression` with the variables that `replacements` names replaced. */
export function replaceVariables(expression: Expression, replacements: Record<string, Expression>): Expression {
  const { operator, operands, key } = expression;
  if (operator === "variable" || operator === "number") return replacements[key] ?? expression;
  return applyOperator(operator, ...operands.map((operand) => replaceVariables(operand, replacements)));
}

/** Returns `expression` with the two texts exchanged. */
export function swapTexts(expression: Expression): Expression {
  return replaceVariables(expression, { a: VARIABLES.b, b: VARIABLES.a });
}

/** Returns the distinct outermost subexpressions of `roots` that satisfy `isMatch`. */
export function findSubexpressions(
  roots: readonly Expression[],
  isMatch: (expression: Expression) => boolean,
): Expression[] {
  const matches = roots.flatMap((root) => (isMatch(root) ? root : findSubexpressions(root.operands, isMatch)));
  return [...new Map(matches.map((match) => [match.key, match])).values()];
}

/** Returns the distinct reductions in `expression`, including nested ones. */
export function listReductions(expression: Expression): Expression[] {
  const outerReductions = findSubexpressions([expression], isReduction);
  const innerReductions = outerReductions.flatMap(({ operands: [term] }) => listReductions(term));
  return findSubexpressions([...outerReductions, ...innerReductions], isReduction);
}

/** Returns the term of the one sum that compares the texts, if `formula` has no other such reduction. */
export function findSummedTerm(formula: Expression): Expression | undefined {
  const [reduction, ...otherReductions] = findSubexpressions([formula], isPairReduction);
  return reduction?.operator === "sum" && otherReductions.length === 0 ? reduction.operands[0] : undefined;
}
