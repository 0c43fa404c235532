import { ascending, range, sort, sum } from "d3";
import type { Chart } from "../types.ts";
import { drawHeatMap } from "./heat-map.ts";

export const MAX_CONFUSION_CLASSES = 50;

/**
 * Draws `counts[true class][predicted class]`, shaded by the fraction of the row's total. With more than
 * MAX_CONFUSION_CLASSES classes, it shows those that are involved in the most errors.
 */
export function drawConfusionMatrix(
  classes: readonly string[],
  counts: readonly ArrayLike<number>[],
  classNoun = "author",
): Chart {
  const rowTotals = counts.map((row) => sum(Array.from(row)));
  const errorCounts = classes.map(
    (_, classIndex) =>
      rowTotals[classIndex] + sum(counts, (row) => row[classIndex]) - 2 * counts[classIndex][classIndex],
  );
  const visibleClasses = sort(range(classes.length), (index) => -errorCounts[index])
    .slice(0, MAX_CONFUSION_CLASSES)
    .sort(ascending);
  const items = visibleClasses.map((index) => ({ label: classes[index] }));
  const getCount = (row: number, column: number): number => counts[visibleClasses[row]][visibleClasses[column]];
  const heatMap = drawHeatMap({
    rows: { items, name: `True ${classNoun}` },
    columns: { items, name: `Predicted ${classNoun}` },
    getValue: (row, column) =>
      getCount(row, column) > 0 ? getCount(row, column) / rowTotals[visibleClasses[row]] : null,
    getText: (row, column) => String(getCount(row, column)),
    label: `Share of the true ${classNoun}`,
    domain: [0, 1],
    scheme: "blues",
    hasSquareCells: true,
  });
  const rows = classes.map((name, row) => [name, ...Array.from(counts[row])]);
  return { ...heatMap, data: { header: [classNoun, ...classes], rows } };
}
