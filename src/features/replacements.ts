// The rules of the `replace` option. A pattern is a whole word, except at an end where it has the wildcard `*`.
import * as v from "valibot";
import type { OptionType } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";

export type Replacement = [pattern: string, replacement: string];

/** Bounds the work at each position of a word, and the growth of the word. */
const MAX_RULE_LENGTH = 100;
const WILDCARD_PATTERN = /^\*|\*$/g;

/** Returns the pattern's letters without its wildcards. */
export function removeWildcards(pattern: string): string {
  return pattern.replace(WILDCARD_PATTERN, "");
}

/** Returns the kernels' form of a pattern, which has a space at each end that must be a word boundary. */
export function toPaddedPattern(pattern: string): string {
  return ` ${pattern} `.replace(/^ \*|\* $/g, "");
}

function findRuleProblem([pattern, replacement]: Replacement): string | undefined {
  if (!/^\*?[^\s*]+\*?$/.test(pattern)) return "patterns that are one word, with * only at its start or end";
  if (Math.max(pattern.length, replacement.length) > MAX_RULE_LENGTH)
    return `patterns and replacements of at most ${MAX_RULE_LENGTH} characters`;
  if (replacement === "" && !pattern.includes("*")) return "a replacement for a whole word (`stopwords` removes one)";
  return undefined;
}

function validateRules(rules: Replacement[]): Replacement[] {
  const replacementByPattern = new Map<string, string>();
  for (const [pattern, rawReplacement] of rules) {
    const replacement = removeWildcards(rawReplacement.trim()).replace(/\s+/g, " ");
    const problem =
      replacementByPattern.getOrInsert(pattern, replacement) === replacement
        ? findRuleProblem([pattern, replacement])
        : "one replacement for each pattern";
    if (problem) {
      const [quotedPattern, quotedReplacement] = [pattern, replacement].map((text) => text.slice(0, MAX_RULE_LENGTH));
      throw new UsageError(`expects ${problem}, but got "${quotedPattern}" → "${quotedReplacement}".`);
    }
  }
  return [...replacementByPattern];
}

/** Pairs in the library, and on the command line a file with a pair on each line. */
export const replacementsType: OptionType<readonly Readonly<Replacement>[], Replacement[]> = {
  kind: "replacements",
  schema: v.pipe(
    v.array(v.strictTuple([v.string(), v.string()])),
    v.nonEmpty(),
    v.transform(validateRules),
  ) as unknown as v.GenericSchema<readonly Readonly<Replacement>[], Replacement[]>,
  description: 'pairs such as ["vnto", "unto"]',
  placeholder: "FILE",
};
