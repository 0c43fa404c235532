import { getHoldOutGroup, type TextInfo } from "../../corpus/types.ts";
import { InputError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";

function findLabelProblem(texts: readonly TextInfo[], evals: readonly string[]): string | undefined {
  const unlabeledNames = texts.filter(({ author }) => author === null).map(({ name }) => name);
  const authorCount = new Set(texts.map(({ author }) => author)).size;
  if (unlabeledNames.length === texts.length) return "no text has an author label";
  if (unlabeledNames.length > 0) return `there is no author label for ${formatList(unlabeledNames, "and", 5)}`;
  if (authorCount < 2) return "all the texts have the same author";
  if (authorCount === texts.length) return "no two texts have the same author";
  if (evals.includes("nn") && new Set(texts.map(getHoldOutGroup)).size < 2)
    return "all the texts are parts of one work";
  return undefined;
}

/** Throws an InputError if the texts' labels make the scores of `evals` meaningless. */
export function assertScorable(texts: readonly TextInfo[], evals: readonly string[]): void {
  const problem = findLabelProblem(texts, evals);
  if (!problem) return;
  throw new InputError(
    `Scores measure how well a method recovers the authors, but ${problem}. ` +
      "Name the files author_title.txt, use one directory per author, or pass `metadata` or `names`.",
  );
}
