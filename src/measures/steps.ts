// Scalings, transforms and vector norms by name.
import { UsageError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";
import { getOwnProperty } from "../utils/objects.ts";
import { wrapCustomTransform } from "./custom.ts";
import { withDefinitionPrefix } from "./definitions.ts";
import { createFormulaTransform } from "./formula-metric.ts";
import { parseArgument, Scope, splitName } from "./names.ts";
import type { Vectors, VectorStep } from "./vectors.ts";

/** The standard normal's upper tercile, so that −1, 0 and 1 each get a third of normally distributed z-scores. */
const TERCILE = 0.4307272993;
const ALL_COLUMNS = 2 ** 31;

function computeMoments({ workspace, kernels, handle, columnCount }: Vectors): NonNullable<Vectors["moments"]> {
  const means = workspace.allocate(Float64Array, columnCount);
  const deviations = workspace.allocate(Float64Array, columnCount);
  kernels.computeColumnMoments(handle, means, deviations);
  return { means, deviations };
}

/** Ranks each text's values above `threshold`, among the features of the current MFW size. */
function createRanking(threshold: number): VectorStep {
  const rankValues: VectorStep = ({ kernels, handle }) => kernels.rankValuesByText(handle, threshold);
  return Object.assign(rankValues, { dependsOnFeatureCount: true });
}

/**
 * With `isInRowOrder`, the z-scores have the bits of NumPy's. That matters to their ranks, because features that occur
 * in only one text have z-scores that differ only by rounding.
 */
function createStandardization(isInRowOrder: boolean): VectorStep {
  const standardizeValues: VectorStep = (vectors) => {
    const { means, deviations } = (vectors.moments = computeMoments(vectors));
    if (isInRowOrder) vectors.kernels.recomputeDeviationsInRowOrder(vectors.handle, means, deviations);
    vectors.kernels.standardizeColumns(vectors.handle, means, deviations);
  };
  return Object.assign(standardizeValues, { isZScore: true });
}

export const SCALINGS: Record<string, VectorStep> = {
  z: createStandardization(false),
  "uncentered-z"(vectors) {
    const zeros = vectors.workspace.allocateZeroed(Float64Array, vectors.columnCount);
    vectors.kernels.standardizeColumns(vectors.handle, zeros, computeMoments(vectors).deviations);
  },
  ranks: createRanking(-Infinity),
  "positive-ranks": createRanking(0),
  percent: ({ kernels, handle }) => kernels.applyLinearRankWeights(handle, 100, 0),
  sqrt: ({ kernels, handle }) => kernels.applySignedSquareRoot(handle),
  diversity: ({ workspace, kernels, handle }) => workspace.withScope(() => kernels.scaleByDiversity(handle)),
  entropy: ({ kernels, handle }) => kernels.scaleByEntropy(handle),
  "unit-columns": ({ kernels, handle }) => kernels.scaleColumnsToUnitNorm(handle),
};

/** `text` is one scaling, or several joined by `+`. */
export function parseScaling(text: string): VectorStep[] {
  return text.split("+").flatMap((name) => {
    const scaling = getOwnProperty(SCALINGS, name.trim());
    if (scaling || name === "none") return scaling ? [scaling] : [];
    throw new UsageError(
      `expects one of the scalings ${formatList(["none", ...Object.keys(SCALINGS)], "or")}, but got "${name}".`,
    );
  });
}

/** Eder's weights, (n − rank + `rankOffset`)/n. */
function createEderWeighting(rankOffset: number): VectorStep {
  return ({ kernels, handle, columnCount }) =>
    kernels.applyLinearRankWeights(handle, (columnCount - 1 + rankOffset) / columnCount, -1 / columnCount);
}

/** The first `ternaryColumnCount` columns become ternary, and the others binary. */
function createQuantizer(threshold: number, ternaryColumnCount: number): VectorStep {
  const quantizeValues: VectorStep = ({ kernels, handle }) =>
    kernels.quantizeValues(handle, threshold, Math.min(ternaryColumnCount, ALL_COLUMNS));
  return Object.assign(quantizeValues, { isTernary: true, key: `${threshold} ${ternaryColumnCount}` });
}

function createClamp(limit: number): VectorStep {
  const clampValues: VectorStep = ({ kernels, handle }) => kernels.clampValues(handle, limit);
  return Object.assign(clampValues, { key: String(limit) });
}

function createCrossover(targetSteps: readonly VectorStep[], blendLength: number): VectorStep {
  const blendValues: VectorStep = (vectors) =>
    vectors.workspace.withScope(() => {
      const original = vectors.copyColumns();
      vectors.kernels.blendVectorsByRank(vectors.applySteps(targetSteps).handle, original.handle, blendLength);
    });
  return Object.assign(blendValues, {
    dependsOnFeatureCount: targetSteps.some((step) => step.dependsOnFeatureCount),
    key: `${targetSteps.map(({ key }) => key).join(" ")} ${blendLength}`,
  });
}

const PARAMETERLESS_TRANSFORMS: Record<string, VectorStep[]> = {
  none: [],
  ternary: [createQuantizer(TERCILE, ALL_COLUMNS)],
  binary: [createQuantizer(0, 0)],
  quantile: [({ workspace, kernels, handle }) => workspace.withScope(() => kernels.applyQuantileTransform(handle))],
};

type TransformParser = (argument: string | undefined, scope: Scope) => VectorStep;

const TRANSFORM_FAMILIES: Record<string, TransformParser> = {
  clamp: (argument, scope) => createClamp(parseArgument({ syntax: "clamp:C", min: 1e-6 }, argument, scope)),
  ternary: (argument, scope) =>
    createQuantizer(parseArgument({ syntax: "ternary:T", min: 0 }, argument, scope), ALL_COLUMNS),
  "ternary-binary": (argument, scope) =>
    createQuantizer(TERCILE, parseArgument({ syntax: "ternary-binary:C", min: 0, isInteger: true }, argument, scope)),
  crossover(argument = "", scope) {
    const [, targetName = "", lengthText = argument] = /^(.*):([^:]*)$/s.exec(argument) ?? [];
    const blendLength = parseArgument({ syntax: "crossover:T:C", min: 1, isInteger: true }, lengthText, scope);
    return createCrossover(parseTransform(targetName, scope), blendLength);
  },
};

/** Whether `name` is neither a formula nor one of the user's `transforms`. */
export function isBuiltInTransform(name: string, transforms: object = {}): boolean {
  const isKnown =
    Object.hasOwn(PARAMETERLESS_TRANSFORMS, name) || Object.hasOwn(TRANSFORM_FAMILIES, splitName(name)[0]);
  return isKnown && !Object.hasOwn(transforms, name);
}

function parseCustomTransform(name: string, scope: Scope): VectorStep[] {
  const { [name]: definition, ...otherTransforms } = scope.transforms;
  if (typeof definition === "function") return [wrapCustomTransform(name, definition, scope)];
  // Without its own name in scope, a definition cannot be circular.
  return withDefinitionPrefix(name, () =>
    parseTransform(definition, new Scope(otherTransforms, scope.getParameter, scope.usage)),
  );
}

export function parseTransform(name: string, scope = new Scope()): VectorStep[] {
  if (Object.hasOwn(scope.transforms, name)) return parseCustomTransform(name, scope);
  const steps = getOwnProperty(PARAMETERLESS_TRANSFORMS, name);
  if (steps) return steps;
  const [family, argument] = splitName(name);
  const parseFamily = getOwnProperty(TRANSFORM_FAMILIES, family);
  if (parseFamily) return [parseFamily(argument, scope)];
  if (/[()]|\bx\b/.test(name)) return [createFormulaTransform(name, scope.getParameter)];
  const choices = [
    ...Object.keys(PARAMETERLESS_TRANSFORMS),
    "clamp:C",
    "crossover:T:C",
    "ternary-binary:C",
    ...Object.keys(scope.transforms),
    "a formula in x",
  ];
  throw new UsageError(`expects ${formatList(choices, "or")}, but got "${name}".`);
}

/** Parses a step of a built-in measure: a scaling, a transform, `row-order-z`, or `eder:OFFSET` for Eder's weights. */
export function parseStep(name: string): VectorStep[] {
  const [family, argument] = splitName(name);
  if (name === "row-order-z") return [createStandardization(true)];
  if (family === "eder") return [createEderWeighting(Number(argument))];
  return Object.hasOwn(SCALINGS, name) ? [SCALINGS[name]] : parseTransform(name);
}

/** Returns the P of a vector norm, or undefined for `none`. */
export function parseNorm(name: string, scope: Scope): number | undefined {
  if (name === "none") return undefined;
  if (name.startsWith("l")) return parseArgument({ syntax: "lP", min: 0.1, max: 32 }, name.slice(1), scope);
  throw new UsageError(`expects none, l1, l2 or another lP, but got "${name}".`);
}
