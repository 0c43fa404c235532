export { addPassageNgrams, addMeanRootFrequencies, createPassageNgrams, getPassageFrequencies } from "./passage-ngrams";
export { addBlockKernel, applyParetoScaling, computeResidual } from "./kernel";
export {
  computeNormalizedScore,
  createRegression,
  excludeRegressionRows,
  getResidualCoefficients,
  regressRows,
} from "./partial-correlation";
export {
  computePassageSimilarities,
  createReferenceMatrix,
  ImpostorMeasure,
  setPassageDistances,
} from "./reference-matrix";
export { createRoundScorer, scoreImpostorRounds, TextRole } from "./rounds";
export { countTokenTypes, joinTokens, mapTokens } from "./symbols";
