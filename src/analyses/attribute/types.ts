import type { ClassificationReport, HeldOutAccuracy } from "../../classifiers/metrics.ts";
import type { TextInfo } from "../../corpus/types.ts";
import type { Dispersion } from "../shared/dispersion/dispersion.ts";
import type { Decision } from "../shared/verification/core/types.ts";
import type { AttributeGrid } from "./grid-types.ts";

export type * from "./grid-types.ts";

export interface Candidate {
  author: string;
  /** Higher is more likely: ridge's predicted value, a negated distance, or kNN's fraction of the votes. */
  score: number;
  /**
   * The probability that this author wrote the text, given that a known author did. Null without calibration, and for a
   * text with leakage or unlike all known texts.
   */
  probability: number | null;
}

/** A feature that favors the predicted author over the runner-up. */
export interface FeatureContribution {
  feature: string;
  /** The feature's block, in the syntax of the option `features`. */
  block: string;
  /** Whether the text has more or less of the feature than expected from the runner-up. */
  use: "more" | "less";
  /** Its contribution to the difference between the two authors. For ridge, that difference is `margin`. */
  weight: number;
}

/** The dispersion of a deciding feature over the known works of one author. */
export interface FeatureDispersion extends Pick<FeatureContribution, "feature" | "block"> {
  /** The predicted author for a feature that the text has more of, and otherwise the runner-up. */
  author: string;
  dispersion: Dispersion;
}

export interface Attribution extends TextInfo {
  predicted: string;
  probability: number | null;
  /** The predicted author's score minus the runner-up's. */
  margin: number;
  /** Best first. */
  candidates: Candidate[];
  /** The largest contributions, largest first. */
  deciding: FeatureContribution[];
  /** The probability that no known author wrote the text. Null if `probability` is, and for two known authors. */
  noneProbability: number | null;
  /** With `secondOpinion`: the author of the nearest known text by Cosine Delta. */
  cosineDelta?: string;
  /** With `verify`: whether verification confirms the predicted author. */
  verdict?: Decision;
}

export interface AttributeResult {
  classifier: string;
  features: string;
  /** The known authors: the classifier's classes. */
  authors: string[];
  texts: Attribution[];
  /** Null if no author has two works. */
  heldOut: HeldOutAccuracy | null;
  /** For the texts that are labeled with a known author. Null if there are none, or more than 5,000 authors. */
  scorecard: ClassificationReport | null;
  /** Warnings, as sentences. */
  caveats: string[];
  /** For each deciding feature that has one. Empty for a model, which does not contain the counts of the known texts. */
  dispersions: FeatureDispersion[];
  /** Present if any option has several values. */
  grid?: AttributeGrid;
  /** The prior probability that `noneProbability` assumes. */
  nonePrior: number;
}
