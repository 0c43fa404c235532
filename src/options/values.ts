// The types of option values. Each has a schema for the library and a string form for the command line.
import * as v from "valibot";
import { formatValue } from "#platform";
import { UsageError } from "../utils/errors.ts";
import { formatInteger, formatList } from "../utils/format.ts";

/** The library takes these as data. The command line takes a path, and reads the data from that file. */
export type FileOptionKind = "wordList" | "replacements" | "metadata" | "definitions";

/** A `corpus` option takes what a corpus input does, so a string is a path, and the server must never pass one on. */
export type OptionKind = "boolean" | "integer" | "number" | "string" | "corpus" | FileOptionKind;

export interface OptionType<In, Out = In> {
  /** For a list, the kind of its items. */
  kind: OptionKind;
  /** The value is a list, and its flag may be repeated. The schema then gets an array of the flags' texts. */
  repeatable?: boolean;
  /** A list of one value is resolved to that value. */
  keepsScalar?: boolean;
  /** The names that are valid values, if there is a fixed set of them. */
  choices?: readonly string[];
  schema: v.GenericSchema<In, Out>;
  /** Completes the message "OPTION expects …". */
  description: string;
  /** Stands for the value in `--help`, and has no other effect. */
  placeholder?: string;
  /** Converts a flag's text to what the library would be passed. By default that is the text itself. */
  parseText?: (text: string) => unknown;
  /** Converts a value that `schema` does not describe, or throws a UsageError that is more specific than the schema's. */
  convertInput?: (value: unknown) => unknown;
}

const DECIMAL_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MAX_LIST_LENGTH = 10_000;
const MAX_QUOTED_LENGTH = 60;

/** Returns the decimal number in `text`, or else `text` itself, so that the validation error can quote it. */
export function parseNumberOrKeep(text: string): number | string {
  return DECIMAL_PATTERN.test(text.trim()) ? Number(text) : text;
}

export const booleanType: OptionType<boolean> = { kind: "boolean", schema: v.boolean(), description: "true or false" };

export function acceptInteger(min: number, max = 2 ** 31 - 1): OptionType<number> {
  return {
    kind: "integer",
    schema: v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max)),
    description: `an integer from ${min} to ${formatInteger(max)}`,
    placeholder: "N",
    parseText: parseNumberOrKeep,
  };
}

export function acceptNumber(min: number, max: number): OptionType<number> {
  return {
    kind: "number",
    schema: v.pipe(v.number(), v.minValue(min), v.maxValue(max)),
    description: `a number from ${min} to ${max}`,
    placeholder: "X",
    parseText: parseNumberOrKeep,
  };
}

export function acceptString(placeholder: string): OptionType<string> {
  return { kind: "string", schema: v.pipe(v.string(), v.nonEmpty()), description: "a non-empty string", placeholder };
}

export function acceptOneOf<const Name extends string>(choices: readonly Name[]): OptionType<Name> {
  const description = formatList(choices, "or");
  return { kind: "string", choices, schema: v.picklist(choices), description, placeholder: "NAME" };
}

/** A string with its own syntax, such as `clamp:2`. `normalize` returns its canonical form or throws a UsageError. */
export function acceptParsedString(placeholder: string, normalize: (text: string) => string): OptionType<string> {
  return { kind: "string", schema: v.pipe(v.string(), v.transform(normalize)), description: "a name", placeholder };
}

/** Returns the validated value. The error's message starts with "expects", for `withOptionPrefix` to complete. */
export function validateValue<Out>(type: OptionType<never, Out> | OptionType<unknown, Out>, value: unknown): Out {
  const result = v.safeParse(type.schema as v.GenericSchema<unknown, Out>, type.convertInput?.(value) ?? value);
  if (result.success) return result.output;
  const text = typeof value === "string" ? JSON.stringify(value) : formatValue(value);
  const excerpt = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  throw new UsageError(`expects ${type.description}, but got ${excerpt}.`);
}

/**
 * One value, an array of values, or a comma-separated string. Duplicates are removed. `expandItem` converts one item of
 * such a string to any number of values, and `splitText` divides the string into items.
 */
export function acceptList<In, Out>(
  itemType: OptionType<In, Out>,
  expandItem: (text: string) => unknown[] = (text) => [itemType.parseText ? itemType.parseText(text) : text],
  splitText = (text: string): string[] => text.split(","),
): OptionType<In | string | readonly (In | string)[], Out[]> {
  const parseList = (input: unknown): Out[] => {
    const items = [input]
      .flat()
      .flatMap((item) =>
        typeof item === "string" ? splitText(item).flatMap((text) => expandItem(text.trim())) : [item],
      );
    if (items.length === 0 || items.length > MAX_LIST_LENGTH)
      throw new UsageError(
        `expects 1 to ${formatInteger(MAX_LIST_LENGTH)} values, but got ${formatInteger(items.length)}.`,
      );
    return [...new Set(items.map((item) => validateValue(itemType as OptionType<unknown, Out>, item)))];
  };
  const scalarSchema = v.union([v.string(), v.number()]);
  return {
    kind: itemType.kind,
    repeatable: true,
    choices: itemType.choices,
    schema: v.pipe(
      v.union([scalarSchema, v.array(scalarSchema)]),
      v.transform((input) => parseList(input)),
    ) as unknown as v.GenericSchema<In, Out[]>,
    description: `a list, each item ${itemType.description}`,
    placeholder: `${itemType.placeholder},…`,
  };
}

/** Returns the values of `FIRST:LAST:STEP`, or the one value of any other `text`. */
export function expandRange(text: string, isInteger: boolean): (number | string)[] {
  if (!text.includes(":")) return [parseNumberOrKeep(text)];
  const bounds = text.split(":").map(parseNumberOrKeep);
  const [first, last, step] = bounds as number[];
  if (
    bounds.length !== 3 ||
    !bounds.every(isInteger ? Number.isInteger : Number.isFinite) ||
    step <= 0 ||
    last < first
  ) {
    const example = isInteger ? "100:5000:100" : "0.5:2:0.25";
    throw new UsageError(`expects an ascending range as FIRST:LAST:STEP, such as ${example}, but got "${text}".`);
  }
  // Decimal fractions are inexact, so 0.1:0.3:0.1 would otherwise end at 0.2, or at 0.30000000000000004.
  const fractionDigits = Math.min(100, Math.max(0, 8 - Math.floor(Math.log10(step))));
  const length = Math.floor((last - first) / step + (isInteger ? 0 : 1e-9)) + 1;
  if (length > MAX_LIST_LENGTH) {
    throw new UsageError(
      `expects at most ${formatInteger(MAX_LIST_LENGTH)} values, but ${text} has ${formatInteger(length)}. Use a larger step.`,
    );
  }
  return Array.from({ length }, (_, index) => Number((first + index * step).toFixed(fractionDigits)) || 0);
}

/** A list of integers, in which `FIRST:LAST:STEP` stands for a range. */
export function acceptIntegerList(
  min: number,
  max?: number,
): OptionType<number | string | readonly (number | string)[], number[]> {
  return acceptList(acceptInteger(min, max), (text) => expandRange(text, true));
}

/** Like `acceptIntegerList`, for any finite numbers. */
export const numberListType = acceptList(
  { ...acceptNumber(-Number.MAX_VALUE, Number.MAX_VALUE), description: "a number" },
  (text) => expandRange(text, false),
);
