import { alignColumns } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatInteger } from "../../utils/format.ts";
import { formatPairMetrics } from "./pairs/format.ts";
import type { Calibration, Verification, VerifyResult } from "./types.ts";
import { describeRatio } from "./verbal-scale.ts";

const MAX_ROWS_PER_TEXT = 3;

const formatScore = (value: number | null): string => value?.toFixed(3) ?? "-";

/** Returns each text's best candidate, and the next few that are not rejected. */
function selectSummaryRows(verifications: Verification[]): Verification[] {
  return verifications.filter(({ text, verdict }, index) => {
    if (verifications[index - 1]?.text !== text) return true;
    return verdict !== "different" && verifications[index - MAX_ROWS_PER_TEXT]?.text !== text;
  });
}

function formatCalibrations(calibrations: Calibration[], hasRatios: boolean): Promise<string> {
  return alignColumns(
    ["length", "passages", "same from", "different up to", "c@1", "AUC", ...(hasRatios ? ["Cllr"] : [])],
    calibrations.map(({ words, passages, same, different, cAt1, auc, ratios }) => [
      formatInteger(words),
      formatInteger(passages),
      ...[same, different, cAt1, auc, ...(ratios ? [ratios.cllr] : [])].map(formatScore),
    ]),
  );
}

async function formatSummary({ verifications, calibrations, method, metrics }: VerifyResult): Promise<string> {
  const visibleRows = selectSummaryRows(verifications);
  const hiddenCount = verifications.length - visibleRows.length;
  const hasRatios = method === "ridge";
  return [
    await alignColumns(
      ["text", "candidate", "score", "verdict", ...(hasRatios ? ["log10 LR", "evidence"] : [])],
      visibleRows.map(({ text, candidate, score, verdict, log10LikelihoodRatio: ratio }, index) => [
        visibleRows[index - 1]?.text === text ? "" : text,
        candidate,
        formatScore(score),
        verdict,
        ...(ratio === null ? [] : [ratio.toFixed(2), describeRatio(ratio)]),
      ]),
    ),
    ...(hiddenCount > 0 ? [`Lower scores not shown: ${formatInteger(hiddenCount)}. Use -o FILE.csv for all.\n`] : []),
    ...(calibrations.length > 0
      ? ["Calibration on passages of the known works:", await formatCalibrations(calibrations, hasRatios)]
      : []),
    ...(metrics ? [`${formatPairMetrics(metrics)}\n`] : []),
  ].join("\n");
}

export default {
  toTable: ({ verifications }) => ({
    header: ["text", "candidate", "score", "verdict", "log10_likelihood_ratio"],
    rows: verifications.map((row) => [row.text, row.candidate, row.score, row.verdict, row.log10LikelihoodRatio]),
  }),
  toSummary: formatSummary,
} satisfies View<VerifyResult>;
