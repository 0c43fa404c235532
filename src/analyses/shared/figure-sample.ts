import { sampleEvenly } from "../../utils/lists.ts";

/** A page cannot show more detail than a sample of this size has, so its cost is the same for any larger corpus. */
const MAX_SAMPLE_SIZE = 1000;

/** Returns the texts whose distances the figures use, from the indices of all texts in the order of the figures. */
export function sampleTextsForFigures(order: number[]): number[] {
  return sampleEvenly(order, MAX_SAMPLE_SIZE);
}
