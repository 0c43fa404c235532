// The outlier simulation of `noise` and `reproduce evert`.
import { encodeTextLabels } from "../../../clustering/scores.ts";
import type { TextInfo } from "../../../corpus/types.ts";
import type { Job } from "../../../engine/job.ts";
import type { Selection } from "../../../features/types.ts";
import { assertMeasurable, type Method, parseMethod } from "../../../measures/method.ts";
import { pickMethod } from "../../../measures/options.ts";
import { mentionOption } from "../../../options/options.ts";
import { UsageError } from "../../../utils/errors.ts";
import { formatCount } from "../../../utils/format.ts";
import { createSharedArray } from "../../../utils/typed-arrays.ts";
import { assertScorable } from "../scorable.ts";
import { computeSummaryStats } from "../summary-stats.ts";
import outliersTask from "./outliers.task.ts";
import type { NoisePoint, NoiseResult } from "./types.ts";

interface SimulationSettings {
  methods: Method[];
  evals: string[];
  /** The fractions of all z-scores to replace. */
  fractions: number[];
  magnitudeRange: NoiseResult["size"];
  repeatCount: number;
  seed: number;
}

export const DEFAULT_OUTLIER_FRACTIONS = [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];
export const DEFAULT_MAGNITUDE_RANGE: NoiseResult["size"] = [2, 6];

export async function simulateOutliers(
  job: Job,
  texts: TextInfo[],
  selection: Selection,
  { methods, evals, fractions, magnitudeRange, repeatCount, seed }: SimulationSettings,
): Promise<NoiseResult> {
  assertScorable(texts, evals);
  for (const method of methods) {
    if (!parseMethod(method).scaling[0]?.isZScore) {
      const [key, suggestion] = method.scaling ? (["scaling", "z"] as const) : (["measure", "cosine"] as const);
      throw new UsageError(
        `Outliers replace z-scores, and ${mentionOption(key, method[key])} does not use them. Try ${suggestion}.`,
      );
    }
    assertMeasurable(method, texts.length);
  }
  const [mfw] = selection.widths;
  const cellCount = texts.length * mfw;
  const bytesPerThread = 24 * cellCount + 16 * texts.length ** 2;
  job.assertMemoryAvailable(
    job.engine.threads * bytesPerThread,
    `Simulating outliers in ${formatCount(texts.length, "text")}`,
    "Use a smaller `mfw`.",
  );

  const sortedFractions = fractions.toSorted((a, b) => a - b);
  const trialsByFraction = sortedFractions.map((fraction) => {
    const outlierCount = Math.round(fraction * cellCount);
    // Without outliers every repeat would be the same.
    return Array.from({ length: outlierCount ? repeatCount : 1 }, (_, repeatIndex) => ({ outlierCount, repeatIndex }));
  });
  const trials = trialsByFraction.flat();
  const scoresPerTrial = methods.length * evals.length;
  const scores = createSharedArray(Float64Array, trials.length * scoresPerTrial);
  const clusteringMethods = methods.map((method) => pickMethod({ ...method, isForClustering: true }));
  await job.run(
    outliersTask,
    {
      selection,
      labels: encodeTextLabels(texts),
      methods: clusteringMethods,
      evals,
      trials,
      magnitudeRange,
      seed,
      scores,
    },
    {
      stage: "simulating",
      itemCount: trials.length,
      estimatedMs: (trials.length * methods.length * cellCount * (texts.length + 50)) / 1e7,
    },
  );

  const firstTrialIndices = trialsByFraction.map(([firstTrial]) => trials.indexOf(firstTrial));
  const points = methods.flatMap(({ measure, transform, norm, scaling, parameter }, methodIndex) =>
    evals.flatMap((evalName, evalIndex) =>
      sortedFractions.map((fraction, fractionIndex): NoisePoint => {
        const repeatScores = Array.from({ length: repeatCount }, (_, repeatIndex) => {
          const trialIndex = firstTrialIndices[fractionIndex] + (repeatIndex % trialsByFraction[fractionIndex].length);
          return scores[trialIndex * scoresPerTrial + methodIndex * evals.length + evalIndex];
        });
        const axes = { ...(scaling && { scaling }), ...(parameter && { parameter }) };
        return {
          measure,
          transform,
          norm,
          eval: evalName,
          share: fraction,
          ...computeSummaryStats(repeatScores),
          ...axes,
        };
      }),
    ),
  );
  return { texts, mfw, size: magnitudeRange, repeats: repeatCount, points };
}
