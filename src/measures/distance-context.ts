import type { Handle, Kernels, Pointer } from "../engine/generated/kernels.ts";
import type { Workspace } from "../engine/workspace.ts";
import type { Vectors } from "./vectors.ts";

/** The number of texts on each side of a tile. */
export const TILE_SIZE = 576;
/** Packed panels with more cells than this would not fit in the cache. */
const MAX_CACHED_PANEL_CELLS = 2 ** 21;

/** The pairs between two half-open ranges of texts. */
export type PairBounds = readonly [leftStart: number, leftEnd: number, rightStart: number, rightEnd: number];

/** Whether both ranges are the same, so that only the pairs below the diagonal need to be computed. */
export function isDiagonal([leftStart, leftEnd, rightStart, rightEnd]: PairBounds): boolean {
  return leftStart === rightStart && leftEnd === rightEnd;
}

/** Returns the tiles that cover a rectangle of pairs or, if it is diagonal, its lower triangle. */
export function splitIntoTiles(bounds: PairBounds): PairBounds[] {
  const [leftStart, leftEnd, rightStart, rightEnd] = bounds;
  const isTriangle = isDiagonal(bounds);
  const tiles: PairBounds[] = [];
  for (let left = leftStart; left < leftEnd; left += TILE_SIZE) {
    for (let right = rightStart; right < (isTriangle ? left + 1 : rightEnd); right += TILE_SIZE) {
      tiles.push([left, Math.min(left + TILE_SIZE, leftEnd), right, Math.min(right + TILE_SIZE, rightEnd)]);
    }
  }
  return tiles;
}

/** Adds the terms of the features from `startFeature` up to `endFeature` to `sums`. */
type FeatureAccumulator = (startFeature: number, endFeature: number, sums: Pointer<"f64">) => void;

/** Sums over features, which are extended from one MFW size to the next. */
export class RunningSums {
  readonly #workspace: Workspace;
  readonly #length: number;
  readonly #sums: Pointer<"f64">;
  readonly #initialValue: number;
  #featureCount = 0;

  /** A running maximum has an `initialValue` of −Infinity. */
  constructor(workspace: Workspace, length: number, initialValue = 0) {
    this.#workspace = workspace;
    this.#length = length;
    this.#initialValue = initialValue;
    this.#sums = workspace.allocateZeroed(Float64Array, length);
    if (initialValue !== 0) this.#restart();
  }

  #restart(): void {
    this.#workspace.view(Float64Array, this.#sums, this.#length).fill(this.#initialValue);
    this.#featureCount = 0;
  }

  /** Returns the sums over the first `featureCount` features. They restart from 0 if they already cover more. */
  extendTo(featureCount: number, addFeatures: FeatureAccumulator, mustRestart = false): Pointer<"f64"> {
    if (this.#featureCount > 0 && (mustRestart || featureCount < this.#featureCount)) this.#restart();
    if (featureCount > this.#featureCount) addFeatures(this.#featureCount, featureCount, this.#sums);
    this.#featureCount = featureCount;
    return this.#sums;
  }
}

/** A tile of pairs, with the running sums that metrics have requested for it. */
export class Tile {
  readonly bounds: PairBounds;
  readonly handle: Handle<"Tile">;
  readonly isDiagonal: boolean;
  readonly #workspace: Workspace;
  readonly #sumsByKey = new Map<string, RunningSums>();

  /** With `includesAllPairs`, the tile is not diagonal even if its ranges are equal. */
  constructor(context: DistanceContext, bounds: PairBounds, includesAllPairs = false) {
    this.bounds = bounds;
    this.handle = context.kernels.createTile(context.handle, ...bounds);
    this.isDiagonal = isDiagonal(bounds) && !includesAllPairs;
    if (includesAllPairs) context.kernels.includeAllPairs(this.handle);
    this.#workspace = context.workspace;
  }

  /** By default the sums are a tile buffer. */
  getSums(key: string, { length, initialValue }: { length?: number; initialValue?: number } = {}): RunningSums {
    const workspace = this.#workspace;
    return this.#sumsByKey.getOrInsertComputed(
      key,
      () => new RunningSums(workspace, length ?? workspace.kernels.getTileBufferLength(this.handle), initialValue),
    );
  }
}

/** Scaled and transformed vectors, with their per-text sums. Any number of metrics and norms can share one. */
export class DistanceContext {
  readonly vectors: Vectors;
  readonly workspace: Workspace;
  readonly kernels: Kernels;
  readonly handle: Handle<"DistanceContext">;
  /** Whether no value is below its column's baseline, as after any increasing function of counts. */
  readonly hasNonNegativeShiftedValues: boolean;
  /** A scale of 1 for each text. */
  readonly identityScales: Pointer<"f64">;
  /** The distances of the current tile. */
  readonly tileBuffer: Pointer<"f64">;
  /** Whether the sums over pairs are kept from one feature count to the next. */
  readonly isIncremental: boolean;
  featureCount = 0;
  readonly #selfSumsByPower = new Map<number, RunningSums>();
  /** By the bounds that they cover. The key of all pairs is undefined. */
  readonly #tilesByBounds = new Map<string | undefined, Tile[]>();
  #hasCachedPanels = false;

  /** An incremental context allocates as it is used, so it must not be used in a `withScope` that it outlives. */
  constructor(vectors: Vectors, isIncremental = false) {
    this.vectors = vectors;
    this.workspace = vectors.workspace;
    this.kernels = vectors.kernels;
    this.isIncremental = isIncremental;
    this.handle = this.kernels.createDistanceContext(vectors.handle);
    this.hasNonNegativeShiftedValues = this.kernels.hasNonNegativeShiftedValues(this.handle) === 1;
    this.identityScales = this.workspace.copyIn(new Float64Array(vectors.rowCount).fill(1));
    this.tileBuffer = this.allocateTileBuffer();
    for (const p of [1, 2, 4]) this.trackPower(p);
  }

  /** Allocates zeros for the pairs of any one tile. */
  allocateTileBuffer(): Pointer<"f64"> {
    const tileSize = Math.min(TILE_SIZE, this.vectors.rowCount);
    const largestTile = this.kernels.createTile(this.handle, 0, tileSize, 0, tileSize);
    return this.workspace.allocateZeroed(Float64Array, this.kernels.getTileBufferLength(largestTile));
  }

  /** For sums that restart at every MFW size. With few texts, packing the panels again would be much of the work. */
  cachePanelsIfSmall(tile: Tile): void {
    const { rowCount, columnCount } = this.vectors;
    const allTiles = this.#tilesByBounds.get(undefined);
    const isOnlyTile = allTiles?.length === 1 && allTiles[0] === tile;
    if (this.#hasCachedPanels || !isOnlyTile || rowCount * columnCount > MAX_CACHED_PANEL_CELLS) return;
    this.kernels.cacheDensePanels(this.handle);
    this.#hasCachedPanels = true;
  }

  /** Allocates the sums that `getSelfPowerSums(p)` needs. */
  trackPower(p: number): void {
    this.#selfSumsByPower.getOrInsertComputed(p, () => new RunningSums(this.workspace, this.vectors.rowCount));
  }

  /** Restricts later computations to the first `featureCount` features. */
  setFeatureCount(featureCount: number): void {
    if (featureCount !== this.featureCount) this.kernels.setDistanceFeatureCount(this.handle, featureCount);
    this.featureCount = featureCount;
  }

  /** Returns each text's Σ |x|^p, for a p that is tracked. */
  getSelfPowerSums(p: number): Pointer<"f64"> {
    return this.#selfSumsByPower
      .get(p)!
      .extendTo(this.featureCount, (...range) => this.kernels.sumSelfPowers(this.handle, ...range, p));
  }

  /** Visits the tiles of the pairs in `bounds`, or of all pairs. */
  forEachTile(bounds: PairBounds | undefined, visitTile: (tile: Tile) => void): void {
    const { rowCount } = this.vectors;
    const listTileBounds = (): PairBounds[] => splitIntoTiles(bounds ?? [0, rowCount, 0, rowCount]);
    const createTiles = (): Tile[] => listTileBounds().map((tileBounds) => new Tile(this, tileBounds));
    if (this.isIncremental) this.#tilesByBounds.getOrInsertComputed(bounds?.join(), createTiles).forEach(visitTile);
    else
      for (const tileBounds of listTileBounds()) this.workspace.withScope(() => visitTile(new Tile(this, tileBounds)));
  }
}
