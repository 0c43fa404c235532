import type { Job } from "../../engine/job.ts";
import type { TableSettings } from "../../features/options.ts";
import type { BlockSpec, Selection, Vocabulary } from "../../features/types.ts";
import type { OptionSet } from "../../options/options.ts";

export interface LabeledRows {
  selection: Selection;
  authorCount: number;
  /** By row. Author ids start at 0, and each author has at least one row. */
  authorIds: Uint32Array;
  workIds: Uint32Array;
}

export interface TrainingSet extends LabeledRows {
  /** The names of the selection's columns. */
  vocabulary: Vocabulary;
}

/** The approximate size of a training set, for estimates of memory and time. */
export interface TrainingSize {
  rowCount: number;
  columnCount: number;
  cellCount: number;
  blockCount: number;
  workCount: number;
  authorCount: number;
}

export interface TestSet {
  selection: Selection;
  /** Text t has the rows from `rowStarts[t]` up to `rowStarts[t + 1]`: one row, or one per chunk. */
  rowStarts: Uint32Array;
}

/** One column's contribution to the margin between the best and the second-best author. */
export interface Contribution {
  column: number;
  weight: number;
  /** Whether the text's value is above the baseline that the classifier compares it with. */
  isAboveBaseline: boolean;
}

/** A classifier's output for one text. */
export interface Prediction {
  /** By author id. Higher is more likely. */
  scores: Float64Array;
  /** The author ids, best first. */
  ranking: Uint32Array;
  topContributions: Contribution[];
}

/** The scores of a training row from a fit without that row. */
export interface HeldOutRow {
  row: number;
  scores: Float64Array;
}

/** By author id: the score of an average text, and that of a text which matches the author perfectly. */
export interface ScoreScale {
  baselines: Float64Array;
  targets: Float64Array;
}

export interface HeldOutScores {
  withoutWork: HeldOutRow[];
  /** Converted to `scoreScale`, with −∞ for the row's own author. Empty if there are only two authors. */
  withoutAuthor: HeldOutRow[];
  scoreScale: ScoreScale;
}

/** `State` holds the fitted parameters, as plain data. `Settings` are the values of `options`. */
export interface Classifier<State, Settings> {
  /** Its hyperparameters. */
  options: OptionSet;
  /** What it counts in texts unless `features` is set. Defaults to words. */
  defaultTokenization?: Pick<TableSettings, "features" | "keepCase" | "keep">;
  /** The size of each block unless `mfw` is set. */
  defaultMfw: number;
  /** If set, long texts are split into chunks of about this many words. */
  chunkLength?: number;
  /** Returns the approximate peak memory of `fit`. */
  estimateBytes(size: TrainingSize, threadCount: number): number;
  /** With `needsHeldOutRows`, also returns held-out scores if the classifier has a closed form for them. */
  fit(
    job: Job,
    trainingSet: TrainingSet,
    settings: Settings,
    needsHeldOutRows: boolean,
  ): Promise<{ state: State; heldOut?: HeldOutScores | undefined }>;
  /** Returns a prediction per text, each with at most `contributionCount` contributions. */
  predict(job: Job, state: State, testSet: TestSet, contributionCount: number): Promise<Prediction[]>;
  /** A faster equivalent of `fit` and then `predict` without contributions. Both sets must be rows of one selection. */
  fitPredict?(job: Job, trainingSet: TrainingSet, testSet: TestSet, settings: Settings): Promise<Prediction[]>;
  /**
   * Returns the predicted author id of each test text at each width of the selection, from sums that are extended from
   * one width to the next. Without it, or if it returns undefined, each width is fitted separately.
   */
  sweep?(
    job: Job,
    trainingRows: LabeledRows & { blockSpecs: BlockSpec[] },
    testSet: TestSet,
    settings: Settings,
  ): Promise<Uint32Array[] | undefined>;
  /** Validates a state that was read from a file. */
  isValidState(state: State, columnCount: number, authorCount: number): boolean;
}
