// Hierarchical clustering by the nearest-neighbor chain (NN-chain; Murtagh 1983, Müllner 2011), in place on a square
// matrix. It is the fastest method while the matrix fits in the cache, and takes quadratic time for any distances.
//
// A cluster is stored in the row of its first text. A merge rewrites that row but not its column, where each cell would
// be a cache miss. Instead, a row is refreshed lazily with its distances to the clusters formed since it was last read,
// most of which have been merged again by then.
import { allocateArray, allocateZeroedArray, createStruct } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { createIndexSequence } from "../matrix/sort";
import { Dendrogram, Linkage } from "./dendrogram";
import { allocatePaddedRow, findArgminBelow } from "./row-search";

/** Returns the distances from the union of clusters A and B, by the formula of Lance and Williams (1967). */
function applyLanceWilliams(
  linkage: Linkage,
  distancesA: v128,
  distancesB: v128,
  sizeA: v128,
  sizeB: v128,
  sizes: v128,
  distanceAb: v128,
): v128 {
  if (linkage == Linkage.Complete) return f64x2.pmax(distancesA, distancesB);
  if (linkage == Linkage.Single) return f64x2.pmin(distancesA, distancesB);
  const mergedSize = f64x2.add(sizeA, sizeB);
  if (linkage == Linkage.Average)
    return f64x2.div(f64x2.add(f64x2.mul(sizeA, distancesA), f64x2.mul(sizeB, distancesB)), mergedSize);
  const sum = f64x2.add(f64x2.mul(f64x2.add(sizeA, sizes), distancesA), f64x2.mul(f64x2.add(sizeB, sizes), distancesB));
  return f64x2.div(f64x2.sub(sum, f64x2.mul(sizes, distanceAb)), f64x2.add(mergedSize, sizes));
}

@unmanaged
export class NnChain {
  dendrogram: Dendrogram;
  matrix: Ptr<f64>;
  rowCount: u32;
  linkage: Linkage;
  /** The first text of each row's cluster. */
  firstTexts: Ptr<u32>;
  /** 0 for a row that no longer holds a cluster. */
  sizes: Ptr<f64>;
  /** Infinity for the rows that a search skips (those without a cluster and those on the chain), and otherwise 0. */
  penalties: Ptr<f64>;

  /** Each cluster on the chain is the nearest neighbor of the previous one, at the distance in `linkDistances`. */
  clusters: Ptr<u32>;
  linkDistances: Ptr<f64>;
  length: u32;

  /** The clusters that the chain has formed and not yet merged again, oldest first. */
  mergedClusters: Ptr<u32>;
  mergedClusterCount: u32;
  /** The value of `mergeCount` when each cluster was formed, or 0 for an initial cluster. */
  formedAt: Ptr<u32>;
  /** The value of `mergeCount` when each row was last refreshed, or −1 if it never was. */
  refreshedAt: Ptr<i32>;
  mergeCount: u32;

  /** Updates and returns the row of distances from `cluster` to all current clusters. For Ward, these are squared. */
  refreshRow(cluster: u32): Ptr<f64> {
    const rowCount = this.rowCount;
    const row = this.matrix.offsetBy(cluster * rowCount);
    const refreshedAt = this.refreshedAt[cluster];
    if (refreshedAt < 0 && this.linkage == Linkage.Ward) {
      for (let i: u32 = 0; i + 1 < rowCount; i += 2)
        row.storeVector(i, f64x2.mul(row.loadVector(i), row.loadVector(i)));
      if (rowCount & 1) row[rowCount - 1] *= row[rowCount - 1];
    }
    const column = this.matrix.offsetBy(cluster);
    const mergedClusters = this.mergedClusters;
    const formedAt = this.formedAt;
    for (let index = this.mergedClusterCount; index > 0; index--) {
      const mergedCluster = mergedClusters[index - 1];
      if (<i32>formedAt[mergedCluster] <= refreshedAt) break;
      row[mergedCluster] = column[mergedCluster * rowCount];
    }
    this.refreshedAt[cluster] = this.mergeCount;
    return row;
  }

  push(cluster: u32, linkDistance: f64): void {
    this.clusters[this.length] = cluster;
    this.linkDistances[this.length++] = linkDistance;
    this.penalties[cluster] = Infinity;
  }

  /**
   * Extends the chain until its last two clusters are reciprocal nearest neighbors. Link distances strictly decrease,
   * so a tie ends the chain.
   */
  extend(): void {
    if (this.length == 0) this.push(0, Infinity);
    while (true) {
      const row = this.refreshRow(this.clusters[this.length - 1]);
      const nearest = findArgminBelow(row, this.penalties, this.rowCount, this.linkDistances[this.length - 1]);
      if (nearest == this.rowCount) return;
      this.push(nearest, row[nearest]);
    }
  }

  /** Removes `cluster` from `mergedClusters`, if it is there. */
  removeMergedCluster(cluster: u32): void {
    if (this.formedAt[cluster] == 0) return;
    const mergedClusters = this.mergedClusters;
    let index = --this.mergedClusterCount;
    for (let displacedCluster = mergedClusters[index]; displacedCluster != cluster;) {
      const previousCluster = mergedClusters[--index];
      mergedClusters[index] = displacedCluster;
      displacedCluster = previousCluster;
    }
  }

  combineRows(a: u32, b: u32, linkDistance: f64): void {
    const rowCount = this.rowCount;
    const linkage = this.linkage;
    const sizes = this.sizes;
    const rowA = this.refreshRow(a);
    const rowB = this.refreshRow(b);
    const sizeA = f64x2.splat(sizes[a]);
    const sizeB = f64x2.splat(sizes[b]);
    const distanceAb = f64x2.splat(linkDistance);
    // If `rowCount` is odd, the last vector store overwrites the first value of the next row.
    const nextRowValue = rowA[rowCount];
    for (let i: u32 = 0; i < rowCount; i += 2) {
      rowA.storeVector(
        i,
        applyLanceWilliams(
          linkage,
          rowA.loadVector(i),
          rowB.loadVector(i),
          sizeA,
          sizeB,
          sizes.loadVector(i),
          distanceAb,
        ),
      );
    }
    rowA[rowCount] = nextRowValue;
    sizes[a] += sizes[b];
    sizes[b] = 0;
  }

  mergeLastPair(): void {
    this.length -= 2;
    const a = min(this.clusters[this.length], this.clusters[this.length + 1]);
    const b = max(this.clusters[this.length], this.clusters[this.length + 1]);
    const linkDistance = this.linkDistances[this.length + 1];
    this.combineRows(a, b, linkDistance);
    this.penalties[a] = 0;
    this.dendrogram.addMerge(this.firstTexts[a], this.firstTexts[b], linkDistance);
    this.removeMergedCluster(a);
    this.removeMergedCluster(b);
    this.refreshedAt[a] = this.formedAt[a] = ++this.mergeCount;
    this.mergedClusters[this.mergedClusterCount++] = a;
  }
}

/**
 * Returns the state of NN-chain on `rowCount` singleton clusters, which records its merges in `dendrogram`. `matrix`
 * must be symmetric and finite, and will be overwritten.
 */
export function createNnChain(dendrogram: Dendrogram, matrix: Ptr<f64>, rowCount: u32): NnChain {
  if (!ASC_NO_ASSERT) {
    assert(matrix.isAllocated(<u64>rowCount * rowCount), "matrix must have rowCount * rowCount allocated elements");
  }
  const chain = createStruct<NnChain>();
  chain.dendrogram = dendrogram;
  chain.matrix = matrix;
  chain.rowCount = rowCount;
  chain.linkage = dendrogram.linkage;
  chain.firstTexts = createIndexSequence(rowCount);
  chain.sizes = allocatePaddedRow(rowCount);
  chain.penalties = allocatePaddedRow(rowCount);
  chain.clusters = allocateArray<u32>(rowCount);
  chain.linkDistances = allocateArray<f64>(rowCount);
  chain.mergedClusters = allocateArray<u32>(rowCount);
  chain.formedAt = allocateZeroedArray<u32>(rowCount);
  chain.refreshedAt = allocateArray<i32>(rowCount);
  for (let row: u32 = 0; row < rowCount; row++) {
    chain.sizes[row] = 1;
    chain.refreshedAt[row] = -1;
  }
  return chain;
}

/** Performs up to `maxMergeCount` merges, and returns the number of merges that remain. */
export function advanceNnChain(chain: NnChain, maxMergeCount: u32): u32 {
  const end = min(chain.mergeCount + maxMergeCount, chain.rowCount - 1);
  while (chain.mergeCount < end) {
    chain.extend();
    chain.mergeLastPair();
  }
  return chain.rowCount - 1 - end;
}
