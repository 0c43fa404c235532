import * as v from "valibot";
import { groupOptions } from "../../../corpus/work-options.ts";
import type { CorpusInput } from "../../../corpus/types.ts";
import { wordOptions } from "../../../features/options.ts";
import { defineOption, isDefaultSetting, mentionOption, seedOption, type Settings } from "../../../options/options.ts";
import { acceptNumber, acceptOneOf, type OptionType } from "../../../options/values.ts";
import { UsageError } from "../../../utils/errors.ts";
import { acceptLabelList } from "../named-labels.ts";
import { impostorOptions } from "./impostors/options.ts";

/** The items of a list are validated when they are read, as in any other corpus. */
export const corpusType: OptionType<CorpusInput> = {
  kind: "corpus",
  schema: v.union([v.pipe(v.string(), v.nonEmpty()), v.array(v.unknown())]) as v.GenericSchema<CorpusInput>,
  description: "a path or a list of texts",
  placeholder: "CORPUS",
};

export const verificationOptions = {
  candidate: defineOption(acceptLabelList("NAME"), "the known authors to verify (default: all)"),
  impostors: defineOption(corpusType, "additional reference texts, by authors who are not candidates"),
  risk: defineOption(
    acceptNumber(0.001, 0.5),
    "tolerated probability that a verdict is wrong; pairs are all decided unless it is given",
    0.1,
  ),
  method: defineOption(
    acceptOneOf(["ridge", "impostors"]),
    "ridge gives likelihood ratios, and impostors is General Impostors (default: ridge, unless an option of impostors is set)",
  ),
  ...impostorOptions,
  seed: seedOption,
  ...wordOptions,
  ...groupOptions,
};

export type VerificationSettings = Settings<typeof verificationOptions>;

/** Returns the method, and the settings with which it tokenizes texts. */
export function resolveMethod<Input extends VerificationSettings>(
  settings: Input,
): Input & { method: "ridge" | "impostors" } {
  const impostorKey = Object.entries(impostorOptions).find(
    ([key, { defaultValue }]) =>
      !isDefaultSetting(settings, key) && (!settings.method || settings[key as keyof Input] !== defaultValue),
  )?.[0];
  if (settings.method === "ridge" && impostorKey) {
    throw new UsageError(`${mentionOption(impostorKey)} applies only to ${mentionOption("method", "impostors")}.`, {
      code: "CONFLICTING_OPTIONS",
    });
  }
  if (settings.method === "impostors" || impostorKey) return { ...settings, method: "impostors" };
  const keep = [...new Set([...(settings.keep ?? []), "digits", "punctuation"] as const)];
  return { ...settings, method: "ridge", keepCase: true, keep };
}
