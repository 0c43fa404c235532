// Row operations on selections and sparse frequency matrices.
import { copyBytes } from "#platform";
import type { Handle } from "../../engine/generated/kernels.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import { loadFrequencies, copyOutRows } from "../../features/frequencies.ts";
import type { SelectedBlock, Selection } from "../../features/types.ts";
import { Vectors } from "../../measures/vectors.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray, type SparseRows } from "../../utils/typed-arrays.ts";

/** Returns a selection with the same columns, and these rows of the underlying table. */
export function selectTableRows(selection: Selection, tableRows: Uint32Array): Selection {
  return { ...selection, textCount: tableRows.length, rowIndices: tableRows };
}

/** Returns the rows of `selection` from `startRow` up to `endRow`. */
export function sliceSelection(selection: Selection, startRow: number, endRow: number): Selection {
  const tableRows =
    selection.rowIndices?.subarray(startRow, endRow) ?? new Uint32Array(endRow - startRow).map((_, i) => startRow + i);
  return selectTableRows(selection, tableRows);
}

export function selectBlock(selection: Selection, blockIndex: number): Selection {
  return { ...selection, blocks: [selection.blocks[blockIndex]] };
}

/** Loads these rows of a selection into a workspace, in this order. */
export type RowLoader = (rowIndices: readonly number[]) => Handle<"SparseRows">;

/** Returns an upper bound on the number of cells in these rows of a selection. */
export function countMaxCells({ blocks, rowIndices: tableRows }: Selection, rowIndices: readonly number[]): number {
  let cellCount = 0;
  for (const rowIndex of rowIndices) {
    const tableRow = tableRows?.[rowIndex] ?? rowIndex;
    for (const { rows } of blocks) cellCount += rows.starts[tableRow + 1] - rows.starts[tableRow];
  }
  return cellCount;
}

/**
 * Renumbers each block's selected columns in the order of the table, so that rows can be loaded without sorting.
 * A selection with weights is returned unchanged.
 */
export function renumberInTableOrder(selection: Selection): Selection {
  if (selection.weights) return selection;
  return withWorkspace((workspace): Selection => {
    let nextColumn = 0;
    const blocks = selection.blocks.map((block): SelectedBlock => {
      const columnMap = workspace.copyIn(block.columnMap);
      nextColumn = workspace.kernels.renumberColumnMap(columnMap, block.columnMap.length, nextColumn);
      return { ...block, columnMap: workspace.copyOutShared(Int32Array, columnMap, block.columnMap.length) };
    });
    return { ...selection, blocks, ranks: undefined };
  });
}

/** Returns the mean row of each group of row indices. Only one group is in the workspace at a time. */
export function computeGroupMeans(
  workspace: Workspace,
  selection: Selection,
  groups: number[][],
  columnCount: number,
  loadGroup: (rowIndices: number[], groupIndex: number) => Handle<"SparseRows">,
): Handle<"SparseRows"> {
  const { kernels } = workspace;
  const cellCapacity = sum(groups.map((group) => Math.min(columnCount, countMaxCells(selection, group))));
  const means = kernels.allocateSparseRows(groups.length, columnCount, cellCapacity);
  const denseRow = workspace.allocateZeroed(Float64Array, columnCount);
  for (const [groupIndex, group] of groups.entries()) {
    workspace.withScope(() => {
      const rows = loadGroup(group, groupIndex);
      for (let row = 0; row < group.length; row++) kernels.addSparseRowToDense(rows, row, 1 / group.length, denseRow);
    });
    kernels.appendDenseRow(means, denseRow);
  }
  return means;
}

/** Returns a selection's frequencies or, with `groups` of row indices, the mean row of each group. */
export function computeSparseFrequencies(selection: Selection, groups?: number[][]): SparseRows {
  const columnCount = selection.widths.at(-1)!;
  return withWorkspace((workspace) => {
    if (!groups) return copyOutRows(workspace, loadFrequencies(workspace, selection), selection.textCount, columnCount);
    const loadRows: RowLoader = (rowIndices) => {
      const tableRows = Uint32Array.from(rowIndices, (rowIndex) => selection.rowIndices?.[rowIndex] ?? rowIndex);
      return loadFrequencies(workspace, selectTableRows(selection, tableRows));
    };
    const means = computeGroupMeans(workspace, selection, groups, columnCount, loadRows);
    return copyOutRows(workspace, means, groups.length, columnCount);
  });
}

/** Returns a selection's frequencies as a row-major matrix. */
export function computeDenseFrequencies(selection: Selection): Float64Array {
  return withWorkspace((workspace) => {
    const vectors = Vectors.fromRows(workspace, loadFrequencies(workspace, selection));
    return workspace.copyOutShared(Float64Array, vectors.densifyRows(), vectors.rowCount * vectors.columnCount);
  });
}

export function stackRows(top: SparseRows, bottom: SparseRows): SparseRows {
  const topCellCount = top.columns.length;
  const starts = createSharedArray(Uint32Array, top.starts.length + bottom.starts.length - 1);
  const columns = createSharedArray(Uint32Array, topCellCount + bottom.columns.length);
  const values = createSharedArray(Float64Array, columns.length);
  starts.set(top.starts);
  starts.set(
    bottom.starts.map((start) => topCellCount + start),
    top.starts.length - 1,
  );
  copyBytes(columns.subarray(0, topCellCount), top.columns);
  copyBytes(columns.subarray(topCellCount), bottom.columns);
  copyBytes(values.subarray(0, topCellCount), top.values);
  copyBytes(values.subarray(topCellCount), bottom.values);
  return { width: top.width, starts, columns, values };
}
