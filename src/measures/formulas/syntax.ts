// Parses the text of a formula with jsep, which is adapted here to mathematical notation and to report positions.
import jsep from "jsep";
import { UsageError } from "../../utils/errors.ts";

/** A node of jsep's tree. `start` is the index of its first character, unless it applies a binary operator. */
export type SyntaxNode = jsep.CoreExpression & { start?: number; isParenthesized?: boolean };

const MAX_LENGTH = 1000;
/** An error quotes at most this many characters on each side of its position. */
const EXCERPT_RADIUS = 40;

/** Characters that papers and word processors use for operators. */
const OPERATOR_VARIANTS: Record<string, string> = { "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/" };
/** Anything that is not part of a name, a number or an operator. */
const INVALID_SYNTAX = /[^\w (),.+\-*/^<>=!?:&|]|(?<!&)&(?!&)|(?<!\|)\|(?!\|)|(?<![<>=!])=(?!=)|[=!]==|<<|>>|\?\?/u;
const HINTS: Record<string, string> = { "|": "abs(…) or ||", "&": "&&", "=": "==", "²": "^2", "√": "sqrt(…)" };

let isConfigured = false;

/** Returns an error whose message marks the character at `index`. It starts in lower case, for `withOptionPrefix`. */
export function createSyntaxError(text: string, index: number, problem: string): UsageError {
  const start = Math.max(0, index - EXCERPT_RADIUS);
  const excerpt = text.slice(start, index + EXCERPT_RADIUS).replace(/[\s\p{C}]/gu, " ");
  return new UsageError(
    `has an error at character ${index + 1} of its formula: ${problem}\n  ${excerpt}\n  ${" ".repeat(index - start)}^`,
  );
}

/** Reads a number, a name or a group, and records its position. Other tokens are left to jsep. */
function readOperand(this: jsep.HookScope, environment: { node?: jsep.Expression }): void {
  const start = this.index;
  if (/[\d.]/.test(this.char)) environment.node = { ...this.gobbleNumericLiteral()!, start };
  else if (/\w/.test(this.char))
    environment.node = { ...this.gobbleTokenProperty({ ...this.gobbleIdentifier()!, start }), start };
  else if (this.char === "(") {
    const group = this.gobbleGroup() || this.throwError("Expected expression in ( )");
    environment.node = { ...group, start, isParenthesized: true };
  }
}

/** jsep would apply a unary minus first, and so read -a^2 as (-a)^2. Here a power is part of its base's token. */
function readExponent(this: jsep.HookScope, environment: { node?: jsep.Expression }): void {
  this.gobbleSpaces();
  const operator = ["^", "**"].find((symbol) => this.expr.startsWith(symbol, this.index));
  if (!environment.node || !operator) return;
  this.index += operator.length;
  const right = this.gobbleToken() || this.throwError(`Expected expression after ${operator}`);
  environment.node = { type: "BinaryExpression", operator: "^", left: environment.node, right };
}

/** jsep would accept two expressions in a row, such as `2 a`. */
function assertExpressionEnd(this: jsep.HookScope, { node }: { node?: jsep.Expression }): void {
  if (node && !/^[),:]?$/.test(this.char)) this.throwError("Expected an operator");
}

/** The hooks are global to jsep. The build bundles it, so they affect no other user of that package. */
function configureParser(): void {
  jsep.hooks.add({
    "gobble-token": readOperand,
    "after-token": readExponent,
    "after-expression": assertExpressionEnd,
  } as Record<jsep.HookType, jsep.HookCallback>);
  isConfigured = true;
}

/** Throws a UsageError with the position of the first syntax error. */
export function parseSyntax(text: string): SyntaxNode {
  if (text.length > MAX_LENGTH) {
    throw new UsageError(`has a formula of ${text.length} characters, and the limit is ${MAX_LENGTH}.`, {
      code: "LIMIT_EXCEEDED",
    });
  }
  const normalizedText = text.replace(/[^!-~]/g, (char) => OPERATOR_VARIANTS[char] ?? char.replace(/\s/, " "));
  const match = INVALID_SYNTAX.exec(normalizedText);
  if (match) {
    const hint = Object.hasOwn(HINTS, match[0]) ? ` Use ${HINTS[match[0]]}.` : "";
    throw createSyntaxError(text, match.index, `unexpected ${JSON.stringify(match[0])}.${hint}`);
  }
  if (!isConfigured) configureParser();
  try {
    return jsep(normalizedText) as SyntaxNode;
  } catch (error) {
    const { index, description } = error as { index: number; description: string };
    const problem = description.startsWith("Variable names")
      ? "expected an operator after the number"
      : description.replace("missing unaryOp argument", "expected expression").replace(/^./, (c) => c.toLowerCase());
    throw createSyntaxError(text, Math.min(index, text.length), `${problem.trim()}.`);
  }
}
