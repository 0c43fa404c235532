import { Linkage } from "../engine/generated/kernels.ts";

/** `ward` is R's `ward.D2`. `ward.D` applies the same update to unsquared distances, as stylo does by default. */
export const LINKAGE_CODES = {
  ward: Linkage.Ward,
  "ward.D": Linkage.WardUnsquared,
  complete: Linkage.Complete,
  average: Linkage.Average,
  single: Linkage.Single,
} as const;
export type LinkageName = keyof typeof LINKAGE_CODES;
export const LINKAGES = Object.keys(LINKAGE_CODES) as LinkageName[];

/** The merges by ascending height. Merge m joins the clusters whose first texts are `pairs[2m]` < `pairs[2m + 1]`. */
export interface Dendrogram {
  pairs: Uint32Array;
  heights: Float64Array;
}

/** A row of SciPy's linkage matrix. With n texts, a node below n is a text, and node n + m is merge m. */
export interface Merge {
  left: number;
  right: number;
  height: number;
  size: number;
}

/** Returns the merges in SciPy's numbering, with the lower node on the left. */
export function listMerges({ pairs, heights }: Dendrogram): Merge[] {
  const textCount = heights.length + 1;
  const nodes = Array.from({ length: textCount }, (_, text) => text);
  const sizes = nodes.map(() => 1);
  return Array.from(heights, (height, mergeIndex) => {
    const [target, source] = [pairs[2 * mergeIndex], pairs[2 * mergeIndex + 1]];
    const [left, right] = [Math.min(nodes[target], nodes[source]), Math.max(nodes[target], nodes[source])];
    nodes[target] = textCount + mergeIndex;
    return { left, right, height, size: (sizes[target] += sizes[source]) };
  });
}

/** Returns the texts from left to right, as R orders them. */
export function computeLeafOrder(merges: readonly Merge[]): number[] {
  const textCount = merges.length + 1;
  const order: number[] = [];
  for (const stack = [2 * merges.length]; stack.length > 0;) {
    const node = stack.pop()!;
    if (node < textCount) order.push(node);
    else stack.push(merges[node - textCount].right, merges[node - textCount].left);
  }
  return order;
}
