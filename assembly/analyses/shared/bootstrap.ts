import { Ptr } from "../../engine/pointer";

/**
 * Raises each `maxima[resample]` to at least |Σ `influences[author]` · `weights[author][resample]`| · `scale`, the
 * deviation of one statistic in that bootstrap resample of the authors. `resampleCount` is a multiple of four.
 */
export function updateBootstrapMaxima(
  influences: Ptr<f64>,
  authorCount: u32,
  scale: f64,
  weights: Ptr<f64>,
  resampleCount: u32,
  maxima: Ptr<f64>,
): void {
  if (!ASC_NO_ASSERT) assert(resampleCount % 4 == 0, "resampleCount must be a multiple of 4");
  const scales = f64x2.splat(scale);
  for (let resample: u32 = 0; resample < resampleCount; resample += 4) {
    let even = f64x2.splat(0);
    let odd = even;
    for (let author: u32 = 0; author < authorCount; author++) {
      const influence = f64x2.splat(influences[author]);
      const authorWeights = weights.offsetBy(author * resampleCount + resample);
      even = f64x2.add(even, f64x2.mul(influence, authorWeights.loadVector(0)));
      odd = f64x2.add(odd, f64x2.mul(influence, authorWeights.loadVector(2)));
    }
    maxima.storeVector(resample, f64x2.pmax(maxima.loadVector(resample), f64x2.abs(f64x2.mul(even, scales))));
    maxima.storeVector(resample + 2, f64x2.pmax(maxima.loadVector(resample + 2), f64x2.abs(f64x2.mul(odd, scales))));
  }
}
