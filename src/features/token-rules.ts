// The settings that decide how a text becomes tokens, and what follows from them.
import { isWordBased, parseFeatures } from "./blocks.ts";
import { isStyloTokenizer, type TableSettings, tokenRuleOptions, type TokenRules } from "./options.ts";
import { pickSampling, type Sampling } from "./sampling.ts";
import type { BlockSpec, Tokenization } from "./types.ts";

/** Returns the token rules among `settings`, which may have any other keys. */
export function pickTokenRules(settings: TokenRules): TokenRules {
  const { keepCase, keep, tokenizer, normalize, replace } = settings;
  // A classifier may add to `keep`, which stylo's tokenizers do not have.
  return { keepCase, keep: isStyloTokenizer(settings) ? undefined : keep, tokenizer, normalize, replace };
}

/** Returns the settings that determine what is counted. */
export function pickTokenization(
  settings: TokenRules & Sampling & Pick<TableSettings, "segment" | "features"> & Pick<Tokenization, "stopwords">,
): Tokenization {
  const { tokenizer, segment, features, stopwords } = settings;
  const removesWords =
    stopwords && tokenizer !== "legacy" && parseFeatures(features).some(({ kind }) => kind === "chars");
  return {
    ...pickTokenRules(settings),
    segment,
    ...pickSampling(settings),
    features,
    ...(removesWords && { stopwords }),
  };
}

/** Returns the values of the options that give `tokenization`. An imported table has none, so all are undefined. */
export function describeTokenization(tokenization: Tokenization | null): Record<string, unknown> {
  const keys = [
    ...Object.keys(tokenRuleOptions),
    "segment",
    "overlap",
    "samples",
    "sample",
    "features",
  ] as (keyof Tokenization)[];
  const values = Object.fromEntries(keys.map((key) => [key, tokenization?.[key]]));
  return tokenization?.keep?.length ? values : { ...values, keep: undefined };
}

/** Whether any punctuation can be part of a feature of `specs`. */
function hasPunctuationFeatures({ keep = [] }: TokenRules, specs: readonly BlockSpec[]): boolean {
  return keep.some((name) => name !== "digits" && name !== "typography") || !specs.every(isWordBased);
}

export function shouldFoldTypography(rules: TokenRules, specs: readonly BlockSpec[]): boolean {
  return rules.tokenizer === "unicode" && !rules.keep?.includes("typography") && hasPunctuationFeatures(rules, specs);
}

/**
 * Whether one of the rules has the tokenizer `legacy` and the other `unicode`, and their counts of `specs` can be compared.
 * Without punctuation, these tokenizers differ only in a few rare spellings.
 */
export function isLegacyEquivalent(a: TokenRules, b: TokenRules, specs: readonly BlockSpec[]): boolean {
  const tokenizers = [a.tokenizer, b.tokenizer];
  const isFolded = shouldFoldTypography(a, specs) || shouldFoldTypography(b, specs);
  return tokenizers.includes("legacy") && tokenizers.includes("unicode") && !isFolded;
}
