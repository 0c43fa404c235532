export { createCellSorter } from "./cell-sorter";
export { addLinearCombination, addScaledVector } from "./dense";
export { addLanczosProducts, createLanczos, extractLanczosEigenpairs, writeLanczosPair } from "./lanczos";
export {
  addSparseRowToDense,
  appendDenseRow,
  compressDenseRow,
  convertInt64ToFloat64,
  densifySparseRow,
  mirrorUpperTriangle,
} from "./layouts";
export { createIndexSequence } from "./sort";
export { createSparseRows, setColumnRanks } from "./sparse-rows";
export { transposeStrip } from "./transpose";
export { findAsymmetricCell, findInvalidColumn, findValueOutOfRange } from "./validation";

// Exported only to prevent inlining: V8 switches to optimized code between calls, and an inversion is one call.
export { multiplyRowsByVector } from "./cholesky";
