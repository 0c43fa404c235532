import type { TextInfo } from "../../corpus/types.ts";

export interface ProjectionAxis {
  /** PC1, PC2, … or MDS1, MDS2, … */
  name: string;
  /** The sample variance of the coordinates along it. */
  variance: number;
  /** Its fraction of the total variance. */
  share: number;
}

export interface ProjectResult {
  method: "pca" | "mds";
  /** What was projected: for PCA the correlation or covariance matrix, and for MDS the measure's name. */
  basis: string;
  /** The number of features that were used. */
  mfw: number;
  texts: TextInfo[];
  axes: ProjectionAxis[];
  /** With the option `scree`: the fraction of the total variance along each of the first axes. */
  scree?: number[];
  /** A row per text and a column per axis. */
  coordinates: number[][];
  /** For PCA: each feature's entry in the unit vector of each axis, in rank order. */
  loadings?: { feature: string; values: number[] }[];
}

/** `screeLength` is the number of axes whose variances are computed for a scree plot, or 0. */
export interface ProjectionSize {
  axisCount: number;
  screeLength: number;
}

/** The output of PCA or MDS, before its axes and features are named. */
export interface Projection {
  variances: number[];
  screeVariances: number[];
  totalVariance: number;
  /** A row per text. */
  coordinates: number[][];
  /** A row per feature. */
  loadings?: number[][];
}
