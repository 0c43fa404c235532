import type { TextInfo } from "../../../../corpus/types.ts";

export type Decision = "same" | "different" | "undecided";

export type IgnoredProperty = "punctuation" | "case";

/** One feature's part in a likelihood ratio. */
export interface FeatureEvidence {
  /** `chars:N`, `words:N` or `masked:N`. */
  block: string;
  feature: string;
  /** Its term of the covariance of the text and the candidate. It is positive if both depart from the reference alike. */
  weight: number;
  /** Whether the text has more or less of it than the reference predicts. */
  usage: "more" | "less";
}

/** Whether one candidate wrote one text. */
export interface Verification {
  text: string;
  /** With `pairs`, the name of the problem. */
  candidate: string;
  /** The probability of the same author at even prior odds or, by `impostors`, the fraction of the rounds won. */
  score: number;
  verdict: Decision;
  /** The `words` of the calibration whose thresholds gave the verdict. */
  calibration: number;
  /** Positive if the text is more probable by the candidate than by another author. Null by `impostors`. */
  log10LikelihoodRatio: number | null;
  /** The normalized partial correlation, before it is calibrated and bounded. Null if there is none. */
  correlation: number | null;
  /** The features that weigh most, for the best candidate of each of the first texts. */
  features?: FeatureEvidence[];
  /** With a truth file: whether the authors are the same. */
  truth?: boolean;
}

export interface Thresholds {
  /** The minimum score for `same`. Null if no threshold keeps the error rate within `risk`. */
  same: number | null;
  /** The maximum score for `different`. Null if no threshold keeps the error rate within `risk`. */
  different: number | null;
}

/** How scores became likelihood ratios. */
export interface RatioCalibration {
  /** Whether `slope` and `intercept` were fitted on the known texts. Otherwise they are the defaults. */
  isFitted: boolean;
  /** ln LR = `slope` × the normalized correlation + `intercept` */
  slope: number;
  intercept: number;
  /** The log-likelihood-ratio cost in bits, which is 1 for ratios that say nothing. */
  cllr: number | null;
  /** The log10 ratio of each passage for its true author, and a sample of those for other authors. */
  sameAuthor: number[];
  differentAuthor: number[];
  /** What was removed from all texts, because either the unknown texts or the known ones lack it. */
  ignored: IgnoredProperty[];
}

/** The thresholds and the performance of the method on passages of one length from the known works. */
export interface Calibration extends Thresholds {
  /** The length of the passages. */
  words: number;
  passages: number;
  /** Accuracy with partial credit for undecided cases (Peñas and Rodrigo 2011), over `present` and `withheld`. */
  cAt1: number | null;
  /**
   * The probability that a same-author pair scores above a different-author pair or, by `impostors`, that a score of
   * `present` exceeds one of `withheld`. It and `cAt1` are null if either is empty.
   */
  auc: number | null;
  /** The true author's score for each passage whose author has another known work. */
  present: number[];
  /** The best score of any candidate for each passage, with its true author withheld. */
  withheld: number[];
  /** Null by `impostors`. */
  ratios: RatioCalibration | null;
}

/** The performance on the problems that have a truth. All but `cAt1` are null unless both answers occur. */
export interface PairMetrics {
  problems: number;
  auc: number | null;
  /** As PAN computes it: a score above 0.5 means the same author, and exactly 0.5 is no answer. */
  cAt1: number;
  cllr: number | null;
  eer: number | null;
}

export interface VerifyResult {
  /** Null unless the method is `impostors`. */
  rounds: number | null;
  /** The unit of the lengths, in the singular: "token", "word" or "n-gram". */
  unit: string;
  /** By text, and within a text by descending score. */
  verifications: Verification[];
  /** One for each passage length that the unknown texts need, shortest first. */
  calibrations: Calibration[];
  method: "ridge" | "impostors";
  /** The number of authors that a candidate is compared with, and the largest |log10 LR| that they support. */
  referenceAuthors: number;
  maxLog10LikelihoodRatio: number | null;
  /** With `pairs` and a truth file. */
  metrics?: PairMetrics;
  /** The unknown texts. Absent with `pairs`. */
  texts?: TextInfo[];
}

/** What a method gives for one query. */
export type Assessment = Omit<Verification, "text" | "candidate">;
