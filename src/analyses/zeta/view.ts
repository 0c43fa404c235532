import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatCount, formatPercent } from "../../utils/format.ts";
import {
  DISPERSION_COLUMNS,
  formatDp,
  formatNoteLine,
  listDispersionCells,
  markSingleWork,
} from "../shared/dispersion/view.ts";
import type { ZetaResult, ZetaSide, ZetaWord } from "./types.ts";

const MAX_SUMMARY_ROWS = 25;

function formatSide({ label, texts, slices }: ZetaSide): string {
  return `${escapeControlCharacters(label)} (${formatCount(texts, "text")}, ${formatCount(slices, "slice")})`;
}

async function formatSummary({ method, primary, secondary, preferred, avoided }: ZetaResult): Promise<string> {
  const formatCells = (word: ZetaWord | undefined): string[] =>
    word
      ? [
          markSingleWork(word.word, word.dispersion),
          word[method].toFixed(3),
          formatPercent(word.primary),
          formatPercent(word.secondary),
          formatDp(word.dispersion),
        ]
      : ["", "", "", "", ""];
  const rowCount = Math.min(MAX_SUMMARY_ROWS, Math.max(preferred.length, avoided.length));
  const rows = Array.from({ length: rowCount }, (_, rank) => [
    ...formatCells(preferred[rank]),
    ...formatCells(avoided[rank]),
  ]);
  const note = formatNoteLine([...preferred.slice(0, rowCount), ...avoided.slice(0, rowCount)]);
  return [
    `${formatSide(primary)} against ${formatSide(secondary)}\n`,
    await alignColumns(["preferred", method, "p", "q", "DP", "avoided", method, "p", "q", "DP"], rows),
    "p and q are the fractions of the two sides' slices that contain the word.",
    "DP is its dispersion over the works of the side that prefers it: 0 is even, and 1 is uneven.",
    `${note}${formatCount(preferred.length, "word")} preferred, ${formatCount(avoided.length, "word")} avoided. Use -o FILE.csv for all.\n`,
  ].join("\n");
}

export default {
  toTable: ({ method, preferred, avoided }) => ({
    header: ["word", "side", "score", "craig", "eder", "primary", "secondary", ...DISPERSION_COLUMNS],
    rows: [...preferred, ...avoided].map((word) => [
      word.word,
      word.craig > 0 ? "preferred" : "avoided",
      word[method],
      word.craig,
      word.eder,
      word.primary,
      word.secondary,
      ...listDispersionCells(word.dispersion),
    ]),
  }),
  toSummary: formatSummary,
} satisfies View<ZetaResult>;
