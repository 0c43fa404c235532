import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pairwiseDistances } from "../../../src/api/arrays.ts";
import { UsageError } from "../../../src/api/index.ts";
import { nameListType, parameterListsType } from "../../../src/measures/axes.ts";
import { parseMeasureFormula } from "../../../src/measures/formulas/parse.ts";
import { isProvablySymmetric } from "../../../src/measures/formulas/symmetry.ts";
import { validateValue } from "../../../src/options/values.ts";
import { generateFormula } from "../../reference/formulas.js";
import { createRandom } from "../../support/random.js";

const parseFormula = (text) => parseMeasureFormula(text, () => undefined);

const ROWS = [
  [1, 0, 2],
  [4, 0, 3],
  [2, 5, 9],
];

/** Returns the distance between the first two of ROWS, without scaling. */
async function computeFirstDistance(options) {
  return (await pairwiseDistances(ROWS, { scaling: "none", ...options })).data[1];
}

describe("syntax", () => {
  test.each([
    ["-2^2 + 5", 1],
    ["2^3^2", 512],
    ["2 ** -1", 0.5],
    ["8 / 4 / 2", 1],
    ["7 − 2 × 3", 1],
    ["1 + 2 < 4 && 0 || 3 > 2", 1],
    ["0 ? 1 : n", 3],
    [".5e1", 5],
  ])("%s is %d", async (text, expected) => {
    expect(await computeFirstDistance({ measure: `(${text}) + 0 * sum(a * b)` })).toBeCloseTo(expected, 12);
  });

  test.each([
    ["sum(abs(a - b)", 15, "expected )"],
    ["sum(abs(a - c))", 13, '"c" is unknown'],
    ["sum(2a * b)", 6, "expected an operator"],
    ["sum(a b)", 7, "expected an operator"],
    ["sum(|a - b|)", 5, "Use abs(…)"],
    ["sum(a * b) + a", 14, "inside sum"],
    ["sum(cos(a - b))", 5, "expected one of the functions"],
    ["sum(pow(a * b))", 5, "pow takes 2 arguments, but got 1"],
    ["sum(0 < a < b)", 5, "cannot be chained"],
    ["sum(a * b) * 1e999", 14, "not a finite number"],
    ["sum(a.constructor(b))", 5, "expected one of the functions"],
    ["sum(a * b); process.exit(1)", 11, 'unexpected ";"'],
  ])("the error for %s marks character %d", async (measure, position, problem) => {
    const error = await pairwiseDistances(ROWS, { measure }).catch((reason) => reason);
    expect(error).toMatchObject({ name: "UsageError", option: "measure" });
    expect(error.message).toContain(`at character ${position} `);
    expect(error.message).toContain(problem);
    expect(error.message.endsWith(`\n  ${measure}\n  ${" ".repeat(position - 1)}^`)).toBe(true);
  });

  test.each([
    [`sum(a * b)${" + 1".repeat(300)}`, "the limit is 1000"],
    [`sum(${"-".repeat(900)}a * b)`, "nested more than 50 deep"],
    [Array.from({ length: 17 }, (_, index) => `sum(a * b + ${index})`).join("+"), "17 reductions"],
    ["sum(a^2)", "compares a with b"],
    ["sum(b^2)", "compares a with b"],
  ])("a formula beyond a limit, or of one text, is rejected (%#)", (text, problem) => {
    expect(() => parseFormula(text)).toThrow(problem);
  });

  test("any text is either parsed or rejected with a UsageError", async () => {
    const tokens = fc.constantFrom(
      ..."a b n x rank sum( max( if( abs( ( ) ) , + - * / ^ ** ! < == && || ? : . 1 1e 2.5 this null true __proto__ [ ' $ é".split(
        " ",
      ),
      " ",
    );
    const mutatedFormulas = fc.tuple(fc.nat(), fc.nat(), fc.nat(3), tokens).map(([seed, index, length, token]) => {
      const characters = generateFormula(createRandom(seed)).formula.split("");
      return characters.toSpliced(index % characters.length, length, token).join("");
    });
    const tokenStrings = fc.array(tokens, { maxLength: 12 }).map((items) => items.join(""));
    const texts = fc.oneof(
      mutatedFormulas,
      tokenStrings,
      tokenStrings.map((text) => `sum(a*b${text})`),
      fc.string({ unit: "binary" }),
    );
    const isParsedOrRejected = (text) => {
      try {
        return typeof parseFormula(text).key === "string";
      } catch (error) {
        const [, position = 1] = /at character (\S+)/.exec(error.message) ?? [];
        return error instanceof UsageError && position >= 1 && position <= text.length + 1;
      }
    };
    await fc.assert(
      fc.property(texts, (text) => {
        expect(isParsedOrRejected(text)).toBe(true);
      }),
      { numRuns: 2000 },
    );
  });
});

describe("invalid distances", () => {
  test.each([
    [{ measure: "sum(abs(a - b) / (a + b))" }, "0 / 0 is NaN at the feature of rank 2"],
    [{ measure: "sum(abs(log(a) - log(b)))" }, "log(0) is -Infinity at the feature of rank 2"],
    [{ measure: "sqrt(-sum(a * b))" }, "sqrt(-10) is NaN"],
    [{ measure: "1 - sum(a * b)" }, "gives -9 for a pair of texts"],
    [
      { measure: "sum(max(a - b, 0))" },
      "is not symmetric: it gives 4 for a pair of texts, and 0 with a and b exchanged",
    ],
    [{ measure: "burrows", transform: "log(x)" }, "log(0) is -Infinity at the feature of rank 2"],
  ])("%j is rejected", async (options, problem) => {
    await expect(computeFirstDistance(options)).rejects.toMatchObject({
      code: "INVALID_INPUT",
      option: options.transform ? "transform" : "measure",
      message: expect.stringContaining(problem),
    });
  });

  test("a formula that is symmetric only by algebra is accepted", async () => {
    const measure = "sum(a * (a - 2 * b) + b^2)";
    expect(isProvablySymmetric(parseFormula(measure))).toBe(false);
    expect(await computeFirstDistance({ measure })).toBe(10);
  });

  test.each(["sum(a - b)", "sum(a / b)", "sum(log(a / b))", "sum((a - b)^3)", "sum(a < b)", "sum(a * b) / sum(a)"])(
    "%s is not proved symmetric",
    (text) => expect(isProvablySymmetric(parseFormula(text))).toBe(false),
  );
});

describe("lists", () => {
  test.each([
    ["burrows, sum(min(a, b)),cosine", ["burrows", "sum(min(a, b))", "cosine"]],
    ["minkowski:1,2,cosine", ["minkowski:1", "minkowski:2", "cosine"]],
    ["rank-turbulence:0.1:0.3:0.1", ["rank-turbulence:0.1", "rank-turbulence:0.2", "rank-turbulence:0.3"]],
  ])("of names: %s", (text, expected) => expect(validateValue(nameListType, text)).toEqual(expected));

  test("of parameter values", () => {
    expect(validateValue(parameterListsType, ["p=1,2,q=0.5:1:0.25", "p=3"])).toEqual({
      p: [1, 2, 3],
      q: [0.5, 0.75, 1],
    });
    for (const text of ["p", "p=x", "a=1", "score=1", "p=2:1:1"])
      expect(() => validateValue(parameterListsType, text), text).toThrow(UsageError);
  });
});

describe("definitions", () => {
  const define = {
    measures: {
      power: { scaling: "none", transform: "double", formula: "sum(abs(a - b)^p) * q", parameters: { p: 2, q: 1 } },
    },
    transforms: { double: "2 * x" },
  };

  test.each([
    [{ measure: "power" }, 40],
    [{ measure: "power:1" }, 8],
    [{ measure: "power", parameter: { q: 10 } }, 400],
    [{ measure: "power:k", parameter: "k=3,q=0.5" }, 112],
    [{ measure: "minkowski", parameter: { p: 1 }, transform: "double" }, 8],
  ])("%j is %d", async (options, expected) => {
    expect(await computeFirstDistance({ ...options, define })).toBeCloseTo(expected, 12);
  });

  test.each([
    [{ define: { measures: { m: { formular: "sum(a * b)" } } } }, "define", "but got measures.m.formular"],
    [{ measure: "m", define: { measures: { m: {} } } }, "define", "either a formula or a metric"],
    [{ measure: "m", define: { measures: { m: { formula: "sum(a * b" } } } }, "define", "at character 10"],
    [{ transform: "t", define: { transforms: { t: "t" } } }, "transform", 'but got "t"'],
    [{ define: { modulePath: "/custom.mjs" } }, "define", "but got modulePath"],
    [{ define: "custom.mjs" }, "define", "expects {"],
    [{ parameter: { p: 1 } }, "parameter", "no measure, transform or norm refers to"],
    [{ scaling: "zz" }, "scaling", "uncentered-z"],
  ])("%j is rejected", async (options, option, problem) => {
    await expect(pairwiseDistances(ROWS, options)).rejects.toMatchObject({
      option,
      message: expect.stringContaining(problem),
    });
  });
});
