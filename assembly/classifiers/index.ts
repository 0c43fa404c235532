export { computeSoftmax, fitInverseTemperature } from "./calibration";
export {
  computeDistanceContributions,
  computeLinearContributions,
  gatherClassWeights,
  selectTopContributions,
} from "./contributions";
export { computeClassCentroids, findBestClasses, findNearestRowPerClass } from "./nearest-class";
