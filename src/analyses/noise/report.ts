import { group } from "d3";
import { formatRounded } from "../../figures/drawing/text.ts";
import type { Report } from "../../figures/types.ts";
import { buildOutlierFigure } from "../shared/outliers/report.ts";
import { formatOutlierPercent } from "../shared/outliers/view.ts";
import { formatMethodName, formatScoreName } from "../shared/reports/scores.ts";
import type { NoisePoint, NoiseResult } from "./types.ts";

const MAX_DESCRIBED_METHODS = 4;

function describePoint(point: NoisePoint): string {
  return `${formatRounded(point.mean)} with ${formatOutlierPercent(point)} outliers`;
}

/** Describes one method's scores at the smallest and the largest fraction of outliers. */
function describeMethod(points: NoisePoint[]): string {
  const lastPointText = points.length > 1 ? `, and ${describePoint(points.at(-1)!)}` : "";
  return `${formatMethodName(points[0])} scores ${describePoint(points[0])}${lastPointText}`;
}

export default function buildReport(result: NoiseResult): Report {
  const [{ eval: evalName }] = result.points;
  const evalPoints = result.points.filter((point) => point.eval === evalName);
  const pointsByMethod = [...group(evalPoints, formatMethodName).values()].slice(0, MAX_DESCRIBED_METHODS);
  return {
    title: "How much outliers matter",
    summary: [`${formatScoreName(evalName)}: ${pointsByMethod.map(describeMethod).join("; ")}.`],
    sections: [buildOutlierFigure(result)],
  };
}
