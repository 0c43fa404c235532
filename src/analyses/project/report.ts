import { groups, max, sort, sum } from "d3";
import { MAX_LABELED_POINTS } from "../../figures/charts/point-labels.ts";
import { drawBarChart, MAX_CHART_ROWS } from "../../figures/charts/rows.ts";
import { type Point, drawScatterPlot } from "../../figures/charts/scatter.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Figure, Report } from "../../figures/types.ts";
import { formatCount, formatList, formatPercent } from "../../utils/format.ts";
import { formatMeasureTitle } from "../shared/reports/scores.ts";
import { describeColors, createTextLeaves, formatLegendTitle } from "../shared/reports/texts.ts";
import { quoteFeature, formatFeatureLabel, joinSentences, filterSentences } from "../shared/reports/format.ts";
import type { ProjectionAxis, ProjectResult } from "./types.ts";

const SECTOR_COUNT = 36;
const LOADINGS_PER_SECTOR = 14;
const BIPLOT_SECTOR_COUNT = 16;
/** In a biplot of more texts than this, only the features are labeled. */
const MAX_LABELED_BIPLOT_TEXTS = 30;

const computeLength = ({ x, y }: Point): number => Math.hypot(x, y);

/** The largest loadings overall may all point in one direction, and leave the ends of an axis without labels. */
function selectLargestPerSector(loadings: Point[], sectorCount: number, countPerSector: number): Point[] {
  const sortedLoadings = sort(loadings, (point) => -computeLength(point));
  const sectors = groups(sortedLoadings, ({ x, y }) => Math.floor((Math.atan2(y, x) / (2 * Math.PI)) * sectorCount));
  const selectedLoadings = new Set(sectors.flatMap(([, points]) => points.slice(0, countPerSector)));
  return sortedLoadings.filter((point) => selectedLoadings.has(point));
}

/** Returns the largest loading in each direction, scaled by one factor to the extent of `points`. */
function buildBiplotArrows(loadings: Point[], points: Point[]): Point[] {
  const tips = selectLargestPerSector(loadings, BIPLOT_SECTOR_COUNT, 1);
  const factor = (0.85 * max(points, computeLength)!) / computeLength(tips[0]);
  return tips.map(({ label, x, y }) => ({ label, x: factor * x, y: factor * y }));
}

function buildVarianceFigure({ method, axes, scree = [] }: ProjectResult): Figure {
  const fractions = (scree.length > axes.length ? scree : axes.map(({ share }) => share)).slice(0, MAX_CHART_ROWS);
  const prefix = method === "pca" ? "PC" : "MDS";
  return {
    name: "variance",
    title: "Variance by axis",
    caption: `Each axis's fraction of the total variance. Together, these ${formatCount(fractions.length, "axis", "axes")} account for ${formatPercent(sum(fractions))}.`,
    draw: () =>
      drawBarChart(
        fractions.map((value, index) => ({ label: `${prefix}${index + 1}`, value })),
        { x: { label: "Share of the variance", isPercent: true } },
      ),
  };
}

function formatAxisLabel(axis: ProjectionAxis | undefined): string {
  return axis ? `${axis.name} (${(100 * axis.share).toFixed(1)}% of the variance)` : "";
}

export default function buildReport(result: ProjectResult, options: FigureOptions): Report {
  const { method, basis, mfw, texts, axes, coordinates, loadings = [] } = result;
  const title = method === "pca" ? "Principal components" : "Multidimensional scaling";
  const [xAxis, yAxis] = [0, 1].map((index) => ({ label: formatAxisLabel(axes[index]) }));
  const scatterOptions = { x: xAxis, y: yAxis, isIsometric: true, legendTitle: formatLegendTitle(options) };
  const points = createTextLeaves(texts, options).map((leaf, index) => {
    const [x, y = 0] = coordinates[index];
    return { ...leaf, x, y };
  });
  const loadingPoints = loadings.map(({ feature, values: [x, y = 0] }) => ({
    label: formatFeatureLabel(feature),
    x,
    y,
  }));
  const visibleAxes = axes.slice(0, 2);
  const featuresByLoading = sort(loadings, ({ values }) => values[0]).map(({ feature }) => quoteFeature(feature));
  return {
    title,
    summary: filterSentences(
      `${formatList(visibleAxes.map(({ name }) => name))} account${visibleAxes.length > 1 ? "" : "s"} for ${formatPercent(sum(visibleAxes, ({ share }) => share))} of the variance among ${formatCount(texts.length, "text")}, in ${formatCount(mfw, "feature")}.`,
      featuresByLoading.length >= 6 &&
        `${axes[0].name} runs from ${formatList(featuresByLoading.slice(0, 3))} on the left to ${formatList(featuresByLoading.slice(-3))} on the right.`,
    ),
    sections: [
      {
        name: "texts",
        title,
        caption: joinSentences(
          `The texts on the first axes of ${method.toUpperCase()} (${formatMeasureTitle(basis)}, ${formatCount(mfw, "feature")}), which have the same scale.`,
          describeColors(points, options),
          texts.length > MAX_LABELED_POINTS && "Only the texts that `highlight` selects are labeled.",
        ),
        draw: () => drawScatterPlot(points, scatterOptions),
      },
      loadings.length > 0 && {
        name: "biplot",
        title: "Biplot",
        caption:
          "The texts, and the feature with the largest loading in each direction. A high frequency of a feature moves a text along its arrow. All arrows are scaled by one factor.",
        draw: () =>
          drawScatterPlot(points, {
            ...scatterOptions,
            labels: texts.length > MAX_LABELED_BIPLOT_TEXTS ? "none" : "beside",
            arrows: { tips: buildBiplotArrows(loadingPoints, points), legendLabel: "loading (scaled)" },
          }),
      },
      loadings.length > 0 && {
        name: "loadings",
        title: "Loadings",
        caption:
          "The features with the largest loadings in each direction. A high frequency of one moves a text in that direction. Where two would overlap, the smaller is omitted.",
        draw: () =>
          drawScatterPlot(selectLargestPerSector(loadingPoints, SECTOR_COUNT, LOADINGS_PER_SECTOR), {
            ...scatterOptions,
            labels: "instead",
          }),
      },
      buildVarianceFigure(result),
    ],
  };
}
