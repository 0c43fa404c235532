// Element-wise scalings and transforms: each value is mapped independently, given its column.
import { allocateZeroedArray } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { BATCH_CELLS, runInBatches } from "../../matrix/batches";
import { SparseRows } from "../../matrix/sparse-rows";
import { Vectors } from "./vectors";

/** Base class of the maps that take a column's index as its key. */
@unmanaged
class ColumnKeyedMap {
  @inline getKey(_rows: SparseRows, column: u32): u32 {
    return column;
  }
}

/** Base class of the maps that take a column's rank within its feature block as its key. */
@unmanaged
class RankKeyedMap {
  @inline getKey(rows: SparseRows, column: u32): u32 {
    return rows.getRank(column);
  }
}

/** Replaces every stored and absent value by `ValueMap.apply(value, key, firstParameter, secondParameter)`. */
function mapValues<ValueMap, First, Second>(vectors: Vectors, firstParameter: First, secondParameter: Second): void {
  const rows = vectors.rows;
  runInBatches<SparseRows, First, Second>(
    rows.cellCount,
    BATCH_CELLS,
    rows,
    firstParameter,
    secondParameter,
    (startCell, endCell, rows, firstParameter, secondParameter) => {
      const map = changetype<ValueMap>(0);
      const columns = rows.columns;
      const values = rows.values;
      for (let cell = startCell; cell < endCell; cell++)
        values[cell] = map.apply(values[cell], map.getKey(rows, columns[cell]), firstParameter, secondParameter);
    },
  );
  const map = changetype<ValueMap>(0);
  const absent = vectors.absentValues;
  for (let column: u32 = 0; column < rows.columnCount; column++)
    absent[column] = map.apply(absent[column], map.getKey(rows, column), firstParameter, secondParameter);
}

@unmanaged
class StandardizeMap extends ColumnKeyedMap {
  @inline apply(value: f64, column: u32, centers: Ptr<f64>, divisors: Ptr<f64>): f64 {
    return divisors[column] == 0 ? 0 : (value - centers[column]) / divisors[column];
  }
}

/** Replaces each value by (value − `centers[column]`) / `divisors[column]`, or by 0 if the divisor is 0. */
export function standardizeColumns(vectors: Vectors, centers: Ptr<f64>, divisors: Ptr<f64>): void {
  mapValues<StandardizeMap, Ptr<f64>, Ptr<f64>>(vectors, centers, divisors);
}

export function divideColumns(vectors: Vectors, divisors: Ptr<f64>): void {
  standardizeColumns(vectors, allocateZeroedArray<f64>(vectors.rows.columnCount), divisors);
}

@unmanaged
class LinearWeightMap extends RankKeyedMap {
  @inline apply(value: f64, rank: u32, first: f64, step: f64): f64 {
    return value * (first + step * <f64>rank);
  }
}

/** Multiplies each column in place by `firstWeight` + `step` · rank. */
export function applyLinearRankWeights(vectors: Vectors, firstWeight: f64, step: f64): void {
  mapValues<LinearWeightMap, f64, f64>(vectors, firstWeight, step);
}

@unmanaged
class SquareRootMap extends ColumnKeyedMap {
  @inline apply(value: f64, _column: u32, _first: i32, _second: i32): f64 {
    return copysign(sqrt(abs(value)), value);
  }
}

/** Replaces each value x by sign(x) · √|x|. */
export function applySignedSquareRoot(vectors: Vectors): void {
  mapValues<SquareRootMap, i32, i32>(vectors, 0, 0);
}

@unmanaged
class ClampMap extends ColumnKeyedMap {
  @inline apply(value: f64, _column: u32, low: v128, high: v128): f64 {
    return f64x2.extract_lane(f64x2.pmin(f64x2.pmax(f64x2.splat(value), low), high), 0);
  }
}

/** Clamps each value to [−`limit`, `limit`] in place. */
export function clampValues(vectors: Vectors, limit: f64): void {
  mapValues<ClampMap, v128, v128>(vectors, f64x2.splat(-limit), f64x2.splat(limit));
}

@unmanaged
class QuantizeMap extends RankKeyedMap {
  @inline apply(value: f64, rank: u32, threshold: f64, ternaryColumnCount: u32): f64 {
    return rank < ternaryColumnCount ? <f64>(<i32>(value > threshold) - <i32>(value < -threshold)) : <f64>(value > 0);
  }
}

/**
 * In columns of rank below `ternaryColumnCount`, replaces each value by 1 if it is above `threshold`, −1 if it is below
 * −`threshold`, and otherwise 0. In the other columns, replaces it by 1 if it is positive and otherwise 0.
 */
export function quantizeValues(vectors: Vectors, threshold: f64, ternaryColumnCount: u32): void {
  mapValues<QuantizeMap, f64, u32>(vectors, threshold, ternaryColumnCount);
}

@unmanaged
class LogEntropyMap extends ColumnKeyedMap {
  @inline apply(value: f64, column: u32, entropies: Ptr<f64>, _second: i32): f64 {
    return Math.log(value + 2) / entropies[column];
  }
}

/**
 * Replaces each value f by ln(f + 2) / H, where H is the entropy of f + 1 over the column's fitted rows. Absent cells
 * must still be 0.
 */
export function scaleByEntropy(vectors: Vectors): void {
  const rows = vectors.rows;
  const totals = allocateZeroedArray<f64>(rows.columnCount);
  const entropies = allocateZeroedArray<f64>(rows.columnCount);
  for (let cell: u32 = 0; cell < vectors.fittedCellCount; cell++) {
    const value = rows.values[cell];
    totals[rows.columns[cell]] += value;
    entropies[rows.columns[cell]] += (value + 1) * Math.log1p(value);
  }
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    const total = totals[column] + <f64>vectors.fittedRowCount;
    entropies[column] = Math.log(total) - entropies[column] / total;
  }
  mapValues<LogEntropyMap, Ptr<f64>, i32>(vectors, entropies, 0);
}

/** Divides each column in place by its Euclidean norm over the fitted rows. */
export function scaleColumnsToUnitNorm(vectors: Vectors): void {
  const rows = vectors.rows;
  const norms = allocateZeroedArray<f64>(rows.columnCount);
  const cellCounts = allocateZeroedArray<u32>(rows.columnCount);
  for (let cell: u32 = 0; cell < vectors.fittedCellCount; cell++) {
    norms[rows.columns[cell]] += rows.values[cell] * rows.values[cell];
    cellCounts[rows.columns[cell]] += 1;
  }
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    const absent = vectors.absentValues[column];
    norms[column] = sqrt(norms[column] + <f64>(vectors.fittedRowCount - cellCounts[column]) * absent * absent);
  }
  divideColumns(vectors, norms);
}

function interpolateValue(originalValue: f64, transformedValue: f64, rank: u32, blendLength: f64): f64 {
  const fraction = min(1, <f64>(rank + 1) / blendLength);
  return fraction * transformedValue + (1 - fraction) * originalValue;
}

/**
 * Interpolates linearly, in place, between `original`, a copy from before a transform, and `vectors`. The weight of
 * `vectors` is min(1, (rank + 1) / `blendLength`).
 */
export function blendVectorsByRank(vectors: Vectors, original: Vectors, blendLength: f64): void {
  if (!ASC_NO_ASSERT) {
    assert(original.rows.cellCount == vectors.rows.cellCount, "original and vectors must have the same cells");
  }
  const rows = vectors.rows;
  for (let cell: u32 = 0; cell < rows.cellCount; cell++) {
    rows.values[cell] = interpolateValue(
      original.rows.values[cell],
      rows.values[cell],
      rows.getRank(rows.columns[cell]),
      blendLength,
    );
  }
  for (let column: u32 = 0; column < rows.columnCount; column++) {
    vectors.absentValues[column] = interpolateValue(
      original.absentValues[column],
      vectors.absentValues[column],
      rows.getRank(column),
      blendLength,
    );
  }
}
