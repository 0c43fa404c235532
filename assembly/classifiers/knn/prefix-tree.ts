// The training rows as a prefix tree with one level per term. Short rows of symbols share most of their prefixes, and a
// search can prune a subtree as soon as the partial distance exceeds its limit.
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { KnnMetric } from "./examples";
import { KnnQuery } from "./query";

/** A node with at most this many rows is not split. */
const MAX_LEAF_ROWS: u32 = 4;
/** Longer rows rarely share prefixes. With only the overlap metric, the lower-bound filter wins at a shorter length. */
const MAX_TERMS: u32 = 32;
const MAX_OVERLAP_TERMS: u32 = 16;

/**
 * The rows from `start` up to `end` of `PrefixTree.rows`, which have the same code in every term down to this level.
 */
@unmanaged
export class PrefixNode {
  code: u32;
  start: u32;
  end: u32;
  /** The address of the first child, or 0 for a leaf. The children are contiguous, and partition the node's rows. */
  children: usize;

  @inline getChild(index: u32): PrefixNode {
    return changetype<PrefixNode>(this.children + index * offsetof<PrefixNode>());
  }
}

@unmanaged
export class PrefixTree {
  query: KnnQuery;
  root: PrefixNode;
  rows: Ptr<u32>;
  /** By code: a count, and then the next write index of a counting sort. All 0 between splits. */
  cursors: Ptr<u32>;
  /** The codes that occur in the node being split. */
  distinctCodes: Ptr<u32>;

  splitNode(node: PrefixNode, depth: u32): void {
    const rowCount = node.end - node.start;
    if (rowCount <= MAX_LEAF_ROWS || depth == this.query.termCount) return;
    const examples = this.query.examples;
    const column = this.query.getTerm(depth).column;
    const cursors = this.cursors;
    let childCount: u32 = 0;
    for (let index = node.start; index < node.end; index++) {
      const code = examples.getRow(this.rows[index])[column];
      if (cursors[code] == 0) this.distinctCodes[childCount++] = code;
      cursors[code] += 1;
    }

    node.children = allocateZeroedArray<u8>(childCount * offsetof<PrefixNode>()).address;
    for (let index: u32 = 0, start = node.start; index < childCount; index++) {
      const child = node.getChild(index);
      child.code = this.distinctCodes[index];
      child.start = start;
      child.end = start += cursors[child.code];
      cursors[child.code] = child.start;
    }
    const mark = getArenaMark();
    const unsortedRows = allocateArray<u32>(rowCount);
    unsortedRows.copyFrom(this.rows.offsetBy(node.start), rowCount);
    for (let index: u32 = 0; index < rowCount; index++) {
      const code = examples.getRow(unsortedRows[index])[column];
      this.rows[cursors[code]] = unsortedRows[index];
      cursors[code] += 1;
    }
    resetArena(mark);
    for (let index: u32 = 0; index < childCount; index++) cursors[node.getChild(index).code] = 0;
    for (let index: u32 = 0; index < childCount; index++) this.splitNode(node.getChild(index), depth + 1);
  }
}

export function shouldUsePrefixTree(query: KnnQuery): bool {
  if (query.metric >= KnnMetric.Cosine) return false;
  let maxTermCount = MAX_OVERLAP_TERMS;
  for (let index: u32 = 0; index < query.termCount; index++) {
    if (query.getTerm(index).metric >= KnnMetric.Numeric) return false;
    if (query.getTerm(index).metric == KnnMetric.ValueDifference) maxTermCount = MAX_TERMS;
  }
  return query.termCount <= maxTermCount;
}

export function createPrefixTree(query: KnnQuery): PrefixTree {
  const rowCount = query.examples.trainingRowCount;
  const tree = createStruct<PrefixTree>();
  tree.query = query;
  tree.rows = allocateArray<u32>(rowCount);
  for (let row: u32 = 0; row < rowCount; row++) tree.rows[row] = row;
  tree.cursors = allocateZeroedArray<u32>(query.examples.codeCount);
  tree.distinctCodes = allocateArray<u32>(rowCount);
  tree.root = createStruct<PrefixNode>();
  tree.root.end = rowCount;
  tree.splitNode(tree.root, 0);
  return tree;
}
