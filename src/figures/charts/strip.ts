import * as Plot from "@observablehq/plot";
import { rollup, sort, sum } from "d3";
import { formatInteger } from "../../utils/format.ts";
import { computeLeftMargin, computeSideMargin, buildScale } from "../drawing/axes.ts";
import { createLineEntry, drawLegend, layOutWithLegend } from "../drawing/legend.ts";
import { GRAY, FOREGROUND_COLOR, createPalette, type Palette } from "../drawing/palette.ts";
import { AXIS_HEIGHT, drawPlot, fitHeight, reduceHeight, stackVertically } from "../drawing/svg.ts";
import { truncateLabel, formatRounded, measureWidestText } from "../drawing/text.ts";
import type { Chart, ChartSize, SvgFragment } from "../types.ts";
import { joinTooltipLines, buildDataTable } from "./data.ts";

interface StripWindow {
  start: number;
  end: number;
  centre: number;
  /** The nearest and the second nearest author. */
  first: string;
  second: string;
  margin: number;
}

/** The keys are those of a rolling attribution's result. Positions are word offsets, and `end` is exclusive. */
export interface StripData {
  words: number;
  step: number;
  windows: readonly StripWindow[];
  hands: readonly { author: string; start: number; end: number }[];
  changes: readonly { at: number }[];
  chapters: readonly { at: number; label: string }[];
}

/** The number of colors. */
const MAX_LANE_COUNT = 8;
const OTHER_AUTHORS_LABEL = "(other authors)";
const SEGMENTS_LABEL = "Proposed hand";
const CHAPTER_FONT_SIZE = 10;
const CHAPTER_STYLE = { stroke: GRAY, strokeWidth: 0.5 };
const CHANGE_STYLE = { stroke: FOREGROUND_COLOR, strokeDasharray: "4 3" };
const SECOND_OPACITY = 0.45;

/** Ranks the authors by the number of windows in which they are first, and then second. */
function rankAuthors(windows: readonly StripWindow[]): string[] {
  const votes = windows.flatMap(({ first, second }) => [
    { author: first, weight: windows.length },
    { author: second, weight: 1 },
  ]);
  const totals = rollup(
    votes,
    (authorVotes) => sum(authorVotes, ({ weight }) => weight),
    ({ author }) => author,
  );
  return sort(totals.keys(), (author) => -totals.get(author)!).slice(0, MAX_LANE_COUNT);
}

function drawStrip(data: StripData, palette: Palette, size: ChartSize): SvgFragment {
  const { words: wordCount, step, windows, hands: segments, changes, chapters } = data;
  const formatLane = (name: string): string => truncateLabel(name, Math.max(100, 0.28 * size.width));
  const getLane = (author: string): string => (palette.groups.includes(author) ? author : OTHER_AUTHORS_LABEL);
  const lanes = [
    ...new Set([...palette.groups, ...windows.flatMap(({ first, second }) => [getLane(first), getLane(second)])]),
  ];
  const xScale = buildScale(
    { label: "Position in the text (words)", domain: [0, wordCount] },
    [],
    Math.max(2, Math.floor(size.width / 110)),
  );
  const yScale = buildScale({ label: "Margin" }, [0, ...windows.map(({ margin }) => margin)], 4);
  const horizontalLayout = {
    width: size.width,
    marginLeft: Math.max(computeLeftMargin(yScale), measureWidestText([SEGMENTS_LABEL, ...lanes].map(formatLane)) + 10),
    marginRight: computeSideMargin(xScale),
  };

  const wordsPerPixel = wordCount / (size.width - horizontalLayout.marginLeft - horizontalLayout.marginRight);
  let nextLabelPosition = 0;
  const labeledChapters = chapters.filter(
    ({ at: position }) =>
      position >= nextLabelPosition && (nextLabelPosition = position + (CHAPTER_FONT_SIZE + 1) * wordsPerPixel),
  );
  const chapterLabels = labeledChapters.map((chapter) => truncateLabel(chapter.label, 130));
  const marginTop = measureWidestText(chapterLabels, CHAPTER_FONT_SIZE) + 10;

  const windowMarkOptions = {
    x1: ({ centre }: StripWindow) => Math.max(0, centre - step / 2),
    x2: ({ centre }: StripWindow) => Math.min(wordCount, centre + step / 2),
    shapeRendering: "crispEdges",
    title: ({ start, end, first, second, margin }: StripWindow) =>
      joinTooltipLines(
        `words ${formatInteger(start + 1)} to ${formatInteger(end)}`,
        `1. ${first}`,
        `2. ${second}`,
        `margin: ${formatRounded(margin)}`,
      ),
  };
  const getColor = (author: string): string => palette.getStyle(author).color;
  const changeMarks = Plot.ruleX(changes, { x: "at", ...CHANGE_STYLE });

  const authorPlotHeight = (lanes.length + 1) * 20 + 6 + AXIS_HEIGHT;
  const marginPlot = drawPlot({
    ...horizontalLayout,
    height: marginTop + fitHeight(reduceHeight(size, marginTop + authorPlotHeight), 156, 60),
    marginTop,
    marginBottom: 6,
    x: { ...xScale, axis: null },
    y: { ...yScale, grid: true, labelOffset: computeLeftMargin(yScale) },
    marks: [
      Plot.ruleX(chapters, { x: "at", ...CHAPTER_STYLE, title: "label" }),
      Plot.text(labeledChapters, {
        x: "at",
        text: chapterLabels,
        frameAnchor: "top",
        lineAnchor: "middle",
        dy: -4,
        rotate: -90,
        textAnchor: "start",
        fontSize: CHAPTER_FONT_SIZE,
      }),
      Plot.rect(windows, { ...windowMarkOptions, y1: 0, y2: "margin", fill: ({ first }) => getColor(first) }),
      Plot.ruleY([0]),
      changeMarks,
    ],
  });
  const authorPlot = drawPlot({
    ...horizontalLayout,
    height: authorPlotHeight,
    marginTop: 6,
    marginBottom: AXIS_HEIGHT,
    x: xScale,
    y: {
      type: "band",
      domain: [...lanes, SEGMENTS_LABEL],
      tickFormat: formatLane,
      tickSize: 0,
      label: null,
    },
    marks: [
      Plot.gridY(),
      Plot.frame({ anchor: "bottom", strokeOpacity: 0.5 }),
      Plot.barX(windows, {
        ...windowMarkOptions,
        y: ({ second }) => getLane(second),
        fill: ({ second }) => getColor(second),
        fillOpacity: SECOND_OPACITY,
        insetTop: 6,
        insetBottom: 6,
      }),
      Plot.barX(windows, {
        ...windowMarkOptions,
        y: ({ first }) => getLane(first),
        fill: ({ first }) => getColor(first),
      }),
      Plot.barX(segments, {
        x1: "start",
        x2: "end",
        y: () => SEGMENTS_LABEL,
        fill: ({ author }) => getColor(author),
        title: "author",
      }),
      Plot.text(segments, {
        filter: ({ author, start, end }) => measureWidestText([truncateLabel(author)]) < (end - start) / wordsPerPixel,
        x: ({ start, end }) => (start + end) / 2,
        y: () => SEGMENTS_LABEL,
        text: ({ author }) => truncateLabel(author),
        fill: "white",
      }),
      changeMarks,
    ],
  });
  return stackVertically([marginPlot, authorPlot]);
}

/** Draws each window's margin, a lane for each author who ranks first or second, and the author segments. */
export function drawStripChart(data: StripData): Chart {
  const { windows, changes, chapters } = data;
  const palette = createPalette(rankAuthors(windows));
  const markEntries = [
    createLineEntry("nearest author", { strokeWidth: 12 }, 18),
    createLineEntry("second nearest", { strokeWidth: 5, strokeOpacity: SECOND_OPACITY }, 18),
    changes.length > 0 && createLineEntry("proposed change", CHANGE_STYLE, 18),
    chapters.length > 0 && createLineEntry("chapter", CHAPTER_STYLE, 18),
  ];
  return {
    layOut: (size) =>
      layOutWithLegend(
        size,
        (width) => drawLegend(palette, "box", width, markEntries),
        (bodySize) => drawStrip(data, palette, bodySize),
      ),
    data: buildDataTable(windows, [
      ["start", ({ start }) => start],
      ["end", ({ end }) => end],
      ["first", ({ first }) => first],
      ["second", ({ second }) => second],
      ["margin", ({ margin }) => margin],
    ]),
  };
}
