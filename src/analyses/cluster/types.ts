import type { Merge } from "../../clustering/linkage.ts";
import type { ClusteringName } from "../../clustering/scores.ts";
import type { TextInfo } from "../../corpus/types.ts";

/** The distances that the figures `heat-map` and `pairs` show. */
export interface DistanceSample {
  /** Ascending indices into `texts`: all of them up to 1,000 texts, and otherwise 1,000 evenly spaced in `order`. */
  sampleIndices: number[];
  /** The upper triangle of their matrix: sampled texts i < j are at the distance `sampleDistances[i][j - i - 1]`. */
  sampleDistances: Float64Array[];
}

export interface ClusterResult extends DistanceSample {
  /** Clusters are numbered from 1, in order of their first texts. */
  texts: (TextInfo & { cluster: number; silhouette: number })[];
  measure: string;
  transform: string;
  norm: string;
  /** The number of features that were used. Null for precomputed distances. */
  mfw: number | null;
  method: ClusteringName;
  k: number;
  chosenBy: "option" | "authors" | "silhouette";
  /** The mean silhouette width. */
  silhouette: number;
  /** Each number of clusters that was tried, ascending. */
  candidates: { k: number; silhouette: number }[];
  /** The adjusted Rand index on the texts that have an author, if there are several authors and one has two texts. */
  ari: number | null;
  /** The dendrogram, by ascending height. Null for PAM. */
  merges: Merge[] | null;
  /** The texts in the dendrogram's leaf order or, for PAM, by cluster and descending silhouette width. */
  order: number[];
  /** For PAM, the index of each cluster's medoid, and the mean distance from a text to its medoid. */
  medoids: number[] | null;
  objective: number | null;
  /** Returns the distance between two indices into `texts`. Copies lack it, and no view or figure uses it. */
  distance?: (a: number, b: number) => number;
}
