import type { TableInput, ValueStats } from "../types.ts";
import type { Table } from "./table.ts";

/** Rounded frequencies may sum to slightly more than 1. */
const MAX_FREQUENCY_SUM = 1.02;

/** Integers are counts. Other values are shares if no row's sum exceeds 1, and otherwise percent if none exceeds 100. */
export function inferUnit({ texts }: Table, { rowSums, isAllInteger, hasNegatives }: ValueStats): TableInput["unit"] {
  // This is the output of `count` with several blocks, some of which may contain scores.
  if (texts[0]?.totals) return "counts";
  if (hasNegatives) return undefined;
  if (isAllInteger) return "counts";
  const maxSum = rowSums.reduce((a, b) => Math.max(a, b), 0);
  return maxSum <= MAX_FREQUENCY_SUM ? "shares" : maxSum <= 100 * MAX_FREQUENCY_SUM ? "percent" : undefined;
}
