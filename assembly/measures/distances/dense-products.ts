// The inner loop for products of nearly dense blocks. The product is the only term cheap enough to be load-bound.
import { Ptr } from "../../engine/pointer";
import { PanelLoop } from "./panels";
import { MAX_UNROLLED_ROWS, PANEL_TEXTS } from "./tile";

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/**
 * Adds three left texts against half a panel: six loads for nine products, using all but one of x64's SIMD registers.
 */
function addProducts(leftPanel: Ptr<f64>, halfPanel: Ptr<f64>, end: u32, topSums: Ptr<f64>, stride: u32): void {
  const middleSums = topSums.offsetBy(stride);
  const bottomSums = middleSums.offsetBy(stride);
  let t0 = topSums.loadVector(0),
    t1 = topSums.loadVector(2),
    t2 = topSums.loadVector(4);
  let m0 = middleSums.loadVector(0),
    m1 = middleSums.loadVector(2),
    m2 = middleSums.loadVector(4);
  let b0 = bottomSums.loadVector(0),
    b1 = bottomSums.loadVector(2),
    b2 = bottomSums.loadVector(4);
  for (let offset: u32 = 0; offset < end; offset += PANEL_TEXTS) {
    const left = leftPanel.offsetBy(offset).address;
    const right = halfPanel.offsetBy(offset).address;
    const r0 = v128.load(right),
      r1 = v128.load(right, 16),
      r2 = v128.load(right, 32);
    let value = v128.load64_splat(left);
    t0 = addProduct(t0, value, r0);
    t1 = addProduct(t1, value, r1);
    t2 = addProduct(t2, value, r2);
    value = v128.load64_splat(left, 8);
    m0 = addProduct(m0, value, r0);
    m1 = addProduct(m1, value, r1);
    m2 = addProduct(m2, value, r2);
    value = v128.load64_splat(left, 16);
    b0 = addProduct(b0, value, r0);
    b1 = addProduct(b1, value, r1);
    b2 = addProduct(b2, value, r2);
  }
  topSums.storeVector(0, t0);
  topSums.storeVector(2, t1);
  topSums.storeVector(4, t2);
  middleSums.storeVector(0, m0);
  middleSums.storeVector(2, m1);
  middleSums.storeVector(4, m2);
  bottomSums.storeVector(0, b0);
  bottomSums.storeVector(2, b1);
  bottomSums.storeVector(4, b2);
}

/** The left block must be packed in panels. */
export function getDenseProductLoop(): PanelLoop {
  return (tile, left, panel, firstRight, tileBuffer) => {
    const end = (left.endFeature - left.startFeature) * PANEL_TEXTS;
    for (let text: u32 = tile.isDiagonal ? firstRight : 0; text < tile.leftCount; text += MAX_UNROLLED_ROWS) {
      const leftPanel = left.getPanel(text).offsetBy(text % PANEL_TEXTS);
      const pairCount = min(PANEL_TEXTS, tile.getPairCount(text + MAX_UNROLLED_ROWS - 1) - firstRight);
      for (let lane: u32 = 0; lane < pairCount; lane += PANEL_TEXTS / 2)
        addProducts(
          leftPanel,
          panel.offsetBy(lane),
          end,
          tile.getRow(tileBuffer, text).offsetBy(firstRight + lane),
          tile.stride,
        );
    }
  };
}
