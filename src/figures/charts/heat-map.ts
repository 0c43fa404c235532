import * as Plot from "@observablehq/plot";
import {
  cross,
  extent,
  interpolateBlues,
  interpolateViridis,
  lab,
  max,
  range,
  type ScaleSequential,
  scaleSequential,
} from "d3";
import { drawColorBar, layOutWithLegend } from "../drawing/legend.ts";
import { FOREGROUND_COLOR, type Palette } from "../drawing/palette.ts";
import { drawInPixels, EMPTY_FRAGMENT, fitHeight, reduceHeight, stackVertically } from "../drawing/svg.ts";
import { fitFontSize, FONT_SIZE, formatRounded, measureText, MIN_FONT_SIZE } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines } from "./data.ts";
import { createLeafLabels, createLeafMarkers, drawLeafLegend, fitLabel, type Leaf } from "./leaves.ts";

/** The rows or the columns of a heat map. */
export interface HeatMapAxis {
  items: readonly Leaf[];
  /** The axis title. */
  name?: string;
}

export interface HeatMapOptions {
  rows: HeatMapAxis;
  columns: HeatMapAxis;
  /** Null leaves the cell blank. */
  getValue: (row: number, column: number) => number | null;
  /** The title of the color bar. */
  label: string;
  domain?: [number, number];
  scheme?: keyof typeof SCHEMES;
  /** The text of a cell, which is drawn only if it fits. */
  getText?: (row: number, column: number) => string;
  hasSquareCells?: boolean;
  /** If present, each row and column has the marker of its group. */
  palette?: Palette;
}

interface Cell {
  row: number;
  column: number;
  value: number;
}

interface Grid {
  fontSize: number;
  /** From the cells to their labels. */
  labelOffset: number;
  marginLeft: number;
  marginBottom: number;
  cellWidth: number;
  cellHeight: number;
  rowLabels: string[];
  /** Empty for a column without a label. */
  columnLabels: string[];
  hasHorizontalLabels: boolean;
}

/** The maximum number of rows or columns that fit on a page. */
export const MAX_HEAT_MAP_SIZE = 100;

/** All are monotonic in lightness, so they are safe for color-blind readers. */
const SCHEMES = {
  viridis: interpolateViridis,
  reversedViridis: (fraction: number) => interpolateViridis(1 - fraction),
  blues: interpolateBlues,
  reversedBlues: (fraction: number) => interpolateBlues(1 - fraction),
};

const AXIS_TITLE_HEIGHT = FONT_SIZE + 10;
const MAX_LABEL_FONT_SIZE = 11;
/** Labels take at most this fraction of the width, unless the cells leave more for those of the rows. */
const MAX_LABEL_FRACTION = 0.32;
const MARKER_GUTTER = 10;
const LABEL_GAP = 4;

function fitLabels(items: readonly Leaf[], maxWidth: number, fontSize: number): { texts: string[]; width: number } {
  const labels = items.map((item) => fitLabel(item, maxWidth, fontSize));
  return { texts: labels.map(({ text }) => text), width: max(labels, ({ width }) => width) ?? 0 };
}

/** The margins depend on the font size, and the cells on the margins, so this recurses until the labels fit the rows. */
function layOutGrid(options: HeatMapOptions, size: ChartSize, fontSize = MAX_LABEL_FONT_SIZE): Grid {
  const { rows, columns, hasSquareCells, palette } = options;
  const [rowCount, columnCount] = [rows.items.length, columns.items.length];
  const labelOffset = LABEL_GAP + (palette ? MARKER_GUTTER : 0);
  const maxLabelWidth = size.width * MAX_LABEL_FRACTION;
  const maxCellWidth = columnCount > 6 ? 40 : 64;
  const unlabeledMargin = labelOffset + (rows.name ? AXIS_TITLE_HEIGHT : 0);
  const freeWidth =
    size.width - unlabeledMargin - Math.max(columnCount * maxCellWidth, measureText(columns.name ?? ""));
  const rowLabels = fitLabels(rows.items, Math.max(maxLabelWidth, freeWidth), fontSize);
  const marginLeft = rowLabels.width + unlabeledMargin;
  const cellWidth = Math.min(maxCellWidth, Math.floor((8 * (size.width - marginLeft)) / columnCount) / 8);
  // Columns that repeat the rows need no labels, and must not take the space that the rows need.
  const allColumnLabels = fitLabels(columns.items, maxLabelWidth, fontSize);
  const hasColumnLabels =
    !hasSquareCells || (cellWidth >= MIN_FONT_SIZE && rowCount * MIN_FONT_SIZE + allColumnLabels.width < size.height);
  const hasHorizontalLabels = allColumnLabels.width + 4 <= cellWidth;
  const columnLabelHeight = hasColumnLabels ? (hasHorizontalLabels ? fontSize + 2 : allColumnLabels.width) : 0;
  const marginBottom = columnLabelHeight + labelOffset + (columns.name ? AXIS_TITLE_HEIGHT : 0);
  const preferredCellHeight = hasSquareCells ? cellWidth : rowCount > 20 ? 14 : 22;
  const cellHeight =
    fitHeight(reduceHeight(size, marginBottom), rowCount * preferredCellHeight, rowCount * MIN_FONT_SIZE) / rowCount;
  if (fitFontSize(cellHeight) < fontSize) return layOutGrid(options, size, fontSize - 1);
  // Where columns are narrower than a line of text, only every `labelStep`-th has a label.
  const labelStep = Math.ceil(fontSize / cellWidth);
  const columnLabels = allColumnLabels.texts.map((text, index) =>
    hasColumnLabels && index % labelStep === 0 ? text : "",
  );
  return {
    fontSize,
    labelOffset,
    marginLeft,
    marginBottom,
    cellWidth,
    cellHeight,
    rowLabels: rowLabels.texts,
    columnLabels,
    hasHorizontalLabels,
  };
}

function drawGrid(
  options: HeatMapOptions,
  cells: Cell[],
  colorScale: ScaleSequential<string>,
  size: ChartSize,
): SvgFragment {
  const { rows, columns, palette } = options;
  const grid = layOutGrid(options, size);
  const { fontSize, labelOffset, marginLeft, marginBottom, cellWidth, cellHeight } = grid;
  const [width, height] = [cellWidth * columns.items.length, cellHeight * rows.items.length];
  const getX = (_: unknown, column: number): number => marginLeft + (column + 0.5) * cellWidth;
  const getY = (_: unknown, row: number): number => (row + 0.5) * cellHeight;
  const cellFontSize = Math.max(MIN_FONT_SIZE, fontSize - 1);
  const textCells =
    cellWidth < MIN_FONT_SIZE
      ? []
      : cells.map((cell) => ({ ...cell, text: options.getText?.(cell.row, cell.column) ?? "" }));
  const fill = ({ group }: Leaf): string => palette?.getStyle(group).textColor ?? FOREGROUND_COLOR;
  const titleWidth = measureText(columns.name ?? "");
  const titleHeight = Math.max(height, measureText(rows.name ?? ""));
  const titleCenter = Math.max(marginLeft + width / 2, titleWidth / 2 + (rows.name ? AXIS_TITLE_HEIGHT : 0));
  const totalWidth = Math.max(marginLeft + width, titleCenter + titleWidth / 2);

  return drawInPixels(totalWidth, Math.max(height + marginBottom, titleHeight), [
    Plot.rect(cells, {
      x1: ({ column }: Cell) => marginLeft + column * cellWidth,
      x2: ({ column }: Cell) => marginLeft + (column + 1) * cellWidth,
      y1: ({ row }: Cell) => row * cellHeight,
      y2: ({ row }: Cell) => (row + 1) * cellHeight,
      fill: ({ value }: Cell) => colorScale(value),
      title: ({ row, column, value }: Cell) =>
        joinTooltipLines(
          rows.items[row].label,
          columns.items[column].label,
          `${options.label}: ${formatRounded(value)}`,
        ),
      shapeRendering: "crispEdges",
    }),
    Plot.rect([0], {
      x1: marginLeft,
      x2: marginLeft + width,
      y1: 0,
      y2: height,
      stroke: FOREGROUND_COLOR,
      strokeOpacity: 0.5,
    }),
    Plot.text(
      textCells.filter(({ text }) => text && measureText(text, cellFontSize) <= cellWidth),
      {
        x: (cell: Cell) => getX(cell, cell.column),
        y: (cell: Cell) => getY(cell, cell.row),
        text: "text",
        fontSize: cellFontSize,
        fill: ({ value }: Cell) => (lab(colorScale(value)).l < 55 ? "white" : FOREGROUND_COLOR),
        pointerEvents: "none",
      },
    ),
    palette && [
      createLeafMarkers(rows.items, palette, { x: marginLeft - 6, y: getY, r: 0.3 * fontSize }),
      createLeafMarkers(columns.items, palette, {
        x: getX,
        y: height + 6,
        r: Math.min(0.3 * fontSize, 0.45 * cellWidth),
      }),
    ],
    createLeafLabels(rows.items, {
      x: marginLeft - labelOffset,
      y: getY,
      text: grid.rowLabels,
      textAnchor: "end",
      fontSize,
      fill,
    }),
    createLeafLabels(columns.items, {
      x: getX,
      y: height + labelOffset,
      ...(grid.hasHorizontalLabels ? { lineAnchor: "top", dy: 2 } : { rotate: -90, textAnchor: "end" }),
      text: grid.columnLabels,
      fontSize,
      fill,
    }),
    Plot.text([rows.name ?? ""], { x: 6, y: titleHeight / 2, rotate: -90 }),
    Plot.text([columns.name ?? ""], { x: titleCenter, y: height + marginBottom - 9 }),
  ]);
}

export function drawHeatMap(options: HeatMapOptions): Chart {
  const { rows, columns, getValue, palette } = options;
  const cells = cross(range(rows.items.length), range(columns.items.length), (row, column) => ({
    row,
    column,
    value: getValue(row, column)!,
  })).filter((cell) => cell.value !== null);
  const [low = 0, high = 1] = options.domain ?? extent(cells, (cell) => cell.value);
  const colorScale = scaleSequential(SCHEMES[options.scheme ?? "viridis"])
    .domain([low, high > low ? high : low + 1])
    .clamp(true);
  const drawLegendIn = (width: number): SvgFragment =>
    stackVertically([
      drawColorBar(colorScale, options.label, width),
      palette ? drawLeafLegend(rows.items, palette, width) : EMPTY_FRAGMENT,
    ]);
  return {
    layOut: (size) =>
      layOutWithLegend(
        size,
        drawLegendIn,
        (bodySize) => drawGrid(options, cells, colorScale, bodySize),
        rows.items.length * MIN_FONT_SIZE + AXIS_TITLE_HEIGHT,
      ),
    data: {
      header: [rows.name ?? "", ...columns.items.map(({ label }) => label)],
      rows: rows.items.map(({ label }, row) => [label, ...columns.items.map((_, column) => getValue(row, column))]),
    },
  };
}
