export { computeColumnMoments, countVaryingColumns, recomputeDeviationsInRowOrder } from "./column-stats";
export { multiplyScatterMatrix, projectOntoAxes, zeroAbsentCells } from "./covariance";
export { mapValuesByFormula } from "./formula-map";
export { applyQuantileTransform, scaleByDiversity } from "./order-statistics";
export { rankValuesByText } from "./text-ranks";
export {
  applyLinearRankWeights,
  applySignedSquareRoot,
  blendVectorsByRank,
  clampValues,
  quantizeValues,
  scaleByEntropy,
  scaleColumnsToUnitNorm,
  standardizeColumns,
} from "./value-maps";
export {
  copyVectors,
  createVectors,
  createVectorsFromDense,
  densifyVector,
  getFittedVectorCount,
  getVectorAbsentValues,
  getVectorColumnCount,
  getVectorColumnRank,
  getVectorColumns,
  getVectorCount,
  getVectorRowStarts,
  getVectorValues,
} from "./vectors";
