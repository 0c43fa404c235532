import { groups } from "d3";
import { drawDotChart, MAX_CHART_ROWS, type RowChartOptions, type RowItem } from "../../../figures/charts/rows.ts";
import { COLORS } from "../../../figures/drawing/palette.ts";
import { formatRounded } from "../../../figures/drawing/text.ts";
import type { Chart, Figure } from "../../../figures/types.ts";
import { formatCount, formatList } from "../../../utils/format.ts";
import {
  formatCommonScoreName,
  formatMethodName,
  formatMethodTitle,
  formatScoreName,
  formatShortScoreName,
  hasMaximumOfOne,
} from "../reports/scores.ts";
import { quoteFeature, joinSentences, describeTruncation } from "../reports/format.ts";
import type { LeaderboardEntry } from "./leaderboard.ts";

const VERDICT_LABELS = { leader: "leader", noise: "not significantly worse", worse: "worse", untested: "untested" };
/** Blue, light blue, orange and brown, in the order of VERDICT_LABELS. Green would read as a good result. */
const VERDICT_COLORS = [0, 5, 1, 6].map((index) => COLORS[index]);

type EntryInterval = [value: number, low: number | null, high: number | null];

/** Draws a row per method, in the order of the first eval, and a panel per eval. */
function drawEntries(
  entries: LeaderboardEntry[],
  getInterval: (entry: LeaderboardEntry) => EntryInterval,
  options: RowChartOptions,
): Chart {
  const evalCount = new Set(entries.map((entry) => entry.eval)).size;
  const visibleMethods = new Set([...new Set(entries.map(formatMethodTitle))].slice(0, MAX_CHART_ROWS));
  const items = entries.map((entry): RowItem => {
    const [value, low, high] = getInterval(entry);
    return {
      panel: evalCount > 1 ? formatShortScoreName(entry.eval) : "",
      label: formatMethodTitle(entry),
      group: VERDICT_LABELS[entry.verdict],
      value,
      low: low ?? undefined,
      high: high ?? undefined,
    };
  });
  return drawDotChart(
    items.filter(({ label }) => visibleMethods.has(label)),
    {
      ...options,
      groups: Object.values(VERDICT_LABELS),
      colors: VERDICT_COLORS,
      columnCount: evalCount === 4 ? 2 : Math.min(evalCount, 3),
      hasSharedRows: true,
      hasPanelScales: !entries.every((entry) => hasMaximumOfOne(entry.eval)),
    },
  );
}

export function buildLeaderboardFigures(entries: LeaderboardEntry[]): { scores: Figure; differences: Figure } {
  const evals = [...new Set(entries.map((entry) => entry.eval))];
  const truncationNote = describeTruncation(MAX_CHART_ROWS, entries.length / evals.length, "method", "the best");
  return {
    scores: {
      name: "leaderboard",
      title: "Leaderboard",
      caption: joinSentences("Each method's mean score, with its 95% interval over authors.", truncationNote),
      draw: () =>
        drawEntries(entries, ({ score, low, high }) => [score, low, high], {
          x: { label: formatCommonScoreName(evals) },
          intervalLabel: "95% interval",
        }),
    },
    differences: {
      name: "differences",
      title: "Differences from the leader",
      caption: joinSentences(
        "Each method against the leader, paired by author. The 95% intervals are simultaneous over all methods; a difference whose interval includes 0 is not significant.",
        truncationNote,
      ),
      draw: () =>
        drawEntries(entries, (entry) => [entry.difference, entry.differenceLow, entry.differenceHigh], {
          x: { label: "Score minus the leader's" },
          intervalLabel: "simultaneous 95% interval",
          thresholds: [{ value: 0, label: "leader" }],
        }),
    },
  };
}

function describeRanking([bestEntry, ...remainingEntries]: LeaderboardEntry[]): string {
  const { noise = [], worse, untested } = Object.groupBy(remainingEntries, ({ verdict }) => verdict);
  const notSignificantNames = noise.map((entry) => quoteFeature(formatMethodName(entry)));
  return joinSentences(
    `${formatScoreName(bestEntry.eval)}: ${formatMethodName(bestEntry)} leads, with a mean of ${formatRounded(bestEntry.score)}.`,
    noise.length > 0 && `Its lead over ${formatList(notSignificantNames, "and", 3)} is not significant.`,
    worse && `It is significantly better than ${formatCount(worse.length, "other method")}.`,
    untested && "There are too few authors to test the differences.",
  );
}

/** Returns a paragraph for each eval, because a lead can be significant by one eval and not by another. */
export function describeLeaderboard(entries: LeaderboardEntry[]): string[] {
  return groups(entries, (entry) => entry.eval).map(([, evalEntries]) => describeRanking(evalEntries));
}
