import * as Plot from "@observablehq/plot";
import { hierarchy, max } from "d3";
import type { Merge } from "../../clustering/linkage.ts";
import { formatCount } from "../../utils/format.ts";
import { computeSideMargin, buildScale, type Threshold, createThresholdMarks } from "../drawing/axes.ts";
import { layOutWithLegend } from "../drawing/legend.ts";
import { GRAY, type Palette } from "../drawing/palette.ts";
import { AXIS_HEIGHT, addAxisLabel, drawPlot, fitHeight, reduceHeight, TICKS_HEIGHT } from "../drawing/svg.ts";
import { fitFontSize, formatRounded, measureText, MIN_FONT_SIZE } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines, buildDataTable } from "./data.ts";
import {
  collapseLeaves,
  createLeafLabels,
  createLeafMarkers,
  createLeafPalette,
  drawLeafLegend,
  findCommonGroup,
  fitLabel,
  type Leaf,
} from "./leaves.ts";

/** A tree with more leaves than this is collapsed to COLLAPSED_LEAF_COUNT branches. */
export const MAX_DENDROGRAM_LEAVES = 200;
export const COLLAPSED_LEAF_COUNT = 80;

/** Labels take at most this fraction of the width. */
const MAX_LABEL_FRACTION = 0.56;
const LABEL_OFFSET = 9;

export interface DendrogramOptions {
  axisLabel: string;
  /** The height at which the tree is cut into clusters. */
  cut?: Threshold | undefined;
  legendTitle?: string;
}

interface Node extends Leaf {
  height: number;
  /** The vertical position, in rows. */
  y: number;
  size: number;
  children: Node[];
}

/** Returns the visible nodes in post-order. */
function layOutNodes(texts: readonly Leaf[], merges: readonly Merge[]): Node[] {
  const textCount = texts.length;
  const createChildAccessor = (minInternalId: number) => (id: number) =>
    id < minInternalId ? undefined : [merges[id - textCount].left, merges[id - textCount].right];
  const firstVisibleMergeId = textCount > MAX_DENDROGRAM_LEAVES ? 2 * textCount - COLLAPSED_LEAF_COUNT : textCount;
  const nodes = new Map<number, Node>();
  let rowCount = 0;
  hierarchy(2 * textCount - 2, createChildAccessor(firstVisibleMergeId)).eachAfter(
    ({ data: id, children: childNodes }) => {
      if (!childNodes) {
        const members = hierarchy(id, createChildAccessor(textCount)).leaves();
        const leaf = collapseLeaves(members.map(({ data }) => texts[data]));
        return void nodes.set(id, { ...leaf, height: 0, y: rowCount++, size: members.length, children: [] });
      }
      const children = childNodes.map(({ data }) => nodes.get(data)!);
      const { height, size } = merges[id - textCount];
      const group = findCommonGroup(children.map((child) => child.group));
      nodes.set(id, {
        label: formatCount(size, "text"),
        group,
        height,
        y: (children[0].y + children[1].y) / 2,
        size,
        children,
      });
    },
  );
  return [...nodes.values()];
}

function getPreferredRowHeight(leafCount: number): number {
  return leafCount < 20 ? 22 : 13;
}

function drawTree(
  nodes: Node[],
  palette: Palette,
  { axisLabel, cut }: DendrogramOptions,
  size: ChartSize,
): SvgFragment {
  const leaves = nodes.filter(({ children }) => children.length === 0);
  const internalNodes = nodes.filter(({ children }) => children.length > 0);
  const edges = internalNodes.flatMap((parent) => parent.children.map((child) => ({ parent, child })));
  const marginTop = cut ? 18 : 0;
  const treeHeight = fitHeight(
    reduceHeight(size, marginTop + AXIS_HEIGHT),
    leaves.length * getPreferredRowHeight(leaves.length),
    leaves.length * MIN_FONT_SIZE,
  );
  const fontSize = fitFontSize(treeHeight / leaves.length);
  const labels = leaves.map((leaf) => fitLabel(leaf, size.width * MAX_LABEL_FRACTION, fontSize));
  const cutOverhang = measureText(cut?.label ?? "") / 2;
  const marginRight = Math.max(max(labels, ({ width }) => width)! + LABEL_OFFSET, cutOverhang);
  const xScale = buildScale(
    { label: axisLabel },
    [0, ...internalNodes.map(({ height }) => height)],
    Math.max(2, Math.floor((size.width - marginRight) / 80)),
  );
  const marginLeft = Math.max(computeSideMargin(xScale), cutOverhang);
  const formatTooltip = (node: Node): string =>
    joinTooltipLines(node.label, node.group, node.children.length > 0 && `joined at ${formatRounded(node.height)}`);
  const tree = drawPlot({
    width: size.width,
    height: marginTop + treeHeight + TICKS_HEIGHT,
    marginLeft,
    marginRight,
    marginTop,
    marginBottom: TICKS_HEIGHT,
    x: { ...xScale, label: null, reverse: true },
    y: { domain: [leaves.length - 0.25, -0.5], axis: null },
    marks: [
      Plot.frame({ anchor: "bottom", strokeOpacity: 0.5 }),
      createThresholdMarks(cut ? [cut] : []),
      Plot.link(edges, {
        x1: ({ parent }) => parent.height,
        y1: ({ parent }) => parent.y,
        x2: ({ child }) => child.height,
        y2: ({ child }) => child.y,
        stroke: ({ child }) => (palette.groups.length > 0 ? palette.getStyle(child.group).color : GRAY),
        strokeWidth: fontSize < 10 ? 1 : 1.2,
        strokeLinecap: "square",
        curve: "step-before",
      }),
      Plot.dot(internalNodes, { x: "height", y: "y", r: 5, fill: "white", fillOpacity: 0, title: formatTooltip }),
      createLeafMarkers(leaves, palette, { x: 0, y: "y", r: 0.3 * fontSize, title: formatTooltip }),
      createLeafLabels(leaves, {
        x: 0,
        y: "y",
        dx: LABEL_OFFSET,
        text: labels.map(({ text }) => text),
        textAnchor: "start",
        fontSize,
        fill: ({ group }: Node) => palette.getStyle(group).textColor,
        title: formatTooltip,
      }),
    ],
  });
  return addAxisLabel(tree, axisLabel, marginLeft, marginRight);
}

/** The root is on the left and the labels are on the right. A branch has a group's color if all its leaves do. */
export function drawDendrogram(texts: readonly Leaf[], merges: readonly Merge[], options: DendrogramOptions): Chart {
  const nodes = layOutNodes(texts, merges);
  const palette = createLeafPalette(texts, nodes, options.legendTitle);
  const leafCount = (nodes.length + 1) / 2;
  const getNodeName = (id: number): string => texts[id]?.label ?? `merge ${id - texts.length + 1}`;
  return {
    layOut: (size) =>
      layOutWithLegend(
        size,
        (width) => drawLeafLegend(texts, palette, width),
        (bodySize) => drawTree(nodes, palette, options, bodySize),
        leafCount * getPreferredRowHeight(leafCount) + AXIS_HEIGHT,
      ),
    data: buildDataTable(
      [...merges.entries()],
      [
        ["merge", ([index]) => index + 1],
        ["left", ([, { left }]) => getNodeName(left)],
        ["right", ([, { right }]) => getNodeName(right)],
        ["height", ([, { height }]) => height],
        ["size", ([, { size }]) => size],
      ],
    ),
  };
}
