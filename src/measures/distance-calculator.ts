import type { Handle, Pointer } from "../engine/generated/kernels.ts";
import { offsetPointer } from "../engine/pointers.ts";
import type { Workspace } from "../engine/workspace.ts";
import { InputError } from "../utils/errors.ts";
import { DistanceContext, isDiagonal, type PairBounds, type Tile } from "./distance-context.ts";
import { type CompiledMethod, DOT_PRODUCT, hasVectorsPerSize, type Method, parseMethod } from "./method.ts";
import { computePrincipalComponents } from "./principal-components.ts";
import type { TileFunction } from "./tile-sums.ts";
import { Vectors } from "./vectors.ts";

/** Receives a tile's distances, which the next tile overwrites. */
type TileVisitor = (tile: Tile, tileBuffer: Pointer<"f64">) => void;

interface CalculatorOptions {
  /** The number of leading rows that column statistics come from. Defaults to all. */
  fittedRowCount?: number | undefined;
  /** See `DistanceContext`. */
  isIncremental?: boolean;
}

/** Scales and transforms `rows` in place, with statistics from the first `fittedRowCount` of them. */
export function prepareVectors(
  workspace: Workspace,
  rows: Handle<"SparseRows">,
  { scaling, transform }: CompiledMethod,
  fittedRowCount?: number,
): Vectors {
  return Vectors.fromRows(workspace, rows, fittedRowCount).applySteps(scaling).applySteps(transform);
}

/** Like `prepareVectors`, but leaves to `DistanceCalculator` the steps that depend on the MFW size. */
export function prepareVectorsForAnySize(
  workspace: Workspace,
  rows: Handle<"SparseRows">,
  { scaling, transform }: CompiledMethod,
  fittedRowCount?: number,
): Vectors {
  return Vectors.fromRows(workspace, rows, fittedRowCount).applyFixedSteps([...scaling, ...transform]);
}

/** A context, with the metric prepared for it. */
interface PreparedContext {
  context: DistanceContext;
  computeTile: TileFunction;
}

/** Returns the whitened scores on the top principal components, or one column of zeros if all texts are identical. */
function rotateVectors(vectors: Vectors, componentCount: number): Vectors {
  const { workspace, rowCount, fittedRowCount } = vectors;
  const { scores, variances } = computePrincipalComponents(vectors, componentCount, { isWhitened: true });
  const values = variances.length > 0 ? scores : workspace.allocateZeroed(Float64Array, rowCount);
  return Vectors.fromDense(workspace, values, rowCount, variances.length || 1, fittedRowCount);
}

/** Computes the distances between the texts of a context, by one method, at any MFW size. */
export class DistanceCalculator {
  readonly #method: CompiledMethod;
  readonly #context: DistanceContext;
  readonly #scales: Pointer<"f64">;
  /** Undefined if the method needs new vectors at each MFW size. */
  readonly #preparedContext: PreparedContext | undefined;
  /** For such a method, the context at the largest MFW size. */
  readonly #fullDerivedContext: PreparedContext | undefined;

  /** The vectors of `context` must have been scaled and transformed for `method`. */
  constructor(context: DistanceContext, method: CompiledMethod) {
    this.#method = method;
    this.#context = context;
    this.#scales = context.workspace.allocate(Float64Array, context.vectors.rowCount);
    if (!hasVectorsPerSize(method)) this.#preparedContext = this.#prepareContext(context);
    else if (!context.isIncremental) this.#fullDerivedContext = this.#deriveContext(context.vectors.columnCount);
  }

  /** Takes ownership of the frequencies in `rows`, and modifies them. */
  static fromRows(
    workspace: Workspace,
    rows: Handle<"SparseRows">,
    method: Method | CompiledMethod,
    options: CalculatorOptions = {},
  ): DistanceCalculator {
    const compiledMethod = "metric" in method ? method : parseMethod(method);
    const vectors = prepareVectorsForAnySize(workspace, rows, compiledMethod, options.fittedRowCount);
    return new DistanceCalculator(new DistanceContext(vectors, options.isIncremental), compiledMethod);
  }

  /** Computes the tiles of the pairs in `bounds`, or of all pairs, over the first `featureCount` features. */
  forEachTile(bounds: PairBounds | undefined, featureCount: number, visitTile: TileVisitor): void {
    const { vectors, workspace } = this.#context;
    const { averageOver } = this.#method;
    const divisor =
      averageOver === "features" ? featureCount : averageOver ? vectors.countVaryingColumns(featureCount) || 1 : 1;
    const computeTiles = (prepared: PreparedContext, columnCount = prepared.context.vectors.columnCount): void =>
      this.#computeTiles(prepared, columnCount, divisor, bounds, visitTile);
    if (this.#preparedContext) computeTiles(this.#preparedContext, featureCount);
    else if (this.#fullDerivedContext && featureCount === vectors.columnCount) computeTiles(this.#fullDerivedContext);
    else workspace.withScope(() => computeTiles(this.#deriveContext(featureCount)));
  }

  /** Writes the distances of the pairs in `bounds`, with a row of `stride` values for each left text. */
  writeRectangle(bounds: PairBounds, featureCount: number, output: Pointer<"f64">, stride: number): void {
    this.#writeDistances(bounds, featureCount, output, stride);
  }

  /** Writes the square matrix of all texts, and passes each tile to `visitTile`. */
  writeSquare(featureCount: number, output: Pointer<"f64">, visitTile?: TileVisitor): void {
    this.#writeDistances(undefined, featureCount, output, this.#context.vectors.rowCount, visitTile);
  }

  #writeDistances(
    bounds: PairBounds | undefined,
    featureCount: number,
    output: Pointer<"f64">,
    stride: number,
    visitTile?: TileVisitor,
  ): void {
    const { kernels } = this.#context;
    const [leftStart, , rightStart] = bounds ?? [0, 0, 0, 0];
    const isSymmetric = !bounds || isDiagonal(bounds);
    const getOutputCell = (row: number, column: number): Pointer<"f64"> =>
      offsetPointer(Float64Array, output, (row - leftStart) * stride + column - rightStart);
    this.forEachTile(bounds, featureCount, (tile, tileBuffer) => {
      visitTile?.(tile, tileBuffer);
      const [left, , right] = tile.bounds;
      const target = getOutputCell(left, right);
      kernels.copyTileBuffer(tile.handle, tileBuffer, target, stride);
      if (tile.isDiagonal && this.#method === DOT_PRODUCT) kernels.writeSelfDotProducts(tile.handle, target, stride);
      if (isSymmetric && !tile.isDiagonal)
        kernels.transposeTileBuffer(tile.handle, tileBuffer, getOutputCell(right, left), stride);
    });
  }

  #computeTiles(
    { context, computeTile }: PreparedContext,
    featureCount: number,
    divisor: number,
    bounds: PairBounds | undefined,
    visitTile: TileVisitor,
  ): void {
    const { norm, metric, maxDistance = Number.MAX_VALUE } = this.#method;
    const { kernels, tileBuffer } = context;
    context.setFeatureCount(featureCount);
    if (norm) kernels.computeUnitScales(context.getSelfPowerSums(norm), context.vectors.rowCount, norm, this.#scales);
    context.forEachTile(bounds, (tile) => {
      computeTile({ context, tile, scales: norm ? this.#scales : context.identityScales, divisor });
      if (!kernels.isTileBufferWithinLimit(tile.handle, tileBuffer, maxDistance)) {
        throw new InputError(
          `The values are too large for ${metric.name}: a distance is above ${maxDistance.toPrecision(2)}. Scale them down.`,
        );
      }
      visitTile(tile, tileBuffer);
    });
  }

  #prepareContext(context: DistanceContext): PreparedContext {
    const { norm, metric } = this.#method;
    if (norm) context.trackPower(norm);
    return { context, computeTile: metric.prepare(context) };
  }

  /** Applies the steps that depend on the MFW size, and the rotation, to a copy of the first `featureCount` features. */
  #deriveContext(featureCount: number): PreparedContext {
    const { finalSteps, componentCount } = this.#method;
    const { vectors } = this.#context;
    const copy = vectors.copyColumns(featureCount).applySteps([...vectors.pendingSteps, ...finalSteps]);
    return this.#prepareContext(new DistanceContext(componentCount ? rotateVectors(copy, componentCount) : copy));
  }
}
