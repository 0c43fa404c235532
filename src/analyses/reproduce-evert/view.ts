import { alignColumns } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatInteger } from "../../utils/format.ts";
import { groupBy, sum } from "../../utils/lists.ts";
import type { SweepRow } from "../shared/grid/types.ts";
import { buildScoreTable, formatSeriesName } from "../shared/grid/view.ts";
import { formatDifference, formatInterval } from "../shared/leaderboard/view.ts";
import { formatCurveSummary } from "../shared/learning-curves/view.ts";
import { formatOutlierSummary } from "../shared/outliers/view.ts";
import { isTypicalMfw, TYPICAL_MFW_RANGE } from "./hypotheses.ts";
import type { EvertResult } from "./types.ts";

const MFW_RANGE_LABEL = `${TYPICAL_MFW_RANGE.map(formatInteger).join("–")} MFW`;

function formatRowLabel(row: SweepRow): string {
  return formatSeriesName({ ...row, measure: "" }) || "z-scores";
}

/** Formats the mean score by each eval: "0.91/0.87". */
function formatMeans(rows: SweepRow[]): string {
  return groupBy(rows, (row) => row.eval)
    .map((evalRows) => (sum(evalRows.map(({ score }) => score)) / evalRows.length).toFixed(2))
    .join("/");
}

function formatMeanScoreTable({ scores }: EvertResult): Promise<string> {
  const typicalRows = scores.filter(({ mfw }) => isTypicalMfw(mfw));
  return alignColumns(
    ["", ...new Set(typicalRows.map(({ measure }) => measure.replace("minkowski:", "P = ")))],
    groupBy(typicalRows, formatRowLabel).map((rows) => [
      formatRowLabel(rows[0]),
      ...groupBy(rows, ({ measure }) => measure).map(formatMeans),
    ]),
  );
}

export default {
  toTable: ({ scores }) => buildScoreTable(scores),
  async toSummary(result) {
    const contrastTable = await alignColumns(
      ["hypothesis", "comparison", "ARI", "95% interval", "verdict"],
      result.findings.map(({ hypothesis, claim, difference, low, high, verdict }) => [
        hypothesis,
        claim,
        formatDifference(difference),
        formatInterval(low, high, formatDifference),
        verdict,
      ]),
    );
    return [
      `\nMean adjusted Rand index over ${MFW_RANGE_LABEL}, PAM/Ward\n${await formatMeanScoreTable(result)}`,
      await formatOutlierSummary(result.noise),
      await formatCurveSummary(result.curve),
      `\nDifferences over ${MFW_RANGE_LABEL}, with intervals from a bootstrap over authors\n${contrastTable}`,
      `\n${result.conclusions.join("\n")}\n`,
    ].join("");
  },
} satisfies View<EvertResult>;
