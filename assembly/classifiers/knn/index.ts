export {
  createValueDictionary,
  encodeNumericRow,
  getDictionaryNumbers,
  getDictionarySize,
  getDictionaryValueBytes,
  getDictionaryValueLength,
} from "./dictionary";
export { createKnnExamples, KnnMetric } from "./examples";
export { FeatureStat, FeatureWeighting, fitKnnFeature } from "./feature-weights";
export { createKnnQuery } from "./query";
export {
  countExampleFields,
  countExampleLines,
  createExampleReader,
  EXAMPLE_OVERRUN_BYTES,
  FieldSeparator,
  formatExampleRow,
  LineStatus,
  readExampleLine,
} from "./reader";
export { computeKnnClassDistances, createKnnSearch, prepareKnnQueryBatch } from "./search";
export { createVoteCounter, getKnnNearestDistance, predictKnnClass, VoteDecay } from "./vote";
