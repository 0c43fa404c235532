// Metrics by name, each composed from a few sums over the pairs of a tile.
import { UsageError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";
import { getOwnProperty } from "../utils/objects.ts";
import { createFormulaMetric } from "./formula-metric.ts";
import { parseArgument, type Scope, splitName } from "./names.ts";
import {
  defineMetric,
  type Metric,
  type MetricInput,
  sumAbsDiffPowers,
  sumDenseTerms,
  sumProducts,
  type TileFunction,
  writeMinkowskiDistances,
} from "./tile-sums.ts";

/** (Σ |a − b|^p)^exponent */
function createPowerSumMetric(name: string, p: number, exponent: number): Metric {
  const computeTile: TileFunction = (input) => writeMinkowskiDistances(input, p, exponent, input.context.tileBuffer);
  return { name, power: p, usesProductsOnly: p === 2, prepare: () => computeTile };
}

function createMinkowskiMetric(p: number): Metric {
  return createPowerSumMetric(`minkowski:${p}`, p, Math.min(1, 1 / p));
}

function createCosineMetric(name: string, { isCentered = false, isAngular = false } = {}): Metric {
  const fillTileBuffer = (input: MetricInput): void => {
    const { kernels, tileBuffer } = input.context;
    kernels.computeCosineDistances(input.tile.handle, sumProducts(input), isCentered, tileBuffer);
    if (isAngular) kernels.convertCosineDistancesToAngles(input.tile.handle, tileBuffer);
  };
  return defineMetric(name, fillTileBuffer, { isScaleInvariant: true, usesProductsOnly: true });
}

/** The min-max distance, or else Bray–Curtis. Both are functions of the Manhattan distance and the L1 norms. */
function createRatioMetric(name: string, isMinMax: boolean): Metric {
  return defineMetric(name, (input) => {
    const { context, tile, scales } = input;
    writeMinkowskiDistances(input, 1, 1, input.context.tileBuffer);
    const absSums = context.getSelfPowerSums(1);
    context.kernels.convertManhattanToRatio(tile.handle, context.tileBuffer, absSums, scales, isMinMax);
  });
}

/** With `isRescaled`, the terms that are 0/0 count as the mean of the others, as in R. */
function createCanberraMetric(name: string, isRescaled: boolean): Metric {
  return defineMetric(name, (input) => {
    const { kernels, tileBuffer, featureCount } = input.context;
    const sums = sumDenseTerms(input, "relative", kernels.sumRelativeAbsDiffs);
    const termCounts = isRescaled ? sumDenseTerms(input, "nonzero", kernels.countEitherNonzero) : null;
    kernels.scaleTileBuffer(input.tile.handle, sums, isRescaled ? featureCount : 1, termCounts, tileBuffer);
  });
}

const chebyshev = defineMetric("chebyshev", (input) => {
  const { kernels, tileBuffer } = input.context;
  const maxima = sumAbsDiffPowers(input, Infinity);
  kernels.scaleTileBuffer(input.tile.handle, maxima, 1, null, tileBuffer);
});

const hooverP1 = defineMetric("hoover-p1", (input) => {
  const { kernels, tileBuffer } = input.context;
  const [aboveCounts, belowCounts] = [1, -1].map((direction) =>
    sumDenseTerms(input, "greater", kernels.countGreaterFeatures, direction),
  );
  writeMinkowskiDistances(input, 1, 1, input.context.tileBuffer);
  kernels.convertManhattanToDeltaPrime(input.tile.handle, tileBuffer, aboveCounts, belowCounts, input.scales);
});

/** Σ a·b, which is not a distance but is tiled like one. It ignores the norm. */
export const dotProduct = defineMetric(
  "dot",
  (input) => input.context.kernels.computeDotProducts(input.tile.handle, sumProducts(input), input.context.tileBuffer),
  { usesProductsOnly: true },
);

const METRICS: Record<string, Metric> = {
  manhattan: createMinkowskiMetric(1),
  euclidean: createMinkowskiMetric(2),
  sqeuclidean: createPowerSumMetric("sqeuclidean", 2, 1),
  cosine: createCosineMetric("cosine"),
  angular: createCosineMetric("angular", { isAngular: true }),
  correlation: createCosineMetric("correlation", { isCentered: true }),
  minmax: createRatioMetric("minmax", true),
  braycurtis: createRatioMetric("braycurtis", false),
  canberra: createCanberraMetric("canberra", false),
  "canberra-rescaled": createCanberraMetric("canberra-rescaled", true),
  chebyshev,
  "hoover-p1": hooverP1,
};

/** Whether the name of a measure or a metric is a formula, which always has a reduction such as sum(…). */
export function isFormula(name: string): boolean {
  return /[()]/.test(name);
}

/** `measureName` is used in errors. */
export function parseMetric(name: string, scope: Scope, measureName: string): Metric {
  if (isFormula(name)) return createFormulaMetric(name, scope.getParameter, measureName);
  const [family, argument] = splitName(name);
  if (family === "minkowski")
    return createMinkowskiMetric(parseArgument({ syntax: "minkowski:P", min: 0.001, max: 1000 }, argument, scope));
  const metric = getOwnProperty(METRICS, name);
  if (metric) return metric;
  throw new UsageError(
    `expects one of the metrics ${formatList([...Object.keys(METRICS), "minkowski:P"], "or")}, but got "${name}".`,
  );
}
