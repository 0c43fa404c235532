// The second phase of counting: the threads' vocabularies are merged, and the features are assigned to columns.
import type { Pointer } from "../../engine/generated/kernels.ts";
import { castPointer } from "../../engine/pointers.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { sum } from "../../utils/lists.ts";
import { getSymbolKind } from "../blocks.ts";
import { copyOutStrings, findStringIndices } from "../string-table.ts";
import type { BlockSpec, StringTable } from "../types.ts";
import type { SerializedCounts } from "./counter.ts";
import { type IdArray, NgramTrie, type SerializedTrie, type TopKFilter } from "./ngram-trie.ts";

/** The features of a block that get a column: this many by rank, or exactly these. */
export type RequestedFeatures = number | StringTable;

interface BlockRequest {
  spec: BlockSpec;
  features: RequestedFeatures;
  /** Whether a feature's name has a space between its symbols. */
  isSpaceSeparated: boolean;
}

type FeatureNaming = Pick<BlockRequest, "spec" | "isSpaceSeparated">;

export interface Ranking {
  /** The name of each column. */
  names: StringTable;
  /** For each thread, the column of each of its ids, or -1. */
  columnMaps: Int32Array[];
}

/** The union of the threads' tries. */
export class MergedVocabulary {
  readonly trie: NgramTrie;
  readonly #workspace: Workspace;
  /** For each thread and each n from 1, the ids of its n-grams in `trie`. */
  readonly #idMaps: IdArray[][];

  constructor(workspace: Workspace, maxLength: number, tries: readonly SerializedTrie[], filter?: TopKFilter) {
    this.#workspace = workspace;
    this.trie = new NgramTrie(workspace, maxLength);
    this.#idMaps = this.trie.mergeTries(tries, filter);
  }

  /** Returns the total count of each n-gram. */
  sumCounts(n: number, sumsByThread: readonly Float64Array[]): Pointer<"f64"> {
    const workspace = this.#workspace;
    const totals = workspace.allocateZeroed(Float64Array, this.trie.getTypeCount(n));
    sumsByThread.forEach((sums, thread) =>
      workspace.withScope(() =>
        workspace.kernels.addSumsById(totals, this.#idMaps[thread][n - 1].ids, workspace.copyIn(sums), sums.length),
      ),
    );
    return totals;
  }

  /** Assigns columns to the top `maxCount` features whose score is at least `minScore`. */
  rankFeatures(
    { spec, isSpaceSeparated }: FeatureNaming,
    scores: Pointer<"f64">,
    maxCount: number,
    minScore: number,
  ): Ranking {
    const workspace = this.#workspace;
    const { kernels } = workspace;
    const typeCount = this.trie.getTypeCount(spec.n);
    const decoder = this.trie.createNameDecoder(spec.n, isSpaceSeparated);
    const rankedIds = workspace.allocate(Uint32Array, Math.min(maxCount, typeCount));
    const ranks = workspace.allocate(Int32Array, typeCount);
    kernels.excludeFeaturesBelow(scores, typeCount, scores, minScore);
    const width = kernels.rankFeatures(scores, typeCount, Math.min(maxCount, typeCount), decoder, rankedIds);
    kernels.invertRanking(rankedIds, width, ranks, typeCount);
    const names = copyOutStrings(workspace, kernels.decodeFeatureNames(decoder, rankedIds, width));
    return { names, columnMaps: this.#buildColumnMaps(spec.n, ranks) };
  }

  /** Assigns each feature its index in `names` as its column. */
  matchFeatures({ spec, isSpaceSeparated }: FeatureNaming, names: StringTable): Ranking {
    const typeCount = this.trie.getTypeCount(spec.n);
    const decoder = this.trie.createNameDecoder(spec.n, isSpaceSeparated);
    const allNames = this.#workspace.kernels.decodeFeatureNames(decoder, null, typeCount);
    const columns = findStringIndices(this.#workspace, names, allNames, typeCount);
    return { names, columnMaps: this.#buildColumnMaps(spec.n, columns) };
  }

  #buildColumnMaps(n: number, columnById: Pointer<"i32">): Int32Array[] {
    const workspace = this.#workspace;
    return this.#idMaps.map((levels) => {
      const { ids, length } = levels[n - 1];
      const columnMap = workspace.allocate(Int32Array, length);
      // As a u32, -1 is the kernels' ABSENT id.
      workspace.kernels.remapIds(ids, length, castPointer(columnById), castPointer(columnMap));
      return workspace.copyOutShared(Int32Array, columnMap, length);
    });
  }
}

/** The blocks that are n-grams of one kind of symbol, and therefore share their tries. Groups are independent. */
export interface BlockGroup {
  triesByThread: SerializedTrie[];
  /** A block of collocations is followed by the unigrams from which it is scored. */
  blocks: (BlockRequest & { blockIndex: number; sumsByThread: Float64Array[]; total: number })[];
}

export function groupBlocks(
  threadResults: readonly SerializedCounts[],
  requests: readonly BlockRequest[],
): BlockGroup[] {
  const blocks = requests.map((request, blockIndex) => ({
    ...request,
    blockIndex,
    sumsByThread: threadResults.map(({ blockCounts }) => blockCounts[blockIndex].sums),
    total: sum(threadResults.map(({ blockCounts }) => sum(blockCounts[blockIndex].rowTotals))),
  }));
  const blocksByTrie = Map.groupBy(blocks, ({ spec }) => getSymbolKind(spec));
  return Array.from(blocksByTrie, ([symbolKind, trieBlocks]) => ({
    triesByThread: threadResults.map(({ tries }) => tries[symbolKind]!),
    blocks: trieBlocks,
  }));
}

/** The longest n-grams can be pruned if a single block uses them, and ranks them by frequency. */
function createTopKFilter(longestBlocks: BlockGroup["blocks"]): TopKFilter | undefined {
  const [{ spec, features, sumsByThread }] = longestBlocks;
  const canPrune = longestBlocks.length === 1 && spec.kind !== "collocations" && typeof features === "number";
  return canPrune && features < Infinity ? { sumsByTrie: sumsByThread, maxCount: features } : undefined;
}

export function rankBlockGroup(workspace: Workspace, { triesByThread, blocks }: BlockGroup): Ranking[] {
  const { kernels } = workspace;
  const maxLength = Math.max(...blocks.map(({ spec }) => spec.n));
  const filter = createTopKFilter(blocks.filter(({ spec }) => spec.n === maxLength));
  const vocabulary = new MergedVocabulary(workspace, maxLength, triesByThread, filter);
  return blocks.map((block, index) =>
    workspace.withScope(() => {
      const { spec, features, sumsByThread, total } = block;
      if (typeof features !== "number") return vocabulary.matchFeatures(block, features);
      const scores = vocabulary.sumCounts(spec.n, sumsByThread);
      if (spec.kind !== "collocations") return vocabulary.rankFeatures(block, scores, features, 1);

      const { trie } = vocabulary;
      const unigramBlock = blocks[index + 1];
      const wordCounts = vocabulary.sumCounts(1, unigramBlock.sumsByThread);
      kernels.excludeShortWords(wordCounts, kernels.getLexiconStrings(trie.lexicon), spec.minWordLength!);
      kernels.scoreBigrams(scores, trie.getPairs(2), trie.getTypeCount(2), wordCounts, unigramBlock.total, total);
      return vocabulary.rankFeatures(block, scores, features, -Infinity);
    }),
  );
}
