// Puts the columns of an imported table of relative frequencies in rank order. A table of counts is ranked on selection.
import { packRows } from "../../corpus/tables/packing.ts";
import type { Pointer } from "../../engine/generated/kernels.ts";
import { castPointer } from "../../engine/pointers.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import { isArrayOfType } from "../../utils/typed-arrays.ts";
import { sumColumns } from "../column-order.ts";
import { RowWindow } from "../frequencies.ts";
import { copyInStrings, createStringDecoder, createStringTable } from "../string-table.ts";
import type { Block } from "../types.ts";

/** Columns are in frequency order if, for every k, the first k have this fraction of the sum of the top k. */
const MIN_PREFIX_RATIO = 0.75;

/**
 * Returns each column's count in all texts together, so that a table is ranked exactly as its texts are. Returns
 * `undefined` if a row is not proportional to integers.
 */
function recoverColumnCounts(workspace: Workspace, { rows }: Block): Pointer<"f64"> | undefined {
  if (!isArrayOfType(rows.values, Float64Array)) return undefined;
  const sums = workspace.allocateZeroed(Float64Array, rows.width);
  const window = new RowWindow(workspace, rows, true);
  for (let row = 0; row + 1 < rows.starts.length; row++) {
    const { columns, values, cellCount } = window.loadRow(row);
    const scale = workspace.kernels.findCountScale(castPointer(values), cellCount);
    if (scale === 0 && cellCount > 0) return undefined;
    workspace.kernels.accumulateScaledCounts(columns, castPointer(values), cellCount, scale, sums);
  }
  return sums;
}

function rankAllColumns(block: Block): { columns: Uint32Array; scores: Float64Array } {
  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const { width } = block.rows;
    const scores = recoverColumnCounts(workspace, block) ?? sumColumns(workspace, block).sums;
    const decoder = kernels.createFeatureNameDecoder(copyInStrings(workspace, block.featureNames), null, false);
    const columns = workspace.allocate(Uint32Array, width);
    kernels.rankFeatures(scores, width, width, decoder, columns);
    return {
      columns: workspace.copyOut(Uint32Array, columns, width),
      scores: workspace.copyOut(Float64Array, scores, width),
    };
  });
}

function isInFrequencyOrder(scores: Float64Array, rankedColumns: Uint32Array): boolean {
  let [prefixSum, topSum] = [0, 0];
  return rankedColumns.every(
    (column, rank) => (prefixSum += scores[rank]) >= MIN_PREFIX_RATIO * (topSum += scores[column]),
  );
}

/** Returns the block with its column `columns[i]` as column i. */
function permuteColumns(block: Block, columns: Uint32Array): Block {
  const { width, starts } = block.rows;
  const columnMap = new Int32Array(width);
  columns.forEach((column, rank) => (columnMap[column] = rank));
  const { rows } = withWorkspace((workspace) => {
    const window = new RowWindow(workspace, block.rows, true);
    const [mapPointer, denseRow] = [workspace.copyIn(columnMap), workspace.allocate(Float64Array, width)];
    const permuteRow = (row: number): Float64Array => {
      const cells = window.loadRow(row);
      const view = workspace.view(Float64Array, denseRow, width).fill(0);
      workspace.kernels.scatterCountsToDenseRow(
        cells.columns,
        cells.values,
        window.isFloat64,
        cells.cellCount,
        mapPointer,
        width,
        denseRow,
        true,
      );
      return view;
    };
    return packRows({ length: starts.length - 1, at: permuteRow }, width);
  });
  const decodeName = createStringDecoder(block.featureNames);
  return { ...block, rows, featureNames: createStringTable(Array.from(columns, decodeName)) };
}

/**
 * Returns `block` with its columns in rank order. With `isPreranked`, an approximate frequency order is kept: its
 * writer ranked on counts that the table may no longer show, and broke ties in its own way.
 */
export function sortColumnsByFrequency(block: Block, isPreranked: boolean): Block {
  const { columns, scores } = rankAllColumns(block);
  const keepsOrder = isPreranked
    ? isInFrequencyOrder(scores, columns)
    : columns.every((column, rank) => column === rank);
  return keepsOrder ? block : permuteColumns(block, columns);
}
