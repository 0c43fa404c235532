import type { TextInfo } from "../../corpus/types.ts";
import type { MethodChoice } from "../../measures/axes.ts";

/** A node of the consensus tree. The tree is unrooted and not binary. It is listed from its most central internal node. */
export interface ConsensusNode {
  /** The parent's index in `tree`, which is always lower than this node's. Null for the root. */
  parent: number | null;
  /** For a leaf, its index in `texts`. */
  text: number | null;
  /** The fraction of the grid's trees that split the texts below this node from the rest. Null for leaves and the root. */
  support: number | null;
}

/** A pair of indices into `texts`, with `source` < `target`. */
export interface ConsensusEdge {
  source: number;
  target: number;
  weight: number;
}

export interface ConsensusResult {
  texts: TextInfo[];
  /** The settings that each gave one tree. `mfw` is the number of features that were available. Any other option is present if it has several values. */
  grid: ({ culling: number; mfw: number; skip?: number; features?: string } & Partial<MethodChoice>)[];
  strength: number;
  /** In depth-first order, with the root first. */
  tree: ConsensusNode[];
  edges: ConsensusEdge[];
  /** Determines the layouts of the figures, and nothing else. */
  seed: number;
}
