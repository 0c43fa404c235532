// The consensus network of Eder (2017): every setting links each text to its nearest neighbors, and the weights add up.
import type { ConsensusEdge } from "./types.ts";

/** A link's weight from its reverse rank, which runs from k for the nearest of k neighbors down to 1. */
const WEIGHT_FUNCTIONS = {
  linear: (reverseRank: number): number => reverseRank,
  quadratic: (reverseRank: number): number => reverseRank ** 2,
  log: Math.log1p,
};

/** `neighbors` has `k` indices per text and setting. Each pair gets one edge, with the weights of both directions. */
export function buildNetworkEdges(
  neighbors: Int32Array,
  textCount: number,
  k: number,
  weighting: keyof typeof WEIGHT_FUNCTIONS,
): ConsensusEdge[] {
  const weightsByRank = Array.from({ length: k }, (_, rank) => WEIGHT_FUNCTIONS[weighting](k - rank));
  const weightsByPair = new Map<number, number>();
  neighbors.forEach((neighbor, index) => {
    if (neighbor < 0) return;
    const text = Math.floor(index / k) % textCount;
    const pairKey = Math.min(text, neighbor) * textCount + Math.max(text, neighbor);
    weightsByPair.set(pairKey, (weightsByPair.get(pairKey) ?? 0) + weightsByRank[index % k]);
  });
  return Array.from(Float64Array.from(weightsByPair.keys()).toSorted(), (pairKey) => ({
    source: Math.floor(pairKey / textCount),
    target: pairKey % textCount,
    weight: weightsByPair.get(pairKey)!,
  }));
}
