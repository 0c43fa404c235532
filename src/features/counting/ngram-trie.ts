// The vocabulary of one kind of symbol, words or characters: the symbols, their bigrams, their trigrams and so on.
import {
  type Handle,
  MAX_CACHED_NGRAM_LENGTH,
  MAX_CACHED_SYMBOL_COUNT,
  type Pointer,
} from "../../engine/generated/kernels.ts";
import { castPointer } from "../../engine/pointers.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { copyInStrings, copyOutStrings, getStringCount } from "../string-table.ts";
import type { StringTable } from "../types.ts";

/** `pairs[n - 2]` has two numbers for each n-gram: the id of its last symbol, and that of its prefix. */
export interface SerializedTrie {
  symbols: StringTable;
  pairs: Uint32Array[];
}

/** An array of ids in the workspace. */
export interface IdArray {
  ids: Pointer<"u32">;
  length: number;
}

/** Only the `maxCount` most frequent of the longest n-grams are needed. `sumsByTrie` has each trie's counts of them. */
export interface TopKFilter {
  sumsByTrie: readonly Float64Array[];
  maxCount: number;
}

/** The operations that merge one trie's n-grams of one length. */
interface LevelMerger {
  internAll(ids: Pointer<"u32">): void;
  findAll(ids: Pointer<"u32">): void;
  internFrequent(sums: Pointer<"f64">, minSum: number): void;
}

/**
 * A feature in the overall top k has at least the k-th highest count of any one trie, and therefore at least 1/N of
 * that count in one of the N tries. Returns `undefined` if this bound excludes nothing.
 */
function computePruningBound(
  workspace: Workspace,
  { sumsByTrie, maxCount }: TopKFilter,
): { sumPointers: Pointer<"f64">[]; minSum: number } | undefined {
  const sumPointers = sumsByTrie.map((sums) => workspace.copyIn(sums));
  const thresholds = sumsByTrie.map(({ length }, index) =>
    workspace.kernels.computeTopKThreshold(sumPointers[index], length, Math.min(maxCount, length)),
  );
  const minSum = Math.max(...thresholds) / sumsByTrie.length;
  return minSum > 1 ? { sumPointers, minSum } : undefined;
}

const CACHED_TABLE_COUNT = MAX_CACHED_NGRAM_LENGTH - 1;

export class NgramTrie {
  readonly lexicon: Handle<"Lexicon">;
  readonly #workspace: Workspace;
  /** The n-grams of length n are in `#tables[n - 2]`. */
  readonly #tables: Handle<"NgramTable">[] = [];
  #cache: Handle<"NgramCache"> | undefined;

  constructor(workspace: Workspace, maxLength: number, lexicon = workspace.kernels.createLexicon()) {
    this.#workspace = workspace;
    this.lexicon = lexicon;
    for (let n = 2; n <= maxLength; n++)
      this.#tables.push(workspace.kernels.createNgramTable(this.#tables.at(-1) ?? null));
  }

  /** Returns the number of distinct n-grams. */
  getTypeCount(n: number): number {
    const { kernels } = this.#workspace;
    return n === 1
      ? kernels.getLexiconSize(this.lexicon)
      : kernels.getListLength(kernels.getNgramPairs(this.#tables[n - 2]));
  }

  getPairs(n: number): Pointer<"u64"> {
    return this.#workspace.kernels.getListItems(this.#workspace.kernels.getNgramPairs(this.#tables[n - 2]));
  }

  createNameDecoder(n: number, isSpaceSeparated: boolean): Handle<"FeatureNameDecoder"> {
    const { kernels } = this.#workspace;
    const symbols = kernels.getLexiconStrings(this.lexicon);
    return kernels.createFeatureNameDecoder(symbols, this.#tables[n - 2] ?? null, isSpaceSeparated);
  }

  /** Returns, for each n from 1, the ids of the n-grams that end in `symbols`. */
  addSymbols(symbols: Pointer<"u32">, symbolCount: number, isContinuation: boolean): IdArray[] {
    const { kernels } = this.#workspace;
    const tables = this.#tables;
    const isCached = tables.length >= CACHED_TABLE_COUNT && this.getTypeCount(1) <= MAX_CACHED_SYMBOL_COUNT;
    if (isCached) {
      this.#cache ??= kernels.createNgramCache(tables[0], tables[1], tables[2]);
      kernels.extendCachedNgrams(this.#cache, symbols, symbolCount, isContinuation);
    }
    const ngramIds = tables.map((table, index) => {
      const list =
        isCached && index < CACHED_TABLE_COUNT
          ? kernels.getLatestNgramIds(table)
          : kernels.extendNgrams(table, symbols, symbolCount, isContinuation);
      return { ids: kernels.getListItems(list), length: kernels.getListLength(list) };
    });
    return [{ ids: symbols, length: symbolCount }, ...ngramIds];
  }

  serialize(): SerializedTrie {
    const workspace = this.#workspace;
    return {
      symbols: copyOutStrings(workspace, workspace.kernels.getLexiconStrings(this.lexicon)),
      pairs: this.#tables.map((_, index) =>
        workspace.copyOutShared(Uint32Array, castPointer(this.getPairs(index + 2)), 2 * this.getTypeCount(index + 2)),
      ),
    };
  }

  /**
   * Adds `tries` to this one. Returns, for each trie and each n from 1, the map from its n-gram ids to those here. The
   * longest n-grams that cannot pass `filter` are not added, and map to -1.
   */
  mergeTries(tries: readonly SerializedTrie[], filter?: TopKFilter): IdArray[][] {
    const workspace = this.#workspace;
    const { kernels } = workspace;
    const idMaps = tries.map(({ symbols, pairs }) =>
      [getStringCount(symbols), ...pairs.map(({ length }) => length / 2)].map((length) => ({
        ids: workspace.allocate(Uint32Array, length),
        length,
      })),
    );
    const bound = filter && computePruningBound(workspace, filter);
    const mergeLevel = (level: number, mergers: LevelMerger[]): void => {
      const isPruned = bound && level === this.#tables.length;
      if (isPruned) mergers.forEach((merger, index) => merger.internFrequent(bound.sumPointers[index], bound.minSum));
      mergers.forEach((merger, index) => merger[isPruned ? "findAll" : "internAll"](idMaps[index][level].ids));
    };
    const getSumCount = (index: number): number => filter!.sumsByTrie[index].length;

    mergeLevel(
      0,
      tries.map(({ symbols }, index): LevelMerger => {
        const strings = copyInStrings(workspace, symbols);
        return {
          internAll: (ids) => kernels.internStrings(this.lexicon, strings, ids),
          findAll: (ids) => kernels.findStringIds(this.lexicon, strings, ids),
          internFrequent: (sums, minSum) =>
            kernels.internFrequentStrings(this.lexicon, strings, sums, getSumCount(index), minSum),
        };
      }),
    );
    for (const [tableIndex, table] of this.#tables.entries()) {
      mergeLevel(
        tableIndex + 1,
        idMaps.map((levels, index): LevelMerger => {
          const pairs = castPointer<"u64">(workspace.copyIn(tries[index].pairs[tableIndex]));
          const pairCount = levels[tableIndex + 1].length;
          const [prefixMap, symbolMap] = [levels[tableIndex].ids, levels[0].ids];
          return {
            internAll: (ids) => kernels.internNgrams(table, pairs, pairCount, prefixMap, symbolMap, ids),
            findAll: (ids) => kernels.findNgramIds(table, pairs, pairCount, prefixMap, symbolMap, ids),
            internFrequent: (sums, minSum) =>
              kernels.internFrequentNgrams(table, pairs, getSumCount(index), prefixMap, symbolMap, sums, minSum),
          };
        }),
      );
    }
    return idMaps;
  }
}
