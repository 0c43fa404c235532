// Conversions between counts in shared memory and the kernels' `SparseRows`.
import { copyBytes } from "#platform";
import type { Handle, Pointer } from "../engine/generated/kernels.ts";
import { castPointer, offsetPointer } from "../engine/pointers.ts";
import type { Workspace } from "../engine/workspace.ts";
import { type ArrayType, isArrayOfType, type SparseRows } from "../utils/typed-arrays.ts";
import type { Counts, Selection } from "./types.ts";

const WINDOW_CELLS = 2 ** 15;

/** Passes a table's rows to the kernels through a small buffer, so that the whole table is never in the workspace. */
export class RowWindow {
  /** Whether the values are f64 rather than u32. */
  readonly isFloat64: boolean;
  readonly #workspace: Workspace;
  readonly #rows: Counts["rows"];
  readonly #isSequential: boolean;
  readonly #valueType: ArrayType<Uint32Array | Float64Array>;
  readonly #columns: Pointer<"u32">;
  readonly #values: Pointer<"u32" | "f64">;
  /** The range of the table's cells that is in the buffer. */
  #start = 0;
  #end = 0;

  /** With `isSequential`, rows will be requested in order, and each copy includes the following rows. */
  constructor(workspace: Workspace, rows: Counts["rows"], isSequential: boolean) {
    const capacity = Math.min(Math.max(WINDOW_CELLS, rows.width), rows.columns.length);
    this.isFloat64 = isArrayOfType(rows.values, Float64Array);
    this.#workspace = workspace;
    this.#rows = rows;
    this.#isSequential = isSequential;
    this.#valueType = this.isFloat64 ? Float64Array : Uint32Array;
    this.#columns = workspace.allocate(Uint32Array, capacity);
    this.#values = castPointer(workspace.allocate(Float64Array, capacity));
  }

  /** The pointers are valid until the next call. */
  loadRow(row: number): { columns: Pointer<"u32">; values: Pointer<"u32" | "f64">; cellCount: number } {
    const { starts, columns, values } = this.#rows;
    const [start, rowEnd] = [starts[row], starts[row + 1]];
    if (start < this.#start || rowEnd > this.#end) {
      const end = this.#isSequential ? Math.max(rowEnd, Math.min(start + WINDOW_CELLS, columns.length)) : rowEnd;
      copyBytes(this.#workspace.view(Uint32Array, this.#columns, end - start), columns.subarray(start, end));
      copyBytes(this.#workspace.view(this.#valueType, this.#values, end - start), values.subarray(start, end));
      [this.#start, this.#end] = [start, end];
    }
    return {
      columns: offsetPointer(Uint32Array, this.#columns, start - this.#start),
      values: offsetPointer(this.#valueType, this.#values, start - this.#start),
      cellCount: rowEnd - start,
    };
  }
}

/** A selected block, as the kernels read it. */
export interface BlockReader {
  window: RowWindow;
  totals: Counts["totals"];
  columnMap: Pointer<"i32">;
  mapLength: number;
}

export function createBlockReaders(workspace: Workspace, { blocks, rowIndices }: Selection): BlockReader[] {
  return blocks.map(({ rows, totals, columnMap }): BlockReader => ({
    window: new RowWindow(workspace, rows, !rowIndices),
    totals,
    columnMap: workspace.copyIn(columnMap),
    mapLength: columnMap.length,
  }));
}

/** Builds the relative frequencies that `selection` describes. The caller may modify them. */
export function loadFrequencies(workspace: Workspace, selection: Selection): Handle<"SparseRows"> {
  const { kernels } = workspace;
  const { textCount, rowIndices, blocks, ranks, weights } = selection;
  const width = selection.widths.at(-1)!;
  let cellCapacity = 0;
  for (let text = 0; text < textCount; text++) {
    const row = rowIndices ? rowIndices[text] : text;
    const storedCellCount = blocks.reduce((total, { rows }) => total + rows.starts[row + 1] - rows.starts[row], 0);
    cellCapacity += Math.min(width, storedCellCount);
  }

  const frequencies = kernels.allocateSparseRows(textCount, width, cellCapacity);
  workspace.withScope(() => {
    const sorter = kernels.createCellSorter(width);
    const readers = createBlockReaders(workspace, selection);
    for (let text = 0; text < textCount; text++) {
      const row = rowIndices ? rowIndices[text] : text;
      for (const { window, totals, columnMap, mapLength } of readers) {
        const { columns, values, cellCount } = window.loadRow(row);
        const total = totals ? totals[row] : 1;
        kernels.appendFrequencies(
          frequencies,
          columns,
          values,
          window.isFloat64,
          cellCount,
          total,
          columnMap,
          mapLength,
        );
      }
      kernels.finishSparseRow(frequencies, sorter);
    }
    if (weights) kernels.multiplyColumnsByWeights(frequencies, workspace.copyIn(weights));
  });
  if (ranks) kernels.setColumnRanks(frequencies, workspace.copyIn(ranks));
  return frequencies;
}

/** The result is in shared memory. */
export function copyOutRows(
  workspace: Workspace,
  rows: Handle<"SparseRows">,
  rowCount: number,
  width: number,
): SparseRows {
  const { kernels } = workspace;
  const starts = workspace.copyOutShared(Uint32Array, kernels.getSparseRowStarts(rows), rowCount + 1);
  return {
    width,
    starts,
    columns: workspace.copyOutShared(Uint32Array, kernels.getSparseColumns(rows), starts[rowCount]),
    values: workspace.copyOutShared(Float64Array, kernels.getSparseValues(rows), starts[rowCount]),
  };
}
