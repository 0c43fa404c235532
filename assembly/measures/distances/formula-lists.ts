// Sums of a formula's term t that skip the absent cells. Let 0 stand for a feature's value in the texts that lack it:
//
//   Σ t(a, b) = Σ t(0, 0)                                    over all features
//             + Σ [t(a, 0) − t(0, 0)]                        over the left text's stored cells
//             + Σ [t(0, b) − t(0, 0)]                        over the right text's stored cells
//             + Σ [t(a, b) + t(0, 0) − t(a, 0) − t(0, b)]    over the features that both store
//
// Only the last sum is per pair. Its cells are gathered from inverted lists into batches for the interpreter. The
// programs are those of formula-panels.ts, except that `left` ends with an output t(a, 0), and `right` with t(0, b).
import { allocateArray, allocateZeroedArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { countLines, Program, runProgram } from "../formulas/program";
import { SideInput } from "../formulas/side-input";
import { BATCH_LENGTH, LINE_LENGTH } from "../formulas/slot";
import { BLOCK_FEATURES } from "./block-offsets";
import { DistanceContext } from "./context";
import { CANCELLATION_THRESHOLD } from "./exact";
import { createFeatureBlock, FeatureBlock } from "./feature-block";
import { addTermPair, buildInvertedLists, findSparseRangeEnd, InvertedLists, LIST_ALIGNMENT } from "./inverted-lists";
import { getTileBufferLength, Tile } from "./tile";

/** Above this fraction of stored cells, evaluating every cell is faster than gathering the stored ones. */
const MIN_PANEL_DENSITY: f64 = 0.65;
const BATCH_GROUPS = BATCH_LENGTH / LIST_ALIGNMENT;

/**
 * Returns the number of leading features that are too frequent for inverted lists: those up to the end of the first
 * sparse block. It depends on no later feature, so a sum has the same bits whatever the largest MFW size is.
 */
export function countLeadingDenseFeatures(context: DistanceContext): u32 {
  const mark = getArenaMark();
  const columnCount = context.vectors.rows.columnCount;
  const block = createStruct<FeatureBlock>();
  block.context = context;
  block.textCount = context.vectors.fittedRowCount;
  do block.setFeatureRange(block.endFeature, min(block.endFeature + BLOCK_FEATURES, columnCount));
  while (block.endFeature < columnCount && block.density >= MIN_PANEL_DENSITY);
  const denseCount = block.endFeature;
  resetArena(mark);
  return denseCount;
}

/**
 * Returns the length of the `sums` of `sumFormulaByLists`. After a tile buffer, they have a sum and the sum of the
 * magnitudes of its terms for: | t(0, 0) | each left text | each right text |
 */
export function getFormulaSumsLength(tile: Tile): u32 {
  return getTileBufferLength(tile) + 2 * (1 + tile.leftCount + tile.rightCount);
}

function addWithMagnitude(sums: Ptr<f64>, index: u32, term: f64): void {
  sums[2 * index] += term;
  sums[2 * index + 1] += abs(term);
}

/** The stored cells of one side of a tile, with the outputs of that side's program in the order of its lists. */
@unmanaged
class Side {
  lists: InvertedLists;
  program: Program;

  getOutput(index: u32): Ptr<f64> {
    return this.program.getOutput(index).array;
  }

  /** The number of outputs that the pair program reads. */
  @inline get operandCount(): u32 {
    return this.program.outputCount - 1;
  }

  /** t(a, 0) or t(0, b) */
  @inline get absentTerms(): Ptr<f64> {
    return this.getOutput(this.operandCount);
  }
}

/** Allocates an array for each input and output of a left or right program. */
function allocateProgramArrays(program: Program, length: u32): void {
  for (let index: u32 = 0; index < program.inputCount + program.outputCount; index++)
    program.slots[index].array = allocateZeroedArray<f64>(length + LINE_LENGTH);
}

function setSideInputs(program: Program, index: u32, context: DistanceContext, column: u32, value: f64): void {
  program.slots[SideInput.Value].array[index] = value;
  program.slots[SideInput.Rank].array[index] = <f64>(context.vectors.rows.getRank(column) + 1);
  program.slots[SideInput.AbsentValue].array[index] = context.vectors.absentValues[column];
}

/** Allocates and returns t(0, 0) for each feature of `block`. */
function computeBaselineTerms(block: FeatureBlock, program: Program): Ptr<f64> {
  const featureCount = block.endFeature - block.startFeature;
  allocateProgramArrays(program, featureCount);
  for (let column = block.startFeature; column < block.endFeature; column++)
    setSideInputs(
      program,
      column - block.startFeature,
      block.context,
      column,
      block.context.vectors.absentValues[column],
    );
  runProgram(program, featureCount);
  return program.getOutput(program.outputCount - 1).array;
}

/** Lists the cells of `block`, runs `program` on them, and adds each text's t(a, 0) − t(0, 0) to `textSums`. */
function evaluateSide(
  block: FeatureBlock,
  scales: Ptr<f64>,
  program: Program,
  baselineTerms: Ptr<f64>,
  textSums: Ptr<f64>,
): Side {
  const featureCount = block.endFeature - block.startFeature;
  const lists = buildInvertedLists(block, false);
  const side = createStruct<Side>();
  side.lists = lists;
  side.program = program;
  allocateProgramArrays(program, lists.starts[featureCount]);
  for (let feature: u32 = 0; feature < featureCount; feature++) {
    for (let index = lists.starts[feature]; index < lists.starts[feature + 1]; index++) {
      // Padding repeats the last value, since 0 could send a logarithm to its slow path.
      const entry = min(index, lists.ends[feature] - 1);
      const value = lists.values[entry] * scales[block.firstText + lists.texts[entry]];
      setSideInputs(program, index, block.context, block.startFeature + feature, value);
    }
  }
  runProgram(program, lists.starts[featureCount]);
  const absentTerms = side.absentTerms;
  for (let feature: u32 = 0; feature < featureCount; feature++) {
    for (let index = lists.starts[feature]; index < lists.ends[feature]; index++)
      addWithMagnitude(textSums, lists.texts[index], absentTerms[index] - baselineTerms[feature]);
  }
  return side;
}

/**
 * Groups of cells that wait to be evaluated. A group pairs one left cell with LIST_ALIGNMENT entries of a right list:
 *
 *     | index in the left lists | index in the right lists | feature | offset of the row in the tile buffer |
 */
@unmanaged
class Batch {
  groups: Ptr<u32>;
  groupCount: u32;
  left: Side;
  right: Side;
  pairProgram: Program;
  baselineTerms: Ptr<f64>;
  tileBuffer: Ptr<f64>;
}

/** Copies each group's values to the inputs of the pair program. */
function gatherOperands(batch: Batch): void {
  const groups = batch.groups;
  const end = batch.groupCount * 4;
  const slots = batch.pairProgram.slots;
  for (let index: u32 = 0; index < batch.left.operandCount; index++) {
    const source = batch.left.getOutput(index);
    const target = slots[index].bindBuffer();
    for (let offset: u32 = 0; offset < end; offset += 4) {
      const values = source.loadSplat(groups[offset]);
      target.storeVector(offset, values);
      target.storeVector(offset + 2, values);
    }
  }
  for (let index: u32 = 0; index < batch.right.operandCount; index++) {
    const source = batch.right.getOutput(index);
    const target = slots[batch.left.operandCount + index].bindBuffer();
    for (let offset: u32 = 0; offset < end; offset += 4) {
      const values = source.offsetBy(groups[offset + 1]);
      target.storeVector(offset, values.loadVector(0));
      target.storeVector(offset + 2, values.loadVector(2));
    }
  }
}

/** Adds each cell's t(a, b) + t(0, 0) − t(a, 0) − t(0, b) to its pair, rounded alike in both orders of the pair. */
function scatterTerms(batch: Batch, terms: Ptr<f64>): void {
  const groups = batch.groups;
  const tileBuffer = batch.tileBuffer;
  const baselineTerms = batch.baselineTerms;
  const leftTerms = batch.left.absentTerms;
  const rightTerms = batch.right.absentTerms;
  const rightTexts = batch.right.lists.texts;
  for (let offset: u32 = 0, end = batch.groupCount * 4; offset < end; offset += 4) {
    const group = groups.offsetBy(offset);
    const rightIndex = group[1];
    const leftTerm = leftTerms.loadSplat(group[0]);
    const baselineTerm = baselineTerms.loadSplat(group[2]);
    const sums = tileBuffer.offsetBy(group[3]);
    for (let lane: u32 = 0; lane < LIST_ALIGNMENT; lane += 2) {
      const corrections = f64x2.sub(
        f64x2.add(terms.loadVector(offset + lane), baselineTerm),
        f64x2.add(leftTerm, rightTerms.loadVector(rightIndex + lane)),
      );
      inline.always(addTermPair(sums, rightTexts.offsetBy(rightIndex + lane), corrections));
    }
  }
}

function flushBatch(batch: Batch): void {
  gatherOperands(batch);
  const terms = batch.pairProgram.getOutput().bindBuffer();
  batch.pairProgram.runBatch(countLines(batch.groupCount * LIST_ALIGNMENT));
  scatterTerms(batch, terms);
  batch.groupCount = 0;
}

/** Pairs each stored cell of one left text with the right list of its feature. */
function addText(batch: Batch, tile: Tile, left: FeatureBlock, text: u32): void {
  const columns = tile.context.vectors.rows.columns;
  const groups = batch.groups;
  const leftCursors = batch.left.lists.ends;
  const rightStarts = batch.right.lists.starts;
  // In a diagonal tile both sides have the same lists, and a text is paired only with the entries before its own.
  const rightEnds = tile.isDiagonal ? leftCursors : batch.right.lists.ends;
  const groupStep = i32x4(0, LIST_ALIGNMENT, 0, 0);
  let groupCount = batch.groupCount;
  for (let cell = left.cellStarts[text], endCell = left.cellEnds[text]; cell < endCell; cell++) {
    const feature = columns[cell] - left.startFeature;
    const start = rightStarts[feature];
    const end = rightEnds[feature];
    let group = i32x4(leftCursors[feature], start, feature, text * tile.stride);
    leftCursors[feature] += 1;
    for (let index = start; index < end; index += LIST_ALIGNMENT) {
      groups.storeVector(4 * groupCount, group);
      group = i32x4.add(group, groupStep);
      if (++groupCount < BATCH_GROUPS) continue;
      batch.groupCount = groupCount;
      flushBatch(batch);
      groupCount = 0;
    }
  }
  batch.groupCount = groupCount;
}

/**
 * Adds the terms from `startFeature` up to `endFeature` to `sums`, for `finishFormulaSums` to combine. Each text's
 * stored values are multiplied by its entry of `scales`, which must be 1 unless every absent value is 0.
 */
export function sumFormulaByLists(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  sums: Ptr<f64>,
  scales: Ptr<f64>,
  leftProgram: Program,
  rightProgram: Program,
  pairProgram: Program,
): void {
  if (!ASC_NO_ASSERT) assert(sums.isAllocated(getFormulaSumsLength(tile)), "sums must have getFormulaSumsLength(tile)");
  const mark = getArenaMark();
  const left = createFeatureBlock(tile.context, tile.leftStart, tile.leftCount);
  const right = createFeatureBlock(tile.context, tile.rightStart, tile.rightCount);
  const baselineSums = sums.offsetBy(getTileBufferLength(tile));
  const leftSums = baselineSums.offsetBy(2);
  const batch = createStruct<Batch>();
  batch.groups = allocateArray<u32>(4 * BATCH_GROUPS);
  batch.pairProgram = pairProgram;
  batch.tileBuffer = sums;
  for (; startFeature < endFeature; startFeature = left.endFeature) {
    const rangeMark = getArenaMark();
    const rangeEnd = findSparseRangeEnd(
      tile.leftCount > tile.rightCount ? left : right,
      startFeature,
      endFeature,
      Infinity,
    );
    left.setFeatureRange(startFeature, rangeEnd);
    right.setFeatureRange(startFeature, rangeEnd);
    const baselineTerms = (batch.baselineTerms = computeBaselineTerms(left, leftProgram));
    for (let feature: u32 = 0; feature < rangeEnd - startFeature; feature++)
      addWithMagnitude(baselineSums, 0, baselineTerms[feature]);
    batch.left = evaluateSide(left, scales, leftProgram, baselineTerms, leftSums);
    batch.right = evaluateSide(right, scales, rightProgram, baselineTerms, leftSums.offsetBy(2 * tile.leftCount));
    // From here on, the left `ends` are the index of each list's next cell.
    batch.left.lists.ends.copyFrom(batch.left.lists.starts, rangeEnd - startFeature);
    for (let text: u32 = 0; text < tile.leftCount; text++) addText(batch, tile, left, text);
    flushBatch(batch);
    resetArena(rangeMark);
  }
  resetArena(mark);
}

/**
 * Writes each pair's Σ t(a, b) to `output`, from the `sums` of `sumFormulaByLists`. A sum that is not finite, or has
 * lost too many digits to cancellation, becomes NaN, and must be computed by panels. Returns the number of those.
 */
export function finishFormulaSums(tile: Tile, sums: Ptr<f64>, output: Ptr<f64>): u32 {
  const baselineSums = sums.offsetBy(getTileBufferLength(tile));
  const rightSums = baselineSums.offsetBy(2 * (1 + tile.leftCount));
  const baseline = baselineSums.loadVector(0);
  let unreliableCount: u32 = 0;
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    const leftSums = baselineSums.loadVector(2 * (1 + row));
    const pairSums = tile.getRow(sums, row);
    const totals = tile.getRow(output, row);
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++) {
      const sumAndMagnitude = f64x2.add(f64x2.add(leftSums, rightSums.loadVector(2 * pair)), baseline);
      const total = pairSums[pair] + f64x2.extract_lane(sumAndMagnitude, 0);
      const isReliable = abs(total) - CANCELLATION_THRESHOLD * f64x2.extract_lane(sumAndMagnitude, 1) >= 0;
      totals[pair] = isReliable ? total : NaN;
      unreliableCount += <u32>!isReliable;
    }
  }
  return unreliableCount;
}
