import { Ptr } from "../../engine/pointer";
import { drawIntegerBelow, mixState, SPLITMIX_GAMMA } from "../shared/random";

/**
 * Replaces exactly `outlierCount` of `values`, chosen uniformly (Knuth's Algorithm S), by values with a random sign and
 * a magnitude uniform between `minMagnitude` and `maxMagnitude`. The bits of `seed`, which may be any number, seed the
 * draws.
 */
export function injectOutliers(
  values: Ptr<f64>,
  cellCount: u32,
  outlierCount: u32,
  minMagnitude: f64,
  maxMagnitude: f64,
  seed: f64,
): void {
  if (!ASC_NO_ASSERT) assert(outlierCount <= cellCount, "outlierCount must not exceed cellCount");
  let state = mixState(reinterpret<u64>(seed));
  for (let cell: u32 = 0; outlierCount > 0; cell++) {
    state += 2 * SPLITMIX_GAMMA;
    if (inline.always(drawIntegerBelow(state, cellCount - cell)) >= outlierCount) continue;
    const bits = mixState(state + SPLITMIX_GAMMA);
    const magnitude = minMagnitude + ((maxMagnitude - minMagnitude) * <f64>(bits >> 11)) / 9007199254740992;
    values[cell] = bits & 1 ? magnitude : -magnitude;
    outlierCount--;
  }
}
