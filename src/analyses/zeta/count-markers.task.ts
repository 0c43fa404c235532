import { MarkerCount } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { Slicing } from "./slicing.ts";

interface CountMarkersInput extends Slicing {
  /** The `MarkerKind` of each word. */
  markerKinds: Uint8Array;
  /** The task writes a row per slice, indexed by `MarkerCount`. */
  markerCounts: Uint32Array;
}

/** The markers that occur in the text at index `item` of `slicedTexts`, and how often. */
export interface MarkerOccurrences {
  item: number;
  wordIds: Uint32Array;
  counts: Uint32Array;
}

/** The items are the `slicedTexts`. */
export default defineTask("zeta/count-markers", async (input: CountMarkersInput, { workspace, items }) => {
  const { tokens, starts, sliceLength, step, slicedTexts } = input;
  const markerKinds = workspace.copyIn(input.markerKinds);
  const lastStamps = workspace.allocateZeroed(Uint32Array, input.vocabularySize);
  const [scratchCounts, wordIds, wordCounts] = [0, 1, 2].map(() =>
    workspace.allocateZeroed(Uint32Array, input.vocabularySize + 1),
  );
  const occurrences: MarkerOccurrences[] = [];
  for await (const item of items) {
    const { textIndex, firstSlice, sliceCount } = slicedTexts[item];
    workspace.withScope(() => {
      const textTokens = workspace.copyIn(tokens.subarray(starts[textIndex], starts[textIndex + 1]));
      const tokenCount = starts[textIndex + 1] - starts[textIndex];
      const markerCount = workspace.kernels.countMarkerOccurrences(
        textTokens,
        tokenCount,
        markerKinds,
        scratchCounts,
        wordIds,
        wordCounts,
      );
      occurrences.push({
        item,
        wordIds: workspace.copyOut(Uint32Array, wordIds, markerCount),
        counts: workspace.copyOut(Uint32Array, wordCounts, markerCount),
      });
      const counts = workspace.allocate(Uint32Array, MarkerCount.Length * sliceCount);
      for (let i = 0; i < sliceCount; i++) {
        const sliceTokens = offsetPointer(Uint32Array, textTokens, i * step);
        const output = offsetPointer(Uint32Array, counts, MarkerCount.Length * i);
        workspace.kernels.countZetaMarkers(
          sliceTokens,
          sliceLength,
          firstSlice + i + 1,
          lastStamps,
          markerKinds,
          output,
        );
      }
      input.markerCounts.set(
        workspace.view(Uint32Array, counts, MarkerCount.Length * sliceCount),
        MarkerCount.Length * firstSlice,
      );
    });
  }
  return occurrences;
});
