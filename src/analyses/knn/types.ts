import type { FeatureWeights } from "../../classifiers/knn/fit.ts";
import type { ClassificationReport } from "../../classifiers/metrics.ts";

/** Rows of features. A string is always a symbol, even if it looks like a number. Test rows need no labels. */
export interface KnnRows {
  rows: readonly ArrayLike<number | string>[];
  labels?: readonly (string | null)[];
}

/** The content of a file in C4.5, ARFF or column format, and its name for messages. */
export interface KnnFile {
  content: string | Uint8Array;
  name?: string;
}

export type KnnInput = KnnRows | KnnFile;

export interface KnnPrediction {
  /** The row's true label, if it has one. */
  label: string | null;
  predicted: string;
  /** The distance to the nearest training row. */
  distance: number;
  votes: { label: string; votes: number }[];
  /** For a row from a file: the original text of its features, each followed by the separator. */
  spelled?: string;
}

export interface KnnResult {
  /** In order of first appearance in the training set. */
  classes: string[];
  classEntropy: number;
  trainingRows: number;
  leaveOneOut: boolean;
  /** For files: a comma, a space or a tab. */
  separator?: string;
  /** `correct` and `total` count the rows that have a label. */
  correct: number;
  total: number;
  /** Absent if no row has a label, or if there are more than 1,000 classes. */
  score?: ClassificationReport;
  weights: FeatureWeights[];
  predictions: KnnPrediction[];
}
