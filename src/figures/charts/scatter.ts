import * as Plot from "@observablehq/plot";
import { extent, scaleLinear } from "d3";
import { type Axis, computeLeftMargin, computeSideMargin, buildScale, type Scale } from "../drawing/axes.ts";
import { type Box, hasOverlap, isInsideFrame } from "../drawing/label-placement.ts";
import { createLineEntry, layOutWithLegend } from "../drawing/legend.ts";
import { createPalette, FOREGROUND_COLOR, GRAY, type Palette, type PaletteOptions } from "../drawing/palette.ts";
import {
  AXIS_HEIGHT,
  drawInPixels,
  drawPlot,
  fitHeight,
  overlayFragments,
  reduceHeight,
  stackVertically,
  translateFragment,
} from "../drawing/svg.ts";
import { formatRounded } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines, buildDataTable } from "./data.ts";
import { createLeafMarkers, drawLeafLegend, fitLabel } from "./leaves.ts";
import {
  getMarkerRadius,
  type LabeledPoint,
  labelPoints,
  MAX_LABELED_POINTS,
  type PointLayout,
  selectLabeledPoints,
} from "./point-labels.ts";

export type Point = LabeledPoint;

export interface ScatterOptions extends PaletteOptions {
  x: Axis;
  y: Axis;
  /** Both axes have the same scale, so that distances are undistorted. */
  isIsometric?: boolean;
  /**
   * Where labels are drawn: beside their markers (the default), or only in tooltips unless they are highlighted. If they
   * are drawn instead of markers, one that would overlap an earlier one is omitted.
   */
  labels?: "beside" | "instead" | "none";
  /** Labeled arrows from the origin, as in a biplot, and what they show. */
  arrows?: { tips: Point[]; legendLabel: string };
}

interface ScatterLayout extends PointLayout {
  x: Scale;
  y: Scale;
  toPixels: (point: Point) => Point;
}

const MARGIN_TOP = 6;
/** For the vertical axis, and the last tick of the horizontal one. */
const HORIZONTAL_MARGINS = 72;
const FRAME_ASPECT_RATIO = 0.85;
const MIN_FRAME_HEIGHT = 160;
/** The axes are longer than the data's range by this factor. */
const DOMAIN_PADDING = 1.14;
const WORD_FONT_SIZE = 10;
const ARROW_STYLE = { stroke: GRAY, strokeWidth: 0.8 };

type Interval = [number, number];

function centerInterval([low, high]: Interval, length: number): Interval {
  return [(low + high - length) / 2, (low + high + length) / 2];
}

function layOutFrame(
  allPoints: readonly Point[],
  options: ScatterOptions,
  size: ChartSize,
): Omit<ScatterLayout, "points"> {
  const [xExtent, yExtent] = [extent(allPoints, ({ x }) => x), extent(allPoints, ({ y }) => y)] as Interval[];
  const width = size.width - HORIZONTAL_MARGINS;
  const height = fitHeight(reduceHeight(size, MARGIN_TOP + AXIS_HEIGHT), width * FRAME_ASPECT_RATIO, MIN_FRAME_HEIGHT);
  const unitsPerPixel = [(xExtent[1] - xExtent[0]) / width, (yExtent[1] - yExtent[0]) / height];
  const [xUnit, yUnit] = unitsPerPixel.map(
    (unit) => DOMAIN_PADDING * (options.isIsometric ? Math.max(...unitsPerPixel) : unit) || 0.001,
  );
  const countTicks = (length: number): number => Math.max(3, Math.floor(length / 85));
  const x = buildScale({ domain: centerInterval(xExtent, xUnit * width), ...options.x }, xExtent, countTicks(width));
  const y = buildScale({ domain: centerInterval(yExtent, yUnit * height), ...options.y }, yExtent, countTicks(height));
  const [toPixelX, toPixelY] = [scaleLinear(x.domain, [0, width]), scaleLinear(y.domain, [height, 0])];
  return { width, height, x, y, toPixels: (point) => ({ ...point, x: toPixelX(point.x), y: toPixelY(point.y) }) };
}

const formatTooltip = ({ label, group, x, y }: Point): string =>
  joinTooltipLines(label, group, `${formatRounded(x)}, ${formatRounded(y)}`);

/** Draws each point as its label, unless that would overlap an earlier one. */
function createWordMarks(points: readonly Point[], layout: ScatterLayout): Plot.Markish {
  const occupiedBoxes: Box[] = [];
  const words = points.flatMap((point) => {
    const { text, width } = fitLabel(point, layout.width / 2, WORD_FONT_SIZE);
    const box = { ...layout.toPixels(point), halfWidth: width / 2 + 2, halfHeight: WORD_FONT_SIZE / 2 + 0.5 };
    if (!isInsideFrame(box, layout) || occupiedBoxes.some((occupiedBox) => hasOverlap(box, occupiedBox))) return [];
    occupiedBoxes.push(box);
    return { ...box, text, title: formatTooltip(point) };
  });
  return Plot.text(words, { x: "x", y: "y", text: "text", title: "title", fontSize: WORD_FONT_SIZE });
}

function drawScatterBody(
  points: readonly Point[],
  palette: Palette,
  options: ScatterOptions,
  size: ChartSize,
): SvgFragment {
  const { labels = "beside" } = options;
  const tips = (options.arrows?.tips ?? []).map((tip) => ({ ...tip, color: FOREGROUND_COLOR }));
  const labeledPoints = selectLabeledPoints(
    labels === "beside" ? points : points.filter((point) => point.isHighlighted),
  );
  // In a large chart labels cannot avoid the other points.
  const avoidedPoints =
    tips.length > 0 && points.length <= MAX_LABELED_POINTS
      ? points.filter((point) => !labeledPoints.includes(point))
      : [];
  const markerRadius = getMarkerRadius(points.length);
  const { layout, marks, list } = labelPoints(
    [...labeledPoints, ...tips],
    (listHeight): ScatterLayout => {
      const frame = layOutFrame([...points, ...tips], options, reduceHeight(size, listHeight));
      return { ...frame, points: [...labeledPoints, ...tips, ...avoidedPoints].map(frame.toPixels) };
    },
    { palette, markerRadius, listWidth: size.width },
  );
  const { x, y, width, height, toPixels } = layout;
  const marginLeft = computeLeftMargin(y);
  const origin = toPixels({ label: "", x: 0, y: 0 });
  const axes = drawPlot({
    width: marginLeft + width + computeSideMargin(x),
    height: MARGIN_TOP + height + AXIS_HEIGHT,
    marginLeft,
    marginRight: computeSideMargin(x),
    marginTop: MARGIN_TOP,
    marginBottom: AXIS_HEIGHT,
    x: { ...x, grid: true },
    y: { ...y, grid: true },
    marks: [Plot.frame({ strokeOpacity: 0.5 })],
  });
  const content = drawInPixels(width, height, [
    Plot.arrow(tips.map(toPixels), { x1: origin.x, y1: origin.y, x2: "x", y2: "y", headLength: 10, ...ARROW_STYLE }),
    labels === "instead"
      ? createWordMarks(points, layout)
      : createLeafMarkers(points.map(toPixels), palette, {
          x: "x",
          y: "y",
          r: markerRadius,
          fillOpacity: points.length > 500 ? 0.6 : 1,
          title: points.map(formatTooltip),
        }),
    marks,
  ]);
  return stackVertically([overlayFragments([axes, translateFragment(content, marginLeft, MARGIN_TOP)]), list]);
}

export function drawScatterPlot(points: readonly Point[], options: ScatterOptions): Chart {
  const { arrows } = options;
  const palette = createPalette(
    points.map(({ group }) => group),
    options,
  );
  const arrowEntry = arrows !== undefined && createLineEntry(arrows.legendLabel, ARROW_STYLE);
  return {
    layOut: (size) =>
      layOutWithLegend(
        size,
        (width) => drawLeafLegend(points, palette, width, [arrowEntry]),
        (bodySize) => drawScatterBody(points, palette, options, bodySize),
        size.width / 2,
      ),
    data: buildDataTable(
      [...points, ...(arrows?.tips.map((tip) => ({ ...tip, group: arrows.legendLabel })) ?? [])],
      [
        ["label", (point) => point.label],
        ["group", (point) => point.group],
        [options.x.label, (point) => point.x],
        [options.y.label, (point) => point.y],
      ],
    ),
  };
}
