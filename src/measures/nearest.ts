import type { Job } from "../engine/job.ts";
import { withWorkspace } from "../engine/workspace.ts";
import type { Selection } from "../features/types.ts";
import { formatCount, formatInteger } from "../utils/format.ts";
import { estimateDistanceMs, estimateVectorBytes } from "./cost.ts";
import { type PairBounds, splitIntoTiles } from "./distance-context.ts";
import type { ReferenceRowOptions } from "./matrix.ts";
import { assertMeasurable, type Method, parseMethod } from "./method.ts";
import nearestTask, { type NearestNeighbors } from "./nearest.task.ts";
import { pickMethod } from "./options.ts";

interface NearestOptions extends ReferenceRowOptions {
  /** A group id per text. Texts of one group are never each other's neighbors. */
  groups?: Uint32Array | undefined;
}

function mergeThreadResults(threadResults: NearestNeighbors[], queryCount: number, k: number): NearestNeighbors {
  return withWorkspace((workspace) => {
    const distances = workspace.copyIn(new Float64Array(queryCount * k).fill(Infinity));
    const indices = workspace.copyIn(new Int32Array(queryCount * k).fill(-1));
    for (const result of threadResults) {
      workspace.withScope(() => {
        const source = [workspace.copyIn(result.distances), workspace.copyIn(result.indices)] as const;
        workspace.kernels.mergeNearestNeighbors(queryCount, k, distances, indices, ...source);
      });
    }
    return {
      indices: workspace.copyOut(Int32Array, indices, queryCount * k),
      distances: workspace.copyOut(Float64Array, distances, queryCount * k),
    };
  });
}

/** Returns the `k` nearest other texts, or reference texts, of each query. Ties go to the earlier text. */
export async function findNearestNeighbors(
  job: Job,
  selection: Selection,
  method: Method,
  k: number,
  options: NearestOptions = {},
): Promise<NearestNeighbors> {
  const textCount = selection.textCount;
  const { fittedRowCount, referenceCount, groups = new Uint32Array(textCount).map((_, text) => text) } = options;
  assertMeasurable(method, fittedRowCount ?? textCount);
  const queryCount = textCount - (referenceCount ?? 0);
  job.assertMemoryAvailable(
    job.engine.threads * (36 * queryCount * k + estimateVectorBytes(selection)),
    `Finding ${formatCount(k, "neighbor")} for each of ${formatInteger(queryCount)} texts`,
    "Use a smaller `k`, or fewer `threads`.",
  );

  const bounds: PairBounds = [textCount - queryCount, textCount, 0, referenceCount ?? textCount];
  const pairCount = queryCount * (referenceCount ?? textCount / 2);
  const estimatedMs = estimateDistanceMs(selection, parseMethod(method), pairCount, selection.widths.at(-1)!);
  const threadResults = await job.run(
    nearestTask,
    { selection, method: pickMethod(method), fittedRowCount, bounds, groups, k },
    { stage: "measuring", itemCount: splitIntoTiles(bounds).length, estimatedMs },
  );
  return mergeThreadResults(threadResults, queryCount, k);
}
