import { encodeCsv } from "../../formats/csv.ts";
import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import type { Cell, Table, View } from "../../formats/view.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { sampleEvenly } from "../../utils/lists.ts";
import { describeDispersion } from "../shared/dispersion/view.ts";
import type { ConcordanceResult, QueryResult } from "./types.ts";

const MAX_SUMMARY_LINES = 40;
const MIN_SUMMARY_CONTEXT_LENGTH = 10;
/** For the position, and the gaps between the columns. */
const SUMMARY_MARGIN = 16;

function* generateRows({ texts, queries }: ConcordanceResult): Iterable<Cell[]> {
  for (const { feature, occurrences } of queries)
    for (const { text, position, left, match, right } of occurrences)
      yield [feature, texts[text].name, texts[text].author, position, left, match, right];
}

export function buildCountTable({ texts, queries }: ConcordanceResult): Table {
  return {
    header: ["feature", "text", "author", "length", "count", "per_10000"],
    rows: queries.flatMap(({ feature, counts }) =>
      texts.map(({ name, author, length }, text) => [
        feature,
        name,
        author,
        length,
        counts[text],
        (1e4 * counts[text]) / length,
      ]),
    ),
  };
}

export function describeQuery({ query, feature, counts, dispersion, occurrences }: QueryResult): string {
  const textCount = counts.filter((count) => count > 0).length;
  return [
    `“${feature || query}” has ${formatCount(occurrences.length, "occurrence")} in ${formatInteger(textCount)} of ${formatCount(counts.length, "text")}`,
    dispersion ? ` (${describeDispersion(dispersion)}).` : ".",
    dispersion?.singleWork ? " It rests on that single work." : "",
  ].join("");
}

async function formatLines({ texts }: ConcordanceResult, { occurrences }: QueryResult, width: number): Promise<string> {
  if (occurrences.length === 0) return "";
  const sample = sampleEvenly(occurrences, MAX_SUMMARY_LINES);
  const nameLength = Math.max(...sample.map(({ text }) => texts[text].name.length));
  const matchLength = Math.max(...sample.map(({ match }) => match.length));
  const contextLength = Math.max(MIN_SUMMARY_CONTEXT_LENGTH, (width - SUMMARY_MARGIN - nameLength - matchLength) >> 1);
  const rows = sample.map(({ text, position, left, match, right }) => [
    texts[text].name,
    position,
    Array.from(left.trimEnd()).slice(-contextLength).join(""),
    match + Array.from(right).slice(0, contextLength).join(""),
  ]);
  const table = await alignColumns(["text", "position", "left", "match and right"], rows, [2]);
  if (sample.length === occurrences.length) return table;
  return `${table}These are ${sample.length} evenly spaced lines. Use -o FILE.csv for all of them.\n`;
}

export default {
  toTable: (result) => ({
    header: ["feature", "text", "author", "position", "left", "match", "right"],
    rows: generateRows(result),
  }),
  async toSummary(result, width) {
    const sections = await Promise.all(
      result.queries.map(
        async (query) => `${await formatLines(result, query, width)}${escapeControlCharacters(describeQuery(query))}\n`,
      ),
    );
    return sections.join("\n");
  },
  formats: { counts: { extensions: [], encode: (result) => encodeCsv(buildCountTable(result)) } },
} satisfies View<ConcordanceResult>;
