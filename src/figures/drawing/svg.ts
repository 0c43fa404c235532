// Draws SVG fragments with Plot, and composes them. Plot would put legends and titles in HTML, outside the SVG.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom/worker";
import type { ChartSize, SvgFragment } from "../types.ts";
import { FONT_SIZE, measureText, MIN_FONT_SIZE, truncateLabel } from "./text.ts";

/** The bottom margin for ticks, and for ticks with an axis label. */
export const TICKS_HEIGHT = 24;
export const AXIS_HEIGHT = 44;

export const EMPTY_FRAGMENT: SvgFragment = { width: 0, height: 0, markup: "" };

const { document } = parseHTML("<html></html>");

/** Colors and symbols are used literally, without a scale. Axis labels are centered and have no arrow. */
export function drawPlot(options: Plot.PlotOptions & { width: number; height: number }): SvgFragment {
  const axisDefaults = { labelAnchor: "center", labelArrow: "none", tickSize: 4 } as const;
  const svg = Plot.plot({
    document,
    color: { type: "identity" },
    symbol: { type: "identity" },
    opacity: { type: "identity" },
    r: { type: "identity" },
    ...options,
    x: { ...axisDefaults, ...options.x },
    y: { ...axisDefaults, ...options.y },
  });
  svg.querySelector("style")!.remove();
  return { width: options.width, height: options.height, markup: `<g text-anchor="middle">${svg.innerHTML}</g>` };
}

/** Draws marks whose coordinates are pixels from the top left corner. */
export function drawInPixels(width: number, height: number, marks: Plot.Markish[]): SvgFragment {
  const pixels = { type: "identity", axis: null } as const;
  return drawPlot({ width, height, margin: 0, x: pixels, y: pixels, marks });
}

export function translateFragment({ width, height, markup }: SvgFragment, x: number, y: number): SvgFragment {
  return { width: width + x, height: height + y, markup: `<g transform="translate(${x},${y})">${markup}</g>` };
}

export function overlayFragments(fragments: SvgFragment[]): SvgFragment {
  return {
    width: Math.max(0, ...fragments.map(({ width }) => width)),
    height: Math.max(0, ...fragments.map(({ height }) => height)),
    markup: fragments.map(({ markup }) => markup).join(""),
  };
}

export function stackVertically(fragments: SvgFragment[]): SvgFragment {
  return fragments.reduce(
    (stack, fragment) => overlayFragments([stack, translateFragment(fragment, 0, stack.height)]),
    EMPTY_FRAGMENT,
  );
}

export function stackHorizontally(fragments: SvgFragment[]): SvgFragment {
  return fragments.reduce(
    (stack, fragment) => overlayFragments([stack, translateFragment(fragment, stack.width, 0)]),
    EMPTY_FRAGMENT,
  );
}

export function arrangeInGrid(fragments: SvgFragment[], columnCount: number): SvgFragment {
  const starts = fragments.map((_, index) => index).filter((index) => index % columnCount === 0);
  return stackVertically(starts.map((start) => stackHorizontally(fragments.slice(start, start + columnCount))));
}

/** Adds one label for the horizontal axes of all panels, centered between the outer margins. A long one is set smaller. */
export function addAxisLabel(panels: SvgFragment, label: string, marginLeft: number, marginRight = 0): SvgFragment {
  const fontSize = Math.max(
    MIN_FONT_SIZE,
    Math.min(FONT_SIZE, Math.floor((FONT_SIZE * panels.width) / measureText(label))),
  );
  const text = truncateLabel(label, panels.width, fontSize);
  const [halfWidth, height] = [measureText(text, fontSize) / 2, AXIS_HEIGHT - TICKS_HEIGHT];
  const x = Math.min(Math.max(halfWidth, (marginLeft + panels.width - marginRight) / 2), panels.width - halfWidth);
  return stackVertically([
    panels,
    drawInPixels(panels.width, height, [Plot.text([text], { x, y: height / 2, fontSize })]),
  ]);
}

export function reduceHeight(size: ChartSize, usedHeight: number): ChartSize {
  return { ...size, height: size.height - usedHeight };
}

/** Returns all of a fixed height. Otherwise it is `preferredHeight`, or less if the page is too short. */
export function fitHeight({ height, isHeightFixed }: ChartSize, preferredHeight: number, minHeight: number): number {
  return Math.max(minHeight, isHeightFixed ? height : Math.min(preferredHeight, height));
}
