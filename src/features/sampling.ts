// The options that make the rows of a text overlapping segments or random samples, each of `segment` words.
import { defineOption, mentionOption, seedOption, type Settings } from "../options/options.ts";
import { acceptInteger, acceptOneOf } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";

/** A passage is a run of consecutive tokens. A bag is drawn from the full text, without replacement. */
export const SAMPLING_METHODS = ["passage", "bag"] as const;
export type SamplingMethod = (typeof SAMPLING_METHODS)[number];

const MAX_SAMPLE_COUNT = 10_000;

/** In a grid, `segment` is a list. */
function findConflict({ segment, overlap, samples, sample }: Record<string, unknown>): string | undefined {
  if (sample && !samples) return "`sample` needs `samples`, the number of samples per text.";
  if (samples && overlap)
    return "`overlap` applies to consecutive segments, and `samples` draws random ones. Omit one.";
  if (segment === undefined && (samples || overlap))
    return `${mentionOption(samples ? "samples" : "overlap")} needs \`segment\`, the number of words in each row.`;
  const minSegment = Math.min(...([segment].flat() as number[]));
  return (overlap as number) >= minSegment
    ? `${mentionOption("overlap", overlap)} must be less than ${mentionOption("segment", minSegment)}.`
    : undefined;
}

function assertSamplingIsConsistent(settings: Record<string, unknown>): void {
  const conflict = findConflict(settings);
  if (conflict) throw new UsageError(conflict, { code: "CONFLICTING_OPTIONS" });
}

export const samplingOptions = {
  overlap: defineOption(acceptInteger(0), "number of words that each segment shares with the previous one"),
  samples: {
    ...defineOption(
      acceptInteger(1, MAX_SAMPLE_COUNT),
      "draw this many random samples of `segment` words from each text",
    ),
    validate: assertSamplingIsConsistent,
  },
  sample: defineOption(
    acceptOneOf(SAMPLING_METHODS),
    "each of `samples` is a passage, or a bag of words drawn from the full text (default: passage)",
  ),
  seed: seedOption,
};

export type Sampling = { [Key in keyof typeof samplingOptions]?: Settings<typeof samplingOptions>[Key] | undefined };

/** Returns only the settings that have an effect, so none for whole texts or for consecutive segments. */
export function pickSampling(settings: Sampling & { segment?: number | undefined }): Sampling {
  const { segment, overlap, samples, sample = "passage", seed = seedOption.defaultValue } = settings;
  if (segment === undefined) return {};
  return samples ? { samples, sample, seed } : overlap ? { overlap } : {};
}
