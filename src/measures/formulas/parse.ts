// Converts the text of a formula to an expression, and checks its names, its size and its use of reductions.
import { Opcode } from "../../engine/generated/kernels.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatCount, formatList } from "../../utils/format.ts";
import { getOwnProperty } from "../../utils/objects.ts";
import {
  applyOperator,
  createNumber,
  Dependency,
  type Expression,
  FUNCTION_OPCODES,
  listReductions,
  type Operation,
  VARIABLES,
} from "./expression.ts";
import { createSyntaxError, parseSyntax, type SyntaxNode } from "./syntax.ts";

/** Returns the value of the parameter `name`, if it has one. */
export type ParameterLookup = (name: string) => number | undefined;

const MAX_DEPTH = 50;
/** In a sweep, each reduction has a running total for every pair. */
const MAX_REDUCTIONS = 16;

const { a, b, n, rank } = VARIABLES;
const VARIABLES_BY_ROLE: Record<"measure" | "transform", Record<string, Expression>> = {
  measure: { a, b, n, rank },
  transform: { x: a, n, rank },
};
export const VARIABLE_NAMES = ["a", "b", "x", "n", "rank"];

const REDUCTIONS: Record<string, (term: Expression) => Expression> = {
  sum: (term) => applyOperator("sum", term),
  mean: (term) => applyOperator("/", applyOperator("sum", term), n),
  max: (term) => applyOperator("maximum", term),
  min: (term) => applyOperator("negate", applyOperator("maximum", applyOperator("negate", term))),
};

const COMPARISONS = new Set(["<", "<=", ">", ">=", "==", "!="]);

function applyBinaryOperator(symbol: string, left: Expression, right: Expression): Expression {
  if (symbol.startsWith(">")) return applyOperator(symbol === ">" ? "<" : "<=", right, left);
  return applyOperator(symbol === "^" ? "pow" : (symbol as Operation), left, right);
}

function getArity(opcode: Opcode): number {
  return opcode < Opcode.Add ? 1 : opcode === Opcode.Select ? 3 : 2;
}

/** Returns the index of the first number, name or parenthesis of `node`. */
function findStart(node: SyntaxNode): number {
  const firstChild = (node.left ?? node.test ?? node.argument) as SyntaxNode | undefined;
  return node.start ?? (firstChild ? findStart(firstChild) : 0);
}

class Converter {
  readonly #text: string;
  readonly #role: keyof typeof VARIABLES_BY_ROLE;
  readonly #getParameter: ParameterLookup;

  constructor(text: string, role: keyof typeof VARIABLES_BY_ROLE, getParameter: ParameterLookup) {
    this.#text = text;
    this.#role = role;
    this.#getParameter = getParameter;
  }

  /** `isPerFeature` is whether `node` may vary by feature: in a transform, or inside a reduction. */
  convert(node: SyntaxNode, isPerFeature: boolean, depth = 0): Expression {
    if (depth > MAX_DEPTH) this.#fail(node, `operations are nested more than ${MAX_DEPTH} deep.`);
    const convertChild = (child: unknown): Expression => this.convert(child as SyntaxNode, isPerFeature, depth + 1);
    switch (node.type) {
      case "Literal":
        if (!Number.isFinite(node.value)) this.#fail(node, `${node.raw} is not a finite number.`);
        return createNumber(node.value as number);
      case "Identifier":
        return this.#convertName(node, node.name, isPerFeature);
      case "UnaryExpression": {
        const operand = convertChild(node.argument);
        if (node.operator === "!") return applyOperator("==", operand, createNumber(0));
        return node.operator === "-" ? applyOperator("negate", operand) : operand;
      }
      case "BinaryExpression": {
        const isComparison = (child: SyntaxNode): boolean => COMPARISONS.has(child.operator as string);
        const children = [node.left, node.right] as SyntaxNode[];
        if (isComparison(node) && children.some((child) => isComparison(child) && !child.isParenthesized))
          this.#fail(node, "comparisons cannot be chained. Join them with &&.");
        return applyBinaryOperator(node.operator, convertChild(node.left), convertChild(node.right));
      }
      case "ConditionalExpression":
        return applyOperator("if", ...[node.test, node.consequent, node.alternate].map(convertChild));
      case "CallExpression":
        return this.#convertCall(node, node.callee.name as string, node.arguments as SyntaxNode[], isPerFeature, depth);
      default: {
        const [, secondItem = node] = (node.body ?? node.expressions ?? []) as SyntaxNode[];
        return this.#fail(secondItem, "expected one expression of numbers, names, operators and function calls.");
      }
    }
  }

  #convertName(node: SyntaxNode, name: string, isPerFeature: boolean): Expression {
    const variables = VARIABLES_BY_ROLE[this.#role];
    const variable = getOwnProperty(variables, name);
    if (variable && variable.dependencies !== Dependency.FeatureCount && !isPerFeature)
      this.#fail(node, `${name} has a value for each feature, so it must be inside sum, mean, max or min.`);
    if (variable) return variable;
    const value = this.#getParameter(name);
    if (value !== undefined) return createNumber(value);
    const hint = VARIABLE_NAMES.includes(name) ? "" : " Give any other name a value with `parameter`.";
    return this.#fail(node, `"${name}" is unknown. A ${this.#role} has ${formatList(Object.keys(variables))}.${hint}`);
  }

  #convertCall(node: SyntaxNode, name: string, args: SyntaxNode[], isPerFeature: boolean, depth: number): Expression {
    const reduce = getOwnProperty(REDUCTIONS, name);
    const opcode = getOwnProperty(FUNCTION_OPCODES, name);
    if (reduce && args.length === 1) {
      if (this.#role === "transform")
        this.#fail(node, `a transform maps single values. Use ${name} in the formula of the measure instead.`);
      return reduce(this.convert(args[0], true, depth + 1));
    }
    if (!reduce && opcode === undefined) {
      const names = [...new Set([...Object.keys(REDUCTIONS), ...Object.keys(FUNCTION_OPCODES)])];
      this.#fail(node, `expected one of the functions ${formatList(names, "or")}.`);
    }
    const arity = opcode === undefined ? 1 : getArity(opcode);
    if (args.length !== arity) {
      const expectedCount = reduce && arity === 2 ? "1 or 2 arguments" : formatCount(arity, "argument");
      this.#fail(node, `${name} takes ${expectedCount}, but got ${args.length}.`);
    }
    return applyOperator(name as Operation, ...args.map((arg) => this.convert(arg, isPerFeature, depth + 1)));
  }

  #fail(node: SyntaxNode, problem: string): never {
    throw createSyntaxError(this.#text, findStart(node), problem);
  }
}

/** Parses the distance between the texts with the values `a` and `b`. Parameters become numbers. */
export function parseMeasureFormula(text: string, getParameter: ParameterLookup): Expression {
  const expression = new Converter(text, "measure", getParameter).convert(parseSyntax(text), false);
  const reductionCount = listReductions(expression).length;
  if (reductionCount > MAX_REDUCTIONS) {
    throw new UsageError(`has a formula with ${reductionCount} reductions, and the limit is ${MAX_REDUCTIONS}.`, {
      code: "LIMIT_EXCEEDED",
    });
  }
  if (!(expression.dependencies & Dependency.LeftText && expression.dependencies & Dependency.RightText))
    throw new UsageError(`expects a formula that compares a with b, such as sum(abs(a - b)), but got "${text}".`);
  return expression;
}

/** Parses a function of the value `x`, which the expression calls `a`. */
export function parseTransformFormula(text: string, getParameter: ParameterLookup): Expression {
  return new Converter(text, "transform", getParameter).convert(parseSyntax(text), true);
}
