// Counts sources into blocks, in three phases: read.ts, rank.ts and arrange.ts.
import { packRows } from "../../corpus/tables/packing.ts";
import type { Source } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { UsageError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import { isWordBased, parseFeatures, SURFACE_FEATURE_NAMES, WORD_BLOCK } from "../blocks.ts";
import { isStyloTokenizer, type TableSettings } from "../options.ts";
import { pickSampling } from "../sampling.ts";
import { createStringTable } from "../string-table.ts";
import { pickTokenization, shouldFoldTypography } from "../token-rules.ts";
import type { Block, BlockSpec } from "../types.ts";
import { arrangeBlocks } from "./arrange.ts";
import rankBlocksTask from "./rank-blocks.task.ts";
import { type BlockGroup, groupBlocks, type Ranking, type RequestedFeatures } from "./rank.ts";
import { type CountedDocument, type ReadPhaseResult, readSources, sumByRow } from "./read.ts";

const FEATURES_PER_MS = 20_000;

export interface CountingOptions {
  /** Decides which features of each block get a column. By default, all do. */
  getRequestedFeatures?: ((spec: BlockSpec, blockIndex: number) => RequestedFeatures) | undefined;
  /** Splits texts into rows of about this many words, without dropping any. */
  chunkLength?: number | undefined;
  /** Each row's `columns` are its features in text order, and it has no `values`. */
  keepsSequence?: boolean;
}

/** Counts without labels. The documents own consecutive ranges of rows. */
export interface RawCounts {
  documents: CountedDocument[];
  /** The number of tokens in each row. */
  tokenCounts: Float64Array;
  blocks: Block[];
}

function buildSurfaceBlock(spec: BlockSpec, { threadResults, slotsByThread }: ReadPhaseResult): Block {
  const denseRows: number[][] = [];
  slotsByThread.forEach((slots, thread) =>
    slots.forEach((slot, row) => (denseRows[slot] = threadResults[thread].surfaceRows[row])),
  );
  const { rows } = packRows(denseRows, SURFACE_FEATURE_NAMES.length);
  return { spec, featureNames: createStringTable(SURFACE_FEATURE_NAMES), order: "fixed", rows, totals: null };
}

async function rankBlocks(groups: BlockGroup[], job: Job): Promise<Ranking[]> {
  const featureCount = sum(
    groups.flatMap(({ blocks }) => blocks.flatMap(({ sumsByThread }) => sumsByThread.map(({ length }) => length))),
  );
  const plan = { stage: "ranking", itemCount: groups.length, estimatedMs: featureCount / FEATURES_PER_MS };
  const entries = (await job.run(rankBlocksTask, groups, plan)).flat();
  return entries.sort(([a], [b]) => a - b).map(([, ranking]) => ranking);
}

export async function countSources(
  sources: readonly Source[],
  settings: TableSettings,
  job: Job,
  options: CountingOptions = {},
): Promise<RawCounts> {
  const { chunkLength, keepsSequence = false } = options;
  const specs = parseFeatures(settings.features);
  const requests = specs.flatMap((spec, blockIndex) => {
    if (spec.kind === "surface") return [];
    const isSpaceSeparated = isWordBased(spec) || (spec.kind === "chars" && isStyloTokenizer(settings));
    const request = { spec, isSpaceSeparated, features: options.getRequestedFeatures?.(spec, blockIndex) ?? Infinity };
    const needsUnigrams = spec.kind === "collocations" && typeof request.features === "number";
    return needsUnigrams ? [request, { ...request, spec: WORD_BLOCK, features: Infinity }] : [request];
  });
  const ngramSpecs = requests.map(({ spec }) => spec);
  const hasSurface = specs.some(({ kind }) => kind === "surface");
  if (hasSurface && pickSampling(settings).sample === "bag") {
    throw new UsageError('Surface features need running text, which a bag is not. Use `sample: "passage"`.', {
      code: "CONFLICTING_OPTIONS",
    });
  }
  const plan = {
    ...pickTokenization(settings),
    foldsTypography: shouldFoldTypography(settings, specs),
    chunkLength,
    ngramSpecs,
    hasSurface,
    keepsSequence,
  };
  const readResult = await readSources(sources, settings, plan, job);

  const { threadResults, documents, rowBounds } = readResult;
  const rankings = await rankBlocks(groupBlocks(threadResults, requests), job);
  const distributedBlocks = rankings.map((ranking, index) => ({
    ...ranking,
    batchesByThread: threadResults.map(({ blockCounts }) => blockCounts[index].batches),
  }));
  const matrices = await arrangeBlocks(distributedBlocks, readResult, job, keepsSequence);

  const mergeRowValues = (valuesByThread: number[][]): Float64Array =>
    sumByRow(readResult, valuesByThread, createSharedArray(Float64Array, rowBounds.length - 1));
  const buildNgramBlock = (index: number): Block => {
    const spec = ngramSpecs[index];
    const totals = mergeRowValues(threadResults.map(({ blockCounts }) => blockCounts[index].rowTotals));
    const block: Block = { spec, order: "fixed", featureNames: rankings[index].names, rows: matrices[index], totals };
    if (typeof requests[index].features !== "number") return block;
    if (spec.kind !== "collocations") return { ...block, order: "ranked" };
    return { ...block, order: "unranked", unigrams: buildNgramBlock(index + 1) };
  };
  return {
    documents,
    tokenCounts: mergeRowValues(threadResults.map(({ rowLengths }) => rowLengths)),
    blocks: specs.map((spec) =>
      spec.kind === "surface" ? buildSurfaceBlock(spec, readResult) : buildNgramBlock(ngramSpecs.indexOf(spec)),
    ),
  };
}
