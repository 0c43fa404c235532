// A range of features for a range of texts, laid out for the inner loops.
import { allocateArray, createStruct, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { BLOCK_FEATURES } from "./block-offsets";
import { DistanceContext } from "./context";
import { PANEL_TEXTS } from "./tile";

export const PANEL_LENGTH: u32 = BLOCK_FEATURES * PANEL_TEXTS;

@unmanaged
export class FeatureBlock {
  context: DistanceContext;
  firstText: u32;
  textCount: u32;
  /** The feature range, and the range of each text's stored cells within it. */
  startFeature: u32;
  endFeature: u32;
  cellStarts: Ptr<u32>;
  cellEnds: Ptr<u32>;
  /**
   * Filled by `gatherShiftedValues`. From `gatheredStarts[text]` on: each cell's line offset in a panel, and its value.
   */
  gatheredStarts: Ptr<u32>;
  panelOffsets: Ptr<u16>;
  shiftedValues: Ptr<f64>;
  /**
   * Consecutive dense panels of PANEL_TEXTS texts, with one line per feature:
   *
   *     startFeature     | t0 t1 … t11 |
   *     startFeature + 1 | t0 t1 … t11 |
   */
  panels: Ptr<f64>;

  /**
   * Selects the features from `startFeature` up to `endFeature`. Gathering and packing support at most BLOCK_FEATURES.
   */
  setFeatureRange(startFeature: u32, endFeature: u32): void {
    this.startFeature = startFeature;
    this.endFeature = endFeature;
    this.cellStarts = this.context.blockOffsets.getOffsets(startFeature).offsetBy(this.firstText);
    this.cellEnds = this.context.blockOffsets.getOffsets(endFeature).offsetBy(this.firstText);
  }

  /** The number of stored cells. */
  get cellCount(): u32 {
    let cellCount: u32 = 0;
    for (let text: u32 = 0; text < this.textCount; text++) cellCount += this.cellEnds[text] - this.cellStarts[text];
    return cellCount;
  }

  get density(): f64 {
    return <f64>this.cellCount / <f64>(this.textCount * (this.endFeature - this.startFeature));
  }

  @inline getPanel(text: u32): Ptr<f64> {
    return this.panels.offsetBy((text / PANEL_TEXTS) * PANEL_LENGTH);
  }
}

export function createFeatureBlock(context: DistanceContext, firstText: u32, textCount: u32): FeatureBlock {
  const block = createStruct<FeatureBlock>();
  block.context = context;
  block.firstText = firstText;
  block.textCount = textCount;
  block.gatheredStarts = allocateArray<u32>(textCount + 1);
  block.panelOffsets = allocateArray<u16>(textCount * BLOCK_FEATURES);
  block.shiftedValues = allocateArray<f64>(textCount * BLOCK_FEATURES);
  block.panels = allocateArray<f64>(<u64>((textCount + PANEL_TEXTS - 1) / PANEL_TEXTS) * PANEL_LENGTH);
  return block;
}

/** Copies the block's shifted values to a contiguous array, because every right panel reads them again. */
export function gatherShiftedValues(block: FeatureBlock): void {
  const startFeature = block.startFeature;
  const columns = block.context.vectors.rows.columns;
  const values = block.context.vectors.rows.values;
  const baseline = block.context.baseline;
  const panelOffsets = block.panelOffsets;
  const shiftedValues = block.shiftedValues;
  let writeIndex: u32 = 0;
  for (let text: u32 = 0; text < block.textCount; text++) {
    block.gatheredStarts[text] = writeIndex;
    for (let cell = block.cellStarts[text], end = block.cellEnds[text]; cell < end; cell++, writeIndex++) {
      const column = columns[cell];
      panelOffsets[writeIndex] = <u16>((column - startFeature) * PANEL_TEXTS);
      shiftedValues[writeIndex] = values[cell] - baseline[column];
    }
  }
  block.gatheredStarts[block.textCount] = writeIndex;
}

/** Fills `panel` with the shifted values of the texts from `firstText` on. */
export function packShiftedValues(block: FeatureBlock, firstText: u32, panel: Ptr<f64>): void {
  const columns = block.context.vectors.rows.columns;
  const values = block.context.vectors.rows.values;
  const baseline = block.context.baseline;
  panel.clear((block.endFeature - block.startFeature) * PANEL_TEXTS);
  for (let text = firstText; text < min(firstText + PANEL_TEXTS, block.textCount); text++) {
    const lane = panel.offsetBy(text - firstText - block.startFeature * PANEL_TEXTS);
    for (let cell = block.cellStarts[text], end = block.cellEnds[text]; cell < end; cell++) {
      const column = columns[cell];
      lane[column * PANEL_TEXTS] = values[cell] - baseline[column];
    }
  }
}

/** Fills `panel` with the unshifted values of the texts from `firstText` on. Unused lanes get the absent values. */
function packValues(block: FeatureBlock, firstText: u32, panel: Ptr<f64>): void {
  const vectors = block.context.vectors;
  const columns = vectors.rows.columns;
  const values = vectors.rows.values;
  const absentValues = vectors.absentValues.offsetBy(block.startFeature);
  for (let feature: u32 = 0, featureCount = block.endFeature - block.startFeature; feature < featureCount; feature++) {
    const value = absentValues.loadSplat(feature);
    for (let lane: u32 = 0; lane < PANEL_TEXTS; lane += 2) panel.storeVector(feature * PANEL_TEXTS + lane, value);
  }
  for (let text = firstText; text < min(firstText + PANEL_TEXTS, block.textCount); text++) {
    const lane = panel.offsetBy(text - firstText - block.startFeature * PANEL_TEXTS);
    for (let cell = block.cellStarts[text], end = block.cellEnds[text]; cell < end; cell++)
      lane[columns[cell] * PANEL_TEXTS] = values[cell];
  }
}

/** Packs all texts once, in panels that span all features, to speed up dense sums that restart at every MFW size. */
export function cacheDensePanels(context: DistanceContext): void {
  const rows = context.vectors.rows;
  context.cachedPanels = allocateArray<f64>(<u64>(rows.rowCount + PANEL_TEXTS - 1) * rows.columnCount);
  const mark = getArenaMark();
  const block = createFeatureBlock(context, 0, rows.rowCount);
  block.setFeatureRange(0, rows.columnCount);
  for (let firstText: u32 = 0; firstText < rows.rowCount; firstText += PANEL_TEXTS)
    packValues(block, firstText, context.cachedPanels.offsetBy(firstText * rows.columnCount));
  resetArena(mark);
}

/** Unused lanes get 0, because uninitialized bits could be subnormal numbers, which are slow. */
function loadScalePair(scales: Ptr<f64>, text: u32, end: u32): v128 {
  return f64x2(text < end ? scales[text] : 0, text + 1 < end ? scales[text + 1] : 0);
}

/** Fills every panel with unshifted values, each times its text's scale. */
export function packScaledValues(block: FeatureBlock, allScales: Ptr<f64>): void {
  const context = block.context;
  const isCached = context.cachedPanels.address != 0 && block.firstText % PANEL_TEXTS == 0;
  const end = (block.endFeature - block.startFeature) * PANEL_TEXTS;
  const scales = allScales.offsetBy(block.firstText);
  for (let firstText: u32 = 0; firstText < block.textCount; firstText += PANEL_TEXTS) {
    const panel = block.getPanel(firstText);
    const source = isCached
      ? context.cachedPanels.offsetBy(
          (block.firstText + firstText) * context.vectors.rows.columnCount + block.startFeature * PANEL_TEXTS,
        )
      : panel;
    if (!isCached) packValues(block, firstText, panel);
    const scalePair0 = loadScalePair(scales, firstText, block.textCount),
      scalePair1 = loadScalePair(scales, firstText + 2, block.textCount),
      scalePair2 = loadScalePair(scales, firstText + 4, block.textCount),
      scalePair3 = loadScalePair(scales, firstText + 6, block.textCount),
      scalePair4 = loadScalePair(scales, firstText + 8, block.textCount),
      scalePair5 = loadScalePair(scales, firstText + 10, block.textCount);
    for (let offset: u32 = 0; offset < end; offset += PANEL_TEXTS) {
      const sourceLine = source.offsetBy(offset),
        targetLine = panel.offsetBy(offset);
      targetLine.storeVector(0, f64x2.mul(sourceLine.loadVector(0), scalePair0));
      targetLine.storeVector(2, f64x2.mul(sourceLine.loadVector(2), scalePair1));
      targetLine.storeVector(4, f64x2.mul(sourceLine.loadVector(4), scalePair2));
      targetLine.storeVector(6, f64x2.mul(sourceLine.loadVector(6), scalePair3));
      targetLine.storeVector(8, f64x2.mul(sourceLine.loadVector(8), scalePair4));
      targetLine.storeVector(10, f64x2.mul(sourceLine.loadVector(10), scalePair5));
    }
  }
}
