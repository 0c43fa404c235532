// Agglomerative clustering: by the nearest-neighbor chain for few texts, and in passes over the matrix's rows for many.
// The generators yield after every row, so that a caller can let the event loop run.
import type { Handle, Pointer } from "../engine/generated/kernels.ts";
import { offsetPointer } from "../engine/pointers.ts";
import { runSync, type Steps } from "../engine/time-slice.ts";
import type { Workspace } from "../engine/workspace.ts";
import {
  createSquareLoader,
  createWorkspaceSquareLoader,
  getTriangleRowStart,
  mirrorTriangle,
  type RowLoader,
} from "../matrix/triangle.ts";
import { type Dendrogram, LINKAGE_CODES, type LinkageName } from "./linkage.ts";

/** The square matrix of this many clusters fits in the cache, where NN-chain is faster than passes over the rows. */
const MAX_CHAIN_CLUSTERS = 500;
/** A round is faster than NN-chain if it finds one reciprocal pair per this many clusters. */
const CLUSTERS_PER_PAIR = 32;
/** Short calls let V8 switch to optimized code between them. */
const MERGES_PER_CALL = 128;

/** The arrays of a `Dendrogram`, in the workspace. */
interface DendrogramPointers {
  pairs: Pointer<"u32">;
  heights: Pointer<"f64">;
}

function usesSpanningTree(textCount: number, method: LinkageName): boolean {
  return method === "single" && textCount > MAX_CHAIN_CLUSTERS;
}

/** Returns an upper bound. Rounds usually need a third of it, but may leave nearly all clusters to NN-chain. */
export function estimateLinkageBytes(textCount: number, method: LinkageName): number {
  return usesSpanningTree(textCount, method) ? 0 : 8 * textCount ** 2;
}

function* runNnChain(workspace: Workspace, chain: Handle<"NnChain">): Steps {
  while (workspace.kernels.advanceNnChain(chain, MERGES_PER_CALL) > 0) yield;
}

/** Single linkage as a minimum spanning tree, by Borůvka's algorithm. */
function* buildSpanningTree(
  workspace: Workspace,
  dendrogram: Handle<"Dendrogram">,
  loadRow: RowLoader,
  textCount: number,
): Steps {
  const { kernels } = workspace;
  const forest = kernels.createSpanningForest(dendrogram);
  const rowBuffer = workspace.allocate(Float64Array, textCount);
  do {
    for (let text = 0; text < textCount; text++) {
      loadRow(text, rowBuffer);
      yield kernels.searchForestRow(forest, text, rowBuffer);
    }
  } while (kernels.mergeForestComponents(forest) > 1);
}

/**
 * Merges reciprocal nearest neighbors in rounds while more than `MAX_CHAIN_CLUSTERS` clusters remain and a round finds
 * one pair per `CLUSTERS_PER_PAIR` clusters, then finishes with NN-chain. `scratch` holds `textCount`² values.
 */
function* mergeInRounds(
  workspace: Workspace,
  dendrogram: Handle<"Dendrogram">,
  loadRow: RowLoader,
  textCount: number,
  scratch: Pointer<"f64">,
): Steps {
  const { kernels } = workspace;
  const rounds = kernels.createMergeRounds(dendrogram, scratch);
  const rowBuffer = workspace.allocate(Float64Array, textCount);
  let clusterCount = textCount;
  const loadTotals = (row: number): Pointer<"f64"> => {
    if (clusterCount < textCount) return offsetPointer(Float64Array, scratch, getTriangleRowStart(clusterCount, row));
    loadRow(row, rowBuffer);
    kernels.convertDistancesToTotals(rounds, row, rowBuffer);
    return rowBuffer;
  };

  if (clusterCount > MAX_CHAIN_CLUSTERS) {
    for (let row = 0; row < clusterCount; row++) yield kernels.searchRoundRow(rounds, row, loadTotals(row));
  }
  while (clusterCount > MAX_CHAIN_CLUSTERS) {
    const remainingCount = kernels.mergeReciprocalNeighbors(rounds, clusterCount / CLUSTERS_PER_PAIR);
    if (remainingCount === clusterCount) break;
    for (let row = 0; row < clusterCount; row++) yield kernels.reduceRoundRow(rounds, row, loadTotals(row));
    clusterCount = remainingCount;
  }
  for (let row = clusterCount - 1; row >= 0; row--) yield kernels.expandRoundRow(rounds, row, loadTotals(row));
  yield* mirrorTriangle(workspace, scratch, clusterCount);
  yield* runNnChain(workspace, kernels.createNnChainAfterRounds(rounds));
}

function sortMerges(workspace: Workspace, dendrogram: Handle<"Dendrogram">, textCount: number): DendrogramPointers {
  const pairs = workspace.allocate(Uint32Array, 2 * textCount);
  const heights = workspace.allocate(Float64Array, textCount);
  workspace.kernels.sortDendrogram(dendrogram, pairs, heights);
  return { pairs, heights };
}

/** Clusters a matrix outside the workspace. Only the reduced matrix that the first round leaves is stored in it. */
export function* runLinkageSteps(
  workspace: Workspace,
  loadRow: RowLoader,
  textCount: number,
  method: LinkageName,
): Steps<Dendrogram> {
  const dendrogram = workspace.kernels.createDendrogram(textCount, LINKAGE_CODES[method]);
  if (usesSpanningTree(textCount, method)) yield* buildSpanningTree(workspace, dendrogram, loadRow, textCount);
  // Pages that the rounds never write use no physical memory.
  else
    yield* mergeInRounds(workspace, dendrogram, loadRow, textCount, workspace.allocate(Float64Array, textCount ** 2));
  const { pairs, heights } = sortMerges(workspace, dendrogram, textCount);
  return {
    pairs: workspace.copyOut(Uint32Array, pairs, 2 * (textCount - 1)),
    heights: workspace.copyOut(Float64Array, heights, textCount - 1),
  };
}

/** Clusters a square matrix in the workspace, which it may overwrite. It breaks ties as `runLinkageSteps` does. */
export function runLinkageInPlace(
  workspace: Workspace,
  square: Pointer<"f64">,
  textCount: number,
  method: LinkageName,
): DendrogramPointers {
  const { kernels } = workspace;
  const dendrogram = kernels.createDendrogram(textCount, LINKAGE_CODES[method]);
  const loadRow = createWorkspaceSquareLoader(workspace, square, textCount);
  if (textCount <= MAX_CHAIN_CLUSTERS)
    runSync(runNnChain(workspace, kernels.createNnChain(dendrogram, square, textCount)));
  else if (usesSpanningTree(textCount, method)) runSync(buildSpanningTree(workspace, dendrogram, loadRow, textCount));
  // The rounds never write beyond the row that they loaded last, so `square` can be their scratch buffer.
  else runSync(mergeInRounds(workspace, dendrogram, loadRow, textCount, square));
  return sortMerges(workspace, dendrogram, textCount);
}

/** Clusters the distances above the diagonal of `square`, synchronously. */
export function runLinkage(workspace: Workspace, square: Float64Array, method: LinkageName): Dendrogram {
  const textCount = Math.sqrt(square.length);
  const loadRow = createSquareLoader(workspace, square, textCount);
  return workspace.withScope(() => runSync(runLinkageSteps(workspace, loadRow, textCount, method)));
}
