import type { FigureOptions } from "../../figures/options.ts";
import type { Report } from "../../figures/types.ts";
import { summarizeDistances } from "../shared/reports/distance-summary.ts";
import { filterSentences } from "../shared/reports/format.ts";
import type { DistancesResult } from "./types.ts";

export default function buildReport({ texts, distances }: DistancesResult, options: FigureOptions): Report {
  const summary = summarizeDistances(texts, (a, b) => distances[a][b], options);
  return {
    title: "Distances between texts",
    summary: filterSentences(summary.samplingNote, summary.nearestPairNote, summary.meansNote),
    sections: summary.figures,
  };
}
