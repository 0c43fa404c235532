import type { CollocationStatistic, Handle, Pointer } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { copyInStrings, copyOutStrings, createStringDecoder, getStringCount } from "../../features/string-table.ts";
import type { TokenStream } from "../../features/tables/tokens.ts";
import { type BlockWordLists, excludeByWordLists } from "../../features/word-lists.ts";
import type { Collocation } from "./types.ts";

interface SearchInput extends Pick<TokenStream, "vocabulary" | "tokens" | "starts"> {
  /** The text indices of each author, and last those of the texts without an author. */
  textGroups: number[][];
  phraseLength: number;
  windowSize: number;
  minWordLength: number;
  minCount: number;
  wordLists: BlockWordLists;
  statistic: CollocationStatistic;
  minScore: number;
  maxResultCount: number;
  shardCount: number;
}

const SLICE_TOKENS = 2 ** 13;

/** The counts of the phrases of one shard. */
interface PhraseCounts {
  ngrams: Handle<"NgramTable">;
  /** It has a row for each group of texts. */
  phraseCounter: Handle<"RowCounter">;
  wordCounts: Pointer<"f64">;
  /** The number of positions at which a phrase could occur. */
  sampleCount: number;
}

function countPhrases(workspace: Workspace, input: SearchInput, finder: Handle<"PhraseFinder">): PhraseCounts {
  const { kernels } = workspace;
  const { tokens, starts, phraseLength, windowSize } = input;
  const minDistance = phraseLength - 1;
  const maxDistance = minDistance + windowSize - 1;
  const [wordCounter, phraseCounter] = [kernels.createRowCounter(false), kernels.createRowCounter(false)];
  const buffer = workspace.allocate(Uint32Array, SLICE_TOKENS + maxDistance);
  let sampleCount = 0;
  for (const textIndices of input.textGroups) {
    for (const textIndex of textIndices) {
      for (let start = starts[textIndex], end = starts[textIndex + 1]; start < end; start += SLICE_TOKENS) {
        const slice = tokens.subarray(start, Math.min(start + SLICE_TOKENS + maxDistance, end));
        workspace.view(Uint32Array, buffer, slice.length).set(slice);
        kernels.countIds(wordCounter, buffer, Math.min(SLICE_TOKENS, slice.length), getStringCount(input.vocabulary));
        for (let distance = minDistance; distance <= maxDistance && distance < slice.length; distance++) {
          const startCount = Math.min(SLICE_TOKENS, slice.length - distance);
          kernels.countPhrases(finder, buffer, startCount, distance, phraseCounter);
          sampleCount += startCount;
        }
      }
    }
    kernels.closeCounterRow(phraseCounter);
  }
  kernels.closeCounterRow(wordCounter);
  const wordCounts = kernels.getListItems(kernels.getCounterSums(wordCounter));
  return { ngrams: kernels.getPhraseNgrams(finder), phraseCounter, wordCounts, sampleCount };
}

/** Returns, for each of the `rankedCount` phrases that have a rank in `rankById`, its count in each group. */
function extractGroupCounts(
  workspace: Workspace,
  counter: Handle<"RowCounter">,
  groupCount: number,
  rankById: Pointer<"i32">,
  rankedCount: number,
): number[][] {
  const { kernels } = workspace;
  const cells = kernels.getListItems(kernels.getCounterCells(counter));
  const overflowCounts = kernels.getListItems(kernels.getCounterOverflowCounts(counter));
  const rowEnds = offsetPointer(Uint32Array, kernels.getListItems(kernels.getCounterRowBounds(counter)), 1);
  const capacity = rankedCount * groupCount;
  const [ids, counts] = [workspace.allocate(Uint32Array, capacity), workspace.allocate(Uint32Array, capacity)];
  kernels.remapCountCells(cells, overflowCounts, rowEnds, groupCount, rankById);
  kernels.unpackCountCells(
    cells,
    overflowCounts,
    rowEnds,
    groupCount,
    kernels.createCellSorter(rankedCount),
    ids,
    counts,
  );
  const [cellRanks, cellCounts] = [ids, counts].map((pointer) => workspace.view(Uint32Array, pointer, capacity));
  const countsByRank = Array.from({ length: rankedCount }, () => Array.from({ length: groupCount }, () => 0));
  let cell = 0;
  workspace.view(Uint32Array, rowEnds, groupCount).forEach((rowEnd, group) => {
    for (; cell < rowEnd; cell++) countsByRank[cellRanks[cell]][group] = cellCounts[cell];
  });
  return countsByRank;
}

function rankPhrases(
  workspace: Workspace,
  input: SearchInput,
  { ngrams, phraseCounter, wordCounts, sampleCount }: PhraseCounts,
  vocabulary: Handle<"StringTable">,
): Collocation[] {
  const { kernels } = workspace;
  const { tokens, windowSize, statistic, minCount } = input;
  const typeCount = kernels.getListLength(kernels.getNgramPairs(ngrams));
  const counts = kernels.getListItems(kernels.getCounterSums(phraseCounter));
  const scores = workspace.allocate(Float64Array, typeCount);
  kernels.scorePhrases(ngrams, counts, wordCounts, tokens.length, sampleCount, windowSize, statistic, minCount, scores);
  kernels.excludeFeaturesBelow(scores, typeCount, scores, input.minScore);

  const decoder = kernels.createFeatureNameDecoder(vocabulary, ngrams, true);
  const [rankedIds, rankById] = [workspace.allocate(Uint32Array, typeCount), workspace.allocate(Int32Array, typeCount)];
  const rankedCount = kernels.rankFeatures(
    scores,
    typeCount,
    Math.min(input.maxResultCount, typeCount),
    decoder,
    rankedIds,
  );
  kernels.invertRanking(rankedIds, rankedCount, rankById, typeCount);
  const decodeName = createStringDecoder(
    copyOutStrings(workspace, kernels.decodeFeatureNames(decoder, rankedIds, rankedCount)),
  );
  const groupCounts = extractGroupCounts(workspace, phraseCounter, input.textGroups.length, rankById, rankedCount);
  const [scoreById, countById] = [scores, counts].map((pointer) => workspace.view(Float64Array, pointer, typeCount));
  return Array.from(workspace.view(Uint32Array, rankedIds, rankedCount), (id, rank) => ({
    words: decodeName(rank),
    score: scoreById[id],
    count: countById[id],
    byAuthor: groupCounts[rank].slice(0, -1),
  }));
}

/** Each item is a shard of the phrases, by first word, so that no counts need merging. Returns the top phrases of each. */
export default defineTask<SearchInput, Collocation[]>(
  "collocations/find-collocations",
  async (input, { workspace, items }) => {
    const { kernels } = workspace;
    const typeCount = getStringCount(input.vocabulary);
    const vocabulary = copyInStrings(workspace, input.vocabulary);
    const wordScores = workspace.allocateZeroed(Float64Array, typeCount);
    kernels.excludeShortWords(wordScores, vocabulary, input.minWordLength);
    excludeByWordLists(workspace, wordScores, vocabulary, input.wordLists, false);

    const shardResults: Collocation[][] = [];
    for await (const shard of items) {
      workspace.withScope(() => {
        const finder = kernels.createPhraseFinder(input.phraseLength, wordScores, typeCount, shard, input.shardCount);
        shardResults.push(rankPhrases(workspace, input, countPhrases(workspace, input, finder), vocabulary));
      });
    }
    return shardResults.flat();
  },
);
