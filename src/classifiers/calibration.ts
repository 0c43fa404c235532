// Temperature scaling: converts scores to probabilities by a softmax that is fitted on held-out works.
import { withWorkspace } from "../engine/workspace.ts";
import { groupBy, sum } from "../utils/lists.ts";

/** With fewer held-out works, or with works by only one author, the error rate cannot be estimated. */
export const MIN_HELD_OUT_WORKS = 6;

/**
 * The scores of shorter texts lie closer together, but not enough to match their lower accuracy. So the inverse
 * temperature is scaled by this power of the relative length. It was tuned on excerpts of novels of 20 to 1,000 words.
 */
const LENGTH_EXPONENT = 0.1;

/** A training passage, scored by a fit without its work, or without its author. */
export interface HeldOutPassage {
  scores: Float64Array;
  authorId: number;
  work: string;
  /** 0 if the table has no lengths. */
  wordCount: number;
}

/** For texts of about `wordCount` words, the probabilities are softmax(`inverseTemperature` × scores). */
export interface CalibrationPoint {
  wordCount: number;
  inverseTemperature: number;
  /** The probability of an error that the held-out works cannot rule out. It is 0 for version 1 files. */
  minErrorRate: number;
}

/** Fitted on single passages, and on the mean of each work's passages. */
export type TemperatureCalibration = [passagePoint: CalibrationPoint, workPoint: CalibrationPoint];

function fitCalibrationPoint(passages: HeldOutPassage[], workCount: number, isBounded: boolean): CalibrationPoint {
  const authorCount = passages[0].scores.length;
  const scores = new Float64Array(passages.length * authorCount);
  passages.forEach((passage, i) => scores.set(passage.scores, i * authorCount));
  const authorIds = Uint32Array.from(passages, ({ authorId }) => authorId);
  // Laplace's rule of succession: the probability of an error after `workCount` correct predictions.
  const labelSmoothing = 1 / (workCount + 2);
  const inverseTemperature = withWorkspace((workspace) =>
    workspace.kernels.fitInverseTemperature(
      workspace.copyIn(scores),
      workspace.copyIn(authorIds),
      passages.length,
      authorCount,
      labelSmoothing,
    ),
  );
  return {
    wordCount: sum(passages.map(({ wordCount }) => wordCount)) / passages.length,
    inverseTemperature,
    minErrorRate: isBounded ? labelSmoothing : 0,
  };
}

export function groupPassagesByWork(passages: HeldOutPassage[]): HeldOutPassage[][] {
  return groupBy(passages, ({ authorId, work }) => `${authorId} ${work}`);
}

export function mergePassages(passages: HeldOutPassage[]): HeldOutPassage {
  const scores = passages[0].scores.map(
    (_, authorId) => sum(passages.map((passage) => passage.scores[authorId])) / passages.length,
  );
  return { ...passages[0], scores, wordCount: sum(passages.map(({ wordCount }) => wordCount)) };
}

/**
 * Returns null for too few works or authors. `isChunked` means that a long text's score is the mean over its chunks.
 * Without `isBounded`, which a version 1 index needs for its stored answers, probabilities can approach 1.
 */
export function fitCalibration(
  passages: HeldOutPassage[],
  { isChunked, isBounded }: { isChunked: boolean; isBounded: boolean },
): TemperatureCalibration | null {
  const works = groupPassagesByWork(passages);
  if (works.length < MIN_HELD_OUT_WORKS || passages.every(({ authorId }) => authorId === passages[0].authorId))
    return null;
  const passagePoint = fitCalibrationPoint(passages, works.length, isBounded);
  const hasLongWorks = isChunked && works.length < passages.length;
  return [
    passagePoint,
    hasLongWorks ? fitCalibrationPoint(works.map(mergePassages), works.length, isBounded) : passagePoint,
  ];
}

/** Interpolates a value of the two points linearly in the logarithm of `wordCount`. It is constant outside them. */
export function interpolateByLength<Point extends { wordCount: number }>(
  [passagePoint, workPoint]: [Point, Point],
  wordCount: number,
  getValue: (point: Point) => number,
): number {
  if (wordCount <= passagePoint.wordCount) return getValue(passagePoint);
  if (wordCount >= workPoint.wordCount) return getValue(workPoint);
  const fraction =
    Math.log(wordCount / passagePoint.wordCount) / Math.log(workPoint.wordCount / passagePoint.wordCount);
  return getValue(passagePoint) + fraction * (getValue(workPoint) - getValue(passagePoint));
}

function interpolateInverseTemperature(calibration: TemperatureCalibration, wordCount: number): number {
  const [{ wordCount: passageLength }] = calibration;
  const lengthFactor = wordCount > 0 && wordCount < passageLength ? (wordCount / passageLength) ** LENGTH_EXPONENT : 1;
  return interpolateByLength(calibration, wordCount, (point) => point.inverseTemperature) * lengthFactor;
}

/** Whether a text is so much shorter than the held-out passages that the calibration is unreliable for it. */
export function isTooShort([passagePoint]: TemperatureCalibration, wordCount: number): boolean {
  return wordCount > 0 && wordCount < passagePoint.wordCount / 4;
}

function computeSoftmax(scores: Float64Array, inverseTemperature: number): Float64Array {
  return withWorkspace((workspace) => {
    const values = workspace.copyIn(scores);
    workspace.kernels.computeSoftmax(values, scores.length, inverseTemperature, values);
    return workspace.copyOut(Float64Array, values, scores.length);
  });
}

/** If the best author's probability is limited by `minErrorRate`, the others share the excess in proportion. */
export function computeProbabilities(
  calibration: TemperatureCalibration,
  scores: Float64Array,
  wordCount: number,
): Float64Array {
  const inverseTemperature = interpolateInverseTemperature(calibration, wordCount);
  const probabilities = computeSoftmax(scores, inverseTemperature);
  const [{ minErrorRate }] = calibration;
  const bestId = probabilities.findIndex((probability) => probability > 1 - minErrorRate);
  if (bestId < 0) return probabilities;
  return computeSoftmax(scores.with(bestId, -Infinity), inverseTemperature)
    .map((probability) => probability * minErrorRate)
    .with(bestId, 1 - minErrorRate);
}
