import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import { copyOutEncodedRows, type EncodedRows } from "./examples.ts";

/** Encodes a row-major matrix, in one item. NaNs with different payloads are different symbols. */
export default defineTask<{ columnCount: number; values: Float64Array }, EncodedRows>(
  "knn-encode",
  async ({ columnCount, values }, { workspace }) => {
    const dictionary = workspace.kernels.createValueDictionary(values.length);
    const cells = workspace.copyIn(values);
    const codes = workspace.allocate(Uint32Array, values.length);
    for (let offset = 0; offset < values.length; offset += columnCount) {
      const rowValues = offsetPointer(Float64Array, cells, offset);
      workspace.kernels.encodeNumericRow(dictionary, rowValues, columnCount, offsetPointer(Uint32Array, codes, offset));
    }
    return copyOutEncodedRows(workspace, dictionary, codes, values.length / columnCount, columnCount);
  },
);
