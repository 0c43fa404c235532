import { drawBarChart, MAX_CHART_ROWS } from "../../figures/charts/rows.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatList } from "../../utils/format.ts";
import { quoteFeature, joinSentences, describeTruncation } from "../shared/reports/format.ts";
import type { CollocationsResult } from "./types.ts";

const MAX_SHOWN_COLLOCATIONS = 40;

export default function buildReport({ statistic, collocations, authors }: CollocationsResult): Report {
  const hasResults = collocations.length > 0;
  const statisticName = statistic === "pmi" ? "PMI" : statistic;
  const topList = formatList(collocations.slice(0, 3).map(({ words }) => quoteFeature(words)));
  return {
    title: "Collocations",
    summary: [
      hasResults
        ? `Ranked by ${statisticName}, the list begins with ${topList}.`
        : "No collocation passes the filters.",
    ],
    sections: [
      hasResults && {
        name: "collocations",
        title: "The strongest collocations",
        caption: joinSentences(
          "Words that occur together more often than chance.",
          describeTruncation(MAX_SHOWN_COLLOCATIONS, collocations.length, "collocation"),
        ),
        draw: () =>
          drawBarChart(
            collocations
              .slice(0, MAX_SHOWN_COLLOCATIONS)
              .map(({ words, score, count }) => ({ label: words, value: score, note: formatCount(count, "time") })),
            { x: { label: `Score (${statisticName})` } },
          ),
      },
      hasResults &&
        authors.length > 0 && {
          name: "authors",
          title: "Collocations by author",
          caption: joinSentences(
            `How many of the ${formatCount(collocations.length, "collocation")} each author uses at least once.`,
            describeTruncation(MAX_CHART_ROWS, authors.length, "author"),
          ),
          draw: () =>
            drawBarChart(
              authors.slice(0, MAX_CHART_ROWS).map(({ author, used }) => ({ label: author, value: used })),
              { x: { label: "Collocations used", isInteger: true } },
            ),
        },
    ],
  };
}
