// The measures and transforms that a user defines: as data, or as functions, which may come from a module.
import * as v from "valibot";
import { requireModule } from "#platform";
import type { OptionType } from "../options/values.ts";
import { InputError, UsageError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";

/** Receives one feature's frequencies in the texts that statistics come from, and returns that feature's scaling. */
export type CustomScaling = (frequencies: Float64Array) => (frequency: number) => number;
/** Transforms one scaled value of the feature with this rank, counted from 0. */
export type CustomTransform = (value: number, rank: number) => number;
/** A symmetric distance of at least 0. */
export type CustomMetric = (a: Float64Array, b: Float64Array) => number;

/** It has either a `formula` or a `metric`. */
export interface CustomMeasure {
  /** `z` by default. */
  scaling?: string | CustomScaling;
  /** A name, a formula in `x`, or a function. */
  transform?: string | CustomTransform;
  norm?: string;
  formula?: string;
  metric?: string | CustomMetric;
  /** The default value of each parameter. `NAME:X` sets the first. */
  parameters?: Record<string, number>;
  /** Divides by the number of features. */
  average?: boolean;
}

/** New names for the options `measure` and `transform`. */
export interface Definitions {
  measures?: Record<string, CustomMeasure>;
  transforms?: Record<string, string | CustomTransform>;
}

/** Stands for a module's definitions in a task's input. No option accepts it, so no request can name a module. */
export interface ModuleReference {
  modulePath: string;
}

const textOrFunctionSchema = v.union([v.string(), v.function()]);
const measureSchema = v.strictObject({
  scaling: v.optional(textOrFunctionSchema),
  transform: v.optional(textOrFunctionSchema),
  norm: v.optional(v.string()),
  formula: v.optional(v.string()),
  metric: v.optional(textOrFunctionSchema),
  parameters: v.optional(v.record(v.string(), v.pipe(v.number(), v.finite()))),
  average: v.optional(v.boolean()),
});
const definitionsSchema = v.strictObject({
  measures: v.optional(v.record(v.string(), measureSchema)),
  transforms: v.optional(v.record(v.string(), textOrFunctionSchema)),
});

/** The module that each loaded function came from. */
const modulePaths = new WeakMap<object, string>();

function listFunctions(value: unknown): object[] {
  if (typeof value === "function") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(listFunctions) : [];
}

/** Throws a UsageError that names the first invalid key, and starts with "expects". */
function validateDefinitions(value: unknown): Definitions {
  const result = v.safeParse(definitionsSchema, value);
  if (result.success) return result.output as Definitions;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  if (path === null) throw new UsageError(`expects ${definitionsType.description}, but got ${issue.received}.`);
  if (issue.expected === "never") {
    const keys = Object.keys((issue.path!.length === 1 ? definitionsSchema : measureSchema).entries);
    throw new UsageError(`expects the keys ${formatList(keys)}, but got ${path}.`);
  }
  const hint = issue.path!.at(-2)?.key === "parameters" ? " Lists and ranges belong in `parameter`." : "";
  throw new UsageError(`expects ${issue.expected ?? "a finite number"} at ${path}, but got ${issue.received}.${hint}`);
}

/** Returns the exports of a JavaScript module. `label` names it in an error. */
export function loadDefinitionModule(modulePath: string, label = modulePath): Definitions {
  try {
    const module = requireModule(modulePath) as Definitions & { default?: Definitions };
    const definitions = module.default ?? { measures: module.measures, transforms: module.transforms };
    for (const userFunction of listFunctions(definitions)) modulePaths.set(userFunction, modulePath);
    return definitions;
  } catch (cause) {
    throw new InputError(`\`define\` cannot load ${label}: ${(cause as Error).message.split("\n")[0]}`, { cause });
  }
}

export const definitionsType: OptionType<Definitions | URL, Definitions> = {
  schema: definitionsSchema as v.GenericSchema<Definitions>,
  convertInput: (value) => validateDefinitions(value instanceof URL ? loadDefinitionModule(value.href) : value),
  description:
    "{ measures: { NAME: { scaling, transform, norm, formula, parameters } }, transforms: { NAME: formula } }",
  placeholder: "FILE",
  kind: "definitions",
};

export function resolveDefinitions(source: Definitions | ModuleReference = {}): Definitions {
  return "modulePath" in source ? loadDefinitionModule(source.modulePath) : source;
}

/** Returns the measures and transforms that contain no function, and so are plain data. */
function omitFunctions({ measures = {}, transforms = {} }: Definitions): Definitions {
  const keepData = <T>(entries: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(entries).filter(([, entry]) => listFunctions(entry).length === 0));
  return { measures: keepData(measures), transforms: keepData(transforms) };
}

/**
 * Returns the definitions in a form that can be sent to workers, if there is one. Functions that are not from a module
 * have none, and keep a task on the calling thread.
 */
export function toTaskDefinitions(
  source: Definitions | ModuleReference | undefined,
  runsUserCode: boolean,
): Definitions | ModuleReference | undefined {
  if (!source || "modulePath" in source) return source;
  if (!runsUserCode) return omitFunctions(source);
  const [modulePath, ...otherPaths] = new Set(listFunctions(source).map((item) => modulePaths.get(item)));
  return modulePath !== undefined && otherPaths.length === 0 ? { modulePath } : source;
}

/** Runs `callback`, and names the definition `name` in any UsageError from it. */
export function withDefinitionPrefix<T>(name: string, callback: () => T): T {
  try {
    return callback();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`"${name}" in \`define\` ${error.message}`, { code: error.code, option: "define" });
  }
}
