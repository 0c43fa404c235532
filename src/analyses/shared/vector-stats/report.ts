import type { TextInfo } from "../../../corpus/types.ts";
import { drawHistogram } from "../../../figures/charts/histogram.ts";
import { drawScatterPlot } from "../../../figures/charts/scatter.ts";
import type { FigureOptions } from "../../../figures/options.ts";
import type { Figure } from "../../../figures/types.ts";
import { describeColors, createTextLeaves, formatLegendTitle } from "../reports/texts.ts";
import { joinSentences } from "../reports/format.ts";
import type { ValueDistribution, VectorLength } from "./stats.ts";

export function buildLengthsFigure(lengths: VectorLength[], texts: TextInfo[], options: FigureOptions): Figure {
  const leaves = createTextLeaves(texts, options);
  return {
    name: "lengths",
    title: "Vector lengths",
    caption: joinSentences(
      "Each text by the lengths of the positive and the negative part of its vector. Texts toward the top right are far from the corpus mean.",
      describeColors(leaves, options),
    ),
    draw: () =>
      drawScatterPlot(
        lengths.map(({ positive, negative }, index) => ({ ...leaves[index], x: positive, y: negative })),
        {
          x: { label: "Length of the positive part" },
          y: { label: "Length of the negative part" },
          legendTitle: formatLegendTitle(options),
        },
      ),
  };
}

export function buildDistributionsFigure(distributions: ValueDistribution[]): Figure {
  return {
    name: "distributions",
    title: "The values under each transform",
    caption:
      "The distribution of the values of all texts and words. The outermost bins also include all values beyond them.",
    draw: () =>
      drawHistogram(
        distributions.flatMap(({ transform, from, step, shares }) =>
          shares.map((fraction, bin) => ({
            panel: transform === "none" ? "z-scores" : transform,
            series: "",
            from: from + bin * step,
            to: from + (bin + 1) * step,
            fraction,
          })),
        ),
        { x: { label: "Value" }, itemNoun: "values" },
      ),
  };
}
