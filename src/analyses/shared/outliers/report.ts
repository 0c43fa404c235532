import { drawLineChart } from "../../../figures/charts/lines.ts";
import type { Figure } from "../../../figures/types.ts";
import { formatCount } from "../../../utils/format.ts";
import { buildScoreAxis, formatMethodTitle, formatShortScoreName } from "../reports/scores.ts";
import type { NoiseResult } from "./types.ts";

export function buildOutlierFigure({ size, repeats, points }: NoiseResult): Figure {
  const evals = [...new Set(points.map((point) => point.eval))];
  const minScores = points.map(({ low }) => low);
  return {
    name: "noise",
    title: "Scores under simulated outliers",
    caption: `A fraction of the z-scores was replaced by values with a random sign and a magnitude from ${size[0]} to ${size[1]}. Lines are means of ${formatCount(repeats, "repeat")}, and bands run from the minimum to the maximum.`,
    draw: () =>
      drawLineChart(
        points.map((point) => ({
          panel: evals.length > 1 ? formatShortScoreName(point.eval) : "",
          series: formatMethodTitle(point),
          x: point.share,
          y: point.mean,
          low: point.low,
          high: point.high,
        })),
        {
          x: { label: "z-scores replaced", isPercent: true },
          y: buildScoreAxis(evals, minScores),
          bandLabel: "minimum to maximum",
        },
      ),
  };
}
