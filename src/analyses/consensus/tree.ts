// The majority-rule consensus of a grid's trees.
import { castPointer, offsetPointer } from "../../engine/pointers.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import { Random } from "../../utils/random.ts";
import type { ConsensusNode } from "./types.ts";

/** The consensus tree, rooted at text 0. The first nodes are the texts. */
interface RootedTree {
  parents: Uint32Array;
  /** The number of trees that contain the edge from each node to its parent. */
  voteCounts: Uint32Array;
  /** The number of texts in each node's subtree. */
  sizes: Uint32Array;
}

/** Splits that occur in exactly half of the trees may be incompatible, so a strict majority is always required. */
function computeMinVoteCount(treeCount: number, strength: number): number {
  return Math.max(Math.floor(treeCount / 2) + 1, Math.ceil(treeCount * strength - 1e-9));
}

function buildRootedTree(
  mergePairs: Uint32Array,
  textCount: number,
  treeCount: number,
  minVoteCount: number,
): RootedTree {
  const random = new Random(0);
  // A 64-bit hash key per text, as two 32-bit halves.
  const hashKeys = new Uint32Array(2 * textCount).map(() => random.nextInteger(2 ** 32));
  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const counter = kernels.createSplitCounter(textCount, treeCount, castPointer(workspace.copyIn(hashKeys)));
    const pairs = workspace.copyIn(mergePairs);
    for (let tree = 0; tree < treeCount; tree++)
      kernels.countTreeSplits(counter, tree, offsetPointer(Uint32Array, pairs, tree * 2 * (textCount - 1)));
    const nodeCount = kernels.selectConsensusSplits(counter, minVoteCount);
    for (let tree = 0; tree < treeCount; tree++) kernels.linkConsensusSplits(counter, tree);
    const outputs = [0, 1, 2].map(() => workspace.allocate(Uint32Array, nodeCount));
    kernels.writeConsensusTree(counter, outputs[0], outputs[1], outputs[2]);
    const [parents, voteCounts, sizes] = outputs.map((output) => workspace.copyOut(Uint32Array, output, nodeCount));
    return { parents, voteCounts, sizes };
  });
}

/** No branch of the centroid has more than half of the texts. It is the smallest subtree that has more than half. */
function findCentroid({ sizes }: RootedTree, textCount: number): number {
  return sizes.reduce(
    (best, size, node) => (2 * size > textCount && (best < 0 || size < sizes[best]) ? node : best),
    -1,
  );
}

/** Returns each node's adjacent nodes, ordered by the first text in their direction. */
function buildAdjacencyLists({ parents }: RootedTree, textCount: number): number[][] {
  const adjacencyLists = Array.from(parents, (parent, node) => (node === 0 ? [] : [parent]));
  const visitedNodes = new Set([0]);
  for (let text = 1; text < textCount; text++) {
    for (let node = text; !visitedNodes.has(node); node = parents[node]) {
      visitedNodes.add(node);
      adjacencyLists[parents[node]].push(node);
    }
  }
  return adjacencyLists;
}

/** `mergePairs` has the concatenated `pairs` of dendrograms of the same texts. `textCount` is at least 3. */
export function buildConsensusTree(mergePairs: Uint32Array, textCount: number, strength: number): ConsensusNode[] {
  const treeCount = mergePairs.length / (2 * (textCount - 1));
  const rootedTree = buildRootedTree(mergePairs, textCount, treeCount, computeMinVoteCount(treeCount, strength));
  const adjacencyLists = buildAdjacencyLists(rootedTree, textCount);
  const nodes: ConsensusNode[] = [];
  const stack = [{ node: findCentroid(rootedTree, textCount), previousNode: -1, parent: null as number | null }];
  while (stack.length > 0) {
    const { node, previousNode, parent } = stack.pop()!;
    // An edge's vote count is stored at the end that is farther from text 0.
    const voteCount = rootedTree.voteCounts[rootedTree.parents[node] === previousNode ? node : previousNode];
    const isLeaf = node < textCount;
    nodes.push({
      parent,
      text: isLeaf ? node : null,
      support: isLeaf || parent === null ? null : voteCount / treeCount,
    });
    for (const nextNode of adjacencyLists[node].toReversed()) {
      if (nextNode !== previousNode) stack.push({ node: nextNode, previousNode: node, parent: nodes.length - 1 });
    }
  }
  return nodes;
}
