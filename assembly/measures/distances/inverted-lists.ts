// Sums over rare features by inverted lists: each stored cell on the left is paired only with the right texts that have
// its feature.
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { findBlockEnd } from "./block-offsets";
import { FeatureBlock } from "./feature-block";
import { Tile } from "./tile";

/** A list is padded to a multiple of this many entries. */
export const LIST_ALIGNMENT: u32 = 4;
/** Inverted lists of about this many cells fit in the L2 cache. */
const MAX_LIST_CELLS: u32 = 24576;

/**
 * Returns the end of the consecutive blocks from `startFeature` on whose density is below `maxDensity`, stopping after
 * MAX_LIST_CELLS cells.
 */
export function findSparseRangeEnd(block: FeatureBlock, startFeature: u32, limit: u32, maxDensity: f64): u32 {
  for (let cellCount: u32 = 0; startFeature < limit && cellCount < MAX_LIST_CELLS; startFeature = block.endFeature) {
    block.setFeatureRange(startFeature, findBlockEnd(startFeature, limit));
    if (block.density >= maxDensity) break;
    cellCount += block.cellCount;
  }
  return startFeature;
}

/**
 * The values of a block, by feature. A list holds text indices in ascending order, relative to the block's
 * first text. Padding entries refer to the text after the last, for which a tile buffer has a padding column.
 *
 *     starts[f]             ends[f]       starts[f + 1]
 *     | 3  17  40  41  90   | pad pad pad |              `texts`, with `values` in parallel
 */
@unmanaged
export class InvertedLists {
  starts: Ptr<u32>;
  ends: Ptr<u32>;
  texts: Ptr<u16>;
  values: Ptr<f64>;
}

/** With `isShifted`, the baseline is subtracted from each value. */
export function buildInvertedLists(block: FeatureBlock, isShifted: bool): InvertedLists {
  const columns = block.context.vectors.rows.columns;
  const values = block.context.vectors.rows.values;
  const baseline = block.context.baseline;
  const startFeature = block.startFeature;
  const featureCount = block.endFeature - startFeature;
  const starts = allocateArray<u32>(featureCount + 1);
  const ends = allocateZeroedArray<u32>(featureCount);
  for (let text: u32 = 0; text < block.textCount; text++)
    for (let cell = block.cellStarts[text], end = block.cellEnds[text]; cell < end; cell++)
      ends[columns[cell] - startFeature] += 1;
  starts[0] = 0;
  for (let feature: u32 = 0; feature < featureCount; feature++) {
    starts[feature + 1] = starts[feature] + ((ends[feature] + LIST_ALIGNMENT - 1) & ~(LIST_ALIGNMENT - 1));
    ends[feature] = starts[feature];
  }
  const texts = allocateArray<u16>(starts[featureCount]);
  const listValues = allocateArray<f64>(starts[featureCount]);
  for (let text: u32 = 0; text < block.textCount; text++) {
    for (let cell = block.cellStarts[text], end = block.cellEnds[text]; cell < end; cell++) {
      const column = columns[cell];
      const index = ends[column - startFeature];
      ends[column - startFeature] = index + 1;
      texts[index] = <u16>text;
      listValues[index] = isShifted ? values[cell] - baseline[column] : values[cell];
    }
  }
  for (let feature: u32 = 0; feature < featureCount; feature++) {
    for (let index = ends[feature]; index < starts[feature + 1]; index++) {
      texts[index] = <u16>block.textCount;
      listValues[index] = 0;
    }
  }
  const lists = createStruct<InvertedLists>();
  lists.starts = starts;
  lists.ends = ends;
  lists.texts = texts;
  lists.values = listValues;
  return lists;
}

/** Adds two `terms` to the `sums` of the first two `texts`. */
export function addTermPair(sums: Ptr<f64>, texts: Ptr<u16>, terms: v128): void {
  const firstAddress = sums.offsetBy(texts[0]).address;
  const secondAddress = sums.offsetBy(texts[1]).address;
  const newSums = f64x2.add(v128.load64_lane(secondAddress, v128.load64_zero(firstAddress), 1), terms);
  v128.store64_lane(firstAddress, newSums, 0);
  v128.store64_lane(secondAddress, newSums, 1);
}

/** Pairs each stored cell of one left text with the list of its feature, then extends that list by `growth` entries. */
function addText<Term>(left: FeatureBlock, text: u32, lists: InvertedLists, sums: Ptr<f64>, growth: u32): void {
  const term = changetype<Term>(0);
  const columns = left.context.vectors.rows.columns;
  const values = left.context.vectors.rows.values;
  const baseline = left.context.baseline;
  const starts = lists.starts.offsetBy(-left.startFeature);
  const ends = lists.ends.offsetBy(-left.startFeature);
  const allTexts = lists.texts;
  const allShiftedValues = lists.values;
  for (let cell = left.cellStarts[text], endCell = left.cellEnds[text]; cell < endCell; cell++) {
    const column = columns[cell];
    const a = f64x2.splat(values[cell] - baseline[column]);
    const end = ends[column];
    ends[column] = end + growth;
    for (let index = starts[column]; index < end; index += LIST_ALIGNMENT) {
      const texts = allTexts.offsetBy(index);
      const shiftedValues = allShiftedValues.offsetBy(index);
      inline.always(addTermPair(sums, texts, term.evaluate(a, shiftedValues.loadVector(0))));
      inline.always(addTermPair(sums, texts.offsetBy(2), term.evaluate(a, shiftedValues.loadVector(2))));
    }
  }
}

type ListLoop = (left: FeatureBlock, text: u32, lists: InvertedLists, sums: Ptr<f64>, growth: u32) => void;

/** Returns the loop as a function value, for the same reason as `getPanelLoop`. */
export function getListLoop<Term>(): ListLoop {
  return (left, text, lists, sums, growth) => addText<Term>(left, text, lists, sums, growth);
}

/** Adds the terms of two blocks to `tileBuffer`. */
export function sumByInvertedLists(
  tile: Tile,
  left: FeatureBlock,
  right: FeatureBlock,
  tileBuffer: Ptr<f64>,
  loop: ListLoop,
): void {
  const mark = getArenaMark();
  const lists = buildInvertedLists(right, true);
  // In a diagonal tile a text is paired only with earlier texts, so the lists start empty and grow by one text at a
  // time.
  if (tile.isDiagonal) lists.ends.copyFrom(lists.starts, right.endFeature - right.startFeature);
  for (let text: u32 = 0; text < tile.leftCount; text++)
    loop(left, text, lists, tile.getRow(tileBuffer, text), <u32>tile.isDiagonal);
  resetArena(mark);
}
