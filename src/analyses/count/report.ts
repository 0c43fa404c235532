import { mean, quantileSorted, sort, sum } from "d3";
import { drawDotChart } from "../../figures/charts/rows.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatList } from "../../utils/format.ts";
import { quoteFeature, formatFeatureLabel, joinSentences, describeTruncation } from "../shared/reports/format.ts";
import type { CountResult } from "./types.ts";

const MAX_SHOWN_FEATURES = 40;

export default function buildReport({ texts, features, counts }: CountResult): Report {
  const hasRawCounts = texts.every(({ tokens }) => tokens !== null);
  const tokenCount = sum(texts, ({ tokens }) => tokens);
  const tokenPhrase = hasRawCounts ? ` with ${formatCount(tokenCount, "token")}` : "";
  const items = features.slice(0, MAX_SHOWN_FEATURES).map((feature, column) => {
    const values = sort(
      counts.map((row, index) => (hasRawCounts ? (100 * row[column]) / texts[index].tokens! : row[column])),
    );
    return {
      label: formatFeatureLabel(feature),
      value: mean(values)!,
      low: quantileSorted(values, 0.1),
      high: quantileSorted(values, 0.9),
    };
  });
  return {
    title: "Frequencies",
    summary: [
      `The table has ${formatCount(texts.length, "text")}${tokenPhrase}. The first of ${formatCount(features.length, "feature")} are ${formatList(features.slice(0, 5).map(quoteFeature))}.`,
    ],
    sections: [
      {
        name: "frequencies",
        title: "The most frequent features",
        caption: joinSentences(
          "Each feature's mean over the texts. Its line spans the first to the ninth decile.",
          describeTruncation(MAX_SHOWN_FEATURES, features.length, "feature"),
        ),
        draw: () =>
          drawDotChart(items, {
            x: { label: hasRawCounts ? "Per 100 tokens" : "Value" },
            intervalLabel: "first to ninth decile",
          }),
      },
    ],
  };
}
