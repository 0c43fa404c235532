import * as Plot from "@observablehq/plot";
import { extent, forceLink, forceManyBody, forceSimulation, forceX, forceY, group, max, scaleLinear, sort } from "d3";
import type { NetworkEdge } from "../../formats/view.ts";
import { Random } from "../../utils/random.ts";
import type { Position } from "../drawing/label-placement.ts";
import { createLineEntry, layOutWithLegend } from "../drawing/legend.ts";
import { createPalette, type Palette } from "../drawing/palette.ts";
import { drawInPixels, fitHeight, reduceHeight, stackVertically } from "../drawing/svg.ts";
import { formatRounded } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { buildDataTable, joinTooltipLines } from "./data.ts";
import { createLeafMarkers, drawLeafLegend, type Leaf } from "./leaves.ts";
import { getMarkerRadius, type LabeledPoint, labelPoints, selectLabeledPoints } from "./point-labels.ts";

/** A larger network is reduced to the strongest edges of each node. */
export const MAX_NETWORK_EDGES = 3000;

/** Each step costs about as much per node, so a large network gets fewer. */
const MAX_STEP_COUNT = 300;
const MIN_STEP_COUNT = 30;
const NODE_STEP_BUDGET = 150_000;
const FRAME_MARGIN = 30;
const MIN_FRAME_HEIGHT = 160;
const EDGE_COLOR = "#8c8c8c";
/** Edges are drawn in this many classes of width, each as one path. */
const WIDTH_CLASS_COUNT = 12;

export interface NetworkOptions {
  seed: number;
  /** The nodes, with related ones adjacent. The layout starts from a circle in this order. */
  order: readonly number[];
  legendTitle?: string;
}

/** Returns all edges, or in a large network each node's strongest few. */
function selectEdges(edges: readonly NetworkEdge[], nodeCount: number): readonly NetworkEdge[] {
  if (edges.length <= MAX_NETWORK_EDGES) return edges;
  const edgesPerNode = Math.max(2, Math.floor(MAX_NETWORK_EDGES / nodeCount));
  const degrees = new Uint32Array(nodeCount);
  return sort(edges, ({ weight }) => -weight).filter(
    ({ source, target }) => Math.min(degrees[source]++, degrees[target]++) < edgesPerNode,
  );
}

/** A force-directed layout, in which edges pull in proportion to their weights and all nodes repel each other. */
function computePositions(edges: readonly NetworkEdge[], { seed, order }: NetworkOptions): Position[] {
  const random = new Random(seed);
  const radius = 12 * Math.sqrt(order.length);
  const positions: Position[] = [];
  for (const [rank, node] of order.entries()) {
    const [angle, distance] = [(2 * Math.PI * rank) / order.length, radius * (0.7 + 0.3 * random.nextFloat())];
    positions[node] = { x: distance * Math.cos(angle), y: distance * Math.sin(angle) };
  }
  const totalWeights = new Float64Array(order.length);
  for (const { source, target, weight } of edges) for (const node of [source, target]) totalWeights[node] += weight;
  const links = edges.map(({ source, target, weight }) => ({
    source,
    target,
    strength: weight / Math.min(totalWeights[source], totalWeights[target]),
  }));
  const stepCount = Math.max(MIN_STEP_COUNT, Math.min(MAX_STEP_COUNT, Math.floor(NODE_STEP_BUDGET / order.length)));
  forceSimulation(positions)
    .stop()
    .randomSource(() => random.nextFloat())
    .alphaDecay(1 - 0.01 ** (1 / stepCount))
    .force(
      "edges",
      forceLink<Position & { index?: number }, (typeof links)[number]>(links)
        .distance(25)
        .strength(({ strength }) => strength),
    )
    .force(
      "repulsion",
      forceManyBody()
        .strength(-45)
        .theta(order.length > 500 ? 1.5 : 0.9),
    )
    .force("x", forceX().strength(0.08))
    .force("y", forceY().strength(0.08))
    .tick(stepCount);
  return positions.map(({ x, y }) => ({ x, y }));
}

/** `fraction` is an edge's weight relative to the largest. */
function getEdgeStyle(fraction: number, nodeCount: number): Plot.MarkOptions {
  const strokeWidth = (0.35 + 2.8 * fraction) * (nodeCount > 500 ? 0.5 : 1);
  return { stroke: EDGE_COLOR, strokeWidth, strokeOpacity: 0.4 + 0.5 * fraction };
}

function drawNodesAndEdges(
  nodes: LabeledPoint[],
  edges: readonly NetworkEdge[],
  palette: Palette,
  size: ChartSize,
): SvgFragment {
  const labeledNodes = selectLabeledPoints(nodes);
  const markerRadius = getMarkerRadius(nodes.length);
  const { layout, marks, list } = labelPoints(
    labeledNodes,
    (listHeight) => {
      const { width } = size;
      const height = fitHeight(
        reduceHeight(size, listHeight),
        Math.min(width, 200 + 10 * nodes.length),
        MIN_FRAME_HEIGHT,
      );
      const [toPixelX, toPixelY] = (["x", "y"] as const).map((axis) =>
        scaleLinear(extent(nodes, (node) => node[axis]) as number[], [
          FRAME_MARGIN,
          (axis === "x" ? width : height) - FRAME_MARGIN,
        ]),
      );
      const toPixels = (node: LabeledPoint): LabeledPoint => ({ ...node, x: toPixelX(node.x), y: toPixelY(node.y) });
      return { width, height, points: labeledNodes.map(toPixels), pixelNodes: nodes.map(toPixels) };
    },
    { palette, markerRadius, listWidth: size.width },
  );
  const { width, height, pixelNodes } = layout;
  const maxWeight = max(edges, ({ weight }) => weight)!;
  const edgesByWidth = group(edges, ({ weight }) => Math.round((WIDTH_CLASS_COUNT * weight) / maxWeight));
  const body = drawInPixels(width, height, [
    sort(edgesByWidth, ([widthClass]) => widthClass).map(([widthClass, classEdges]) =>
      // An undefined point ends a segment of the path.
      Plot.line(
        classEdges.flatMap(({ source, target }) => [pixelNodes[source], pixelNodes[target], {}]),
        { x: "x", y: "y", ...getEdgeStyle(widthClass / WIDTH_CLASS_COUNT, nodes.length) },
      ),
    ),
    createLeafMarkers(pixelNodes, palette, {
      x: "x",
      y: "y",
      r: markerRadius,
      title: (node: Leaf) => joinTooltipLines(node.label, node.group),
    }),
    marks,
  ]);
  return stackVertically([body, list]);
}

/** Draws a weighted, undirected graph of texts. Only the edges have a meaning: positions and distances have none. */
export function drawNetwork(texts: readonly Leaf[], allEdges: readonly NetworkEdge[], options: NetworkOptions): Chart {
  const edges = selectEdges(allEdges, texts.length);
  const nodes = computePositions(edges, options).map((position, index) => ({ ...texts[index], ...position }));
  const palette = createPalette(
    texts.map((text) => text.group),
    options,
  );
  const maxWeight = max(edges, ({ weight }) => weight) ?? 1;
  const weightEntries = scaleLinear([0, maxWeight], [0, 1])
    .ticks(3)
    .slice(1)
    .map((weight) =>
      createLineEntry(`weight ${formatRounded(weight)}`, getEdgeStyle(weight / maxWeight, texts.length)),
    );
  return {
    layOut: (size) =>
      layOutWithLegend(
        size,
        (width) => drawLeafLegend(texts, palette, width, weightEntries),
        (bodySize) => drawNodesAndEdges(nodes, edges, palette, bodySize),
        size.width / 2,
      ),
    data: buildDataTable(nodes, [
      ["label", (node) => node.label],
      ["group", (node) => node.group],
      ["x", (node) => node.x],
      ["y", (node) => node.y],
    ]),
  };
}
