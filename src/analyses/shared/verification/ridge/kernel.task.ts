import type { Handle } from "../../../../engine/generated/kernels.ts";
import { offsetPointer } from "../../../../engine/pointers.ts";
import { defineTask } from "../../../../engine/task.ts";
import type { Workspace } from "../../../../engine/workspace.ts";
import type { NgramTrie } from "../../../../features/counting/ngram-trie.ts";
import { copyOutRows } from "../../../../features/frequencies.ts";
import { copyOutStrings } from "../../../../features/string-table.ts";
import type { StringTable } from "../../../../features/types.ts";
import { DistanceCalculator } from "../../../../measures/distance-calculator.ts";
import { DOT_PRODUCT } from "../../../../measures/method.ts";
import { sum } from "../../../../utils/lists.ts";
import type { SparseRows } from "../../../../utils/typed-arrays.ts";
import type { Row } from "./rows.ts";
import { SYMBOL_FAMILIES, type NgramBlock, type SymbolFamily, type TokenSource } from "./symbols.ts";

/** Each block has this many of the n-grams that are in most passages of the pool. */
const BLOCK_SIZE = 2000;
const MIN_PASSAGE_FREQUENCY = 2;
const TOTAL_WEIGHT = sum(SYMBOL_FAMILIES.flatMap(({ blocks }) => blocks.map(({ weight }) => weight)));

interface KernelInput {
  source: TokenSource;
  /** The pool's rows come first. */
  rows: Row[];
  poolSize: number;
  scalesFeatures: boolean;
  /** The vectors of this many rows are returned. */
  keptRowCount: number;
}

export interface KernelBlock {
  name: string;
  featureNames: StringTable;
  vectors: SparseRows;
  /** The factor of its dot products in the kernel. */
  factor: number;
}

/** The blocks of one family of symbols. */
interface KernelTerm {
  familyIndex: number;
  /** A row per input row: its entry with each row of the pool, and then with itself. */
  kernel: Float64Array;
  blocks: KernelBlock[];
}

/** Selects the features among `ngrams`, and returns the vector of each row. */
function buildVectors(
  workspace: Workspace,
  rows: Row[],
  ngrams: Handle<"PassageNgrams">,
  decoder: Handle<"FeatureNameDecoder">,
  typeCount: number,
): { vectors: Handle<"SparseRows">; width: number; featureNames: StringTable } {
  const { kernels } = workspace;
  const frequencies = kernels.getPassageFrequencies(ngrams);
  const rankedIds = workspace.allocate(Uint32Array, BLOCK_SIZE);
  kernels.excludeFeaturesBelow(frequencies, typeCount, frequencies, MIN_PASSAGE_FREQUENCY);
  const width = kernels.rankFeatures(frequencies, typeCount, BLOCK_SIZE, decoder, rankedIds);
  const columnMap = workspace.allocate(Int32Array, typeCount);
  kernels.invertRanking(rankedIds, width, columnMap, typeCount);
  const vectors = kernels.allocateSparseRows(rows.length, width, rows.length * width);
  const denseRow = offsetPointer(Float64Array, workspace.allocateZeroed(Float64Array, width + 1), 1);
  let passageIndex = 0;
  for (const { length } of rows) {
    kernels.addMeanRootFrequencies(ngrams, passageIndex, (passageIndex += length), columnMap, denseRow);
    kernels.appendDenseRow(vectors, denseRow);
  }
  return {
    vectors,
    width,
    featureNames: copyOutStrings(workspace, kernels.decodeFeatureNames(decoder, rankedIds, width)),
  };
}

function countNgrams(
  workspace: Workspace,
  { source, rows, poolSize }: KernelInput,
  family: SymbolFamily,
): { trie: NgramTrie; ngramLists: Handle<"PassageNgrams">[] } {
  const { kernels } = workspace;
  const passages = rows.flat();
  const poolPassageCount = rows.slice(0, poolSize).flat().length;
  const reader = family.createReader(workspace, source, passages, poolPassageCount);
  const { trie } = reader;
  const ngramLists = family.blocks.map(() => kernels.createPassageNgrams());
  passages.forEach((passage, passageIndex) => {
    const symbols = reader.readSymbols(passage);
    const idsByLength = trie.addSymbols(symbols.ids, symbols.length, false);
    family.blocks.forEach(({ n }, index) => {
      const { ids, length } = idsByLength[n - 1];
      kernels.addPassageNgrams(ngramLists[index], ids, length, trie.getTypeCount(n), passageIndex < poolPassageCount);
    });
  });
  return { trie, ngramLists };
}

function computeKernelTerm(workspace: Workspace, input: KernelInput, familyIndex: number): KernelTerm {
  const { kernels } = workspace;
  const { rows, poolSize, keptRowCount } = input;
  const family = SYMBOL_FAMILIES[familyIndex];
  const { trie, ngramLists } = countNgrams(workspace, input, family);
  const cellCount = rows.length * (poolSize + 1);
  const kernel = workspace.allocateZeroed(Float64Array, cellCount);
  const products = workspace.allocate(Float64Array, rows.length * poolSize);
  const addBlock = ({ n, weight }: NgramBlock, ngrams: Handle<"PassageNgrams">): KernelBlock[] => {
    const decoder = trie.createNameDecoder(n, family.name !== "chars");
    const { vectors, width, featureNames } = buildVectors(workspace, rows, ngrams, decoder, trie.getTypeCount(n));
    if (width === 0) return [];
    if (input.scalesFeatures) kernels.applyParetoScaling(vectors, poolSize);
    const calculator = DistanceCalculator.fromRows(workspace, vectors, DOT_PRODUCT);
    const otherProducts = offsetPointer(Float64Array, products, poolSize ** 2);
    calculator.writeRectangle([0, poolSize, 0, poolSize], width, products, poolSize);
    calculator.writeRectangle([poolSize, rows.length, 0, poolSize], width, otherProducts, poolSize);
    const factor = kernels.addBlockKernel(vectors, products, poolSize, weight / TOTAL_WEIGHT, kernel);
    const name = `${family.name}:${n}`;
    return [{ name, featureNames, factor, vectors: copyOutRows(workspace, vectors, keptRowCount, width) }];
  };
  const blocks = family.blocks.flatMap((block, index) => workspace.withScope(() => addBlock(block, ngramLists[index])));
  return { familyIndex, blocks, kernel: workspace.copyOutShared(Float64Array, kernel, cellCount) };
}

/** An item is a family of symbols. */
export default defineTask("verification-kernel", async (input: KernelInput, { workspace, items }) => {
  const terms: KernelTerm[] = [];
  for await (const familyIndex of items)
    terms.push(workspace.withScope(() => computeKernelTerm(workspace, input, familyIndex)));
  return terms;
});
