// The inner loops for frequent features: left texts against a dense panel of right texts, with the sums in registers.
import { Ptr } from "../../engine/pointer";
import { loadSplat } from "../../engine/simd";
import { FeatureBlock, PANEL_LENGTH } from "./feature-block";
import { FmaAdder } from "./terms";
import { PANEL_TEXTS, Tile } from "./tile";

/**
 * Adds to `tileBuffer` the terms of every left text against the panel that starts at the right text `firstRight`. A
 * sparse term needs registers only for its sums, so its loop also processes the next panel.
 */
export type PanelLoop = (
  tile: Tile,
  left: FeatureBlock,
  panel: Ptr<f64>,
  firstRight: u32,
  tileBuffer: Ptr<f64>,
  parameter: f64,
) => void;

/** The distance from a line of a panel to the same line of the next panel. */
const PANEL_BYTES: u32 = PANEL_LENGTH * sizeof<f64>();

/** Skips unused lanes explicitly: the compiler cannot remove an unused load, because it might trap. */
function loadSums(sums: Ptr<f64>, lane: u32, laneCount: u32): v128 {
  return lane < laneCount ? sums.loadVector(lane) : f64x2.splat(0);
}

/** Adds one left text against `laneCount` right texts: half a panel, one panel or two consecutive panels. */
function addStrip<Term>(
  block: FeatureBlock,
  text: u32,
  panel: Ptr<f64>,
  sums: Ptr<f64>,
  parameter: v128,
  laneCount: u32,
): void {
  const term = changetype<Term>(0);
  const panelOffsets = block.panelOffsets;
  const ones = loadSplat(1);
  const values = term.isSparse ? block.shiftedValues : block.getPanel(text).offsetBy(text % PANEL_TEXTS);
  let s0 = loadSums(sums, 0, laneCount),
    s1 = loadSums(sums, 2, laneCount),
    s2 = loadSums(sums, 4, laneCount),
    s3 = loadSums(sums, 6, laneCount),
    s4 = loadSums(sums, 8, laneCount),
    s5 = loadSums(sums, 10, laneCount),
    s6 = loadSums(sums, 12, laneCount),
    s7 = loadSums(sums, 14, laneCount),
    s8 = loadSums(sums, 16, laneCount),
    s9 = loadSums(sums, 18, laneCount),
    s10 = loadSums(sums, 20, laneCount),
    s11 = loadSums(sums, 22, laneCount);
  const end: u32 = term.isSparse
    ? block.gatheredStarts[text + 1]
    : (block.endFeature - block.startFeature) * PANEL_TEXTS;
  for (
    let index: u32 = term.isSparse ? block.gatheredStarts[text] : 0;
    index < end;
    index += term.isSparse ? 1 : PANEL_TEXTS
  ) {
    const a = values.loadSplat(index);
    const b = panel.offsetBy(term.isSparse ? panelOffsets[index] : index).address;
    s0 = FmaAdder.addViaFma<Term>(ones, s0, a, v128.load(b, 0), parameter);
    s1 = term.add(s1, a, v128.load(b, 16), parameter);
    s2 = FmaAdder.addViaFma<Term>(ones, s2, a, v128.load(b, 32), parameter);
    if (laneCount < PANEL_TEXTS) continue;
    s3 = term.add(s3, a, v128.load(b, 48), parameter);
    s4 = FmaAdder.addViaFma<Term>(ones, s4, a, v128.load(b, 64), parameter);
    s5 = term.add(s5, a, v128.load(b, 80), parameter);
    if (laneCount == PANEL_TEXTS) continue;
    s6 = FmaAdder.addViaFma<Term>(ones, s6, a, v128.load(b, PANEL_BYTES), parameter);
    s7 = term.add(s7, a, v128.load(b, PANEL_BYTES + 16), parameter);
    s8 = FmaAdder.addViaFma<Term>(ones, s8, a, v128.load(b, PANEL_BYTES + 32), parameter);
    s9 = term.add(s9, a, v128.load(b, PANEL_BYTES + 48), parameter);
    s10 = FmaAdder.addViaFma<Term>(ones, s10, a, v128.load(b, PANEL_BYTES + 64), parameter);
    s11 = term.add(s11, a, v128.load(b, PANEL_BYTES + 80), parameter);
  }
  sums.storeVector(0, s0);
  sums.storeVector(2, s1);
  sums.storeVector(4, s2);
  if (laneCount < PANEL_TEXTS) return;
  sums.storeVector(6, s3);
  sums.storeVector(8, s4);
  sums.storeVector(10, s5);
  if (laneCount == PANEL_TEXTS) return;
  sums.storeVector(12, s6);
  sums.storeVector(14, s7);
  sums.storeVector(16, s8);
  sums.storeVector(18, s9);
  sums.storeVector(20, s10);
  sums.storeVector(22, s11);
}

function addPanel<Term>(
  tile: Tile,
  left: FeatureBlock,
  panel: Ptr<f64>,
  firstRight: u32,
  tileBuffer: Ptr<f64>,
  parameter: f64,
): void {
  const parameters = f64x2.splat(parameter);
  for (let text: u32 = tile.isDiagonal ? firstRight + 1 : 0; text < tile.leftCount; text++) {
    const sums = tile.getRow(tileBuffer, text).offsetBy(firstRight);
    const pairCount = tile.getPairCount(text) - firstRight;
    if (changetype<Term>(0).isSparse && pairCount > PANEL_TEXTS)
      inline.always(addStrip<Term>(left, text, panel, sums, parameters, 2 * PANEL_TEXTS));
    else if (pairCount > PANEL_TEXTS / 2)
      inline.always(addStrip<Term>(left, text, panel, sums, parameters, PANEL_TEXTS));
    else inline.always(addStrip<Term>(left, text, panel, sums, parameters, PANEL_TEXTS / 2));
  }
}

/** Returns the loop as a function value, which prevents inlining: V8 switches to optimized code only between calls. */
export function getPanelLoop<Term>(): PanelLoop {
  return (tile, left, panel, firstRight, tileBuffer, parameter) =>
    addPanel<Term>(tile, left, panel, firstRight, tileBuffer, parameter);
}
