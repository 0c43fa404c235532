// Compiles the names and formulas of a measure, a transform and a norm to the functions that compute them.
import { MAX_DISTANCE } from "../matrix/limits.ts";
import { mentionOption, withOptionPrefix } from "../options/options.ts";
import { InputError, UsageError } from "../utils/errors.ts";
import { formatCount } from "../utils/format.ts";
import { getOwnProperty } from "../utils/objects.ts";
import { wrapCustomMetric, wrapCustomScaling, wrapCustomTransform } from "./custom.ts";
import {
  type CustomMeasure,
  type Definitions,
  type ModuleReference,
  resolveDefinitions,
  withDefinitionPrefix,
} from "./definitions.ts";
import { type MeasureDefinition, parseMeasure } from "./deltas.ts";
import { createFormulaMetric } from "./formula-metric.ts";
import { dotProduct, parseMetric } from "./metrics.ts";
import { parseArgument, Scope, splitName } from "./names.ts";
import { isBuiltInTransform, parseNorm, parseScaling, parseStep, parseTransform } from "./steps.ts";
import type { Metric } from "./tile-sums.ts";
import type { VectorStep } from "./vectors.ts";

/** A way to compute distances, by names and formulas. It is plain data, unless `define` contains functions. */
export interface Method {
  measure: string;
  transform: string;
  norm: string;
  /** Replaces the measure's scaling. */
  scaling?: string | undefined;
  /** The values of the parameters that names and formulas refer to. */
  parameter?: Record<string, number> | undefined;
  define?: Definitions | ModuleReference | undefined;
  /** Selects the form that clustering and projection use: the square root of `quadratic`. */
  isForClustering?: boolean | undefined;
}

export interface CompiledMethod extends Pick<MeasureDefinition, "averageOver" | "componentCount"> {
  scaling: VectorStep[];
  transform: VectorStep[];
  /** The measure's steps after the transform. They are applied anew at each MFW size. */
  finalSteps: VectorStep[];
  /** The P of the vector norm. */
  norm: number | undefined;
  metric: Metric;
  /** A greater distance is an error. One that overflows always is. */
  maxDistance?: number | undefined;
  /** Whether the scaling gives z-scores, or a user's replacement for them. The built-in transforms require that. */
  isStandardized: boolean;
  /** Methods with the same `vectorsKey` have the same vectors after the transform. */
  vectorsKey: string;
  /** Methods with the same `distancesKey` have the same distances. */
  distancesKey: string;
  /** The parameters that any component refers to. */
  parameterNames: string[];
  /** Whether a component is a user's function. */
  runsUserCode: boolean;
}

/** The dot products of unscaled rows, for Gram matrices. */
export const DOT_PRODUCT: CompiledMethod = {
  scaling: [],
  transform: [],
  finalSteps: [],
  norm: undefined,
  metric: dotProduct,
  isStandardized: false,
  vectorsKey: "",
  distancesKey: "dot",
  parameterNames: [],
  runsUserCode: false,
};

/** Consecutive steps, with a key that is equal for equal steps. */
interface StepList {
  steps: VectorStep[];
  key: string;
}

interface CompiledMeasure extends Pick<CompiledMethod, "norm" | "metric" | "averageOver" | "componentCount"> {
  scaling: StepList;
  /** A custom measure's own transform, which precedes the method's. */
  transform?: StepList;
  finalSteps?: StepList;
  isStandardized: boolean;
  isNormFixed?: boolean | undefined;
}

function compileSteps(names: readonly string[]): StepList {
  return { steps: names.flatMap(parseStep), key: names.join("+") };
}

function compileBuiltInMeasure({ measure, isForClustering }: Method, scope: Scope): CompiledMeasure {
  const definition = parseMeasure(measure, scope);
  const {
    steps,
    finalSteps = [],
    norm,
    isNormFixed,
    metric,
    clusteringMetric,
    averageOver,
    componentCount,
  } = definition;
  const scaling = compileSteps(steps);
  return {
    scaling,
    finalSteps: compileSteps(finalSteps),
    norm,
    isNormFixed,
    metric: parseMetric((isForClustering && clusteringMetric) || metric, scope, measure),
    averageOver,
    componentCount,
    isStandardized: scaling.steps[0]?.isZScore === true,
  };
}

function compileCustomMetric(name: string, { formula, metric }: CustomMeasure, scope: Scope): Metric {
  if (formula !== undefined && metric === undefined) return createFormulaMetric(formula, scope.getParameter, name);
  if (formula !== undefined || metric === undefined) throw new UsageError("expects either a formula or a metric.");
  return typeof metric === "string" ? parseMetric(metric, scope, name) : wrapCustomMetric(name, metric, scope);
}

function compileCustomMeasure(name: string, measure: CustomMeasure, scope: Scope): CompiledMeasure {
  const { scaling = "z", transform = "none", norm = "none", average } = measure;
  return {
    scaling:
      typeof scaling === "string"
        ? { steps: parseScaling(scaling), key: scaling }
        : { steps: [wrapCustomScaling(name, scaling, scope)], key: `custom ${name}` },
    transform:
      typeof transform === "string"
        ? { steps: parseTransform(transform, scope), key: transform }
        : { steps: [wrapCustomTransform(name, transform, scope)], key: `custom ${name}` },
    norm: parseNorm(norm, scope),
    metric: compileCustomMetric(name, measure, scope),
    averageOver: average ? "features" : undefined,
    isStandardized: typeof scaling !== "string" || scaling.split("+").includes("z"),
  };
}

/** Returns the custom measure that `measure` names, if any. The argument of `NAME:X` is its first parameter's value. */
function findCustomMeasure(
  measure: string,
  { measures }: Definitions,
  scope: Scope,
): { definition: CustomMeasure; argumentValues: Record<string, number> } | undefined {
  const exactMatch = getOwnProperty(measures, measure);
  if (exactMatch) return { definition: exactMatch, argumentValues: {} };
  const [family, argument] = splitName(measure);
  const definition = getOwnProperty(measures, family);
  const [firstName] = Object.keys(definition?.parameters ?? {});
  if (!definition || firstName === undefined) return undefined;
  const syntax = { syntax: `${family}:X`, min: -Number.MAX_VALUE, max: Number.MAX_VALUE };
  return { definition, argumentValues: { [firstName]: parseArgument(syntax, argument, scope) } };
}

/** Throws a UsageError that names the option if a name is unknown, or a name or a formula is malformed. */
export function parseMethod(method: Method): CompiledMethod {
  const definitions = resolveDefinitions(method.define);
  const scope = Scope.fromValues(method.parameter, definitions.transforms);
  const custom = withOptionPrefix("measure", () => findCustomMeasure(method.measure, definitions, scope));
  const measureScope = custom ? scope.extend(custom.definition.parameters, custom.argumentValues) : scope;
  const measure = custom
    ? withDefinitionPrefix(method.measure, () => compileCustomMeasure(method.measure, custom.definition, measureScope))
    : withOptionPrefix("measure", () => compileBuiltInMeasure(method, scope));
  const { metric, averageOver, componentCount, finalSteps } = measure;

  const { scaling: scalingName } = method;
  const scaling =
    scalingName === undefined
      ? measure.scaling
      : { steps: withOptionPrefix("scaling", () => parseScaling(scalingName)), key: scalingName };
  const transform = withOptionPrefix("transform", () => parseTransform(method.transform, scope));
  const requestedNorm = withOptionPrefix("norm", () => parseNorm(method.norm, scope));
  const norm = metric.isScaleInvariant
    ? undefined
    : measure.isNormFixed
      ? measure.norm
      : (requestedNorm ?? measure.norm);
  const vectorsKey = JSON.stringify([
    scaling.key,
    measure.transform?.key ?? "none",
    method.transform,
    [...(measure.transform?.steps ?? []), ...transform].map((step) => step.key),
  ]);
  return {
    scaling: [...scaling.steps, ...(measure.transform?.steps ?? [])],
    transform,
    finalSteps: finalSteps?.steps ?? [],
    norm,
    metric,
    averageOver,
    componentCount,
    maxDistance: method.isForClustering ? MAX_DISTANCE : undefined,
    isStandardized: measure.isStandardized || scalingName !== undefined,
    vectorsKey,
    distancesKey: [vectorsKey, finalSteps?.key, componentCount, norm, metric.name, averageOver].join(" → "),
    parameterNames: [...scope.usage.parameterNames],
    runsUserCode: scope.usage.runsUserCode,
  };
}

/** Whether the vectors of one MFW size are not simply the first columns of those of a larger one. */
export function hasVectorsPerSize({ scaling, transform, finalSteps, componentCount }: CompiledMethod): boolean {
  const steps = [...scaling, ...transform];
  return steps.some((step) => step.dependsOnFeatureCount) || finalSteps.length > 0 || componentCount !== undefined;
}

/** Returns a sentence that explains why the method's transform is invalid for its measure, if it is. */
export function describeConflict(method: Method): string | undefined {
  const { isStandardized, transform } = parseMethod(method);
  if (isStandardized || transform.length === 0) return undefined;
  if (!isBuiltInTransform(method.transform, resolveDefinitions(method.define).transforms)) return undefined;
  return `${mentionOption("transform", method.transform)} applies to z-scores, and ${mentionOption("measure", method.measure)} does not use them.`;
}

export function assertNoConflict(method: Method): void {
  const conflict = describeConflict(method);
  if (conflict) throw new UsageError(`${conflict} Omit one of them.`, { code: "CONFLICTING_OPTIONS" });
}

/** Throws if the method's transform conflicts with its measure, or if `textCount` is too small for its scaling. */
export function assertMeasurable(method: Method, textCount: number): void {
  assertNoConflict(method);
  const usesZScores = parseMethod(method).scaling.some((step) => step.isZScore);
  if (textCount >= (usesZScores ? 3 : 1)) return;
  const reason = usesZScores
    ? "z-scores need at least 3, since with two every z is ±0.707"
    : "there is nothing to measure";
  throw new InputError(`With ${formatCount(textCount, "text")}, ${reason}. Add texts, or split them with \`segment\`.`);
}
