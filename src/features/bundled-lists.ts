// The word lists that need no file: `stopwords:LANGUAGE` and `pronouns:LANGUAGE`.
import { UsageError } from "../utils/errors.ts";

const NAME_PATTERN = /^(stopwords|pronouns):(.*)$/is;

export function isBundledListName(name: string): boolean {
  return NAME_PATTERN.test(name);
}

/** Returns the lists by ISO 639 code. */
async function loadLists(type: string): Promise<[code: string, words: readonly string[]][]> {
  if (type === "pronouns") {
    const { PRONOUNS } = await import("./pronouns.ts");
    return Object.entries(PRONOUNS).map(([code, words]) => [code, words.trim().split(/\s+/)]);
  }
  const stopword: object = await import("stopword");
  return Object.entries(stopword).filter(([key]) => /^[a-z]{3}$/.test(key)) as [string, string[]][];
}

/**
 * Returns a bundled list, for `stopwords` or `words`. `name` is `stopwords:LANGUAGE` or `pronouns:LANGUAGE`, with the
 * language's English name or ISO 639 code.
 */
export async function loadWordList(name: string): Promise<string[]> {
  const [, type, language] = NAME_PATTERN.exec(name.toLowerCase()) ?? [];
  if (!type) throw new UsageError(`There is no word list "${name}". Use stopwords:LANGUAGE or pronouns:LANGUAGE.`);
  const displayNames = new Intl.DisplayNames("en", { type: "language" });
  const lists = (await loadLists(type)).map(([code, words]) => ({
    code,
    words,
    name: displayNames.of(code)!.toLowerCase(),
  }));
  const languageName = /^[a-z]{2,3}$/.test(language) ? displayNames.of(language)!.toLowerCase() : language;
  // "norwegian" selects "norwegian bokmål".
  const list = lists.find((candidate) => `${candidate.name} `.startsWith(`${languageName} `));
  if (list) return [...new Set(list.words)];
  const names = lists.map((candidate) => candidate.name).sort();
  throw new UsageError(`There is no word list "${name}". The languages of ${type} are ${names.join(", ")}.`);
}
