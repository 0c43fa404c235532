export { computeClassMoments, convertToDeviations } from "./moments";
export { shrinkCentroid } from "./shrunken-centroids";
export { fitSupportVectors } from "./support-vectors";
export { multiplyElementwise, scoreLinearClasses } from "./weights";
