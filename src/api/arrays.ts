// The exports of `burrows/arrays`, which work on a caller's dense or sparse matrices. Inputs are never modified.
import knnAnalysis from "../analyses/knn/index.ts";
import type { KnnResult } from "../analyses/knn/types.ts";
import { type Labels, validateLabels } from "../clustering/label-input.ts";
import { computeAdjustedRand, encodeLabels } from "../clustering/labels.ts";
import { LINKAGES } from "../clustering/linkage.ts";
import type { Partition } from "../clustering/pam.ts";
import { computeLinkageMatrix, computePamPartition } from "../clustering/precomputed/clusters.ts";
import type { Job } from "../engine/job.ts";
import { assertSameColumnCount, copyToDenseRows } from "../matrix/conversion.ts";
import type { DistancesInput } from "../matrix/distance-input.ts";
import { createMatrixReader, type DenseMatrix, type MatrixInput } from "../matrix/input.ts";
import {
  computePairwiseDistances,
  computeZScores,
  findNearestRows,
  type NearestRowsResult,
  type ZScoresResult,
} from "../measures/arrays.ts";
import { methodOptions } from "../measures/options.ts";
import { defineOption, type OptionSet, type OptionsInput, resolveOptions, type Settings } from "../options/options.ts";
import { acceptInteger, acceptOneOf } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { type CallOptions, createJob } from "./call.ts";

export { Engine, type EngineSettings } from "../engine/engine.ts";
export type { Progress } from "../engine/job.ts";
export type { SparseMatrix } from "../matrix/input.ts";
export { BurrowsError, InputError, LimitError, UsageError } from "../utils/errors.ts";
export type { CallOptions, DenseMatrix, DistancesInput, Labels, MatrixInput, Partition };

const nearestOptions = { ...methodOptions, k: defineOption(acceptInteger(1), "number of neighbors per row", 5) };
const linkageOptions = { method: defineOption(acceptOneOf(LINKAGES), "the linkage criterion", "ward") };

type Options<Set extends OptionSet> = OptionsInput<Set> & CallOptions;

export interface ReferenceOptions {
  /** The rows to compare with. The means and deviations then come from them alone. */
  references?: MatrixInput | undefined;
}

function resolveCall<Set extends OptionSet>(optionSet: Set, options: Options<Set>): [Job, Settings<Set>] {
  const [job, remainingOptions] = createJob(options);
  return [job, resolveOptions(optionSet, remainingOptions as OptionsInput<Set>)];
}

/** Subtracts each column's mean, and divides by its sample standard deviation. A constant column gives 0. */
export async function zScores(
  matrix: MatrixInput,
  { references, ...options }: ReferenceOptions & CallOptions = {},
): Promise<ZScoresResult> {
  const [job] = resolveCall({}, options);
  return computeZScores(job, matrix, references);
}

/** Returns the distances between all rows or, with `references`, from each row to each reference. */
export async function pairwiseDistances(
  matrix: MatrixInput,
  { references, ...options }: ReferenceOptions & Options<typeof methodOptions> = {},
): Promise<DenseMatrix<Float64Array>> {
  const [job, method] = resolveCall(methodOptions, options);
  return computePairwiseDistances(job, matrix, references, method);
}

/**
 * Returns each row's `k` nearest other rows, or `references`, nearest first. Ties go to the earlier row. It builds no
 * distance matrix. Rows with the same label in `groups` are never neighbors, and a short list is padded with −1.
 */
export async function nearestRows(
  matrix: MatrixInput,
  options: ReferenceOptions & { groups?: Labels | undefined } & Options<typeof nearestOptions> = {},
): Promise<NearestRowsResult> {
  const { references, groups, ...remainingOptions } = options;
  const [job, settings] = resolveCall(nearestOptions, remainingOptions);
  return findNearestRows(job, matrix, references, groups, settings);
}

/** TiMBL's weighted-overlap kNN on matrices, with the options and result of `knn`. Without `test` it runs leave-one-out. */
export async function overlapKnn(
  train: MatrixInput,
  labels: Labels,
  { test, ...options }: { test?: MatrixInput | undefined } & Options<typeof knnAnalysis.options> = {},
): Promise<KnnResult> {
  const [job, settings] = resolveCall(knnAnalysis.options, options);
  const readers = [
    createMatrixReader(train, "train"),
    ...(test === undefined ? [] : [createMatrixReader(test, "test")]),
  ];
  assertSameColumnCount(readers);
  const classes = validateLabels(labels, "labels", readers[0].rowCount).map(String);
  const [trainRows, testRows] = await Promise.all(readers.map((reader) => copyToDenseRows(job, reader)));
  return knnAnalysis.run([{ rows: trainRows, labels: classes }, testRows && { rows: testRows }], settings, job);
}

/** Partitioning Around Medoids into `k` clusters: BUILD, then the best swap until none lowers the cost. */
export async function pam(distances: DistancesInput, k: number, options: CallOptions = {}): Promise<Partition> {
  const [job] = resolveCall({}, options);
  if (!Number.isInteger(k) || k < 1)
    throw new UsageError(`\`k\` expects an integer of at least 1, but got ${String(k)}.`);
  return computePamPartition(job, distances, k);
}

/** Hierarchical clustering, as SciPy's linkage matrix: a row of left, right, height and size for each merge. */
export async function linkage(
  distances: DistancesInput,
  options: Options<typeof linkageOptions> = {},
): Promise<DenseMatrix<Float64Array>> {
  const [job, { method }] = resolveCall(linkageOptions, options);
  return computeLinkageMatrix(job, distances, method);
}

/** The adjusted Rand index of two labelings of the same rows (Hubert and Arabie 1985): 1 if equal, near 0 by chance. */
export function adjustedRandIndex(truth: Labels, clusters: Labels): number {
  const truthIds = encodeLabels(validateLabels(truth, "truth"));
  return computeAdjustedRand(truthIds, encodeLabels(validateLabels(clusters, "clusters", truthIds.length)));
}
