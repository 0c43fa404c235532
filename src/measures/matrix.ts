import type { Job } from "../engine/job.ts";
import type { Selection } from "../features/types.ts";
import { LimitError } from "../utils/errors.ts";
import { formatInteger } from "../utils/format.ts";
import { createSharedArray } from "../utils/typed-arrays.ts";
import { estimateDistanceMs, estimateVectorBytes } from "./cost.ts";
import { type PairBounds, splitIntoTiles } from "./distance-context.ts";
import matrixTask from "./matrix.task.ts";
import { assertMeasurable, type Method, parseMethod } from "./method.ts";
import { pickMethod } from "./options.ts";

/** The square of 65,535 texts, which takes 34 GB. */
const MAX_CELL_COUNT = 2 ** 32 - 1;
const SIZE_HINT = 'Use fewer texts or a longer `segment`, or "burrows neighbours", which needs no matrix.';

export interface ReferenceRowOptions {
  /** The number of leading texts that column statistics come from. Defaults to all. */
  fittedRowCount?: number | undefined;
  /** Compares each later text with this many leading texts, instead of all texts with each other. */
  referenceCount?: number | undefined;
}

interface MatrixOptions extends ReferenceRowOptions {
  /** Only the cells above the diagonal of a square matrix are needed. Unwritten pages use no physical memory. */
  isUpperTriangleOnly?: boolean;
}

/** Returns the distances over all of a selection's features, in row-major order and in shared memory. */
export async function computeDistanceMatrix(
  job: Job,
  selection: Selection,
  method: Method,
  { fittedRowCount, referenceCount, isUpperTriangleOnly = false }: MatrixOptions = {},
): Promise<Float64Array> {
  const textCount = selection.textCount;
  assertMeasurable(method, fittedRowCount ?? textCount);
  const [rowCount, columnCount] = [textCount - (referenceCount ?? 0), referenceCount ?? textCount];
  const cellCount = rowCount * columnCount;
  const operationLabel = `A matrix of ${formatInteger(rowCount)} × ${formatInteger(columnCount)} distances`;
  if (cellCount > MAX_CELL_COUNT)
    throw new LimitError(`${operationLabel} exceeds the limit of 2³² cells. ${SIZE_HINT}`);
  const byteCount = (isUpperTriangleOnly ? 4 : 8) * cellCount + job.engine.threads * estimateVectorBytes(selection);
  job.assertMemoryAvailable(byteCount, operationLabel, SIZE_HINT);

  const bounds: PairBounds = [textCount - rowCount, textCount, 0, columnCount];
  const matrix = createSharedArray(Float64Array, cellCount);
  const pairCount = referenceCount === undefined ? cellCount / 2 : cellCount;
  const estimatedMs = estimateDistanceMs(selection, parseMethod(method), pairCount, selection.widths.at(-1)!);
  await job.run(
    matrixTask,
    { selection, method: pickMethod(method), fittedRowCount, bounds, isUpperTriangleOnly, buffer: matrix.buffer },
    { stage: "measuring", itemCount: splitIntoTiles(bounds).length, estimatedMs },
  );
  return matrix;
}
