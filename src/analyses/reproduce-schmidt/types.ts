import type { ClassificationReport } from "../../classifiers/metrics.ts";
import type { TextInfo } from "../../corpus/types.ts";

/** A row of the paper's table 1. */
interface AuthorSummary {
  author: string;
  trainingTexts: number;
  testTexts: number;
  words: number;
  meanLength: number;
  vocabulary: number;
}

export interface RankedBigram {
  bigram: string;
  count: number;
  t: number;
}

/** A classifier's predictions for the test texts. The paper's error per author is 1 − recall in `perAuthor`. */
export interface ClassifierRun extends ClassificationReport {
  /** Such as "Words + filtered collocations". */
  title: string;
  /** The predicted author of each test text. */
  predictions: string[];
}

export interface Experiment extends ClassifierRun {
  /** Such as `words+filtered`. */
  features: string;
  /** TiMBL's numeric metric, or its default, which compares numbers as strings. The paper is ambiguous between them. */
  metric: "N" | "O";
  /** The paper's section, and its correct attributions out of 60. It gives no figure for the last experiment. */
  paper: { section: string; correct: number | null };
}

export interface SchmidtResult {
  trainingTexts: TextInfo[];
  testTexts: TextInfo[];
  /** Table 1. */
  corpus: AuthorSummary[];
  /** Figure 1: the bigrams with the highest t-score. */
  bigrams: RankedBigram[];
  /** Figure 2: the same among words of five characters or more. */
  filteredBigrams: RankedBigram[];
  /** Table 4: how many of the filtered collocations occur in each author's texts. */
  collocationsPerAuthor: { author: string; training: number; test: number }[];
  /**
   * The paper's seven experiments in its order, each under both metrics. Its tables 2 and 3 are `words` and `filtered`.
   */
  experiments: Experiment[];
  /** The default classifier of `attribute`, which is fitted on the training texts alone. */
  ours: ClassifierRun;
  conclusions: string[];
}
