// Filters and ranks the columns of a block, for when their stored order is not the order of selection.
import { areColumnNumbers } from "../corpus/tables/matrix.ts";
import type { Pointer } from "../engine/generated/kernels.ts";
import { castPointer } from "../engine/pointers.ts";
import { withWorkspace, type Workspace } from "../engine/workspace.ts";
import { isDefaultSetting } from "../options/options.ts";
import { isWordBased } from "./blocks.ts";
import { RowWindow } from "./frequencies.ts";
import { copyInLexicon, copyInStrings, createStringDecoder } from "./string-table.ts";
import type { Block, Counts, FrequencyTable } from "./types.ts";
import { excludeByWordLists, type BlockWordLists } from "./word-lists.ts";

/** 1.1% of 1,000 texts must be 11, and not the floating-point result 11.000000000000002. */
const CULLING_TOLERANCE = 1e-7;

export interface RankingCriteria extends BlockWordLists {
  /** The rows from which ranks and culling are computed. By default, all rows. */
  fitRowIndices: Uint32Array | undefined;
  /** The percentage of those rows in which a feature must occur. */
  culling: number;
  /** Only this many of the top columns can meet the other criteria. */
  cutoff?: number | undefined;
}

/**
 * Returns `sizes`, unless they are the default of `mfw` and `table` is a matrix without feature names. Its columns need
 * not be words, so each size is then its width.
 */
export function resolveMfwSizes(table: FrequencyTable, settings: object, sizes: readonly number[]): readonly number[] {
  if (table.tokenization || !isDefaultSetting(settings, "mfw")) return sizes;
  const [{ featureNames, rows }] = table.blocks;
  const decodeName = createStringDecoder(featureNames);
  const names = Array(rows.width).keys().map(decodeName);
  return areColumnNumbers(names) ? sizes.map(() => rows.width) : sizes;
}

/** Computes, over `rowIndices` or all rows, each column's sum and document frequency, and the sum of the rows' totals. */
export function sumColumns(
  workspace: Workspace,
  { rows, totals }: Counts,
  rowIndices?: Uint32Array,
): { sums: Pointer<"f64">; documentFrequencies: Pointer<"f64">; total: number; rowCount: number } {
  const sums = workspace.allocateZeroed(Float64Array, rows.width);
  const documentFrequencies = workspace.allocateZeroed(Float64Array, rows.width);
  const window = new RowWindow(workspace, rows, !rowIndices);
  const rowCount = rowIndices?.length ?? rows.starts.length - 1;
  let total = 0;
  for (let index = 0; index < rowCount; index++) {
    const row = rowIndices ? rowIndices[index] : index;
    const { columns, values, cellCount } = window.loadRow(row);
    workspace.kernels.accumulateColumnSums(columns, values, window.isFloat64, cellCount, sums, documentFrequencies);
    total += totals?.[row] ?? 0;
  }
  return { sums, documentFrequencies, total, rowCount };
}

/** Returns the top `maxCount` columns that meet `criteria`, and their scores: counts, or t-scores for collocations. */
export function rankColumns(
  block: Block,
  criteria: RankingCriteria,
  maxCount: number,
): { columns: Uint32Array; scores: Float64Array } {
  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const { width } = block.rows;
    const names = copyInStrings(workspace, block.featureNames);
    const { sums, documentFrequencies, total, rowCount } = sumColumns(workspace, block, criteria.fitRowIndices);
    const scores =
      block.order === "fixed" ? workspace.copyIn(new Float64Array(width).map((_, column) => width - column)) : sums;
    if (block.unigrams) {
      const unigramStats = sumColumns(workspace, block.unigrams, criteria.fitRowIndices);
      const pairs = castPointer<"u64">(workspace.allocate(Uint32Array, 2 * width));
      kernels.findBigramWordIds(names, copyInLexicon(workspace, block.unigrams.featureNames), pairs);
      kernels.scoreBigrams(scores, pairs, width, unigramStats.sums, unigramStats.total, total);
    }
    const minDocumentFrequency = (criteria.culling * rowCount) / 100 - CULLING_TOLERANCE;
    kernels.excludeFeaturesBelow(scores, width, scores, Number.MIN_VALUE);
    const rankedColumns = workspace.allocate(Uint32Array, width);
    const decoder = kernels.createFeatureNameDecoder(names, null, false);
    const { cutoff = width } = criteria;
    if (cutoff < width) {
      const candidateCount = kernels.rankFeatures(scores, width, cutoff, decoder, rankedColumns);
      const candidateFlags = new Float64Array(width);
      for (const column of workspace.view(Uint32Array, rankedColumns, candidateCount)) candidateFlags[column] = 1;
      kernels.excludeFeaturesBelow(scores, width, workspace.copyIn(candidateFlags), 1);
    }
    kernels.excludeFeaturesBelow(scores, width, documentFrequencies, minDocumentFrequency);
    excludeByWordLists(workspace, scores, names, criteria, isWordBased(block.spec));

    const rankedCount = kernels.rankFeatures(scores, width, Math.min(maxCount, width), decoder, rankedColumns);
    const columns = workspace.copyOut(Uint32Array, rankedColumns, rankedCount);
    const scoreByColumn = workspace.view(Float64Array, scores, width);
    return { columns, scores: new Float64Array(columns).map((column) => scoreByColumn[column]) };
  });
}
