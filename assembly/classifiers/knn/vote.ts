// Predicts a class from the neighbors, by the rules of TiMBL's IB1.
import { createStruct } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { EPSILON, KnnMetric, NONE } from "./examples";
import { KnnSearch } from "./search";

/** How a neighbor's vote falls with its distance: TiMBL's Z, ID, IL and ED. */
export enum VoteDecay {
  None,
  InverseDistance,
  InverseLinear,
  Exponential,
}

@unmanaged
export class VoteCounter {
  search: KnnSearch;
  k: u32;
  decay: VoteDecay;
  alpha: f64;
  beta: f64;
  /** If set, training rows that match the query exactly are the only voters, for any k. */
  prefersExactMatches: bool;
  /** By class. */
  votes: Ptr<f64>;

  /** Returns the vote of a row in `group`, when `requestedGroupCount` distance groups vote. */
  computeVoteWeight(group: u32, requestedGroupCount: u32): f64 {
    const search = this.search;
    const distance = search.getGroupDistance(group);
    if (this.decay == VoteDecay.InverseDistance) return 1 / (max(distance, 0) + EPSILON);
    if (this.decay == VoteDecay.Exponential) {
      const voteWeight = Math.exp(-this.alpha * Math.pow(max(distance, 0), this.beta));
      return voteWeight > 0 ? voteWeight : EPSILON;
    }
    if (this.decay == VoteDecay.None || group == 0 || search.groupCount < requestedGroupCount) return 1;
    const maxDistance = search.getGroupDistance(requestedGroupCount - 1);
    return (maxDistance - distance) / (maxDistance - search.getGroupDistance(0));
  }

  countGroupVotes(requestedGroupCount: u32): void {
    const search = this.search;
    const examples = search.query.examples;
    this.votes.clear(examples.classCount);
    for (let group: u32 = 0; group < min(requestedGroupCount, search.groupCount); group++) {
      const voteWeight = this.computeVoteWeight(group, requestedGroupCount);
      for (let index = search.groupStarts[group]; index < search.groupStarts[group + 1]; index++) {
        this.votes[examples.classes[search.neighbors[index]]] += voteWeight;
      }
    }
  }

  /** Gives one vote to each training row that matches the query exactly, and returns whether there is any. */
  countExactMatches(): bool {
    const search = this.search;
    const examples = search.query.examples;
    if (search.query.metric >= KnnMetric.Cosine || (this.k > 1 && !this.prefersExactMatches)) return false;
    this.votes.clear(examples.classCount);
    let hasMatch = false;
    for (let index: u32 = 0; index < search.groupStarts[1]; index++) {
      const row = search.neighbors[index];
      if (search.distances[row] > 0 || !search.query.isExactMatch(row)) continue;
      this.votes[examples.classes[row]] += 1;
      hasMatch = true;
    }
    return hasMatch;
  }

  /**
   * Returns the class with the most votes. On a tie, returns NONE if `rejectsTies`, and otherwise the tied class that
   * is most frequent in training, then the first.
   */
  findTopClass(rejectsTies: bool): u32 {
    const search = this.search;
    const examples = search.query.examples;
    const leftOutClass = search.query.row < examples.trainingRowCount ? examples.classes[search.query.row] : NONE;
    let maxVotes = 0.0;
    for (let label: u32 = 0; label < examples.classCount; label++) maxVotes = max(maxVotes, this.votes[label]);
    // Exponential votes of distant rows can all be below EPSILON without being equal, so use a relative tolerance.
    const tolerance = maxVotes < EPSILON ? maxVotes * EPSILON : EPSILON;
    let topClass = NONE;
    let topClassSize: u32 = 0;
    for (let label: u32 = 0; label < examples.classCount; label++) {
      if (this.votes[label] == 0 || (this.votes[label] < maxVotes && maxVotes - this.votes[label] >= tolerance))
        continue;
      if (rejectsTies && topClass != NONE) return NONE;
      const classSize = examples.classSizes[label] - <u32>(label == leftOutClass);
      if (classSize <= topClassSize) continue;
      topClass = label;
      topClassSize = classSize;
    }
    return topClass;
  }
}

/**
 * Returns a classifier in which the `k` nearest distance groups vote. `alpha` and `beta` are the parameters of
 * exponential decay, exp(−alpha · d^beta). `votes` receives each prediction's votes by class.
 */
export function createVoteCounter(
  search: KnnSearch,
  k: u32,
  decay: VoteDecay,
  alpha: f64,
  beta: f64,
  prefersExactMatches: bool,
  votes: Ptr<f64>,
): VoteCounter {
  if (!ASC_NO_ASSERT) assert(k >= 1, "k must be at least 1");
  const counter = createStruct<VoteCounter>();
  counter.search = search;
  counter.k = k;
  counter.decay = decay;
  counter.alpha = alpha;
  counter.beta = beta;
  counter.prefersExactMatches = prefersExactMatches;
  counter.votes = votes;
  return counter;
}

/**
 * Returns the class of `row`, which must be in the prepared batch and have a neighbor. Writes the counter's `votes`.
 */
export function predictKnnClass(counter: VoteCounter, row: u32): u32 {
  if (!ASC_NO_ASSERT) assert(row >= counter.search.batchStart, "row must be in the prepared batch");
  const search = counter.search;
  search.setQueryRow(row);
  search.findNeighbors(counter.k);
  const hasMatches = counter.countExactMatches();
  if (!hasMatches) counter.countGroupVotes(counter.k);
  if (counter.findTopClass(true) != NONE || (hasMatches && counter.prefersExactMatches))
    return counter.findTopClass(false);

  // One more distance group may break the tie. If it does not, the original votes decide.
  search.findNeighbors(counter.k + 1);
  counter.countGroupVotes(counter.k + 1);
  const topClass = counter.findTopClass(true);
  if (topClass != NONE) return topClass;
  if (!counter.countExactMatches()) counter.countGroupVotes(counter.k);
  return counter.findTopClass(false);
}

/** Returns the distance from the row predicted last to its nearest neighbor. */
export function getKnnNearestDistance(search: KnnSearch): f64 {
  return search.getGroupDistance(0);
}
