import type { Handle, Pointer } from "../../engine/generated/kernels.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { copyOutList } from "../shared-arrays.ts";
import type { RowBatch } from "./row-batches.ts";

/** Rows are copied out once they have this many cells, so that the workspace stays small and in the CPU cache. */
const BATCH_CELLS = 2 ** 16;

/** One thread's counts of one block. */
export interface SerializedRowCounts {
  batches: RowBatch[];
  /** The number of n-grams in each row. */
  rowTotals: number[];
  /** The count of each id in all rows. */
  sums: Float64Array;
}

/** Counts the ids of one block into rows. With `keepsSequence`, a row is its ids in text order instead. */
export class RowCounter {
  readonly handle: Handle<"RowCounter">;
  readonly #workspace: Workspace;
  readonly #batches: RowBatch[] = [];
  readonly #rowTotals: number[] = [];
  #openRowTotal = 0;

  constructor(workspace: Workspace, keepsSequence: boolean) {
    this.#workspace = workspace;
    this.handle = workspace.kernels.createRowCounter(keepsSequence);
  }

  /** Adds `ids`, which must all be below `typeCount`, to the open row. */
  addIds(ids: Pointer<"u32">, idCount: number, typeCount: number): void {
    this.#workspace.kernels.countIds(this.handle, ids, idCount, typeCount);
    this.#openRowTotal += idCount;
  }

  /** Like `addIds`, but closes the row whenever it has `rowLength` ids. Returns the number of rows that it closed. */
  addIdsInRows(ids: Pointer<"u32">, idCount: number, typeCount: number, rowLength: number): number {
    const rowCount = Math.floor((this.#openRowTotal + idCount) / rowLength);
    if (rowCount === 0) {
      this.addIds(ids, idCount, typeCount);
      return 0;
    }
    this.#flushRows(BATCH_CELLS);
    const firstRowLength = rowLength - this.#openRowTotal;
    this.#workspace.kernels.countIdsInRows(this.handle, ids, idCount, typeCount, firstRowLength, rowLength);
    for (let row = 0; row < rowCount; row++) this.#rowTotals.push(rowLength);
    this.#openRowTotal += idCount - rowCount * rowLength;
    return rowCount;
  }

  /** With `shouldMerge`, the open row is added to the previous row. */
  closeRow(shouldMerge: boolean): void {
    const { kernels } = this.#workspace;
    if (shouldMerge) {
      kernels.reopenCounterRow(this.handle);
      this.#openRowTotal += this.#rowTotals.pop()!;
    } else this.#flushRows(BATCH_CELLS);
    kernels.closeCounterRow(this.handle);
    this.#rowTotals.push(this.#openRowTotal);
    this.#openRowTotal = 0;
  }

  discardRow(): void {
    this.#workspace.kernels.discardCounterRow(this.handle);
    this.#openRowTotal = 0;
  }

  serialize(): SerializedRowCounts {
    this.#flushRows(0);
    const sums = copyOutList(this.#workspace, Float64Array, this.#workspace.kernels.getCounterSums(this.handle));
    return { batches: this.#batches, rowTotals: this.#rowTotals, sums };
  }

  /** Moves the closed rows to a batch if they have at least `minCellCount` cells. They cannot be reopened after that. */
  #flushRows(minCellCount: number): void {
    const workspace = this.#workspace;
    const { kernels } = workspace;
    const cellCount = kernels.getClosedCellCount(this.handle);
    if (cellCount < minCellCount) return;
    const rowEnds = copyOutList(workspace, Uint32Array, kernels.getCounterRowBounds(this.handle)).subarray(1);
    const cells = workspace.copyOutShared(
      Uint32Array,
      kernels.getListItems(kernels.getCounterCells(this.handle)),
      cellCount,
    );
    const overflowCounts = copyOutList(workspace, Uint32Array, kernels.getCounterOverflowCounts(this.handle));
    if (rowEnds.length > 0) this.#batches.push({ rowEnds, cells, overflowCounts });
    kernels.clearClosedCounterRows(this.handle);
  }
}
