import type { Accuracy, ClassificationReport } from "../../classifiers/metrics.ts";
import type { AxisValues } from "../shared/grid/types.ts";
import type { Comparison } from "../shared/leaderboard/leaderboard.ts";

export type { AxisValues };

/** In a grid, it also has `settings`, its `rank` by accuracy, and its paired `difference` from the leader. */
export interface Evaluation extends ClassificationReport, Partial<Comparison> {
  classifier: string;
  features: string;
  predictions: { name: string; author: string; predicted: string }[];
  settings?: AxisValues;
}

/** The accuracy of choosing the best setting, on works that had no part in the choice. */
export interface NestedEstimate extends Accuracy {
  /** For each outer fold, the index in `evaluations` of the setting that was chosen without it. */
  choices: number[];
}

export interface EvaluateResult {
  /** "leave-one-work-out", "leave-one-author-out", "10-fold" or "fixed split". */
  scheme: string;
  /** The majority-class baseline: the accuracy of always predicting the most frequent author of the tested texts. */
  chance: number;
  /** One for each setting, ordered by classifier, features, segment, skip, culling, hyperparameters and MFW size. */
  evaluations: Evaluation[];
  /** Only in a grid. Null if `nestedFolds` is 0, or if there are too few works. */
  nested?: NestedEstimate | null;
}
