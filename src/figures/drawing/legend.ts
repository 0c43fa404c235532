import * as Plot from "@observablehq/plot";
import { cumsum, format, max, range, scaleLinear, type ScaleSequential, sum } from "d3";
import { formatList } from "../../utils/format.ts";
import type { ChartSize, SvgFragment } from "../types.ts";
import { GRAY, type Palette, type Style } from "./palette.ts";
import {
  drawInPixels,
  drawPlot,
  EMPTY_FRAGMENT,
  reduceHeight,
  stackHorizontally,
  stackVertically,
  translateFragment,
} from "./svg.ts";
import { BOLD_WIDTH_FACTOR, measureText, measureWidestText, truncateLabel } from "./text.ts";

const LEGEND_FONT_SIZE = 11;
const LINE_HEIGHT = 15;
const SWATCH_GAP = 5;
const ENTRY_GAP = 8;
/** Between a chart and its legend. */
const LEGEND_GAP = 8;
const MAX_LABEL_WIDTH = 420;
const MAX_COLOR_BAR_WIDTH = 260;
const SIDE_LEGEND_WIDTH = 160;
/** A narrower chart has no space for a legend beside it. */
const MIN_WIDTH_FOR_SIDE_LEGEND = 480;

export interface LegendEntry {
  label: string;
  swatchWidth: number;
  /** Returns the swatch, centered on a position in pixels. */
  createSwatch: (x: number, y: number) => Plot.Markish;
}

export function createDotEntry(label: string, options: Plot.DotOptions): LegendEntry {
  return { label, swatchWidth: 11, createSwatch: (x, y) => Plot.dot([[x, y]], { r: 4, ...options }) };
}

export function createLineEntry(label: string, options: Plot.LinkOptions, swatchWidth = 28): LegendEntry {
  const createSwatch = (x: number, y: number): Plot.Markish =>
    Plot.link([0], { x1: x - swatchWidth / 2, x2: x + swatchWidth / 2, y1: y, y2: y, stroke: GRAY, ...options });
  return { label, swatchWidth, createSwatch };
}

const ENTRY_FACTORIES = {
  symbol: (label: string, { color, symbol }: Style) => createDotEntry(label, { fill: color, symbol }),
  box: (label: string, { color }: Style) => createDotEntry(label, { fill: color, symbol: "square", r: 5.5 }),
  line: (label: string, { color, dash }: Style) =>
    createLineEntry(label, { stroke: color, strokeWidth: 2, strokeDasharray: dash }),
};

/** Lists the entries on one line, or else in as many columns as fit in `width`. */
function drawEntries(entries: LegendEntry[], width: number): SvgFragment {
  if (entries.length === 0) return EMPTY_FRAGMENT;
  const textOffset = max(entries, ({ swatchWidth }) => swatchWidth)! + SWATCH_GAP;
  const maxLabelWidth = Math.min(MAX_LABEL_WIDTH, width - textOffset);
  const labels = entries.map(({ label }) => truncateLabel(label, maxLabelWidth, LEGEND_FONT_SIZE));
  const widths = labels.map((text) => textOffset + measureText(text, LEGEND_FONT_SIZE) + ENTRY_GAP);
  const measureColumns = (rowCount: number): number[] =>
    range(0, entries.length, rowCount).map((start) => max(widths.slice(start, start + rowCount))!);
  const rowCount =
    range(1, entries.length).find((count) => sum(measureColumns(count)) - ENTRY_GAP <= width) ?? entries.length;
  const columnStarts = cumsum([0, ...measureColumns(rowCount)]);
  const getX = (index: number): number => columnStarts[Math.floor(index / rowCount)];
  const getY = (index: number): number => ((index % rowCount) + 0.5) * LINE_HEIGHT;
  return drawInPixels(columnStarts.at(-1)! - ENTRY_GAP, rowCount * LINE_HEIGHT, [
    entries.map(({ createSwatch }, index) => createSwatch(getX(index) + (textOffset - SWATCH_GAP) / 2, getY(index))),
    Plot.text(labels, {
      x: (_, index) => getX(index) + textOffset,
      y: (_, index) => getY(index),
      textAnchor: "start",
      fontSize: LEGEND_FONT_SIZE,
    }),
  ]);
}

export function drawFootnotes(footnotes: string[], width: number): SvgFragment {
  return drawEntries(
    footnotes.map((label) => ({ label, swatchWidth: 0, createSwatch: () => null })),
    width,
  );
}

function drawTitle(title: string, width: number): SvgFragment {
  const text = truncateLabel(title, width / BOLD_WIDTH_FACTOR, LEGEND_FONT_SIZE);
  return drawInPixels(measureText(text, LEGEND_FONT_SIZE) * BOLD_WIDTH_FACTOR, LINE_HEIGHT, [
    Plot.text([text], {
      x: 0,
      y: LINE_HEIGHT / 2,
      textAnchor: "start",
      fontSize: LEGEND_FONT_SIZE,
      fontWeight: "bold",
    }),
  ]);
}

/** The legend of a continuous color scale. It consists of rectangles, since Plot's needs a canvas element. */
export function drawColorBar(scale: ScaleSequential<string>, title: string, maxWidth: number): SvgFragment {
  const [low, high] = scale.domain();
  const width = Math.min(maxWidth, MAX_COLOR_BAR_WIDTH);
  const linearScale = scaleLinear([low, high], [0, 1]);
  const tickCount = width < 200 ? 3 : 4;
  const ticks = linearScale.ticks(tickCount);
  // Years have no thousands separator.
  const tickFormat = low >= 1000 && high < 3000 ? format("~f") : linearScale.tickFormat(tickCount);
  const margin = measureWidestText(ticks.map(tickFormat), LEGEND_FONT_SIZE) / 2;
  const stepCount = 60;
  const getStepValue = (step: number): number => linearScale.invert(step / stepCount);
  const bar = drawPlot({
    width,
    height: 32,
    margin,
    marginTop: 2,
    marginBottom: 20,
    x: { domain: [low, high] },
    marks: [
      Plot.axisX({ ticks, tickFormat, tickSize: 3, label: null, fontSize: LEGEND_FONT_SIZE }),
      Plot.rect(range(stepCount), {
        x1: getStepValue,
        // The steps overlap, since a rasterizer can leave a seam between adjacent rectangles.
        x2: (step) => getStepValue(Math.min(step + 2, stepCount)),
        fill: (step) => scale(getStepValue(step + 0.5)),
        shapeRendering: "crispEdges",
      }),
    ],
  });
  return stackVertically([drawTitle(title, maxWidth), bar]);
}

/** Draws the key to a palette's colors, and below it `extraEntries` for the chart's other marks. */
export function drawLegend(
  { groups, colorScale, grayLabels, title, getStyle }: Palette,
  swatch: keyof typeof ENTRY_FACTORIES,
  width: number,
  extraEntries: (LegendEntry | false)[] = [],
): SvgFragment {
  const createEntry = ENTRY_FACTORIES[swatch];
  const entries = groups.filter(Boolean).map((group) => createEntry(group, getStyle(group)));
  if (grayLabels.length > 0) entries.push(createEntry(formatList(grayLabels, "or"), getStyle(null)));
  const extraFragment = drawEntries(
    extraEntries.filter((entry) => entry !== false),
    width,
  );
  return stackVertically([
    colorScale ? drawColorBar(colorScale, title ?? "", width) : title ? drawTitle(title, width) : EMPTY_FRAGMENT,
    drawEntries(entries, width),
    translateFragment(extraFragment, 0, extraFragment.height > 0 && (entries.length > 0 || colorScale) ? 4 : 0),
  ]);
}

/**
 * Draws a chart's body in the space that its legend leaves. The legend is below the body, or beside it if the body would
 * otherwise get less than `preferredBodyHeight`.
 */
export function layOutWithLegend(
  size: ChartSize,
  drawLegendIn: (width: number) => SvgFragment,
  drawBody: (size: ChartSize) => SvgFragment,
  preferredBodyHeight = 0,
): SvgFragment {
  const legend = drawLegendIn(size.width);
  if (legend.height === 0) return drawBody(size);
  const sizeAbove = reduceHeight(size, legend.height + LEGEND_GAP);
  if (sizeAbove.height < preferredBodyHeight && size.width >= MIN_WIDTH_FOR_SIDE_LEGEND) {
    const sideLegend = translateFragment(drawLegendIn(SIDE_LEGEND_WIDTH), LEGEND_GAP, 0);
    if (sideLegend.height <= size.height)
      return stackHorizontally([drawBody({ ...size, width: size.width - sideLegend.width }), sideLegend]);
  }
  const body = drawBody(sizeAbove);
  return stackVertically([body, translateFragment(legend, Math.max(0, body.width - legend.width) / 2, LEGEND_GAP)]);
}
