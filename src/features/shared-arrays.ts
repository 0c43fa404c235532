// Copies into shared memory, where a table keeps all its arrays.
import type { Handle } from "../engine/generated/kernels.ts";
import type { ElementOf } from "../engine/pointers.ts";
import type { Workspace } from "../engine/workspace.ts";
import { type ArrayType, createSharedArray, type NumberArray } from "../utils/typed-arrays.ts";

export function concatShared<T extends NumberArray>(arrayType: ArrayType<T>, ...arrays: ArrayLike<number>[]): T {
  const length = arrays.reduce((total, array) => total + array.length, 0);
  const result = createSharedArray(arrayType, length);
  let offset = 0;
  for (const array of arrays) {
    result.set(array, offset);
    offset += array.length;
  }
  return result;
}

export function copyOutList<T extends NumberArray>(
  workspace: Workspace,
  arrayType: ArrayType<T>,
  list: NoInfer<Handle<"List", ElementOf<T>>>,
): T {
  const { kernels } = workspace;
  return workspace.copyOutShared(arrayType, kernels.getListItems(list), kernels.getListLength(list));
}
