import { alignColumns } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatCount } from "../../utils/format.ts";
import type { CollocationsResult } from "./types.ts";

export default {
  toTable: ({ collocations, authors }) => ({
    header: ["_collocation", "_score", "_count", ...authors.map(({ author }) => author)],
    rows: collocations.map(({ words, score, count, byAuthor }) => [words, score, count, ...byAuthor]),
  }),
  async toSummary({ statistic, collocations, authors }) {
    const rankingTable = await alignColumns(
      ["collocation", statistic, "count"],
      collocations.map(({ words, score, count }) => [words, score.toFixed(4), count]),
    );
    if (authors.length === 0) return rankingTable;
    const authorTable = await alignColumns(
      ["author", "uses", "occurrences"],
      authors.map(({ author, used, occurrences }) => [author, used, occurrences]),
    );
    return `${rankingTable}\nHow many of the ${formatCount(collocations.length, "collocation")} each author uses:\n\n${authorTable}`;
  },
} satisfies View<CollocationsResult>;
