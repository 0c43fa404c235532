// The token settings in a saved index or a model. Keys must never be renamed.
import { resolveOptions } from "../../options/options.ts";
import { selectionOptions, tableOptions, tokenRuleOptions } from "../options.ts";
import { pickSampling } from "../sampling.ts";
import { pickTokenRules } from "../token-rules.ts";
import type { Tokenization } from "../types.ts";

export interface StoredTokenization {
  keepCase: boolean;
  keep?: string[] | undefined;
  segment?: number | undefined;
  features: string;
  /** Always present since version 2. */
  tokenizer?: string | undefined;
  normalize?: string[] | undefined;
  replace?: [pattern: string, replacement: string][] | undefined;
  stopwords?: readonly string[] | undefined;
  overlap?: number | undefined;
  samples?: number | undefined;
  sample?: "passage" | "bag" | undefined;
  seed?: number | undefined;
}

/** The tokenizer that made every file of version 1. */
export const VERSION_1_TOKENIZER = "legacy";

export function serializeTokenization(tokenization: Tokenization): StoredTokenization {
  const { keepCase, keep, segment, features, tokenizer, normalize, replace, stopwords } = tokenization;
  return { keepCase, keep, segment, features, tokenizer, normalize, replace, stopwords, ...pickSampling(tokenization) };
}

export function deserializeTokenization(stored: StoredTokenization): Tokenization {
  const { keepCase, keep, segment, features, tokenizer = VERSION_1_TOKENIZER, normalize, replace, stopwords } = stored;
  return {
    keepCase,
    keep,
    segment,
    features,
    tokenizer,
    normalize,
    replace,
    ...(stopwords && { stopwords }),
    ...pickSampling(stored),
  } as Tokenization;
}

export function isValidTokenization(tokenization: Tokenization): boolean {
  const { keep = [], normalize = [], stopwords } = tokenization;
  try {
    resolveOptions(tokenRuleOptions, { ...pickTokenRules(tokenization), keep: keep.length > 0 ? keep : undefined });
    resolveOptions(selectionOptions, { stopwords });
    resolveOptions(tableOptions, { segment: tokenization.segment, ...pickSampling(tokenization) });
    return Array.isArray(keep) && Array.isArray(normalize);
  } catch {
    return false;
  }
}
