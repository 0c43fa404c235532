// Reductions of a formula's term over every feature, with the texts in dense panels. A term is three programs:
//
//   left, right   The parts that depend on one text only, which are computed once per cell. Their inputs are those of
//                 `SideInput`, and then arrays with a value per text.
//   pair          The rest. Its inputs are the outputs of `left`, those of `right`, and then tile buffers.
//
// As in sums.ts, each pair's terms are combined in feature order.
import { allocateArray, allocateZeroedArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { countLines, fillLine, Program } from "../formulas/program";
import { SideInput } from "../formulas/side-input";
import { BATCH_LENGTH, BATCH_LINES, Slot } from "../formulas/slot";
import { DistanceContext } from "./context";
import { createFeatureBlock, FeatureBlock, packScaledValues } from "./feature-block";
import { createTile, getTileBufferLength, PANEL_TEXTS, Tile } from "./tile";

/** A maximum stays NaN once a term is NaN. */
function combine(isMaximum: bool, total: v128, terms: v128): v128 {
  return isMaximum ? v128.or(f64x2.pmax(total, terms), f64x2.ne(terms, terms)) : f64x2.add(total, terms);
}

function reduceLines(isMaximum: bool, lines: Ptr<f64>, lineCount: u32, totals: Ptr<f64>): void {
  let t0 = totals.loadVector(0),
    t1 = totals.loadVector(2),
    t2 = totals.loadVector(4),
    t3 = totals.loadVector(6),
    t4 = totals.loadVector(8),
    t5 = totals.loadVector(10);
  for (let address = lines.address; lineCount > 0; lineCount--, address += PANEL_TEXTS * sizeof<f64>()) {
    t0 = inline.always(combine(isMaximum, t0, v128.load(address, 0)));
    t1 = inline.always(combine(isMaximum, t1, v128.load(address, 16)));
    t2 = inline.always(combine(isMaximum, t2, v128.load(address, 32)));
    t3 = inline.always(combine(isMaximum, t3, v128.load(address, 48)));
    t4 = inline.always(combine(isMaximum, t4, v128.load(address, 64)));
    t5 = inline.always(combine(isMaximum, t5, v128.load(address, 80)));
  }
  totals.storeVector(0, t0);
  totals.storeVector(2, t1);
  totals.storeVector(4, t2);
  totals.storeVector(6, t3);
  totals.storeVector(8, t4);
  totals.storeVector(10, t5);
}

/** Combines each column of `lines` with its entry of `totals`. */
function reducePanel(isMaximum: bool, lines: Ptr<f64>, lineCount: u32, totals: Ptr<f64>): void {
  if (isMaximum) inline.always(reduceLines(true, lines, lineCount, totals));
  else inline.always(reduceLines(false, lines, lineCount, totals));
}

/** Allocates a panel of BATCH_LINES lines for each output of `program` and each PANEL_TEXTS texts of `block`. */
function allocateSideOutputs(block: FeatureBlock, program: Program): Ptr<f64> {
  return allocateArray<f64>(<u64>(block.textCount + PANEL_TEXTS) * program.outputCount * BATCH_LINES);
}

function getSideOutput(outputs: Ptr<f64>, program: Program, text: u32, index: u32): Ptr<f64> {
  return outputs.offsetBy(((text / PANEL_TEXTS) * program.outputCount + index) * BATCH_LENGTH);
}

/** Runs a left or right program on at most BATCH_LINES features of the block's texts. */
function evaluateSide(
  block: FeatureBlock,
  startFeature: u32,
  endFeature: u32,
  scales: Ptr<f64>,
  program: Program,
  outputs: Ptr<f64>,
): void {
  block.setFeatureRange(startFeature, endFeature);
  packScaledValues(block, scales);
  const ranks = program.slots[SideInput.Rank].bindBuffer();
  for (let feature = startFeature; feature < endFeature; feature++) {
    const rank = <f64>(block.context.vectors.rows.getRank(feature) + 1);
    fillLine(ranks.offsetBy((feature - startFeature) * PANEL_TEXTS), f64x2.splat(rank));
  }
  for (let text: u32 = 0; text < block.textCount; text += PANEL_TEXTS) {
    program.slots[SideInput.Value].bind(block.getPanel(text));
    for (let index: u32 = SideInput.Length; index < program.inputCount; index++)
      program.slots[index].bind(program.slots[index].array.offsetBy(block.firstText + text), 0);
    for (let index: u32 = 0; index < program.outputCount; index++)
      program.getOutput(index).bind(getSideOutput(outputs, program, text, index));
    program.runBatch(endFeature - startFeature);
  }
}

/** Fills each line of `slot` with one text's value for that feature. `values` is that text's column of a panel. */
function broadcastText(slot: Slot, values: Ptr<f64>, lineCount: u32): void {
  const lines = slot.bindBuffer();
  for (let offset: u32 = 0; offset < lineCount * PANEL_TEXTS; offset += PANEL_TEXTS)
    inline.always(fillLine(lines.offsetBy(offset), values.loadSplat(offset)));
}

/**
 * Adds each pair's terms, from `startFeature` up to `endFeature`, to `tileBuffer`, or keeps their maximum there. Each
 * text's values are multiplied by its entry of `scales`.
 */
export function reduceFormulaByPanels(
  tile: Tile,
  startFeature: u32,
  endFeature: u32,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
  isMaximum: bool,
  leftProgram: Program,
  rightProgram: Program,
  pairProgram: Program,
): void {
  const mark = getArenaMark();
  const left = createFeatureBlock(tile.context, tile.leftStart, tile.leftCount);
  const right = createFeatureBlock(tile.context, tile.rightStart, tile.rightCount);
  const leftOutputs = allocateSideOutputs(left, leftProgram);
  const rightOutputs = allocateSideOutputs(right, rightProgram);
  const slots = pairProgram.slots;
  const terms = pairProgram.getOutput().bindBuffer();
  for (; startFeature < endFeature; startFeature += BATCH_LINES) {
    const lineCount = min(BATCH_LINES, endFeature - startFeature);
    evaluateSide(left, startFeature, startFeature + lineCount, scales, leftProgram, leftOutputs);
    evaluateSide(right, startFeature, startFeature + lineCount, scales, rightProgram, rightOutputs);
    for (let text: u32 = 0; text < tile.leftCount; text++) {
      for (let index: u32 = 0; index < leftProgram.outputCount; index++) {
        const panel = getSideOutput(leftOutputs, leftProgram, text, index);
        broadcastText(slots[index], panel.offsetBy(text % PANEL_TEXTS), lineCount);
      }
      for (let firstRight: u32 = 0; firstRight < tile.getPairCount(text); firstRight += PANEL_TEXTS) {
        let input = leftProgram.outputCount;
        for (let index: u32 = 0; index < rightProgram.outputCount; index++, input++)
          slots[input].bind(getSideOutput(rightOutputs, rightProgram, firstRight, index));
        for (; input < pairProgram.inputCount; input++)
          slots[input].bind(tile.getRow(slots[input].array, text).offsetBy(firstRight), 0);
        pairProgram.runBatch(lineCount);
        reducePanel(isMaximum, terms, lineCount, tile.getRow(tileBuffer, text).offsetBy(firstRight));
      }
    }
  }
  resetArena(mark);
}

/** Adds one feature's terms to the row `text` of `tileBuffer`. The left inputs of `pairProgram` must be set. */
function addFeatureToRow(
  tile: Tile,
  text: u32,
  tileBuffer: Ptr<f64>,
  rightLines: Ptr<f64>,
  leftCount: u32,
  rightProgram: Program,
  pairProgram: Program,
): void {
  const slots = pairProgram.slots;
  // Here a batch has a line for each panel, rather than for each feature.
  for (let firstRight: u32 = 0; firstRight < tile.rightCount; firstRight += BATCH_LENGTH) {
    const pairCount = min(BATCH_LENGTH, tile.rightCount - firstRight);
    let input = leftCount;
    for (let index: u32 = 0; index < rightProgram.outputCount; index++, input++)
      slots[input].bind(
        getSideOutput(rightLines, rightProgram, firstRight, index),
        rightProgram.outputCount * BATCH_LENGTH,
      );
    for (; input < pairProgram.inputCount; input++)
      slots[input].bind(tile.getRow(slots[input].array, text).offsetBy(firstRight));
    pairProgram.runBatch(countLines(pairCount));
    const sums = tile.getRow(tileBuffer, text).offsetBy(firstRight);
    const terms = pairProgram.getOutput().lines;
    for (let offset: u32 = 0; offset < pairCount; offset += PANEL_TEXTS)
      inline.always(reduceLines(false, terms.offsetBy(offset), 1, sums.offsetBy(offset)));
  }
}

/**
 * Writes to `tileBuffer` each pair's sum over the features at which a condition on the left text is not 0. The
 * condition is the last output of `leftProgram`, and no input of `pairProgram`. `tile` must include all pairs.
 */
export function sumFormulaWhere(
  tile: Tile,
  tileBuffer: Ptr<f64>,
  scales: Ptr<f64>,
  leftProgram: Program,
  rightProgram: Program,
  pairProgram: Program,
): void {
  if (!ASC_NO_ASSERT) assert(!tile.isDiagonal, "tile must include all pairs");
  const mark = getArenaMark();
  const left = createFeatureBlock(tile.context, tile.leftStart, tile.leftCount);
  const right = createFeatureBlock(tile.context, tile.rightStart, tile.rightCount);
  const leftOutputs = allocateSideOutputs(left, leftProgram);
  const rightOutputs = allocateSideOutputs(right, rightProgram);
  const operandCount = leftProgram.outputCount - 1;
  for (let index: u32 = 0; index < operandCount; index++)
    pairProgram.slots[index].bind(pairProgram.slots[index].buffer, 0);
  pairProgram.getOutput().bindBuffer();
  tileBuffer.clear(getTileBufferLength(tile));
  for (let startFeature: u32 = 0; startFeature < tile.context.featureCount; startFeature += BATCH_LINES) {
    const lineCount = min(BATCH_LINES, tile.context.featureCount - startFeature);
    evaluateSide(left, startFeature, startFeature + lineCount, scales, leftProgram, leftOutputs);
    evaluateSide(right, startFeature, startFeature + lineCount, scales, rightProgram, rightOutputs);
    for (let text: u32 = 0; text < tile.leftCount; text++) {
      const values = getSideOutput(leftOutputs, leftProgram, text, 0).offsetBy(text % PANEL_TEXTS);
      let lineMask: u32 = 0;
      for (let line: u32 = 0; line < lineCount; line++)
        lineMask |= (<u32>(values[operandCount * BATCH_LENGTH + line * PANEL_TEXTS] != 0)) << line;
      for (; lineMask != 0; lineMask &= lineMask - 1) {
        const offset = ctz(lineMask) * PANEL_TEXTS;
        for (let index: u32 = 0; index < operandCount; index++) {
          const line = pairProgram.slots[index].lines;
          inline.always(fillLine(line, values.loadSplat(index * BATCH_LENGTH + offset)));
        }
        addFeatureToRow(tile, text, tileBuffer, rightOutputs.offsetBy(offset), operandCount, rightProgram, pairProgram);
      }
    }
  }
  resetArena(mark);
}

/** The number of texts that `reduceFormulaByText` packs at a time. */
const TEXTS_PER_BLOCK: u32 = 8 * PANEL_TEXTS;

/**
 * Like `reduceFormulaByPanels`, for a term that depends on one text only, and is the output of `program`. `totals` has
 * an entry per text, and is padded by a line.
 */
export function reduceFormulaByText(
  context: DistanceContext,
  startFeature: u32,
  endFeature: u32,
  totals: Ptr<f64>,
  scales: Ptr<f64>,
  isMaximum: bool,
  program: Program,
): void {
  const textCount = context.vectors.rows.rowCount;
  for (let firstText: u32 = 0; firstText < textCount; firstText += TEXTS_PER_BLOCK) {
    const mark = getArenaMark();
    const block = createFeatureBlock(context, firstText, min(TEXTS_PER_BLOCK, textCount - firstText));
    const outputs = allocateSideOutputs(block, program);
    for (let feature = startFeature; feature < endFeature; feature += BATCH_LINES) {
      const lineCount = min(BATCH_LINES, endFeature - feature);
      evaluateSide(block, feature, feature + lineCount, scales, program, outputs);
      for (let text: u32 = 0; text < block.textCount; text += PANEL_TEXTS)
        reducePanel(isMaximum, getSideOutput(outputs, program, text, 0), lineCount, totals.offsetBy(firstText + text));
    }
    resetArena(mark);
  }
}

/**
 * Replaces each NaN in `sums` by that pair's entry of `directSums` or, if that is null, by its sum from
 * `reduceFormulaByPanels`. The term must not depend on other reductions.
 */
export function recomputeFormulaSums(
  tile: Tile,
  sums: Ptr<f64>,
  directSums: Ptr<f64> | null,
  scales: Ptr<f64>,
  leftProgram: Program,
  rightProgram: Program,
  pairProgram: Program,
): void {
  const context = tile.context;
  for (let row: u32 = 0; row < tile.leftCount; row++) {
    for (let pair: u32 = 0, pairCount = tile.getPairCount(row); pair < pairCount; pair++) {
      const index = row * tile.stride + pair;
      if (!isNaN(sums[index])) continue;
      if (directSums) {
        sums[index] = directSums[index];
        continue;
      }
      const mark = getArenaMark();
      const left = tile.leftStart + row;
      const right = tile.rightStart + pair;
      const pairTile = createTile(context, left, left + 1, right, right + 1);
      const buffer = allocateZeroedArray<f64>(getTileBufferLength(pairTile));
      reduceFormulaByPanels(
        pairTile,
        0,
        context.featureCount,
        buffer,
        scales,
        false,
        leftProgram,
        rightProgram,
        pairProgram,
      );
      sums[index] = buffer[0];
      resetArena(mark);
    }
  }
}
