import type { Handle, Pointer } from "../engine/generated/kernels.ts";
import { defineTask } from "../engine/task.ts";
import type { Workspace } from "../engine/workspace.ts";
import { createSquareLoader } from "../matrix/triangle.ts";
import { runLinkage } from "./agglomerative.ts";
import type { Dendrogram, LinkageName } from "./linkage.ts";
import { runPam } from "./pam.ts";
import type { ClusteringName } from "./scores.ts";

interface ClusteringInput {
  /** A square matrix in shared memory. Only PAM reads below the diagonal. */
  distances: Float64Array;
  method: ClusteringName;
  /** The values of k to try: consecutive and descending. PAM has an item for each, and a linkage one item for all. */
  clusterCounts: number[];
}

interface Silhouettes {
  silhouetteWidths: Float64Array;
  meanSilhouette: number;
}

/** The clusters for one value of k. PAM gives `medoids` and `objective`, and a linkage gives `dendrogram`. */
export interface FlatClustering extends Silhouettes {
  k: number;
  /** Each text's cluster. Clusters are numbered from 0, in order of their first texts. */
  labels: Uint32Array;
  medoids?: number[];
  objective?: number;
  dendrogram?: Dendrogram;
}

function accumulateSilhouettes(
  workspace: Workspace,
  distances: Float64Array,
  labels: Uint32Array,
  k: number,
): Handle<"SilhouetteState"> {
  const textCount = labels.length;
  const state = workspace.kernels.createSilhouetteState(textCount, workspace.copyIn(labels), k);
  const loadRow = createSquareLoader(workspace, distances, textCount);
  const rowBuffer = workspace.allocate(Float64Array, textCount);
  for (let text = 0; text < textCount; text++) {
    loadRow(text, rowBuffer);
    workspace.kernels.addSilhouetteRow(state, text, rowBuffer);
  }
  return state;
}

function computeSilhouettes(workspace: Workspace, state: Handle<"SilhouetteState">, textCount: number): Silhouettes {
  return workspace.withScope(() => {
    const widths = workspace.allocate(Float64Array, textCount);
    const meanSilhouette = workspace.kernels.computeSilhouetteWidths(state, widths);
    return { meanSilhouette, silhouetteWidths: workspace.copyOut(Float64Array, widths, textCount) };
  });
}

function clusterByLinkage(
  workspace: Workspace,
  distances: Float64Array,
  method: LinkageName,
  clusterCounts: number[],
): FlatClustering[] {
  const { kernels } = workspace;
  const textCount = Math.sqrt(distances.length);
  const dendrogram = runLinkage(workspace, distances, method);
  const [pairs, labels] = [workspace.copyIn(dendrogram.pairs), workspace.allocate(Uint32Array, textCount)];
  const cutDendrogram = (k: number): Uint32Array => {
    kernels.cutDendrogram(pairs, textCount, k, labels);
    return workspace.copyOut(Uint32Array, labels, textCount);
  };
  const [maxK] = clusterCounts;
  const state = accumulateSilhouettes(workspace, distances, cutDendrogram(maxK), maxK);
  return clusterCounts.map((k) => {
    const pairOffset = 2 * (textCount - k - 1);
    if (k < maxK)
      kernels.mergeSilhouetteClusters(state, dendrogram.pairs[pairOffset], dendrogram.pairs[pairOffset + 1]);
    return { k, dendrogram, labels: cutDendrogram(k), ...computeSilhouettes(workspace, state, textCount) };
  });
}

/** `matrix` is a copy of `distances` in the workspace. */
function clusterByPam(
  workspace: Workspace,
  distances: Float64Array,
  matrix: Pointer<"f64">,
  k: number,
): FlatClustering {
  const textCount = Math.sqrt(distances.length);
  return workspace.withScope(() => {
    const partition = runPam(workspace, matrix, textCount, k);
    const state = accumulateSilhouettes(workspace, distances, partition.labels, k);
    return { k, ...partition, ...computeSilhouettes(workspace, state, textCount) };
  });
}

export default defineTask<ClusteringInput, FlatClustering[]>(
  "clustering",
  async ({ distances, method, clusterCounts }, { workspace, items }) => {
    const clusterings: FlatClustering[] = [];
    let matrix: Pointer<"f64"> | undefined;
    for await (const item of items) {
      if (method === "pam") {
        matrix ??= workspace.copyIn(distances);
        clusterings.push(clusterByPam(workspace, distances, matrix, clusterCounts[item]));
      } else clusterings.push(...clusterByLinkage(workspace, distances, method, clusterCounts));
    }
    return clusterings;
  },
);
