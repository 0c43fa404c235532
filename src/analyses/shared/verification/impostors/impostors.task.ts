import { countLabels, copyInGroups } from "../../../../clustering/labels.ts";
import { ImpostorMeasure } from "../../../../engine/generated/kernels.ts";
import { defineTask } from "../../../../engine/task.ts";
import { loadFrequencies } from "../../../../features/frequencies.ts";
import type { Selection } from "../../../../features/types.ts";
import type { Method } from "../../../../measures/method.ts";
import { SCALINGS } from "../../../../measures/steps.ts";
import { Vectors } from "../../../../measures/vectors.ts";
import { getOwnProperty } from "../../../../utils/objects.ts";
import type { RoundSamples } from "./sampling.ts";

const IMPOSTOR_MEASURES = {
  cosine: ImpostorMeasure.Cosine,
  burrows: ImpostorMeasure.Burrows,
  minmax: ImpostorMeasure.MinMax,
};

/** Returns the kernel that computes all rounds of `method` in one pass, if there is one. */
export function findImpostorMeasure({
  measure,
  transform,
  norm,
  scaling,
  define,
}: Method): ImpostorMeasure | undefined {
  const isUnmodified = transform === "none" && norm === "none" && !scaling && !define;
  return isUnmodified ? getOwnProperty(IMPOSTOR_MEASURES, measure) : undefined;
}

/**
 * The reference texts in the selected features, with the measure and the rounds by which passages are compared to them.
 */
export interface ImpostorModel extends RoundSamples {
  selection: Selection;
  method: Method;
  authorIds: Uint32Array;
}

/** Scores one passage once for each list of texts to exclude. */
export interface PassageQuery {
  passageIndex: number;
  exclusions: number[][];
}

interface ImpostorsInput {
  model: ImpostorModel;
  passages: Selection;
  /** The output of round-distances.task.ts, if the method has no kernel. */
  roundDistances: Float64Array | undefined;
  /** The items. */
  queries: PassageQuery[];
}

export default defineTask("impostors", async (input: ImpostorsInput, { workspace, items }) => {
  const { model, passages, roundDistances, queries } = input;
  const { kernels } = workspace;
  const { roundCount, authorIds } = model;
  const measure = findImpostorMeasure(model.method) ?? ImpostorMeasure.MinMax;
  const referenceVectors = Vectors.fromRows(workspace, loadFrequencies(workspace, model.selection));
  const passageVectors = Vectors.fromRows(workspace, loadFrequencies(workspace, passages));
  const moments = measure === ImpostorMeasure.MinMax ? undefined : referenceVectors.applySteps([SCALINGS.z]).moments!;
  if (moments) kernels.standardizeColumns(passageVectors.handle, moments.means, moments.deviations);
  const references = kernels.createReferenceMatrix(
    referenceVectors.handle,
    measure,
    model.subsetCount,
    workspace.copyIn(model.featureBins),
  );
  const scorer = kernels.createRoundScorer(
    references,
    roundCount,
    copyInGroups(workspace, authorIds),
    workspace.copyIn(model.roles),
  );
  const authorCount = countLabels(authorIds);
  const scores = workspace.allocate(Float64Array, authorCount);
  const isExcluded = workspace.allocate(Uint8Array, authorIds.length);

  const results: [queryIndex: number, scoresByExclusion: Float64Array[]][] = [];
  for await (const queryIndex of items) {
    const { passageIndex, exclusions } = queries[queryIndex];
    if (roundDistances) {
      const cellCount = roundCount * authorIds.length;
      const distances = roundDistances.subarray(passageIndex * cellCount, (passageIndex + 1) * cellCount);
      workspace.withScope(() => kernels.setPassageDistances(references, workspace.copyIn(distances), roundCount));
    } else kernels.computePassageSimilarities(references, passageVectors.handle, passageIndex);
    const scoresByExclusion = exclusions.map((textIndices) => {
      const flags = workspace.view(Uint8Array, isExcluded, authorIds.length).fill(0);
      for (const textIndex of textIndices) flags[textIndex] = 1;
      kernels.scoreImpostorRounds(scorer, isExcluded, scores);
      return workspace.copyOut(Float64Array, scores, authorCount);
    });
    results.push([queryIndex, scoresByExclusion]);
  }
  return results;
});
