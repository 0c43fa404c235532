// Merges the counts of separate runs into those of a single run.
import type { Job } from "../../engine/job.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import type { SparseRows } from "../../utils/typed-arrays.ts";
import { WORD_BLOCK } from "../blocks.ts";
import { sumColumns } from "../column-order.ts";
import { concatShared } from "../shared-arrays.ts";
import type { Block } from "../types.ts";
import { arrangeBlocks } from "./arrange.ts";
import type { RawCounts } from "./count-sources.ts";
import { MergedVocabulary } from "./rank.ts";
import type { RowLayout } from "./read.ts";
import { packBatch } from "./row-batches.ts";

/** Concatenates the rows of matrices with the same columns. */
function stackRows(matrices: readonly Block["rows"][]): SparseRows {
  let cellCount = 0;
  const rowEnds = matrices.map(({ starts, columns }) => {
    const offset = cellCount;
    cellCount += columns.length;
    return starts.subarray(1).map((end) => offset + end);
  });
  return {
    width: matrices[0].width,
    starts: concatShared(Uint32Array, [0], ...rowEnds),
    columns: concatShared(Uint32Array, ...matrices.map(({ columns }) => columns)),
    values: concatShared(Float64Array, ...matrices.map(({ values }) => values)),
  };
}

async function mergeBlocks(blocks: readonly Block[], layout: RowLayout, job: Job): Promise<Block> {
  const [firstBlock] = blocks;
  if (firstBlock.spec.kind === "surface") return { ...firstBlock, rows: stackRows(blocks.map(({ rows }) => rows)) };

  // The features are strings by now, so n-grams too are merged as single symbols.
  const ranking = withWorkspace((workspace) => {
    const sumsByRun = blocks.map((block) =>
      workspace.withScope(() => workspace.copyOut(Float64Array, sumColumns(workspace, block).sums, block.rows.width)),
    );
    const tries = blocks.map((block) => ({ symbols: block.featureNames, pairs: [] }));
    const vocabulary = new MergedVocabulary(workspace, 1, tries);
    return vocabulary.rankFeatures(
      { spec: WORD_BLOCK, isSpaceSeparated: false },
      vocabulary.sumCounts(1, sumsByRun),
      Infinity,
      1,
    );
  });
  const batchesByThread = blocks.map(({ rows: { starts, columns, values } }) => {
    const unpackedRows = { rowEnds: starts.subarray(1), ids: columns, counts: new Uint32Array(values) };
    return starts.length > 1 ? [withWorkspace((workspace) => packBatch(workspace, unpackedRows))] : [];
  });
  const [rows] = await arrangeBlocks([{ ...ranking, batchesByThread }], layout, job);
  const totals = concatShared(Float64Array, ...blocks.map((block) => block.totals!));
  const unigramBlocks = blocks.flatMap((block) => block.unigrams ?? []);
  const unigrams = firstBlock.unigrams && (await mergeBlocks(unigramBlocks, layout, job));
  return { ...firstBlock, featureNames: ranking.names, rows, totals, ...(unigrams && { unigrams }) };
}

/** The runs are for different texts, in order. All must have the same blocks, with every feature. */
export async function mergeCounts(runs: readonly RawCounts[], job: Job): Promise<RawCounts> {
  let rowCount = 0;
  const slotsByThread = runs.map(({ tokenCounts }) => Uint32Array.from(tokenCounts, () => rowCount++));
  const layout = { slotsByThread, rowBounds: Array.from({ length: rowCount + 1 }, (_, row) => row) };
  const blocks: Block[] = [];
  for (const index of runs[0].blocks.keys()) {
    const runBlocks = runs.map((run) => run.blocks[index]);
    blocks.push(await mergeBlocks(runBlocks, layout, job));
  }
  return {
    documents: runs.flatMap(({ documents }) => documents),
    tokenCounts: concatShared(Float64Array, ...runs.map(({ tokenCounts }) => tokenCounts)),
    blocks,
  };
}
