// Silhouette widths (Rousseeuw 1987). They are computed from each text's sum of distances to each cluster. Those sums
// add up when clusters merge, so one pass over the matrix serves every cut of a dendrogram.
import { allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../engine/arena";
import { areAllBelow, Ptr } from "../engine/pointer";
import { allocatePaddedRow, padLength } from "./row-search";

@unmanaged
export class SilhouetteState {
  textCount: u32;
  k: u32;
  labels: Ptr<u32>;
  sizes: Ptr<u32>;
  sums: Ptr<f64>;

  @inline getSums(cluster: u32): Ptr<f64> {
    return this.sums.offsetBy(cluster * padLength(this.textCount));
  }
}

function addRow(totals: Ptr<f64>, row: Ptr<f64>, length: u32): void {
  for (let i: u32 = 0; i < length; i += 2) totals.storeVector(i, f64x2.add(totals.loadVector(i), row.loadVector(i)));
}

/**
 * Returns an accumulator for silhouette widths. Each of `labels` is below `k`, and merging clusters changes them. Call
 * `addSilhouetteRow` next, for each text in order.
 */
export function createSilhouetteState(textCount: u32, labels: Ptr<u32>, k: u32): SilhouetteState {
  if (!ASC_NO_ASSERT) assert(areAllBelow(labels, textCount, k), "every label must be below k");
  const state = createStruct<SilhouetteState>();
  state.textCount = textCount;
  state.k = k;
  state.labels = labels;
  state.sizes = allocateZeroedArray<u32>(k);
  state.sums = allocateZeroedArray<f64>(<u64>k * padLength(textCount) + 1);
  return state;
}

/**
 * Adds `cells`, the distances from `text` to all later texts, to the sums of both texts of each pair. Overwrites the
 * value after the end of `cells`.
 */
export function addSilhouetteRow(state: SilhouetteState, text: u32, cells: Ptr<f64>): void {
  if (!ASC_NO_ASSERT) assert(text < state.textCount, "text must be below textCount");
  const length = state.textCount - text - 1;
  const labels = state.labels.offsetBy(text + 1);
  const cluster = state.labels[text];
  state.sizes[cluster] += 1;
  // The last vector load may overrun the row.
  cells[length] = 0;
  addRow(state.getSums(cluster).offsetBy(text + 1), cells, length);

  const mark = getArenaMark();
  const clusterSums = allocateZeroedArray<f64>(state.k);
  for (let i: u32 = 0; i < length; i++) clusterSums[labels[i]] += cells[i];
  for (let otherCluster: u32 = 0; otherCluster < state.k; otherCluster++)
    state.getSums(otherCluster)[text] += clusterSums[otherCluster];
  resetArena(mark);
}

/** Merges the cluster of `textB` into that of `textA`. */
export function mergeSilhouetteClusters(state: SilhouetteState, textA: u32, textB: u32): void {
  const labels = state.labels;
  const targetCluster = labels[textA];
  const sourceCluster = labels[textB];
  addRow(state.getSums(targetCluster), state.getSums(sourceCluster), state.textCount);
  state.sizes[targetCluster] += state.sizes[sourceCluster];
  state.sizes[sourceCluster] = 0;
  for (let text: u32 = 0; text < state.textCount; text++)
    if (labels[text] == sourceCluster) labels[text] = targetCluster;
}

/** Writes each text's silhouette width, and returns their mean. A text in a singleton or in the only cluster gets 0. */
export function computeSilhouetteWidths(state: SilhouetteState, widths: Ptr<f64>): f64 {
  const mark = getArenaMark();
  const textCount = state.textCount;
  const labels = state.labels;
  const betweenMeans = allocatePaddedRow(textCount);
  for (let text: u32 = 0; text < textCount; text++) betweenMeans[text] = Infinity;
  for (let cluster: u32 = 0; cluster < state.k; cluster++) {
    if (state.sizes[cluster] == 0) continue;
    const sums = state.getSums(cluster);
    const size = f64x2.splat(state.sizes[cluster]);
    const clusterIds = i32x4.splat(cluster);
    for (let i: u32 = 0; i < textCount; i += 2) {
      const isMember = i64x2.extend_low_i32x4_s(i32x4.eq(labels.loadVector(i), clusterIds));
      const minima = f64x2.pmin(betweenMeans.loadVector(i), f64x2.div(sums.loadVector(i), size));
      betweenMeans.storeVector(i, v128.bitselect(betweenMeans.loadVector(i), minima, isMember));
    }
  }
  let total: f64 = 0;
  for (let text: u32 = 0; text < textCount; text++) {
    const peerCount = state.sizes[labels[text]] - 1;
    const withinMean = state.getSums(labels[text])[text] / peerCount;
    const denominator = max(withinMean, betweenMeans[text]);
    widths[text] =
      peerCount > 0 && denominator > 0 && denominator < Infinity ? (betweenMeans[text] - withinMean) / denominator : 0;
    total += widths[text];
  }
  resetArena(mark);
  return total / textCount;
}
