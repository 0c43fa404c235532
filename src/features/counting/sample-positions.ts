// The positions of the samples of one text.
import { Random } from "../../utils/random.ts";
import type { Sampling } from "../sampling.ts";

/** The stream depends on no other text, so that a text has the same samples in every corpus, shard and thread. */
export function createSampleRandom({ seed }: Sampling, tokenCount: number): Random {
  return new Random(seed!, tokenCount);
}

/** Returns the first token of each passage, ascending. `length` must not exceed `tokenCount`. */
export function listPassageStarts(sampling: Sampling, tokenCount: number, length: number): Uint32Array {
  const { samples, overlap = 0 } = sampling;
  const maxStart = tokenCount - length;
  if (samples === undefined) {
    const step = length - overlap;
    return new Uint32Array(Math.floor(maxStart / step) + 1).map((_, index) => index * step);
  }
  const random = createSampleRandom(sampling, tokenCount);
  return new Uint32Array(samples).map(() => random.nextInteger(maxStart + 1)).sort();
}
