// The lists of an analysis that compares methods: their syntax, and their combinations.
import * as v from "valibot";
import {
  acceptList,
  acceptString,
  expandRange,
  numberListType,
  type OptionType,
  validateValue,
} from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";
import type { Definitions } from "./definitions.ts";
import { VARIABLE_NAMES } from "./formulas/parse.ts";
import { type Method, parseMethod } from "./method.ts";

/** One value from each list. `scaling` and `parameter` are present only if they apply. */
export interface MethodChoice {
  measure: string;
  transform: string;
  norm: string;
  scaling?: string | undefined;
  parameter?: Record<string, number> | undefined;
}

export interface MethodLists {
  measure: string[];
  transform: string[];
  norm: string[];
  scaling?: string[] | undefined;
  parameter?: Record<string, number[]> | undefined;
  define?: Definitions | undefined;
}

const NUMBER = String.raw`[+-]?[\d.]+(?:e[+-]?\d+)?`;
const NUMBER_OR_RANGE = `${NUMBER}(?::${NUMBER}:${NUMBER})?`;
const BARE_ARGUMENT = new RegExp(`^${NUMBER_OR_RANGE}$`);
const NAME_WITH_RANGE = new RegExp(`^([^?]+:)(${NUMBER}:${NUMBER}:${NUMBER})$`);
const NAME_WITH_NUMBER = new RegExp(`^([^?]+:)(${NUMBER})$`);

/** Each parameter has a column in the results, beside these. */
// prettier-ignore
const RESULT_COLUMNS = [
  "measure", "transform", "norm", "scaling", "skip", "culling", "mfw", "corpus", "eval", "score", "share", "mean",
  "deviation", "low", "high", "difference", "difference_low", "difference_high", "verdict", "features", "segment",
];

/** Splits `text` at the commas that are outside parentheses. */
function splitAtOuterCommas(text: string): string[] {
  const items: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: symbol, index } of text.matchAll(/[(),]/g)) {
    depth += Number(symbol === "(") - Number(symbol === ")");
    if (symbol !== "," || depth > 0) continue;
    items.push(text.slice(start, index));
    start = index + 1;
  }
  return [...items, text.slice(start)];
}

/** "minkowski:1,2,clamp:1:3:1" → minkowski:1, minkowski:2, clamp:1, clamp:2, clamp:3 */
function splitNameList(text: string): string[] {
  let prefix = "";
  return splitAtOuterCommas(text).flatMap((untrimmedItem) => {
    const item = untrimmedItem.trim();
    const name = BARE_ARGUMENT.test(item) ? prefix + item : item;
    const [, newPrefix = "", argument = ""] = NAME_WITH_RANGE.exec(name) ?? NAME_WITH_NUMBER.exec(name) ?? [];
    prefix = newPrefix;
    return argument.includes(":") ? expandRange(argument, false).map((value) => `${prefix}${value}`) : name;
  });
}

/** Names or formulas. The argument of a name may be a list or a range. */
export const nameListType = acceptList(acceptString("NAME"), undefined, splitNameList);

/** "p=1,2,q=3" → { p: "1,2", q: "3" } */
function splitAssignments(text: string): [name: string, values: string][] {
  return text.split(/,(?=[^,=]*=)/).map((assignment) => {
    const [name, values, excess] = assignment.split("=");
    if (values !== undefined && excess === undefined) return [name.trim(), values];
    throw new UsageError(`expects NAME=VALUE, such as p=1.5, but got "${assignment}".`);
  });
}

function parseParameterLists(input: string | string[] | Record<string, unknown>): Record<string, number[]> {
  const entries =
    typeof input === "string" || Array.isArray(input)
      ? splitAssignments([input].flat().join(","))
      : Object.entries(input);
  const lists = new Map<string, number[]>();
  for (const [name, values] of entries) {
    if (!/^[A-Za-z]\w*$/.test(name) || [...VARIABLE_NAMES, ...RESULT_COLUMNS].includes(name)) {
      throw new UsageError(
        `expects a name of letters and digits that is not ${formatList(VARIABLE_NAMES, "or")}, nor a column of the results, but got "${name}".`,
      );
    }
    lists.set(name, [...new Set([...(lists.get(name) ?? []), ...validateValue(numberListType, values)])]);
  }
  return Object.fromEntries(lists);
}

function acceptParameters<Values, Out>(
  valuesSchema: v.GenericSchema<Values>,
  placeholder: string,
  convertLists: (lists: Record<string, number[]>) => Out,
): OptionType<string | readonly string[] | Record<string, Values>, Out> {
  const inputSchema = v.union([v.string(), v.array(v.string()), v.record(v.string(), valuesSchema)]);
  const parseInput = v.transform((input: v.InferOutput<typeof inputSchema>) =>
    convertLists(parseParameterLists(input)),
  );
  return {
    kind: "string",
    repeatable: true,
    schema: v.pipe(inputSchema, parseInput) as v.GenericSchema<Record<string, Values>, Out>,
    description: `${placeholder}, or an object such as { p: 1.5 }`,
    placeholder,
  };
}

export const parameterListsType = acceptParameters<number | string | readonly number[], Record<string, number[]>>(
  v.union([v.number(), v.string(), v.array(v.number())]),
  "NAME=X,…",
  (lists) => lists,
);

export const parametersType = acceptParameters(v.number(), "NAME=X", (lists) => {
  const entries = Object.entries(lists).map(([name, values]): [string, number] => {
    if (values.length === 1) return [name, values[0]];
    throw new UsageError(`expects one value of ${name}, but got ${values.length}. "burrows sweep" takes lists.`);
  });
  return Object.fromEntries(entries);
});

/** Returns the method of the first item of each list. */
export function getFirstMethod({ measure, transform, norm, scaling, parameter, define }: MethodLists): Method {
  const firstValues = Object.entries(parameter ?? {}).map(([name, [value]]): [string, number] => [name, value]);
  return {
    measure: measure[0],
    transform: transform[0],
    norm: norm[0],
    scaling: scaling?.[0],
    parameter: Object.fromEntries(firstValues),
    define,
  };
}

/**
 * Yields the Cartesian product of the lists. A method is combined only with the values of the parameters that it refers
 * to. The product can be huge, so a caller must stop at its own limit.
 */
export function* iterateMethods(lists: MethodLists): Generator<MethodChoice> {
  function* assignParameters(choice: MethodChoice, [name, ...otherNames]: string[]): Generator<MethodChoice> {
    if (name === undefined) return yield choice;
    for (const value of lists.parameter![name])
      yield* assignParameters({ ...choice, parameter: { ...choice.parameter, [name]: value } }, otherNames);
  }

  const firstMethod = getFirstMethod(lists);
  const allNames = Object.keys(lists.parameter ?? {});
  for (const measure of lists.measure) {
    for (const transform of lists.transform) {
      for (const norm of lists.norm) {
        const choice = { measure, transform, norm };
        const usedNames = allNames.length > 0 ? parseMethod({ ...firstMethod, ...choice }).parameterNames : [];
        const names = allNames.filter((name) => usedNames.includes(name));
        for (const scaling of lists.scaling ?? [undefined])
          yield* assignParameters(scaling === undefined ? choice : { ...choice, scaling }, names);
      }
    }
  }
}
