// Appends the texts of a test corpus to a training table, so that both are rows of one table, as in cross-validation.
import type { Counts, FrequencyTable, SelectedBlock, Selection } from "../features/types.ts";
import { concatShared } from "../features/shared-arrays.ts";
import { createSharedArray } from "../utils/typed-arrays.ts";
import { computeSparseFrequencies, renumberInTableOrder, stackRows } from "./shared/rows.ts";

/** Returns a selection of each column that any of `selections` has, in the order of their table. */
export function unionSelections(selections: readonly Selection[]): Selection {
  let width = 0;
  const blocks = selections[0].blocks.map((block, blockIndex): SelectedBlock => {
    const columnMaps = selections.map((selection) => selection.blocks[blockIndex].columnMap);
    const columnMap = new Int32Array(Math.max(...columnMaps.map(({ length }) => length))).fill(-1);
    for (const sourceMap of columnMaps)
      for (const [column, target] of sourceMap.entries())
        if (target >= 0 && columnMap[column] < 0) columnMap[column] = width++;
    return { ...block, columnMap };
  });
  return renumberInTableOrder({ textCount: selections[0].textCount, widths: [width], blocks });
}

/** Counts without totals are already frequencies. */
function listTotals({ rows, totals }: Counts): Float64Array {
  return totals ?? new Float64Array(rows.starts.length - 1).fill(1);
}

/**
 * `selection` maps the columns of `table`, and `testSelection` those of `testTable`, to the same columns. The test rows
 * are empty in all others.
 */
export function appendTestRows(
  table: FrequencyTable,
  selection: Selection,
  testTable: FrequencyTable,
  testSelection: Selection,
): FrequencyTable {
  const sourceColumns = new Int32Array(selection.widths[0]);
  for (const { columnMap } of selection.blocks)
    for (const [column, target] of columnMap.entries()) if (target >= 0) sourceColumns[target] = column;
  const blocks = table.blocks.map((block, blockIndex) => {
    const testBlock = testSelection.blocks[blockIndex];
    const columnMap = testBlock.columnMap.map((target) => sourceColumns[target] ?? -1);
    const testCounts = computeSparseFrequencies({
      textCount: testSelection.textCount,
      widths: [block.rows.width],
      blocks: [{ rows: testBlock.rows, totals: null, columnMap }],
    });
    const values = createSharedArray(Float64Array, block.rows.values.length);
    values.set(block.rows.values);
    const totals = concatShared(Float64Array, listTotals(block), listTotals(testBlock));
    return { ...block, rows: stackRows({ ...block.rows, values }, testCounts), totals };
  });
  return { ...table, texts: [...table.texts, ...testTable.texts], blocks };
}
