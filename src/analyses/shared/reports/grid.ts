// Figures of a grid of classifiers.
import { drawHeatMap, MAX_HEAT_MAP_SIZE } from "../../../figures/charts/heat-map.ts";
import type { Leaf } from "../../../figures/charts/leaves.ts";
import type { Axis } from "../../../figures/drawing/axes.ts";
import type { Chart } from "../../../figures/types.ts";
import { formatInteger } from "../../../utils/format.ts";
import { sampleEvenly } from "../../../utils/lists.ts";
import { MFW_AXIS } from "./scores.ts";

export const ACCURACY_AXIS: Axis = { label: "Accuracy", isPercent: true };

interface FractionCell {
  /** Cells with the same key share a row. */
  rowKey: string;
  row: Leaf;
  mfw: number;
  /** From 0 to 1. */
  value: number;
}

/** Draws a column per MFW size, and the first MAX_HEAT_MAP_SIZE rows in order of first appearance. */
export function drawFractionsBySize(cells: FractionCell[], label: string, domain?: [number, number]): Chart {
  const rows = [...new Map(cells.map(({ rowKey, row }) => [rowKey, row]))].slice(0, MAX_HEAT_MAP_SIZE);
  const allSizes = [...new Set(cells.map(({ mfw }) => mfw))].sort((a, b) => a - b);
  const sizes = sampleEvenly(allSizes, MAX_HEAT_MAP_SIZE);
  const values = new Map(cells.map(({ rowKey, mfw, value }) => [`${mfw} ${rowKey}`, value]));
  const getValue = (row: number, column: number): number | null =>
    values.get(`${sizes[column]} ${rows[row][0]}`) ?? null;
  return drawHeatMap({
    rows: { items: rows.map(([, row]) => row) },
    columns: { items: sizes.map((size) => ({ label: formatInteger(size) })), name: MFW_AXIS.label },
    getValue,
    getText: (row, column) => getValue(row, column)!.toFixed(2),
    label,
    ...(domain && { domain }),
  });
}
