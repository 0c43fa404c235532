// Words for the strength of a likelihood ratio, one for each power of ten.

const STRENGTHS = ["weak", "moderate", "strong", "very strong"];

export function getStrength(log10Ratio: number): string {
  return STRENGTHS[Math.min(Math.floor(Math.abs(log10Ratio)), STRENGTHS.length - 1)];
}

/** Returns a phrase such as "moderate, for". */
export function describeRatio(log10Ratio: number): string {
  return log10Ratio === 0 ? "none" : `${getStrength(log10Ratio)}, ${log10Ratio > 0 ? "for" : "against"}`;
}
