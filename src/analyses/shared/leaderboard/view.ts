import { alignColumns } from "../../../formats/terminal.ts";
import type { Table } from "../../../formats/view.ts";
import { formatCount } from "../../../utils/format.ts";
import { appendAxisColumns, formatSeriesName } from "../grid/view.ts";
import type { LeaderboardEntry } from "./leaderboard.ts";

// prettier-ignore
const COLUMNS = [
  "eval", "rank", "measure", "transform", "norm", "skip", "culling",
  "score", "low", "high", "difference", "differenceLow", "differenceHigh", "verdict",
] as const;

function formatScore(score: number): string {
  return score.toFixed(3);
}

export function formatDifference(difference: number): string {
  return `${difference < 0 ? "-" : "+"}${formatScore(Math.abs(difference))}`;
}

export function formatInterval(low: number | null, high: number | null, formatBound = formatScore): string {
  return low === null || high === null ? "" : `${formatBound(low)} to ${formatBound(high)}`;
}

export function buildLeaderboardTable(entries: readonly LeaderboardEntry[]): Table {
  const table = {
    header: COLUMNS.map((column) => column.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`)),
    rows: entries.map((entry) => COLUMNS.map((column) => entry[column])),
  };
  return appendAxisColumns(table, entries);
}

function describeVerdicts(entries: readonly LeaderboardEntry[]): string {
  if (entries[0].low === null)
    return "Intervals need five authors, and three in each corpus, so these differences are untested.\n";
  const comparedCount = entries.length - 1;
  if (comparedCount === 0) return "";
  const worseCount = entries.filter(({ verdict }) => verdict === "worse").length;
  const remainder = worseCount < comparedCount ? ` The ${worseCount ? "other " : ""}differences may be noise.` : "";
  return `Significantly worse than the leader: ${worseCount} of ${formatCount(comparedCount, "method")}.${remainder}\n`;
}

/** Formats the entries of one eval for a terminal. */
export async function formatLeaderboard(entries: readonly LeaderboardEntry[]): Promise<string> {
  const rows = entries.map((entry) => [
    entry.rank,
    formatSeriesName(entry),
    formatScore(entry.score),
    formatInterval(entry.low, entry.high),
    ...(entry.verdict === "leader"
      ? ["", ""]
      : [
          formatDifference(entry.difference),
          formatInterval(entry.differenceLow, entry.differenceHigh, formatDifference),
        ]),
    entry.verdict,
  ]);
  const header = ["rank", "method", "mean", "95% interval", "difference", "95% interval", "verdict"];
  return `${await alignColumns(header, rows)}${describeVerdicts(entries)}`;
}
