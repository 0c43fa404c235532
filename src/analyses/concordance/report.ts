import { ascending, group, sort } from "d3";
import { drawDispersionPlot } from "../../figures/charts/dispersion.ts";
import type { Leaf } from "../../figures/charts/leaves.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Figure, Report } from "../../figures/types.ts";
import { formatFeatureLabel, joinSentences, quoteFeature } from "../shared/reports/format.ts";
import { createTextLeaves, describeColors, formatLegendTitle } from "../shared/reports/texts.ts";
import type { ConcordanceResult, QueryResult } from "./types.ts";
import { buildCountTable, describeQuery } from "./view.ts";

/** As many rows as fit on a page. */
const MAX_TEXT_COUNT = 100;

function buildDispersionFigure(
  { unit, texts }: ConcordanceResult,
  { query, feature, counts, occurrences }: QueryResult,
  leaves: Leaf[],
  options: FigureOptions,
): Omit<Figure, "name"> {
  const visibleTexts = sort(
    texts.keys(),
    (text) => !leaves[text].isHighlighted,
    (text) => -counts[text],
  )
    .slice(0, MAX_TEXT_COUNT)
    .sort(ascending);
  const label = quoteFeature(unit === "word" ? feature || query : formatFeatureLabel(feature));
  return {
    title: `Dispersion of ${label}`,
    caption: joinSentences(
      "Each row is a text from its start to its end, with a line at each occurrence and their number on the right.",
      describeColors(leaves, options),
      texts.length > MAX_TEXT_COUNT && `Only the ${MAX_TEXT_COUNT} texts with the most occurrences are shown.`,
    ),
    draw() {
      const occurrencesByText = group(occurrences, ({ text }) => text);
      const rows = visibleTexts.map((text) => ({
        ...leaves[text],
        fractions: (occurrencesByText.get(text) ?? []).map(({ position }) => (position - 0.5) / texts[text].length),
      }));
      const axisLabel = `Position of ${label} in the text`;
      return drawDispersionPlot(rows, { axisLabel, legendTitle: formatLegendTitle(options) });
    },
  };
}

export default function buildReport(result: ConcordanceResult, options: FigureOptions): Report {
  const leaves = createTextLeaves(result.texts, options);
  return {
    title: "Concordance",
    summary: result.queries.map(describeQuery),
    sections: [
      ...result.queries.map((query, index) => ({
        name: index === 0 ? "dispersion" : `dispersion-${index + 1}`,
        ...buildDispersionFigure(result, query, leaves, options),
      })),
      {
        name: "counts",
        title: "Occurrences by text",
        caption: `Lengths and rates are in ${result.unit}s.`,
        table: buildCountTable(result),
      },
    ],
  };
}
