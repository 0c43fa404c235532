// How the summary and the report describe `noneProbability`.
import { MAX_LISTED_NAMES } from "../../corpus/validation.ts";
import { formatList, formatPercent } from "../../utils/format.ts";
import type { AttributeResult, Attribution } from "./types.ts";

export function isProbablyNone({ noneProbability }: Attribution): boolean {
  return noneProbability !== null && noneProbability >= 0.5;
}

/** Returns false if no text has a `noneProbability`. */
export function describeNoneProbabilities({ texts, nonePrior }: AttributeResult): string | false {
  if (texts.every(({ noneProbability }) => noneProbability === null)) return false;
  const names = texts.filter(isProbablyNone).map(({ name }) => name);
  const conclusion =
    names.length > 0
      ? `probably none of them wrote ${formatList(names, "or", MAX_LISTED_NAMES)}`
      : `one of them probably wrote ${texts.length === 1 ? "the" : "each"} text`;
  return `At a prior of ${formatPercent(nonePrior)} that the author is not among the known authors, ${conclusion}.`;
}
