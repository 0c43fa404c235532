import * as Plot from "@observablehq/plot";
import { extent, group, sort } from "d3";
import { type Axis, createHeadingMark, computeLeftMargin, computeSideMargin, buildScale } from "../drawing/axes.ts";
import { createDotEntry, drawLegend } from "../drawing/legend.ts";
import { createPalette, GRAY, type Style } from "../drawing/palette.ts";
import { drawPlot, TICKS_HEIGHT } from "../drawing/svg.ts";
import { formatRounded } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines, buildDataTable } from "./data.ts";
import { drawPanels, layOutPanelChart } from "./panels.ts";

export interface LinePoint {
  panel?: string | undefined;
  series: string;
  x: number;
  y: number;
  /** The bounds of a band around the line. */
  low?: number | undefined;
  high?: number | undefined;
}

export interface LineChartOptions {
  x: Axis;
  y: Axis;
  /** What the bands show, for the legend. */
  bandLabel?: string;
  legendTitle?: string | undefined;
  /** The number of panels in each row. */
  columnCount?: number | undefined;
}

/** Points closer than this many pixels have invisible markers, which still show tooltips. */
const MIN_MARKER_SPACING = 12;

/** The left margin of a panel without a vertical axis. */
const PANEL_MARGIN = 10;
const BAND_OPACITY = 0.15;

function createSeriesMarks(points: LinePoint[], style: Style, width: number, { x, y }: LineChartOptions): Plot.Markish {
  const formatTooltip = (point: LinePoint): string =>
    joinTooltipLines(
      point.series,
      `${x.label}: ${formatRounded(point.x)}`,
      `${y.label}: ${formatRounded(point.y)}`,
      point.low !== undefined && `from ${formatRounded(point.low)} to ${formatRounded(point.high!)}`,
    );
  const hasMarkers = points.length * MIN_MARKER_SPACING < width * 0.6;
  return [
    Plot.areaY(points, { x: "x", y1: "low", y2: "high", fill: style.color, fillOpacity: BAND_OPACITY }),
    Plot.line(points, { x: "x", y: "y", stroke: style.color, strokeDasharray: style.dash, strokeLinecap: "butt" }),
    Plot.dot(points, {
      x: "x",
      y: "y",
      r: hasMarkers ? 2.5 : 4,
      fill: style.color,
      fillOpacity: hasMarkers ? 1 : 0,
      title: formatTooltip,
    }),
  ];
}

/** Draws one line per `series` and one panel per `panel`. All panels have the same scales. */
export function drawLineChart(points: readonly LinePoint[], options: LineChartOptions): Chart {
  const palette = createPalette(
    points.map(({ series }) => series),
    { legendTitle: options.legendTitle },
  );
  const yValues = points.flatMap(({ y, low = y, high = y }) => [low, y, high]);
  const xExtent = extent(points, ({ x }) => x) as [number, number];
  const y = buildScale(options.y, yValues, 5);
  const gutter = computeLeftMargin(y) - PANEL_MARGIN;

  const drawBody = (size: ChartSize): SvgFragment =>
    drawPanels(
      points,
      size,
      ({ name, items, width, height, isFirstInRow }) => {
        const marginLeft = PANEL_MARGIN + (isFirstInRow ? gutter : 0);
        const x = buildScale(
          { domain: xExtent, ...options.x },
          xExtent,
          Math.max(3, Math.floor((width - marginLeft) / 70)),
        );
        const pointsBySeries = group(
          sort(items, (point) => point.x),
          ({ series }) => series,
        );
        return drawPlot({
          width,
          height,
          marginLeft,
          marginRight: computeSideMargin(x) - 5,
          marginTop: name ? 28 : 12,
          marginBottom: TICKS_HEIGHT,
          x: { ...x, label: null, inset: 5 },
          y: { ...y, inset: 5, grid: true, axis: isFirstInRow ? "left" : null },
          marks: [
            Plot.frame({ strokeOpacity: 0.5 }),
            name ? createHeadingMark(name, width - marginLeft) : null,
            [...pointsBySeries].map(([series, seriesPoints]) =>
              createSeriesMarks(seriesPoints, palette.getStyle(series), width, options),
            ),
          ],
        });
      },
      { gutter, columnCount: options.columnCount },
    );
  const bandEntry =
    options.bandLabel !== undefined &&
    createDotEntry(options.bandLabel, { symbol: "square", r: 6, fill: GRAY, fillOpacity: 2 * BAND_OPACITY });
  return {
    layOut: (size) =>
      layOutPanelChart(
        size,
        { axisLabel: options.x.label, marginLeft: gutter + PANEL_MARGIN },
        (width) => drawLegend(palette, "line", width, [bandEntry]),
        drawBody,
      ),
    data: buildDataTable(points, [
      ["panel", (point) => point.panel],
      ["series", (point) => point.series],
      [options.x.label, (point) => point.x],
      [options.y.label, (point) => point.y],
      ["low", (point) => point.low],
      ["high", (point) => point.high],
    ]),
  };
}
