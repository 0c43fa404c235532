/**
 * The columns from `startColumn` up to `endColumn`, within which each text's vector is scaled to the Euclidean `norm`.
 */
export interface RidgeBlock {
  startColumn: number;
  endColumn: number;
  norm: number;
}

/**
 * A linear model on the vectors that assembly/classifiers/ridge/blocks.ts describes. The arrays are in shared memory.
 */
export interface RidgeState {
  blocks: RidgeBlock[];
  /** `scales` and `center` are indexed by column. */
  scales: Float64Array;
  center: Float64Array;
  /** A row of authors per column. */
  weights: Float64Array;
  /** A row of authors per block: the weights times the block's center. */
  centerScores: Float64Array;
  intercepts: Float64Array;
}
