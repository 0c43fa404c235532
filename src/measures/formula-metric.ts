// Metrics and transforms that are formulas.
import type { Pointer } from "../engine/generated/kernels.ts";
import { offsetPointer } from "../engine/pointers.ts";
import { mentionOption } from "../options/options.ts";
import { InputError } from "../utils/errors.ts";
import {
  canSkipAbsentCells,
  findConditionSide,
  findMinkowskiPower,
  FormulaEvaluator,
  isIncrementalTerm,
} from "./formula-evaluator.ts";
import { Dependency, type Expression, isPairReduction, listReductions, swapTexts } from "./formulas/expression.ts";
import { type ParameterLookup, parseMeasureFormula, parseTransformFormula } from "./formulas/parse.ts";
import { Program, SIDE_INPUTS } from "./formulas/program.ts";
import { findInvalidOperation, formatNumber, type PairValues } from "./formulas/single-pair.ts";
import { isProvablySymmetric } from "./formulas/symmetry.ts";
import type { Metric, MetricInput } from "./tile-sums.ts";
import type { VectorStep } from "./vectors.ts";

/** The approximate time of an instruction for one feature of one pair. */
const ARITHMETIC_NS = 0.2;
const TRANSCENDENTAL_NS = 2;
const ARITHMETIC_OPERATORS = /^([^a-z]+|abs.*|negate|min|max|if)$/;

const GUARD_HINT = "Guard that case with if(…), max(…) or xlogy(…), or change `scaling`.";

function estimateTermNs({ operator, operands }: Expression): number {
  if (operands.length === 0) return 0;
  const operationNs = ARITHMETIC_OPERATORS.test(operator) ? ARITHMETIC_NS : TRANSCENDENTAL_NS;
  return operands.reduce((total, operand) => total + estimateTermNs(operand), operationNs);
}

function estimateReductionNs(reduction: Expression, density: number): number {
  const [term] = reduction.operands;
  if (findMinkowskiPower(term) !== undefined) return ARITHMETIC_NS;
  return (
    (estimateTermNs(term) + ARITHMETIC_NS) *
    (canSkipAbsentCells(reduction) || findConditionSide(reduction) ? density : 1)
  );
}

/** Returns the two texts of the cell `index` of a tile buffer, and their values. */
function readPair({ context, tile, scales }: MetricInput, index: number): { rows: number[]; values: PairValues } {
  const { kernels, vectors, featureCount } = context;
  const stride = kernels.getTileBufferStride(tile.handle);
  const rows = [tile.bounds[0] + Math.floor(index / stride), tile.bounds[2] + (index % stride)];
  const [a, b] = rows.map((row) => vectors.copyOutRow(row, featureCount, scales));
  return { rows, values: { a, b, rank: vectors.listRanks(featureCount) } };
}

function readCell({ context }: MetricInput, buffer: Pointer<"f64">, index: number): number {
  return context.workspace.view(Float64Array, offsetPointer(Float64Array, buffer, index), 1)[0];
}

function assertValidDistances(name: string, formula: Expression, input: MetricInput, distances: Pointer<"f64">): void {
  const index = input.context.kernels.findInvalidDistance(input.tile.handle, distances);
  if (index < 0) return;
  const distance = readCell(input, distances, index);
  const { rows, values } = readPair(input, index);
  if (Number.isFinite(distance)) {
    throw new InputError(`${name} gives ${formatNumber(distance)} for a pair of texts, and must give at least 0.`, {
      location: { rows },
    });
  }
  const { description, column } = findInvalidOperation(formula, values);
  const feature =
    column === undefined
      ? ""
      : ` at the feature of rank ${values.rank[column]}, where a text has ${formatNumber(values.a[column])} and the other ${formatNumber(values.b[column])}`;
  throw new InputError(`${name} gives ${distance} for a pair of texts: ${description}${feature}. ${GUARD_HINT}`, {
    location: { rows, column },
  });
}

function assertSymmetric(name: string, input: MetricInput, distances: Pointer<"f64">, reversed: Pointer<"f64">): void {
  const index = input.context.kernels.findAsymmetricPair(input.tile.handle, distances, reversed);
  if (index < 0) return;
  const [forward, backward] = [distances, reversed].map((buffer) => formatNumber(readCell(input, buffer, index)));
  throw new InputError(
    `${name} is not symmetric: it gives ${forward} for a pair of texts, and ${backward} with a and b exchanged. Add both directions.`,
    { location: { rows: readPair(input, index).rows } },
  );
}

/** `measureName` is used in errors. */
export function createFormulaMetric(text: string, getParameter: ParameterLookup, measureName: string): Metric {
  const label = mentionOption("measure", measureName);
  const formula = parseMeasureFormula(text, getParameter);
  // A formula that may be asymmetric is computed in both directions, which are then compared.
  const directions = isProvablySymmetric(formula) ? [formula] : [formula, swapTexts(formula)];
  const reductions = directions.flatMap(listReductions).filter(isPairReduction);
  const distinctReductions = [...new Map(reductions.map((reduction) => [reduction.key, reduction])).values()];
  return {
    name: formula.key,
    formula,
    restartsSums: !distinctReductions.every(({ operands: [term] }) => isIncrementalTerm(term)),
    sumCount: distinctReductions.length,
    estimateNsPerFeature: (density) =>
      distinctReductions.reduce((total, reduction) => total + estimateReductionNs(reduction, density), 0),
    prepare(context) {
      const evaluator = new FormulaEvaluator(context);
      const sources = directions.map((direction) => evaluator.compileForPairs(direction));
      const reversed = directions.length > 1 ? context.allocateTileBuffer() : undefined;
      return (input) => {
        const { kernels, tileBuffer } = context;
        // The sources use `tileBuffer` as scratch space, so all of them run before it is written.
        const results = sources.map((computeValues) => computeValues(input));
        results.forEach((values, index) => {
          const distances = index === 0 ? tileBuffer : reversed!;
          kernels.scaleTileBuffer(input.tile.handle, values, 1 / input.divisor, null, distances);
          assertValidDistances(label, directions[index], input, distances);
        });
        if (reversed) assertSymmetric(label, input, tileBuffer, reversed);
      };
    },
  };
}

export function createFormulaTransform(text: string, getParameter: ParameterLookup): VectorStep {
  const formula = parseTransformFormula(text, getParameter);
  const mapValues: VectorStep = (vectors) => {
    const { workspace, kernels, handle, columnCount } = vectors;
    workspace.withScope(() => {
      const program = new Program(workspace, SIDE_INPUTS, [formula]);
      program.setFeatureCount(columnCount);
      const invalidValue = workspace.allocate(Float64Array, 1);
      const column = kernels.mapValuesByFormula(handle, program.handle, invalidValue);
      if (column < 0) return;
      const [x] = workspace.view(Float64Array, invalidValue, 1);
      const [a, rank] = [new Float64Array(columnCount).fill(x), vectors.listRanks()];
      const { description } = findInvalidOperation(formula, { a, b: a, rank }, column);
      throw new InputError(
        `${mentionOption("transform", text)} is not finite: ${description} at the feature of rank ${rank[column]}, where x is ${formatNumber(x)}. ${GUARD_HINT}`,
        { location: { rows: [], column } },
      );
    });
  };
  const dependsOnFeatureCount = (formula.dependencies & Dependency.FeatureCount) !== 0;
  return Object.assign(mapValues, { key: formula.key, dependsOnFeatureCount });
}
