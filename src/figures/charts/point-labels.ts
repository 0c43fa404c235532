// The labels of a scatter plot's points or a network's nodes.
import * as Plot from "@observablehq/plot";
import { max, sum } from "d3";
import {
  type Box,
  countCrossedLabels,
  type Frame,
  type PlacedLabel,
  placeLabels,
  type Position,
} from "../drawing/label-placement.ts";
import type { Palette } from "../drawing/palette.ts";
import { drawInPixels, EMPTY_FRAGMENT } from "../drawing/svg.ts";
import { MIN_FONT_SIZE } from "../drawing/text.ts";
import type { SvgFragment } from "../types.ts";
import { createLeafLabels, fitLabel, type Leaf, RING_GAP } from "./leaves.ts";

export interface LabeledPoint extends Leaf, Position {
  /** A label's color, if it is not that of the point's group. */
  color?: string;
}

/** Points in pixels from the top left corner of their frame. */
export interface PointLayout extends Frame {
  points: LabeledPoint[];
}

/** With more points than this, only highlighted ones are labeled. */
export const MAX_LABELED_POINTS = 150;

const FONT_SIZES = [10, 9, MIN_FONT_SIZE];
const MAX_LABEL_WIDTH = 340;
/** Labels that would cover more of the frame than this are not tried. */
const MAX_COVERED_FRACTION = 0.3;
/** A layout is rejected if leader lines pass through more than this fraction of the labels. */
const MAX_CROSSED_FRACTION = 0.12;
const LIST_LINE_HEIGHT = MIN_FONT_SIZE + 1;
const LIST_GAP = 8;

export function getMarkerRadius(pointCount: number): number {
  return pointCount > 500 ? 2 : pointCount > 40 ? 3.3 : 4;
}

/** Returns the points of a chart that get a label: all of them, or in a large chart those that are highlighted. */
export function selectLabeledPoints<Point extends Leaf>(points: readonly Point[]): Point[] {
  return points
    .filter((point) => points.length <= MAX_LABELED_POINTS || point.isHighlighted)
    .slice(0, MAX_LABELED_POINTS);
}

/** Lists the labels after their numbers, in as many columns as fit in `width`. */
function drawNumberedList(points: readonly Leaf[], width: number): SvgFragment {
  const items = points.map((point, index) => ({ ...point, label: `${index + 1} ${point.label}` }));
  const labels = items.map((item) => fitLabel(item, Math.min(width, MAX_LABEL_WIDTH), MIN_FONT_SIZE));
  const columnCount = Math.floor((width + LIST_GAP) / (max(labels, (label) => label.width)! + LIST_GAP)) || 1;
  const rowCount = Math.ceil(items.length / columnCount);
  return drawInPixels(width, rowCount * LIST_LINE_HEIGHT + LIST_GAP, [
    createLeafLabels(items, {
      x: (_, index) => (Math.floor(index / rowCount) * (width + LIST_GAP)) / columnCount,
      y: (_, index) => LIST_GAP + ((index % rowCount) + 0.5) * LIST_LINE_HEIGHT,
      text: labels.map(({ text }) => text),
      textAnchor: "start",
      fontSize: MIN_FONT_SIZE,
    }),
  ]);
}

function createLabelMarks(
  points: LabeledPoint[],
  labels: (PlacedLabel | undefined)[],
  texts: string[],
  fontSize: number,
  palette: Palette,
): Plot.Markish {
  const items = points.flatMap((point, index) => {
    const box = labels[index];
    // The box is an upper bound, so the text is anchored at the side that faces its point.
    const side = box && Math.abs(box.x - point.x) > box.halfWidth ? Math.sign(box.x - point.x) : 0;
    return box ? [{ ...point, box, side, text: texts[index] }] : [];
  });
  type Item = (typeof items)[number];
  const getColor = (item: Item): string => item.color ?? palette.getStyle(item.group).textColor;
  return [
    Plot.link(
      items.filter(({ box }) => box.leader),
      {
        x1: ({ box }) => box.leader[0].x,
        y1: ({ box }) => box.leader[0].y,
        x2: ({ box }) => box.leader[1].x,
        y2: ({ box }) => box.leader[1].y,
        stroke: getColor,
        strokeWidth: 0.5,
      },
    ),
    (["end", "middle", "start"] as const).map((textAnchor, index) =>
      createLeafLabels(
        items.filter(({ side }) => side === index - 1),
        {
          x: ({ box, side }: Item) => box.x - side * (box.halfWidth - 1),
          y: ({ box }: Item) => box.y,
          text: "text",
          textAnchor,
          fontSize,
          fill: getColor,
          stroke: "white",
          strokeWidth: 2,
          strokeOpacity: 0.8,
          title: "label",
        },
      ),
    ),
  ];
}

/**
 * Labels every point of `labeledItems` without overlap, with leader lines where needed. If their names do not fit even in
 * the smallest font, the points are numbered, and `list` has the names. `layOut` returns those points, followed by any
 * others that labels must avoid, in a frame that leaves `listHeight` for the list.
 */
export function labelPoints<Layout extends PointLayout>(
  labeledItems: readonly Leaf[],
  layOut: (listHeight: number) => Layout,
  { palette, markerRadius, listWidth }: { palette: Palette; markerRadius: number; listWidth: number },
): { layout: Layout; marks: Plot.Markish; list: SvgFragment } {
  const tryLabels = (layout: Layout, fontSize: number, isNumbered: boolean): Plot.Markish | undefined => {
    const points = layout.points.slice(0, labeledItems.length);
    const labels = points.map((point, index) =>
      fitLabel(isNumbered ? { ...point, label: String(index + 1) } : point, MAX_LABEL_WIDTH, fontSize),
    );
    if (
      !isNumbered &&
      sum(labels, ({ width }) => width * fontSize) > MAX_COVERED_FRACTION * layout.width * layout.height
    )
      return undefined;
    const requests = points.map(({ x, y, isHighlighted }, index) => ({
      x,
      y,
      halfWidth: labels[index].width / 2 + 1,
      halfHeight: fontSize / 2 + 0.5,
      markerRadius: markerRadius + (isHighlighted ? RING_GAP : 0) + 0.5,
    }));
    const otherMarkers = layout.points
      .slice(points.length)
      .map(({ x, y }): Box => ({ x, y, halfWidth: markerRadius, halfHeight: markerRadius }));
    const boxes = placeLabels(requests, layout, otherMarkers);
    const isLegible =
      boxes.every((box) => box !== undefined) && countCrossedLabels(boxes) <= MAX_CROSSED_FRACTION * boxes.length;
    const texts = labels.map(({ text }) => text);
    return isLegible || isNumbered ? createLabelMarks(points, boxes, texts, fontSize, palette) : undefined;
  };

  const layout = layOut(0);
  for (const fontSize of FONT_SIZES) {
    const marks = tryLabels(layout, fontSize, false);
    if (marks) return { layout, marks, list: EMPTY_FRAGMENT };
  }
  const list = drawNumberedList(labeledItems, listWidth);
  const numberedLayout = layOut(list.height);
  return { layout: numberedLayout, marks: tryLabels(numberedLayout, MIN_FONT_SIZE, true), list };
}
