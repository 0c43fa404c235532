import { AgreementScore, type Handle } from "../engine/generated/kernels.ts";
import { withWorkspace, type Workspace } from "../engine/workspace.ts";

/** The `excludedAuthor` of a scoring kernel that is to use all texts. */
export const NO_AUTHOR = -1;

/** Returns an id for each value. Distinct values are numbered from 0, in order of first appearance. */
export function encodeLabels<T>(values: Iterable<T>): Uint32Array {
  const ids = new Map<T, number>();
  return Uint32Array.from(values, (value) => ids.getOrInsert(value, ids.size));
}

/** Returns the number of distinct ids in a result of `encodeLabels`. */
export function countLabels(ids: Uint32Array): number {
  return ids.reduce((count, id) => Math.max(count, id + 1), 0);
}

/** Copies each text's label id into the workspace, and groups the texts by it. */
export function copyInGroups(workspace: Workspace, ids: Uint32Array): Handle<"TextGroups"> {
  return workspace.kernels.groupTextsByLabel(workspace.copyIn(ids), ids.length, countLabels(ids));
}

/** `a` and `b` are two labelings of the same texts, from `encodeLabels`. */
export function computeAdjustedRand(a: Uint32Array, b: Uint32Array): number {
  return withWorkspace((workspace) =>
    workspace.kernels.computeClusterAgreement(
      copyInGroups(workspace, a),
      workspace.copyIn(b),
      countLabels(b),
      AgreementScore.AdjustedRand,
      NO_AUTHOR,
    ),
  );
}
