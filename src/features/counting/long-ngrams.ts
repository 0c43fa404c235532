// Word n-grams of length 4 or more are nearly all unique, so their memory is proportional to the size of the corpus.
import type { Job } from "../../engine/job.ts";
import { LimitError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";

export const MAX_RECURRING_NGRAM_LENGTH = 3;

const HINT = "Use shorter n-grams in `features`, or fewer texts.";
/** A lower bound on the memory for each n-gram length, per byte of text. */
const MEMORY_PER_TEXT_BYTE = 6;
/** One thread ranks the n-grams of all lengths, at about 45 bytes each, within its 4 GiB. */
const MAX_NGRAM_COUNT = 80e6;
/** The total is extrapolated only from at least this many n-grams. */
const MIN_SAMPLE_COUNT = 2e6;

export function assertMemoryForNgrams(maxLength: number, corpusBytes: number, job: Job): void {
  const longLengthCount = Math.max(0, maxLength - MAX_RECURRING_NGRAM_LENGTH);
  job.assertMemoryAvailable(
    longLengthCount * corpusBytes * MEMORY_PER_TEXT_BYTE,
    "Counting word n-grams this long",
    HINT,
  );
}

/** Throws if `ngramCount` long n-grams in `corpusFraction` of the corpus extrapolate to more than the limit. */
export function assertNgramCountWithinLimit(ngramCount: number, corpusFraction: number): void {
  if (ngramCount < MIN_SAMPLE_COUNT || ngramCount / corpusFraction <= MAX_NGRAM_COUNT) return;
  throw new LimitError(
    `Word n-grams this long need over ${formatInteger(MAX_NGRAM_COUNT)} distinct phrases in memory, which is the limit. ${HINT}`,
  );
}
