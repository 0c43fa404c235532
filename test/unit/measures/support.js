import { withWorkspace } from "../../../src/engine/workspace.ts";
import { DistanceCalculator } from "../../../src/measures/distance-calculator.ts";
import { DOT_PRODUCT } from "../../../src/measures/method.ts";
import { toSparseRows } from "../../reference/measures.js";

const sparseRowsCache = new WeakMap();

/** Returns the square matrix at each of `mfwSizes` in turn, from one calculator. */
export function computeSquares(rows, method, mfwSizes = [rows[0].length], { fittedRowCount, isIncremental } = {}) {
  return withWorkspace((workspace) => {
    const fullMethod = method === DOT_PRODUCT ? method : { transform: "none", norm: "none", ...method };
    const frequencies = workspace.copyInRows(sparseRowsCache.getOrInsertComputed(rows, toSparseRows));
    const calculator = DistanceCalculator.fromRows(workspace, frequencies, fullMethod, {
      fittedRowCount,
      isIncremental,
    });
    const output = workspace.allocate(Float64Array, rows.length ** 2);
    return mfwSizes.map((featureCount) => {
      calculator.writeSquare(featureCount, output);
      return workspace.copyOut(Float64Array, output, rows.length ** 2);
    });
  });
}
