import type { SymbolName } from "@observablehq/plot";
import { extent, interpolateViridis, rollup, type ScaleSequential, scaleSequential, sort } from "d3";

/**
 * Okabe and Ito's hues, adjusted so that each has a contrast of 3:1 on white, as a label needs, and any two are 25
 * CIELAB units apart with normal vision, protanopia, deuteranopia and tritanopia.
 */
export const COLORS = ["#173dd3", "#e4750d", "#007b50", "#b14395", "#2d180b", "#3395ff", "#745206", "#65014d"];

export const FOREGROUND_COLOR = "#222222";
export const GRAY = "#6b6b6b";

/** There is one symbol fewer than colors, so the first 56 groups have distinct pairs of both. */
const SYMBOLS: SymbolName[] = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"];
const DASH_PATTERNS = ["none", "7 3", "2 2", "9 3 2 3", "4 4", "12 3", "1 4"];

const MAX_STYLE_COUNT = COLORS.length * SYMBOLS.length;

/** The rest of viridis is too pale for a small marker on white. */
const VIRIDIS_FRACTION = 0.88;

/** What an item is colored by: the name of a category, or a number on a continuous scale. */
export type Group = string | number | null | undefined;

/** Color is never the only cue for a category: points also differ in symbol, and lines in dash pattern. */
export interface Style {
  color: string;
  textColor: string;
  symbol: SymbolName;
  dash: string;
}

const DEFAULT_STYLE: Style = { color: GRAY, textColor: GRAY, symbol: "circle", dash: "none" };
/** For a chart in which no item has a group. */
const UNGROUPED_STYLE: Style = { ...DEFAULT_STYLE, color: COLORS[0], textColor: FOREGROUND_COLOR };

export interface Palette {
  /** The categories that have a style. */
  groups: string[];
  /** Present if the groups are numbers. */
  colorScale?: ScaleSequential<string>;
  /** What gray items are, for the legend: "other", "unknown". */
  grayLabels: string[];
  /** The heading of the legend. */
  title?: string | undefined;
  getStyle: (group: Group) => Style;
}

export interface PaletteOptions {
  /** The order in which categories get their styles. By default it is that of their first items. */
  groups?: readonly Group[] | undefined;
  colors?: readonly string[] | undefined;
  legendTitle?: string | undefined;
  /** What an item without a group is, for the legend. By default it is "unknown". */
  ungroupedLabel?: string | undefined;
}

function createContinuousStyles(values: number[]): Pick<Palette, "colorScale" | "getStyle"> {
  const colorScale = scaleSequential((fraction) => interpolateViridis(fraction * VIRIDIS_FRACTION)).domain(
    extent(values) as number[],
  );
  return {
    colorScale,
    // A cross differs from the scale's circles in grayscale too.
    getStyle: (group) =>
      typeof group === "number"
        ? { ...UNGROUPED_STYLE, color: colorScale(group) }
        : { ...DEFAULT_STYLE, symbol: "cross" },
  };
}

/** `itemGroups` has the group of each item. If there are more categories than styles, the smallest are gray. */
export function createPalette(itemGroups: readonly Group[], options: PaletteOptions = {}): Palette {
  const { colors = COLORS, legendTitle: title, ungroupedLabel = "unknown" } = options;
  const knownGroups = itemGroups.filter((group) => group !== null && group !== undefined);
  if (knownGroups.length === 0) return { groups: [], grayLabels: [], getStyle: () => UNGROUPED_STYLE };
  const grayLabels = knownGroups.length < itemGroups.length ? [ungroupedLabel] : [];
  if (knownGroups.every((group) => typeof group === "number"))
    return { groups: [], grayLabels, title, ...createContinuousStyles(knownGroups) };

  const groupSizes = rollup(knownGroups, ({ length }) => length, String);
  const grayGroups = new Set(sort(groupSizes.keys(), (group) => -groupSizes.get(group)!).slice(MAX_STYLE_COUNT));
  const styledGroups = [...new Set([...(options.groups ?? []), ...groupSizes.keys()])].filter(
    (group): group is string => typeof group === "string" && !grayGroups.has(group),
  );
  const styles = new Map<Group, Style>(
    styledGroups.map((group, index): [string, Style] => [
      group,
      {
        color: colors[index % colors.length],
        textColor: colors[index % colors.length],
        symbol: SYMBOLS[index % SYMBOLS.length],
        dash: DASH_PATTERNS[index % DASH_PATTERNS.length],
      },
    ]),
  );
  return {
    groups: styledGroups.filter((group) => groupSizes.has(group)),
    grayLabels: grayGroups.size > 0 ? ["other", ...grayLabels] : grayLabels,
    title,
    getStyle: (group) => styles.get(group) ?? DEFAULT_STYLE,
  };
}
