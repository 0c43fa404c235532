import { alignColumns, escapeControlCharacters, formatSparkline } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import type { AuthorSegment, RollingResult, RollingWindow } from "./types.ts";

/** Returns, for each window, the last of the ascending `ranges` that starts at or before its center. */
function findRangesAtCenters<Range>(
  windows: RollingWindow[],
  ranges: Range[],
  getStart: (range: Range) => number,
): (Range | undefined)[] {
  let nextIndex = 0;
  return windows.map((window) => {
    while (nextIndex < ranges.length && getStart(ranges[nextIndex]) <= window.centre) nextIndex++;
    return ranges[nextIndex - 1];
  });
}

function findWindowSegments({ windows, hands: segments }: RollingResult): AuthorSegment[] {
  return findRangesAtCenters(windows, segments, ({ start }) => start) as AuthorSegment[];
}

async function formatSummary(result: RollingResult, terminalWidth: number): Promise<string> {
  const { text, words: wordCount, windows, hands: segments, changes } = result;
  const countsBySegment = new Map(segments.map((segment) => [segment, { windowCount: 0, nearestCount: 0 }]));
  findWindowSegments(result).forEach((segment, windowIndex) => {
    const counts = countsBySegment.get(segment)!;
    counts.windowCount++;
    counts.nearestCount += Number(windows[windowIndex].first === segment.author);
  });
  const rows = [...countsBySegment].map(([{ author, start, end }, { windowCount, nearestCount }], index) => [
    author,
    formatInteger(start),
    formatInteger(end),
    `${formatInteger(nearestCount)} of ${formatInteger(windowCount)}`,
    changes[index - 1]?.excerpt ?? "",
  ]);
  const margins = windows.map(({ margin }) => margin);
  const maxMargin = margins.reduce((a, b) => Math.max(a, b));
  return [
    `${escapeControlCharacters(text)}: ${formatCount(wordCount, "word")}, ${formatCount(windows.length, "window")} of ${formatInteger(result.window)}\n`,
    await alignColumns(["hand", "from", "to", "nearest in", changes.length > 0 ? "changes near" : ""], rows),
    `margin ${formatSparkline(margins, Math.max(10, terminalWidth - 8), 0, maxMargin)}\n`,
    `${formatCount(changes.length, "change")} of author proposed. Only the known authors were considered.\n`,
  ].join("\n");
}

export default {
  toTable(result) {
    const { windows } = result;
    const segments = findWindowSegments(result);
    const chapters = findRangesAtCenters(windows, result.chapters, (chapter) => chapter.at);
    return {
      header: ["start", "end", "centre", "first", "second", "margin", "distance", "nearest", "hand", "chapter"],
      rows: windows.map((window, index) => [
        window.start,
        window.end,
        window.centre,
        window.first,
        window.second,
        window.margin,
        window.nearest[0].distance,
        window.nearest[0].text,
        segments[index].author,
        chapters[index]?.label ?? null,
      ]),
    };
  },
  toSummary: formatSummary,
} satisfies View<RollingResult>;
