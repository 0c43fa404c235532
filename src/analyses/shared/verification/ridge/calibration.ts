// Calibrates the likelihood ratios and the verdicts on passages whose author is known.
import type { LogisticModel } from "../../../../classifiers/logistic.ts";
import type { Job } from "../../../../engine/job.ts";
import { formatCount } from "../../../../utils/format.ts";
import { sampleEvenly } from "../../../../utils/lists.ts";
import { computeAuc, computeCAt1, computeCllr, computeTailBound, getRiskThresholds } from "../core/metrics.ts";
import type { Passage } from "../core/passages.ts";
import { listWorkTexts, type Query, type ReferenceSet } from "../core/reference-set.ts";
import type { Calibration, IgnoredProperty } from "../core/types.ts";
import {
  computeLog10Ratio,
  computePosterior,
  computeRatioBound,
  DEFAULT_MODEL,
  fitRatioModel,
} from "./likelihood-ratio.ts";
import type { Trial } from "./scores.ts";

/** The model is fitted if this many authors have two works. */
const MIN_FITTED_AUTHORS = 5;
/** Each passage is compared with at least this many wrong authors, if there are so many. */
const MIN_WRONG_AUTHORS = 5;
const MAX_STORED_RATIOS = 1000;

export interface CalibrationPlan {
  length: number;
  passages: Passage[];
  ignored: IgnoredProperty[];
  /** The number of candidates that the threshold for `same` must allow for. */
  candidateCount: number;
  risk: number;
  /** The known texts of one problem are often more alike than its unknown text is, which would inflate the slope. */
  isPairProblem: boolean;
}

/** Returns two queries for each passage: its author without its work, and other authors without its author. */
export function buildCalibrationQueries(
  referenceSet: ReferenceSet,
  { passages, candidateCount }: CalibrationPlan,
): Query[] {
  const { authorIds, workIds, textIndicesByAuthor } = referenceSet;
  const authorCount = textIndicesByAuthor.length;
  const offsets = sampleEvenly([...textIndicesByAuthor.keys()].slice(1), Math.max(MIN_WRONG_AUTHORS, candidateCount));
  return passages.flatMap((span): Query[] => {
    const authorId = authorIds[span.textIndex];
    const wrongIds = offsets.map((offset) => (authorId + offset) % authorCount);
    return [
      { span, excludedTextIndices: listWorkTexts(referenceSet, [workIds[span.textIndex]]), candidateIds: [authorId] },
      { span, excludedTextIndices: textIndicesByAuthor[authorId], candidateIds: wrongIds },
    ];
  });
}

export function computeTrialRatio(model: LogisticModel, { score, referenceAuthorCount }: Trial): number {
  return score === null ? 0 : computeLog10Ratio(model, score, computeRatioBound(referenceAuthorCount));
}

const isScored = ({ score }: Trial): boolean => score !== null;

/** `trialLists` has the trials of the queries from `buildCalibrationQueries`. */
export function fitCalibration(
  { authorIds, workIds }: ReferenceSet,
  { length, passages, ignored, candidateCount, risk, isPairProblem }: CalibrationPlan,
  trialLists: Trial[][],
): Calibration {
  const sameTrials = passages.map((_, index) => trialLists[2 * index][0]);
  const wrongTrialLists = passages
    .map((_, index) => trialLists[2 * index + 1].filter(isScored))
    .filter((trials) => trials.length > 0);
  const trialsByClass = [sameTrials.filter(isScored), wrongTrialLists.flat()];
  const countDistinct = (ids: Uint32Array): number =>
    new Set(passages.filter((_, index) => isScored(sameTrials[index])).map(({ textIndex }) => ids[textIndex])).size;
  const isFitted = countDistinct(authorIds) >= MIN_FITTED_AUTHORS;
  const [sameScores, differentScores] = trialsByClass.map((trials) => trials.map(({ score }) => score!));
  const model = isFitted
    ? fitRatioModel(sameScores, differentScores, countDistinct(workIds), isPairProblem)
    : DEFAULT_MODEL;

  const listRatios = (trials: Trial[]): number[] => trials.map((trial) => computeTrialRatio(model, trial));
  const [sameAuthor, differentAuthor] = trialsByClass.map(listRatios);
  const present = sameAuthor.map(computePosterior);
  // Withholding an author shrinks the reference, but a threshold must suit the bound of the whole one.
  const restoreBound = (trial: Trial): Trial => ({ ...trial, referenceAuthorCount: trial.referenceAuthorCount + 1 });
  const bestWrongRatios = wrongTrialLists.map((trials) =>
    Math.max(...listRatios(trials.slice(0, candidateCount).map(restoreBound))),
  );
  const withheld = bestWrongRatios.map(computePosterior);
  // Among many wrong candidates, or against a small reference, one is likely to have a high ratio.
  const wrongBound = computePosterior(computeTailBound(bestWrongRatios, risk));
  const { same, different } = getRiskThresholds(risk);
  const thresholds = { same: Math.max(same, wrongBound + Number.EPSILON), different };
  const hasBothClasses = present.length > 0 && withheld.length > 0;
  return {
    words: length,
    passages: passages.length,
    ...thresholds,
    cAt1: hasBothClasses ? computeCAt1(present, withheld, thresholds) : null,
    auc: hasBothClasses ? computeAuc(sameScores, differentScores) : null,
    present,
    withheld,
    ratios: {
      isFitted,
      ...model,
      cllr: hasBothClasses ? computeCllr(sameAuthor, differentAuthor) : null,
      sameAuthor,
      differentAuthor: sampleEvenly(
        differentAuthor.toSorted((a, b) => a - b),
        MAX_STORED_RATIOS,
      ),
      ignored,
    },
  };
}

export function emitCalibrationNotice(
  { words: length, passages: passageCount, auc, ratios }: Calibration,
  job: Job,
): void {
  const { isFitted, cllr } = ratios!;
  const sample = `${formatCount(passageCount, "passage")} of ${formatCount(length, "token")}`;
  const metrics = auc === null ? "" : `${sample}: AUC ${auc.toFixed(2)}, Cllr ${cllr!.toFixed(2)}.`;
  job.emitNotice(
    isFitted
      ? `Calibrated on ${metrics}`
      : `Using the default calibration, since fitting one needs ${MIN_FITTED_AUTHORS} authors with two works each.${metrics && ` On ${metrics}`}`,
  );
}
