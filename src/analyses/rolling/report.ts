import { buildDataTable } from "../../figures/charts/data.ts";
import { drawStripChart } from "../../figures/charts/strip.ts";
import type { Report } from "../../figures/types.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { joinSentences } from "../shared/reports/format.ts";
import type { RollingResult } from "./types.ts";

export default function buildReport(result: RollingResult): Report {
  const { text, window: windowSize, step, authors, windows, hands: segments, changes, chapters } = result;
  const changeDescriptions = changes.map(
    (change) => `from ${change.from} to ${change.to} near word ${formatInteger(change.at)}`,
  );
  const firstAuthor = segments[0].author;
  const nearestWindowCount = windows.filter((window) => window.first === firstAuthor).length;
  return {
    title: `Rolling attribution of ${text}`,
    summary: [
      changes.length > 0
        ? `The author seems to change ${formatList(changeDescriptions, "and", 4)}.`
        : `No change of author is proposed: ${firstAuthor} is nearest in ${formatInteger(nearestWindowCount)} of ${formatCount(windows.length, "window")}.`,
      `Every window is attributed to one of the ${formatCount(authors.length, "known author")}, even if none of them wrote it.`,
    ],
    sections: [
      {
        name: "strip",
        title: "Authors along the text",
        caption: joinSentences(
          `Windows of ${formatCount(windowSize, "word")}, one every ${formatInteger(step)}, each drawn at its center.`,
          "Above: the margin between the nearest and the second-nearest author. Below: a full bar marks the nearest author, and a thin one the second.",
          changes.length > 0 && "Dashed lines are the proposed change points.",
          chapters.length > 0 && "Gray lines are chapters.",
        ),
        draw: () => drawStripChart(result),
      },
      changes.length > 0 && {
        name: "changes",
        title: "Proposed change points",
        caption: "Each with the words that follow it.",
        table: buildDataTable(changes, [
          ["word", (change) => change.at],
          ["from", (change) => change.from],
          ["to", (change) => change.to],
          ["excerpt", (change) => change.excerpt],
        ]),
      },
    ],
  };
}
