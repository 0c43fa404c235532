import type { Job } from "../../engine/job.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import { createBlockReaders } from "../../features/frequencies.ts";
import type { SelectionSettings } from "../../features/options.ts";
import { getFeatureNames, selectColumns } from "../../features/select.ts";
import type { FrequencyTable, Selection } from "../../features/types.ts";
import { formatInteger } from "../../utils/format.ts";
import { type ArrayType, isArrayOfType, splitRows } from "../../utils/typed-arrays.ts";
import type { CountResult } from "./types.ts";

const BATCH_CELLS = 2 ** 16;

function buildDenseCounts(selection: Selection, job: Job): CountResult["counts"] {
  const { textCount, blocks } = selection;
  const [width] = selection.widths;
  const isFloat64 = !blocks.every(({ rows }) => isArrayOfType(rows.values, Uint32Array));
  const arrayType: ArrayType<Uint32Array | Float64Array> = isFloat64 ? Float64Array : Uint32Array;
  const byteCount = textCount * width * arrayType.BYTES_PER_ELEMENT;
  job.assertMemoryAvailable(
    byteCount,
    `A table of ${formatInteger(textCount)} texts by ${formatInteger(width)} features`,
    "Use a smaller `mfw`, or save an index (a .burrows file) instead.",
  );

  const matrix = new arrayType(new ArrayBuffer(byteCount));
  withWorkspace((workspace) => {
    const readers = createBlockReaders(workspace, selection);
    const rowsPerBatch = Math.ceil(BATCH_CELLS / width);
    for (let firstRow = 0; firstRow < textCount; firstRow += rowsPerBatch) {
      const rowCount = Math.min(rowsPerBatch, textCount - firstRow);
      workspace.withScope(() => {
        const batch = workspace.allocateZeroed(arrayType, rowCount * width);
        for (let index = 0; index < rowCount; index++) {
          const denseRow = offsetPointer(arrayType, batch, index * width);
          for (const { window, columnMap, mapLength } of readers) {
            const { columns, values, cellCount } = window.loadRow(firstRow + index);
            workspace.kernels.scatterCountsToDenseRow(
              columns,
              values,
              window.isFloat64,
              cellCount,
              columnMap,
              mapLength,
              denseRow,
              isFloat64,
            );
          }
        }
        matrix.set(workspace.view(arrayType, batch, rowCount * width), firstRow * width);
      });
    }
  });
  return splitRows(matrix, textCount, width);
}

export function buildCountResult(
  table: FrequencyTable,
  settings: SelectionSettings & { mfw: number },
  job: Job,
): CountResult {
  const selection = selectColumns(table, settings, [settings.mfw], job);
  const { totals } = table.blocks[0];
  const hasBlockTotals = table.blocks.length > 1 || totals === null;
  const denominators = table.tokenCounts && (hasBlockTotals ? table.tokenCounts : totals);
  const getBlockTotals = (row: number): Record<string, number> =>
    Object.fromEntries(table.blocks.map((block) => [block.spec.name, block.totals?.[row] ?? 1]));
  return {
    texts: table.texts.map(({ name, author, ...labels }, row) => ({
      name,
      author,
      tokens: denominators?.[row] ?? null,
      ...(hasBlockTotals && { totals: getBlockTotals(row) }),
      ...labels,
    })),
    features: getFeatureNames(table, selection),
    counts: buildDenseCounts(selection, job),
    ...(!denominators && { unit: totals?.[0] === 100 ? "percent" : "shares" }),
  };
}
