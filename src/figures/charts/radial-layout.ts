// The positions of an unrooted tree's nodes, with its leaves on a circle.
import { cluster, type HierarchyPointNode, interpolateNumber, max, min, quantize, range, stratify } from "d3";
import { Random } from "../../utils/random.ts";

export interface TreeNode {
  /** An index into the nodes, or null for the root. */
  parent: number | null;
  /** For a leaf, an index into the texts. */
  text: number | null;
  /** The fraction of trees that have the split above this node. Null for leaves and the root. */
  support: number | null;
}

/** `data` is an index into the nodes, `x` is an angle, and `y` is a fraction of the radius. */
export type RadialNode = HierarchyPointNode<number>;

/** The angle between adjacent leaves of different parents, relative to that between siblings. */
const SUBTREE_SEPARATION = 1.25;
/** An unresolved node is this many levels further from its children for each radian that they span. */
const LEVELS_PER_RADIAN = 1.5;
const MAX_COUNTED_SPAN = 1.5;

/** Whether more than three branches meet at `node`, so that the tree does not say how they join: a polytomy. */
export function isUnresolved({ children = [], parent }: RadialNode): boolean {
  return children.length + (parent ? 1 : 0) > 3;
}

/**
 * Returns the root. The order of a node's branches has no meaning, so it is shuffled: in the order of the input, names
 * that sort by year or by author would look like clusters.
 */
export function layOutRadialTree(nodes: readonly TreeNode[], seed: number): RadialNode {
  const hierarchy = stratify<number>()
    .id(String)
    .parentId((index) => nodes[index].parent?.toString())(new Random(seed).shuffle(range(nodes.length)));
  const root = cluster<number>()
    .size([2 * Math.PI, 1])
    .separation((a, b) => (a.parent === b.parent ? 1 : SUBTREE_SEPARATION))(hierarchy);
  root.eachAfter((node) => {
    const { children } = node;
    const span = isUnresolved(node) ? Math.min(children!.at(-1)!.x - children![0].x, MAX_COUNTED_SPAN) : 0;
    node.y = children ? max(children, ({ y }) => y)! + 1 + LEVELS_PER_RADIAN * span : 0;
  });
  const levelCount = root.y;
  return root.each((node) => void (node.y = 1 - node.y / levelCount));
}

type PolarPoint = [angle: number, radius: number];

/**
 * Returns the path from `parent` to each of its children. From a resolved node it follows the parent's circle, and from
 * an unresolved one it is a straight ray to the circle of the innermost child. It ends radially, so no two paths cross.
 */
export function traceBranches(parent: RadialNode): PolarPoint[][] {
  const { children = [] } = parent;
  const innermostRadius = min(children, ({ y }) => y)!;
  const traceRay = (angle: number): PolarPoint[] => [
    [parent.x, parent.y],
    [angle, innermostRadius],
  ];
  const traceArc = (angle: number): PolarPoint[] =>
    quantize(interpolateNumber(parent.x, angle), Math.ceil(Math.abs(angle - parent.x) * 20) + 2).map((x) => [
      x,
      parent.y,
    ]);
  return children.map(({ x, y }) => [...(isUnresolved(parent) ? traceRay : traceArc)(x), [x, y]]);
}
