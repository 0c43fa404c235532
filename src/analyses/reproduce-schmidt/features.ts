// The paper's four kinds of feature, each selected on the training and test texts together.
import { computeDenseFrequencies } from "../../classifiers/shared/rows.ts";
import type { Job } from "../../engine/job.ts";
import { getFeatureNames, selectColumns } from "../../features/select.ts";
import type { FrequencyTable, SelectedBlock, Selection } from "../../features/types.ts";
import type { RankedBigram } from "./types.ts";

/** Each kind's block, in the syntax of the option `features`. */
export const FEATURE_BLOCKS = {
  words: "words",
  filtered: "collocations",
  unfiltered: "collocations:1",
  bigrams: "words:2",
};

export type FeatureKind = keyof typeof FEATURE_BLOCKS;

interface RankedCollocations {
  /** By descending t-score. */
  bigrams: RankedBigram[];
  /** Returns how many of them occur in at least one of `rows`. */
  countPresent(rows: number[]): number;
}

/** The top `mfw` features of each block of a table that has all FEATURE_BLOCKS. */
export class PaperFeatures {
  readonly #table: FrequencyTable;
  readonly #mfw: number;
  readonly #job: Job;

  constructor(table: FrequencyTable, mfw: number, job: Job) {
    this.#table = table;
    this.#mfw = mfw;
    this.#job = job;
  }

  #selectFeatures(kinds: readonly FeatureKind[], job = this.#job.withoutNotices()): [FrequencyTable, Selection] {
    const blocks = kinds.map((kind) => this.#table.blocks[Object.keys(FEATURE_BLOCKS).indexOf(kind)]);
    const table: FrequencyTable = { ...this.#table, blocks };
    return [table, selectColumns(table, {}, [this.#mfw], job)];
  }

  /** Returns a row-major matrix of relative frequencies, multiplied by the t-score for collocations. */
  buildMatrix(kinds: readonly FeatureKind[]): { columnCount: number; values: Float64Array } {
    // A block with fewer than `mfw` features gets one notice, not one for each combination.
    const [, selection] = this.#selectFeatures(kinds, kinds.length === 1 ? this.#job : undefined);
    return { columnCount: selection.widths[0], values: computeDenseFrequencies(selection) };
  }

  rankCollocations(kind: "filtered" | "unfiltered"): RankedCollocations {
    const [table, selection] = this.#selectFeatures([kind]);
    const blocks = selection.blocks.map((block): SelectedBlock => ({ ...block, totals: null }));
    const counts = computeDenseFrequencies({ ...selection, blocks, weights: undefined });
    const names = getFeatureNames(table, selection);
    const sumColumn = (rows: number[], column: number): number =>
      rows.reduce((total, row) => total + counts[row * names.length + column], 0);
    const allRows = [...table.texts.keys()];
    return {
      bigrams: names.map((bigram, column) => ({
        bigram,
        count: sumColumn(allRows, column),
        t: selection.weights![column],
      })),
      countPresent: (rows) => names.filter((_, column) => sumColumn(rows, column) > 0).length,
    };
  }

  countDistinctWords(rows: number[]): number {
    const { starts, columns } = this.#table.blocks[0].rows;
    return new Set(rows.flatMap((row) => [...columns.subarray(starts[row], starts[row + 1])])).size;
  }
}
