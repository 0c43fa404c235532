import { max, quantile, range } from "d3";
import { type Bin, BinCounter, drawHistogram } from "../../figures/charts/histogram.ts";
import { drawBarChart, drawDotChart, MAX_CHART_ROWS, type RowItem } from "../../figures/charts/rows.ts";
import type { Axis, Threshold } from "../../figures/drawing/axes.ts";
import type { Figure } from "../../figures/types.ts";
import { formatCount } from "../../utils/format.ts";
import { describeTruncation, joinSentences } from "../shared/reports/format.ts";
import type { LeafLookup } from "../shared/reports/texts.ts";
import type { Calibration, FeatureEvidence, Verification, VerifyResult } from "./types.ts";
import { describeRatio, getStrength } from "./verbal-scale.ts";

const SCORE_AXIS: Axis = { label: "Impostors score", domain: [0, 1] };
const RATIO_LABEL = "log10 likelihood ratio";
const MAX_RIVALS = 3;
const MAX_FEATURE_PANELS = 4;
const BIN_COUNT = 20;
const MASK_KEY = "<a> less common word, <A> capitalized, <0> number";
const [SAME_SERIES, DIFFERENT_SERIES] = ["known pairs, same author", "known pairs, different authors"];

const toLog10Odds = (probability: number): number => Math.log10(probability / (1 - probability));

function listThresholds({ same, different, ratios }: Calibration): Threshold[] {
  const toValue = ratios ? toLog10Odds : Number;
  const thresholds: Threshold[] = [];
  if (different !== null) thresholds.push({ value: toValue(different), label: "← different " });
  if (same !== null) thresholds.push({ value: toValue(same), label: " same →" });
  return thresholds;
}

/** Returns a row for each candidate of a single text, or else for each text, with its best candidate and their rivals. */
function listRows(verificationsByText: Verification[][], getLeaf: LeafLookup): RowItem[][] {
  const toItem = ({ score, verdict, log10LikelihoodRatio: ratio }: Verification, label: string): RowItem => ({
    label,
    value: ratio ?? score,
    group: verdict,
    note: ratio === null ? undefined : describeRatio(ratio),
  });
  if (verificationsByText.length === 1) return verificationsByText[0].map((row) => [toItem(row, row.candidate)]);
  return verificationsByText.map(([best, ...rivals], key) => {
    const { label, isHighlighted } = getLeaf(best.text);
    const getLabel = ({ candidate }: Verification): string =>
      label.startsWith(`${candidate}/`) ? candidate : `${label}: ${candidate}`;
    return [
      { ...toItem(best, getLabel(best)), key, isHighlighted },
      ...rivals
        .slice(0, MAX_RIVALS)
        .map((rival) => ({ ...toItem(rival, getLabel(rival)), key, group: "rival candidate" })),
    ];
  });
}

/** Returns a row with the median and the middle 90% of the calibration's ratios, for each of the two kinds of pair. */
function listDistributionItems(calibrations: Calibration[]): RowItem[] {
  const ratiosBySeries = {
    [SAME_SERIES]: calibrations.flatMap(({ ratios }) => ratios?.sameAuthor ?? []),
    [DIFFERENT_SERIES]: calibrations.flatMap(({ ratios }) => ratios?.differentAuthor ?? []),
  };
  return Object.entries(ratiosBySeries).flatMap(([label, ratios]) => {
    const [low, value, high] = [0.05, 0.5, 0.95].map((level) => quantile(ratios, level)!);
    return ratios.length === 0 ? [] : [{ label, group: "median of known pairs", low, value, high }];
  });
}

/** Returns a rule at each power of ten within ±`limit`, labeled with the strength to its right, or first to its left. */
function listVerbalScale(limit: number): Threshold[] {
  const rules = range(1 - limit, limit).map((value) => ({ value, label: `\u00A0${getStrength(value + 0.5)}` }));
  return [{ value: 1 - limit, label: `${getStrength(limit - 0.5)}\u00A0` }, ...rules];
}

export function buildScoresFigure(
  verificationsByText: Verification[][],
  { method, calibrations }: VerifyResult,
  getLeaf: LeafLookup,
): Figure {
  const rows = listRows(verificationsByText, getLeaf);
  const distributionItems = listDistributionItems(calibrations);
  const items = [...distributionItems, ...rows.slice(0, MAX_CHART_ROWS).flat()];
  const groups = ["same", "different", "undecided", ...items.map(({ group }) => group!)];
  const title =
    verificationsByText.length === 1
      ? `Candidates for ${getLeaf(verificationsByText[0][0].text).label}`
      : "The best candidate for each text";
  const truncation = describeTruncation(MAX_CHART_ROWS, rows.length, "row");
  const options = { groups: [...new Set(groups)], intervalLabel: "middle 90%" };
  if (method === "impostors") {
    const thresholds = calibrations.length === 1 ? listThresholds(calibrations[0]) : [];
    const caption = joinSentences(
      "The score is the fraction of the rounds in which the candidate is nearer to the text than every impostor.",
      thresholds.length > 0 && "Dashed lines are the calibrated thresholds.",
      calibrations.length > 1 && "The thresholds depend on each text's length.",
      truncation,
    );
    return {
      name: "scores",
      title,
      caption,
      draw: () => drawDotChart(items, { ...options, x: SCORE_AXIS, thresholds }),
    };
  }
  const extremes = items.flatMap(({ value, low = value, high = value }) => [low, high]);
  const limit = Math.max(2, Math.ceil(max(extremes, Math.abs) ?? 0));
  const x: Axis = { label: RATIO_LABEL, domain: [-limit, limit] };
  const caption = joinSentences(
    "Ratios to the right of 0 support the candidate. A ratio of 100, or 2 on this scale, means that the text's style is 100 times as probable if the candidate wrote it as if another author like those of the reference did.",
    distributionItems.length > 0 && "The rows of known pairs show what passages of the known works get.",
    truncation,
  );
  const thresholds = listVerbalScale(limit);
  return { name: "scores", title, caption, draw: () => drawDotChart(items, { ...options, x, thresholds }) };
}

export function buildCalibrationFigure({ calibrations, unit, maxLog10LikelihoodRatio: bound }: VerifyResult): Figure {
  const calibrationsByPanel = new Map(
    calibrations.map((calibration) => [`Passages of ${formatCount(calibration.words, unit)}`, calibration]),
  );
  const listBins = ([panel, { present, withheld, ratios }]: [string, Calibration]): Bin[] => {
    const valuesBySeries = ratios
      ? { [SAME_SERIES]: ratios.sameAuthor, [DIFFERENT_SERIES]: ratios.differentAuthor }
      : { "the true author": present, "the best candidate when the true author is withheld": withheld };
    return Object.entries(valuesBySeries).flatMap(([series, values]) =>
      new BinCounter(-(bound ?? 0), bound ?? 1, BIN_COUNT).addAll(values).getBins(series, panel),
    );
  };
  return {
    name: "calibration",
    title: "Calibration on the known works",
    caption: "The less the two distributions overlap, the more reliable a verdict is.",
    draw: () =>
      drawHistogram([...calibrationsByPanel].flatMap(listBins), {
        x: bound === null ? SCORE_AXIS : { label: RATIO_LABEL },
        itemNoun: bound === null ? "passages" : "pairs",
        columnCount: 1,
        getThresholds: (panel) => listThresholds(calibrationsByPanel.get(panel)!),
      }),
  };
}

/** Returns a name such as `upon`, `, which` or `chars:3=ly␣`. */
export function formatFeature({ block, feature }: FeatureEvidence): string {
  if (/^(chars|shapes)/.test(block)) return `${block}=${feature.replaceAll(" ", "␣")}`;
  return block.startsWith("masked") ? `${block}=${feature}` : feature;
}

/** `verifications` must have `features`. */
export function buildFeaturesFigure(verifications: Verification[], getLeaf: LeafLookup): Figure {
  const items = verifications.slice(0, MAX_FEATURE_PANELS).flatMap(({ text, candidate, features }) =>
    features!.map((evidence): RowItem => ({
      panel: `${getLeaf(text).label}: ${candidate}`,
      panelKey: `${text}: ${candidate}`,
      label: formatFeature(evidence),
      value: 1000 * evidence.weight,
      group: `the text has ${evidence.usage}`,
      footnote: /<[aA0]>/.test(evidence.feature) ? MASK_KEY : undefined,
    })),
  );
  return {
    name: "features",
    title: "The features that weigh most",
    caption: joinSentences(
      "A bar to the right is a feature in which the text and its best candidate depart from the reference in the same direction.",
      "In masked n-grams, <a> is a less common word, <A> a capitalized one, and <0> a number.",
      describeTruncation(MAX_FEATURE_PANELS, verifications.length, "text"),
    ),
    draw: () =>
      drawBarChart(items, {
        x: { label: "Term of the covariance × 1,000" },
        groups: ["the text has more", "the text has less"],
      }),
  };
}
