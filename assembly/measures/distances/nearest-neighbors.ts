// The k nearest neighbors of each text, updated tile by tile, so that the full distance matrix is never stored.
import { allocateArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { Tile } from "./tile";

/**
 * Inserts a candidate into a top-k list that is sorted by distance and then by text index. That order is total, so the
 * result does not depend on the order of insertion. An empty entry has an infinite distance.
 */
function pushCandidate(distances: Ptr<f64>, texts: Ptr<i32>, k: u32, distance: f64, text: i32): void {
  let index = k;
  for (; index > 0; index--) {
    const previousDistance = distances[index - 1];
    if (previousDistance < distance || (previousDistance == distance && texts[index - 1] <= text)) break;
    if (index == k) continue;
    distances[index] = previousDistance;
    texts[index] = texts[index - 1];
  }
  if (index == k) return;
  distances[index] = distance;
  texts[index] = text;
}

const CHUNK_LENGTH: u32 = 8;

/** Returns whether any of CHUNK_LENGTH values is at most its entry of `thresholds` or at most `rowThreshold`. */
function isAnyWithinThreshold(values: Ptr<f64>, thresholds: Ptr<f64>, rowThreshold: f64): bool {
  const rowThresholds = f64x2.splat(rowThreshold);
  const a = f64x2.le(values.loadVector(0), f64x2.pmax(rowThresholds, thresholds.loadVector(0)));
  const b = f64x2.le(values.loadVector(2), f64x2.pmax(rowThresholds, thresholds.loadVector(2)));
  const c = f64x2.le(values.loadVector(4), f64x2.pmax(rowThresholds, thresholds.loadVector(4)));
  const d = f64x2.le(values.loadVector(6), f64x2.pmax(rowThresholds, thresholds.loadVector(6)));
  return v128.any_true(v128.or(v128.or(a, b), v128.or(c, d)));
}

/**
 * Pushes each right text into each left text's top-`k` list and, if `isSymmetric`, the reverse. Skips pairs in the same
 * group. `distances` and `texts` hold `k` entries per text from `firstText` on, initially Infinity and −1.
 */
export function updateNearestNeighbors(
  tile: Tile,
  tileBuffer: Ptr<f64>,
  groups: Ptr<u32>,
  isSymmetric: bool,
  firstText: u32,
  k: u32,
  distances: Ptr<f64>,
  texts: Ptr<i32>,
): void {
  if (!ASC_NO_ASSERT) {
    assert(k > 0, "k must be positive");
    assert(
      tile.leftStart >= firstText && (!isSymmetric || tile.rightStart >= firstText),
      "texts before firstText have no list",
    );
  }
  // Few pairs are nearer than the k-th distance of either list, so whole chunks are skipped by these thresholds.
  const mark = getArenaMark();
  const thresholds = allocateArray<f64>(tile.rightCount + CHUNK_LENGTH);
  for (let pair: u32 = 0; pair < tile.rightCount; pair++)
    thresholds[pair] = isSymmetric ? distances[(tile.rightStart + pair - firstText) * k + k - 1] : -Infinity;

  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const leftText = tile.leftStart + row;
    const leftListStart = (leftText - firstText) * k;
    const values = tile.getRow(tileBuffer, row);
    for (
      let chunkStart: u32 = 0, pairCount = tile.getPairCount(row);
      chunkStart < pairCount;
      chunkStart += CHUNK_LENGTH
    ) {
      if (
        !inline.always(
          isAnyWithinThreshold(
            values.offsetBy(chunkStart),
            thresholds.offsetBy(chunkStart),
            distances[leftListStart + k - 1],
          ),
        )
      )
        continue;
      for (let pair = chunkStart; pair < min(chunkStart + CHUNK_LENGTH, pairCount); pair++) {
        const rightText = tile.rightStart + pair;
        if (groups[leftText] == groups[rightText]) continue;
        pushCandidate(distances.offsetBy(leftListStart), texts.offsetBy(leftListStart), k, values[pair], rightText);
        if (!isSymmetric) continue;
        const rightListStart = (rightText - firstText) * k;
        pushCandidate(distances.offsetBy(rightListStart), texts.offsetBy(rightListStart), k, values[pair], leftText);
        thresholds[pair] = distances[rightListStart + k - 1];
      }
    }
  }
  resetArena(mark);
}

/** Merges another thread's top-`k` lists, `sourceDistances` and `sourceTexts`, into `distances` and `texts`. */
export function mergeNearestNeighbors(
  textCount: u32,
  k: u32,
  distances: Ptr<f64>,
  texts: Ptr<i32>,
  sourceDistances: Ptr<f64>,
  sourceTexts: Ptr<i32>,
): void {
  for (let listStart: u32 = 0; listStart < textCount * k; listStart += k) {
    for (let index = listStart; index < listStart + k && sourceTexts[index] >= 0; index++) {
      pushCandidate(
        distances.offsetBy(listStart),
        texts.offsetBy(listStart),
        k,
        sourceDistances[index],
        sourceTexts[index],
      );
    }
  }
}
