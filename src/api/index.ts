// The exports of `burrows`.
import { analyses } from "../analyses/registry.ts";
import { createAnalysisFunction } from "./call.ts";

export type { Model } from "../classifiers/model.ts";
export { encodeModel, loadModel } from "../classifiers/serialization/model-file.ts";
export type { Accuracy, AuthorScore, ClassificationReport, HeldOutAccuracy } from "../classifiers/metrics.ts";
export type { Merge } from "../clustering/linkage.ts";
export { Engine, type EngineSettings } from "../engine/engine.ts";
export type { Progress } from "../engine/job.ts";
export type { FrequencyTable, Tabulable } from "../features/types.ts";
export type { FigureOptions } from "../figures/options.ts";
export type { Provenance } from "../formats/provenance.ts";
export type {
  CustomMeasure,
  CustomMetric,
  CustomScaling,
  CustomTransform,
  Definitions,
} from "../measures/definitions.ts";
export { BurrowsError, type ErrorCode, InputError, LimitError, UsageError } from "../utils/errors.ts";
export type { CallOptions } from "./call.ts";
export { listFigures, toHtml, toPdf, toPng, toSvg } from "./figures.ts";
export { encodeIndex, loadIndex, tabulate } from "./tables.ts";

/** Ranks the known authors for each unknown text. A model, or its path, may replace the known texts. */
export const attribute = createAnalysisFunction(analyses.attribute);
export type * from "../analyses/attribute/types.ts";

/** Groups the texts by style, hierarchically or around medoids. Without authors, the silhouette chooses the number of groups. */
export const cluster = createAnalysisFunction(analyses.cluster);
export type * from "../analyses/cluster/types.ts";

/** Finds the word pairs or triples that occur together more often than chance, with their counts per author. */
export const collocations = createAnalysisFunction(analyses.collocations);
export type { CollocationsResult } from "../analyses/collocations/types.ts";

/** Lists each occurrence of a word, phrase or character n-gram in its context, with the tokens that `count` uses. */
export const concordance = createAnalysisFunction(analyses.concordance);
export type * from "../analyses/concordance/types.ts";

/** Builds the consensus tree and the nearest-neighbor network over a grid of MFW and culling settings. */
export const consensus = createAnalysisFunction(analyses.consensus);
export type * from "../analyses/consensus/types.ts";

/** Counts the most frequent features in each text. The result can be passed to any analysis as its corpus. */
export const count = createAnalysisFunction(analyses.count);
export type { CountResult } from "../analyses/count/types.ts";

/** Scores clustering and classification on random samples of decreasing length. */
export const curve = createAnalysisFunction(analyses.curve);
export type * from "../analyses/curve/types.ts";
export type { SummaryStats } from "../analyses/shared/summary-stats.ts";

/** Computes the distance between every two texts. */
export const distances = createAnalysisFunction(analyses.distances);
export type * from "../analyses/distances/types.ts";

/** Scores classifiers on held-out works, by cross-validation or on a test corpus. */
export const evaluate = createAnalysisFunction(analyses.evaluate);
export type * from "../analyses/evaluate/types.ts";

/** Lists the features that contribute most to a distance, mark an author or separate authors, and the vector norms. */
export const explain = createAnalysisFunction(analyses.explain);
export type {
  AuthorProfile,
  DiscriminativeFeature,
  ExplainResult,
  KeyWord,
  PairExplanation,
  ValueDistribution,
  VectorLength,
  WordContribution,
} from "../analyses/explain/types.ts";

/** Reports each text's format, encoding, label and length, with warnings about duplicates, short texts and labels. */
export const inspect = createAnalysisFunction(analyses.inspect);
export type { CorpusWarning, InspectedText, InspectResult } from "../analyses/inspect/types.ts";

/** Classifies rows of features by weighted overlap, as TiMBL's IB1 does. Without test rows it runs leave-one-out. */
export const knn = createAnalysisFunction(analyses.knn);
export type * from "../analyses/knn/types.ts";
export type { FeatureWeights } from "../classifiers/knn/fit.ts";

/** Lists the named distance measures, each with its formula and source. */
export const measures = createAnalysisFunction(analyses.measures);
export type * from "../analyses/measures/types.ts";

/** Finds the `k` nearest texts of each text. It builds no distance matrix, so memory is linear in the number of texts. */
export const neighbours = createAnalysisFunction(analyses.neighbours);
export type * from "../analyses/neighbours/types.ts";

/** Replaces a fraction of the z-scores by random outliers, and scores each method against that fraction. */
export const noise = createAnalysisFunction(analyses.noise);
export type * from "../analyses/noise/types.ts";

/** Projects the texts onto a few axes: principal components with their loadings, or classical MDS. */
export const project = createAnalysisFunction(analyses.project);
export type { ProjectionAxis, ProjectResult } from "../analyses/project/types.ts";

/** Runs the Delta experiments of Evert et al. (2016), and tests their two hypotheses on this corpus. */
export const reproduceEvert = createAnalysisFunction(analyses["reproduce-evert"]);
export type * from "../analyses/reproduce-evert/types.ts";

/** Runs the experiments of Schmidt (2008). Without a test corpus, texts are selected and split as in that study. */
export const reproduceSchmidt = createAnalysisFunction(analyses["reproduce-schmidt"]);
export type { SchmidtResult } from "../analyses/reproduce-schmidt/types.ts";

/** Attributes each window of a text, and finds the points at which the author changes. */
export const rolling = createAnalysisFunction(analyses.rolling);
export type * from "../analyses/rolling/types.ts";

/** Scores how well each method recovers the authors, at each number of most frequent words. */
export const sweep = createAnalysisFunction(analyses.sweep);
export type * from "../analyses/sweep/types.ts";

export { loadWordList } from "../features/bundled-lists.ts";

/** Fits a classifier to known texts, as a model for `attribute` or `encodeModel`. */
export const train = createAnalysisFunction(analyses.train);

/** Gives a likelihood ratio and a verdict for each known author and unknown text. With `pairs`, both are undefined. */
export const verify = createAnalysisFunction(analyses.verify);
export type * from "../analyses/verify/types.ts";

/** Finds the words that one label prefers and avoids compared with another, or with the rest, by Craig's and Eder's Zeta. */
export const zeta = createAnalysisFunction(analyses.zeta);
export type * from "../analyses/zeta/types.ts";
export type { Dispersion } from "../analyses/shared/dispersion/dispersion.ts";
