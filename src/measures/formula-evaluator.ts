// Computes expressions for the pairs of a tile. Each reduction gets the fastest loop that is valid for its term.
import { LINE_LENGTH, type Pointer } from "../engine/generated/kernels.ts";
import { offsetPointer } from "../engine/pointers.ts";
import { type DistanceContext, type PairBounds, RunningSums, Tile } from "./distance-context.ts";
import {
  applyOperator,
  Dependency,
  dependsOnlyOn,
  type Expression,
  findSubexpressions,
  isPairReduction,
  isReduction,
  PER_FEATURE,
  replaceVariables,
  swapTexts,
  VARIABLES,
} from "./formulas/expression.ts";
import { Program, SIDE_INPUTS } from "./formulas/program.ts";
import { hasNorm, type MetricInput, sumAbsDiffPowers, writeMinkowskiDistances } from "./tile-sums.ts";

/** Returns values that stay valid until the next tile: a tile buffer, or an array with a value per text. */
export type ValueSource = (input: MetricInput) => Pointer<"f64">;

/** Returns the programs that the kernels take for a term, with their inputs set for the tile. */
type TermLoader = (input: MetricInput) => [left: Program["handle"], right: Program["handle"], pair: Program["handle"]];

const { LeftCell, RightCell, Feature, LeftText, RightText, FeatureCount } = Dependency;
const LEFT_SIDE = LeftCell | LeftText | Feature | FeatureCount;
const RIGHT_SIDE = RightCell | RightText | Feature | FeatureCount;

/** If a larger fraction of a tile's sums is unreliable, recomputing the tile is faster than recomputing those pairs. */
const MAX_RECOMPUTED_FRACTION = 1 / 256;

const ABS_DIFF = applyOperator("absDiff", VARIABLES.a, VARIABLES.b);

/** Returns the P if `term` is |a − b|^P, for which there are kernels. */
export function findMinkowskiPower(term: Expression): number | undefined {
  if (term.key === ABS_DIFF.key) return 1;
  const [base, exponent] = term.operands;
  const p = term.operator === "pow" ? exponent.value : undefined;
  if (p === undefined || !(p >= 0.001 && p <= 16)) return undefined;
  const magnitude = p % 2 === 0 && base.operator === "-" ? applyOperator("abs", base) : base;
  return magnitude.key === ABS_DIFF.key ? p : undefined;
}

/** Whether a reduction of `term` can be extended from one MFW size to the next, if there is no norm. */
export function isIncrementalTerm(term: Expression): boolean {
  return !(term.dependencies & FeatureCount);
}

/** Whether every text that lacks a feature has the same term against a given value. */
export function canSkipAbsentCells({ operator, operands: [term] }: Expression): boolean {
  return operator === "sum" && !(term.dependencies & (LeftText | RightText));
}

/** Returns the text that c depends on, if `reduction` is sum(if(c, t, 0)) and c depends on only one. */
export function findConditionSide({ operator, operands: [term] }: Expression): "left" | "right" | undefined {
  if (operator !== "sum" || term.operator !== "if" || term.operands[2].value !== 0) return undefined;
  const [condition] = term.operands;
  return dependsOnlyOn(condition, LEFT_SIDE) ? "left" : dependsOnlyOn(condition, RIGHT_SIDE) ? "right" : undefined;
}

/** Returns a source that calls `computeValues` again only when the result of `getCacheKey` has changed. */
function cacheValues(getCacheKey: (input: MetricInput) => unknown, computeValues: ValueSource): ValueSource {
  let cache: { key: unknown; values: Pointer<"f64"> } | undefined;
  return (input) => {
    const key = getCacheKey(input);
    if (!cache || cache.key !== key) cache = { key, values: computeValues(input) };
    return cache.values;
  };
}

/** Compiles expressions for one context and one norm. Compiling allocates, and the sources then only use that memory. */
export class FormulaEvaluator {
  readonly #context: DistanceContext;
  readonly #pairSources = new Map<string, ValueSource>();
  readonly #textSources = new Map<string, ValueSource>();
  readonly #conditionalSums = new Map<string, (input: MetricInput, tile: Tile) => Pointer<"f64">>();

  constructor(context: DistanceContext) {
    this.#context = context;
  }

  /** `expression` must not vary by feature. Its source returns a tile buffer, and is computed once per `input`. */
  compileForPairs(expression: Expression): ValueSource {
    return this.#pairSources.getOrInsertComputed(expression.key, () =>
      cacheValues(
        (input) => input,
        isPairReduction(expression) ? this.#compilePairReduction(expression) : this.#compileCombination(expression),
      ),
    );
  }

  /** Compiles a function of reductions. */
  #compileCombination(expression: Expression): ValueSource {
    const { workspace, kernels } = this.#context;
    const reductions = findSubexpressions([expression], isReduction);
    const program = new Program(workspace, reductions, [expression]);
    const sources = reductions.map((reduction) =>
      isPairReduction(reduction) ? this.compileForPairs(reduction) : this.#compileTextReduction(reduction),
    );
    const output = this.#context.allocateTileBuffer();
    return (input) => {
      const { tile } = input;
      const [leftStart, leftEnd, rightStart, rightEnd] = tile.bounds;
      const stride = kernels.getTileBufferStride(tile.handle);
      const getRow = (buffer: Pointer<"f64">, row: number): Pointer<"f64"> =>
        offsetPointer(Float64Array, buffer, row * stride);
      const rowSetters = reductions.map((reduction, index): ((row: number) => void) => {
        const values = sources[index](input);
        if (isPairReduction(reduction)) return (row) => program.setInputArray(index, getRow(values, row));
        if (reduction.dependencies & RightText)
          return () => program.setInputArray(index, offsetPointer(Float64Array, values, rightStart));
        const leftValues = workspace.copyOut(
          Float64Array,
          offsetPointer(Float64Array, values, leftStart),
          leftEnd - leftStart,
        );
        return (row) => program.setInput(index, leftValues[row]);
      });
      program.setFeatureCount(this.#context.featureCount);
      for (let row = 0; row < leftEnd - leftStart; row++) {
        for (const setRow of rowSetters) setRow(row);
        program.run(tile.isDiagonal ? row : rightEnd - rightStart, getRow(output, row));
      }
      return output;
    };
  }

  /** Compiles a reduction of either text's values. Its source returns a value per text. */
  #compileTextReduction(reduction: Expression): ValueSource {
    const context = this.#context;
    const { key, operator, operands } = reduction.dependencies & RightText ? swapTexts(reduction) : reduction;
    return this.#textSources.getOrInsertComputed(key, () => {
      const isMaximum = operator === "maximum";
      const loadProgram = this.#compileSide(operands);
      const length = context.vectors.rowCount + LINE_LENGTH;
      const totals = new RunningSums(context.workspace, length, isMaximum ? -Infinity : 0);
      return cacheValues(
        () => context.featureCount,
        (input) =>
          totals.extendTo(
            context.featureCount,
            (...range) =>
              context.kernels.reduceFormulaByText(
                context.handle,
                ...range,
                input.scales,
                isMaximum,
                loadProgram(input),
              ),
            hasNorm(input) || !isIncrementalTerm(operands[0]),
          ),
      );
    });
  }

  /** Compiles expressions of the left text's cells. */
  #compileSide(outputs: readonly Expression[]): (input: MetricInput) => Program["handle"] {
    const reductions = findSubexpressions(outputs, isReduction);
    const sources = reductions.map((reduction) => this.#compileTextReduction(reduction));
    return this.#compileProgram([...SIDE_INPUTS, ...reductions], outputs, sources);
  }

  /** `sources` are those of the last inputs. The kernels set the others. */
  #compileProgram(
    inputs: readonly Expression[],
    outputs: readonly Expression[],
    sources: readonly ValueSource[],
  ): (input: MetricInput) => Program["handle"] {
    const program = new Program(this.#context.workspace, inputs, outputs);
    return (input) => {
      sources.forEach((source, index) => program.setInputArray(inputs.length - sources.length + index, source(input)));
      program.setFeatureCount(this.#context.featureCount);
      return program.handle;
    };
  }

  /**
   * Splits `term` into the parts that depend on one text's cells, those that do not vary by feature, and the rest. The
   * left and right programs end with the extra outputs, which are written in terms of `a`.
   */
  #compileTerm(
    term: Expression,
    extraLeftOutputs: Expression[] = [],
    extraRightOutputs: Expression[] = [],
  ): TermLoader {
    const classifyPart = (part: Expression): "left" | "right" | "pair" | undefined => {
      if (part.operands.length === 0 && dependsOnlyOn(part, FeatureCount)) return undefined;
      if (dependsOnlyOn(part, LEFT_SIDE)) return "left";
      if (dependsOnlyOn(part, RIGHT_SIDE)) return "right";
      return part.dependencies & PER_FEATURE ? undefined : "pair";
    };
    const parts = findSubexpressions([term], (part) => classifyPart(part) !== undefined);
    const { left = [], right = [], pair = [] } = Object.groupBy(parts, (part) => classifyPart(part)!);
    const loadLeft = this.#compileSide([...left, ...extraLeftOutputs]);
    const loadRight = this.#compileSide([...right.map(swapTexts), ...extraRightOutputs]);
    const pairSources = pair.map((part) => this.compileForPairs(part));
    const loadPair = this.#compileProgram([...left, ...right, ...pair], [term], pairSources);
    return (input) => [loadLeft(input), loadRight(input), loadPair(input)];
  }

  #compilePairReduction(reduction: Expression): ValueSource {
    const context = this.#context;
    const [term] = reduction.operands;
    const isMaximum = reduction.operator === "maximum";
    const p = findMinkowskiPower(term);
    if (isMaximum && p === 1) return (input) => sumAbsDiffPowers(input, Infinity);
    if (!isMaximum && p !== undefined) {
      const output = context.allocateTileBuffer();
      return (input) => (writeMinkowskiDistances({ ...input, divisor: 1 }, p, 1, output), output);
    }
    const conditionSide = canSkipAbsentCells(reduction) ? undefined : findConditionSide(reduction);
    if (conditionSide) return this.#compileConditionalSum(reduction, conditionSide === "right");
    const loadTerm = this.#compileTerm(term);
    const reduceByPanels: ValueSource = (input) =>
      input.tile
        .getSums(`${reduction.key} ${hasNorm(input)}`, { initialValue: isMaximum ? -Infinity : 0 })
        .extendTo(
          context.featureCount,
          (...range) =>
            context.kernels.reduceFormulaByPanels(
              input.tile.handle,
              ...range,
              input.scales,
              isMaximum,
              ...loadTerm(input),
            ),
          hasNorm(input) || !isIncrementalTerm(term),
        );
    return canSkipAbsentCells(reduction) ? this.#compileSparseSum(reduction, loadTerm, reduceByPanels) : reduceByPanels;
  }

  /**
   * Sums only the features that meet a condition on one text. The kernel tests the left text, so a condition on the
   * right text is summed on the transposed tile. For a diagonal tile, one pass gives both.
   */
  #compileConditionalSum(reduction: Expression, isTransposed: boolean): ValueSource {
    const context = this.#context;
    const { workspace, kernels } = context;
    const { key, operands } = isTransposed ? swapTexts(reduction) : reduction;
    const computeSums = this.#conditionalSums.getOrInsertComputed(key, () => {
      const [condition, term] = operands[0].operands;
      // The term's own sources are evaluated on other tiles than this evaluator's, so they need their own buffers.
      const loadTerm = new FormulaEvaluator(context).#compileTerm(term, [condition]);
      const sums = context.allocateTileBuffer();
      let cache: { input: MetricInput; boundsKey: string } | undefined;
      return (input, tile) => {
        const boundsKey = tile.bounds.join();
        if (cache?.input !== input || cache.boundsKey !== boundsKey)
          kernels.sumFormulaWhere(tile.handle, sums, input.scales, ...loadTerm({ ...input, tile }));
        cache = { input, boundsKey };
        return sums;
      };
    });
    const output = context.allocateTileBuffer();
    return (input) =>
      workspace.withScope(() => {
        const [leftStart, leftEnd, rightStart, rightEnd] = input.tile.bounds;
        const bounds: PairBounds = isTransposed ? [rightStart, rightEnd, leftStart, leftEnd] : input.tile.bounds;
        const tile = new Tile(context, bounds, true);
        const copySums = isTransposed ? kernels.transposeTileBuffer : kernels.copyTileBuffer;
        copySums(tile.handle, computeSums(input, tile), output, kernels.getTileBufferStride(input.tile.handle));
        return output;
      });
  }

  /** Sums the frequent features by panels, and the others by inverted lists. */
  #compileSparseSum(reduction: Expression, loadDenseTerm: TermLoader, sumByPanels: ValueSource): ValueSource {
    const context = this.#context;
    const { workspace, kernels, vectors } = context;
    const [term] = reduction.operands;
    const [leftAbsentTerm, rightAbsentTerm] = [term, swapTexts(term)].map((orientedTerm) =>
      replaceVariables(orientedTerm, { b: VARIABLES.absent }),
    );
    const loadSparseTerm = this.#compileTerm(term, [leftAbsentTerm], [rightAbsentTerm]);
    const denseCount = kernels.countLeadingDenseFeatures(context.handle);
    const absentValues = workspace.view(
      Float64Array,
      kernels.getVectorAbsentValues(vectors.handle),
      vectors.columnCount,
    );
    const isAbsentZero = absentValues.every((value) => value === 0);
    const output = context.allocateTileBuffer();

    return (input) => {
      // A norm would give each text its own absent values.
      if (hasNorm(input) && !isAbsentZero) return sumByPanels(input);
      const { tile, scales } = input;
      const addFeatures = (start: number, end: number, sums: Pointer<"f64">): void => {
        const middle = Math.min(Math.max(start, denseCount), end);
        if (start < middle)
          kernels.reduceFormulaByPanels(tile.handle, start, middle, sums, scales, false, ...loadDenseTerm(input));
        if (middle < end) kernels.sumFormulaByLists(tile.handle, middle, end, sums, scales, ...loadSparseTerm(input));
      };
      const sums = tile
        .getSums(`sparse ${reduction.key} ${hasNorm(input)}`, { length: kernels.getFormulaSumsLength(tile.handle) })
        .extendTo(context.featureCount, addFeatures, hasNorm(input) || !isIncrementalTerm(term));
      const unreliableCount = kernels.finishFormulaSums(tile.handle, sums, output);
      if (unreliableCount === 0) return output;
      const isMostlyReliable = unreliableCount <= MAX_RECOMPUTED_FRACTION * kernels.getTileBufferLength(tile.handle);
      const directSums = isMostlyReliable ? null : sumByPanels(input);
      kernels.recomputeFormulaSums(tile.handle, output, directSums, scales, ...loadDenseTerm(input));
      return output;
    };
  }
}
