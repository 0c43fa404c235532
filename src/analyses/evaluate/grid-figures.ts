// Accuracy against the MFW size, for a grid with several sizes.
import { MAX_HEAT_MAP_SIZE } from "../../figures/charts/heat-map.ts";
import { drawLineChart } from "../../figures/charts/lines.ts";
import type { Figure } from "../../figures/types.ts";
import { formatCount } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { groupIntoCurves } from "../shared/grid/classifier-view.ts";
import { describeTruncation, joinSentences } from "../shared/reports/format.ts";
import { ACCURACY_AXIS, drawFractionsBySize } from "../shared/reports/grid.ts";
import { MFW_AXIS } from "../shared/reports/scores.ts";
import type { Evaluation } from "./types.ts";

const MAX_CURVE_COUNT = 8;
/** With more curves, their bands would hide each other. */
const MAX_CURVES_WITH_BANDS = 3;

export function buildGridFigures(evaluations: Evaluation[]): Figure[] {
  if (evaluations.length === 1) return [];
  const sumAccuracies = (indices: number[]): number => sum(indices.map((index) => evaluations[index].accuracy));
  const curves = [...groupIntoCurves(evaluations.map(({ settings }) => settings!))].sort(
    ([, a], [, b]) => sumAccuracies(b) - sumAccuracies(a),
  );
  if (curves.length === evaluations.length) return [];
  const listPoints = (count: number): (Evaluation & { name: string; mfw: number })[] =>
    curves
      .slice(0, count)
      .flatMap(([name, indices]) =>
        indices.map((index) => ({ name, mfw: evaluations[index].settings!.mfw as number, ...evaluations[index] })),
      );
  const hasBands = curves.length <= MAX_CURVES_WITH_BANDS;
  const describeSelection = (count: number): string | false =>
    describeTruncation(count, curves.length, "method", "the most accurate");
  // An image file has no caption to say that methods are omitted.
  const legendTitle =
    curves.length > MAX_CURVE_COUNT
      ? `The ${MAX_CURVE_COUNT} most accurate of ${formatCount(curves.length, "method")}`
      : undefined;
  return [
    {
      name: "curves",
      title: "Accuracy by the number of features",
      caption: joinSentences(
        "A line for each method, at each number of most frequent features.",
        describeSelection(MAX_CURVE_COUNT),
      ),
      draw: () =>
        drawLineChart(
          listPoints(MAX_CURVE_COUNT).map(({ name, mfw, accuracy, interval: [low, high] }) => ({
            series: name,
            x: mfw,
            y: accuracy,
            ...(hasBands && { low, high }),
          })),
          { x: MFW_AXIS, y: ACCURACY_AXIS, ...(hasBands && { bandLabel: "95% interval" }), legendTitle },
        ),
    },
    {
      name: "heat-map",
      title: "Accuracy of every setting",
      caption: joinSentences(
        "A row for each method, by descending mean accuracy.",
        describeSelection(MAX_HEAT_MAP_SIZE),
      ),
      draw: () =>
        drawFractionsBySize(
          listPoints(MAX_HEAT_MAP_SIZE).map(({ name, mfw, accuracy }) => ({
            rowKey: name,
            row: { label: name },
            mfw,
            value: accuracy,
          })),
          ACCURACY_AXIS.label,
        ),
    },
  ];
}
