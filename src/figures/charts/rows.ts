// Charts with a labeled row for each item: bars, and dots with intervals.
import * as Plot from "@observablehq/plot";
import { group, max, range, sum } from "d3";
import {
  type Axis,
  createHeadingMark,
  computeSideMargin,
  buildScale,
  type Threshold,
  createThresholdMarks,
} from "../drawing/axes.ts";
import { createLineEntry, drawFootnotes, drawLegend } from "../drawing/legend.ts";
import { createPalette, type Palette, type PaletteOptions } from "../drawing/palette.ts";
import {
  addAxisLabel,
  arrangeInGrid,
  AXIS_HEIGHT,
  drawPlot,
  fitHeight,
  reduceHeight,
  stackVertically,
  TICKS_HEIGHT,
  translateFragment,
} from "../drawing/svg.ts";
import { fitFontSize, FONT_SIZE, formatRounded, measureText, MIN_FONT_SIZE } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines, buildDataTable } from "./data.ts";
import { createLeafLabels, createLeafMarkers, drawLeafLegend, fitLabel, type Leaf } from "./leaves.ts";
import { fitColumnCount } from "./panels.ts";

export interface RowItem extends Leaf {
  /** The heading of the item's panel. */
  panel?: string | undefined;
  /** Items with the same key share a panel. It defaults to `panel`. */
  panelKey?: string | undefined;
  /** Items of one panel with the same key share a row. It defaults to the label. */
  key?: string | number | undefined;
  value: number;
  /** The bounds of an interval. */
  low?: number | undefined;
  high?: number | undefined;
  /** An extra line for the tooltip. */
  note?: string | undefined;
  /** The key to a sign in the label, which the legend lists once. */
  footnote?: string | undefined;
}

export interface RowChartOptions extends PaletteOptions {
  x: Axis;
  thresholds?: Threshold[];
  /** The number of panels in each row. */
  columnCount?: number;
  /** All panels have the same rows, which are labeled once on the left. */
  hasSharedRows?: boolean;
  /** Each panel's horizontal scale fits its own values. */
  hasPanelScales?: boolean;
  /** What the intervals show, for the legend. */
  intervalLabel?: string;
}

/** The maximum number of rows that fit on a page. Callers select the rows, and say so in the caption. */
export const MAX_CHART_ROWS = 80;

const ROW_HEIGHT = 17;
/** The width that a narrow panel reserves for its frame and margins, before its labels. */
const MIN_UNLABELED_WIDTH = 90;
const MIN_LABEL_WIDTH = 130;
const MIN_FRAME_WIDTH = 60;
/** The labels of a single panel take at most this fraction of the width. */
const MAX_LABEL_FRACTION = 0.6;
const LABEL_GAP = 6;

type MarkOptions = Plot.MarkOptions & { y: typeof getRowKey };

interface RowChart extends RowChartOptions {
  items: readonly RowItem[];
  palette: Palette;
  hasBars: boolean;
  createMarks: (items: RowItem[], markOptions: MarkOptions, markerRadius: number) => Plot.Markish;
}

const getRowKey = ({ key, label }: RowItem): string | number => key ?? label;

/** Returns the first item of each row. */
function listRows(items: readonly RowItem[]): RowItem[] {
  return Array.from(group(items, getRowKey).values(), ([item]) => item);
}

function drawRowPanels(chart: RowChart, size: ChartSize): SvgFragment {
  const { items, palette, thresholds = [], hasSharedRows } = chart;
  const panels = Array.from(group(items, ({ panel, panelKey }) => panelKey ?? panel ?? "").values(), (panelItems) => ({
    name: panelItems[0].panel,
    panelItems,
    rows: listRows(hasSharedRows ? items : panelItems),
  }));
  const columnCount = fitColumnCount(
    chart.columnCount ?? (panels.length > 4 ? 3 : Math.min(panels.length, 2)),
    size.width,
  );
  const rowCounts = range(0, panels.length, columnCount).map((start) =>
    max(panels.slice(start, start + columnCount), ({ rows }) => rows.length)!,
  );
  const marginTop = 6 + (panels[0].name ? 18 : 0) + (thresholds.length > 0 ? 16 : 0);
  const preferredRowHeight =
    max(rowCounts)! < 10 && panels.length <= 4 ? 24 : columnCount > 2 ? ROW_HEIGHT - 2 : ROW_HEIGHT;
  const rowCount = sum(rowCounts);
  const marginHeight = rowCounts.length * (marginTop + TICKS_HEIGHT) + AXIS_HEIGHT - TICKS_HEIGHT;
  const rowHeight =
    fitHeight(reduceHeight(size, marginHeight), rowCount * preferredRowHeight, rowCount * MIN_FONT_SIZE) / rowCount;
  const fontSize = fitFontSize(rowHeight, size.width < 400 ? FONT_SIZE - 2 : FONT_SIZE);

  const maxLabelWidth =
    columnCount === 1
      ? size.width * MAX_LABEL_FRACTION
      : Math.max(MIN_LABEL_WIDTH, hasSharedRows ? size.width / 3 : size.width / columnCount - MIN_UNLABELED_WIDTH);
  const labelMargin =
    max(
      panels.flatMap(({ rows }) => rows),
      (row) => fitLabel(row, maxLabelWidth, fontSize).width,
    )! +
    LABEL_GAP +
    4;
  const innerMargin = hasSharedRows ? 12 : labelMargin;
  const thresholdLabelOverhang = measureText(thresholds.at(-1)?.label ?? "") / (thresholds.length === 1 ? 2 : 1);
  const computeFrameWidth = (marginRight: number): number =>
    Math.max((size.width - labelMargin + innerMargin) / columnCount - innerMargin - marginRight, MIN_FRAME_WIDTH);
  const scales = panels.map(({ panelItems }) =>
    buildScale(
      chart.x,
      [
        ...(chart.hasPanelScales ? panelItems : items).flatMap(({ value, low = value, high = value }) => [
          low,
          value,
          high,
        ]),
        ...(chart.hasBars ? [0] : []),
        ...thresholds.map(({ value }) => value),
      ],
      Math.max(2, Math.floor(computeFrameWidth(20) / 70)),
    ),
  );
  const marginRight = Math.max(thresholdLabelOverhang, ...scales.map(computeSideMargin));
  const frameWidth = computeFrameWidth(marginRight);
  const markOptions: MarkOptions = {
    y: getRowKey,
    fill: (item: RowItem) => palette.getStyle(item.group).color,
    title: (item: RowItem) =>
      joinTooltipLines(
        item.label,
        item.group,
        `${chart.x.label}: ${formatRounded(item.value)}`,
        item.low !== undefined && `from ${formatRounded(item.low)} to ${formatRounded(item.high!)}`,
        item.note,
      ),
  };

  const fragments = panels.map(({ name, panelItems, rows }, index) => {
    const hasLabels = !hasSharedRows || index % columnCount === 0;
    const marginLeft = hasLabels ? labelMargin : innerMargin;
    return drawPlot({
      width: marginLeft + frameWidth + marginRight,
      height: marginTop + rows.length * rowHeight + TICKS_HEIGHT,
      marginLeft,
      marginRight,
      marginTop,
      marginBottom: TICKS_HEIGHT,
      x: { ...scales[index], label: null, grid: true, inset: chart.hasBars ? 0 : 6 },
      y: { type: "band", domain: rows.map(getRowKey), axis: null, padding: 0.25, round: false },
      marks: [
        Plot.frame({ anchor: "bottom", strokeOpacity: 0.5 }),
        name
          ? createHeadingMark(name, frameWidth + marginRight, {
              maxOverhang: marginLeft - 8,
              lineOffset: Math.sign(thresholds.length),
            })
          : null,
        createLeafLabels(hasLabels ? rows : [], {
          y: getRowKey,
          frameAnchor: "left",
          dx: -LABEL_GAP,
          textAnchor: "end",
          text: (row: RowItem) => fitLabel(row, maxLabelWidth, fontSize).text,
          fontSize,
        }),
        createThresholdMarks(thresholds),
        chart.createMarks(panelItems, markOptions, fontSize / 3),
      ],
    });
  });
  return addAxisLabel(arrangeInGrid(fragments, columnCount), chart.x.label, labelMargin, marginRight);
}

function createRowChart(chart: RowChart, drawLegendIn: (width: number) => SvgFragment): Chart {
  return {
    layOut(size) {
      const footnotes = [...new Set(chart.items.flatMap(({ footnote }) => footnote ?? []))];
      const legend = stackVertically([drawLegendIn(size.width), drawFootnotes(footnotes, size.width)]);
      const body = drawRowPanels(chart, reduceHeight(size, legend.height));
      return stackVertically([translateFragment(legend, Math.max(0, body.width - legend.width) / 2, 0), body]);
    },
    data: buildDataTable(chart.items, [
      ["panel", (item) => item.panel],
      ["label", (item) => item.label],
      ["group", (item) => item.group],
      [chart.x.label, (item) => item.value],
      ["low", (item) => item.low],
      ["high", (item) => item.high],
      ["note", (item) => item.note],
    ]),
  };
}

function createRowPalette(items: readonly RowItem[], options: PaletteOptions): Palette {
  return createPalette(
    items.map((item) => item.group),
    options,
  );
}

/** Draws bars from zero. If colors do not identify the groups, or an item is highlighted, each bar ends in a marker. */
export function drawBarChart(items: readonly RowItem[], options: RowChartOptions): Chart {
  const palette = createRowPalette(items, options);
  const colorCount = new Set(palette.groups.map((name) => palette.getStyle(name).color)).size;
  const hasMarkers = colorCount < palette.groups.length || items.some((item) => item.isHighlighted);
  const createMarks: RowChart["createMarks"] = (panelItems, markOptions, r) => [
    Plot.barX(panelItems, { ...markOptions, x1: 0, x2: "value", fillOpacity: hasMarkers ? 0.55 : 1 }),
    Plot.ruleX([0]),
    hasMarkers ? createLeafMarkers(panelItems, palette, { ...markOptions, x: "value", r: r + 0.5 }) : null,
  ];
  return createRowChart({ ...options, items, palette, hasBars: true, createMarks }, (width) =>
    hasMarkers ? drawLeafLegend(items, palette, width) : drawLegend(palette, "box", width),
  );
}

/** Draws a dot for each value, on a line from `low` to `high` if the item has an interval. */
export function drawDotChart(items: readonly RowItem[], options: RowChartOptions): Chart {
  const palette = createRowPalette(items, options);
  const createMarks: RowChart["createMarks"] = (panelItems, markOptions, r) => [
    Plot.gridY({ strokeOpacity: 0.06 }),
    Plot.ruleY(panelItems, { y: getRowKey, x1: "low", x2: "high", stroke: markOptions.fill, strokeWidth: 1.5 }),
    createLeafMarkers(panelItems, palette, { ...markOptions, x: "value", r }),
  ];
  const intervalEntry =
    options.intervalLabel !== undefined &&
    items.some(({ low }) => low !== undefined) &&
    createLineEntry(options.intervalLabel, { stroke: palette.getStyle(null).color, strokeWidth: 1.5 });
  return createRowChart({ ...options, items, palette, hasBars: false, createMarks }, (width) =>
    drawLeafLegend(items, palette, width, [intervalEntry]),
  );
}
