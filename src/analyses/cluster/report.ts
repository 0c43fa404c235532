import { group, mean } from "d3";
import type { Merge } from "../../clustering/linkage.ts";
import { drawDendrogram, COLLAPSED_LEAF_COUNT, MAX_DENDROGRAM_LEAVES } from "../../figures/charts/dendrogram.ts";
import { collapseLeaves, type Leaf, createLeafPalette } from "../../figures/charts/leaves.ts";
import { drawLineChart } from "../../figures/charts/lines.ts";
import { drawBarChart, MAX_CHART_ROWS, type RowItem } from "../../figures/charts/rows.ts";
import { formatRounded } from "../../figures/drawing/text.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Figure, Report } from "../../figures/types.ts";
import { formatCount } from "../../utils/format.ts";
import { summarizeDistances } from "../shared/reports/distance-summary.ts";
import { formatMethodTitle } from "../shared/reports/scores.ts";
import { describeColors, createTextLeaves, formatLegendTitle } from "../shared/reports/texts.ts";
import { joinSentences, describeTruncation, filterSentences } from "../shared/reports/format.ts";
import { createDistanceLookup } from "./distance-sample.ts";
import type { ClusterResult } from "./types.ts";

const CHOICE_DESCRIPTIONS = {
  option: "as requested",
  authors: "as many as there are authors",
  silhouette: "the number with the best silhouette",
};

function buildDendrogramFigure(result: ClusterResult, merges: Merge[], leaves: Leaf[], options: FigureOptions): Figure {
  const { method, mfw, k, chosenBy } = result;
  const [mergeBelow, mergeAbove] = [merges[leaves.length - k - 1], merges[leaves.length - k]];
  const cut =
    chosenBy === "option" && mergeBelow && mergeAbove
      ? { value: (mergeBelow.height + mergeAbove.height) / 2, label: formatCount(k, "cluster") }
      : undefined;
  const distanceLabel = mfw === null ? "precomputed" : `${formatMethodTitle(result)}, ${formatCount(mfw, "feature")}`;
  return {
    name: "dendrogram",
    title: "Dendrogram",
    caption: joinSentences(
      "The further to the right two texts join, the more similar they are.",
      describeColors(leaves, options),
      leaves.length > MAX_DENDROGRAM_LEAVES &&
        `The tree is truncated to ${COLLAPSED_LEAF_COUNT} branches, each labeled with its most frequent group.`,
    ),
    draw: () =>
      drawDendrogram(leaves, merges, {
        axisLabel: `Distance (${distanceLabel}, ${method.replace("ward", "Ward")} linkage)`,
        cut,
        legendTitle: formatLegendTitle(options),
      }),
  };
}

function buildSilhouetteFigure({ texts, order }: ClusterResult, leaves: Leaf[], options: FigureOptions): Figure {
  const hasRowPerText = texts.length <= MAX_CHART_ROWS;
  const clusters = [...group(order, (text) => texts[text].cluster)];
  const buildRowItem = (cluster: number, members: number[]): RowItem => {
    const leaf = collapseLeaves(members.map((text) => leaves[text]));
    const value = mean(members, (text) => texts[text].silhouette)!;
    return { ...leaf, key: members[0], label: `${leaf.label} · ${cluster}`, value };
  };
  return {
    name: "silhouettes",
    title: hasRowPerText ? "How well each text fits its cluster" : "Mean silhouette width of each cluster",
    caption: joinSentences(
      "The number after a name is its cluster. A silhouette near 1 is a good fit; below 0, another cluster is nearer.",
      !hasRowPerText && describeTruncation(MAX_CHART_ROWS, clusters.length, "cluster"),
    ),
    draw: () =>
      drawBarChart(
        hasRowPerText
          ? order.map((text) => buildRowItem(texts[text].cluster, [text]))
          : clusters.slice(0, MAX_CHART_ROWS).map(([cluster, members]) => buildRowItem(cluster, members)),
        {
          x: { label: "Silhouette width" },
          groups: createLeafPalette(
            leaves,
            order.map((text) => leaves[text]),
          ).groups,
          legendTitle: formatLegendTitle(options),
          ungroupedLabel: hasRowPerText ? undefined : "mixed or unknown",
        },
      ),
  };
}

export default function buildReport(result: ClusterResult, options: FigureOptions): Report {
  const { texts, k, chosenBy, silhouette, candidates, ari, merges, order } = result;
  const leaves = createTextLeaves(texts, options);
  return {
    title: "Clusters of texts",
    summary: filterSentences(
      `The ${formatCount(texts.length, "text")} fall into ${formatCount(k, "cluster")} (${CHOICE_DESCRIPTIONS[chosenBy]}), with a mean silhouette width of ${formatRounded(silhouette)}.`,
      ari !== null &&
        `The clusters match the authors with an adjusted Rand index of ${formatRounded(ari)}, where 1 is perfect and 0 is chance.`,
    ),
    sections: [
      merges !== null && buildDendrogramFigure(result, merges, leaves, options),
      buildSilhouetteFigure(result, leaves, options),
      ...summarizeDistances(texts, createDistanceLookup(result), options, order).figures,
      candidates.length > 1 && {
        name: "k",
        title: "Number of clusters",
        caption: "The mean silhouette width for each number of clusters that was tried.",
        draw: () =>
          drawLineChart(
            candidates.map((candidate) => ({ series: "", x: candidate.k, y: candidate.silhouette })),
            { x: { label: "Clusters", isInteger: true }, y: { label: "Mean silhouette width" } },
          ),
      },
    ],
  };
}
