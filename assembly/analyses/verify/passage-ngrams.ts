// The n-gram counts of one block in many passages, kept until the block's features are selected.
import { createStruct } from "../../engine/arena";
import { createList, List } from "../../engine/list";
import { Ptr } from "../../engine/pointer";

@unmanaged
class PassageNgrams {
  /** Passage p has the cells from `starts[p]` up to `starts[p + 1]`: an n-gram id and its count. */
  starts: List<u32>;
  ids: List<u32>;
  counts: List<u32>;
  /** The number of n-grams in each passage. */
  totals: List<u32>;
  /** By id. Zero between calls. */
  scratchCounts: List<u32>;
  /** By id: the number of pool passages that contain the n-gram. */
  passageFrequencies: List<f64>;
}

/** Returns the counts of no passages. */
export function createPassageNgrams(): PassageNgrams {
  const ngrams = createStruct<PassageNgrams>();
  ngrams.starts = createList<u32>();
  ngrams.ids = createList<u32>();
  ngrams.counts = createList<u32>();
  ngrams.totals = createList<u32>();
  ngrams.scratchCounts = createList<u32>();
  ngrams.passageFrequencies = createList<f64>();
  ngrams.starts.push(0);
  return ngrams;
}

/** Counts the `ids` of the next passage, which are below `typeCount`. */
export function addPassageNgrams(
  ngrams: PassageNgrams,
  ids: Ptr<u32>,
  idCount: u32,
  typeCount: u32,
  isInPool: bool,
): void {
  const scratchCounts = ngrams.scratchCounts.extendTo(typeCount);
  const passageFrequencies = ngrams.passageFrequencies.extendTo(typeCount);
  const distinctIds = ngrams.ids.reserve(idCount);
  const counts = ngrams.counts.reserve(idCount);
  let cellCount: u32 = 0;
  for (let index: u32 = 0; index < idCount; index++) {
    const id = ids[index];
    const count = scratchCounts[id];
    scratchCounts[id] = count + 1;
    distinctIds[cellCount] = id;
    cellCount += u32(count == 0);
  }
  for (let cell: u32 = 0; cell < cellCount; cell++) {
    const id = distinctIds[cell];
    counts[cell] = scratchCounts[id];
    scratchCounts[id] = 0;
    passageFrequencies[id] += f64(isInPool);
  }
  ngrams.ids.length += cellCount;
  ngrams.counts.length += cellCount;
  ngrams.starts.push(ngrams.ids.length);
  ngrams.totals.push(idCount);
}

/** Returns, by n-gram id, the number of pool passages that contain it. */
export function getPassageFrequencies(ngrams: PassageNgrams): Ptr<f64> {
  return ngrams.passageFrequencies.items;
}

/**
 * Adds to `denseRow` the mean of √(relative frequency) over the passages from `startPassage` up to `endPassage`.
 * `columnMap` has the column of each n-gram id. An n-gram that maps to −1 goes to the element before `denseRow`.
 */
export function addMeanRootFrequencies(
  ngrams: PassageNgrams,
  startPassage: u32,
  endPassage: u32,
  columnMap: Ptr<i32>,
  denseRow: Ptr<f64>,
): void {
  const ids = ngrams.ids.items;
  const counts = ngrams.counts.items;
  for (let passage = startPassage; passage < endPassage; passage++) {
    const factor = 1 / (sqrt(f64(max(ngrams.totals.items[passage], 1))) * f64(endPassage - startPassage));
    for (let cell = ngrams.starts.items[passage], end = ngrams.starts.items[passage + 1]; cell < end; cell++)
      denseRow[columnMap[ids[cell]]] += factor * sqrt(f64(counts[cell]));
  }
}
