export {
  accumulateRootMoments,
  appendRootFrequencies,
  centerGramMatrix,
  computeCenterProduct,
  createRidgeBlock,
  fitRidgeScales,
  normalizeRidgeRow,
} from "./blocks";
export { fitKernelRidge, predictRidgeHeldOut } from "./regression";
export { addRidgeBlockGram, extendRidgeRowSums, fitAndPredictKernelRidge } from "./sweep";
export { accumulateRidgeScores, accumulateRidgeWeights, centerRidgeWeights } from "./weights";
