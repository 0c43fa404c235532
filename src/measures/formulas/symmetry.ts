// Proves that a formula is symmetric, so that each pair need not be computed in both orders.
import { COMMUTATIVE_OPERATORS, type Expression, swapTexts } from "./expression.ts";

/** An expression up to the order of terms and factors. Its value is `sign` times a value that `key` identifies. */
interface NormalForm {
  sign: number;
  key: string;
}

const ODD_OPERATORS = new Set(["sum", "sign", "tanh"]);
const LOGARITHMS = new Set(["log", "log2", "log10"]);

function formatSignedKey({ sign, key }: NormalForm): string {
  return (sign < 0 ? "-" : "+") + key;
}

function negateForm({ sign, key }: NormalForm): NormalForm {
  return { sign: -sign, key };
}

function listTerms(expression: Expression): NormalForm[] {
  const [x, y] = expression.operands;
  if (expression.operator === "+") return [...listTerms(x), ...listTerms(y)];
  if (expression.operator === "-") return [...listTerms(x), ...listTerms(y).map(negateForm)];
  return [normalizeExpression(expression)];
}

/** The key of a divisor starts with a slash. */
function listFactors(expression: Expression, isDivisor = false): NormalForm[] {
  const { operator, operands } = expression;
  if (operator === "*" || operator === "/")
    return [...listFactors(operands[0], isDivisor), ...listFactors(operands[1], isDivisor !== (operator === "/"))];
  const { sign, key } = normalizeExpression(expression);
  return [{ sign, key: isDivisor ? `/${key}` : key }];
}

function normalizeExpression(expression: Expression): NormalForm {
  const { operator, operands } = expression;
  const [x, y] = operands;
  if (operands.length === 0) return { sign: 1, key: expression.key };
  if (operator === "+" || operator === "-") {
    const terms = listTerms(expression).sort((p, q) => Number(p.key > q.key) - Number(p.key < q.key));
    const [{ sign }] = terms;
    return { sign, key: `(${(sign < 0 ? terms.map(negateForm) : terms).map(formatSignedKey).join("")})` };
  }
  if (operator === "*" || operator === "/") {
    const factors = listFactors(expression);
    const keys = factors.map(({ key }) => key).sort();
    return { sign: factors.reduce((product, { sign }) => product * sign, 1), key: `product(${keys.join(",")})` };
  }
  if (operator === "negate") return negateForm(normalizeExpression(x));
  if (LOGARITHMS.has(operator) && x.operator === "/") {
    const [numerator, denominator] = x.operands.map((operand) => formatSignedKey(normalizeExpression(operand)));
    return {
      sign: numerator > denominator ? -1 : 1,
      key: `${operator}Ratio(${[numerator, denominator].sort().join(",")})`,
    };
  }
  const forms = operands.map(normalizeExpression);
  if (ODD_OPERATORS.has(operator)) return { sign: forms[0].sign, key: `${operator}(${forms[0].key})` };
  if (operator === "abs" || (operator === "pow" && y.value! % 2 === 0)) forms[0].sign = 1;
  const keys = forms.map(formatSignedKey);
  return { sign: 1, key: `${operator}(${(COMMUTATIVE_OPERATORS.has(operator) ? keys.sort() : keys).join(",")})` };
}

/** Whether exchanging the texts provably keeps the value. If not, the formula may still be symmetric. */
export function isProvablySymmetric(expression: Expression): boolean {
  const [forward, reversed] = [expression, swapTexts(expression)].map(normalizeExpression);
  return formatSignedKey(forward) === formatSignedKey(reversed);
}
