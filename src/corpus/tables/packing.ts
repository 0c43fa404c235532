// One pass over a dense table, which computes statistics of its values and converts it to sparse rows.
import { copyBytes } from "#platform";
import { PACK_ROW_PADDING_CELLS, ValueStat } from "../../engine/generated/kernels.ts";
import { castPointer, offsetPointer } from "../../engine/pointers.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import type { MatrixView } from "../../matrix/transpose.ts";
import { LimitError } from "../../utils/errors.ts";
import { type ArrayType, createSharedArray } from "../../utils/typed-arrays.ts";
import type { PackedRows, ValueStats } from "../types.ts";

/** Cells are copied out of the workspace in batches of about this many. */
const BATCH_CELLS = 2 ** 14;
/** Row starts are 32-bit integers. */
const MAX_CELL_COUNT = 2 ** 32 - 1;
/** The kernel reads rows of these types directly. Other rows are converted to f64. */
const UNSIGNED_TYPES = [Uint8Array, Uint16Array, Uint32Array];

type CellArray = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/** Receives the next nonzero cells. Once `values` is a Float64Array, it is one in all later calls. */
type BatchListener = (columns: Uint32Array, values: Uint32Array | Float64Array) => void;

function scanRows(rows: MatrixView, width: number, starts?: Uint32Array, onBatch?: BatchListener): ValueStats {
  return withWorkspace((workspace) => {
    const { packNonzeroCells, accumulateValueStats } = workspace.kernels;
    const capacity = BATCH_CELLS + width + PACK_ROW_PADDING_CELLS;
    const rowBuffer = castPointer<"u8" | "u16" | "u32" | "f64">(
      workspace.allocate(Float64Array, width + PACK_ROW_PADDING_CELLS),
    );
    const columns = workspace.allocate(Uint32Array, capacity);
    const integers = workspace.allocate(Uint32Array, capacity);
    const floats = workspace.allocate(Float64Array, capacity);
    const statsPointer = workspace.allocateZeroed(Float64Array, ValueStat.Length);
    const stats = workspace.view(Float64Array, statsPointer, ValueStat.Length);
    const rowSums: number[] = [];
    for (let row = 0, pendingCount = 0; row < rows.length; row++) {
      const values = rows.at(row)!;
      const arrayType: ArrayType<CellArray> = UNSIGNED_TYPES.find((type) => values instanceof type) ?? Float64Array;
      workspace.view(arrayType, rowBuffer, width).set(values);
      const rowColumns = offsetPointer(Uint32Array, columns, pendingCount);
      const rowFloats = offsetPointer(Float64Array, floats, pendingCount);
      const rowIntegers = offsetPointer(Uint32Array, integers, pendingCount);
      const cellCount = packNonzeroCells(rowBuffer, arrayType.BYTES_PER_ELEMENT, width, rowColumns, rowFloats);
      rowSums.push(accumulateValueStats(rowFloats, cellCount, rowIntegers, statsPointer));
      if (starts) starts[row + 1] = starts[row] + cellCount;
      if ((pendingCount += cellCount) < BATCH_CELLS && row + 1 < rows.length) continue;
      const isUint32 =
        stats[ValueStat.FractionSum] === 0 && stats[ValueStat.Min] === 0 && stats[ValueStat.Max] < 2 ** 32;
      onBatch?.(
        workspace.view(Uint32Array, columns, pendingCount),
        isUint32
          ? workspace.view(Uint32Array, integers, pendingCount)
          : workspace.view(Float64Array, floats, pendingCount),
      );
      pendingCount = 0;
    }
    return {
      rowSums,
      isAllFinite: !Number.isNaN(stats[ValueStat.FractionSum]),
      isAllInteger: stats[ValueStat.FractionSum] === 0,
      hasNegatives: stats[ValueStat.Min] < 0,
    };
  });
}

export function computeValueStats(rows: MatrixView): ValueStats {
  return scanRows(rows, rows.at(0)?.length ?? 0);
}

export function packRows(rows: MatrixView, width: number): PackedRows {
  // The capacity is for every cell, but pages that are never written use no memory.
  const capacity = rows.length * width;
  const starts = createSharedArray(Uint32Array, rows.length + 1);
  const columns = createSharedArray(Uint32Array, capacity);
  let values: Uint32Array | Float64Array = createSharedArray(Uint32Array, capacity);
  let end = 0;
  const stats = scanRows(rows, width, starts, (batchColumns, batchValues) => {
    if (batchValues.BYTES_PER_ELEMENT > values.BYTES_PER_ELEMENT) {
      const integers = values.subarray(0, end);
      values = createSharedArray(Float64Array, capacity);
      values.set(integers);
    }
    const start = end;
    end += batchColumns.length;
    if (end > MAX_CELL_COUNT)
      throw new LimitError("The table has over 2³² nonzero values. Use fewer texts or features.");
    copyBytes(columns.subarray(start, end), batchColumns);
    copyBytes(values.subarray(start, end), batchValues);
  });
  return { ...stats, rows: { width, starts, columns: columns.subarray(0, end), values: values.subarray(0, end) } };
}
