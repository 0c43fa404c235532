import * as Plot from "@observablehq/plot";
import { extent, group, scaleLinear, tickStep } from "d3";
import { formatPercent } from "../../utils/format.ts";
import {
  type Axis,
  createHeadingMark,
  computeLeftMargin,
  computeSideMargin,
  buildScale,
  type Threshold,
  createThresholdMarks,
} from "../drawing/axes.ts";
import { drawLegend } from "../drawing/legend.ts";
import { createPalette } from "../drawing/palette.ts";
import { drawPlot, TICKS_HEIGHT } from "../drawing/svg.ts";
import { formatRounded, measureWidestText } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines, buildDataTable } from "./data.ts";
import { drawPanels, layOutPanelChart } from "./panels.ts";

export interface Bin {
  panel?: string | undefined;
  series: string;
  from: number;
  to: number;
  /** The fraction of the series' values that are in this bin. */
  fraction: number;
}

/** Counts values incrementally in about `binCount` bins with round edges that cover `min` to `max`. */
export class BinCounter {
  readonly #start: number;
  readonly #step: number;
  readonly #counts: Float64Array;
  valueCount = 0;
  sum = 0;

  constructor(min: number, max: number, binCount = 40) {
    const [start, end] = scaleLinear()
      .domain([min, max > min ? max : min + 1])
      .nice(binCount)
      .domain();
    this.#start = start;
    this.#step = tickStep(start, end, binCount);
    this.#counts = new Float64Array(Math.round((end - start) / this.#step));
  }

  add(value: number): void {
    // The tolerance keeps a value on an edge, such as 0.15, from being rounded into the bin below.
    this.#counts[Math.min(Math.floor((value - this.#start) / this.#step + 1e-9), this.#counts.length - 1)]++;
    this.valueCount++;
    this.sum += value;
  }

  addAll(values: Iterable<number>): this {
    for (const value of values) this.add(value);
    return this;
  }

  /** Returns no bins if no value was added. */
  getBins(series: string, panel?: string): Bin[] {
    const firstBinIndex = Math.round(this.#start / this.#step);
    const getEdge = (index: number): number => Number(((firstBinIndex + index) * this.#step).toPrecision(12));
    return Array.from(this.valueCount > 0 ? this.#counts : [], (count, index): Bin => ({
      panel,
      series,
      from: getEdge(index),
      to: getEdge(index + 1),
      fraction: count / this.valueCount,
    }));
  }
}

export interface HistogramOptions {
  x: Axis;
  /** What is counted: "pairs", "values". */
  itemNoun: string;
  /** The values to mark in a panel. */
  getThresholds?: (panel: string) => Threshold[];
  columnCount?: number;
}

/** Overlays the series, each as fractions of its total. The panels do not share axes. */
export function drawHistogram(bins: readonly Bin[], options: HistogramOptions): Chart {
  const palette = createPalette(bins.map(({ series }) => series));
  const formatTooltip = ({ series, from, to, fraction }: Bin): string =>
    joinTooltipLines(series, `${formatRounded(from)} to ${formatRounded(to)}: ${formatPercent(fraction)}`);
  const [plotMarginLeft, gutter] = [64, 20];

  const drawBody = (size: ChartSize): SvgFragment =>
    drawPanels(
      bins,
      size,
      ({ name, items, width, height, isFirstInRow }) => {
        const thresholds = options.getThresholds?.(name) ?? [];
        const edges = items.flatMap(({ from, to }) => [from, to]);
        const xScale = buildScale(
          { domain: extent(edges) as [number, number], ...options.x },
          edges,
          Math.max(3, Math.floor(width / 80)),
        );
        const yScale = buildScale(
          { label: isFirstInRow ? `Share of ${options.itemNoun}` : "", isPercent: true },
          [0, ...items.map((bin) => bin.fraction)],
          5,
        );
        const thresholdLabelWidth = measureWidestText(thresholds.map(({ label }) => label));
        return drawPlot({
          width,
          height,
          marginLeft: Math.max(
            isFirstInRow ? plotMarginLeft : plotMarginLeft - gutter,
            computeLeftMargin(yScale),
            thresholdLabelWidth,
          ),
          marginRight: Math.max(computeSideMargin(xScale), thresholdLabelWidth),
          marginTop: 14 + (name ? 20 : 0) + (thresholds.length > 0 ? 14 : 0),
          marginBottom: TICKS_HEIGHT,
          x: { ...xScale, label: null },
          y: { ...yScale, grid: true },
          marks: [
            name
              ? createHeadingMark(name, width - plotMarginLeft - 4, {
                  maxOverhang: plotMarginLeft - gutter,
                  lineOffset: thresholds.length > 0 ? 1 : 0,
                })
              : null,
            [...group(items, ({ series }) => series)].map(([series, seriesBins]) => {
              const { color, dash } = palette.getStyle(series);
              const outline = seriesBins.flatMap(({ from, to, fraction }) => [
                [from, fraction],
                [to, fraction],
              ]);
              return [
                Plot.rect(seriesBins, {
                  x1: "from",
                  x2: "to",
                  y1: 0,
                  y2: (bin: Bin) => bin.fraction,
                  fill: color,
                  fillOpacity: 0.25,
                  title: formatTooltip,
                }),
                Plot.line([[seriesBins[0].from, 0], ...outline, [seriesBins.at(-1)!.to, 0]], {
                  stroke: color,
                  strokeDasharray: dash,
                  strokeLinecap: "butt",
                }),
              ];
            }),
            Plot.ruleY([0]),
            createThresholdMarks(thresholds),
          ],
        });
      },
      { columnCount: options.columnCount, gutter },
    );
  return {
    layOut: (size) =>
      layOutPanelChart(
        size,
        { axisLabel: options.x.label, marginLeft: plotMarginLeft },
        (width) => drawLegend(palette, "line", width),
        drawBody,
      ),
    data: buildDataTable(bins, [
      ["panel", (bin) => bin.panel],
      ["series", (bin) => bin.series],
      ["from", (bin) => bin.from],
      ["to", (bin) => bin.to],
      ["share", (bin) => bin.fraction],
    ]),
  };
}
