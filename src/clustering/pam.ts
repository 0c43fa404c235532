import type { Pointer } from "../engine/generated/kernels.ts";
import type { Workspace } from "../engine/workspace.ts";
import { encodeLabels } from "./labels.ts";

export interface Partition {
  /** Each text's cluster. Clusters are numbered from 0, in order of their first texts. */
  labels: Uint32Array;
  /** The index of each cluster's medoid. */
  medoids: number[];
  /** The mean distance from a text to its medoid. */
  objective: number;
}

/** Partitioning Around Medoids on a square matrix, which is not modified. */
export function runPam(workspace: Workspace, matrix: Pointer<"f64">, textCount: number, k: number): Partition {
  return workspace.withScope(() => {
    const medoids = workspace.allocate(Uint32Array, k);
    const medoidIndices = workspace.allocate(Uint32Array, textCount);
    const objective = workspace.kernels.partitionAroundMedoids(matrix, textCount, k, medoids, medoidIndices);
    const labels = encodeLabels(workspace.view(Uint32Array, medoidIndices, textCount));
    return {
      labels,
      medoids: [...workspace.view(Uint32Array, medoids, k)].sort((a, b) => labels[a] - labels[b]),
      objective,
    };
  });
}
