import type { Job } from "../engine/job.ts";
import { withWorkspace, type Workspace } from "../engine/workspace.ts";
import { isDefaultSetting, mentionOption } from "../options/options.ts";
import { InputError } from "../utils/errors.ts";
import { formatCount, formatInteger, formatList } from "../utils/format.ts";
import { createSharedArray, type SparseRows } from "../utils/typed-arrays.ts";
import { getFeaturePrefix } from "./blocks.ts";
import { rankColumns, type RankingCriteria, resolveMfwSizes } from "./column-order.ts";
import type { SelectionSettings } from "./options.ts";
import { concatShared } from "./shared-arrays.ts";
import { createStringDecoder } from "./string-table.ts";
import type { Block, BlockSpec, FrequencyTable, SelectedBlock, Selection } from "./types.ts";
import { resolveWordLists } from "./word-lists.ts";

export interface RowSelection {
  /** The table's rows to select, in this order. By default, all rows. */
  rowIndices?: ArrayLike<number> | undefined;
  /** Ranks and culling are computed from only the first this many of those rows. */
  fitRowCount?: number | undefined;
}

/** The columns of one block for the largest MFW size, in rank order. */
interface BlockColumns {
  columns: Uint32Array;
  weights: Float64Array | undefined;
  /** The number of them that each MFW size uses. */
  columnCounts: number[];
}

/** Returns 0, 1, …, `length` − 1. */
export function createIndexSequence(length: number): Uint32Array {
  return withWorkspace((workspace) =>
    workspace.copyOut(Uint32Array, workspace.kernels.createIndexSequence(length), length),
  );
}

function getFeatureNoun({ kind, n, name }: BlockSpec): string {
  return kind === "words" && n === 1 ? "word" : `${name} feature`;
}

function selectBlockColumns(
  block: Block,
  criteria: RankingCriteria,
  skip: number,
  mfwSizes: readonly number[],
  notices: string[],
): BlockColumns {
  const { spec, order, rows } = block;
  if (spec.kind === "surface") {
    const columnCount = Math.min(spec.size ?? Infinity, rows.width);
    return {
      columns: createIndexSequence(columnCount),
      weights: undefined,
      columnCounts: mfwSizes.map(() => columnCount),
    };
  }
  const requestedCount = spec.size ?? mfwSizes.at(-1)!;
  const isFiltered = criteria.culling > 0 || criteria.words || criteria.stopwords;
  const isStoredOrder = !isFiltered && (order === "fixed" || (order === "ranked" && !criteria.fitRowIndices));
  const maxCount = Math.min(skip + requestedCount, criteria.cutoff ?? Infinity);
  const ranking = isStoredOrder ? undefined : rankColumns(block, criteria, maxCount);
  const columns = (ranking?.columns ?? createIndexSequence(Math.min(maxCount, rows.width))).subarray(skip);
  if (columns.length < requestedCount && requestedCount < Infinity) {
    const verb = columns.length === 1 ? "is" : "are";
    notices.push(
      `Asked for ${formatCount(requestedCount, getFeatureNoun(spec))}, and there ${verb} ${formatInteger(columns.length)}: using all.`,
    );
  }
  const weights = block.unigrams && ranking?.scores.subarray(skip);
  return { columns, weights, columnCounts: mfwSizes.map((mfw) => Math.min(spec.size ?? mfw, columns.length)) };
}

/** Orders the blocks' columns so that those of each MFW size are a prefix of those of the next. */
function interleaveBlocks(
  workspace: Workspace,
  blocks: readonly Block[],
  blockColumns: readonly BlockColumns[],
): Pick<Selection, "widths" | "ranks" | "weights" | "blocks"> {
  const { kernels } = workspace;
  const mappings = blockColumns.map(({ columns }) => {
    const sourceColumns = workspace.copyIn(columns);
    const mapLength = kernels.computeColumnBound(sourceColumns, columns.length);
    return { sourceColumns, mapLength, columnMap: workspace.copyIn(new Int32Array(mapLength).fill(-1)) };
  });
  const fullWidth = blockColumns.reduce((total, { columns }) => total + columns.length, 0);
  const hasWeights = blockColumns.some(({ weights }) => weights);
  const weights = hasWeights ? createSharedArray(Float64Array, fullWidth).fill(1) : undefined;
  const ranks = blockColumns.length > 1 ? createSharedArray(Uint32Array, fullWidth) : undefined;
  const indexSequence = workspace.view(Uint32Array, kernels.createIndexSequence(fullWidth), fullWidth);
  let width = 0;
  const widths = blockColumns[0].columnCounts.map((_, sizeIndex) => {
    blockColumns.forEach(({ columnCounts, weights: blockWeights }, blockIndex) => {
      const [startRank, endRank] = [sizeIndex > 0 ? columnCounts[sizeIndex - 1] : 0, columnCounts[sizeIndex]];
      const { sourceColumns, columnMap } = mappings[blockIndex];
      kernels.fillColumnMap(sourceColumns, startRank, endRank, width, columnMap);
      ranks?.set(indexSequence.subarray(startRank, endRank), width);
      if (blockWeights) weights!.set(blockWeights.subarray(startRank, endRank), width);
      width += endRank - startRank;
    });
    return width;
  });
  const selectedBlocks = blocks.map(({ rows, totals }, index): SelectedBlock => {
    const { columnMap, mapLength } = mappings[index];
    return { rows, totals, columnMap: workspace.copyOutShared(Int32Array, columnMap, mapLength) };
  });
  return { widths, ranks, weights, blocks: selectedBlocks };
}

/** `widths` has the number of features at each MFW size. */
export function reportFeatureCount(widths: readonly number[], job: Pick<Job, "emitNotice">): void {
  const [minWidth, maxWidth] = [widths[0], widths.at(-1)!];
  job.emitNotice(
    `Using ${minWidth < maxWidth ? `${formatInteger(minWidth)} to ` : ""}${formatCount(maxWidth, "feature")}.`,
  );
}

/** In each block, applies `cutoff`, then `culling` and the word lists, then `skip`, then each of the ascending `mfwSizes`. */
export function selectColumns(
  table: FrequencyTable,
  settings: Partial<SelectionSettings>,
  requestedSizes: readonly number[],
  job: Pick<Job, "emitNotice">,
  rowSelection: RowSelection = {},
): Selection {
  const { skip = 0, culling = 0, cutoff, words, stopwords } = settings;
  const mfwSizes = resolveMfwSizes(table, settings, requestedSizes);
  const rowIndices = rowSelection.rowIndices && Uint32Array.from(rowSelection.rowIndices);
  const textCount = rowIndices?.length ?? table.texts.length;
  const fitRowCount = rowSelection.fitRowCount ?? textCount;
  const fitRowIndices =
    fitRowCount < textCount ? (rowIndices ?? createIndexSequence(textCount)).subarray(0, fitRowCount) : rowIndices;
  const specs = table.blocks.map(({ spec }) => spec);
  const notices: string[] = [];
  const blockColumns = table.blocks.map((block) => {
    const wordLists = resolveWordLists(settings, table.tokenization, block.spec, specs);
    return selectBlockColumns(block, { fitRowIndices, culling, cutoff, ...wordLists }, skip, mfwSizes, notices);
  });
  if (blockColumns.some(({ columns }) => columns.length > 0)) {
    if (!isDefaultSetting(settings, "mfw")) for (const notice of notices) job.emitNotice(notice);
    const layout = withWorkspace((workspace) => interleaveBlocks(workspace, table.blocks, blockColumns));
    reportFeatureCount(layout.widths, job);
    return { textCount, rowIndices, ...layout };
  }

  const filters = [
    cutoff !== undefined && mentionOption("cutoff", cutoff),
    culling > 0 && mentionOption("culling", culling),
    words && mentionOption("words"),
    stopwords && mentionOption("stopwords"),
    skip > 0 && mentionOption("skip", skip),
  ].filter((filter) => typeof filter === "string");
  const blockNames = table.blocks.map(({ spec }) => spec.name);
  throw new InputError(
    filters.length > 0
      ? `No feature is left after ${formatList(filters)}. Exclude fewer features.`
      : `The texts have no ${formatList(blockNames, "or")} features. Choose other \`features\`, or longer texts.`,
  );
}

/** Selects every row and column of a matrix, with its values unchanged. */
export function selectAllColumns(rows: SparseRows): Selection {
  const columnMap = concatShared(Int32Array, createIndexSequence(rows.width));
  return { textCount: rows.starts.length - 1, widths: [rows.width], blocks: [{ rows, totals: null, columnMap }] };
}

/** Returns the name of each selected column. */
export function getFeatureNames(table: FrequencyTable, selection: Selection): string[] {
  const names = Array.from<string>({ length: selection.widths.at(-1)! });
  table.blocks.forEach((block, blockIndex) => {
    const decodeName = createStringDecoder(block.featureNames);
    const prefix = getFeaturePrefix(block.spec, table.blocks.length);
    selection.blocks[blockIndex].columnMap.forEach((outputColumn, sourceColumn) => {
      if (outputColumn >= 0) names[outputColumn] = prefix + decodeName(sourceColumn);
    });
  });
  return names;
}
