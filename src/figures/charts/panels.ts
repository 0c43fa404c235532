import { group } from "d3";
import {
  addAxisLabel,
  arrangeInGrid,
  AXIS_HEIGHT,
  fitHeight,
  reduceHeight,
  stackVertically,
  TICKS_HEIGHT,
  translateFragment,
} from "../drawing/svg.ts";
import type { ChartSize, SvgFragment } from "../types.ts";

const MIN_PANEL_WIDTH = 150;
const MIN_PANEL_HEIGHT = 110;

export interface Panel<Item> {
  /** Empty if the items have no `panel`. */
  name: string;
  items: Item[];
  width: number;
  height: number;
  isFirstInRow: boolean;
}

/** Returns `preferredCount`, or fewer columns if they would be narrower than `minWidth`, without adding a ragged row. */
export function fitColumnCount(preferredCount: number, width: number, minWidth = MIN_PANEL_WIDTH): number {
  const maxCount = Math.max(1, Math.floor(width / minWidth));
  return Math.ceil(preferredCount / Math.ceil(preferredCount / maxCount));
}

/**
 * Small multiples: one fragment per distinct `panel` of the items, in rows that fill the width. The first panel of each
 * row is wider by `gutter`, for the row's vertical axis.
 */
export function drawPanels<Item extends { panel?: string | undefined }>(
  items: readonly Item[],
  size: ChartSize,
  drawPanel: (panel: Panel<Item>) => SvgFragment,
  { gutter = 0, ...layout }: { columnCount?: number | undefined; gutter?: number },
): SvgFragment {
  const itemsByPanel = [...group(items, ({ panel }) => panel ?? "")];
  const panelCount = itemsByPanel.length;
  const columnCount = fitColumnCount(
    layout.columnCount ?? (panelCount === 4 ? 2 : Math.min(panelCount, 3)),
    size.width - gutter,
  );
  const rowCount = Math.ceil(panelCount / columnCount);
  const width = Math.floor((size.width - gutter) / columnCount);
  const preferredHeight =
    columnCount === 1 && rowCount > 1 ? Math.min(210, width * 0.7) : Math.min(380, width * 0.6 + 85);
  const height = Math.floor(fitHeight(size, rowCount * preferredHeight, rowCount * MIN_PANEL_HEIGHT) / rowCount);
  return arrangeInGrid(
    itemsByPanel.map(([name, panelItems], index) => {
      const isFirstInRow = index % columnCount === 0;
      return drawPanel({ name, items: panelItems, width: width + (isFirstInRow ? gutter : 0), height, isFirstInRow });
    }),
    columnCount,
  );
}

/** Stacks a legend above the panels, and an axis label below them. Both align with the frames, from `marginLeft` on. */
export function layOutPanelChart(
  size: ChartSize,
  { axisLabel, marginLeft }: { axisLabel: string; marginLeft: number },
  drawLegendIn: (width: number) => SvgFragment,
  drawBody: (size: ChartSize) => SvgFragment,
): SvgFragment {
  const legend = drawLegendIn(size.width - marginLeft);
  const body = drawBody(reduceHeight(size, legend.height + AXIS_HEIGHT - TICKS_HEIGHT));
  return stackVertically([translateFragment(legend, marginLeft, 0), addAxisLabel(body, axisLabel, marginLeft, 12)]);
}
