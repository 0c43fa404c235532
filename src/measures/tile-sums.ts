// What a metric is, and the sums over the pairs of a tile that metrics are composed of.
import type { Kernels, Pointer } from "../engine/generated/kernels.ts";
import type { DistanceContext, Tile } from "./distance-context.ts";
import type { Expression } from "./formulas/expression.ts";

export interface MetricInput {
  context: DistanceContext;
  tile: Tile;
  /** The factor by which the vector norm multiplies each text. Without a norm it is `context.identityScales`. */
  scales: Pointer<"f64">;
  divisor: number;
}

/** Writes the tile's distances, divided by `divisor`, to `context.tileBuffer`. */
export type TileFunction = (input: MetricInput) => void;

export interface Metric {
  /** Metrics with the same name are equal. */
  name: string;
  /** The P, if this is Σ |a − b|^P or its root. */
  power?: number;
  /** Whether the distance is independent of the lengths of the vectors. */
  isScaleInvariant?: boolean;
  /** Whether its only sum over pairs is Σ a·b, which it then shares with every other such metric. */
  usesProductsOnly?: boolean;
  formula?: Expression;
  /** Whether its sums restart at each MFW size, even without a norm. */
  restartsSums?: boolean;
  /** The number of running sums that it keeps for each pair, if that can be more than a few. */
  sumCount?: number;
  /** Returns its time for one feature of one pair, from the fraction of cells that are stored. */
  estimateNsPerFeature?: (density: number) => number;
  /** Allocates what it needs for the tiles of `context` under one norm. */
  prepare(context: DistanceContext): TileFunction;
}

/** The signature of the kernels that sum over all features of scaled vectors. Some ignore the last parameter. */
type DenseKernel = Kernels["sumAbsDiffPowers"];

export function hasNorm({ context, scales }: MetricInput): boolean {
  return scales !== context.identityScales;
}

export function sumProducts({ context, tile }: MetricInput): Pointer<"f64"> {
  return tile
    .getSums("products")
    .extendTo(context.featureCount, (...range) => context.kernels.sumShiftedProducts(tile.handle, ...range));
}

function sumMinima({ context, tile }: MetricInput): Pointer<"f64"> {
  return tile
    .getSums("minima")
    .extendTo(context.featureCount, (...range) => context.kernels.sumShiftedMinima(tile.handle, ...range));
}

/** Under a norm every value changes from one MFW size to the next, so these sums then restart. */
export function sumDenseTerms(input: MetricInput, key: string, kernel: DenseKernel, parameter = 0): Pointer<"f64"> {
  const { context, tile, scales } = input;
  if (hasNorm(input)) context.cachePanelsIfSmall(tile);
  return tile
    .getSums(`${key} ${parameter} ${hasNorm(input)}`)
    .extendTo(context.featureCount, (...range) => kernel(tile.handle, ...range, scales, parameter), hasNorm(input));
}

/** Returns Σ |a − b|^p over every cell, or max |a − b| if `p` is Infinity. */
export function sumAbsDiffPowers(input: MetricInput, p: number): Pointer<"f64"> {
  return sumDenseTerms(input, "powers", input.context.kernels.sumAbsDiffPowers, p);
}

/** Returns Σ a^k · b^(4 − k), without the norm. */
function sumMoments(input: MetricInput, k: number): Pointer<"f64"> {
  const { identityScales, kernels } = input.context;
  return sumDenseTerms({ ...input, scales: identityScales }, "moments", kernels.sumMixedMoments, k);
}

/** Returns Σ |a − b|^p for each pair, by the fastest formula that is valid for these vectors. */
function computePowerSums(input: MetricInput, p: number): Pointer<"f64"> {
  const { context, scales } = input;
  const { kernels, tileBuffer } = context;
  const tile = input.tile.handle;
  if (p === 2 && !hasNorm(input)) {
    kernels.computePowerSumsFromProducts(tile, sumProducts(input), tileBuffer);
  } else if (p === 2) {
    kernels.computePowerSumsFromScaledProducts(
      tile,
      sumProducts(input),
      context.getSelfPowerSums(2),
      scales,
      tileBuffer,
    );
  } else if (p === 1 && !hasNorm(input) && context.hasNonNegativeShiftedValues) {
    kernels.computePowerSumsFromMinima(tile, sumMinima(input), tileBuffer);
  } else if (context.vectors.isTernary && (context.isIncremental || p % 1 !== 0)) {
    const sums = [sumProducts(input), sumMoments(input, 2), context.getSelfPowerSums(2)] as const;
    kernels.computePowerSumsFromTernary(tile, ...sums, scales, p, tileBuffer);
  } else if (p === 4 && hasNorm(input) && context.isIncremental) {
    const moments = [sumMoments(input, 1), sumMoments(input, 2), sumMoments(input, 3)] as const;
    kernels.computePowerSumsFromMoments(tile, ...moments, context.getSelfPowerSums(4), scales, tileBuffer);
  } else {
    return sumAbsDiffPowers(input, p);
  }
  return tileBuffer;
}

/** Writes (Σ |a − b|^p)^exponent / divisor to `output`. It uses `context.tileBuffer` as scratch space. */
export function writeMinkowskiDistances(input: MetricInput, p: number, exponent: number, output: Pointer<"f64">): void {
  const { context, tile, scales, divisor } = input;
  context.kernels.computeMinkowskiDistances(
    tile.handle,
    computePowerSums(input, p),
    scales,
    p,
    exponent,
    divisor,
    output,
  );
}

/** Returns a metric that calls `fillTileBuffer` with a divisor of 1, and then divides by the actual divisor. */
export function defineMetric(name: string, fillTileBuffer: TileFunction, properties: Partial<Metric> = {}): Metric {
  const computeTile: TileFunction = (input) => {
    const { kernels, tileBuffer } = input.context;
    fillTileBuffer({ ...input, divisor: 1 });
    if (input.divisor !== 1)
      kernels.scaleTileBuffer(input.tile.handle, tileBuffer, 1 / input.divisor, null, tileBuffer);
  };
  return { name, prepare: () => computeTile, ...properties };
}
