import { castPointer } from "../../engine/pointers.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";
import type { Table } from "./table.ts";

/** What burrows, pandas, R and Polars call a column that has no name. */
const COLUMN_NUMBER_PATTERN = /^(V|X|\.\.\.|column_)?\d+$/;

/** Whether the features are only numbered, so that the matrix may contain anything, such as z-scores or embeddings. */
export function areColumnNumbers(features: Iterable<string>): boolean {
  return Iterator.from(features).every((feature) => COLUMN_NUMBER_PATTERN.test(feature));
}

/** Converts BigInts, which are the default integers of NumPy and pandas, to numbers, and missing values to NaN. */
export function toNumberArray(data: ArrayLike<unknown>): NumberArray {
  if (Array.isArray(data)) {
    const numbers = new Float64Array(data.length);
    for (let index = 0; index < data.length; index++) numbers[index] = Number(data[index] ?? NaN);
    return numbers;
  }
  if (!(data instanceof BigInt64Array || data instanceof BigUint64Array)) return data as NumberArray;
  return withWorkspace((workspace) => {
    const cells = workspace.copyIn(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    workspace.kernels.convertInt64ToFloat64(castPointer(cells), data.length, data instanceof BigInt64Array);
    return workspace.copyOut(Float64Array, castPointer(cells), data.length);
  });
}

/** Returns a table whose texts and features are named by their positions, from 1. */
export function wrapMatrixAsTable(rows: Table["counts"]): Table {
  return {
    texts: Array.from({ length: rows.length }, (_, row) => ({ name: String(row + 1), author: null })),
    features: Array.from({ length: rows.at(0)?.length ?? 0 }, (_, column) => String(column + 1)),
    counts: rows,
  };
}
