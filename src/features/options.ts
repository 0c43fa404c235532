import { conditionsType } from "../corpus/conditions.ts";
import { corpusOptions, wordListType } from "../corpus/options.ts";
import { defineFlag, defineOption, type Settings } from "../options/options.ts";
import { acceptInteger, acceptList, acceptNumber, acceptOneOf, acceptParsedString } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { formatFeatures, parseFeatures } from "./blocks.ts";
import { replacementsType } from "./replacements.ts";
import { type Sampling, samplingOptions } from "./sampling.ts";

const KEEP_CHOICES = ["apostrophes", "hyphens", "digits", "punctuation", "typography"] as const;
const NORMALIZE_CHOICES = ["latin", "marks", "turkish"] as const;
const STYLO_MODES = ["English.all", "English.contr", "English", "Other", "Latin.corr", "CJK"] as const;
const TOKENIZER_NAMES = [
  "unicode",
  "whitespace",
  "legacy",
  ...STYLO_MODES.map((mode) => `stylo:${mode}` as const),
] as const;

export function isStyloTokenizer({ tokenizer }: { tokenizer: string }): boolean {
  return tokenizer.startsWith("stylo:");
}

function assertKeepApplies(settings: Record<string, unknown>): void {
  if (!settings.keep || !isStyloTokenizer(settings as { tokenizer: string })) return;
  throw new UsageError("`keep` does not apply to stylo's tokenizers. Omit it, or choose another `tokenizer`.", {
    code: "CONFLICTING_OPTIONS",
  });
}

export const featureBlocksType = acceptParsedString("BLOCKS", (text) => formatFeatures(parseFeatures(text)));

/** The options that decide how a text becomes tokens. Indexes and models store them. */
export const tokenRuleOptions = {
  keepCase: defineFlag("distinguish uppercase from lowercase letters"),
  keep: defineOption(
    acceptList(acceptOneOf(KEEP_CHOICES)),
    "keep apostrophes, hyphens or digits in words; punctuation as tokens; or typography, which is otherwise folded",
  ),
  tokenizer: {
    ...defineOption(acceptOneOf(TOKENIZER_NAMES), `word boundary rules: ${TOKENIZER_NAMES.join(", ")}`, "unicode"),
    validate: assertKeepApplies,
  },
  normalize: defineOption(
    acceptList(acceptOneOf(NORMALIZE_CHOICES)),
    "merge spellings: latin (v as u, j as i), marks (no accents or vowel points) or turkish (I as ı)",
  ),
  replace: defineOption(replacementsType, 'spelling rules, such as "vnto unto" or "*æ* ae"'),
};

/** The options of every analysis that tokenizes texts. */
export const wordOptions = {
  ...corpusOptions,
  where: defineOption(
    conditionsType,
    "use only the texts that match, as in gender=F, author!=a,b or year=1860..1899; of two inputs, it filters the known",
  ),
  ...tokenRuleOptions,
};

/** The options of every analysis that counts a corpus into a table. */
export const tableOptions = {
  ...wordOptions,
  segment: defineOption(acceptInteger(1), "split each text into segments of this many words, and drop the remainder"),
  ...samplingOptions,
  features: defineOption(
    featureBlocksType,
    "what to count: words, words:N, chars:N, shapes:N, collocations or surface; + joins blocks, @N sets a block's size",
    "words",
  ),
};

/** The options that select columns from a table, except `mfw`. */
export const selectionOptions = {
  skip: defineOption(acceptInteger(0), "exclude this many of the most frequent features", 0),
  cutoff: defineOption(acceptInteger(1), "select only among this many of the most frequent features"),
  culling: defineOption(acceptNumber(0, 100), "keep only features found in at least this percentage of the texts", 0),
  words: defineOption(wordListType, "keep only the words in this list"),
  stopwords: defineOption(
    wordListType,
    "exclude the words in this list; stopwords:LANGUAGE and pronouns:LANGUAGE are bundled",
  ),
};

export type TokenRules = Settings<typeof tokenRuleOptions>;
export type WordSettings = Settings<typeof wordOptions>;
export type TableSettings = Omit<Settings<typeof tableOptions>, keyof Sampling> & Sampling;
export type SelectionSettings = Settings<typeof selectionOptions>;
