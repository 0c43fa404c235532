import { formatRounded } from "../../figures/drawing/text.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatPercent } from "../../utils/format.ts";
import { buildLearningCurveFigure } from "../shared/learning-curves/report.ts";
import { formatShortScoreName } from "../shared/reports/scores.ts";
import { filterSentences } from "../shared/reports/format.ts";
import type { CurvePoint, CurveResult } from "./types.ts";

function describeEndpoints(points: CurvePoint[], unit: string, formatScore: (score: number) => string): string {
  const endpoints = new Set([points[0], points.at(-1)!]);
  return [...endpoints].map(({ mean, length }) => `${formatScore(mean)} at ${formatCount(length, unit)}`).join(" and ");
}

export default function buildReport(result: CurveResult): Report {
  const { points, unit } = result;
  const [{ eval: evalName }] = points;
  const clusteringPoints = points.filter((point) => point.curve === "clustering" && point.eval === evalName);
  const classificationPoints = points.filter(({ curve }) => curve === "classification");
  const firstAccuratePoint = classificationPoints.find(({ mean }) => mean >= 0.9);
  return {
    title: "How much text is needed",
    summary: filterSentences(
      classificationPoints.length > 0 &&
        `The accuracy of attributing a fragment is ${describeEndpoints(classificationPoints, unit, formatPercent)}.`,
      firstAccuratePoint && `It first reaches 90% at ${formatCount(firstAccuratePoint.length, unit)}.`,
      clusteringPoints.length > 0 &&
        `With every text shortened, clustering scores ${describeEndpoints(clusteringPoints, unit, formatRounded)}, by ${formatShortScoreName(evalName)}.`,
    ),
    sections: [buildLearningCurveFigure(result)],
  };
}
