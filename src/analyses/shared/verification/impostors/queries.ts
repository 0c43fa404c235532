import { computeSparseFrequencies, stackRows } from "../../../../classifiers/shared/rows.ts";
import type { Job } from "../../../../engine/job.ts";
import { selectAllColumns } from "../../../../features/select.ts";
import type { Selection } from "../../../../features/types.ts";
import { estimateDistanceMs, estimateStoredCellCount, estimateVectorBytes } from "../../../../measures/cost.ts";
import { parseMethod } from "../../../../measures/method.ts";
import { formatCount } from "../../../../utils/format.ts";
import { createSharedArray } from "../../../../utils/typed-arrays.ts";
import impostorsTask, { findImpostorMeasure, type ImpostorModel, type PassageQuery } from "./impostors.task.ts";
import roundDistancesTask from "./round-distances.task.ts";

/** The approximate time of a query per reference text: for each nonzero feature of the passage, and for each round. */
const MS_PER_FEATURE = 4e-7;
const MS_PER_ROUND = 6e-6;

async function computeRoundDistances(
  job: Job,
  stage: string,
  model: ImpostorModel,
  passages: Selection,
): Promise<Float64Array> {
  const { method, roundCount, subsetCount, featureBins } = model;
  const referenceCount = model.selection.textCount;
  const distanceCount = passages.textCount * roundCount * referenceCount;
  const selection = selectAllColumns(
    stackRows(computeSparseFrequencies(model.selection), computeSparseFrequencies(passages)),
  );
  job.assertMemoryAvailable(
    8 * distanceCount + job.engine.threads * estimateVectorBytes(selection),
    `Measuring ${formatCount(passages.textCount, "passage")} in ${formatCount(roundCount, "round")}`,
    "Use fewer `rounds`, or pass fewer texts at a time.",
  );
  const distances = createSharedArray(Float64Array, distanceCount);
  const estimatedMs = estimateDistanceMs(selection, parseMethod(method), distanceCount, featureBins.length / 2);
  await job.run(
    roundDistancesTask,
    { selection, referenceCount, method, roundCount, subsetCount, featureBins, distances },
    { stage, itemCount: roundCount, estimatedMs },
  );
  return distances;
}

/** Returns, for each query, every author's score under each of its `exclusions`. */
export async function runQueries(
  job: Job,
  stage: string,
  model: ImpostorModel,
  passages: Selection,
  queries: PassageQuery[],
): Promise<Float64Array[][]> {
  const hasKernel = findImpostorMeasure(model.method) !== undefined;
  const roundDistances = hasKernel ? undefined : await computeRoundDistances(job, stage, model, passages);
  const meanFeatureCount = estimateStoredCellCount(passages) / passages.textCount;
  const estimatedMs =
    queries.length * model.selection.textCount * (MS_PER_FEATURE * meanFeatureCount + MS_PER_ROUND * model.subsetCount);
  const threadResults = await job.run(
    impostorsTask,
    { model, passages, roundDistances, queries },
    { stage, itemCount: queries.length, estimatedMs },
  );
  return threadResults
    .flat()
    .sort(([a], [b]) => a - b)
    .map(([, queryScores]) => queryScores);
}
