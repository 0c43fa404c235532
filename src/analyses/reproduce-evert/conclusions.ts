// States the results of the hypothesis tests as sentences.
import type { NoiseResult } from "../shared/outliers/types.ts";
import type { ContrastResults } from "./hypotheses.ts";
import type { HypothesisResult } from "./types.ts";

function formatMagnitude({ difference }: HypothesisResult): string {
  return Math.abs(difference).toFixed(2);
}

function describeNormalization(contrast: HypothesisResult): string {
  if (contrast.verdict === "better")
    return `Normalizing the vectors raises Quadratic Delta's ARI by ${formatMagnitude(contrast)}.`;
  const effect = contrast.verdict === "worse" ? "lowers" : "does not significantly change";
  return `Normalizing the vectors ${effect} Quadratic Delta's ARI, so this corpus lacks the effect that the hypotheses explain.`;
}

/** A hypothesis is supported if its transform improves on the baseline, and is not worse than normalization. */
function describeHypothesis(
  hypothesis: string,
  transform: string,
  baselineContrast: HypothesisResult,
  normalizationContrast: HypothesisResult,
): string {
  const isWorseThanNormalization = normalizationContrast.verdict === "worse";
  const comparison = isWorseThanNormalization
    ? `is ${formatMagnitude(normalizationContrast)} worse than normalizing`
    : "is not significantly worse than normalizing";
  if (baselineContrast.verdict === "better") {
    const status = isWorseThanNormalization ? "partly supported" : "supported";
    return `The ${hypothesis} is ${status}: ${transform} gains ${formatMagnitude(baselineContrast)}, and ${comparison}.`;
  }
  const isWorseThanBaseline = baselineContrast.verdict === "worse";
  const effect = isWorseThanBaseline ? `loses ${formatMagnitude(baselineContrast)}` : "brings no significant gain";
  const status = isWorseThanNormalization || isWorseThanBaseline ? "not supported" : "undecided";
  return `The ${hypothesis} is ${status}: ${transform} ${effect}, and ${comparison}.`;
}

function describeDirectComparison(contrast: HypothesisResult): string {
  if (contrast.verdict === "noise") return "Compared directly, ternarizing and clamping do not differ significantly.";
  const [betterTransform, worseTransform, hypothesis] =
    contrast.verdict === "better" ? ["ternarizing", "clamping", "key-profile"] : ["clamping", "ternarizing", "outlier"];
  return `Compared directly, ${betterTransform} beats ${worseTransform} by ${formatMagnitude(contrast)}, which favors the ${hypothesis} hypothesis.`;
}

function describeOutlierEffect({ points }: NoiseResult): string {
  const formatChange = (measure: string): string =>
    [0, 0.01]
      .map((fraction) => points.find((point) => point.measure === measure && point.share === fraction)!.mean.toFixed(2))
      .join(" to ");
  return `Outliers in 1% of the z-scores take Quadratic Delta from ${formatChange("minkowski:2")}, and Cosine Delta from ${formatChange("angular")}.`;
}

export function formatConclusions(contrasts: ContrastResults, noise: NoiseResult): string[] {
  if (contrasts.normalizedVsBaseline.verdict === "untested") {
    return [
      describeOutlierEffect(noise),
      "With fewer than five authors there are no confidence intervals, so neither hypothesis is tested.",
    ];
  }
  return [
    describeNormalization(contrasts.normalizedVsBaseline),
    describeOutlierEffect(noise),
    describeHypothesis("outlier hypothesis", "clamping", contrasts.clampedVsBaseline, contrasts.clampedVsNormalized),
    describeHypothesis("key-profile hypothesis", "ternarizing", contrasts.ternaryVsBaseline, contrasts.ternaryVsCosine),
    describeDirectComparison(contrasts.ternaryVsClamped),
  ];
}
