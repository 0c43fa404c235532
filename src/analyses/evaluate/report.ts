import { drawDotChart, type RowItem } from "../../figures/charts/rows.ts";
import { formatRounded } from "../../figures/drawing/text.ts";
import type { Figure, Report } from "../../figures/types.ts";
import { formatPercent } from "../../utils/format.ts";
import { formatAccuracy } from "../shared/accuracy.ts";
import { buildAuthorScoreTable, buildConfusionFigure } from "../shared/reports/classification.ts";
import { describeTruncation, joinSentences } from "../shared/reports/format.ts";
import { buildGridFigures } from "./grid-figures.ts";
import type { EvaluateResult } from "./types.ts";
import { createNameFormatter, describeNestedEstimate, describeVerdicts, sortByRank } from "./view.ts";

const MAX_CHART_ROWS = 30;

export default function buildReport({ scheme, chance, evaluations, nested }: EvaluateResult): Report {
  const formatName = createNameFormatter(evaluations);
  const topEvaluations = sortByRank(evaluations).slice(0, MAX_CHART_ROWS);
  const [bestEvaluation] = topEvaluations;
  const bestName = formatName(bestEvaluation);
  const items = topEvaluations.map((evaluation): RowItem => ({
    label: formatName(evaluation),
    value: evaluation.accuracy,
    low: evaluation.interval[0],
    high: evaluation.interval[1],
  }));
  const accuracyFigure: Figure = {
    name: "accuracy",
    title: "Accuracy",
    caption: joinSentences(
      `The fraction of texts attributed to their true author (${scheme}), with its 95% interval.`,
      describeTruncation(MAX_CHART_ROWS, evaluations.length, "setting", "the most accurate"),
    ),
    draw: () =>
      drawDotChart(items, {
        x: { label: "Accuracy", domain: [0, 1], isPercent: true },
        intervalLabel: "95% interval",
        thresholds: [{ value: chance, label: "majority class" }],
      }),
  };
  const confusionFigure = buildConfusionFigure("confusion", `Confusion matrix: ${bestName}`, bestEvaluation);
  return {
    title: "Classifier evaluation",
    summary: [
      `${evaluations.length > 1 ? "The best classifier" : "The classifier"}, ${bestName}, has an accuracy of ${formatAccuracy(bestEvaluation)}, with a macro-F1 of ${formatRounded(bestEvaluation.macroF1)}.`,
      `The scheme is ${scheme}. Always predicting the majority class would score ${formatPercent(chance)}.`,
      ...(bestEvaluation.verdict ? [describeVerdicts(evaluations)] : []),
      ...(nested ? [describeNestedEstimate(nested, evaluations.length)] : []),
    ],
    sections: [
      ...buildGridFigures(evaluations),
      ...(evaluations.length > 1 ? [accuracyFigure, confusionFigure] : [confusionFigure, accuracyFigure]),
      buildAuthorScoreTable("authors", `Scores by author: ${bestName}`, bestEvaluation),
    ],
  };
}
