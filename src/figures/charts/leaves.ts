// Texts as the items of a chart: the leaves of a tree, the points of a map, the rows of a heat map.
import * as Plot from "@observablehq/plot";
import { greatest, mean, rollup } from "d3";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { createDotEntry, drawLegend, type LegendEntry } from "../drawing/legend.ts";
import { COLORS, createPalette, FOREGROUND_COLOR, type Group, type Palette } from "../drawing/palette.ts";
import { BOLD_WIDTH_FACTOR, measureText, truncateLabel } from "../drawing/text.ts";
import type { SvgFragment } from "../types.ts";

export interface Leaf {
  label: string;
  group?: Group;
  /** It has a bold label, and a ring around its marker. */
  isHighlighted?: boolean | undefined;
}

const RING_STYLE = { stroke: FOREGROUND_COLOR, strokeWidth: 1.1 };
/** From a marker's radius to its ring's. */
export const RING_GAP = 2.5;

/**
 * Returns one leaf that represents `leaves`. It has their most common group if at least 75% belong to that, or their
 * mean if the groups are numbers.
 */
export function collapseLeaves(leaves: readonly Leaf[]): Leaf {
  if (leaves.length === 1) return leaves[0];
  const totalLabel = formatCount(leaves.length, "text");
  const highlight = leaves.some((leaf) => leaf.isHighlighted) && { isHighlighted: true };
  const meanValue = mean(leaves, ({ group }) => (typeof group === "number" ? group : undefined));
  if (meanValue !== undefined)
    return { label: `${totalLabel}, mean ${Number(meanValue.toPrecision(4))}`, group: meanValue, ...highlight };
  const groupSizes = rollup(
    leaves,
    ({ length }) => length,
    ({ group }) => group ?? null,
  );
  const [group, groupSize] = greatest(groupSizes, ([, memberCount]) => memberCount)!;
  if (groupSize === leaves.length)
    return { label: group === null ? totalLabel : `${group} (${totalLabel})`, group, ...highlight };
  return {
    label: `${group ?? "unlabeled"} (${formatInteger(groupSize)} of ${totalLabel})`,
    group: groupSize >= 0.75 * leaves.length ? group : null,
    ...highlight,
  };
}

/**
 * If there are enough colors, they are assigned in the order of `texts`, so that every figure agrees. Otherwise they are
 * assigned in the order of `drawnItems`, so that adjacent groups differ. A drawn item without a group mixes several.
 */
export function createLeafPalette(texts: readonly Leaf[], drawnItems: readonly Leaf[], legendTitle?: string): Palette {
  const [groups, drawnGroups] = [texts, drawnItems].map((leaves) => leaves.map(({ group }) => group ?? null));
  const palette = createPalette(groups, {
    groups: new Set(groups.filter(Boolean)).size > COLORS.length ? drawnGroups : undefined,
    legendTitle,
  });
  const drawnGroupSet = new Set(drawnGroups);
  const textSet = new Set(texts);
  const hasMixedItem = drawnItems.some((item) => (item.group ?? null) === null && !textSet.has(item));
  return {
    ...palette,
    groups: palette.groups.filter((group) => drawnGroupSet.has(group)),
    grayLabels: palette.groups.length > 0 && hasMixedItem ? ["mixed", ...palette.grayLabels] : palette.grayLabels,
  };
}

/** Returns the group of an internal node: that of its children if they all have the same, and otherwise null. */
export function findCommonGroup(groups: Group[]): Group {
  return groups.every((group) => group === groups[0]) ? groups[0] : null;
}

/** Returns a leaf's label as it fits in `maxWidth`, and its width. */
export function fitLabel(
  { label, isHighlighted }: Leaf,
  maxWidth: number,
  fontSize: number,
): { text: string; width: number } {
  const widthFactor = isHighlighted ? BOLD_WIDTH_FACTOR : 1;
  const text = truncateLabel(label, maxWidth / widthFactor, fontSize);
  return { text, width: measureText(text, fontSize) * widthFactor };
}

/** Returns each leaf's symbol. Highlighted leaves are drawn last, so that no other covers them. */
export function createLeafMarkers(
  leaves: readonly Leaf[],
  palette: Palette,
  options: Plot.DotOptions & { r: number },
): Plot.Markish {
  const createSymbols = (isHighlighted: boolean, overrides: Plot.DotOptions = {}): Plot.Markish =>
    Plot.dot(leaves, {
      fill: ({ group }: Leaf) => palette.getStyle(group).color,
      symbol: ({ group }: Leaf) => palette.getStyle(group).symbol,
      ...options,
      filter: (leaf: Leaf) => Boolean(leaf.isHighlighted) === isHighlighted,
      ...overrides,
    });
  if (!leaves.some((leaf) => leaf.isHighlighted)) return createSymbols(false);
  return [
    createSymbols(false),
    createSymbols(true, { ...RING_STYLE, fill: "white", fillOpacity: 1, symbol: "circle", r: options.r + RING_GAP }),
    createSymbols(true, { fillOpacity: 1 }),
  ];
}

/** Returns the leaves' labels, in bold for those that are highlighted. */
export function createLeafLabels(leaves: readonly Leaf[], options: Plot.TextOptions): Plot.Markish {
  return [...new Set(leaves.map((leaf) => Boolean(leaf.isHighlighted)))].map((isHighlighted) =>
    Plot.text(leaves, {
      ...options,
      filter: (leaf: Leaf) => Boolean(leaf.isHighlighted) === isHighlighted,
      fontWeight: isHighlighted ? "bold" : undefined,
    }),
  );
}

/** Draws the key to the markers of `createLeafMarkers`, and to the chart's other marks. */
export function drawLeafLegend(
  leaves: readonly Leaf[],
  palette: Palette,
  width: number,
  extraEntries: (LegendEntry | false)[] = [],
): SvgFragment {
  const highlightEntry =
    leaves.some((leaf) => leaf.isHighlighted) && createDotEntry("highlighted", { ...RING_STYLE, r: 5 });
  return drawLegend(palette, "symbol", width, [highlightEntry, ...extraEntries]);
}
