// Memory-based classification: TiMBL's IB1 (Daelemans and van den Bosch 2005).
import type { Job } from "../../engine/job.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import encodeTask from "./encode.task.ts";
import type { EncodedRows, Examples } from "./examples.ts";
import { type FeatureFit, fitFeatures } from "./fit.ts";
import type { KnnSettings } from "./options.ts";
import searchTask, { BATCH_SIZE, type VoteResult } from "./search.task.ts";

interface KnnClassification extends Omit<FeatureFit, "distanceModel"> {
  /** One per classified row. */
  voteResults: VoteResult[];
}

interface ClassifyOptions {
  /** Classifies each training row by the other rows. It is also excluded from the weights, unless `sloppy` is set. */
  isLeaveOneOut?: boolean;
  /** Adds `classDistances` to each result. */
  needsClassDistances?: boolean;
}

const DISTANCE_TERMS_PER_MS = 5_000_000;
const ENCODED_CELLS_PER_MS = 100_000;

export async function classifyExamples(
  job: Job,
  examples: Examples,
  settings: KnnSettings,
  { isLeaveOneOut = false, needsClassDistances = false }: ClassifyOptions = {},
): Promise<KnnClassification> {
  const { columnCount, codes } = examples;
  const trainingRowCount = examples.classIds.length;
  if (isLeaveOneOut && trainingRowCount < 2)
    throw new InputError("Leave-one-out needs at least two training rows. Add training rows, or pass test rows.");
  job.assertMemoryAvailable(
    6 * codes.length * job.engine.threads,
    `Searching ${formatCount(trainingRowCount, "row")} of ${formatCount(columnCount, "feature")}`,
    "Use fewer features or `threads`.",
  );
  const [startRow, endRow] = isLeaveOneOut ? [0, trainingRowCount] : [trainingRowCount, codes.length / columnCount];
  const estimatedMs = ((endRow - startRow) * trainingRowCount * columnCount) / DISTANCE_TERMS_PER_MS;
  job.engine.prepare(estimatedMs);

  const { distanceModel, ...featureFit } = await fitFeatures(
    job,
    examples,
    settings,
    isLeaveOneOut && !settings.sloppy,
  );
  const threadResults = await job.run(
    searchTask,
    { examples, distanceModel, settings, startRow, endRow, needsClassDistances },
    { stage: "classifying", itemCount: Math.ceil((endRow - startRow) / BATCH_SIZE), estimatedMs },
  );
  const batches = threadResults.flat().sort(([a], [b]) => a - b);
  return { ...featureFit, voteResults: batches.flatMap(([, voteResults]) => voteResults) };
}

/** Encodes a row-major matrix. Equal numbers in a column get the same code. */
export async function encodeMatrix(job: Job, columnCount: number, values: Float64Array): Promise<EncodedRows> {
  const plan = { stage: "encoding", itemCount: 1, estimatedMs: values.length / ENCODED_CELLS_PER_MS };
  return (await job.run(encodeTask, { columnCount, values }, plan))[0];
}

/** Classifies a row-major matrix of finite numbers: a training row for each of `classIds`, then the test rows. */
export async function classifyMatrix(
  job: Job,
  { columnCount, values, classIds }: { columnCount: number; values: Float64Array; classIds: Uint32Array },
  settings: KnnSettings,
  options?: ClassifyOptions,
): Promise<KnnClassification> {
  return classifyExamples(job, { ...(await encodeMatrix(job, columnCount, values)), classIds }, settings, options);
}
