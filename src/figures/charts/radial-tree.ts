import * as Plot from "@observablehq/plot";
import { extent, max, pairs, pointRadial, range } from "d3";
import { formatPercent } from "../../utils/format.ts";
import { createDotEntry, createLineEntry, layOutWithLegend, type LegendEntry } from "../drawing/legend.ts";
import { FOREGROUND_COLOR, GRAY, type Palette } from "../drawing/palette.ts";
import { drawInPixels } from "../drawing/svg.ts";
import { MIN_FONT_SIZE } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines, buildDataTable } from "./data.ts";
import {
  createLeafLabels,
  createLeafMarkers,
  createLeafPalette,
  drawLeafLegend,
  findCommonGroup,
  fitLabel,
  type Leaf,
} from "./leaves.ts";
import { isUnresolved, layOutRadialTree, type RadialNode, traceBranches, type TreeNode } from "./radial-layout.ts";

/** With more leaves than this, leaf labels and support values do not fit. */
export const MAX_LABELED_LEAVES = 200;

const FONT_SIZES = [11, 10, 9, MIN_FONT_SIZE];
/** A label takes at most this fraction of the figure's diameter. */
const MAX_LABEL_FRACTION = 0.26;
const LABEL_OFFSET = 9;
const MAX_RUN_LABELS = 100;
const SUPPORT_RADIUS = 6.5;
const SUPPORT_STYLE = { fill: "white", stroke: GRAY, strokeWidth: 0.7 };
const UNRESOLVED_STYLE = { stroke: GRAY, strokeDasharray: "3 2.5" };

/** A node with the label of its text, or the group that all of its leaves have. */
interface Item extends Leaf {
  node: RadialNode;
  support: number | null;
}

/** Labels the middle leaf of each long run of one group with the group's name, and highlighted leaves with their own. */
function labelGroupRuns(leaves: Item[]): Item[] {
  const labeledLeaves = leaves.map((leaf) => ({ ...leaf, label: "" }));
  const starts = range(leaves.length + 1).filter((index) => leaves[index]?.group !== leaves[index - 1]?.group);
  const runMiddles = pairs(starts)
    .filter(([start, end]) => (end - start) * MAX_RUN_LABELS >= leaves.length)
    .map(([start, end]): [number, string] => [(start + end) >> 1, String(leaves[start].group ?? "")]);
  const highlights = leaves.flatMap(({ isHighlighted, label }, index): [number, string][] =>
    isHighlighted ? [[index, label]] : [],
  );
  const labeledIndices: number[] = [];
  for (const [index, label] of [...highlights, ...runMiddles]) {
    if (labeledIndices.some((other) => Math.abs(other - index) * MAX_LABELED_LEAVES < leaves.length)) continue;
    labeledIndices.push(index);
    labeledLeaves[index].label = label;
  }
  return labeledLeaves;
}

/** Returns the largest font at which no label is shortened or touches the next, and the radius that the labels leave. */
function fitCircle(
  leaves: Item[],
  { width, height, isHeightFixed }: ChartSize,
): { fontSize: number; radius: number; maxLabelWidth: number } {
  const diameter = Math.min(width, height);
  const maxLabelWidth = diameter * MAX_LABEL_FRACTION;
  const minAngle =
    leaves.length > MAX_LABELED_LEAVES ? Infinity : Math.min(...pairs(leaves, (a, b) => b.node.x - a.node.x));
  const circles = FONT_SIZES.map((fontSize) => {
    const labelWidth = max(leaves, (leaf) => fitLabel(leaf, Infinity, fontSize).width)!;
    const radius = diameter / 2 - Math.min(labelWidth, maxLabelWidth) - LABEL_OFFSET;
    const minRadius = fontSize / minAngle - LABEL_OFFSET;
    const preferredRadius = isHeightFixed ? radius : Math.min(radius, 100 + 3 * leaves.length);
    const isFitting = labelWidth <= maxLabelWidth && radius >= minRadius && radius >= diameter / 3.4;
    return { fontSize, radius: Math.max(preferredRadius, minRadius), maxLabelWidth, isFitting };
  });
  return circles.find(({ isFitting }) => isFitting) ?? circles.at(-1)!;
}

function drawTree(items: Item[], palette: Palette, size: ChartSize): SvgFragment {
  const namedLeaves = items.filter(({ node }) => !node.children);
  const hasLeafLabels = namedLeaves.length <= MAX_LABELED_LEAVES;
  const leaves = hasLeafLabels ? namedLeaves : labelGroupRuns(namedLeaves);
  const { fontSize, radius, maxLabelWidth } = fitCircle(leaves, size);
  const labeledLeaves = leaves.map((leaf) => ({ ...leaf, ...fitLabel(leaf, maxLabelWidth, fontSize) }));
  const outerPoints = [
    ...labeledLeaves.map(({ node, width }) => pointRadial(node.x, radius + LABEL_OFFSET + width)),
    [-radius, -radius].map((value) => value - LABEL_OFFSET),
    [radius, radius].map((value) => value + LABEL_OFFSET),
  ];
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => extent(outerPoints, (point) => point[axis]) as number[]);
  const toPixels = (angle: number, distance: number): { x: number; y: number } => {
    const [x, y] = pointRadial(angle, distance);
    return { x: x - left, y: y - top };
  };
  const addPositions = <T extends Item>(list: T[], offset = 0): (T & { x: number; y: number })[] =>
    list.map((item) => ({ ...item, ...toPixels(item.node.x, item.node.y * radius + offset) }));

  const groupsByNode = new Map(items.map(({ node, group }) => [node, group]));
  const branchPoints = items.flatMap(({ node }) =>
    traceBranches(node).flatMap((path, index) =>
      path.map(([angle, fraction]) => ({ child: node.children![index], ...toPixels(angle, fraction * radius) })),
    ),
  );
  const splits = addPositions(items.filter(({ support }) => support !== null));
  const numberedSplits: typeof splits = [];
  for (const split of hasLeafLabels ? splits : []) {
    const isCovered = numberedSplits.some(({ x, y }) => Math.hypot(x - split.x, y - split.y) < 2 * SUPPORT_RADIUS - 1);
    if (split.support! < 1 && !isCovered) numberedSplits.push(split);
  }
  const channels = {
    x: "x",
    y: "y",
    title: ({ label, group, support }: Item) =>
      joinTooltipLines(support === null ? label : `support: ${formatPercent(support)}`, group),
  };
  const lineWidth = hasLeafLabels ? 1.1 : 0.5;
  const nodeRadius = hasLeafLabels ? 2.2 : 1;

  return drawInPixels(right - left, bottom - top, [
    [false, true].map((isDashed) =>
      Plot.line(
        branchPoints.filter(({ child }) => isUnresolved(child.parent!) === isDashed),
        {
          x: "x",
          y: "y",
          z: ({ child }) => child.data,
          stroke: ({ child }) => (palette.groups.length > 0 ? palette.getStyle(groupsByNode.get(child)).color : GRAY),
          strokeWidth: isDashed ? Math.max(0.35, 0.6 * lineWidth) : lineWidth,
          ...(isDashed && UNRESOLVED_STYLE),
        },
      ),
    ),
    Plot.dot(splits, {
      ...channels,
      ...SUPPORT_STYLE,
      r: nodeRadius,
      fill: ({ support }) => (support < 1 ? "white" : FOREGROUND_COLOR),
    }),
    Plot.dot(numberedSplits, { ...channels, ...SUPPORT_STYLE, r: SUPPORT_RADIUS }),
    Plot.text(numberedSplits, {
      ...channels,
      text: ({ support }) => String(Math.floor(support * 100 + 1e-9)),
      fontSize: MIN_FONT_SIZE,
    }),
    createLeafMarkers(addPositions(namedLeaves), palette, { ...channels, r: hasLeafLabels ? 0.3 * fontSize : 2 }),
    [false, true].map((isLeftHalf) =>
      createLeafLabels(
        addPositions(labeledLeaves, LABEL_OFFSET).filter(({ node, text }) => text && node.x > Math.PI === isLeftHalf),
        {
          ...channels,
          text: "text",
          rotate: ({ node }: Item) => (node.x * 180) / Math.PI + (isLeftHalf ? 90 : -90),
          textAnchor: isLeftHalf ? "end" : "start",
          fontSize,
          fill: ({ group }: Item) => palette.getStyle(group).textColor,
        },
      ),
    ),
  ]);
}

function listMarkEntries(items: Item[], hasLeafLabels: boolean): (LegendEntry | false)[] {
  const partialLabel = hasLeafLabels ? "in n% of the trees" : "in most trees";
  return [
    items.some(({ support }) => support === 1) && createDotEntry("in all trees", { fill: FOREGROUND_COLOR, r: 2.5 }),
    items.some(({ support }) => (support ?? 1) < 1) && {
      ...createDotEntry(partialLabel, {}),
      createSwatch: (x, y) => [
        Plot.dot([[x, y]], { ...SUPPORT_STYLE, r: hasLeafLabels ? SUPPORT_RADIUS : 2.5 }),
        hasLeafLabels ? Plot.text(["n"], { x, y: y - 0.5, fontSize: MIN_FONT_SIZE + 1 }) : null,
      ],
    },
    items.some(({ node }) => isUnresolved(node)) && createLineEntry("unresolved", UNRESOLVED_STYLE, 20),
  ];
}

/** Draws an unrooted tree with its leaves on a circle. Branch lengths have no meaning. */
export function drawRadialTree(
  texts: readonly Leaf[],
  nodes: readonly TreeNode[],
  { seed, legendTitle }: { seed: number; legendTitle?: string },
): Chart {
  const itemsByNode = new Map<RadialNode, Item>();
  layOutRadialTree(nodes, seed).eachAfter((node) => {
    const { text, support } = nodes[node.data];
    const leaf = texts[text ?? -1] ?? {
      label: "",
      group: findCommonGroup(node.children!.map((child) => itemsByNode.get(child)!.group)),
    };
    itemsByNode.set(node, { ...leaf, node, support });
  });
  const items = [...itemsByNode.values()];
  const palette = createLeafPalette(texts, items, legendTitle);
  const markEntries = listMarkEntries(items, texts.length <= MAX_LABELED_LEAVES);
  return {
    layOut: (size) =>
      layOutWithLegend(
        size,
        (width) => drawLeafLegend(texts, palette, width, markEntries),
        (bodySize) => drawTree(items, palette, bodySize),
        0.7 * size.width,
      ),
    data: buildDataTable(
      [...nodes.entries()],
      [
        ["node", ([index]) => index],
        ["parent", ([, { parent }]) => parent],
        ["text", ([, { text }]) => texts[text ?? -1]?.label],
        ["support", ([, node]) => node.support],
      ],
    ),
  };
}
