import { SparseRows } from "./sparse-rows";

/** Cells per call: few enough to be cheap in unoptimized code, and enough to amortize the call in optimized code. */
export const BATCH_CELLS: u32 = 8192;

/** Returns the number of rows that hold about BATCH_CELLS cells. */
export function computeRowsPerBatch(rows: SparseRows): u32 {
  return 1 + <u32>((<u64>BATCH_CELLS * rows.rowCount) / (rows.cellCount + 1));
}

/**
 * Calls `processBatch` on consecutive ranges of `batchSize` indices from 0 up to `length`. `a`, `b` and `c` are passed
 * through because AssemblyScript has no closures. V8 switches to optimized code only between calls, so a loop over a
 * whole matrix in a single call would run unoptimized to its end.
 */
export function runInBatches<A, B, C>(
  length: u32,
  batchSize: u32,
  a: A,
  b: B,
  c: C,
  processBatch: (start: u32, end: u32, a: A, b: B, c: C) => void,
): void {
  for (let start: u32 = 0; start < length; start += batchSize)
    processBatch(start, min(start + batchSize, length), a, b, c);
}
