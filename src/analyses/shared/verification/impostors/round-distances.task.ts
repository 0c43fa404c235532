// The distances of each round under any measure. The measures of impostors.task.ts get all rounds from one pass instead.
import { defineTask } from "../../../../engine/task.ts";
import { loadFrequencies } from "../../../../features/frequencies.ts";
import type { Selection } from "../../../../features/types.ts";
import { DistanceCalculator } from "../../../../measures/distance-calculator.ts";
import type { Method } from "../../../../measures/method.ts";
import type { RoundSamples } from "./sampling.ts";

interface RoundDistancesInput extends Omit<RoundSamples, "roles"> {
  /** One block with all features: the reference texts, and then the passages. */
  selection: Selection;
  referenceCount: number;
  method: Method;
  /** Output, indexed by passage, round and reference text. */
  distances: Float64Array;
}

/** Returns the features of one round, by the Hadamard matrix of assembly/analyses/verify/feature-subsets.ts. */
function selectRoundFeatures({ selection, featureBins, subsetCount }: RoundDistancesInput, round: number): Selection {
  const hasEvenParity = (bits: number): boolean => bits === 0 || !hasEvenParity(bits & (bits - 1));
  const ranks = new Uint32Array(
    featureBins
      .keys()
      .filter((feature) => hasEvenParity(round & featureBins[feature]) === featureBins[feature] < subsetCount),
  );
  const columnMap = new Int32Array(featureBins.length).fill(-1);
  ranks.forEach((feature, column) => (columnMap[feature] = column));
  return { ...selection, widths: [ranks.length], ranks, blocks: [{ ...selection.blocks[0], columnMap }] };
}

export default defineTask("round-distances", async (input: RoundDistancesInput, { workspace, items }) => {
  const { referenceCount, roundCount, method, distances } = input;
  const { textCount } = input.selection;
  const passageCount = textCount - referenceCount;
  const rectangle = workspace.allocate(Float64Array, passageCount * referenceCount);
  for await (const round of items) {
    const selection = selectRoundFeatures(input, round);
    // With few features a round can have none, and then every distance stays 0.
    if (selection.widths[0] === 0) continue;
    workspace.withScope(() => {
      const rows = loadFrequencies(workspace, selection);
      const calculator = DistanceCalculator.fromRows(workspace, rows, method, { fittedRowCount: referenceCount });
      calculator.writeRectangle(
        [referenceCount, textCount, 0, referenceCount],
        selection.widths[0],
        rectangle,
        referenceCount,
      );
    });
    const values = workspace.view(Float64Array, rectangle, passageCount * referenceCount);
    for (let passage = 0; passage < passageCount; passage++) {
      const row = values.subarray(passage * referenceCount, (passage + 1) * referenceCount);
      distances.set(row, (passage * roundCount + round) * referenceCount);
    }
  }
});
