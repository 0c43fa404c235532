import { methodOptions } from "../measures/options.ts";
import type { Settings } from "../options/options.ts";
import { knnClassifier, type KnnState, votingOptions } from "./knn/classifier.ts";
import type { LinearState } from "./linear/state.ts";
import { centroidClassifier } from "./nearest/centroid.ts";
import type { NearestState } from "./nearest/distances.task.ts";
import { nearestNeighborClassifier } from "./nearest/nearest-neighbor.ts";
import { nscClassifier, nscOptions } from "./nsc/classifier.ts";
import { ridgeClassifier, ridgeOptions } from "./ridge/classifier.ts";
import type { RidgeState } from "./ridge/state.ts";
import type { Classifier } from "./shared/types.ts";
import { svmClassifier, svmOptions } from "./svm/classifier.ts";

/** The fitted state of each classifier, by its value of the option `classifier`. */
export interface ClassifierStates {
  ridge: RidgeState;
  delta: NearestState;
  centroid: NearestState;
  knn: KnnState;
  svm: LinearState;
  nsc: LinearState;
}

export type ClassifierName = keyof ClassifierStates;

/** The union of the classifiers' options. */
export const hyperparameterOptions = {
  ...ridgeOptions,
  ...methodOptions,
  ...votingOptions,
  ...svmOptions,
  ...nscOptions,
};

export const CLASSIFIERS: {
  [Name in ClassifierName]: Classifier<ClassifierStates[Name], Settings<typeof hyperparameterOptions>>;
} = {
  ridge: ridgeClassifier,
  delta: nearestNeighborClassifier,
  centroid: centroidClassifier,
  knn: knnClassifier,
  svm: svmClassifier,
  nsc: nscClassifier,
};

export const CLASSIFIER_NAMES = Object.keys(CLASSIFIERS) as ClassifierName[];
