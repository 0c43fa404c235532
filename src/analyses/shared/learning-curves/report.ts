import { drawLineChart } from "../../../figures/charts/lines.ts";
import type { Figure } from "../../../figures/types.ts";
import { formatCount } from "../../../utils/format.ts";
import { buildScoreAxis, formatShortScoreName } from "../reports/scores.ts";
import type { CurvePoint, CurveResult } from "./types.ts";

function formatCurveName(point: CurvePoint): string {
  if (point.curve === "clustering") return formatShortScoreName(point.eval);
  return point.curve === "classification" ? "Accuracy" : "Two fragments agree";
}

export function buildLearningCurveFigure({ measure, mfw, unit, sample, repeats, points }: CurveResult): Figure {
  const evals = points.map((point) => point.eval);
  const minScores = points.map(({ low }) => low);
  return {
    name: "curves",
    title: "Learning curves",
    caption: `Scores by fragment length (${measure}, ${formatCount(mfw, "feature")}, sampled by ${sample}). Lines are means of ${formatCount(repeats, "repeat")}; bands run from the minimum to the maximum.`,
    draw: () =>
      drawLineChart(
        points.map((point) => ({
          panel:
            point.curve === "clustering" ? "Clustering: every text shortened" : "Classification: one text shortened",
          series: formatCurveName(point),
          x: point.length,
          y: point.mean,
          low: point.low,
          high: point.high,
        })),
        {
          x: { label: `Length in ${unit}s`, isLogarithmic: true },
          y: buildScoreAxis(evals, minScores, "Score"),
          bandLabel: "minimum to maximum",
        },
      ),
  };
}
