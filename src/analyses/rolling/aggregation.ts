// How a window's distances to the known texts are aggregated into one distance per author.
import type { TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import { groupBy } from "../../utils/lists.ts";

export const AGGREGATIONS = ["regression", "nearest", "mean"] as const;
export type Aggregation = (typeof AGGREGATIONS)[number];

/** An author with more than this many times the texts of another is too often nearest by chance. */
const MAX_IMBALANCE_RATIO = 2;

/** Returns the option `by` or, if it is not set, the default for this measure and these known texts. */
export function chooseAggregation(
  knownTexts: readonly TextInfo[],
  { by: requestedAggregation, measure }: { by: Aggregation | undefined; measure: string },
  job: Job,
): Aggregation {
  if (requestedAggregation) return requestedAggregation;
  if (measure === "cosine") return "regression";
  const textsByAuthor = groupBy(knownTexts, ({ author }) => author).sort((a, b) => b.length - a.length);
  const [largestGroup, smallestGroup] = [textsByAuthor[0], textsByAuthor.at(-1)!];
  if (largestGroup.length <= MAX_IMBALANCE_RATIO * smallestGroup.length) return "nearest";
  job.emitNotice(
    `${largestGroup[0].author} has ${formatCount(largestGroup.length, "known text")} and ${smallestGroup[0].author} ${formatInteger(smallestGroup.length)}, ` +
      'so the distance to an author is the mean over that author\'s texts. `by: "nearest"` uses the minimum.',
  );
  return "mean";
}
