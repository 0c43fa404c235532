// The majority-rule consensus of unrooted trees in linear time, after Amenta, Clarke and St. John (2003).
//
// Every tree is rooted at text 0, so that a split is identified by the set of texts on the side without text 0. That
// set is hashed as the XOR of a random 64-bit key per text. Sets get ids in order of appearance, after the singletons,
// whose ids are the text indices. A tree of n texts then has 2n − 2 nodes: the texts, and n − 2 internal nodes,
// children before parents.
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";

@unmanaged
class SplitCounter {
  textCount: u32;
  /** Per tree and node: its set id and its parent node. */
  nodeSets: Ptr<u32>;
  nodeParents: Ptr<u32>;
  /** `keys`, `sizes` and `votes` are indexed by set id. */
  setCount: u32;
  keys: Ptr<u64>;
  sizes: Ptr<u32>;
  votes: Ptr<u32>;
  /** An open-addressing table from a key to its set id. Set 0 is never looked up, so 0 marks an empty slot. */
  slots: Ptr<u32>;
  mask: u32;
  /** Per set, its node in the consensus tree or −1. Per such node, the smallest selected proper superset or 0. */
  consensusNodes: Ptr<i32>;
  parentSets: Ptr<u32>;

  @inline get nodeCount(): u32 {
    return 2 * this.textCount - 2;
  }

  /** Adds a vote for the union of two sets, and returns its id. */
  countUnion(left: u32, right: u32): u32 {
    const key = this.keys[left] ^ this.keys[right];
    let slot = (<u32>key) & this.mask;
    while (this.slots[slot] && this.keys[this.slots[slot]] != key) slot = (slot + 1) & this.mask;
    if (!this.slots[slot]) {
      this.keys[this.setCount] = key;
      this.sizes[this.setCount] = this.sizes[left] + this.sizes[right];
      this.slots[slot] = this.setCount++;
    }
    const set = this.slots[slot];
    this.votes[set] += 1;
    return set;
  }

  addInternalNode(tree: u32, internalNode: u32, left: u32, right: u32): void {
    const nodeSets = this.nodeSets.offsetBy(tree * this.nodeCount);
    const nodeParents = this.nodeParents.offsetBy(tree * this.nodeCount);
    nodeSets[internalNode] = this.countUnion(nodeSets[left], nodeSets[right]);
    nodeParents[left] = internalNode;
    nodeParents[right] = internalNode;
  }
}

/**
 * Returns a counter of the splits of `treeCount` trees. `keys` has a random value per text. `textCount` is at least 3.
 */
export function createSplitCounter(textCount: u32, treeCount: u32, keys: Ptr<u64>): SplitCounter {
  if (!ASC_NO_ASSERT) assert(textCount >= 3, "textCount must be at least 3");
  const counter = createStruct<SplitCounter>();
  const maxSetCount = textCount + treeCount * (textCount - 2);
  counter.textCount = textCount;
  counter.setCount = textCount;
  counter.nodeSets = allocateArray<u32>(treeCount * counter.nodeCount);
  counter.nodeParents = allocateArray<u32>(treeCount * counter.nodeCount);
  counter.keys = allocateArray<u64>(maxSetCount);
  counter.sizes = allocateArray<u32>(maxSetCount);
  counter.votes = allocateZeroedArray<u32>(maxSetCount);
  counter.mask = u32.MAX_VALUE >> clz(maxSetCount + maxSetCount / 2);
  counter.slots = allocateZeroedArray<u32>(counter.mask + 1);
  counter.keys.copyFrom(keys, textCount);
  for (let text: u32 = 0; text < textCount; text++) counter.sizes[text] = 1;
  return counter;
}

/** Counts the splits of the tree with index `tree`, whose merges are the `pairs` of `sortDendrogram`. */
export function countTreeSplits(counter: SplitCounter, tree: u32, pairs: Ptr<u32>): void {
  const mark = getArenaMark();
  const textCount = counter.textCount;
  const clusterNodes = allocateArray<u32>(textCount);
  const branches = allocateArray<u32>(textCount);
  for (let text: u32 = 0; text < textCount; text++) {
    clusterNodes[text] = text;
    counter.nodeSets[tree * counter.nodeCount + text] = text;
  }
  let internalNode = textCount;
  let branchCount: u32 = 0;
  for (let merge: u32 = 0; merge < textCount - 1; merge++) {
    const firstText = pairs[2 * merge];
    const secondNode = clusterNodes[pairs[2 * merge + 1]];
    if (firstText == 0) {
      branches[branchCount++] = secondNode;
    } else {
      counter.addInternalNode(tree, internalNode, clusterNodes[firstText], secondNode);
      clusterNodes[firstText] = internalNode++;
    }
  }
  // With the root at text 0, the branches that merged into its cluster merge with each other, in reverse order.
  let subtree = branches[--branchCount];
  while (branchCount > 0) {
    counter.addInternalNode(tree, internalNode, branches[--branchCount], subtree);
    subtree = internalNode++;
  }
  resetArena(mark);
}

/**
 * Numbers the nodes of the consensus tree: the texts, then the splits with at least `minVoteCount` votes. Returns the
 * number of nodes.
 */
export function selectConsensusSplits(counter: SplitCounter, minVoteCount: u32): u32 {
  counter.consensusNodes = allocateArray<i32>(counter.setCount);
  let consensusNodeCount = 0;
  for (let set: u32 = 0; set < counter.setCount; set++) {
    counter.consensusNodes[set] =
      set < counter.textCount || counter.votes[set] >= minVoteCount ? consensusNodeCount++ : -1;
  }
  counter.parentSets = allocateZeroedArray<u32>(consensusNodeCount);
  return consensusNodeCount;
}

/**
 * Updates the parent of each selected split from one tree. Call it for every tree: a split and its parent both have a
 * majority, so some tree contains both.
 */
export function linkConsensusSplits(counter: SplitCounter, tree: u32): void {
  const mark = getArenaMark();
  const nodeSets = counter.nodeSets.offsetBy(tree * counter.nodeCount);
  const nodeParents = counter.nodeParents.offsetBy(tree * counter.nodeCount);
  const selectedAncestors = allocateArray<u32>(counter.nodeCount);
  const root = counter.nodeCount - 1;
  selectedAncestors[root] = nodeSets[root];
  for (let node = root - 1; node > 0; node--) {
    const parentSet = selectedAncestors[nodeParents[node]];
    const consensusNode = counter.consensusNodes[nodeSets[node]];
    selectedAncestors[node] = consensusNode < 0 ? parentSet : nodeSets[node];
    if (consensusNode < 0) continue;
    const currentParentSet = counter.parentSets[consensusNode];
    if (currentParentSet == 0 || counter.sizes[parentSet] < counter.sizes[currentParentSet])
      counter.parentSets[consensusNode] = parentSet;
  }
  resetArena(mark);
}

/** Writes, for each node of the consensus tree rooted at text 0, its parent, its vote count and its number of texts. */
export function writeConsensusTree(counter: SplitCounter, parents: Ptr<u32>, votes: Ptr<u32>, sizes: Ptr<u32>): void {
  for (let set: u32 = 0; set < counter.setCount; set++) {
    const node = counter.consensusNodes[set];
    if (node < 0) continue;
    parents[node] = counter.consensusNodes[counter.parentSets[node]];
    votes[node] = counter.votes[set];
    sizes[node] = counter.sizes[set];
  }
}
