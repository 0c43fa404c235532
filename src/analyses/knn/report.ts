import { sort } from "d3";
import { drawBarChart, type RowItem } from "../../figures/charts/rows.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount } from "../../utils/format.ts";
import { formatAccuracy } from "../shared/accuracy.ts";
import { buildConfusionFigure } from "../shared/reports/classification.ts";
import { joinSentences, describeTruncation, filterSentences } from "../shared/reports/format.ts";
import type { KnnResult } from "./types.ts";

const MAX_PLOTTED_WEIGHTS = 30;

export default function buildReport(result: KnnResult): Report {
  const { classes, score: metrics, weights, predictions } = result;
  const items = weights.map((weight, index): RowItem => ({ label: `column ${index + 1}`, value: weight.gr }));
  return {
    title: "Nearest-neighbor classification",
    summary: filterSentences(
      `Classified ${formatCount(predictions.length, "row")} into ${formatCount(classes.length, "class", "classes")}, from ${formatCount(result.trainingRows, "training row")}${result.leaveOneOut ? " by leave-one-out" : ""}.`,
      metrics && `The accuracy is ${formatAccuracy(metrics)}.`,
    ),
    sections: [
      metrics !== undefined && buildConfusionFigure("confusion", "Confusion matrix", metrics, "class"),
      {
        name: "weights",
        title: "The most informative features",
        caption: joinSentences(
          "Each column's gain ratio for the class, in the training rows.",
          describeTruncation(MAX_PLOTTED_WEIGHTS, items.length, "column", "the best"),
        ),
        draw: () =>
          drawBarChart(sort(items, ({ value }) => -value).slice(0, MAX_PLOTTED_WEIGHTS), {
            x: { label: "Gain ratio" },
          }),
      },
    ],
  };
}
