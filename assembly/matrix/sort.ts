import { allocateArray, getArenaMark, resetArena } from "../engine/arena";
import { Ptr } from "../engine/pointer";

/** Allocates and returns the array 0, 1, …, `length` − 1. */
export function createIndexSequence(length: u32): Ptr<u32> {
  const indices = allocateArray<u32>(length);
  for (let index: u32 = 0; index < length; index++) indices[index] = index;
  return indices;
}

/** Sorts `indices` by ascending `keys[index]`, with a stable merge sort. No key may be NaN. */
export function sortByKey(indices: Ptr<u32>, count: u32, keys: Ptr<f64>): void {
  if (count < 2) return;
  const mark = getArenaMark();
  const copy = allocateArray<u32>(count);
  copy.copyFrom(indices, count);
  sortRange(indices, copy, count, keys);
  resetArena(mark);
}

/** Sorts the `count` ≥ 2 indices of `target`. `source` must start as a copy of them, and is overwritten. */
function sortRange(target: Ptr<u32>, source: Ptr<u32>, count: u32, keys: Ptr<f64>): void {
  const middle = count >> 1;
  if (middle > 1) sortRange(source, target, middle, keys);
  if (count - middle > 1) sortRange(source.offsetBy(middle), target.offsetBy(middle), count - middle, keys);
  // Merging from both ends gives two independent dependency chains, and neither can run past the end of a half.
  let leftStart: u32 = 0,
    leftEnd = middle,
    rightStart = middle,
    rightEnd = count;
  for (let index: u32 = 0; index < middle; index++) {
    const isLeftFirst = keys[source[leftStart]] <= keys[source[rightStart]];
    target[index] = source[select(leftStart, rightStart, isLeftFirst)];
    leftStart += <u32>isLeftFirst;
    rightStart += <u32>!isLeftFirst;
    const isRightLast = keys[source[leftEnd - 1]] <= keys[source[rightEnd - 1]];
    target[count - 1 - index] = source[select(rightEnd, leftEnd, isRightLast) - 1];
    rightEnd -= <u32>isRightLast;
    leftEnd -= <u32>!isRightLast;
  }
  if (count & 1) target[middle] = source[select(leftStart, rightStart, leftStart < leftEnd)];
}

/** Returns the median of `count` ≥ 1 values, by quickselect with branch-free partitioning. Reorders `values`. */
export function computeMedian(values: Ptr<f64>, count: u32): f64 {
  const middle = count >> 1;
  for (let start: u32 = 0, end = count; end - start > 1;) {
    const pivot = values[start + ((end - start) >> 1)];
    const belowEnd = partitionValues(values, start, end, pivot, false);
    if (middle < belowEnd) end = belowEnd;
    // If the pivot is the minimum, only separating the values that equal it shrinks the range.
    else if (belowEnd > start) start = belowEnd;
    else start = min(max(partitionValues(values, start, end, pivot, true), start + 1), end);
    if (start > middle) break;
  }
  if (count & 1) return values[middle];
  let lowerValue = values[0];
  for (let index: u32 = 1; index < middle; index++) lowerValue = max(lowerValue, values[index]);
  return (lowerValue + values[middle]) / 2;
}

/** Moves the values below `pivot`, or with `orEqual` up to it, to the front of a range. Returns where they end. */
function partitionValues(values: Ptr<f64>, start: u32, end: u32, pivot: f64, orEqual: bool): u32 {
  let boundary = start;
  for (let index = start; index < end; index++) {
    const value = values[index];
    values[index] = values[boundary];
    values[boundary] = value;
    boundary += u32(value < pivot) | (u32(orEqual) & u32(value == pivot));
  }
  return boundary;
}
