export { createDistanceContext, hasNonNegativeShiftedValues, setDistanceFeatureCount } from "./context";
export {
  computeCosineDistances,
  computeDotProducts,
  convertCosineDistancesToAngles,
  writeSelfDotProducts,
} from "./cosine";
export { cacheDensePanels } from "./feature-block";
export { findAsymmetricPair, findInvalidDistance } from "./formula-checks";
export { countLeadingDenseFeatures, finishFormulaSums, getFormulaSumsLength, sumFormulaByLists } from "./formula-lists";
export { recomputeFormulaSums, reduceFormulaByPanels, reduceFormulaByText, sumFormulaWhere } from "./formula-panels";
export {
  computeMinkowskiDistances,
  computePowerSumsFromMinima,
  computePowerSumsFromMoments,
  computePowerSumsFromProducts,
  computePowerSumsFromScaledProducts,
  computePowerSumsFromTernary,
} from "./minkowski";
export { mergeNearestNeighbors, updateNearestNeighbors } from "./nearest-neighbors";
export { computeUnitScales, sumSelfPowers } from "./norms";
export {
  convertManhattanToDeltaPrime,
  convertManhattanToRatio,
  isTileBufferWithinLimit,
  scaleTileBuffer,
} from "./ratios";
export {
  countEitherNonzero,
  countGreaterFeatures,
  sumAbsDiffPowers,
  sumMixedMoments,
  sumRelativeAbsDiffs,
  sumShiftedMinima,
  sumShiftedProducts,
} from "./sums";
export {
  copyTileBuffer,
  createTile,
  getTileBufferLength,
  getTileBufferStride,
  includeAllPairs,
  transposeTileBuffer,
} from "./tile";
