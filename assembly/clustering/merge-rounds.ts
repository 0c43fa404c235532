// Linkage of many texts in rounds. Each round merges all pairs of reciprocal nearest neighbors. It reads the upper
// triangle sequentially and writes a smaller one, whereas NN-chain would miss the cache at every cell.
//
// The triangle holds totals, which can be combined in any order when clusters merge. For clusters of a and b texts, the
// total T is over the pairs of texts between them. A cluster's scatter s is the total within it divided by its size:
//
//   linkage     T        distance
//   ward        Σ d²     (T − b·sA − a·sB) / ((a + b) / 2), which is squared
//   ward.D      Σ d      the same
//   average     Σ d      T / (a·b)
//   complete    max d    T
//
// Kernels take a row as `cells`: a cluster's totals with all later clusters, from the triangle or, before the first
// round, from a buffer.
import { allocateArray, allocateZeroedArray, createStruct } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { createIndexSequence } from "../matrix/sort";
import { Dendrogram, Linkage } from "./dendrogram";
import { NearestClusters } from "./nearest-clusters";
import { createNnChain, NnChain } from "./nn-chain";

@unmanaged
export class MergeRounds {
  dendrogram: Dendrogram;
  /** The triangle, row by row. Its capacity is the square matrix of all texts, on which NN-chain finishes. */
  totals: Ptr<f64>;
  search: NearestClusters;
  scratchRow: Ptr<f64>;

  /** The clusters, in ascending order of their first texts. Scatters stay 0 except for Ward linkage. */
  clusterCount: u32;
  firstTexts: Ptr<u32>;
  sizes: Ptr<f64>;
  scatters: Ptr<f64>;

  /** The number of clusters before the last round, and the current cluster that contains each of them. */
  previousClusterCount: u32;
  successors: Ptr<u32>;
  /** The previous clusters that are the first (or only) member of a current cluster, and the second. Both ascend. */
  firstMembers: Ptr<u32>;
  secondMembers: Ptr<u32>;
  /** The last member of each cluster. The cluster's row is complete once that member's row is reduced. */
  lastMembers: Ptr<u32>;
  /** The number of `firstMembers` that `reduceRoundRow` has processed. */
  firstMembersSeen: u32;

  /** A total of `cluster` with another cluster is divided by slope × the other cluster's size + intercept. */
  getDivisorSlope(cluster: u32): f64 {
    const linkage = this.dendrogram.linkage;
    return linkage == Linkage.Average ? this.sizes[cluster] : linkage == Linkage.Complete ? 0 : 0.5;
  }

  getDivisorIntercept(cluster: u32): f64 {
    const linkage = this.dendrogram.linkage;
    return linkage == Linkage.Average ? 0 : linkage == Linkage.Complete ? 1 : 0.5 * this.sizes[cluster];
  }
}

/** Returns T − b·sA − a·sB for two totals. */
function subtractScatter(totals: v128, size: v128, scatter: v128, sizes: v128, scatters: v128): v128 {
  return f64x2.sub(totals, f64x2.add(f64x2.mul(sizes, scatter), f64x2.mul(size, scatters)));
}

/** In a triangle of `clusterCount` clusters, the total of a < b is at index `getRowOrigin(clusterCount, a) + b`. */
function getRowOrigin(clusterCount: u32, a: u32): u32 {
  return ((a * (2 * clusterCount - 3 - a)) >> 1) - 1;
}

function combineTotals(linkage: Linkage, a: f64, b: f64): f64 {
  return linkage == Linkage.Complete ? f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0) : a + b;
}

/**
 * Returns the state of linkage in rounds, which records its merges in `dendrogram`. `scratch` holds `textCount`²
 * values.
 */
export function createMergeRounds(dendrogram: Dendrogram, scratch: Ptr<f64>): MergeRounds {
  const textCount = dendrogram.textCount;
  const rounds = createStruct<MergeRounds>();
  rounds.dendrogram = dendrogram;
  rounds.totals = scratch;
  rounds.search = NearestClusters.create(textCount);
  rounds.scratchRow = allocateArray<f64>(textCount + 4);
  rounds.clusterCount = textCount;
  rounds.firstTexts = createIndexSequence(textCount);
  rounds.sizes = allocateArray<f64>(textCount);
  rounds.scatters = allocateZeroedArray<f64>(textCount);
  rounds.successors = allocateArray<u32>(textCount);
  rounds.firstMembers = allocateArray<u32>(textCount);
  rounds.secondMembers = allocateArray<u32>(textCount);
  rounds.lastMembers = allocateArray<u32>(textCount);
  for (let text: u32 = 0; text < textCount; text++) rounds.sizes[text] = 1;
  return rounds;
}

/** Converts `cells`, the distances from `text` to all later texts, to totals in place. */
export function convertDistancesToTotals(rounds: MergeRounds, text: u32, cells: Ptr<f64>): void {
  if (rounds.dendrogram.linkage != Linkage.Ward) return;
  const length = rounds.dendrogram.textCount - text - 1;
  for (let i: u32 = 0; i < length; i += 2) cells.storeVector(i, f64x2.mul(cells.loadVector(i), cells.loadVector(i)));
}

/**
 * Updates the nearest neighbors with `cells`, the totals of `cluster` with all later clusters. Divides only where a
 * multiplication shows that the pair may improve on one of them.
 */
export function searchRoundRow(rounds: MergeRounds, cluster: u32, cells: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) assert(cluster < rounds.clusterCount, "cluster must be below clusterCount");
  const search = rounds.search;
  const nextCluster = cluster + 1;
  const length = rounds.clusterCount - nextCluster;
  const sizes = rounds.sizes.offsetBy(nextCluster);
  const scatters = rounds.scatters.offsetBy(nextCluster);
  const bounds = search.distances.offsetBy(nextCluster);
  const size = f64x2.splat(rounds.sizes[cluster]);
  const scatter = f64x2.splat(rounds.scatters[cluster]);
  const slope = f64x2.splat(rounds.getDivisorSlope(cluster));
  const intercept = f64x2.splat(rounds.getDivisorIntercept(cluster));
  const scratchRow = rounds.scratchRow;
  let rowBound = f64x2.splat(search.distances[cluster]);
  for (let i: u32 = 0; i < length; i += 4) {
    const totalsChunk = cells.offsetBy(i);
    const sizesChunk = sizes.offsetBy(i);
    const scattersChunk = scatters.offsetBy(i);
    const boundsChunk = bounds.offsetBy(i);
    const evenNumerators = inline.always(
      subtractScatter(totalsChunk.loadVector(0), size, scatter, sizesChunk.loadVector(0), scattersChunk.loadVector(0)),
    );
    const oddNumerators = inline.always(
      subtractScatter(totalsChunk.loadVector(2), size, scatter, sizesChunk.loadVector(2), scattersChunk.loadVector(2)),
    );
    const evenDivisors = f64x2.add(f64x2.mul(slope, sizesChunk.loadVector(0)), intercept);
    const oddDivisors = f64x2.add(f64x2.mul(slope, sizesChunk.loadVector(2)), intercept);
    const evenIsNear = f64x2.lt(
      evenNumerators,
      f64x2.mul(evenDivisors, f64x2.pmax(rowBound, boundsChunk.loadVector(0))),
    );
    const oddIsNear = f64x2.lt(oddNumerators, f64x2.mul(oddDivisors, f64x2.pmax(rowBound, boundsChunk.loadVector(2))));
    if (!v128.any_true(v128.or(evenIsNear, oddIsNear))) continue;
    scratchRow.storeVector(0, f64x2.div(evenNumerators, evenDivisors));
    scratchRow.storeVector(2, f64x2.div(oddNumerators, oddDivisors));
    for (let j = i; j < min(i + 4, length); j++) search.updatePair(cluster, nextCluster + j, scratchRow[j - i]);
    rowBound = f64x2.splat(search.distances[cluster]);
  }
}

/**
 * Merges all pairs of reciprocal nearest neighbors, or none if there are fewer than `minPairCount`. Returns the
 * resulting number of clusters.
 */
export function mergeReciprocalNeighbors(rounds: MergeRounds, minPairCount: u32): u32 {
  const nearest = rounds.search.nearest;
  const previousClusterCount = rounds.clusterCount;
  let pairCount: u32 = 0;
  for (let a: u32 = 0; a < previousClusterCount; a++) {
    if (nearest[a] < a && nearest[nearest[a]] == a) rounds.secondMembers[pairCount++] = a;
  }
  if (pairCount < minPairCount) return previousClusterCount;

  const firstTexts = rounds.firstTexts;
  const sizes = rounds.sizes;
  const scatters = rounds.scatters;
  const hasScatter = rounds.dendrogram.linkage == Linkage.Ward || rounds.dendrogram.linkage == Linkage.WardUnsquared;
  let clusterCount: u32 = 0;
  for (let a: u32 = 0; a < previousClusterCount; a++) {
    const b = nearest[a];
    const isPaired = nearest[b] == a;
    if (isPaired && b < a) continue;
    rounds.firstMembers[clusterCount] = a;
    rounds.lastMembers[clusterCount] = isPaired ? b : a;
    rounds.successors[a] = clusterCount;
    firstTexts[clusterCount] = firstTexts[a];
    sizes[clusterCount] = sizes[a];
    scatters[clusterCount] = scatters[a];
    if (isPaired) {
      const distance = rounds.search.distances[a];
      rounds.dendrogram.addMerge(firstTexts[a], firstTexts[b], distance);
      rounds.successors[b] = clusterCount;
      sizes[clusterCount] += sizes[b];
      if (hasScatter) scatters[clusterCount] += scatters[b] + distance / 2;
    }
    clusterCount++;
  }
  rounds.previousClusterCount = previousClusterCount;
  rounds.clusterCount = clusterCount;
  rounds.firstMembersSeen = 0;
  rounds.search.reset(clusterCount);
  return clusterCount;
}

function copyFirstMemberTotals(rounds: MergeRounds, target: Ptr<f64>, source: Ptr<f64>): void {
  const firstMembers = rounds.firstMembers;
  const clusterCount = rounds.clusterCount;
  let column = ++rounds.firstMembersSeen;
  for (; column + 4 <= clusterCount; column += 4) {
    const cells = target.offsetBy(column);
    const sourceColumns = firstMembers.offsetBy(column);
    cells[0] = source[sourceColumns[0]];
    cells[1] = source[sourceColumns[1]];
    cells[2] = source[sourceColumns[2]];
    cells[3] = source[sourceColumns[3]];
  }
  for (; column < clusterCount; column++) target[column] = source[firstMembers[column]];
}

function addFirstMemberTotals(rounds: MergeRounds, target: Ptr<f64>, source: Ptr<f64>): void {
  const linkage = rounds.dendrogram.linkage;
  const firstMembers = rounds.firstMembers;
  for (let column = rounds.firstMembersSeen, clusterCount = rounds.clusterCount; column < clusterCount; column++) {
    target[column] = inline.always(combineTotals(linkage, target[column], source[firstMembers[column]]));
  }
}

/** A later second member may belong to an earlier cluster, in which case its total goes to that cluster's row. */
function addSecondMemberTotals(rounds: MergeRounds, previousCluster: u32, source: Ptr<f64>): void {
  const linkage = rounds.dendrogram.linkage;
  const clusterCount = rounds.clusterCount;
  const totals = rounds.totals;
  const successors = rounds.successors;
  const secondMembers = rounds.secondMembers;
  const cluster = successors[previousCluster];
  for (
    let index = previousCluster + 1 - rounds.firstMembersSeen, end = rounds.previousClusterCount - clusterCount;
    index < end;
    index++
  ) {
    const column = successors[secondMembers[index]];
    if (column == cluster) continue;
    const cell = getRowOrigin(clusterCount, min(cluster, column)) + max(cluster, column);
    totals[cell] = inline.always(combineTotals(linkage, totals[cell], source[secondMembers[index]]));
  }
}

/**
 * Adds `cells`, the row of `previousCluster` from before the last merge, to the new triangle, and searches the new row
 * once it is complete. Rows must come in ascending order: the new triangle then never overwrites unread rows, and each
 * cell is set from two first members before second members add to it.
 */
export function reduceRoundRow(rounds: MergeRounds, previousCluster: u32, cells: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) {
    assert(previousCluster < rounds.previousClusterCount, "previousCluster must be below previousClusterCount");
  }
  const cluster = rounds.successors[previousCluster];
  const start = getRowOrigin(rounds.clusterCount, cluster);
  const target = rounds.totals.offsetBy(start);
  // For the first few rows, the source overlaps the target.
  const isOverlapping = cells.address - rounds.totals.address < 8 * (start + rounds.clusterCount);
  if (isOverlapping) rounds.scratchRow.copyFrom(cells, rounds.previousClusterCount - previousCluster - 1);
  const source = (isOverlapping ? rounds.scratchRow : cells).offsetBy(-(previousCluster + 1));
  if (rounds.firstMembers[cluster] == previousCluster) copyFirstMemberTotals(rounds, target, source);
  else addFirstMemberTotals(rounds, target, source);
  addSecondMemberTotals(rounds, previousCluster, source);
  if (rounds.lastMembers[cluster] == previousCluster) searchRoundRow(rounds, cluster, target.offsetBy(cluster + 1));
}

/**
 * Converts `cells`, the totals of `cluster`, to distances above the diagonal of the square matrix of the clusters. That
 * matrix overwrites the triangle, so rows must come in descending order.
 */
export function expandRoundRow(rounds: MergeRounds, cluster: u32, cells: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) assert(cluster < rounds.clusterCount, "cluster must be below clusterCount");
  const nextCluster = cluster + 1;
  const sizes = rounds.sizes.offsetBy(nextCluster);
  const scatters = rounds.scatters.offsetBy(nextCluster);
  const size = f64x2.splat(rounds.sizes[cluster]);
  const scatter = f64x2.splat(rounds.scatters[cluster]);
  const slope = f64x2.splat(rounds.getDivisorSlope(cluster));
  const intercept = f64x2.splat(rounds.getDivisorIntercept(cluster));
  // The last vector store may overrun into the first column of the next row, which is below the diagonal.
  const target = rounds.totals.offsetBy(cluster * rounds.clusterCount + nextCluster);
  const length = rounds.clusterCount - nextCluster;
  const source = rounds.scratchRow;
  source.copyFrom(cells, length);
  for (let i: u32 = 0; i < length; i += 2) {
    const dividends = inline.always(
      subtractScatter(source.loadVector(i), size, scatter, sizes.loadVector(i), scatters.loadVector(i)),
    );
    target.storeVector(i, f64x2.div(dividends, f64x2.add(f64x2.mul(slope, sizes.loadVector(i)), intercept)));
  }
}

/** Returns the NN-chain that finishes the linkage. The square matrix must have been expanded and mirrored. */
export function createNnChainAfterRounds(rounds: MergeRounds): NnChain {
  const chain = createNnChain(rounds.dendrogram, rounds.totals, rounds.clusterCount);
  chain.firstTexts = rounds.firstTexts;
  chain.sizes.copyFrom(rounds.sizes, rounds.clusterCount);
  // Ward distances are already squared, so mark every row as refreshed.
  chain.refreshedAt.clear(rounds.clusterCount);
  return chain;
}
