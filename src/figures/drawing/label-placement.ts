// Positions for the labels of points, such that no label overlaps another or a marker. Coordinates are pixels.
import { range, sort } from "d3";

export interface Position {
  x: number;
  y: number;
}

/** `x` and `y` are its center. */
export interface Box extends Position {
  halfWidth: number;
  halfHeight: number;
}

export interface Frame {
  width: number;
  height: number;
}

export interface PlacedLabel extends Box {
  /** The line from the point to a label that is not adjacent to it. */
  leader: [Position, Position] | undefined;
}

/** A label's size, at the position of its point. */
export interface LabelRequest extends Box {
  markerRadius: number;
}

/** The distances from a marker at which a label is tried. All but the first need a leader line. */
const GAPS = [1.5, 8, 14, 21, 29, 38, 48, 60, 74, 90, 108, 128, 150];
/** Starting to the right, and alternating above and below, so that a tie goes to the position that reads best. */
const DIRECTIONS = sort(range(24), (step) => (step % 6 === 0 ? step % 12 : 12)).map((step) => ({
  x: Math.cos((step * Math.PI) / 12),
  y: Math.sin((step * Math.PI) / 12),
}));

/** Costs, in pixels of leader line. */
const LEADER_THROUGH_LABEL_COST = 150;
const LEADER_THROUGH_MARKER_COST = 12;
const LEADER_CROSSING_COST = 25;
/** For a label without a leader that is as near to another marker as to its own. */
const AMBIGUITY_COST = 30;
const OVERLAP_COST = 1e4;
const PASS_COUNT = 4;

export function hasOverlap(a: Box, b: Box, margin = 0): boolean {
  return (
    Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth + margin &&
    Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight + margin
  );
}

export function isInsideFrame({ x, y, halfWidth, halfHeight }: Box, { width, height }: Frame): boolean {
  return x > halfWidth && x < width - halfWidth && y > halfHeight && y < height - halfHeight;
}

/** By the separating axis theorem: the axes are those of the box, and the segment's normal. */
function crossesBox([from, to]: [Position, Position], box: Box): boolean {
  const [halfX, halfY] = [(to.x - from.x) / 2, (to.y - from.y) / 2];
  const [x, y] = [from.x + halfX - box.x, from.y + halfY - box.y];
  return (
    Math.abs(x) < box.halfWidth + Math.abs(halfX) &&
    Math.abs(y) < box.halfHeight + Math.abs(halfY) &&
    Math.abs(x * halfY - y * halfX) < box.halfWidth * Math.abs(halfY) + box.halfHeight * Math.abs(halfX)
  );
}

function computeCrossProduct(origin: Position, a: Position, b: Position): number {
  return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

function crossesSegment(a: [Position, Position], b: [Position, Position]): boolean {
  return (
    computeCrossProduct(a[0], a[1], b[0]) * computeCrossProduct(a[0], a[1], b[1]) < 0 &&
    computeCrossProduct(b[0], b[1], a[0]) * computeCrossProduct(b[0], b[1], a[1]) < 0
  );
}

/** The label starts or ends at the leader's end, unless that is nearly vertical. */
function createCandidate(request: LabelRequest, direction: Position, gap: number): PlacedLabel {
  const { halfWidth, halfHeight, markerRadius } = request;
  const getPosition = (distance: number): Position => ({
    x: request.x + direction.x * distance,
    y: request.y + direction.y * distance,
  });
  const isAdjacent = gap === GAPS[0];
  // A marker's box reaches further along a diagonal.
  const end = getPosition(markerRadius / Math.max(Math.abs(direction.x), Math.abs(direction.y)) + gap);
  const isVertical = Math.abs(direction.x) < 0.1;
  return {
    x: end.x + (isVertical ? 0 : Math.sign(direction.x) * halfWidth),
    y: end.y + (Math.abs(direction.y) > 0.8 ? Math.sign(direction.y) * halfHeight : 0),
    halfWidth,
    halfHeight,
    leader: isAdjacent ? undefined : [getPosition(markerRadius - 1), end],
  };
}

/** Returns the cost of `candidate` for the label at `index`, or any larger value once it exceeds `maxCost`. */
function computeCost(
  candidate: PlacedLabel,
  index: number,
  labels: (PlacedLabel | undefined)[],
  markers: Box[],
  maxCost: number,
): number {
  const { leader } = candidate;
  let cost = 0;
  for (let otherIndex = 0; otherIndex < markers.length && cost < maxCost; otherIndex++) {
    if (otherIndex === index) continue;
    const marker = markers[otherIndex];
    if (hasOverlap(candidate, marker)) cost += OVERLAP_COST;
    else if (leader ? crossesBox(leader, marker) : hasOverlap(candidate, marker, GAPS[0] + 1))
      cost += leader ? LEADER_THROUGH_MARKER_COST : AMBIGUITY_COST;
    const label = labels[otherIndex];
    if (!label) continue;
    if (hasOverlap(candidate, label)) cost += OVERLAP_COST;
    if (leader && crossesBox(leader, label)) cost += LEADER_THROUGH_LABEL_COST;
    if (label.leader && crossesBox(label.leader, candidate)) cost += LEADER_THROUGH_LABEL_COST;
    if (leader && label.leader && crossesSegment(leader, label.leader)) cost += LEADER_CROSSING_COST;
  }
  return cost;
}

/**
 * Moves each label in turn to its cheapest position, starting with the most crowded points, for a few passes. Returns
 * `undefined` for a label that has no free position. Labels also avoid `otherMarkers`.
 */
export function placeLabels(
  requests: LabelRequest[],
  frame: Frame,
  otherMarkers: Box[] = [],
): (PlacedLabel | undefined)[] {
  const markers = [
    ...requests.map(({ x, y, markerRadius }): Box => ({ x, y, halfWidth: markerRadius, halfHeight: markerRadius })),
    ...otherMarkers,
  ];
  const order = sort(
    requests.keys(),
    (index) => -markers.filter((marker) => hasOverlap(marker, markers[index], 40)).length,
  );
  const labels: (PlacedLabel | undefined)[] = markers.map(() => undefined);
  for (let pass = 0; pass < PASS_COUNT; pass++) {
    for (const index of order) {
      let [bestLabel, minCost] = [undefined as PlacedLabel | undefined, OVERLAP_COST];
      for (const gap of GAPS) {
        for (const direction of DIRECTIONS) {
          if (gap >= minCost) break;
          const candidate = createCandidate(requests[index], direction, gap);
          if (!isInsideFrame(candidate, frame)) continue;
          const cost = gap + computeCost(candidate, index, labels, markers, minCost - gap);
          if (cost < minCost) [bestLabel, minCost] = [candidate, cost];
        }
      }
      labels[index] = bestLabel;
    }
  }
  return labels.slice(0, requests.length);
}

/** The number of labels that another's leader line passes through. */
export function countCrossedLabels(labels: PlacedLabel[]): number {
  return labels.filter((label) =>
    labels.some((other) => other !== label && other.leader && crossesBox(other.leader, label)),
  ).length;
}
