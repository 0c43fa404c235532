import { computeDenseFrequencies, sliceSelection } from "../../classifiers/shared/rows.ts";
import type { Job } from "../../engine/job.ts";
import type { Selection } from "../../features/types.ts";
import { estimateStoredCellCount, estimateVectorBytes } from "../../measures/cost.ts";
import { assertMeasurable, type Method } from "../../measures/method.ts";
import { pickMethod } from "../../measures/options.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import mdsTask from "./mds.task.ts";
import pcaTask from "./pca.task.ts";
import type { Projection, ProjectionSize } from "./types.ts";

/** The Lanczos iteration makes a few dozen passes over its data. */
const CELLS_PER_MS = 20_000;

const NO_AXES_MESSAGE = "The texts do not differ in these features, so they have no axes. Add texts, or raise `mfw`.";

function validateProjection(projection: Projection): Projection {
  if (projection.variances.length > 0) return projection;
  throw new InputError(NO_AXES_MESSAGE);
}

function areAllTextsIdentical(selection: Selection): boolean {
  const firstRow = computeDenseFrequencies(sliceSelection(selection, 0, 1));
  for (let text = 1; text < selection.textCount; text++) {
    if (
      computeDenseFrequencies(sliceSelection(selection, text, text + 1)).some(
        (value, column) => value !== firstRow[column],
      )
    )
      return false;
  }
  return true;
}

/** Principal component analysis of the vectors as `method` scales and transforms them. */
export async function runPca(
  job: Job,
  selection: Selection,
  method: Method,
  size: ProjectionSize,
): Promise<Projection> {
  assertMeasurable(method, selection.textCount);
  job.assertMemoryAvailable(
    estimateVectorBytes(selection),
    `PCA of ${formatCount(selection.textCount, "text")}`,
    "Use a smaller `mfw`.",
  );
  const plan = { stage: "projecting", itemCount: 1, estimatedMs: estimateStoredCellCount(selection) / CELLS_PER_MS };
  return validateProjection((await job.run(pcaTask, { selection, method: pickMethod(method), ...size }, plan))[0]);
}

/** Classical multidimensional scaling of the distances by `method`. */
export async function runMds(
  job: Job,
  selection: Selection,
  method: Method,
  size: ProjectionSize,
): Promise<Projection> {
  const textCount = selection.textCount;
  assertMeasurable(method, textCount);
  // Identical texts have z-scores of 0, and so would all be at a cosine distance of 1 from each other.
  if (areAllTextsIdentical(selection)) throw new InputError(NO_AXES_MESSAGE);
  job.assertMemoryAvailable(
    12 * textCount ** 2,
    `MDS of ${formatCount(textCount, "text")}`,
    'Use `method: "pca"`, or a longer `segment`.',
  );
  const { computeDistanceMatrix } = await import("../../measures/matrix.ts");
  const distances = await computeDistanceMatrix(job, selection, { ...method, isForClustering: true });
  const plan = { stage: "projecting", itemCount: 1, estimatedMs: textCount ** 2 / 2 / CELLS_PER_MS };
  return validateProjection((await job.run(mdsTask, { distances, textCount, ...size }, plan))[0]);
}
