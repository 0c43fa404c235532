import type { Workspace } from "../../engine/workspace.ts";
import { createBlockReaders } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { countMaxCells, type RowLoader } from "../shared/rows.ts";

/**
 * Returns a loader of the square roots of a selection's frequencies, which is set up once for many small loads.
 * The selected columns must lie from `startColumn` up to `endColumn`, and are renumbered from 0.
 */
export function createRootLoader(
  workspace: Workspace,
  selection: Selection,
  startColumn: number,
  endColumn: number,
): RowLoader {
  const { kernels } = workspace;
  const columnCount = endColumn - startColumn;
  const sorter = kernels.createCellSorter(columnCount);
  const sources = createBlockReaders(workspace, selection);
  // A collocation's t-score may be negative, so its root keeps the sign.
  const rootWeights =
    selection.weights &&
    workspace.copyIn(
      selection.weights.subarray(startColumn, endColumn).map((t) => Math.sign(t) * Math.sqrt(Math.abs(t))),
    );
  return (rowIndices) => {
    const rows = kernels.allocateSparseRows(rowIndices.length, columnCount, countMaxCells(selection, rowIndices));
    for (const rowIndex of rowIndices) {
      const tableRow = selection.rowIndices?.[rowIndex] ?? rowIndex;
      for (const source of sources) {
        const cells = source.window.loadRow(tableRow);
        kernels.appendRootFrequencies(
          rows,
          cells.columns,
          cells.values,
          source.window.isFloat64,
          cells.cellCount,
          source.totals?.[tableRow] ?? 1,
          source.columnMap,
          source.mapLength,
          startColumn,
        );
      }
      kernels.finishSparseRow(rows, sorter);
    }
    if (rootWeights !== undefined) kernels.multiplyColumnsByWeights(rows, rootWeights);
    return rows;
  };
}
