// Verifies independent problems, as PAN poses them, and scores the answers against the truth.
import type { CorpusInput } from "../../../corpus/types.ts";
import { formatNames } from "../../../corpus/validation.ts";
import type { Job } from "../../../engine/job.ts";
import { tokenizeCorpus } from "../../../features/tables/tokens.ts";
import { isDefaultSetting } from "../../../options/options.ts";
import { InputError, UsageError } from "../../../utils/errors.ts";
import { formatCount } from "../../../utils/format.ts";
import { groupBy, sum } from "../../../utils/lists.ts";
import { selectSpans } from "../../shared/verification/impostors/calibration.ts";
import { assessByImpostors, buildImpostorModel } from "../../shared/verification/impostors/method.ts";
import {
  computeAuc,
  computeCAt1,
  computeCllr,
  computeEer,
  getRiskThresholds,
} from "../../shared/verification/core/metrics.ts";
import { resolveMethod, type VerificationSettings } from "../../shared/verification/options.ts";
import type { Query, ReferenceSet } from "../../shared/verification/core/reference-set.ts";
import { assertEnoughAuthors, buildResult } from "../../shared/verification/result.ts";
import { assessByRidge } from "../../shared/verification/ridge/method.ts";
import type {
  Assessment,
  Calibration,
  PairMetrics,
  Verification,
  VerifyResult,
} from "../../shared/verification/core/types.ts";
import { formatPairMetrics } from "./format.ts";
import { listProblems, type Problem, toRecordFile } from "./problems.ts";
import { buildProblemQueries } from "./queries.ts";
import { readTruth } from "./records.ts";

/** More problems are verified in batches of about this many known texts, each with its own reference. */
const MAX_BATCH_TEXTS = 800;
/** With `impostors`, each problem excludes all known texts of its batch, which takes quadratic time. */
const MAX_EXCLUDED_TEXTS = 100;

type PairSettings = VerificationSettings & { truth: CorpusInput | undefined };

/** Returns `problems` with the answers of the truth file, if there is one. */
async function readProblems(input: CorpusInput, settings: PairSettings, job: Job): Promise<Problem[]> {
  const problemSet = await listProblems(input, settings, job);
  const truthFile = settings.truth ? toRecordFile(settings.truth) : problemSet.truthFile;
  if (settings.truth && !truthFile) throw new UsageError("`truth` expects one file.");
  if (!truthFile) return problemSet.problems;
  const answers = await readTruth(truthFile, settings.encoding);
  const problems = problemSet.problems.map((problem) => ({ ...problem, truth: answers.get(problem.name) }));
  const missingNames = problems.filter(({ truth }) => truth === undefined).map(({ name }) => name);
  if (missingNames.length === problems.length)
    throw new InputError(
      `${truthFile.path} names none of the problems, such as ${missingNames[0]}. Pass another \`truth\`.`,
    );
  if (missingNames.length > 0) job.emitNotice(`Not in ${truthFile.path}, so not scored: ${formatNames(missingNames)}.`);
  return problems;
}

async function assessQueries(
  referenceSet: ReferenceSet,
  queries: Query[],
  settings: VerificationSettings,
  job: Job,
): Promise<{ assessments: Assessment[][]; calibrations: Calibration[] }> {
  const { method, risk } = settings;
  if (method === "ridge")
    return assessByRidge(referenceSet, queries, { candidateCount: 1, risk, isPairProblem: true }, job);
  const { model } = buildImpostorModel(referenceSet, settings, job);
  const spans = queries.map(({ span }) => ({ name: "", author: null, work: "", ...span }));
  const thresholds = spans.map(({ start, end }) => ({ ...getRiskThresholds(risk), words: end - start }));
  const passages = selectSpans(referenceSet, model, spans);
  return {
    assessments: await assessByImpostors(referenceSet, model, passages, queries, thresholds, job),
    calibrations: [],
  };
}

function computePairMetrics(verifications: Verification[]): PairMetrics {
  const classes = [true, false].map((answer) => verifications.filter(({ truth }) => truth === answer));
  const [positives, negatives] = classes.map((rows) => rows.map(({ score }) => score));
  const [positiveRatios, negativeRatios] = classes.map((rows) => rows.flatMap((row) => row.log10LikelihoodRatio ?? []));
  const hasBothClasses = positives.length > 0 && negatives.length > 0;
  return {
    problems: positives.length + negatives.length,
    auc: hasBothClasses ? computeAuc(positives, negatives) : null,
    cAt1: computeCAt1(positives, negatives, getRiskThresholds(0.5)),
    cllr: hasBothClasses && positiveRatios.length > 0 ? computeCllr(positiveRatios, negativeRatios) : null,
    eer: hasBothClasses ? computeEer(positives, negatives) : null,
  };
}

export async function verifyPairs(input: CorpusInput, inputSettings: PairSettings, job: Job): Promise<VerifyResult> {
  if (inputSettings.where)
    throw new UsageError("`where` filters a known corpus, and `pairs` has none.", { code: "CONFLICTING_OPTIONS" });
  // A problem is posed at even odds and expects an answer.
  const settings = { ...resolveMethod(inputSettings), ...(isDefaultSetting(inputSettings, "risk") && { risk: 0.5 }) };
  job.reportSettings({ method: settings.method, risk: settings.risk });
  const problems = await readProblems(input, settings, job);
  const knownTextCount = sum(problems.map(({ knownSources }) => knownSources.length));
  job.emitNotice(`${formatCount(problems.length, "problem")}, ${formatCount(knownTextCount, "known text")}`);
  const impostorStream = settings.impostors
    ? await tokenizeCorpus(settings.impostors, settings, job, { holdsOutWorks: false })
    : undefined;
  const batchCount = Math.ceil(knownTextCount / (impostorStream ? MAX_EXCLUDED_TEXTS : MAX_BATCH_TEXTS));
  const verifications: Verification[] = [];
  const calibrations: Calibration[] = [];
  let minAuthorCount = Infinity;
  for (const indices of groupBy(problems.keys(), (index) => index % batchCount)) {
    const batch = indices.map((index) => problems[index]);
    const batchJob = indices[0] === 0 ? job : job.withoutNotices();
    const { referenceSet, queries, authorCount } = await buildProblemQueries(batch, impostorStream, settings, batchJob);
    assertEnoughAuthors(authorCount, settings, batchJob);
    minAuthorCount = Math.min(minAuthorCount, authorCount);
    const output = await assessQueries(referenceSet, queries, settings, batchJob);
    calibrations.push(...output.calibrations);
    batch.forEach(({ name, unknownSource, truth }, index) => {
      const [assessment] = output.assessments[index];
      verifications[indices[index]] = {
        text: unknownSource.name,
        candidate: name,
        ...assessment,
        ...(truth !== undefined && { truth }),
      };
    });
  }
  const result = buildResult(verifications, calibrations, minAuthorCount, settings);
  if (problems.every(({ truth }) => truth === undefined)) return result;
  const metrics = computePairMetrics(verifications);
  job.emitNotice(formatPairMetrics(metrics));
  return { ...result, metrics };
}
