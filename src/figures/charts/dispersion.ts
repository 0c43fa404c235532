// A dispersion plot: a row for each text, with a line at each occurrence of a word.
import * as Plot from "@observablehq/plot";
import { max } from "d3";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { buildScale } from "../drawing/axes.ts";
import { layOutWithLegend } from "../drawing/legend.ts";
import type { Palette } from "../drawing/palette.ts";
import { addAxisLabel, AXIS_HEIGHT, drawPlot, fitHeight, reduceHeight, TICKS_HEIGHT } from "../drawing/svg.ts";
import { fitFontSize, measureWidestText, MIN_FONT_SIZE } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { buildDataTable, joinTooltipLines } from "./data.ts";
import {
  createLeafLabels,
  createLeafMarkers,
  createLeafPalette,
  drawLeafLegend,
  fitLabel,
  type Leaf,
} from "./leaves.ts";

export interface DispersionRow extends Leaf {
  /** The position of each occurrence, from 0 to 1. */
  fractions: number[];
}

const ROW_HEIGHT = 15;
/** Half the height of a line, in rows. */
const TICK_EXTENT = 0.38;
const TICK_WIDTH = 0.6;
const MAX_LABEL_FRACTION = 0.35;
const MARKER_OFFSET = 7;
const LABEL_OFFSET = 14;
const COUNT_GAP = 8;
const COUNT_HEADING = "Count";

function drawRows(rows: readonly DispersionRow[], palette: Palette, axisLabel: string, size: ChartSize): SvgFragment {
  const marginTop = 8;
  const height = fitHeight(
    reduceHeight(size, marginTop + AXIS_HEIGHT),
    rows.length * ROW_HEIGHT,
    rows.length * MIN_FONT_SIZE,
  );
  const fontSize = fitFontSize(height / rows.length, 11);
  const labels = rows.map((row) => fitLabel(row, MAX_LABEL_FRACTION * size.width, fontSize));
  const counts = rows.map(({ fractions }) => formatInteger(fractions.length));
  const marginLeft = max(labels, ({ width }) => width)! + LABEL_OFFSET;
  const marginRight = measureWidestText([COUNT_HEADING, ...counts], fontSize) + COUNT_GAP;
  const frameWidth = size.width - marginLeft - marginRight;
  // Lines that would coincide are drawn once, so that a frequent word does not enlarge the file.
  const stepCount = Math.ceil(frameWidth / TICK_WIDTH);
  const getY = (_: unknown, row: number): number => row;
  const getColor = ({ group }: Leaf): string => palette.getStyle(group).color;
  const countOptions = { frameAnchor: "right", textAnchor: "end", dx: marginRight, fontSize } as const;
  const plot = drawPlot({
    width: size.width,
    height: marginTop + height + TICKS_HEIGHT,
    marginLeft,
    marginRight,
    marginTop,
    marginBottom: TICKS_HEIGHT,
    x: { ...buildScale({ label: "", domain: [0, 1], isPercent: true }, [], frameWidth < 300 ? 2 : 5), label: null },
    y: { domain: [rows.length - 0.5, -0.5], axis: null },
    marks: [
      Plot.frame({ anchor: "bottom", strokeOpacity: 0.5 }),
      Plot.rect(rows, {
        x1: 0,
        x2: 1,
        y1: (_, row) => row - TICK_EXTENT,
        y2: (_, row) => row + TICK_EXTENT,
        fill: "#f0f0f0",
        title: (row: DispersionRow) =>
          joinTooltipLines(row.label, row.group, formatCount(row.fractions.length, "occurrence")),
      }),
      rows.map((row, y) =>
        // An undefined point ends a segment of the path.
        Plot.line(
          [...new Set(row.fractions.map((fraction) => Math.round(fraction * stepCount) / stepCount))].flatMap((x) => [
            { x, y: y - TICK_EXTENT },
            { x, y: y + TICK_EXTENT },
            {},
          ]),
          {
            x: "x",
            y: "y",
            stroke: getColor(row),
            strokeWidth: TICK_WIDTH,
            strokeLinecap: "butt",
            pointerEvents: "none",
          },
        ),
      ),
      createLeafMarkers(rows, palette, { x: 0, y: getY, dx: -MARKER_OFFSET, r: 0.3 * fontSize }),
      createLeafLabels(rows, {
        x: 0,
        y: getY,
        dx: -LABEL_OFFSET,
        text: labels.map(({ text }) => text),
        textAnchor: "end",
        fontSize,
      }),
      Plot.text(counts, { ...countOptions, y: getY }),
      Plot.text([COUNT_HEADING], { ...countOptions, frameAnchor: "top-right", dy: -fontSize - 1 }),
    ],
  });
  return addAxisLabel(plot, axisLabel, marginLeft, marginRight);
}

export function drawDispersionPlot(
  rows: readonly DispersionRow[],
  { axisLabel, legendTitle }: { axisLabel: string; legendTitle: string },
): Chart {
  const palette = createLeafPalette(rows, rows, legendTitle);
  return {
    layOut: (size) =>
      layOutWithLegend(
        size,
        (width) => drawLeafLegend(rows, palette, width),
        (bodySize) => drawRows(rows, palette, axisLabel, bodySize),
        rows.length * (MIN_FONT_SIZE + 1) + AXIS_HEIGHT,
      ),
    data: buildDataTable(
      rows.flatMap((row) => row.fractions.map((fraction) => ({ row, fraction }))),
      [
        ["label", ({ row }) => row.label],
        ["group", ({ row }) => row.group],
        ["position", ({ fraction }) => fraction],
      ],
    ),
  };
}
