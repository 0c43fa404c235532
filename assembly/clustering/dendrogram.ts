// The merges of a linkage. NN-chain, the merge rounds and the spanning tree each find them in a different order.
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { createIndexSequence, sortByKey } from "../matrix/sort";

/** A linkage criterion. `Ward` squares the distances (R's ward.D2), and `WardUnsquared` does not (ward.D). */
export enum Linkage {
  Ward,
  WardUnsquared,
  Complete,
  Average,
  Single,
}

@unmanaged
export class Dendrogram {
  textCount: u32;
  linkage: Linkage;
  /** For each merge so far, a text from each side, and the height. */
  pairs: Ptr<u32>;
  heights: Ptr<f64>;
  mergeCount: u32;
  /** The height at which each cluster was formed, indexed by its first text. */
  clusterHeights: Ptr<f64>;

  addEdge(a: u32, b: u32, height: f64): void {
    this.pairs[2 * this.mergeCount] = a;
    this.pairs[2 * this.mergeCount + 1] = b;
    this.heights[this.mergeCount++] = height;
  }

  /** Merges the clusters whose first texts are `a` < `b`. For Ward linkage, `distance` is squared. */
  addMerge(a: u32, b: u32, distance: f64): void {
    const height = this.linkage == Linkage.Ward ? sqrt(max(distance, 0)) : distance;
    // Rounding must not put a cluster below one of its children.
    this.clusterHeights[a] = max(height, max(this.clusterHeights[a], this.clusterHeights[b]));
    this.addEdge(a, b, this.clusterHeights[a]);
  }
}

/** Returns an empty record of the merges of `textCount` texts. */
export function createDendrogram(textCount: u32, linkage: Linkage): Dendrogram {
  if (!ASC_NO_ASSERT) assert(<u32>linkage <= <u32>Linkage.Single, "linkage must be a Linkage");
  const dendrogram = createStruct<Dendrogram>();
  dendrogram.textCount = textCount;
  dendrogram.linkage = linkage;
  dendrogram.pairs = allocateArray<u32>(2 * textCount);
  dendrogram.heights = allocateArray<f64>(textCount);
  dendrogram.clusterHeights = allocateZeroedArray<f64>(textCount);
  return dendrogram;
}

/**
 * Returns the first text of the cluster of `text`: union-find with path halving, where parents precede their children.
 */
export function findRoot(parents: Ptr<u32>, text: u32): u32 {
  while (parents[text] != text) {
    parents[text] = parents[parents[text]];
    text = parents[text];
  }
  return text;
}

/**
 * Writes the `textCount` − 1 merges by ascending height, children before parents: to `pairs` the first texts of the two
 * clusters, and to `heights` the height.
 */
export function sortDendrogram(dendrogram: Dendrogram, pairs: Ptr<u32>, heights: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) {
    assert(dendrogram.mergeCount + 1 == dendrogram.textCount, "dendrogram must have textCount − 1 merges");
  }
  const mark = getArenaMark();
  const order = createIndexSequence(dendrogram.mergeCount);
  const parents = createIndexSequence(dendrogram.textCount);
  sortByKey(order, dendrogram.mergeCount, dendrogram.heights);
  for (let index: u32 = 0; index < dendrogram.mergeCount; index++) {
    const a = findRoot(parents, dendrogram.pairs[2 * order[index]]);
    const b = findRoot(parents, dendrogram.pairs[2 * order[index] + 1]);
    parents[max(a, b)] = min(a, b);
    pairs[2 * index] = min(a, b);
    pairs[2 * index + 1] = max(a, b);
    heights[index] = dendrogram.heights[order[index]];
  }
  resetArena(mark);
}

/**
 * Writes the `labels` of the `k` clusters that remain after the first `textCount` − `k` merges of the sorted `pairs`.
 * Clusters are numbered from 0 in order of their first texts.
 */
export function cutDendrogram(pairs: Ptr<u32>, textCount: u32, k: u32, labels: Ptr<u32>): void {
  if (!ASC_NO_ASSERT) assert(k >= 1 && k <= textCount, "k must be from 1 to textCount");
  for (let text: u32 = 0; text < textCount; text++) labels[text] = text;
  for (let merge: u32 = 0; merge < textCount - k; merge++) labels[pairs[2 * merge + 1]] = pairs[2 * merge];
  let clusterCount: u32 = 0;
  for (let text: u32 = 0; text < textCount; text++)
    labels[text] = labels[text] == text ? clusterCount++ : labels[labels[text]];
}
