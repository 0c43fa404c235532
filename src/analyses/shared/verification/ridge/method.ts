// Likelihood ratios from the partial correlation of a text and a candidate. docs/verification.md defines the method.
import type { Job } from "../../../../engine/job.ts";
import { formatCount, formatList } from "../../../../utils/format.ts";
import { groupBy } from "../../../../utils/lists.ts";
import { classifyScore } from "../core/metrics.ts";
import { chooseCalibrationLengths, extractPassages, listLabeledWorks } from "../core/passages.ts";
import type { Query, ReferenceSet } from "../core/reference-set.ts";
import type { Assessment, Calibration } from "../core/types.ts";
import {
  buildCalibrationQueries,
  type CalibrationPlan,
  computeTrialRatio,
  emitCalibrationNotice,
  fitCalibration,
} from "./calibration.ts";
import { computePosterior } from "./likelihood-ratio.ts";
import { buildTokenSource, createMismatchFinder } from "./normalization.ts";
import { buildPool, MAX_SAMPLE_LENGTH } from "./rows.ts";
import { scoreQueries, type Trial } from "./scores.ts";

/** The features that weigh most are listed for this many texts. */
const MAX_EXPLAINED_QUERIES = 12;
/** There are fewer calibration passages of one length if they would have more than about this many tokens. */
const CALIBRATION_TOKENS = 6e5;

type RidgePlan = Pick<CalibrationPlan, "candidateCount" | "risk" | "isPairProblem">;

function assessTrial(trial: Trial, calibration: Calibration, maxCorrelation: number): Assessment {
  const { score: correlation, features } = trial;
  const log10LikelihoodRatio = computeTrialRatio(calibration.ratios!, trial);
  const score = computePosterior(log10LikelihoodRatio);
  // A text has one author, so only the best candidate can be confirmed.
  const verdict = classifyScore(score, correlation === maxCorrelation ? calibration : { ...calibration, same: null });
  return {
    score,
    verdict,
    calibration: calibration.words,
    log10LikelihoodRatio,
    correlation,
    ...(features && { features }),
  };
}

/** Returns an assessment for each candidate of each query, and the calibrations. The queries' spans are in the stream. */
export async function assessByRidge(
  referenceSet: ReferenceSet,
  allQueries: Query[],
  { candidateCount, risk, isPairProblem }: RidgePlan,
  job: Job,
): Promise<{ assessments: Assessment[][]; calibrations: Calibration[] }> {
  const { stream, texts } = referenceSet;
  const pool = buildPool(referenceSet, job);
  const works = listLabeledWorks(referenceSet).filter(({ textIndex }) => pool.rowIndicesByText[textIndex].length > 0);
  const findMismatches = createMismatchFinder(stream, texts);
  const ignoredLists = allQueries.map(({ span }) => findMismatches(span));
  const assessments: Assessment[][] = [];
  const calibrations: Calibration[] = [];

  for (const queryIndices of groupBy(allQueries.keys(), (index) => ignoredLists[index].join())) {
    const ignored = ignoredLists[queryIndices[0]];
    const queries = queryIndices.map((index) => allQueries[index]);
    if (ignored.length > 0)
      job.emitNotice(
        `Ignoring ${formatList(ignored)} for ${formatCount(queries.length, "text")}, since only one side has any.`,
      );
    // Problems have many lengths, so they are calibrated once, on whole known texts, which the pool has counted.
    const lengths = chooseCalibrationLengths(
      works,
      queries.map(({ span }) => (isPairProblem ? Infinity : Math.min(span.end - span.start, MAX_SAMPLE_LENGTH))),
    );
    const plans = [...new Set(lengths)].map((length): CalibrationPlan => {
      const passages = isPairProblem ? works : extractPassages(works, length, CALIBRATION_TOKENS / length);
      return { length, passages, ignored, candidateCount, risk, isPairProblem };
    });
    const queryLists = [queries, ...plans.map((plan) => buildCalibrationQueries(referenceSet, plan))];
    const context = { referenceSet, pool, source: buildTokenSource(stream, ignored) };
    const trials = await scoreQueries(context, queryLists.flat(), Math.min(queries.length, MAX_EXPLAINED_QUERIES), job);
    const [queryTrials, ...planTrials] = queryLists.map(({ length }) => trials.splice(0, length));
    const calibrationsByLength = new Map(
      plans.map((plan, index) => [plan.length, fitCalibration(referenceSet, plan, planTrials[index])]),
    );
    calibrations.push(...calibrationsByLength.values());
    queryIndices.forEach((queryIndex, index) => {
      const calibration = calibrationsByLength.get(lengths[index])!;
      const maxCorrelation = Math.max(...queryTrials[index].map(({ score }) => score ?? -Infinity));
      assessments[queryIndex] = queries[index].candidateIds.map((_, i) =>
        assessTrial(queryTrials[index][i], calibration, maxCorrelation),
      );
    });
  }
  calibrations.sort((a, b) => a.words - b.words);
  for (const calibration of calibrations) emitCalibrationNotice(calibration, job);
  return { assessments, calibrations };
}
