// Open-set attribution: the probability that none of the known authors wrote a text, from how well the best one matches.
import { sum } from "../utils/lists.ts";
import { groupPassagesByWork, type HeldOutPassage, interpolateByLength, mergePassages } from "./calibration.ts";
import { fitLogisticModel, type LogisticModel, type LogisticPrior } from "./logistic.ts";
import type { ScoreScale } from "./shared/types.ts";

/** For standardized matches. It keeps the slope finite if the two classes do not overlap. */
const PRIOR: LogisticPrior = { mean: { slope: 0, intercept: 0 }, deviation: { slope: 5, intercept: 3 } };

/** For texts of about `wordCount` words: the log likelihood ratio of a known to an absent author, given the match. */
export interface OpenSetPoint extends LogisticModel {
  wordCount: number;
}

export interface OpenSetCalibration {
  scoreScale: ScoreScale | null;
  /** The mean match of a passage whose author is absent. */
  absentMatch: number;
  /** No likelihood ratio exceeds this in either direction. */
  maxRatio: number;
  /** Fitted on single passages, and on the mean of each work's passages. */
  points: [passagePoint: OpenSetPoint, workPoint: OpenSetPoint];
}

const computeMean = (values: ArrayLike<number> & Iterable<number>): number => sum(values) / values.length;

/** Returns the best score on `scoreScale` or, without one, its distance from the mean score. */
function computeMatch(scores: Float64Array, scoreScale: ScoreScale | null): number {
  const meanScore = computeMean(scores);
  return scores.reduce((best, score, authorId) => {
    const baseline = scoreScale ? scoreScale.baselines[authorId] : meanScore;
    return Math.max(best, (score - baseline) / (scoreScale ? scoreScale.targets[authorId] - baseline : 1));
  }, -Infinity);
}

function fitMatchModel(presentMatches: number[], absentMatches: number[], workCount: number): LogisticModel {
  const matches = [...presentMatches, ...absentMatches];
  const mean = computeMean(matches);
  const deviation = Math.sqrt(computeMean(matches.map((match) => (match - mean) ** 2))) || 1;
  const standardize = (values: number[]): number[] => values.map((match) => (match - mean) / deviation);
  const model = fitLogisticModel(standardize(presentMatches), standardize(absentMatches), workCount, PRIOR);
  return { slope: model.slope / deviation, intercept: model.intercept - (model.slope * mean) / deviation };
}

/**
 * `presentPassages` are scored by a fit without their work, and `absentPassages` by one without their author.
 * `isChunked` means that a long text's score is the mean over its chunks.
 */
export function fitOpenSetCalibration(
  presentPassages: HeldOutPassage[],
  absentPassages: HeldOutPassage[],
  scoreScale: ScoreScale | null,
  isChunked: boolean,
): OpenSetCalibration | null {
  if (absentPassages.length === 0) return null;
  const [presentWorks, absentWorks] = [presentPassages, absentPassages].map(groupPassagesByWork);
  const listMatches = (passages: HeldOutPassage[]): number[] =>
    passages.map(({ scores }) => computeMatch(scores, scoreScale));
  const fitPoint = (present: HeldOutPassage[], absent: HeldOutPassage[]): OpenSetPoint => ({
    wordCount: computeMean(present.map(({ wordCount }) => wordCount)),
    ...fitMatchModel(listMatches(present), listMatches(absent), presentWorks.length),
  });
  const passagePoint = fitPoint(presentPassages, absentPassages);
  const hasLongWorks = isChunked && presentWorks.length < presentPassages.length;
  return {
    scoreScale,
    absentMatch: computeMean(listMatches(absentPassages)),
    maxRatio: presentWorks.length + 1,
    points: [
      passagePoint,
      hasLongWorks ? fitPoint(presentWorks.map(mergePassages), absentWorks.map(mergePassages)) : passagePoint,
    ],
  };
}

/**
 * In a text that is shorter than the passages, the true author's lead over an absent one shrinks with the square root of
 * the length, while the noise stays. For two Gaussians, the slope and the threshold's distance then shrink alike.
 */
function computeLogRatio({ absentMatch, points }: OpenSetCalibration, match: number, wordCount: number): number {
  const [{ slope, intercept, wordCount: passageLength }] = points;
  if (wordCount === 0 || wordCount >= passageLength)
    return interpolateByLength(points, wordCount, (point) => point.slope * match + point.intercept);
  const signal = Math.sqrt(wordCount / passageLength);
  return signal * (slope * (match - absentMatch) + signal * (slope * absentMatch + intercept));
}

/** `prior` is the probability, before the text is read, that none of the known authors wrote it. */
export function computeNoneProbability(
  calibration: OpenSetCalibration,
  scores: Float64Array,
  wordCount: number,
  prior: number,
): number {
  const { scoreScale, maxRatio } = calibration;
  const ratio = Math.exp(computeLogRatio(calibration, computeMatch(scores, scoreScale), wordCount));
  return prior / (prior + (1 - prior) * Math.min(maxRatio, Math.max(1 / maxRatio, ratio)));
}
