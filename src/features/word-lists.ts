import type { Handle, Pointer } from "../engine/generated/kernels.ts";
import type { Workspace } from "../engine/workspace.ts";
import { resolveOptions } from "../options/options.ts";
import { isWordBased } from "./blocks.ts";
import { tokenRuleOptions, type TokenRules } from "./options.ts";
import { createSplitter } from "./splitter.ts";
import { copyInLexicon, createStringTable } from "./string-table.ts";
import { pickTokenRules } from "./token-rules.ts";
import type { BlockSpec, Tokenization } from "./types.ts";

export interface WordLists {
  /** The features to keep, and those to exclude. */
  words?: readonly string[] | undefined;
  stopwords?: readonly string[] | undefined;
}

export interface BlockWordLists extends WordLists {
  /** An entry matches both verbatim and as these rules spell it. */
  rules: TokenRules;
}

/** Returns an entry with each form of its apostrophes: stylo writes `don^t` for `don't`. */
export function listApostropheVariants(entry: string): string[] {
  return [...new Set([entry, ...["'", "^"].map((mark) => entry.replace(/(?<=\p{L})['’^](?=\p{L})/gu, mark))])];
}

/** Adds the capitalized and the uppercase form of each entry, for a tokenizer that keeps case. */
export function addCaseVariants(entries: readonly string[]): string[] {
  const capitalize = (entry: string): string => entry.replace(/^./u, (letter) => letter.toUpperCase());
  return [...new Set(entries.flatMap((entry) => [entry, entry.toLowerCase(), capitalize(entry), entry.toUpperCase()]))];
}

/** Returns the lists that select among the features of `spec`, which is one of a table's `specs`. */
export function resolveWordLists(
  { words, stopwords }: WordLists,
  tokenization: Tokenization | null,
  spec: BlockSpec,
  specs: readonly BlockSpec[] = [spec],
): BlockWordLists {
  const rules = tokenization ? pickTokenRules(tokenization) : resolveOptions(tokenRuleOptions);
  const removedWords = tokenization?.stopwords;
  if (isWordBased(spec)) return { rules, words, stopwords: stopwords && (removedWords ?? stopwords) };
  // In a table without words, the lists name n-grams, unless the stop words were removed from the texts.
  return specs.some(isWordBased) ? { rules } : { rules, words, stopwords: removedWords ? undefined : stopwords };
}

export function copyInWordList(
  workspace: Workspace,
  entries: readonly string[],
  splitter: Handle<"Splitter">,
): Handle<"Lexicon"> {
  const list = copyInLexicon(workspace, createStringTable([...new Set(entries.flatMap(listApostropheVariants))]));
  workspace.kernels.addNormalizedListEntries(list, splitter);
  return list;
}

/** Sets the score of each feature that the lists exclude to −Infinity. With `matchWords`, a phrase also matches by its words. */
export function excludeByWordLists(
  workspace: Workspace,
  scores: Pointer<"f64">,
  features: Handle<"StringTable">,
  { words, stopwords, rules }: BlockWordLists,
  matchWords: boolean,
): void {
  const applyList = (entries: readonly string[], isStopList: boolean): void => {
    const list = copyInWordList(workspace, entries, createSplitter(workspace, rules));
    workspace.kernels.excludeByWordList(scores, features, list, isStopList, matchWords);
  };
  if (words) applyList(words, false);
  if (stopwords) applyList(stopwords, true);
}
