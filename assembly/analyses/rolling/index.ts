export { accumulateAuthorDistances, computeMeanRowDeviation, findTwoSmallestPerRow, runViterbi } from "./segments";
export { appendWindowRows, copySparseRowsWithCapacity } from "./windows";
