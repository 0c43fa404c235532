// Σ √|a − b|. The square root instruction occupies only the CPU's divide unit, so the roots of even-numbered features
// are computed on the multiply units instead, with a relative error below 1e-15.
import { Ptr } from "../../engine/pointer";
import { loadSplat } from "../../engine/simd";
import { PanelLoop } from "./panels";
import { PANEL_TEXTS } from "./tile";

/** This minus half the bits of x gives the bits of an estimate y of 1/√x, with r = x·y² between 0.75 and 0.84375. */
const RSQRT_MAGIC: u64 = 0x5fe4000000000000;
/** On that range 1/√r = k·q to eight digits, with q = ((r + A)² + B)·((r + C)² + D). */
const K = 0.7622998719207612;
const A = -0.35971816611664986;
const B = 0.9540480313435199;
const C = -1.6893446125075082;
const D = 0.4867593252662263;

function evaluateQuadratic(x: v128, shift: v128, offset: v128): v128 {
  const shifted = f64x2.add(x, shift);
  return f64x2.add(f64x2.mul(shifted, shifted), offset);
}

function computeAbsDiff(left: Ptr<f64>, right: Ptr<f64>, absMask: v128): v128 {
  return v128.and(f64x2.sub(left.loadSplat(0), right.loadVector(0)), absMask);
}

/**
 * Adds one left text against two right texts. With more, out-of-order execution could not overlap the two ways of
 * computing a root.
 */
function addSquareRoots(
  left: Ptr<f64>,
  right: Ptr<f64>,
  startFeature: u32,
  endFeature: u32,
  sum: v128,
  absMask: v128,
): v128 {
  const magic = loadSplat(reinterpret<f64>(RSQRT_MAGIC));
  const a = loadSplat(A),
    b = loadSplat(B),
    c = loadSplat(C),
    d = loadSplat(D);
  // One Newton step doubles the accurate digits: √x = x·y · k³/2 · q · (3/k² − r·q²)
  const factor = loadSplat((K * K * K) / 2),
    minuend = loadSplat(3 / (K * K));
  const end = (endFeature - startFeature) * PANEL_TEXTS;
  if (startFeature & 1) sum = f64x2.add(sum, f64x2.sqrt(computeAbsDiff(left, right, absMask)));
  for (let offset = (startFeature & 1) * PANEL_TEXTS; offset < end; offset += 2 * PANEL_TEXTS) {
    const x = computeAbsDiff(left.offsetBy(offset), right.offsetBy(offset), absMask);
    const estimate = i64x2.sub(magic, i64x2.shr_u(x, 1));
    const rootEstimate = f64x2.mul(x, estimate);
    const r = f64x2.mul(rootEstimate, estimate);
    const q = f64x2.mul(evaluateQuadratic(r, a, b), evaluateQuadratic(r, c, d));
    const correction = f64x2.sub(minuend, f64x2.mul(f64x2.mul(r, q), q));
    sum = f64x2.add(sum, f64x2.mul(f64x2.mul(f64x2.mul(rootEstimate, factor), q), correction));
    if (offset + PANEL_TEXTS < end)
      sum = f64x2.add(
        sum,
        f64x2.sqrt(computeAbsDiff(left.offsetBy(offset + PANEL_TEXTS), right.offsetBy(offset + PANEL_TEXTS), absMask)),
      );
  }
  return sum;
}

/** The loop's `parameter` is a mask of every bit but the sign. */
export function getSquareRootLoop(): PanelLoop {
  return (tile, left, panel, firstRight, tileBuffer, parameter) => {
    const absMask = f64x2.splat(parameter);
    for (let text: u32 = tile.isDiagonal ? firstRight + 1 : 0; text < tile.leftCount; text++) {
      const values = left.getPanel(text).offsetBy(text % PANEL_TEXTS);
      const sums = tile.getRow(tileBuffer, text).offsetBy(firstRight);
      for (
        let lane: u32 = 0, pairCount = min(PANEL_TEXTS, tile.getPairCount(text) - firstRight);
        lane < pairCount;
        lane += 2
      )
        sums.storeVector(
          lane,
          addSquareRoots(
            values,
            panel.offsetBy(lane),
            left.startFeature,
            left.endFeature,
            sums.loadVector(lane),
            absMask,
          ),
        );
    }
  };
}
