// The components of custom measures that are JavaScript functions.
import { InputError } from "../utils/errors.ts";
import type { CustomMetric, CustomScaling, CustomTransform } from "./definitions.ts";
import type { Scope } from "./names.ts";
import { defineMetric, type Metric } from "./tile-sums.ts";
import type { Vectors, VectorStep } from "./vectors.ts";

/** Runs `callback`. Rethrows any error as an InputError that names the custom measure or transform `name`. */
function runUserCode<T>(name: string, callback: () => T): T {
  try {
    return callback();
  } catch (cause) {
    const reason = Error.isError(cause) ? cause.message : String(cause);
    throw new InputError(`"${name}" in \`define\` failed: ${reason}`, { cause, option: "define" });
  }
}

function validateReturnValue(value: number, min = -Infinity): number {
  if (Number.isFinite(value) && value >= min) return value;
  throw new Error(`it returned ${String(value)}, and must return a finite number${min === 0 ? " of at least 0" : ""}.`);
}

/** The arrays of `Vectors` in CSR format, and each column's value for the cells that are not stored. */
interface VectorViews {
  rowStarts: Uint32Array;
  columns: Uint32Array;
  values: Float64Array;
  absentValues: Float64Array;
}

function viewVectors({ workspace, kernels, handle, rowCount, columnCount }: Vectors): VectorViews {
  const rowStarts = workspace.view(Uint32Array, kernels.getVectorRowStarts(handle), rowCount + 1);
  return {
    rowStarts,
    columns: workspace.view(Uint32Array, kernels.getVectorColumns(handle), rowStarts[rowCount]),
    values: workspace.view(Float64Array, kernels.getVectorValues(handle), rowStarts[rowCount]),
    absentValues: workspace.view(Float64Array, kernels.getVectorAbsentValues(handle), columnCount),
  };
}

function mapCells(name: string, vectors: Vectors, mapValue: (value: number, column: number) => number): void {
  const { columns, values, absentValues } = viewVectors(vectors);
  const storedCounts = new Uint32Array(vectors.columnCount);
  runUserCode(name, () => {
    for (let cell = 0; cell < values.length; cell++) {
      values[cell] = validateReturnValue(mapValue(values[cell], columns[cell]));
      storedCounts[columns[cell]]++;
    }
    // The absent value of a column that every text has is not mapped. It may be invalid, as 0 is for a logarithm.
    absentValues.set(
      absentValues.map((value, column) =>
        storedCounts[column] < vectors.rowCount ? validateReturnValue(mapValue(value, column)) : 0,
      ),
    );
  });
}

export function wrapCustomTransform(name: string, transform: CustomTransform, scope: Scope): VectorStep {
  scope.usage.runsUserCode = true;
  return (vectors) => {
    const ranks = vectors.listRanks();
    mapCells(name, vectors, (value, column) => transform(value, ranks[column] - 1));
  };
}

export function wrapCustomScaling(name: string, scaling: CustomScaling, scope: Scope): VectorStep {
  scope.usage.runsUserCode = true;
  return (vectors) => {
    const { rowStarts, columns, values } = viewVectors(vectors);
    const { columnCount, fittedRowCount } = vectors;
    const rowCursors = rowStarts.slice(0, fittedRowCount);
    const columnScalings = Array.from({ length: columnCount }, (_, column) => {
      const frequencies = new Float64Array(fittedRowCount);
      for (let row = 0; row < fittedRowCount; row++) {
        if (rowCursors[row] < rowStarts[row + 1] && columns[rowCursors[row]] === column)
          frequencies[row] = values[rowCursors[row]++];
      }
      return runUserCode(name, () => scaling(frequencies));
    });
    mapCells(name, vectors, (value, column) => columnScalings[column](value));
  };
}

export function wrapCustomMetric(name: string, metric: CustomMetric, scope: Scope): Metric {
  scope.usage.runsUserCode = true;
  return defineMetric(`the custom measure "${name}"`, ({ context, tile, scales }) => {
    const { workspace, kernels, vectors, featureCount } = context;
    const [leftStart, leftEnd, rightStart, rightEnd] = tile.bounds;
    const copyOutVectors = (startRow: number, endRow: number): Float64Array[] =>
      Array.from({ length: endRow - startRow }, (_, index) =>
        vectors.copyOutRow(startRow + index, featureCount, scales),
      );
    const leftVectors = copyOutVectors(leftStart, leftEnd);
    const rightVectors = tile.isDiagonal ? leftVectors : copyOutVectors(rightStart, rightEnd);
    const stride = kernels.getTileBufferStride(tile.handle);
    const distances = workspace.view(Float64Array, context.tileBuffer, leftVectors.length * stride);
    runUserCode(name, () =>
      leftVectors.forEach((leftVector, row) => {
        const columnCount = tile.isDiagonal ? row : rightVectors.length;
        for (let column = 0; column < columnCount; column++)
          distances[row * stride + column] = validateReturnValue(metric(leftVector, rightVectors[column]), 0);
      }),
    );
  });
}
