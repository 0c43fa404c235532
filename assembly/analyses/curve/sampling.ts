import { allocateArray, getArenaMark, resetArena } from "../../engine/arena";
import { Ptr } from "../../engine/pointer";
import { drawIntegerBelow, mixState, SPLITMIX_GAMMA } from "../shared/random";

/**
 * Writes to `bag` a sample of `sampleSize` tokens without replacement, in random order, by a partial Fisher–Yates
 * shuffle that is then undone. The bits of `seed`, which may be any number, seed the draws.
 */
export function drawBagOfWords(tokens: Ptr<u32>, tokenCount: u32, sampleSize: u32, seed: f64, bag: Ptr<u32>): void {
  if (!ASC_NO_ASSERT) assert(sampleSize <= tokenCount, "sampleSize must not exceed tokenCount");
  const mark = getArenaMark();
  const swapIndices = allocateArray<u32>(sampleSize);
  let state = mixState(reinterpret<u64>(seed));
  for (let i: u32 = 0; i < sampleSize; i++) {
    state += SPLITMIX_GAMMA;
    const swapIndex = i + inline.always(drawIntegerBelow(state, tokenCount - i));
    swapIndices[i] = swapIndex;
    bag[i] = tokens[swapIndex];
    tokens[swapIndex] = tokens[i];
  }
  for (let i = sampleSize; i-- > 0;) tokens[swapIndices[i]] = bag[i];
  resetArena(mark);
}
