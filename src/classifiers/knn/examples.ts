import { countLabels } from "../../clustering/labels.ts";
import type { Handle, Pointer } from "../../engine/generated/kernels.ts";
import type { Workspace } from "../../engine/workspace.ts";

/** Dictionary-encoded rows, with one code for each distinct value in each column. The arrays are in shared memory. */
export interface EncodedRows {
  columnCount: number;
  /** Row-major: the training rows, then the test rows. */
  codes: Uint32Array;
  /** By code: the value as a number, or NaN for a symbol. */
  numbers: Float64Array;
}

export interface Examples extends EncodedRows {
  /** The class of each training row, numbered from 0. */
  classIds: Uint32Array;
}

/** Squares of products of larger numbers would overflow. */
export const MAX_FEATURE_VALUE = 1e60;

export function copyInExamples(
  workspace: Workspace,
  { columnCount, codes, numbers, classIds }: Examples,
): Handle<"KnnExamples"> {
  return workspace.kernels.createKnnExamples(
    classIds.length,
    columnCount,
    workspace.copyIn(codes),
    workspace.copyIn(numbers),
    numbers.length,
    workspace.copyIn(classIds),
    countLabels(classIds),
  );
}

export function copyOutEncodedRows(
  workspace: Workspace,
  dictionary: Handle<"ValueDictionary">,
  codes: Pointer<"u32">,
  rowCount: number,
  columnCount: number,
): EncodedRows {
  const { kernels } = workspace;
  return {
    columnCount,
    codes: workspace.copyOutShared(Uint32Array, codes, rowCount * columnCount),
    numbers: workspace.copyOutShared(
      Float64Array,
      kernels.getDictionaryNumbers(dictionary),
      kernels.getDictionarySize(dictionary),
    ),
  };
}
