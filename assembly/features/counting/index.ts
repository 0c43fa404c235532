export { excludeShortWords, findBigramWordIds, scoreBigrams } from "./association";
export { computeColumnBound, fillColumnMap, invertColumnMap, renumberColumnMap } from "./column-maps";
export {
  accumulateColumnSums,
  allocateSparseRows,
  appendFrequencies,
  appendTokenRow,
  finishSparseRow,
  getSparseColumns,
  getSparseRowStarts,
  getSparseValues,
  multiplyColumnsByWeights,
  scatterCountsToDenseRow,
} from "./frequencies";
export { createNgramCache, extendCachedNgrams, MAX_CACHED_NGRAM_LENGTH, MAX_CACHED_SYMBOL_COUNT } from "./ngram-cache";
export {
  createFeatureNameDecoder,
  createNgramTable,
  decodeFeatureNames,
  extendNgrams,
  findNgramIds,
  getLatestNgramIds,
  getNgramPairs,
  internFrequentNgrams,
  internNgrams,
} from "./ngrams";
export { packCountCells, remapCountCells, unpackCountCells } from "./packed-cells";
export { computeTopKThreshold, excludeFeaturesBelow, invertRanking, rankFeatures } from "./ranking";
export {
  addSumsById,
  clearClosedCounterRows,
  closeCounterRow,
  countIds,
  countIdsInRows,
  createRowCounter,
  discardCounterRow,
  getClosedCellCount,
  getCounterCells,
  getCounterOverflowCounts,
  getCounterRowBounds,
  getCounterSums,
  remapIds,
  reopenCounterRow,
} from "./row-counter";
export { countSurfaceFeatures, createSurfaceCounter, finishSurfaceMeasures, SurfaceMeasure } from "./surface";
export { addNormalizedListEntries, checkListEntries, excludeByWordList } from "./word-lists";

// Exported only to prevent inlining: V8 switches to optimized code between calls, and a long sort is one call.
export { runRadixSortPass } from "./ranking";
