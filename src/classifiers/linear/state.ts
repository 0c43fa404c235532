/** A linear model of relative frequencies: an author's score is `intercept` + `weights` · (frequencies − `center`). */
export interface LinearState {
  /** The mean of the training rows. */
  center: Float64Array;
  /** A row per author. */
  weights: Float64Array;
  intercepts: Float64Array;
}
