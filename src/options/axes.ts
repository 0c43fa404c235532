// An axis is an option that takes one value or several, for an analysis that runs on a grid of settings.
import * as v from "valibot";
import type { Option, OptionSet } from "./options.ts";
import { acceptList, expandRange, type OptionType } from "./values.ts";

/** One value stays a scalar, so that the settings of a single run have the same form as in any other analysis. */
type AxisOption<In, Out> = Option<In | string | readonly (In | string)[], Out | Exclude<Out, undefined>[]>;

export type WithAxes<Set extends OptionSet, Keys extends keyof Set> = Omit<Set, Keys> & {
  [Key in Keys]: Set[Key] extends Option<infer In, infer Out> ? AxisOption<In, Out> : never;
};

type ValueOf<Setting> = Setting extends readonly (infer Value)[] ? Value : Setting;

/** Whether a flag's text can be a comma-separated list of values of `type`. */
export function isListable({ kind, repeatable }: OptionSet[string]["type"]): boolean {
  return !repeatable && ["integer", "number", "string"].includes(kind);
}

function acceptListOrRange(type: OptionType<unknown>): OptionType<never, unknown[]> | OptionType<unknown, unknown[]> {
  const expandItem = type.kind === "string" ? undefined : (text: string) => expandRange(text, type.kind === "integer");
  return acceptList(type, expandItem);
}

/** Returns `options`, in which those of `keys` take lists and numeric ranges. `listTypes` replaces that syntax. */
export function withAxes<Set extends OptionSet, const Keys extends keyof Set & string>(
  options: Set,
  keys: readonly Keys[],
  listTypes: Record<string, OptionSet[string]["type"]> = {},
): WithAxes<Set, Keys> {
  const axisEntries = keys.map((key) => {
    const listType = listTypes[key] ?? acceptListOrRange(options[key].type);
    const unwrapSingleValue = v.transform((values: unknown) =>
      Array.isArray(values) && values.length === 1 ? (values[0] as unknown) : values,
    );
    const schema = v.pipe(listType.schema as v.GenericSchema, unwrapSingleValue);
    return [key, { ...options[key], type: { ...listType, schema, keepsScalar: true } }];
  });
  return { ...options, ...Object.fromEntries(axisEntries) };
}

/** Returns the values of an axis. An omitted one has the single value `undefined`. */
export function listAxisValues<Value>(setting: Value | Value[]): Value[] {
  return Array.isArray(setting) ? setting : [setting];
}

/**
 * Yields the Cartesian product of the axes `keys`, in which the last varies fastest. It can be huge, so a caller must
 * stop at its own limit.
 */
export function* iterateAxes<Settings extends object, const Keys extends keyof Settings>(
  settings: Settings,
  [key, ...otherKeys]: readonly Keys[],
): Generator<{ [Key in Keys]: ValueOf<Settings[Key]> }> {
  if (key === undefined) return yield {} as never;
  for (const value of listAxisValues(settings[key]))
    for (const otherValues of iterateAxes(settings, otherKeys)) yield { [key]: value, ...otherValues };
}
