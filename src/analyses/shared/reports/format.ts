import { formatCount, formatInteger, VISIBLE_SPACE } from "../../../utils/format.ts";

/** Drops the falsy items, so that a conditional sentence can be written as `condition && text`. */
export function filterSentences(...candidates: (string | false | null | undefined)[]): string[] {
  return candidates.filter((candidate): candidate is string => Boolean(candidate));
}

export function joinSentences(...candidates: (string | false | null | undefined)[]): string {
  return filterSentences(...candidates).join(" ");
}

/** For the caption of a figure that omits items: "Of 300 texts, the first 80 are shown." */
export function describeTruncation(
  visibleCount: number,
  totalCount: number,
  noun: string,
  selection = "the first",
): string | false {
  return (
    totalCount > visibleCount &&
    `Of ${formatCount(totalCount, noun)}, ${selection} ${formatInteger(visibleCount)} are shown.`
  );
}

/** The quotation marks make the spaces of a character n-gram visible. */
export function quoteFeature(feature: string): string {
  return `“${feature}”`;
}

/** Makes the spaces of an n-gram visible, so that it differs from its words and from adjacent labels. */
export function formatFeatureLabel(feature: string): string {
  return feature.replaceAll(" ", VISIBLE_SPACE);
}
