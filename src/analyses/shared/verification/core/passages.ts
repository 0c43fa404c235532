// Chooses the calibration passages from the known works.
import { sampleEvenly } from "../../../../utils/lists.ts";
import type { ReferenceSet, TextSpan } from "./reference-set.ts";

/** About this many passages are extracted for each length, if the works are long enough. */
const TARGET_PASSAGE_COUNT = 200;
/** Passages are taken from at least this many works, if so many are long enough. */
const MIN_WORK_COUNT = 50;
/** Unknown texts use the same calibration if the longest is at most this many times as long as the shortest. */
const MAX_LENGTH_RATIO = 1.5;

/** `textIndex` is the reference text that contains the span. */
export type Passage = TextSpan & { textIndex: number };

export function listLabeledWorks({ texts }: ReferenceSet): Passage[] {
  return texts.flatMap((text, textIndex) => (text.author === null ? [] : { ...text, textIndex }));
}

/**
 * Returns the passage length at which to calibrate for each of `textLengths`. It is at most the median work's length.
 */
export function chooseCalibrationLengths(works: readonly TextSpan[], textLengths: readonly number[]): number[] {
  const workLengths = works.map(({ start, end }) => end - start).sort((a, b) => a - b);
  const maxLength = workLengths[Math.floor((works.length - 1) / 2)];
  const calibrationLengths = new Map<number, number>();
  let groupLength = 0;
  for (const textLength of textLengths.toSorted((a, b) => a - b)) {
    const clampedLength = Math.min(textLength, maxLength);
    if (clampedLength > groupLength * MAX_LENGTH_RATIO) groupLength = clampedLength;
    calibrationLengths.set(textLength, groupLength);
  }
  return textLengths.map((textLength) => calibrationLengths.get(textLength)!);
}

/** Returns non-overlapping passages of `length` tokens, evenly spaced over the works and within each work. */
export function extractPassages(works: readonly Passage[], length: number, maxCount = Infinity): Passage[] {
  const targetCount = Math.min(TARGET_PASSAGE_COUNT, Math.ceil(maxCount));
  const eligibleWorks = sampleEvenly(
    works.filter(({ start, end }) => end - start >= length),
    Math.max(MIN_WORK_COUNT, 2 * targetCount),
  );
  return eligibleWorks.flatMap((work) => {
    const workLength = work.end - work.start;
    const passageCount = Math.min(Math.ceil(targetCount / eligibleWorks.length), Math.floor(workLength / length));
    const stride = Math.floor(workLength / passageCount);
    return Array.from({ length: passageCount }, (_, index) => {
      const start = work.start + index * stride + Math.floor((stride - length) / 2);
      return { ...work, start, end: start + length };
    });
  });
}
