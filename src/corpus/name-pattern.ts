// The `names` option: a pattern such as {year}_{author}_{title}.
import { UsageError } from "../utils/errors.ts";
import { removeExtension } from "./names.ts";
import type { Fields } from "./types.ts";

const FIELD_PATTERN = /\{([^{}]+)\}/;

/** Returns literal text at even indices, and field names at odd indices. */
function splitNamePattern(pattern: string): string[] {
  return removeExtension(pattern).split(FIELD_PATTERN);
}

export function listPatternFields(pattern: string): string[] {
  return splitNamePattern(pattern).filter((_, index) => index % 2 === 1);
}

export function validateNamePattern(pattern: string): string {
  const literals = splitNamePattern(pattern).filter((_, index) => index % 2 === 0);
  if (literals.length > 1 && !literals.slice(1, -1).includes("") && !/[{}]/.test(literals.join(""))) return pattern;
  throw new UsageError(
    `expects fields in braces with text between them, such as {year}_{author}_{title}, but got "${pattern}".`,
  );
}

/** A field ends at the first occurrence of the literal after it, except that the last field extends to the end. */
export function createNameMatcher(pattern: string): (name: string) => Fields | undefined {
  const [prefix, ...segments] = splitNamePattern(pattern.normalize());
  const depth = pattern.split("/").length;
  return (name) => {
    const path = name.normalize().split("/").slice(-depth).join("/");
    if (!path.startsWith(prefix)) return undefined;
    const entries: [string, string][] = [];
    for (let index = 0, start = prefix.length; index < segments.length; index += 2) {
      const literal = segments[index + 1];
      const end = index + 2 < segments.length ? path.indexOf(literal, start + 1) : path.length - literal.length;
      if (end <= start || !path.startsWith(literal, end)) return undefined;
      entries.push([segments[index], path.slice(start, end)]);
      start = end + literal.length;
    }
    return Object.fromEntries(entries);
  };
}
