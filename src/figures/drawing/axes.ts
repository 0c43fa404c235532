import * as Plot from "@observablehq/plot";
import { extent, format, pairs, range, scaleLinear } from "d3";
import { GRAY } from "./palette.ts";
import { BOLD_WIDTH_FACTOR, FONT_SIZE, truncateLabel, measureText, measureWidestText } from "./text.ts";

export interface Axis {
  label: string;
  /** The minimum and maximum. Defaults to round numbers that enclose the data. */
  domain?: [number, number] | undefined;
  isLogarithmic?: boolean;
  /** The values are counts, so the ticks are integers. */
  isInteger?: boolean;
  /** The values are fractions, and the ticks are percentages. */
  isPercent?: boolean;
}

/** A labeled reference line. */
export interface Threshold {
  value: number;
  label: string;
}

export interface Scale extends Plot.ScaleOptions {
  domain: [number, number];
  ticks: number[];
  tickFormat: (value: number) => string;
}

/**
 * Returns the ticks 1 to 9 per decade if they are at least 1 / `maxCount` of the axis apart. Otherwise it returns the
 * densest of the series 1-2-5, 1-3 and 1 per decade that has at most `maxCount` ticks.
 */
function computeLogTicks([min, max]: [number, number], maxCount: number): number[] {
  const decades = range(Math.floor(Math.log10(min)), Math.ceil(Math.log10(max)) + 1);
  const [denseTicks, ...series] = [range(1, 10), [1, 2, 5], [1, 3], [1]].map((steps) =>
    decades.flatMap((power) => steps.map((step) => step * 10 ** power)).filter((tick) => tick >= min && tick <= max),
  );
  const minRatio = (max / min) ** (1 / maxCount);
  if (denseTicks.length > 2 && pairs(denseTicks).every(([a, b]) => b / a >= minRatio)) return denseTicks;
  const ticks = series.find(({ length }) => length <= maxCount) ?? series[2].filter((_, index) => index % 2 === 0);
  return ticks.length < 2 ? [min, max] : ticks;
}

/** Returns Plot's options for an axis with about `tickCount` ticks, which are explicit so that margins can fit them. */
export function buildScale(axis: Axis, values: Iterable<number>, tickCount: number): Scale {
  const [min = 0, max = 1] = axis.domain ?? extent(values);
  if (axis.isLogarithmic && min > 0 && max > min) {
    const domain: [number, number] = [min, max];
    // Plot's log scale would leave some ticks without a label. With so small a constant, symlog is equivalent.
    return {
      label: axis.label,
      type: "symlog",
      constant: 1e-9,
      domain,
      ticks: computeLogTicks(domain, tickCount + 1),
      tickFormat: format(",~r"),
    };
  }
  const linearScale = scaleLinear().domain(min === max ? [Math.min(min, 0), Math.max(max, 0) || 1] : [min, max]);
  if (!axis.domain) linearScale.nice(Math.max(tickCount, 8));
  const requestedCount = linearScale.ticks(tickCount).length < 2 ? 2 * tickCount : tickCount;
  return {
    label: axis.label,
    type: "linear",
    domain: linearScale.domain() as [number, number],
    ticks: linearScale.ticks(requestedCount).filter((tick) => !axis.isInteger || Number.isInteger(tick)),
    tickFormat: linearScale.tickFormat(requestedCount, axis.isPercent ? "%" : axis.isInteger ? ",d" : undefined),
  };
}

/** The left margin that a vertical axis needs. */
export function computeLeftMargin({ ticks, tickFormat, label: axisLabel }: Scale): number {
  return measureWidestText(ticks.map(tickFormat)) + (axisLabel ? FONT_SIZE + 18 : 10);
}

/** The side margin that the outermost ticks of a horizontal axis need. */
export function computeSideMargin({ ticks, tickFormat }: Scale): number {
  return measureWidestText(ticks.map(tickFormat)) / 2 + 4;
}

/** A panel's title in the top margin. If wider than `width`, it starts up to `maxOverhang` left of the frame. */
export function createHeadingMark(text: string, width: number, { maxOverhang = 0, lineOffset = 0 } = {}): Plot.Markish {
  const truncatedText = truncateLabel(text, (width + maxOverhang) / BOLD_WIDTH_FACTOR);
  const dx = Math.min(0, width - measureText(truncatedText) * BOLD_WIDTH_FACTOR);
  return Plot.text([truncatedText], { frameAnchor: "top-left", dx, dy: -17 - 16 * lineOffset, fontWeight: "bold" });
}

/** Vertical rules, labeled in the top margin. The first of two is labeled on its left, so the labels cannot overlap. */
export function createThresholdMarks(thresholds: Threshold[]): Plot.Markish {
  return thresholds.map(({ value, label: text }, index) => [
    Plot.ruleX([value], { stroke: GRAY, strokeDasharray: "4 3" }),
    Plot.text([text], {
      x: value,
      frameAnchor: "top",
      dy: -15,
      textAnchor: thresholds.length === 1 ? "middle" : index === 0 ? "end" : "start",
    }),
  ]);
}
