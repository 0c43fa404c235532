import { extent, sort } from "d3";
import { drawHistogram, BinCounter } from "../../figures/charts/histogram.ts";
import { drawDotChart, MAX_CHART_ROWS } from "../../figures/charts/rows.ts";
import { LABEL_ARROW } from "../../figures/drawing/text.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { filterSentences } from "../shared/reports/format.ts";
import { createTextLeaves } from "../shared/reports/texts.ts";
import type { NeighborsResult } from "./types.ts";

const PAIR_TYPES = ["same author", "different author", "author unknown"];

export default function buildReport({ texts, neighbours, distances }: NeighborsResult, options: FigureOptions): Report {
  const leaves = createTextLeaves(texts, options);
  const pairs = texts.flatMap((text, index) => {
    const neighbor = texts[neighbours[index][0]];
    if (!neighbor) return [];
    const typeIndex = text.author === null || neighbor.author === null ? 2 : Number(text.author !== neighbor.author);
    const label = leaves[index].label + LABEL_ARROW + leaves[neighbours[index][0]].label;
    return { ...leaves[index], key: index, label, group: PAIR_TYPES[typeIndex], value: distances[index][0] };
  });
  const distancesByType = PAIR_TYPES.map((type) =>
    pairs.filter(({ group }) => group === type).map(({ value }) => value),
  );
  const [sameAuthorCount, differentAuthorCount] = distancesByType.map(({ length }) => length);
  const labeledCount = sameAuthorCount + differentAuthorCount;
  const [minDistance = 0, maxDistance = 1] = extent(pairs, ({ value }) => value);
  const x = { label: "Distance to the nearest text" };
  return {
    title: "Nearest neighbors",
    summary: filterSentences(
      `The neighbors of ${formatCount(texts.length, "text")} were found.`,
      labeledCount > 0 &&
        `The nearest has the same author in ${formatInteger(sameAuthorCount)} of ${formatCount(labeledCount, "case")}.`,
    ),
    sections: [
      pairs.length > 0 && {
        name: "nearest",
        title: "Each text's nearest neighbor",
        caption: "The distance from each text to its nearest neighbor, by whether the two have the same author.",
        draw: () =>
          pairs.length <= MAX_CHART_ROWS
            ? drawDotChart(
                sort(pairs, ({ value }) => value),
                { x, groups: PAIR_TYPES },
              )
            : drawHistogram(
                distancesByType.flatMap((values, typeIndex) =>
                  new BinCounter(minDistance, maxDistance).addAll(values).getBins(PAIR_TYPES[typeIndex]),
                ),
                { x, itemNoun: "texts" },
              ),
      },
    ],
  };
}
