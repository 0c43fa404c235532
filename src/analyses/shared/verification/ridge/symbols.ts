// The three sequences of symbols that a passage is converted to: characters, tokens and masked tokens.
import { TokenizerMode } from "../../../../engine/generated/kernels.ts";
import { offsetPointer } from "../../../../engine/pointers.ts";
import type { Workspace } from "../../../../engine/workspace.ts";
import { type IdArray, NgramTrie } from "../../../../features/counting/ngram-trie.ts";
import {
  copyInLexicon,
  copyInStrings,
  copyOutStrings,
  createStringDecoder,
  createStringTable,
  getStringCount,
} from "../../../../features/string-table.ts";
import type { StringTable } from "../../../../features/types.ts";
import type { Span } from "../core/reference-set.ts";

/** This many of the most widespread tokens are not masked. */
const UNMASKED_COUNT = 150;
/** Breaks ties between tokens that are in equally many passages. The weights of a whole pool sum to less than 1. */
const TOKEN_WEIGHT = 2 ** -26;
const MASKS = { number: "<0>", capitalized: "<A>", other: "<a>" };
const VECTOR_BYTES = 16;

export interface TokenSource {
  vocabulary: StringTable;
  tokens: Uint32Array;
  /** If set, it replaces each token by an index into `vocabulary`. Those that map to −1 are removed. */
  tokenMap: Uint32Array | undefined;
}

interface SymbolReader {
  trie: NgramTrie;
  /** The result is valid until the next call. */
  readSymbols(passage: Span): IdArray;
}

/** The n-grams of one length, and their relative weight in the kernel. */
export interface NgramBlock {
  n: number;
  weight: number;
}

export interface SymbolFamily {
  /** The start of its blocks' names, as in `chars:3`. */
  name: string;
  /** By ascending `n`. */
  blocks: NgramBlock[];
  /** `passages` starts with the `poolPassageCount` passages of the pool. */
  createReader(workspace: Workspace, source: TokenSource, passages: Span[], poolPassageCount: number): SymbolReader;
}

function createTokenLoader(workspace: Workspace, source: TokenSource, passages: Span[]): (passage: Span) => IdArray {
  const ids = workspace.allocate(
    Uint32Array,
    passages.reduce((max, { start, end }) => Math.max(max, end - start), 0),
  );
  const tokenMap = source.tokenMap && workspace.copyIn(source.tokenMap);
  return ({ start, end }) => {
    workspace.view(Uint32Array, ids, end - start).set(source.tokens.subarray(start, end));
    return { ids, length: tokenMap ? workspace.kernels.mapTokens(ids, end - start, tokenMap) : end - start };
  };
}

export function decodeStrings(strings: StringTable): string[] {
  const decodeString = createStringDecoder(strings);
  return Array.from({ length: getStringCount(strings) }, (_, index) => decodeString(index));
}

export const isPunctuation = (token: string): boolean => !/[\p{L}\p{N}]/u.test(token);

/** Returns the `UNMASKED_COUNT` lowercase tokens that are in most of the pool's passages. */
function findUnmaskedTokens(
  workspace: Workspace,
  lowercaseTokens: string[],
  poolTokens: Iterable<IdArray>,
): Set<string> {
  const { kernels } = workspace;
  const lexicon = kernels.createLexicon();
  const typeMap = workspace.allocate(Uint32Array, lowercaseTokens.length);
  kernels.internStrings(lexicon, copyInStrings(workspace, createStringTable(lowercaseTokens)), typeMap);
  const typeCount = kernels.getLexiconSize(lexicon);
  const scores = workspace.allocateZeroed(Float64Array, typeCount);
  const lastPassages = workspace.allocateZeroed(Uint32Array, typeCount);
  let passageNumber = 0;
  for (const { ids, length } of poolTokens) {
    kernels.mapTokens(ids, length, typeMap);
    kernels.countTokenTypes(ids, length, ++passageNumber, TOKEN_WEIGHT, lastPassages, scores);
  }
  kernels.excludeFeaturesBelow(scores, typeCount, scores, 1);
  const rankedIds = workspace.allocate(Uint32Array, UNMASKED_COUNT);
  const decoder = kernels.createFeatureNameDecoder(kernels.getLexiconStrings(lexicon), null, false);
  const rankedCount = kernels.rankFeatures(scores, typeCount, UNMASKED_COUNT, decoder, rankedIds);
  return new Set(decodeStrings(copyOutStrings(workspace, kernels.decodeFeatureNames(decoder, rankedIds, rankedCount))));
}

function maskToken(token: string): string {
  if (/^[\p{Lu}\p{Lt}]/u.test(token)) return MASKS.capitalized;
  if (/^\p{N}/u.test(token)) return MASKS.number;
  return isPunctuation(token) ? token : MASKS.other;
}

/** The code points of the tokens, with a space after each token. */
const CHARACTERS: SymbolFamily = {
  name: "chars",
  blocks: [2, 3, 4].map((n) => ({ n, weight: 1 })),
  createReader(workspace, source, passages) {
    const { kernels } = workspace;
    const loadTokens = createTokenLoader(workspace, source, passages);
    const vocabulary = copyInStrings(workspace, source.vocabulary);
    const trie = new NgramTrie(workspace, this.blocks.at(-1)!.n);
    // The tokens are normalized already.
    const splitter = kernels.createSplitter(TokenizerMode.Unicode, true, 0, 0);
    const characterReader = kernels.createCharacterReader(trie.lexicon, splitter);
    let [text, capacity] = [workspace.allocate(Uint8Array, VECTOR_BYTES), 0];
    const readSymbols = (passage: Span): IdArray => {
      const { ids, length } = loadTokens(passage);
      const byteCount = kernels.joinTokens(vocabulary, ids, length, null);
      if (byteCount > capacity) text = workspace.allocate(Uint8Array, (capacity = 2 * byteCount) + VECTOR_BYTES);
      kernels.joinTokens(vocabulary, ids, length, text);
      const symbols = kernels.readCharacters(
        characterReader,
        0,
        text,
        offsetPointer(Uint8Array, text, byteCount),
        false,
      );
      return { ids: kernels.getListItems(symbols), length: kernels.getListLength(symbols) };
    };
    return { trie, readSymbols };
  },
};

const TOKENS: SymbolFamily = {
  name: "words",
  blocks: [
    { n: 1, weight: 3 },
    { n: 2, weight: 1 },
  ],
  createReader(workspace, source, passages) {
    return {
      trie: new NgramTrie(workspace, this.blocks.at(-1)!.n, copyInLexicon(workspace, source.vocabulary)),
      readSymbols: createTokenLoader(workspace, source, passages),
    };
  },
};

/** Tokens in which all but the most widespread words are replaced by masks, which leaves syntax and removes topic. */
const MASKED_TOKENS: SymbolFamily = {
  name: "masked",
  blocks: [1, 2, 3].map((n) => ({ n, weight: 1 })),
  createReader(workspace, source, passages, poolPassageCount) {
    const loadTokens = createTokenLoader(workspace, source, passages);
    const tokens = decodeStrings(source.vocabulary);
    const lowercaseTokens = tokens.map((token) => token.toLowerCase());
    const poolTokens = passages.values().take(poolPassageCount).map(loadTokens);
    const unmaskedTokens = workspace.withScope(() => findUnmaskedTokens(workspace, lowercaseTokens, poolTokens));
    const symbolIds = new Map<string, number>();
    const symbolMap = workspace.copyIn(
      Uint32Array.from(tokens, (token, id) =>
        symbolIds.getOrInsert(unmaskedTokens.has(lowercaseTokens[id]) ? token : maskToken(token), symbolIds.size),
      ),
    );
    const lexicon = copyInLexicon(workspace, createStringTable([...symbolIds.keys()]));
    const readSymbols = (passage: Span): IdArray => {
      const { ids, length } = loadTokens(passage);
      return { ids, length: workspace.kernels.mapTokens(ids, length, symbolMap) };
    };
    return { trie: new NgramTrie(workspace, this.blocks.at(-1)!.n, lexicon), readSymbols };
  },
};

/** By descending cost. */
export const SYMBOL_FAMILIES = [CHARACTERS, MASKED_TOKENS, TOKENS];
