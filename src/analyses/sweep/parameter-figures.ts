// Charts of a sweep's mean scores against a parameter, or against the argument of a name such as minkowski:P.
import { group, mean, sort } from "d3";
import { isLowerBetter } from "../../clustering/scores.ts";
import { drawLineChart } from "../../figures/charts/lines.ts";
import { COLORS } from "../../figures/drawing/palette.ts";
import type { Figure } from "../../figures/types.ts";
import { describeTruncation, joinSentences } from "../shared/reports/format.ts";
import { buildScoreAxis, formatMethodTitle, formatScoreName } from "../shared/reports/scores.ts";
import type { SweepResult } from "./types.ts";

/** Fewer arguments than this, as in minkowski:1,2, are compared as separate methods only. */
const MIN_ARGUMENT_COUNT = 3;
/** Positive values whose largest is this many times their smallest get a logarithmic axis. */
const MIN_LOGARITHMIC_RATIO = 30;

/** One method's score at one value of a parameter. `series` names the method without that parameter. */
interface ParameterPoint {
  panel: string | undefined;
  label: string;
  isArgument: boolean;
  eval: string;
  series: string;
  x: number;
  y: number;
}

function listPoints(method: SweepResult["methods"][number]): ParameterPoint[] {
  const score = { panel: method.corpus, eval: method.eval, y: method.mean };
  const parameters = Object.entries(method.parameter ?? {});
  const parameterPoints = parameters.map(([name, x]) => {
    const parameter = Object.fromEntries(parameters.filter(([otherName]) => otherName !== name));
    return { ...score, label: name, isArgument: false, series: formatMethodTitle({ ...method, parameter }), x };
  });
  const argumentPoints = (["measure", "transform"] as const).flatMap((key) => {
    const [, family, argument] = /^([^?]+):([+-]?[\d.]+(?:e[+-]?\d+)?)$/.exec(method[key]) ?? [];
    if (family === undefined) return [];
    const series = formatMethodTitle({ ...method, [key]: family });
    return { ...score, label: `${family} parameter`, isArgument: true, series, x: Number(argument) };
  });
  return [...parameterPoints, ...argumentPoints];
}

/** All of `points` must have the same label and eval. */
function buildFigure(points: ParameterPoint[]): Figure[] {
  const [{ label, isArgument, eval: evalName }] = points;
  const values = sort(new Set(points.map(({ x }) => x)));
  if (values.length < (isArgument ? MIN_ARGUMENT_COUNT : 2)) return [];
  const sign = isLowerBetter(evalName) ? 1 : -1;
  const lines = sort(group(points, ({ series }) => series).values(), (line) => sign * mean(line, ({ y }) => y)!);
  const visiblePoints = lines.slice(0, COLORS.length).flat();
  const isLogarithmic = values[0] > 0 && values.at(-1)! >= MIN_LOGARITHMIC_RATIO * values[0];
  const scores = visiblePoints.map(({ y }) => y);
  return [
    {
      name: `${evalName}-by-${label.replace(/ parameter$/, "")}`.replace(/[^\w-]+/g, "-"),
      title: `${formatScoreName(evalName)} by ${label}`,
      caption: joinSentences(
        "Each point is a method's mean score over all MFW sizes.",
        describeTruncation(COLORS.length, lines.length, "method", "the best"),
      ),
      draw: () => drawLineChart(visiblePoints, { x: { label, isLogarithmic }, y: buildScoreAxis([evalName], scores) }),
    },
  ];
}

/** Returns a figure for each eval and each parameter that has several values in `methods`, with a panel per corpus. */
export function buildParameterFigures(methods: SweepResult["methods"]): Figure[] {
  const pointsByFigure = group(methods.flatMap(listPoints), (point) => `${point.label} ${point.eval}`);
  return [...pointsByFigure.values()].flatMap(buildFigure);
}
