// Names the entries of a user's lists that the tokenizer can never produce, since they would be silently ignored.
import { formatNames } from "../corpus/validation.ts";
import type { Job } from "../engine/job.ts";
import { withWorkspace } from "../engine/workspace.ts";
import { mentionOption } from "../options/options.ts";
import { formatInteger } from "../utils/format.ts";
import { isWordBased } from "./blocks.ts";
import { isStyloTokenizer, type TokenRules } from "./options.ts";
import { removeWildcards } from "./replacements.ts";
import { createSplitter } from "./splitter.ts";
import { copyInStrings, createStringTable, findStringIndices } from "./string-table.ts";
import type { FrequencyTable, StringTable } from "./types.ts";
import { listApostropheVariants, type WordLists } from "./word-lists.ts";

const KEEP_PATTERNS = {
  apostrophes: /\p{L}['’^׳״]\p{L}/u,
  hyphens: /\p{L}[-‐‑]\p{L}/u,
  digits: /\p{Nd}/u,
  punctuation: /^\p{P}$/u,
};

/** Returns the entries that are not a sequence of at most `maxWordCount` tokens under `rules`, nor in `vocabulary`. */
function findUnmatchableEntries(
  entries: readonly string[],
  rules: TokenRules,
  maxWordCount: number,
  vocabulary: StringTable | undefined,
): string[] {
  const variantLists = entries.map(listApostropheVariants);
  const variants = variantLists.flat();
  const matchableVariants = withWorkspace((workspace) => {
    const strings = copyInStrings(workspace, createStringTable(variants));
    const flags = workspace.allocate(Uint8Array, variants.length);
    workspace.kernels.checkListEntries(strings, createSplitter(workspace, { ...rules, replace: undefined }), flags);
    // Tags and tokens from a caller follow no rules.
    const indices = findStringIndices(workspace, vocabulary ?? createStringTable([]), strings, variants.length);
    const isTokenSequence = workspace.view(Uint8Array, flags, variants.length);
    const vocabularyIndices = workspace.view(Int32Array, indices, variants.length);
    return new Set(
      variants.filter(
        (variant, i) => vocabularyIndices[i] >= 0 || (isTokenSequence[i] && variant.split(" ").length <= maxWordCount),
      ),
    );
  });
  return entries.filter((_, index) => !variantLists[index].some((variant) => matchableVariants.has(variant)));
}

function reportEntries(key: string, entries: string[], rules: TokenRules, job: Job): void {
  if (entries.length === 0) return;
  const missingKeep = Object.entries(KEEP_PATTERNS)
    .filter(([name]) => !isStyloTokenizer(rules) && !rules.keep?.some((keptName) => keptName === name))
    .filter(([, pattern]) => entries.some((entry) => pattern.test(entry)))
    .map(([name]) => name);
  const subject = entries.length === 1 ? "1 entry" : `${formatInteger(entries.length)} entries`;
  const hint = missingKeep.length > 0 ? ` Set ${mentionOption("keep", missingKeep.join())}.` : "";
  job.emitNotice(
    `${subject} of ${mentionOption(key)} can never match a word: ${formatNames(entries.map((entry) => `"${entry}"`))}.${hint}`,
  );
}

export function reportUnmatchableEntries(table: FrequencyTable, { words, stopwords }: WordLists, job: Job): void {
  const { tokenization, blocks } = table;
  if (!tokenization) return;
  const wordSpecs = blocks.map(({ spec }) => spec).filter(isWordBased);
  const maxNgramLength = Math.max(1, ...wordSpecs.map(({ n }) => n));
  const vocabulary = blocks.find(({ spec }) => isWordBased(spec) && spec.n === 1)?.featureNames;
  const reportList = (key: string, entries: readonly string[], maxWordCount: number): void =>
    reportEntries(key, findUnmatchableEntries(entries, tokenization, maxWordCount, vocabulary), tokenization, job);

  if (words && wordSpecs.length > 0) reportList("words", words, maxNgramLength);
  if (stopwords && (wordSpecs.length > 0 || tokenization.stopwords)) reportList("stopwords", stopwords, maxNgramLength);
  // A part of a word need not be a word, as in *'d.
  const wholeWords = tokenization.replace?.map(([pattern]) => pattern).filter((text) => removeWildcards(text) === text);
  if (wholeWords) reportList("replace", wholeWords, 1);
}
