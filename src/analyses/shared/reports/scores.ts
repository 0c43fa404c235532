// Labels for methods and scores, and charts of scores against MFW size.
import { min } from "d3";
import { getScoreRange, isLowerBetter, parseEval, type ScoreName } from "../../../clustering/scores.ts";
import { drawHeatMap } from "../../../figures/charts/heat-map.ts";
import { drawLineChart } from "../../../figures/charts/lines.ts";
import type { Axis } from "../../../figures/drawing/axes.ts";
import type { Chart } from "../../../figures/types.ts";
import { formatInteger } from "../../../utils/format.ts";
import type { Series, SweepRow } from "../grid/types.ts";
import { formatAxisTerms } from "../grid/view.ts";

export const MFW_AXIS: Axis = { label: "Most frequent features (MFW)", isLogarithmic: true };

const CLUSTERING_LABELS: Record<string, string> = { pam: "PAM", ward: "Ward" };
/** The names in the literature. In stylo, "cosine" is another measure. */
const MEASURE_TITLES = new Map([
  ["burrows", "Burrows’s Delta"],
  ["quadratic", "Quadratic Delta"],
  ["cosine", "Cosine Delta"],
  ["angular", "Angular Delta"],
]);
const SCORE_LABELS: Record<ScoreName, string> = {
  ari: "Adjusted Rand index",
  "v-measure": "V-measure",
  purity: "Purity",
  errors: "Cluster errors",
  nn: "Nearest-neighbor accuracy",
  gap: "Standardized gap",
};

/** "pam" → "Adjusted Rand index (PAM)" */
export function formatScoreName(evalName: string): string {
  const { source, score } = parseEval(evalName);
  if (evalName === score) return SCORE_LABELS[score];
  return `${SCORE_LABELS[score]} (${CLUSTERING_LABELS[source] ?? `${source} linkage`})`;
}

/** "pam" → "PAM (ARI)", for a narrow panel. */
export function formatShortScoreName(evalName: string): string {
  const { source, score } = parseEval(evalName);
  if (evalName === score) return score === "nn" ? "Nearest neighbor" : SCORE_LABELS[score];
  return `${CLUSTERING_LABELS[source] ?? source} (${evalName === source ? "ARI" : score})`;
}

export function isAdjustedRand(evalName: string): boolean {
  return parseEval(evalName).score === "ari";
}

/** Returns the most specific label that applies to all of `evals`. */
export function formatCommonScoreName(evals: readonly string[]): string {
  if (evals.length === 1) return formatScoreName(evals[0]);
  return evals.every(isAdjustedRand) ? SCORE_LABELS.ari : "Score";
}

export function hasMaximumOfOne(evalName: string): boolean {
  return getScoreRange(evalName)[1] === 1;
}

/** The axis ends at 1 if that is the maximum of every eval. */
export function buildScoreAxis(evals: readonly string[], scores: Iterable<number>, label?: string): Axis {
  return {
    label: label ?? formatCommonScoreName(evals),
    domain: evals.every(hasMaximumOfOne) ? [Math.min(0.8, Math.floor((min(scores) ?? 0) * 10) / 10), 1] : undefined,
  };
}

/** Formats the settings of a series other than its measure: "ternary, L2 norm, skip 200". */
export function formatVariantName(series: Partial<Series>): string {
  const { transform, norm, skip, culling } = series;
  const terms = [
    transform !== "none" && transform,
    norm !== "none" && norm && `${norm.toUpperCase()} norm`,
    skip && `skip ${skip}`,
    culling && `culling ${culling}%`,
    ...formatAxisTerms(series),
  ];
  return terms.filter(Boolean).join(", ");
}

export function formatMethodName(series: Partial<Series> & { measure: string }): string {
  return [series.measure, formatVariantName(series)].filter(Boolean).join(", ");
}

/** Returns the name of a measure in a figure. Sentences and tables use the value of the option `measure` instead. */
export function formatMeasureTitle(measure: string): string {
  return MEASURE_TITLES.get(measure) ?? measure;
}

export function formatMethodTitle(series: Partial<Series> & { measure: string }): string {
  return formatMethodName({ ...series, measure: formatMeasureTitle(series.measure) });
}

/** Draws a line per measure against MFW size. The score axis always includes `includedScore`. */
export function drawScoreCurves<Row extends SweepRow>(
  rows: readonly Row[],
  getPanelName: (row: Row) => string,
  { includedScore = 1, columnCount }: { includedScore?: number; columnCount?: number | undefined } = {},
): Chart {
  const evals = [...new Set(rows.map((row) => row.eval))];
  const points = rows.map((row) => ({
    panel: getPanelName(row),
    series: formatMeasureTitle(row.measure),
    x: row.mfw,
    y: row.score,
  }));
  const scores = rows.map(({ score }) => score);
  return drawLineChart(points, { x: MFW_AXIS, y: buildScoreAxis(evals, [...scores, includedScore]), columnCount });
}

/** Draws a row per method and a column per MFW size. All of `rows` must have the same eval. */
export function drawScoreHeatMap(
  rows: readonly SweepRow[],
  methodTitles: string[],
  mfwSizes: number[],
  corpus: string | undefined,
): Chart {
  const scores = new Map(rows.map((row) => [`${row.mfw} ${formatMethodTitle(row)}`, row.score]));
  const getScore = (row: number, column: number): number | null =>
    scores.get(`${mfwSizes[column]} ${methodTitles[row]}`) ?? null;
  return drawHeatMap({
    rows: { items: methodTitles.map((label) => ({ label })) },
    columns: { items: mfwSizes.map((mfw) => ({ label: formatInteger(mfw) })), name: MFW_AXIS.label },
    getValue: getScore,
    getText: (row, column) => getScore(row, column)!.toFixed(2),
    label: [corpus, formatScoreName(rows[0].eval)].filter(Boolean).join(": "),
    scheme: isLowerBetter(rows[0].eval) ? "reversedViridis" : "viridis",
  });
}
