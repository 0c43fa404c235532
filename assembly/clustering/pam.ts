// Partitioning Around Medoids (Kaufman and Rousseeuw 1990): BUILD, then the best SWAP until none lowers the cost.
//
// Both phases read their next move from tables that decompose the cost of a swap as in FastPAM1 (Schubert and Rousseeuw
// 2019). With d1 and d2 the distances from a text o to its two nearest medoids:
//
//   addCosts[x]        = Σ over all o           min(d(o, x), d1)                      the cost after adding medoid x
//   removalCosts[m][x] = Σ over the o nearest m min(d(o, x), d2) − min(d(o, x), d1)   the extra cost of then removing m
//
// A move changes d1 or d2 for few texts, and only their rows of the matrix are read again.
import { allocateArray, createStruct, getArenaMark, resetArena } from "../engine/arena";
import { Ptr } from "../engine/pointer";
import { allocatePaddedRow, findFirstSumAtMost, findMinSum, padLength } from "./row-search";

/**
 * Costs that differ by less than this fraction of the one-medoid cost are equal, so that rounding never breaks a tie.
 */
const TOLERANCE: f64 = 1e-12;

/** Adds min(d, `newLimit`) − min(d, `oldLimit`) to each total, for the distances d of one text. */
function addClampedDifference(
  totals: Ptr<f64>,
  distances: Ptr<f64>,
  textCount: u32,
  oldLimit: f64,
  newLimit: f64,
): void {
  const oldLimits = f64x2.splat(oldLimit);
  const newLimits = f64x2.splat(newLimit);
  for (let x: u32 = 0; x < textCount; x += 4) {
    const source = distances.offsetBy(x);
    const target = totals.offsetBy(x);
    const even = f64x2.sub(f64x2.pmin(newLimits, source.loadVector(0)), f64x2.pmin(oldLimits, source.loadVector(0)));
    const odd = f64x2.sub(f64x2.pmin(newLimits, source.loadVector(2)), f64x2.pmin(oldLimits, source.loadVector(2)));
    target.storeVector(0, f64x2.add(target.loadVector(0), even));
    target.storeVector(2, f64x2.add(target.loadVector(2), odd));
  }
}

/** A medoid is identified by its slot in `medoids`. `nearestSlots` and `secondSlots` hold each text's two nearest. */
@unmanaged
class Pam {
  matrix: Ptr<f64>;
  textCount: u32;
  k: u32;
  tolerance: f64;
  medoids: Ptr<u32>;
  nearestSlots: Ptr<u32>;
  secondSlots: Ptr<u32>;
  d1: Ptr<f64>;
  d2: Ptr<f64>;
  addCosts: Ptr<f64>;
  removalCosts: Ptr<f64>;

  @inline getRow(text: u32): Ptr<f64> {
    return this.matrix.offsetBy(text * this.textCount);
  }

  @inline getRemovalCosts(slot: u32): Ptr<f64> {
    return this.removalCosts.offsetBy(slot * padLength(this.textCount));
  }

  /** Updates a text's two nearest medoids with the one in `slot`. A tie goes to the lower text index, as in R. */
  @inline updateNearestMedoids(text: u32, slot: u32, distance: f64): void {
    const d1 = this.d1[text];
    if (distance < d1 || (distance == d1 && this.medoids[slot] < this.medoids[this.nearestSlots[text]])) {
      this.secondSlots[text] = this.nearestSlots[text];
      this.d2[text] = d1;
      this.nearestSlots[text] = slot;
      this.d1[text] = distance;
    } else if (distance < this.d2[text]) {
      this.secondSlots[text] = slot;
      this.d2[text] = distance;
    }
  }

  computeCost(): f64 {
    let sum: f64 = 0;
    for (let text: u32 = 0; text < this.textCount; text++) sum += this.d1[text];
    return sum;
  }

  /** Adds the medoid that lowers the cost most, k times. Ties go to the lowest text index. */
  runBuildPhase(): void {
    const textCount = this.textCount;
    const addCosts = this.addCosts;
    const medoidPenalties = allocatePaddedRow(textCount);
    for (let text: u32 = 0; text < textCount; text++) {
      this.d1[text] = this.d2[text] = Infinity;
      this.nearestSlots[text] = 0;
      addClampedDifference(addCosts, this.getRow(text), textCount, 0, Infinity);
    }
    this.tolerance = TOLERANCE * findMinSum(addCosts, medoidPenalties, textCount);

    for (let slot: u32 = 0; slot < this.k; slot++) {
      const medoid = findFirstSumAtMost(
        addCosts,
        medoidPenalties,
        textCount,
        findMinSum(addCosts, medoidPenalties, textCount) + this.tolerance,
      );
      this.medoids[slot] = medoid;
      medoidPenalties[medoid] = Infinity;

      const distances = this.getRow(medoid);
      for (let text: u32 = 0; text < textCount; text++) {
        const distance = distances[text];
        if (distance > this.d2[text]) continue;
        if (distance < this.d1[text])
          addClampedDifference(addCosts, this.getRow(text), textCount, this.d1[text], distance);
        this.updateNearestMedoids(text, slot, distance);
      }
    }
  }

  /** Swaps until no swap lowers the cost. The cost is recomputed and must strictly decrease, so ties cannot cycle. */
  runSwapPhase(): void {
    const textCount = this.textCount;
    this.removalCosts.clear(this.k * padLength(textCount));
    for (let text: u32 = 0; text < textCount; text++) {
      addClampedDifference(
        this.getRemovalCosts(this.nearestSlots[text]),
        this.getRow(text),
        textCount,
        this.d1[text],
        this.d2[text],
      );
    }
    const minCostBySlot = allocateArray<f64>(this.k);
    let previousCost: f64 = Infinity;
    for (let cost = this.computeCost(); cost < previousCost; cost = this.computeCost()) {
      previousCost = cost;
      for (let x = textCount; x < padLength(textCount); x++) this.addCosts[x] = Infinity;
      let minCost: f64 = Infinity;
      for (let slot: u32 = 0; slot < this.k; slot++) {
        minCostBySlot[slot] = findMinSum(this.getRemovalCosts(slot), this.addCosts, textCount);
        if (minCostBySlot[slot] < minCost) minCost = minCostBySlot[slot];
      }
      const bound = minCost + this.tolerance;
      if (!(bound + this.tolerance < cost)) return;

      // Among equally good swaps, add the lowest text index and remove the medoid with the lowest text index.
      let incomingText = textCount;
      let outgoingSlot: u32 = 0;
      for (let slot: u32 = 0; slot < this.k; slot++) {
        if (minCostBySlot[slot] > bound) continue;
        const x = findFirstSumAtMost(this.getRemovalCosts(slot), this.addCosts, textCount, bound);
        if (x > incomingText || (x == incomingText && this.medoids[slot] > this.medoids[outgoingSlot])) continue;
        incomingText = x;
        outgoingSlot = slot;
      }
      this.swapMedoid(outgoingSlot, incomingText);
    }
  }

  swapMedoid(slot: u32, medoid: u32): void {
    const textCount = this.textCount;
    const distances = this.getRow(medoid);
    this.medoids[slot] = medoid;
    for (let text: u32 = 0; text < textCount; text++) {
      const nearestSlot = this.nearestSlots[text];
      const d1 = this.d1[text];
      const d2 = this.d2[text];
      const row = this.getRow(text);
      if (nearestSlot == slot || this.secondSlots[text] == slot) {
        this.d1[text] = this.d2[text] = Infinity;
        for (let otherSlot: u32 = 0; otherSlot < this.k; otherSlot++)
          this.updateNearestMedoids(text, otherSlot, row[this.medoids[otherSlot]]);
      } else if (distances[text] <= d2) {
        this.updateNearestMedoids(text, slot, distances[text]);
      } else continue;

      if (this.nearestSlots[text] != nearestSlot || this.d1[text] != d1) {
        addClampedDifference(this.addCosts, row, textCount, d1, this.d1[text]);
        addClampedDifference(this.getRemovalCosts(nearestSlot), row, textCount, d2, d1);
        addClampedDifference(
          this.getRemovalCosts(this.nearestSlots[text]),
          row,
          textCount,
          this.d1[text],
          this.d2[text],
        );
      } else if (this.d2[text] != d2) {
        addClampedDifference(this.getRemovalCosts(nearestSlot), row, textCount, d2, this.d2[text]);
      }
    }
  }
}

/**
 * Runs PAM. Writes `k` `medoids`, and to `labels` the index in `medoids` of each text's medoid. Returns the mean
 * distance to the medoid. `matrix` must be symmetric and finite, and is not changed. 1 ≤ `k` ≤ `textCount`.
 */
export function partitionAroundMedoids(
  matrix: Ptr<f64>,
  textCount: u32,
  k: u32,
  medoids: Ptr<u32>,
  labels: Ptr<u32>,
): f64 {
  if (!ASC_NO_ASSERT) {
    assert(k >= 1 && k <= textCount, "k must be from 1 to textCount");
    assert(matrix.isAllocated(<u64>textCount * textCount), "matrix must have textCount * textCount allocated elements");
  }
  const mark = getArenaMark();
  const pam = createStruct<Pam>();
  pam.matrix = matrix;
  pam.textCount = textCount;
  pam.k = k;
  pam.medoids = medoids;
  pam.nearestSlots = labels;
  pam.secondSlots = allocateArray<u32>(textCount);
  pam.d1 = allocateArray<f64>(textCount);
  pam.d2 = allocateArray<f64>(textCount);
  pam.addCosts = allocatePaddedRow(textCount);
  pam.removalCosts = allocateArray<f64>(<u64>k * padLength(textCount));
  pam.runBuildPhase();
  if (k > 1) pam.runSwapPhase();
  // Identical texts may both be medoids, and neither cluster may be empty.
  for (let slot: u32 = 0; slot < k; slot++) labels[medoids[slot]] = slot;
  const objective = pam.computeCost() / textCount;
  resetArena(mark);
  return objective;
}
