import { extent } from "d3";
import { buildDataTable } from "../../figures/charts/data.ts";
import { drawHistogram, BinCounter } from "../../figures/charts/histogram.ts";
import { drawBarChart, MAX_CHART_ROWS } from "../../figures/charts/rows.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { createTextLeaves, formatLegendTitle } from "../shared/reports/texts.ts";
import { filterSentences } from "../shared/reports/format.ts";
import type { InspectResult } from "./types.ts";

export default function buildReport({ texts, warnings }: InspectResult, options: FigureOptions): Report {
  const items = createTextLeaves(texts, options)
    .map((item, index) => ({ ...item, key: index, value: texts[index].words! }))
    .filter(({ value }) => value !== null);
  const [minLength = 0, maxLength = 0] = extent(items, ({ value }) => value);
  const x = { label: "Length in words" };
  return {
    title: "The corpus",
    summary: filterSentences(
      `The corpus has ${formatCount(texts.length, "text")}${items.length > 0 ? `, of ${formatInteger(minLength)} to ${formatCount(maxLength, "word")}` : ""}.`,
      warnings.length > 0
        ? `See ${formatCount(warnings.length, "warning")} below before you analyze it.`
        : "No problems were found.",
    ),
    sections: [
      warnings.length > 0 && {
        name: "warnings",
        title: "Warnings",
        caption: "Problems that could invalidate a study.",
        table: buildDataTable(warnings, [
          ["kind", ({ kind }) => kind],
          ["warning", ({ message }) => message],
        ]),
      },
      items.length > 0 && {
        name: "lengths",
        title: "Lengths of the texts",
        caption: "Frequencies have more sampling error in short texts, which are therefore farther from all others.",
        draw: () =>
          items.length <= MAX_CHART_ROWS
            ? drawBarChart(items, { x, legendTitle: formatLegendTitle(options) })
            : drawHistogram(new BinCounter(minLength, maxLength).addAll(items.map(({ value }) => value)).getBins(""), {
                x,
                itemNoun: "texts",
              }),
      },
    ],
  };
}
