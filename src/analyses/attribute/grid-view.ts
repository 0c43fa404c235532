// The table and the terminal summary of `attribute` on a grid.
import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import type { Table, View } from "../../formats/view.ts";
import { formatCount, formatInteger, formatPercent } from "../../utils/format.ts";
import { findVaryingAxes, formatSetting } from "../shared/grid/classifier-view.ts";
import type { AttributeGrid, Stability, Vote } from "./grid-types.ts";
import type { AttributeResult } from "./types.ts";
import { createStabilityLookup } from "./votes.ts";

const MAX_SUMMARY_ROWS = 500;
const MAX_LISTED_DISSENTS = 15;
const MAX_LISTED_VOTES = 3;

export function formatTextName({ name, segment }: Stability): string {
  return segment === undefined ? name : `${name} (segment ${segment})`;
}

export function formatRunName(
  { runs }: AttributeGrid,
  index: number,
  axes = findVaryingAxes(runs.map(({ settings }) => settings)),
): string {
  return formatSetting(runs[index].settings, axes);
}

export function describeStability({ runs, best, texts }: AttributeGrid): string {
  const { heldOut } = runs[best];
  const goodCount = runs.filter(({ isGood }) => isGood).length;
  const unanimousCount = texts.filter(({ agreement }) => agreement === 1).length;
  const criterion = heldOut
    ? `Of ${formatCount(runs.length, "setting")}, ${formatCount(goodCount, "is", "are")} good, with a held-out accuracy of at least ${formatPercent(heldOut.interval[0])}.`
    : `No author has two works, so all ${formatCount(runs.length, "setting")} count as good.`;
  return `${criterion} The good settings are unanimous on ${formatInteger(unanimousCount)} of ${formatCount(texts.length, "text")}.`;
}

/** A row for each setting and text: the columns of a single run, the axes, and how the row compares with the others. */
function buildGridTable(grid: AttributeGrid, buildRunTable: View<AttributeResult>["toTable"]): Table {
  const findStability = createStabilityLookup(grid);
  const tables = grid.runs.map((run) => buildRunTable(run));
  // A single run omits some columns if they are empty.
  const header = [...new Set(tables.flatMap((table) => table.header))];
  const axes = Object.keys(grid.runs[0].settings);
  const rows = grid.runs.flatMap((run, runIndex) => {
    const columns = header.map((name) => tables[runIndex].header.indexOf(name));
    return Array.from(tables[runIndex].rows, (row, textIndex) => {
      const { name, predicted } = run.texts[textIndex];
      const { votes, agreement } = findStability(run, name);
      return [
        ...columns.map((column) => row[column] ?? null),
        ...axes.map((axis) => run.settings[axis]),
        run.heldOut?.accuracy ?? null,
        Number(run.isGood),
        votes[0].author,
        agreement,
        Number(predicted !== votes[0].author),
      ];
    });
  });
  return { header: [...header, ...axes, "held_out_accuracy", "good", "majority", "agreement", "dissents"], rows };
}

function formatVotes(votes: Vote[], key: "count" | "goodCount"): string {
  const terms = votes.filter((vote) => vote[key] > 0).map((vote) => `${vote.author} ${formatInteger(vote[key])}`);
  return [...terms.slice(0, MAX_LISTED_VOTES), ...(terms.length > MAX_LISTED_VOTES ? ["…"] : [])].join(", ");
}

async function formatDissents(grid: AttributeGrid): Promise<string> {
  const { runs, texts } = grid;
  const getAccuracy = (index: number): number => runs[index].heldOut?.accuracy ?? 0;
  const dissents = texts
    .flatMap((text) => text.dissent.map((index) => ({ text, index })))
    .sort((a, b) => getAccuracy(b.index) - getAccuracy(a.index));
  if (dissents.length === 0) return "No setting dissents.\n";
  const rows = dissents
    .slice(0, MAX_LISTED_DISSENTS)
    .map(({ text, index }) => [
      formatTextName(text),
      formatRunName(grid, index),
      runs[index].heldOut && formatPercent(getAccuracy(index)),
      runs[index].texts.find(({ name }) => name === text.name)!.predicted,
    ]);
  const table = await alignColumns(["text", "dissenting setting", "held-out accuracy", "predicted"], rows);
  return rows.length < dissents.length
    ? `${table}These are the ${rows.length} most accurate of ${formatCount(dissents.length, "dissent")}. Use -o FILE.csv for all of them.\n`
    : table;
}

async function formatGridSummary(grid: AttributeGrid): Promise<string> {
  const rows = grid.texts
    .slice(0, MAX_SUMMARY_ROWS)
    .map((text) => [
      formatTextName(text),
      text.votes[0].author,
      text.agreement === null ? null : formatPercent(text.agreement),
      formatVotes(text.votes, "goodCount"),
      formatVotes(text.votes, "count"),
    ]);
  const truncation =
    rows.length < grid.texts.length
      ? `These are the first ${rows.length} of ${formatCount(grid.texts.length, "text")}.\n`
      : "";
  return [
    (await alignColumns(["text", "majority", "agreement", "votes of good settings", "votes of all settings"], rows)) +
      truncation,
    await formatDissents(grid),
    `${describeStability(grid)}\nThe best is ${escapeControlCharacters(formatRunName(grid, grid.best))}.\n`,
  ].join("\n");
}

/** Extends the view of a single run to results that have a `grid`. */
export function withGridView(view: View<AttributeResult>): View<AttributeResult> {
  return {
    ...view,
    toTable: (result) => (result.grid ? buildGridTable(result.grid, view.toTable) : view.toTable(result)),
    toSummary: (result, width) => (result.grid ? formatGridSummary(result.grid) : view.toSummary!(result, width)),
  };
}
