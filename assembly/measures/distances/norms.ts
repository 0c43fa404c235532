// Vector norms.
import { allocateArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { DistanceContext } from "./context";
import { computePower } from "./power";

/** Adds each text's Σ |x|^p, over the features from `startFeature` up to `endFeature`, to its entry of `sums`. */
export function sumSelfPowers(
  context: DistanceContext,
  startFeature: u32,
  endFeature: u32,
  sums: Ptr<f64>,
  p: f64,
): void {
  if (!ASC_NO_ASSERT) {
    assert(
      startFeature <= endFeature && endFeature <= context.vectors.rows.columnCount,
      "the feature range must lie within the columns",
    );
  }
  const mark = getArenaMark();
  const rows = context.vectors.rows;
  const absentPowers = allocateArray<f64>(endFeature - startFeature);
  const powers = allocateArray<f64>(endFeature - startFeature);
  for (let column = startFeature; column < endFeature; column++)
    absentPowers[column - startFeature] = computePower(abs(context.vectors.absentValues[column]), p);
  const cellStarts = context.blockOffsets.getOffsets(startFeature);
  const cellEnds = context.blockOffsets.getOffsets(endFeature);
  for (let text: u32 = 0; text < rows.rowCount; text++) {
    powers.copyFrom(absentPowers, endFeature - startFeature);
    for (let cell = cellStarts[text], end = cellEnds[text]; cell < end; cell++) {
      const magnitude = abs(rows.values[cell]);
      powers[rows.columns[cell] - startFeature] = inline.always(computePower(magnitude, p));
    }
    let sum = sums[text];
    for (let feature: u32 = 0; feature < endFeature - startFeature; feature++) sum += powers[feature];
    sums[text] = sum;
  }
  resetArena(mark);
}

/**
 * Writes to `scales` the factor that gives each vector a p-norm of 1, from its Σ |x|^p in `sums`. A zero vector gets 0.
 */
export function computeUnitScales(sums: Ptr<f64>, textCount: u32, p: f64, scales: Ptr<f64>): void {
  for (let text: u32 = 0; text < textCount; text++)
    scales[text] = sums[text] == 0 ? 0 : 1 / computePower(sums[text], 1 / p);
}
