import { defineOption, type Option } from "../options/options.ts";
import { acceptInteger, acceptList, acceptString } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { getFirstMethod, type MethodLists, nameListType, parameterListsType, parametersType } from "./axes.ts";
import { type Definitions, definitionsType, toTaskDefinitions } from "./definitions.ts";
import { assertNoConflict, describeConflict, type Method, parseMethod } from "./method.ts";

/** Returns the settings of either set of options as lists. */
export function toMethodLists(settings: Record<string, unknown>): MethodLists {
  const toList = <T>(value: unknown): T[] => [value].flat() as T[];
  const parameters = Object.entries(settings.parameter ?? {});
  return {
    measure: toList(settings.measure ?? "cosine"),
    transform: toList(settings.transform ?? "none"),
    norm: toList(settings.norm ?? "none"),
    scaling: settings.scaling === undefined ? undefined : toList(settings.scaling),
    parameter: Object.fromEntries(parameters.map(([name, values]) => [name, toList(values)])),
    define: settings.define as Definitions | undefined,
  };
}

/** Validates every name and formula. At least one combination must have no conflict, and every parameter must be used. */
function validateMethodSettings(settings: Record<string, unknown>): void {
  const lists = toMethodLists(settings);
  const firstMethod = getFirstMethod(lists);
  const varyOption = (key: "measure" | "transform" | "norm" | "scaling"): Method[] =>
    (lists[key] ?? []).map((name) => ({ ...firstMethod, [key]: name }));
  const methods = (["measure", "transform", "norm", "scaling"] as const).flatMap(varyOption);
  const usedNames = new Set(methods.flatMap((method) => parseMethod(method).parameterNames));
  const unusedName = Object.keys(firstMethod.parameter!).find((name) => !usedNames.has(name));
  if (unusedName !== undefined) {
    throw new UsageError(
      `\`parameter\` sets ${unusedName}, which no measure, transform or norm refers to. Use it in a formula, or as an argument, as in minkowski:${unusedName}.`,
      { code: "CONFLICTING_OPTIONS" },
    );
  }
  if ([...varyOption("measure"), ...varyOption("transform")].every(describeConflict)) assertNoConflict(firstMethod);
}

/** This option determines which names are valid, so it validates them. */
const definitionsOption: Option<Definitions | URL, Definitions | undefined> = {
  ...defineOption(definitionsType, "a JSON file or a JavaScript module that defines measures and transforms"),
  validate: validateMethodSettings,
};

const MEASURE_HELP = `burrows, quadratic, cosine, another name from "burrows measures", or a formula such as 'sum(log(1 + abs(a - b)))'`;
const TRANSFORM_HELP =
  "transform of the z-scores: none, clamp:C, ternary, binary, quantile, crossover:T:C, ternary-binary:C, or a formula in x";
const NORM_HELP = "scale each text's vector to length 1 in this norm: none, l1, l2 or another lP";
const SCALING_HELP =
  "scaling of the frequencies: z, uncentered-z, ranks, sqrt, none or another, or several joined by + (default: the measure's own, and z for a formula)";

/** For an analysis that computes distances at one MFW size. */
export const mfwOption = defineOption(acceptInteger(1), "number of most frequent features", 2000);

/** For an analysis that uses one method. Its settings are then a `Method`. */
export const methodOptions = {
  measure: defineOption(acceptString("NAME"), MEASURE_HELP, "cosine"),
  transform: defineOption(acceptString("NAME"), TRANSFORM_HELP, "none"),
  norm: defineOption(acceptString("NAME"), NORM_HELP, "none"),
  scaling: defineOption(acceptString("NAME"), SCALING_HELP),
  parameter: defineOption(parametersType, "the value of a parameter of the measure or the transform"),
  define: definitionsOption,
};

/** For an analysis that compares methods. Its settings are then `MethodLists`. */
export const methodListOptions = {
  measure: defineOption(nameListType, MEASURE_HELP, "burrows,quadratic,cosine"),
  transform: defineOption(nameListType, TRANSFORM_HELP, "none"),
  norm: defineOption(acceptList(acceptString("NAME")), NORM_HELP, "none"),
  scaling: defineOption(acceptList(acceptString("NAME")), SCALING_HELP),
  parameter: defineOption(
    parameterListsType,
    "the values of a parameter of the measures or the transforms, or a range FIRST:LAST:STEP",
  ),
  define: definitionsOption,
};

/** For `withAxes`: the lists of `methodOptions` that have their own syntax. */
export const METHOD_LIST_TYPES = { measure: nameListType, transform: nameListType, parameter: parameterListsType };

/** Returns only the keys of `Method`, in a form that can be sent to workers if there is one. */
export function pickMethod(method: Method): Method {
  const { measure, transform, norm, scaling, parameter, isForClustering } = method;
  const define = method.define && toTaskDefinitions(method.define, parseMethod(method).runsUserCode);
  return { measure, transform, norm, scaling, parameter, define, isForClustering };
}
