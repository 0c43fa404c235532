import { ZetaCountRow } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { Slicing } from "./slicing.ts";

/** The items are the `slicedTexts`. Returns a row of counts per `ZetaCountRow`, over this thread's texts. */
export default defineTask("zeta/count-presence", async (slicing: Slicing, { workspace, items }) => {
  const { tokens, starts, vocabularySize, sliceLength, step, slicedTexts } = slicing;
  const { kernels } = workspace;
  const counts = workspace.allocateZeroed(Uint32Array, ZetaCountRow.Length * vocabularySize);
  const [occurrenceCounts, ...sliceCountsBySide] = [
    ZetaCountRow.Occurrences,
    ZetaCountRow.PrimarySlices,
    ZetaCountRow.SecondarySlices,
  ].map((row) => offsetPointer(Uint32Array, counts, row * vocabularySize));
  const lastStamps = workspace.allocateZeroed(Uint32Array, vocabularySize);
  for await (const item of items) {
    const { textIndex, sideIndex, firstSlice, sliceCount } = slicedTexts[item];
    const [start, end] = [starts[textIndex], starts[textIndex + 1]];
    workspace.withScope(() => {
      const textTokens = workspace.copyIn(tokens.subarray(start, end));
      kernels.countWordOccurrences(textTokens, end - start, occurrenceCounts);
      for (let i = 0; i < sliceCount; i++) {
        const sliceTokens = offsetPointer(Uint32Array, textTokens, i * step);
        kernels.countSlicePresence(
          sliceTokens,
          sliceLength,
          firstSlice + i + 1,
          lastStamps,
          sliceCountsBySide[sideIndex],
        );
      }
    });
  }
  return workspace.copyOutShared(Uint32Array, counts, ZetaCountRow.Length * vocabularySize);
});
