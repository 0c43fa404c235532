export { multiplyDoubleCenteredMatrix, squareDistanceRow } from "./classical-scaling";
