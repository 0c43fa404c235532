import { alignColumns, escapeControlCharacters, formatSparkline } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatFlag } from "../../options/flags.ts";
import { formatCount, formatPercent } from "../../utils/format.ts";
import type { Dispersion } from "../shared/dispersion/dispersion.ts";
import {
  DISPERSION_COLUMNS,
  formatDp,
  formatNoteLine,
  listDispersionCells,
  markSingleWork,
} from "../shared/dispersion/view.ts";
import type { ExplainResult, KeyWord, ValueDistribution } from "./types.ts";

type Row = { fields: Record<string, string | number | null>; dispersion?: Dispersion | null };

/** With many texts, the terminal shows this many of the shortest vectors and of the longest. */
const EXTREME_VECTOR_COUNT = 5;
/** With several authors, the terminal shows this many words on each side of a profile. */
const WORDS_PER_SIDE = 6;

function getBinCenter({ from, step }: ValueDistribution, bin: number): number {
  // Adding 0 turns −0 into 0.
  return Number((from + (bin + 0.5) * step).toFixed(6)) + 0;
}

/** Returns the name and the rows of each section that is not empty. */
function listSections({ pair, profiles, separators, lengths, distributions }: ExplainResult): [string, Row[]][] {
  const rowsBySection: Record<string, Row[]> = {
    pair:
      pair?.words.map(({ dispersion, ...word }) => ({
        fields: { text: pair.texts[0], against: pair.texts[1], ...word },
        dispersion,
      })) ?? [],
    profiles: profiles.flatMap(({ author, above, below }) =>
      [...above, ...below].map(({ dispersion, ...word }) => ({ fields: { author, ...word }, dispersion })),
    ),
    separators: separators.map(({ dispersion, ...fields }) => ({ fields, dispersion })),
    lengths: lengths.map(({ name, ...fields }) => ({ fields: { text: name, ...fields } })),
    distributions: distributions.flatMap((distribution) =>
      distribution.shares.map((fraction, bin) => ({
        fields: { transform: distribution.transform, value: getBinCenter(distribution, bin), share: fraction },
      })),
    ),
  };
  return Object.entries(rowsBySection).filter(([, rows]) => rows.length > 0);
}

async function formatPair({ pair, measure }: ExplainResult): Promise<string> {
  if (!pair) return "";
  const rows = pair.words.map(({ word, first, second, share, dispersion }) => [
    markSingleWork(word, dispersion),
    first,
    second,
    `${(100 * share).toFixed(2)}%`,
    formatDp(dispersion),
  ]);
  const title = `${pair.texts.join(" to ")}: ${Number(pair.distance.toPrecision(5))} by ${measure}`;
  return `${escapeControlCharacters(title)}\n${await alignColumns(["word", ...pair.texts, "share", "DP"], rows)}${formatNoteLine(pair.words)}`;
}

function formatKeyWords(keyWords: KeyWord[]): string {
  return keyWords
    .slice(0, WORDS_PER_SIDE)
    .map(({ word, dispersion }) => markSingleWork(word, dispersion))
    .join(", ");
}

async function formatProfiles({ profiles }: ExplainResult): Promise<string> {
  if (profiles.length === 0) return "";
  if (profiles.length > 1) {
    const rows = profiles.map(({ author, above, below }) => [author, formatKeyWords(above), formatKeyWords(below)]);
    const visibleWords = profiles.flatMap(({ above, below }) =>
      [above, below].flatMap((words) => words.slice(0, WORDS_PER_SIDE)),
    );
    const table = await alignColumns(["author", "uses more", "uses less"], rows);
    return `Key profiles (${formatFlag("author")} NAME gives one in full)\n${table}${formatNoteLine(visibleWords)}`;
  }
  const [{ author, texts: textCount, above, below }] = profiles;
  const rows = [...above, ...below].map(({ word, mean, deviation, consistency, dispersion }) => [
    markSingleWork(word, dispersion),
    mean,
    deviation,
    formatPercent(consistency),
    formatDp(dispersion),
  ]);
  const table = await alignColumns(["word", "mean z", "deviation", "texts on that side", "DP"], rows);
  return `Key profile of ${escapeControlCharacters(author)}, from ${formatCount(textCount, "text")}\n${table}${formatNoteLine([...above, ...below])}`;
}

async function formatDiscriminativeFeatures({ separators }: ExplainResult): Promise<string> {
  if (separators.length === 0) return "";
  const rows = separators.map(({ word, rank, share, author, dispersion }) => [
    markSingleWork(word, dispersion),
    rank,
    formatPercent(share),
    author,
    formatDp(dispersion),
  ]);
  return `Words that separate authors\n${await alignColumns(["word", "rank", "variance between authors", "most used by", "DP"], rows)}${formatNoteLine(separators)}`;
}

async function formatLengths({ lengths }: ExplainResult): Promise<string> {
  if (lengths.length === 0) return "";
  const rows = lengths
    .toSorted((a, b) => b.length - a.length)
    .map(({ name, length, positive, negative }) => [name, length, positive, negative]);
  if (rows.length > 4 * EXTREME_VECTOR_COUNT)
    rows.splice(EXTREME_VECTOR_COUNT, rows.length - 2 * EXTREME_VECTOR_COUNT, ["…", "", "", ""]);
  return `Vector lengths\n${await alignColumns(["text", "length", "positive part", "negative part"], rows)}`;
}

async function formatDistributions({ distributions }: ExplainResult): Promise<string> {
  if (distributions.length === 0) return "";
  const rows = distributions.map((distribution) => {
    const fractions = distribution.shares.filter((_, bin) => Math.abs(getBinCenter(distribution, bin)) <= 3);
    return [distribution.transform, formatSparkline(fractions, fractions.length, 0, Math.max(...fractions))];
  });
  return `Distribution of values\n${await alignColumns(["transform", `${"−3".padEnd(30)}0${"3".padStart(30)}`], rows)}`;
}

export default {
  /** All sections are in one table, which has the union of their columns. */
  toTable(result) {
    const sections = listSections(result);
    const columns = [...new Set(sections.flatMap(([, [firstRow]]) => Object.keys(firstRow.fields)))];
    const hasDispersions = columns.includes("word");
    return {
      header: ["part", ...columns, ...(hasDispersions ? DISPERSION_COLUMNS : [])],
      rows: sections.flatMap(([name, rows]) =>
        rows.map(({ fields, dispersion }) => [
          name,
          ...columns.map((column) => fields[column] ?? null),
          ...(hasDispersions ? listDispersionCells(dispersion) : []),
        ]),
      ),
    };
  },
  async toSummary(result) {
    const formatters = [formatPair, formatProfiles, formatDiscriminativeFeatures, formatLengths, formatDistributions];
    const sections = await Promise.all(formatters.map((formatSection) => formatSection(result)));
    return `\n${sections.filter(Boolean).join("\n")}`;
  },
} satisfies View<ExplainResult>;
