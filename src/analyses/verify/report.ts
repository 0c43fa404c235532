import { buildDataTable } from "../../figures/charts/data.ts";
import { formatRounded } from "../../figures/drawing/text.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Report, TableSection } from "../../figures/types.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { groupBy } from "../../utils/lists.ts";
import { filterSentences } from "../shared/reports/format.ts";
import { createLeafLookup } from "../shared/reports/texts.ts";
import { MIN_RELIABLE_AUTHORS } from "../shared/verification/result.ts";
import { buildCalibrationFigure, buildFeaturesFigure, buildScoresFigure, formatFeature } from "./figures.ts";
import { formatPairMetrics } from "./pairs/format.ts";
import type { Calibration, Verification, VerifyResult } from "./types.ts";
import { getStrength } from "./verbal-scale.ts";

const MAX_DESCRIBED_TEXTS = 3;
const MAX_NAMED_FEATURES = 5;

const isConfirmed = ({ verdict }: Verification): boolean => verdict === "same";
const isRejected = ({ verdict }: Verification): boolean => verdict === "different";

function describeEvidence({ score, log10LikelihoodRatio: ratio }: Verification): string {
  if (ratio === null) return `score ${formatRounded(score)}`;
  return `log10 likelihood ratio ${formatRounded(ratio)}: ${getStrength(ratio)} evidence${ratio < 0 ? " against" : ""}`;
}

/** Describes the verifications of one text, which are sorted by descending score. */
function describeText(verifications: Verification[]): string {
  const [best] = verifications;
  const { text, candidate } = best;
  const confirmedAuthors = verifications.filter(isConfirmed).map((verification) => verification.candidate);
  if (confirmedAuthors.length > 0)
    return `${text} is verified as the work of ${formatList(confirmedAuthors)} (${describeEvidence(best)}).`;
  return verifications.every(isRejected)
    ? `${text} is not by ${verifications.length > 1 ? "any of the candidates" : candidate}.`
    : `${text} is undecided; ${candidate} scores highest (${describeEvidence(best)}).`;
}

function describeTexts(verificationsByText: Verification[][]): string[] {
  const textCount = verificationsByText.length;
  if (textCount <= MAX_DESCRIBED_TEXTS) return verificationsByText.map(describeText);
  const confirmedCount = verificationsByText.filter((group) => group.some(isConfirmed)).length;
  const rejectedCount = verificationsByText.filter((group) => group.every(isRejected)).length;
  return [
    `Of ${formatCount(textCount, "text")}, an author is verified for ${formatInteger(confirmedCount)}, every candidate is rejected for ${formatInteger(rejectedCount)}, and the result is undecided for ${formatInteger(textCount - confirmedCount - rejectedCount)}.`,
  ];
}

function describeFeatures({ text, candidate, features }: Verification): string {
  const names = features!
    .slice(0, MAX_NAMED_FEATURES)
    .map((evidence) => `${evidence.usage} of ‹${formatFeature(evidence)}›`);
  return `In comparing ${text} with ${candidate}, what weighs most is that the text has ${formatList(names)}.`;
}

function describeCalibration({ words: length, cAt1, auc, ratios }: Calibration, unit: string): string | false {
  const cost = ratios ? `a Cllr of ${formatRounded(ratios.cllr ?? 1)}` : `a c@1 of ${formatRounded(cAt1 ?? 0)}`;
  return (
    auc !== null &&
    `On known passages of ${formatCount(length, unit)} the method has ${cost} and an AUC of ${formatRounded(auc)}.`
  );
}

function buildThresholdsSection({ calibrations, unit }: VerifyResult): TableSection {
  return {
    name: "thresholds",
    title: "Thresholds",
    caption:
      "The thresholds are scores. An empty cell means that none keeps that verdict's error rate within the tolerated risk.",
    table: buildDataTable(calibrations, [
      [`${unit}s`, (calibration) => calibration.words],
      ["passages", (calibration) => calibration.passages],
      ["different up to", (calibration) => calibration.different],
      ["same from", (calibration) => calibration.same],
      ["c@1", (calibration) => calibration.cAt1],
      ["AUC", (calibration) => calibration.auc],
      ["Cllr", (calibration) => calibration.ratios?.cllr],
    ]),
  };
}

export default function buildReport(result: VerifyResult, options: FigureOptions): Report {
  const { unit, verifications, calibrations, metrics, referenceAuthors, maxLog10LikelihoodRatio: bound } = result;
  const verificationsByText = groupBy(verifications, ({ text }) => text).map((group) =>
    group.toSorted((a, b) => b.score - a.score),
  );
  const getLeaf = createLeafLookup(result.texts ?? verifications.map(({ text }) => ({ name: text })), options);
  const explainedVerifications = verifications.filter(({ features }) => features?.length);
  const hasPassageScores = calibrations.some(({ present, withheld }) => present.length + withheld.length > 0);
  return {
    title: "Authorship verification",
    summary: filterSentences(
      ...describeTexts(verificationsByText),
      verificationsByText.length === 1 &&
        explainedVerifications.length > 0 &&
        describeFeatures(explainedVerifications[0]),
      metrics !== undefined && formatPairMetrics(metrics),
      calibrations.length > 0 && describeCalibration(calibrations[0], unit),
      calibrations.some(({ auc }) => auc !== null && auc <= 0.5) &&
        "An AUC of 0.5 or less is no better than chance: with these known works the scores are not evidence.",
      bound !== null &&
        referenceAuthors + 1 < MIN_RELIABLE_AUTHORS &&
        `Each candidate is compared with only ${formatCount(referenceAuthors, "other author")}, so log10 likelihood ratios are limited to ±${formatRounded(bound)}. Stronger evidence needs texts by ${MIN_RELIABLE_AUTHORS} or more authors.`,
    ),
    sections: [
      buildScoresFigure(verificationsByText, result, getLeaf),
      hasPassageScores && buildCalibrationFigure(result),
      explainedVerifications.length > 0 && buildFeaturesFigure(explainedVerifications, getLeaf),
      calibrations.length > 0 && buildThresholdsSection(result),
    ],
  };
}
