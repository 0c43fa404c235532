// Divides a sweep into items, so that equivalent settings are computed once and sums are shared wherever possible.
//
//   series   a setting as the user named it: measure, transform, norm, skip and culling
//   curve    the series that always give the same distances, such as cosine under every norm
//   group    the curves that use the same running sums
//   item     a range of consecutive MFW sizes of one group, which a thread claims
import type { Selection } from "../../../features/types.ts";
import { estimateDistanceMs } from "../../../measures/cost.ts";
import { type CompiledMethod, hasVectorsPerSize, type Method } from "../../../measures/method.ts";
import { groupBy, sum } from "../../../utils/lists.ts";

type CurveMethod = Method & { curveIndex: number };

export interface Curve {
  selectionIndex: number;
  method: CurveMethod;
  compiledMethod: CompiledMethod;
}

export interface CurveGroup {
  selectionIndex: number;
  /** Consecutive groups with the same key have the same vectors. */
  vectorsKey: string;
  methods: CurveMethod[];
}

/** The MFW sizes with indices from `startIndex` up to `endIndex`. */
export interface GridItem {
  groupIndex: number;
  startIndex: number;
  endIndex: number;
}

/** An item takes about this long: much less than a whole sweep, and much more than setting up its group. */
const TARGET_ITEM_MS = 12;
/** The time of one eval for each pair of texts. */
const SCORING_NS_PER_PAIR = 4;

function hasTernaryVectors({ scaling, transform }: CompiledMethod): boolean {
  return [...scaling, ...transform].at(-1)?.isTernary === true;
}

/** Whether the sums at one MFW size can be extended to the next. */
function isIncremental({ compiledMethod }: Curve): boolean {
  const { metric, norm } = compiledMethod;
  return (
    !hasVectorsPerSize(compiledMethod) &&
    !metric.restartsSums &&
    (!norm || metric.power === 2 || metric.power === 4 || (hasTernaryVectors(compiledMethod) && !metric.formula))
  );
}

function getVectorsKey({ selectionIndex, compiledMethod }: Curve): string {
  return `${selectionIndex} ${compiledMethod.vectorsKey}`;
}

/** Curves with the same vectors and the same key use the same sums over pairs. */
function getSumsKey({ compiledMethod }: Curve): string {
  const { metric, distancesKey } = compiledMethod;
  if (metric.usesProductsOnly || (metric.power && hasTernaryVectors(compiledMethod))) return "products";
  return metric.power === 4 ? "fourth powers" : distancesKey;
}

/** Returns the time of one group at each MFW size. */
function estimateGroupMs(curves: Curve[], selection: Selection, evalCount: number): number[] {
  const pairCount = selection.textCount ** 2 / 2;
  const scoringMs = (curves.length * evalCount * pairCount * SCORING_NS_PER_PAIR) / 1e6;
  return selection.widths.map((width, sizeIndex) => {
    const featureCount = curves.every(isIncremental) ? width - (selection.widths[sizeIndex - 1] ?? 0) : width;
    return estimateDistanceMs(selection, curves[0].compiledMethod, pairCount, featureCount) + scoringMs;
  });
}

/** Every shard of a sweep computes this plan, so it must not depend on the machine. */
export function planGrid(
  curves: Curve[],
  selections: Selection[],
  evalCount: number,
  minItemCount: number,
): { groups: CurveGroup[]; gridItems: GridItem[]; estimatedMs: number } {
  const curvesByGroup = groupBy(curves, getVectorsKey).flatMap((members) => groupBy(members, getSumsKey));
  const groups = curvesByGroup.map((members) => ({
    selectionIndex: members[0].selectionIndex,
    vectorsKey: getVectorsKey(members[0]),
    methods: members.map(({ method }) => method),
  }));
  const costsByGroup = curvesByGroup.map((members) =>
    estimateGroupMs(members, selections[members[0].selectionIndex], evalCount),
  );

  const estimatedMs = sum(costsByGroup.flat());
  const minItemMs = Math.min(TARGET_ITEM_MS, estimatedMs / minItemCount);
  const gridItems: GridItem[] = [];
  costsByGroup.forEach((costs, groupIndex) => {
    for (let startIndex = 0, endIndex = 1, itemMs = 0; endIndex <= costs.length; endIndex++) {
      itemMs += costs[endIndex - 1];
      if (itemMs < minItemMs && endIndex < costs.length) continue;
      gridItems.push({ groupIndex, startIndex, endIndex });
      [startIndex, itemMs] = [endIndex, 0];
    }
  });
  return { groups, gridItems, estimatedMs };
}
