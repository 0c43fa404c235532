import type { TextInfo } from "../../corpus/types.ts";
import { defineTask } from "../../engine/task.ts";
import { loadFrequencies } from "../../features/frequencies.ts";
import type { Selection } from "../../features/types.ts";
import { prepareVectors } from "../../measures/distance-calculator.ts";
import { type Method, parseMethod } from "../../measures/method.ts";
import { computeDistribution, computeVectorLengths, STANDARD_TRANSFORMS } from "../shared/vector-stats/stats.ts";
import { loadZScores } from "../shared/z-scores.ts";
import { computeProfiles, findDiscriminativeFeatures, type ProfileSettings } from "./authors.ts";
import { explainPair, type PairSettings } from "./pair.ts";

/** A section whose settings are undefined is skipped. */
export interface ExplainTaskInput {
  selection: Selection;
  texts: TextInfo[];
  method: Method;
  pairSettings: PairSettings | undefined;
  profileSettings: ProfileSettings | undefined;
  discriminativeFeatureCount: number | undefined;
  includesLengths: boolean;
  includesDistributions: boolean;
}

export default defineTask("explain/explain", async (input: ExplainTaskInput, { workspace }) => {
  const { selection, texts, method, pairSettings, profileSettings, discriminativeFeatureCount } = input;
  const compiledMethod = parseMethod(method);
  const vectors = prepareVectors(workspace, loadFrequencies(workspace, selection), compiledMethod);
  const zScores = loadZScores(workspace, selection);
  const transforms = input.includesDistributions ? [...new Set([...STANDARD_TRANSFORMS, method.transform])] : [];
  return {
    pair: pairSettings ? explainPair(vectors, compiledMethod, texts, pairSettings) : null,
    profiles: profileSettings ? computeProfiles(zScores, texts, profileSettings) : [],
    separators: discriminativeFeatureCount
      ? findDiscriminativeFeatures(zScores, texts, discriminativeFeatureCount)
      : [],
    lengths: input.includesLengths ? computeVectorLengths(vectors, texts) : [],
    distributions: transforms.map((transform) =>
      computeDistribution(zScores, transform, transform === method.transform ? compiledMethod.transform : undefined),
    ),
  };
});
