// The option `where`: conditions on the fields of a text, such as `gender=F`, `author!=a,b` and `year=1860..1899`.
import * as v from "valibot";
import { acceptStringList } from "../options/string-list.ts";
import { parseNumberOrKeep } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { normalizeKey } from "./names.ts";

const CONDITION_PATTERN = /^(?<column>[^=<>]*?[^=<>!\s])\s*(?<operator>!?=)(?<list>(?!=).*)$/s;
/** A value ends at a comma, unless that is in double quotes. */
const VALUE_PATTERN = /(?:^|,)\s*(?:"(?<quotedValue>[^"]*)"\s*(?=,|$)|(?<plainValue>[^,]*))/g;

export interface Condition {
  column: string;
  /** Whether it tests for a numeric range, which a value that is no number is never in. */
  hasRange: boolean;
  /** A missing value is "". */
  matches(value: string): boolean;
}

function parseRange(text: string): [min: number, max: number] {
  const bounds = text.split("..").map((bound) => bound.trim());
  const [min, max] = bounds.map((bound, i) => (bound ? parseNumberOrKeep(bound) : [-Infinity, Infinity][i]));
  if (bounds.length === 2 && text !== ".." && typeof min === "number" && typeof max === "number" && min <= max)
    return [min, max];
  throw new UsageError(`expects an ascending range of numbers, such as 1860..1899 or ..1899, but got "${text}".`);
}

/** Numbers are compared by value, and other text without regard to case. */
const normalizeValue = (value: string): string | number => {
  const number = parseNumberOrKeep(value);
  return typeof number === "number" ? number : value.trim().normalize().toLowerCase();
};

export function parseCondition(text: string): Condition {
  const { column, operator, list } = CONDITION_PATTERN.exec(text.trim())?.groups ?? {};
  if (column === undefined || !normalizeKey(column))
    throw new UsageError(`expects COLUMN=VALUE,…, COLUMN!=VALUE,… or COLUMN=MIN..MAX, but got "${text}".`);
  const ranges: [min: number, max: number][] = [];
  const values = new Set<string | number>();
  for (const { groups } of list.matchAll(VALUE_PATTERN)) {
    const { quotedValue, plainValue } = groups!;
    if (plainValue?.includes("..")) ranges.push(parseRange(plainValue.trim()));
    else values.add(normalizeValue(quotedValue ?? plainValue));
  }
  const isListed = (value: string | number): boolean =>
    values.has(value) || (typeof value === "number" && ranges.some(([min, max]) => min <= value && value <= max));
  return {
    column,
    hasRange: ranges.length > 0,
    matches: (value) => isListed(normalizeValue(value)) === (operator === "="),
  };
}

const stringListType = acceptStringList("COLUMN=VALUE");

export const conditionsType: typeof stringListType = {
  ...stringListType,
  schema: v.pipe(
    stringListType.schema,
    v.check((texts) => texts.map(parseCondition).length > 0),
  ),
};
