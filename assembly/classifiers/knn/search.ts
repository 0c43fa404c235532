// The nearest training rows, in distance groups: rows whose distances differ by less than EPSILON are tied.
import { allocateArray, createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { sortByKey } from "../../matrix/sort";
import { EPSILON, KnnMetric } from "./examples";
import { createLowerBoundFilter, LowerBoundFilter } from "./lower-bound-filter";
import { createPrefixTree, PrefixNode, PrefixTree, shouldUsePrefixTree } from "./prefix-tree";
import { KnnQuery } from "./query";

@unmanaged
export class KnnSearch {
  query: KnnQuery;
  /** Distant rows are pruned by either `tree` or `filter`. */
  usesTree: bool;
  tree: PrefixTree;
  filter: LowerBoundFilter;
  /** The first query row of the current batch. */
  batchStart: u32;
  bounds: Ptr<i32>;
  boundOffset: f64;

  /** By row: the distance, if it was computed. */
  distances: Ptr<f64>;
  /** The result: distance group g is `neighbors` from `groupStarts[g]` up to `groupStarts[g + 1]`. */
  neighbors: Ptr<u32>;
  groupStarts: Ptr<u32>;
  groupCount: u32;
  /** During a search: the smallest distances so far, one per group, ascending. */
  minDistances: Ptr<f64>;
  minDistanceCount: u32;
  /**
   * No row beyond `limit` can be in the first `requestedGroupCount` groups. `candidateCount` rows were within `limit`
   * when they were visited.
   */
  requestedGroupCount: u32;
  limit: f64;
  candidateCount: u32;

  setQueryRow(row: u32): void {
    const slot = row - this.batchStart;
    this.query.setQueryRow(row);
    if (this.usesTree) return;
    this.bounds = this.filter.bounds.offsetBy(slot * this.filter.paddedRowCount);
    // A dot product distance may be negative, so 0 is not a lower bound.
    this.boundOffset = this.query.metric == KnnMetric.Dot ? -Infinity : this.filter.computeBoundOffset(slot);
  }

  @inline getGroupDistance(group: u32): f64 {
    return this.distances[this.neighbors[this.groupStarts[group]]];
  }

  /** A training row is not its own neighbor. */
  @inline isQueryRow(row: u32): bool {
    return row == this.query.row;
  }

  /** Returns the largest lower bound that a row within `limit` can have. */
  @inline computeCutoff(limit: f64): i32 {
    return <i32>min<f64>(limit * this.filter.scale - this.boundOffset + 1, i32.MAX_VALUE);
  }

  /** Records a row's distance, and lowers `limit` if possible. */
  addCandidate(row: u32, distance: f64): void {
    if (distance > this.limit) return;
    this.distances[row] = distance;
    this.neighbors[this.candidateCount++] = row;
    const minDistances = this.minDistances;
    const requestedGroupCount = this.requestedGroupCount;
    let index = this.minDistanceCount;
    while (index > 0 && minDistances[index - 1] > distance) index--;
    const joinsLower = index > 0 && distance - minDistances[index - 1] < EPSILON;
    const joinsUpper = index < this.minDistanceCount && minDistances[index] - distance < EPSILON;
    if (joinsLower || joinsUpper || index == requestedGroupCount) return;
    this.minDistanceCount = min(this.minDistanceCount + 1, requestedGroupCount);
    minDistances.offsetBy(index + 1).copyFrom(minDistances.offsetBy(index), this.minDistanceCount - 1 - index);
    minDistances[index] = distance;
    if (this.minDistanceCount == requestedGroupCount) this.limit = minDistances[requestedGroupCount - 1] + EPSILON;
  }

  /** Computes the distance to each row that passes the filter. */
  scanRows(): void {
    const rowCount = this.query.examples.trainingRowCount;
    const bounds = this.bounds;
    let cutoff = i32.MAX_VALUE;
    for (let firstRow: u32 = 0; firstRow < rowCount; firstRow += 4) {
      if (i32x4.all_true(i32x4.gt_s(bounds.loadVector(firstRow), i32x4.splat(cutoff)))) continue;
      for (let row = firstRow; row < min(firstRow + 4, rowCount); row++) {
        if (bounds[row] > cutoff || this.isQueryRow(row)) continue;
        this.addCandidate(row, this.query.computeDistance(row, this.limit));
        cutoff = this.computeCutoff(this.limit);
      }
    }
  }

  /** Searches the rows under `node`, whose first `depth` terms add up to `sum`. */
  searchSubtree(node: PrefixNode, depth: u32, sum: f64): void {
    const query = this.query;
    if (node.children == 0) {
      for (let index = node.start; index < node.end; index++) {
        const row = this.tree.rows[index];
        if (!this.isQueryRow(row)) this.addCandidate(row, query.computeDistance(row, this.limit, depth, sum));
      }
      return;
    }
    // Visit the child with the query's value first, because it lowers `limit` fastest.
    const term = query.getTerm(depth);
    let childCount: u32 = 0;
    for (let coveredEnd = node.start; coveredEnd < node.end; coveredEnd = node.getChild(childCount++).end) {
      if (node.getChild(childCount).code == term.code) this.searchSubtree(node.getChild(childCount), depth + 1, sum);
    }
    if (term.metric == KnnMetric.Overlap && sum + term.weight > this.limit) return;
    for (let index: u32 = 0; index < childCount; index++) {
      const child = node.getChild(index);
      const childSum = sum + query.computeTermDistance(term, child.code);
      if (child.code != term.code && childSum <= this.limit) this.searchSubtree(child, depth + 1, childSum);
    }
  }

  /** Finds the nearest `requestedGroupCount` distance groups, or all if there are fewer. */
  findNeighbors(requestedGroupCount: u32): void {
    this.requestedGroupCount = requestedGroupCount;
    this.limit = Infinity;
    this.candidateCount = this.minDistanceCount = 0;
    if (this.usesTree) this.searchSubtree(this.tree.root, 0, 0);
    else this.scanRows();

    const neighbors = this.neighbors;
    let neighborCount: u32 = 0;
    for (let index: u32 = 0; index < this.candidateCount; index++) {
      if (this.distances[neighbors[index]] <= this.limit) neighbors[neighborCount++] = neighbors[index];
    }
    sortByKey(neighbors, neighborCount, this.distances);
    let neighborIndex: u32 = 0;
    for (
      this.groupCount = 0;
      this.groupCount < requestedGroupCount && neighborIndex < neighborCount;
      this.groupCount++
    ) {
      this.groupStarts[this.groupCount] = neighborIndex;
      const groupDistance = this.distances[neighbors[neighborIndex]];
      while (neighborIndex < neighborCount && this.distances[neighbors[neighborIndex]] - groupDistance < EPSILON)
        neighborIndex++;
    }
    this.groupStarts[this.groupCount] = neighborIndex;
  }
}

/**
 * Returns a neighbor search over the training rows, for batches of up to `batchSize` query rows. It builds a prefix
 * tree or a lower-bound filter, whichever suits the metrics.
 */
export function createKnnSearch(query: KnnQuery, batchSize: u32): KnnSearch {
  const rowCount = query.examples.trainingRowCount;
  const search = createStruct<KnnSearch>();
  search.query = query;
  search.usesTree = shouldUsePrefixTree(query);
  if (search.usesTree) search.tree = createPrefixTree(query);
  else search.filter = createLowerBoundFilter(query, batchSize);
  search.distances = allocateArray<f64>(rowCount);
  search.neighbors = allocateArray<u32>(rowCount);
  search.groupStarts = allocateArray<u32>(rowCount + 1);
  search.minDistances = allocateArray<f64>(rowCount + 1);
  return search;
}

/** Prepares `rowCount` consecutive query rows from `firstRow` on for `predictKnnClass`. */
export function prepareKnnQueryBatch(search: KnnSearch, firstRow: u32, rowCount: u32): void {
  search.batchStart = firstRow;
  if (!search.usesTree) search.filter.computeBounds(firstRow, rowCount);
}

/** Writes to `output` the distance from the row predicted last to the nearest row of each class, or Infinity. */
export function computeKnnClassDistances(search: KnnSearch, output: Ptr<f64>): void {
  const examples = search.query.examples;
  const hasBounds = !search.usesTree;
  const bounds = search.bounds;
  for (
    let label: u32 = 0, classStart: u32 = 0;
    label < examples.classCount;
    classStart += examples.classSizes[label++]
  ) {
    const rows = examples.rowsByClass.offsetBy(classStart);
    const classSize = examples.classSizes[label];
    // Start with the row with the lowest bound, because its distance prunes most of the others.
    let minBoundIndex: u32 = 0;
    for (let index: u32 = 1; hasBounds && index < classSize; index++) {
      if (bounds[rows[index]] < bounds[rows[minBoundIndex]]) minBoundIndex = index;
    }
    let minDistance = Infinity;
    for (let step: u32 = 0; step < classSize; step++) {
      const row = rows[(minBoundIndex + step) % classSize];
      if (search.isQueryRow(row) || (hasBounds && bounds[row] > search.computeCutoff(minDistance))) continue;
      minDistance = min(minDistance, search.query.computeDistance(row, minDistance));
    }
    output[label] = minDistance;
  }
}
